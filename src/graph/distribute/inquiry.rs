//! Questions that go to other ranks, and their answers.
//!
//! A rank that has failed, or finds no memory, still takes part, so that all fail together.

use bytemuck::Pod;

use super::shuffle::{runs, trade_counts, trade_runs};
use crate::comm::Context;
use crate::error::Result;
use crate::graph::rows::counting_sort::counts_to_starts;
use crate::memory::{self, Bytes};

pub struct Inquiry<'a> {
    context: &'a Context,
    sent: Vec<u64>,
    received: Vec<u64>,
    /// For each question as it was given, its place among those sent. Empty if that is the same.
    places: Vec<u64>,
}

impl<'a> Inquiry<'a> {
    /// Collective. Sends each question to the rank that `rank_of` gives for it and its position.
    /// Returns those that arrive, by sender and then in the sender's order.
    pub fn send<Q: Pod>(
        context: &'a Context,
        questions: &[Q],
        rank_of: impl Fn(usize, Q) -> usize,
    ) -> Result<(Self, Vec<Q>)> {
        let ranks = || questions.iter().enumerate().map(|(at, &question)| rank_of(at, question));
        let (mut sent, mut is_grouped, mut previous) = (vec![0; context.size()], true, 0);
        for rank in ranks() {
            sent[rank] += 1;
            is_grouped &= std::mem::replace(&mut previous, rank) <= rank;
        }
        let received = trade_counts(context, &sent).map(|counts| counts.to_vec());
        let moved = if is_grouped { 0 } else { questions.len() };
        let room = || {
            let received = received?;
            let arrived = memory::zeroed(received.iter().sum::<u64>() as usize)?;
            Ok((received, memory::zeroed::<u64>(moved)?, memory::zeroed::<Q>(moved)?, arrived))
        };
        let (received, mut places, mut grouped, mut arrived) = context.agree(room())?;
        let mut cursors = sent.clone();
        counts_to_starts(&mut cursors, 0);
        for ((place, rank), &question) in places.iter_mut().zip(ranks()).zip(questions) {
            *place = cursors[rank];
            cursors[rank] += 1;
            grouped[*place as usize] = question;
        }
        let grouped = if is_grouped { questions } else { &grouped };
        trade_runs(context, runs(grouped, &sent), &mut arrived)?;
        Ok((Self { context, sent, received, places }, arrived))
    }

    /// Collective. Sends `width` bytes after each question, and gives those of the questions that
    /// arrived.
    pub fn follow_with(&self, items: &[u8], width: usize) -> Result<Vec<u8>> {
        let sent: Vec<_> = self.sent.iter().map(|count| count * width as u64).collect();
        let room = || {
            let mut order = memory::zeroed::<usize>(self.places.len())?;
            self.places.iter().enumerate().for_each(|(at, &place)| order[place as usize] = at);
            let mut grouped = memory::zeroed::<u8>(order.len() * width)?;
            pick(Bytes::of(items), width, order.into_iter(), Bytes::of_mut(&mut grouped));
            Ok((grouped, memory::zeroed(self.received.iter().sum::<u64>() as usize * width)?))
        };
        let (grouped, mut arrived) = self.context.agree(room())?;
        let grouped = if self.places.is_empty() { items } else { &grouped };
        trade_runs(self.context, runs(grouped, &sent), &mut arrived)?;
        Ok(arrived)
    }

    /// Collective. Takes `width` items for each question that arrived, and gives as many for each
    /// that this rank sent.
    pub fn answer<A: Pod>(&self, answers: Result<Vec<A>>, width: usize) -> Result<Vec<A>> {
        let scaled = |counts: &[u64]| counts.iter().map(|it| it * width as u64).collect::<Vec<_>>();
        let (sent, received) = (scaled(&self.sent), scaled(&self.received));
        let room = || {
            let grouped = memory::zeroed(sent.iter().sum::<u64>() as usize)?;
            Ok((answers?, grouped, memory::zeroed(self.places.len() * width)?))
        };
        let (answers, mut grouped, mut in_order) = self.context.agree(room())?;
        trade_runs(self.context, runs(&answers, &received), &mut grouped)?;
        if self.places.is_empty() {
            return Ok(grouped);
        }
        let places = self.places.iter().map(|&place| place as usize);
        pick(Bytes::of(&grouped), width * size_of::<A>(), places, Bytes::of_mut(&mut in_order));
        Ok(in_order)
    }
}

/// Fills `to` with the runs of `width` bytes that `indices` name.
pub fn pick(items: &Bytes, width: usize, indices: impl Iterator<Item = usize>, to: &mut Bytes) {
    #[inline(always)]
    fn of_width(items: &Bytes, width: usize, indices: impl Iterator<Item = usize>, to: &mut Bytes) {
        for (place, index) in to.chunks_mut(width).zip(indices) {
            place[..width].copy_from(&items[index * width..][..width]);
        }
    }
    // A constant width spares each run a call of `memcpy`.
    match width {
        0 => {}
        4 => of_width(items, 4, indices, to),
        8 => of_width(items, 8, indices, to),
        _ => of_width(items, width, indices, to),
    }
}

/// Collective. The least and the greatest of the ranks' values.
pub fn extremes(context: &Context, value: u64) -> Result<[u64; 2]> {
    context.allreduce([value; 2], |a, b| [a[0].min(b[0]), a[1].max(b[1])])
}
