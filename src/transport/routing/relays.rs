//! Which messages of a repeated exchange travel together, chosen once from who sends to whom.
//!
//! A message is relayed only where both hops join ranks that exchange in that direction anyway, so
//! no rank comes to wait for a stranger.

use std::collections::{BTreeMap, BTreeSet};

use super::Router;
use super::bundle::LONGEST_ENTRY;
use crate::error::Result;
use crate::memory::{self, Bytes};
use crate::settings::Routing;

/// A second hop takes about as long as sending this many messages.
const LEAST_MESSAGES_RELAYED: usize = 8;

// What a rank tells each destination at the end.
const GATHERS: u32 = 1;
const FORWARDS: u32 = 2;
const RIDES: u32 = 4;

pub(super) struct BundleOut {
    pub peer: usize,
    pub bundle: Vec<u8>,
    /// How many other ranks contribute to it, and how many of those are yet to be heard.
    pub contributors: usize,
    pub awaited: usize,
    /// It announces a long message.
    pub is_pressing: bool,
}

pub(super) struct BundleIn {
    pub peer: usize,
    /// For a first hop, the outgoing bundles that it contributes to.
    pub feeds: Option<Vec<usize>>,
}

/// One rank's part. The default relays nothing.
#[derive(Default)]
pub struct Relays {
    /// First hops, and then second hops by ascending peer.
    pub(super) outgoing: Vec<BundleOut>,
    pub(super) first_hops: usize,
    /// First hops, and then second hops.
    pub(super) incoming: Vec<BundleIn>,
    /// Ascending: each destination whose messages ride in a bundle, and that bundle.
    pub(super) riders: Vec<(usize, usize)>,
    /// Ascending: each source whose messages come in a bundle.
    pub(super) carried: Vec<usize>,
    /// Of the running exchange: for each expected message that is carried, its source and index.
    pub(super) expected: Vec<(usize, Option<usize>)>,
    /// Of the running exchange: which of `incoming` each expected bundle is.
    pub(super) awaited: Vec<usize>,
}

type RankLists = BTreeMap<usize, Vec<u32>>;

/// Collective. Gives each listed rank its list, and says whether any rank had one.
fn trade_lists(router: Router, lists: &RankLists) -> Result<(RankLists, bool)> {
    let messages: Vec<_> = lists.iter().map(|(&peer, list)| (peer, Bytes::of(list))).collect();
    let mut arrived = RankLists::new();
    let (mail, any) = router.deliver(&messages, u8::from(!lists.is_empty()), Ord::max)?;
    for arrival in mail.arrivals() {
        arrived.insert(arrival.source, memory::zeroed(arrival.len / size_of::<u32>())?);
    }
    let mut rooms = arrived.values_mut();
    mail.place(|_| rooms.next().map(|list| Bytes::of_mut(list)))?;
    Ok((arrived, any == 1))
}

