//! A rank's part of a graph with any 64-bit ids, and the way to a vertex's owner.

use std::sync::Arc;

use bytemuck::{Pod, pod_read_unaligned};

use super::distribute::inquiry::{Inquiry, extremes, pick};
use super::labels::distinct::Distinct;
use super::labels::sorted_ids::Lookup;
use super::names::Names;
use super::{Adjacency, Owners};
use crate::comm::Context;
use crate::error::{Class, Error, Result, ensure};
use crate::memory::{self, Bytes};

pub enum Incoming<Rows> {
    Absent,
    /// The graph is undirected.
    AsOutgoing,
    Rows(Rows),
}

impl<Rows> Incoming<Rows> {
    pub fn rows(&self) -> Option<&Rows> {
        if let Self::Rows(rows) = self { Some(rows) } else { None }
    }

    pub(super) fn as_ref(&self) -> Incoming<&Rows> {
        match self {
            Self::Absent => Incoming::Absent,
            Self::AsOutgoing => Incoming::AsOutgoing,
            Self::Rows(rows) => Incoming::Rows(rows),
        }
    }

    pub(super) fn try_map<New>(
        self,
        map: impl FnOnce(Rows) -> Result<New>,
    ) -> Result<Incoming<New>> {
        Ok(match self {
            Self::Absent => Incoming::Absent,
            Self::AsOutgoing => Incoming::AsOutgoing,
            Self::Rows(rows) => Incoming::Rows(map(rows)?),
        })
    }
}

pub struct Graph {
    pub context: Arc<Context>,
    /// Over all ranks.
    pub vertices: u64,
    pub edges: u64,
    pub n_owned: usize,
    /// By local index. The owned ones ascend; the ghosts come by owner, and then ascend.
    pub ids: Vec<u64>,
    pub ghost_owners: Vec<i32>,
    pub outgoing: Adjacency<u32>,
    pub incoming: Incoming<Adjacency<u32>>,
    /// It was made without loops and repeated edges. Other graphs may happen to have none.
    pub is_simple: bool,
    pub names: Option<Names>,
    pub(super) owned_lookup: Lookup,
    /// Positions among the ghosts, by id. Empty if the ghosts ascend as they are.
    pub(super) ghosts_by_id: Vec<u32>,
    /// Each rank is the home of one range of ids.
    pub(super) homes: Owners,
    /// Without one, every vertex is owned at its home.
    pub(super) directory: Option<Directory>,
}

/// The vertices whose home this rank is, ascending, and their owners.
pub(super) struct Directory {
    pub ids: Vec<u64>,
    pub owners: Vec<u32>,
    lookup: Lookup,
}

impl Directory {
    /// Collective.
    pub fn new(context: &Context, homes: &Owners, owned_ids: &[u64]) -> Result<Self> {
        let entries = memory::collect(owned_ids.iter().map(|&id| [id, context.rank() as u64]));
        let (_, mut entries) =
            Inquiry::send(context, &context.agree(entries)?, |_, [id, _]| homes.of(id))?;
        entries.sort_unstable();
        let directory = || {
            let ids = memory::collect(entries.iter().map(|&[id, _]| id))?;
            let owners = memory::collect(entries.iter().map(|&[_, owner]| owner as u32))?;
            Ok(Self { lookup: Lookup::new(&ids)?, ids, owners })
        };
        context.agree(directory())
    }
}

fn positions(lookup: &Lookup, ids: &[u64], wanted: &mut [u64]) -> Result<()> {
    #[cold]
    fn absent(id: u64) -> Error {
        Class::Arg.because(format!("the graph has no vertex {id}"))
    }
    wanted.iter_mut().try_for_each(|id| {
        *id = lookup.position(ids, *id).ok_or_else(|| absent(*id))? as u64;
        Ok(())
    })
}

impl Graph {
    pub fn owned_ids(&self) -> &[u64] {
        &self.ids[..self.n_owned]
    }

    /// The local index of an owned vertex or a ghost.
    #[inline]
    pub fn find(&self, id: u64) -> Option<usize> {
        let (owned, ghosts) = self.ids.split_at(self.n_owned);
        self.owned_lookup.position(owned, id).or_else(|| {
            let ghost = match &self.ghosts_by_id[..] {
                [] => ghosts.binary_search(&id).ok()?,
                order => {
                    order[order.binary_search_by_key(&id, |&it| ghosts[it as usize]).ok()?] as usize
                }
            };
            Some(owned.len() + ghost)
        })
    }

