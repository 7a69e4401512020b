//! Which messages of a repeated exchange travel together, agreed once from who sends to whom.
//!
//! A message is relayed only where both hops join ranks that exchange in that direction anyway, so
//! no rank comes to wait for a stranger.

use std::collections::{BTreeMap, BTreeSet};

use super::bundle::WORD;
use super::routes::Incoming;
use super::{Hop, Routes};
use crate::error::Result;
use crate::link::Links;
use crate::schedule::{Layout, choice};

// What a rank tells each destination at the end.
const FIRST_HOP: u32 = 1;
const SECOND_HOP: u32 = 2;
const IN_A_BUNDLE: u32 = 4;

/// Some ranks, each with a list of ranks.
pub type RankLists = BTreeMap<usize, Vec<u32>>;

/// One rank's part in a pattern's routes, before it has links.
#[derive(Default)]
pub struct Agreement {
    /// The destinations that each relay takes from us, and that we take from each source.
    granted: RankLists,
    accepted: RankLists,
    /// For each destination whose messages go in a bundle, that bundle's peer.
    next_hops: BTreeMap<usize, usize>,
    /// What each source has said about its messages.
    flags: RankLists,
}

impl Routes {
    /// Collective. `destinations` has each other rank that this one sends to, and the likely length
    /// of its messages. `exchange` gives each listed rank its list, and says whether any rank had
    /// one.
    pub fn agree(
        layout: &Layout,
        destinations: &BTreeMap<usize, usize>,
        exchange: impl Fn(&RankLists) -> Result<(RankLists, bool)>,
    ) -> Result<Agreement> {
        let (rank, grid, nodes) = (layout.rank, &layout.grid, &layout.nodes);
        if grid.is_flat() {
            return Ok(Agreement::default());
        }
        let keep_if_worthwhile = |lists: &mut RankLists| {
            lists.retain(|_, list| !list.is_empty());
            if lists.values().map(Vec::len).sum::<usize>() < choice::least_messages_relayed(layout)
            {
                lists.clear();
            }
        };
        let most = choice::most_bytes_relayed(layout);
        let is_short = |peer: &usize| destinations.get(peer).is_some_and(|&len| len <= most);

        let mut wishes = RankLists::new();
        for destination in destinations.keys().copied().filter(is_short) {
            let relay = grid.next_hop(rank, destination);
            if relay != destination
                && nodes.node_of(destination) != nodes.node_of(rank)
                && destinations.contains_key(&relay)
            {
                wishes.entry(relay).or_default().push(destination as u32);
            }
        }
        keep_if_worthwhile(&mut wishes);
        let (mut asked, has_any) = exchange(&wishes)?;
        if !has_any {
            return Ok(Agreement::default());
        }
        for list in asked.values_mut() {
            list.retain(|&destination| destinations.contains_key(&(destination as usize)));
        }
        let mut granted = exchange(&asked)?.0;
        keep_if_worthwhile(&mut granted);
        let mut agreement =
            Agreement { accepted: exchange(&granted)?.0, granted, ..<_>::default() };

        let mut flags = RankLists::new();
        let mut flag = |peer, flag| flags.entry(peer).or_insert(vec![0])[0] |= flag;
        for (peers, hop) in agreement.peers().into_iter().zip([FIRST_HOP, SECOND_HOP]) {
            peers.iter().for_each(|&peer| flag(peer, hop));
            agreement.next_hops.extend(peers.into_iter().filter(is_short).map(|peer| (peer, peer)));
        }
        for (&relay, list) in &agreement.granted {
            agreement.next_hops.extend(list.iter().map(|&it| (it as usize, relay)));
        }
        agreement.next_hops.keys().for_each(|&destination| flag(destination, IN_A_BUNDLE));
        agreement.flags = exchange(&flags)?.0;
        Ok(agreement)
    }
}

impl Agreement {
    /// Those of the first hops, and of the second.
    fn peers(&self) -> [Vec<usize>; 2] {
        let onward: BTreeSet<_> = self.accepted.values().flatten().map(|&it| it as usize).collect();
        [self.granted.keys().copied().collect(), onward.into_iter().collect()]
    }

    pub fn bind(self, layout: &Layout, links: &mut Links) -> Routes {
        let mut routes = Routes::sending(layout, links, self.peers());
        let flagged =
            |flag| self.flags.iter().filter(move |it| it.1[0] & flag != 0).map(|it| *it.0);
        for peer in flagged(FIRST_HOP) {
            let mut onward = self.accepted[&peer].clone();
            onward.sort_unstable_by_key(|&destination| layout.departure(destination as usize));
            let feeds: Vec<_> =
                onward.iter().flat_map(|&it| routes.second_hop_to(it as usize)).collect();
            feeds.iter().for_each(|&fed| routes.outgoing[fed].contributors += 1);
            let link = links.to(peer);
            routes.incoming.push(Incoming { link, is_first_hop: true, feeds, last_len: 0 });
        }
        for link in flagged(SECOND_HOP).map(|peer| links.to(peer)) {
            routes.incoming.push(Incoming {
                link,
                is_first_hop: false,
                feeds: Vec::new(),
                last_len: 0,
            });
        }
        routes.sources = flagged(IN_A_BUNDLE).collect();
        routes.hops = self.next_hops.iter().map(|(&to, &next)| routes.hop(to, next)).collect();

        // Room for full entries, so that a bundle need not grow when more elements change.
        let mut entries: Vec<_> = routes.outgoing.iter().map(|it| 1 + it.contributors).collect();
        routes.hops.iter().for_each(|hop: &Hop| entries[hop.bundle as usize] += 1);
        for (bundle, entries) in routes.outgoing.iter_mut().zip(entries) {
            bundle.entries.reserve(entries * (WORD + routes.most_relayed));
        }
        routes
    }
}
