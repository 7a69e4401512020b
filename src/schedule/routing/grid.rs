//! The two hops by which any rank reaches any other, as pure arithmetic.
//!
//! A rank's *column* is its position modulo the width, which is a usual node's size. Nodes form
//! *groups* of about that size, and a group has a *relay* for each column. A short message goes to
//! the relay in its sender's group for its destination's column, and from there to the destination.
//!
//! A last group of half the width or less would have too many columns for each relay. Its ranks
//! are *guests* instead, dealt out among the other groups.

use std::ops::Range;
use std::sync::Arc;

use crate::schedule::Nodes;
use crate::settings::Routing;

/// A second hop must save each rank this many messages.
const LEAST_MESSAGES_SAVED: usize = 3;
/// With more nodes than this, small ones are joined into groups, though data then crosses the
/// network twice.
const MOST_NODES_APART: usize = 64;

pub struct Grid {
    nodes: Arc<Nodes>,
    width: usize,
    /// Each group's first position, and then the first guest's.
    starts: Vec<usize>,
}

impl Grid {
    pub fn new(nodes: Arc<Nodes>, routing: Routing) -> Self {
        let (size, count) = (nodes.ranks().len(), nodes.count());
        let usual = nodes.mates_of(nodes.rank_at((size - 1) / 2)).len();
        let joined = if count > MOST_NODES_APART { (count / usual).isqrt().max(1) } else { 1 };
        let width = joined * usual;
        let mut starts = vec![0];
        for node in (1..count).map(|node| nodes.positions(node)) {
            if node.end - starts[starts.len() - 1] > width {
                starts.push(node.start);
            }
        }
        if 2 * (size - starts[starts.len() - 1]) > width {
            starts.push(size);
        }
        let saved = (size - 1).saturating_sub(width + starts.len() - 3);
        let has_two_hops = match routing {
            Routing::Auto => saved >= LEAST_MESSAGES_SAVED && starts.len() > 2,
            Routing::Direct => false,
            Routing::Node => true,
        };
        match has_two_hops {
            true => Self { nodes, width, starts },
            false => Self { nodes, width: size, starts: vec![0, size] },
        }
    }

    /// Whether every rank is its own relay, so that all messages take one hop.
    #[inline]
    pub fn is_flat(&self) -> bool {
        self.width == self.size()
    }

    pub fn width(&self) -> usize {
        self.width
    }

    #[inline]
    fn size(&self) -> usize {
        self.nodes.ranks().len()
    }

    fn group_count(&self) -> usize {
        self.starts.len() - 1
    }

    fn first_guest(&self) -> usize {
        self.starts[self.group_count()]
    }

    pub fn group_of(&self, rank: usize) -> usize {
        let position = self.nodes.position_of(rank);
        match position.checked_sub(self.first_guest()) {
            Some(guest) => guest % self.group_count(),
            None => self.starts.partition_point(|&start| start <= position) - 1,
        }
    }

    /// The positions of a group's relays.
    #[inline]
    fn relay_positions(&self, group: usize) -> Range<usize> {
        self.starts[group]..self.starts[group + 1].min(self.starts[group] + self.width)
    }

    pub fn relays(&self, group: usize) -> impl ExactSizeIterator<Item = usize> {
        self.relay_positions(group).map(|position| self.nodes.rank_at(position))
    }

    /// A group's ranks: its relays first, and its guests last.
    pub fn members(&self, group: usize) -> impl Iterator<Item = usize> {
        let guests = (self.first_guest() + group..self.size()).step_by(self.group_count());
        let positions = (self.starts[group]..self.starts[group + 1]).chain(guests);
        positions.map(|position| self.nodes.rank_at(position))
    }

    /// How many columns a destination's is past that of a group's first rank.
    #[inline]
    fn columns_past(&self, group: usize, destination: usize) -> usize {
        let first = self.starts[group] % self.width;
        (self.nodes.position_of(destination) + self.width - first) % self.width
    }

    /// The one of a group's relays that serves a destination.
    pub fn relay(&self, group: usize, destination: usize) -> usize {
        let index = self.columns_past(group, destination) % self.relay_positions(group).len();
        self.nodes.rank_at(self.starts[group] + index)
    }

    /// Where a short message goes from the rank that it is at.
    ///
    /// Any message arrives in at most two hops, and all messages between two ranks take the same
    /// ones. The first stays within the sender's group. No pair of ranks is both a first hop and
    /// a second.
    #[inline]
    pub fn next_hop(&self, at: usize, destination: usize) -> usize {
        if self.is_flat() {
            return destination;
        }
        let relay = self.relay(self.group_of(at), destination);
        if relay == at { destination } else { relay }
    }

    /// The relays that serve a destination, one in each group.
    pub fn relays_for(&self, destination: usize) -> impl Iterator<Item = usize> {
        (0..self.group_count()).map(move |group| self.relay(group, destination))
    }

    /// The destinations that a rank serves, by position. None unless it is a relay.
    pub fn served_by(&self, rank: usize) -> impl Iterator<Item = usize> {
        self.served_among(rank, 0..self.size())
    }

    /// [`Self::served_by`], for some positions only.
    pub fn served_among(
        &self,
        rank: usize,
        positions: Range<usize>,
    ) -> impl Iterator<Item = usize> {
        let (own, relays) =
            (self.nodes.position_of(rank), self.relay_positions(self.group_of(rank)));
        // A group has more than half as many relays as there are columns.
        let second = Some(own + relays.len()).filter(|second| second - relays.start < self.width);
        let [first, second] = [Some(own), second].map(|it| it.map(|it| it % self.width));
        let mut columns = if relays.contains(&own) { [first, second] } else { [None; 2] };
        columns.sort_unstable();
        let rows = positions.start / self.width..positions.end.div_ceil(self.width);
        let served =
            rows.flat_map(move |row| columns.map(|column| Some(row * self.width + column?)));
        served.flatten().filter(move |it| positions.contains(it)).map(|it| self.nodes.rank_at(it))
    }
}