    /// Collective. `owned` has `width` bytes for each owned vertex; the result has those of `ids`.
    pub fn fetch(&self, owned: &Bytes, width: usize, ids: &[u64]) -> Result<Vec<u8>> {
        let context = &*self.context;
        let [least, most] = extremes(context, width as u64)?;
        ensure!(least == most, Type, "the ranks' datatypes differ: {least} and {most} bytes");
        // Each id travels once, or a popular vertex's owner would get the whole graph's questions.
        let list = || {
            let (mut places, mut distinct) =
                (memory::collect(ids.iter().copied())?, Distinct::default());
            distinct.replace(&mut places)?;
            Ok((places, distinct.into_ids(), memory::zeroed(ids.len() * width)?))
        };
        let (places, distinct, mut values) = context.agree(list())?;
        let owners = self.owners_away_from_home(&distinct)?;
        let owner_of = |at, id| self.owner_among(owners.as_deref(), at, id);
        let answers = self.ask_owners(owned, width, &distinct, owner_of)?;
        pick(
            Bytes::of(&answers),
            width,
            places.iter().map(|&place| place as usize),
            Bytes::of_mut(&mut values),
        );
        Ok(values)
    }

    /// Collective. [`Self::fetch`] for an array of numbers.
    pub fn fetch_values<T: Pod>(&self, owned: &[T], ids: &[u64]) -> Result<Vec<T>> {
        let bytes = self.fetch(Bytes::of(owned), size_of::<T>(), ids)?;
        self.context
            .agree(memory::collect(bytes.chunks_exact(size_of::<T>()).map(pod_read_unaligned)))
    }

    /// Collective. The owner of each id, which must be a vertex.
    pub fn owners(&self, ids: &[u64]) -> Result<impl Iterator<Item = usize>> {
        let mut distinct = Distinct::default();
        let places = self.context.agree(distinct.positions(ids))?;
        let distinct = distinct.into_ids();
        let owners = self.owners_away_from_home(&distinct)?;
        if owners.is_none() {
            // A home is known without asking, but not whether it has the vertex.
            self.ask_owners(<&Bytes>::default(), 0, &distinct, |_, id| self.homes.of(id))?;
        }
        let owner_of = move |at: usize| self.owner_among(owners.as_deref(), at, distinct[at]);
        Ok(places.into_iter().map(move |place| owner_of(place as usize)))
    }

    /// Collective. The owner of each id, or nothing if every vertex is owned at its home.
    pub(super) fn owners_away_from_home(&self, ids: &[u64]) -> Result<Option<Vec<u32>>> {
        let Some(directory) = &self.directory else { return Ok(None) };
        let (inquiry, mut asked) = Inquiry::send(&self.context, ids, |_, id| self.homes.of(id))?;
        let owners = positions(&directory.lookup, &directory.ids, &mut asked)
            .and_then(|()| memory::collect(asked.iter().map(|&at| directory.owners[at as usize])));
        inquiry.answer(owners, 1).map(Some)
    }

    /// The owner of the id at this position, given [`Self::owners_away_from_home`].
    #[inline(always)]
    pub(super) fn owner_among(&self, owners: Option<&[u32]>, at: usize, id: u64) -> usize {
        owners.map_or_else(|| self.homes.of(id), |owners| owners[at] as usize)
    }

    /// Replaces each id with its local index. This rank must own them all.
    pub(super) fn find_owned(&self, ids: &mut [u64]) -> Result<()> {
        positions(&self.owned_lookup, self.owned_ids(), ids)
    }

    /// Collective. [`Self::fetch`] from owners that are known.
    pub(super) fn ask_owners(
        &self,
        owned: &Bytes,
        width: usize,
        ids: &[u64],
        owner_of: impl Fn(usize, u64) -> usize,
    ) -> Result<Vec<u8>> {
        let (inquiry, mut asked) = Inquiry::send(&self.context, ids, owner_of)?;
        let answers = self.find_owned(&mut asked).and_then(|()| {
            let mut answers = memory::zeroed(asked.len() * width)?;
            pick(
                owned,
                width,
                asked.iter().map(|&index| index as usize),
                Bytes::of_mut(&mut answers),
            );
            Ok(answers)
        });
        inquiry.answer(answers, width)
    }
}
