//! Finds out who mirrors what.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::Range;

use super::blocking;
use super::indices::Indices;
use super::owned::Owned;
use crate::comm::Context;
use crate::error::{Result, ensure};
use crate::memory;
use crate::two_sided::{self, Arrivals, Message};

/// One rank's ghosts, grouped by owner.
pub struct Mirrors<'a> {
    owned: Owned<'a>,
    /// Each owner, ascending, and its entries.
    groups: Vec<(usize, Range<usize>)>,
    /// For each entry, the ghost, and the name of the element that it mirrors.
    ghosts: Vec<u64>,
    elements: Vec<u64>,
}

impl<'a> Mirrors<'a> {
    /// Local. Ghost i mirrors the element that rank `ranks[i]`, of `size`, calls `names[i]`.
    pub fn new<R: Copy + Display + TryInto<usize>>(
        size: usize,
        owned: Owned<'a>,
        ranks: &[R],
        names: &[u64],
    ) -> Result<Self> {
        let position = |rank: R| rank.try_into().unwrap_or(usize::MAX);
        let mut next = vec![0; size];
        for (ghost, &rank) in ranks.iter().enumerate() {
            let exists = position(rank) < size;
            ensure!(exists, Rank, "ghost {ghost} names rank {rank}, but there are {size} ranks");
            next[position(rank)] += 1;
        }
        let (mut groups, mut end) = (Vec::new(), 0);
        for (rank, next) in next.iter_mut().enumerate().filter(|(_, count)| **count > 0) {
            groups.push((rank, end..end + *next));
            end += std::mem::replace(next, end);
        }
        let (mut ghosts, mut elements) = (memory::zeroed(end)?, memory::zeroed(end)?);
        for (ghost, (&rank, &name)) in ranks.iter().zip(names).enumerate() {
            let entry = &mut next[position(rank)];
            (ghosts[*entry], elements[*entry]) = (ghost as u64, name);
            *entry += 1;
        }
        for (_, group) in &groups {
            blocking::group(&mut ghosts[group.clone()], &mut elements[group.clone()])?;
        }
        Ok(Self { owned, groups, ghosts, elements })
    }

    /// For each owner, the elements that this rank mirrors.
    fn wishes(&self) -> Vec<Message<'_, u64>> {
        self.groups.iter().map(|(rank, group)| (*rank, &self.elements[group.clone()])).collect()
    }
}

/// The owned elements or the ghosts: how many there are, and which of them concern each peer.
pub struct Side {
    pub len: usize,
    pub lists: Vec<Indices>,
}

pub struct Mirroring {
    /// Ascending: each rank that this one mirrors or is mirrored by.
    pub peers: Vec<usize>,
    pub owned: Side,
    pub ghosts: Side,
}

impl Mirroring {
    /// Collective. An error on any rank, given or found, is returned on all.
    pub fn agree(context: &Context, mirrors: Result<Mirrors>) -> Result<Self> {
        let wishes = mirrors.as_ref().map(Mirrors::wishes);
        let arrivals =
            two_sided::discover(context, wishes.as_deref().map_err(|&error| error.clone()));
        context.agree(arrivals.and_then(|arrivals| Self::new(context.rank(), &mirrors?, arrivals)))
    }

    fn new(rank: usize, mirrors: &Mirrors, mut wishes: Arrivals<u64>) -> Result<Self> {
        let mut pairs: BTreeMap<usize, (Indices, Indices)> = BTreeMap::new();
        let (finder, mut rest) = (mirrors.owned.finder()?, &mut wishes.items[..]);
        for &(peer, count) in &wishes.sources {
            let elements = rest.split_off_mut(..count).expect("the items are end to end");
            for element in elements.iter_mut() {
                let name = *element;
                *element =
                    finder.index_of(name).ok_or_else(|| mirrors.owned.lacks(name, rank, peer))?;
            }
            pairs.entry(peer).or_default().0 = Indices::new(elements, finder.first_name())?;
        }
        for (peer, group) in &mirrors.groups {
            pairs.entry(*peer).or_default().1 = Indices::new(&mirrors.ghosts[group.clone()], 0)?;
        }
        let (peers, (owned, ghosts)) = pairs.into_iter().unzip();
        Ok(Self {
            peers,
            owned: Side { len: mirrors.owned.len(), lists: owned },
            ghosts: Side { len: mirrors.ghosts.len(), lists: ghosts },
        })
    }

    /// The owners' positions in `peers`, in the order of their ghosts, if each peer's ghosts are adjacent.
    pub fn tiling(&self) -> Option<Vec<usize>> {
        let lists = self.ghosts.lists.iter().enumerate();
        let starts =
            lists.filter(|it| it.1.len() > 0).map(|(peer, list)| Some((list.run()?.start, peer)));
        let mut starts: Vec<_> = starts.collect::<Option<_>>()?;
        starts.sort_unstable();
        Some(starts.into_iter().map(|(_, peer)| peer).collect())
    }
}
