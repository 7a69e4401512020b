//! Gives each vertex a number, so that every rank owns a block of numbers that is not much longer
//! than its list of vertices, and the rest of the build can index arrays by them.

use std::borrow::Cow;
use std::ops::Range;

use super::balance::Balance;
use super::input::{EdgeSupply, Input};
use crate::comm::Context;
use crate::error::{Result, ensure};
use crate::graph::distribute::inquiry::Inquiry;
use crate::graph::distribute::shuffle::starts;
use crate::graph::labels::distinct::Distinct;
use crate::graph::labels::sorted_ids::Lookup;
use crate::graph::{Owners, Threads};
use crate::memory;

/// The ids of a rank's numbers.
pub enum IdsByNumber {
    /// An id is its number plus this. Some numbers may have no vertex.
    Shifted(u64),
    /// One for each number.
    Listed(Vec<u64>),
}

/// Within a rank's block, numbers ascend with ids.
pub struct Numbering {
    pub owners: Owners,
    pub block: Range<u64>,
    pub ids: IdsByNumber,
}

pub fn require_few_vertices(context: &Context, count: usize) -> Result<()> {
    let rank = context.rank();
    ensure!(
        count <= u32::MAX as usize,
        Count,
        "rank {rank} would have {count} local vertices, and the most is 2^32 - 1: use more ranks"
    );
    Ok(())
}

impl Numbering {
    /// `None` if the ids are too sparse: a block is longer than `longest`.
    pub fn shifted(balance: &Balance, rank: usize, longest: u64) -> Option<Self> {
        let (base, end) = (*balance.ids.start(), balance.ids.end().checked_add(1)?);
        let number = |id: u64| id.clamp(base, end) - base;
        let blocks = balance.blocks.iter().map(|block| number(block.start)..number(block.end));
        blocks.clone().all(|block| block.end - block.start <= longest).then_some(())?;
        let block = blocks.clone().nth(rank)?;
        Some(Self {
            owners: Owners::new(end - base, blocks)?,
            block,
            ids: IdsByNumber::Shifted(base),
        })
    }

    /// Collective. Numbers every id that some rank names, and gives the numbers of this rank's.
    pub fn listed(
        context: &Context,
        named: &[u64],
        owner_of: impl Fn(usize, u64) -> usize,
    ) -> Result<(Self, Vec<u64>)> {
        let (inquiry, mut asked) = Inquiry::send(context, named, owner_of)?;
        let list = || {
            let mut ids = memory::collect(asked.iter().copied())?;
            ids.sort_unstable();
            ids.dedup();
            ids.shrink_to_fit();
            require_few_vertices(context, ids.len())?;
            Ok((Lookup::new(&ids)?, ids))
        };
        let (lookup, ids) = context.agree(list())?;
        let counts = context.allgather(ids.len() as u64)?;
        let blocks: Vec<_> = starts(&counts).zip(&counts).map(|(at, len)| at..at + len).collect();
        let block = blocks[context.rank()].clone();
        for id in &mut asked {
            *id = block.start + lookup.position(&ids, *id).expect("it was listed") as u64;
        }
        let numbers = inquiry.answer(Ok(asked), 1)?;
        let owners = Owners::new(counts.iter().sum(), blocks.into_iter());
        let owners = owners.expect("the blocks lie end to end");
        Ok((Self { owners, block, ids: IdsByNumber::Listed(ids) }, numbers))
    }

    /// Collective. [`Self::listed`] for the ids of `input`, whose edges then hold numbers.
    pub fn of_sparse(
        context: &Context,
        threads: &Threads,
        homes: &Owners,
        input: &mut Input,
    ) -> Result<Self> {
        let mut list = || {
            let mut distinct = Distinct::default();
            let mut edges =
                std::mem::replace(&mut input.edges, EdgeSupply::Given(Vec::new())).into_given()?;
            distinct.replace(edges.as_flattened_mut())?;
            let vertices = std::mem::replace(&mut input.vertices, Cow::Borrowed(&[]));
            vertices.chunks(1 << 12).try_for_each(|ids| distinct.replace(&mut ids.to_vec()))?;
            Ok((edges, distinct.into_ids()))
        };
        let (mut edges, named) = context.agree(list())?;
        let (numbering, numbers) = Self::listed(context, &named, |_, id| homes.of(id))?;
        let ends = edges.as_flattened_mut();
        threads.map(ends.chunks_mut(threads.task_len(ends.len())), |ends| {
            ends.iter_mut().for_each(|end| *end = numbers[*end as usize]);
            Ok(())
        })?;
        input.edges = EdgeSupply::Given(edges);
        Ok(numbering)
    }

    pub fn rows(&self) -> usize {
        (self.block.end - self.block.start) as usize
    }
}