impl Relays {
    /// Collective. `destinations` has each other rank that this one sends to, and whether its
    /// messages are likely to be short.
    pub fn agree(
        router: Router,
        routing: Routing,
        destinations: &BTreeMap<usize, bool>,
    ) -> Result<Self> {
        let (rank, grid, nodes) = (router.rank, router.grid, router.grid.nodes());
        if grid.is_flat() {
            return Ok(Self::default());
        }
        let least = if routing == Routing::Node { 1 } else { LEAST_MESSAGES_RELAYED };
        let keep_if_worthwhile = |lists: &mut RankLists| {
            lists.retain(|_, list| !list.is_empty());
            if lists.values().map(Vec::len).sum::<usize>() < least {
                lists.clear();
            }
        };
        let is_short = |peer: usize| destinations.get(&peer) == Some(&true);

        let (mut wishes, group) = (RankLists::new(), grid.group_of(rank));
        for &destination in destinations.keys().filter(|&&peer| is_short(peer)) {
            let relay = grid.relay(group, destination);
            if relay != destination
                && nodes.node_of(destination) != nodes.node_of(rank)
                && destinations.contains_key(&relay)
            {
                wishes.entry(relay).or_default().push(destination as u32);
            }
        }
        keep_if_worthwhile(&mut wishes);
        let (mut asked, has_any) = trade_lists(router, &wishes)?;
        if !has_any {
            return Ok(Self::default());
        }
        for list in asked.values_mut() {
            list.retain(|&destination| destinations.contains_key(&(destination as usize)));
        }
        let mut granted = trade_lists(router, &asked)?.0;
        keep_if_worthwhile(&mut granted);
        let entrusted = trade_lists(router, &granted)?.0;

        let mut relays = Self::sending(&granted, &entrusted, is_short);
        let notes = trade_lists(router, &relays.notes())?.0;
        let noted =
            |flag| notes.iter().filter(move |note| note.1[0] & flag != 0).map(|note| *note.0);
        for peer in noted(GATHERS) {
            let feeds = entrusted[&peer].iter().filter_map(|&it| relays.second_hop_to(it as usize));
            relays.incoming.push(BundleIn { peer, feeds: Some(feeds.collect()) });
        }
        relays.incoming.extend(noted(FORWARDS).map(|peer| BundleIn { peer, feeds: None }));
        relays.carried = noted(RIDES).collect();
        Ok(relays)
    }

    /// From the destinations that each relay takes from us, and that we take from each source.
    fn sending(
        granted: &RankLists,
        entrusted: &RankLists,
        is_short: impl Fn(usize) -> bool,
    ) -> Self {
        let onward: BTreeSet<_> = entrusted.values().flatten().map(|&peer| peer as usize).collect();
        let peers = granted.keys().copied().chain(onward);
        let outgoing = peers.map(|peer| BundleOut {
            peer,
            bundle: Vec::new(),
            contributors: 0,
            awaited: 0,
            is_pressing: false,
        });
        let mut relays =
            Self { outgoing: outgoing.collect(), first_hops: granted.len(), ..Self::default() };
        for &destination in entrusted.values().flatten() {
            let index = relays.second_hop_to(destination as usize).expect("it was just listed");
            relays.outgoing[index].contributors += 1;
        }
        let mut riders = BTreeMap::new();
        for (index, list) in granted.values().enumerate() {
            riders.extend(list.iter().map(|&destination| (destination as usize, index)));
        }
        for (index, outgoing) in relays.outgoing.iter().enumerate().filter(|it| is_short(it.1.peer))
        {
            riders.entry(outgoing.peer).or_insert(index);
        }
        // Room for full entries, so that a bundle need not grow when more elements change.
        let entries = granted.values().map(Vec::len).chain(std::iter::repeat(0));
        for (outgoing, entries) in relays.outgoing.iter_mut().zip(entries) {
            outgoing.bundle.reserve((1 + entries + outgoing.contributors) * LONGEST_ENTRY);
        }
        relays.riders = riders.into_iter().collect();
        relays
    }

    fn notes(&self) -> RankLists {
        let hop = |index| if index < self.first_hops { GATHERS } else { FORWARDS };
        let bundles = self.outgoing.iter().enumerate().map(|(index, it)| (it.peer, hop(index)));
        let mut notes = RankLists::new();
        for (peer, flag) in bundles.chain(self.riders.iter().map(|rider| (rider.0, RIDES))) {
            notes.entry(peer).or_insert(vec![0])[0] |= flag;
        }
        notes
    }

    #[inline]
    pub(super) fn second_hop_to(&self, destination: usize) -> Option<usize> {
        let second_hops = &self.outgoing[self.first_hops..];
        Some(self.first_hops + second_hops.binary_search_by_key(&destination, |it| it.peer).ok()?)
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.outgoing.is_empty() && self.incoming.is_empty() && self.carried.is_empty()
    }
}
