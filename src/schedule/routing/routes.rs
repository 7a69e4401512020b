//! Which bundles one rank sends and receives, and how messages get into them.

use super::Inbox;
use super::bundle::{self, Content};
use crate::link::{LinkId, Links};
use crate::memory::Bytes;
use crate::schedule::{Layout, choice};

/// A message's destination, and the bundle that it leaves in.
#[derive(Clone, Copy, Debug)]
pub struct Hop {
    pub destination: u32,
    pub(super) bundle: u32,
}

pub(super) struct Outgoing {
    pub peer: usize,
    pub link: LinkId,
    pub entries: Vec<u8>,
    /// The longest message for the peer itself that goes inside.
    most_enclosed: usize,
    /// In a pattern: how many other ranks contribute to it, and how many are yet to be heard.
    pub contributors: usize,
    pub awaited: usize,
    /// It announces a long message, whose sender is waiting.
    pub is_urgent: bool,
}

pub(super) struct Incoming {
    pub link: LinkId,
    pub is_first_hop: bool,
    /// In a pattern: the outgoing bundles that it contributes to.
    pub feeds: Vec<usize>,
    pub last_len: usize,
}

#[derive(Default)]
pub struct Routes {
    pub(super) rank: usize,
    pub(super) size: usize,
    pub(super) most_relayed: usize,
    /// First hops and then second hops, each by ascending peer.
    pub(super) outgoing: Vec<Outgoing>,
    pub(super) first_hops: usize,
    /// First hops, and then second hops.
    pub(super) incoming: Vec<Incoming>,
    /// Complete routes only: no second hop brings word of this rank's own group.
    pub(super) is_own_relay: bool,
    /// A pattern's relayed messages, by ascending destination and by ascending source.
    pub(super) hops: Vec<Hop>,
    pub(super) sources: Vec<usize>,
    /// Of the running exchange: the source and the receive of each relayed message, and which of
    /// `incoming` each awaited bundle is.
    pub(super) expected: Vec<(usize, Option<usize>)>,
    pub(super) awaited: Vec<usize>,
    pub inbox: Inbox,
}

impl Routes {
    /// Routes that send these bundles, and receive none yet.
    pub(super) fn sending(layout: &Layout, links: &mut Links, peers: [Vec<usize>; 2]) -> Self {
        let mut outgoing = Vec::new();
        let first_hops = peers[0].len();
        for mut peers in peers {
            peers.sort_unstable();
            outgoing.extend(peers.into_iter().map(|peer| Outgoing {
                peer,
                most_enclosed: choice::most_bytes_enclosed(links.rings_to(peer).is_some()),
                link: links.to(peer),
                entries: Vec::new(),
                contributors: 0,
                awaited: 0,
                is_urgent: false,
            }));
        }
        let (rank, size, most_relayed) =
            (layout.rank, layout.size, choice::most_bytes_relayed(layout));
        Self { rank, size, most_relayed, outgoing, first_hops, ..Self::default() }
    }

    /// Every hop of the grid, so that any rank can reach any other without notice.
    pub fn complete(layout: &Layout, links: &mut Links) -> Self {
        let (rank, grid) = (layout.rank, &layout.grid);
        let (group, is_other) = (grid.group_of(rank), |peer: &usize| *peer != rank);
        let peers = [
            grid.relays(group).filter(is_other).collect(),
            grid.served_by(rank).filter(is_other).collect(),
        ];
        let mut routes = Self::sending(layout, links, peers);
        routes.is_own_relay = grid.relay(group, rank) == rank;
        let is_relay = grid.served_by(rank).next().is_some();
        let members = grid.members(group).filter(|_| is_relay).collect::<Vec<_>>();
        for (mut peers, is_first_hop) in [(members, true), (grid.relays_for(rank).collect(), false)]
        {
            peers.retain(is_other);
            peers.sort_unstable_by_key(|&peer| layout.arrival(peer));
            routes.incoming.extend(peers.into_iter().map(|peer| Incoming {
                link: links.to(peer),
                is_first_hop,
                feeds: Vec::new(),
                last_len: 0,
            }));
        }
        routes
    }

    /// On complete routes, for any other rank.
    #[inline(always)]
    pub fn hop_to(&self, layout: &Layout, destination: usize) -> Hop {
        self.hop(destination, layout.grid.next_hop(self.rank, destination))
    }

    /// `next` is the peer of some bundle.
    #[inline(always)]
    pub(super) fn hop(&self, destination: usize, next: usize) -> Hop {
        let first = self.outgoing[..self.first_hops].binary_search_by_key(&next, |it| it.peer);
        let bundle = first.ok().or_else(|| self.second_hop_to(next)).expect("it has a bundle");
        Hop { destination: destination as u32, bundle: bundle as u32 }
    }

    #[inline]
    pub(super) fn second_hop_to(&self, destination: usize) -> Option<usize> {
        let second_hops = &self.outgoing[self.first_hops..];
        Some(self.first_hops + second_hops.binary_search_by_key(&destination, |it| it.peer).ok()?)
    }

    /// On a pattern's routes, unless messages to that rank go by their own link.
    pub fn planned_hop(&self, destination: usize) -> Option<Hop> {
        let index = self.hops.binary_search_by_key(&destination, |hop| hop.destination as usize);
        Some(self.hops[index.ok()?])
    }

    pub fn is_relayed_from(&self, source: usize) -> bool {
        self.sources.binary_search(&source).is_ok()
    }

    pub fn is_empty(&self) -> bool {
        self.outgoing.is_empty() && self.incoming.is_empty()
    }

    /// A message's bundle, the rank to name in its entry, and whether it fits inside.
    #[inline(always)]
    fn entry_for(&mut self, hop: Hop, len: usize) -> (&mut Vec<u8>, usize, bool) {
        let (index, destination) = (hop.bundle as usize, hop.destination as usize);
        let outgoing = &mut self.outgoing[index];
        let most =
            if outgoing.peer == destination { outgoing.most_enclosed } else { self.most_relayed };
        let named = if index < self.first_hops { destination } else { self.rank };
        (&mut outgoing.entries, named, len <= most)
    }

    /// Puts a message in its bundle, and says whether it fit. If not, the bundle announces it, and
    /// the caller sends it.
    #[inline(always)]
    pub fn enclose(&mut self, hop: Hop, message: &Bytes) -> bool {
        let (entries, named, fits) = self.entry_for(hop, message.len());
        match fits {
            true => bundle::append(entries, named, Content::Enclosed(message)),
            false => bundle::append(entries, named, Content::Straight { len: message.len() }),
        }
        fits
    }

    /// [`Self::enclose`] for a message that is yet to be written.
    #[inline]
    pub fn room_for(&mut self, hop: Hop, len: usize) -> Option<&mut [u8]> {
        let (entries, named, fits) = self.entry_for(hop, len);
        if !fits {
            bundle::append(entries, named, Content::Straight { len });
            return None;
        }
        Some(bundle::append_room(entries, named, len))
    }
}
