//! Allreduce and barrier. Each operand is combined in one order, so every rank gets the same bits.

use super::Call;
use super::window::reduce_in_windows;
use crate::comm::Context;
use crate::error::Result;
use crate::memory::Bytes;
use crate::mpi::{Elements, ElementsMut};
use crate::reduction::Operator;
use crate::reduction::{Operands, Reduction};
use crate::schedule::{Builder, Key, Layout, Region, Span, choice};

/// Collective. Without `own`, this rank's operand is in `results`.
#[inline(always)]
pub fn allreduce(
    context: &Context,
    reduction: &Reduction,
    own: Option<Elements>,
    results: ElementsMut,
) -> Result<()> {
    let (comm, layout, commutes) = (&context.comm, &context.layout, reduction.is_commutative);
    reduction.require_applicable(comm)?;
    let apply = |operands: Operands| reduction.apply(comm, operands);
    let (grain, window) = (reduction.grain(), choice::allreduce_window(layout));
    reduce_in_windows(comm, own, Some(results), (window, grain), |own, total| {
        let (len, is_in_place) = (total.len(), own.is_none());
        let key = Key::new(
            Call::Allreduce as u8,
            [is_in_place, commutes, false],
            0,
            len,
            [grain as u64, 0],
        );
        let build =
            |builder: &mut Builder| build(builder, layout, commutes, is_in_place, len, grain);
        context.run(key, &build, own.unwrap_or_default(), total, Operator::new(&apply, grain))
    })
}

/// Collective. An allreduce of nothing.
#[inline]
pub fn barrier(context: &Context) -> Result<()> {
    allreduce_short(context, false, <_>::default(), Operator::NONE)
}

/// Collective, or with `is_on_node` among the ranks of each node. The operator commutes.
#[inline]
pub(super) fn allreduce_short(
    context: &Context,
    is_on_node: bool,
    total: &mut Bytes,
    operator: Operator,
) -> Result<()> {
    let (layout, len) = (&context.layout, total.len());
    let build = |builder: &mut Builder| {
        let mut total = Total::new(builder, true, len);
        if is_on_node {
            total.double(&Team::of_node(layout))
        } else {
            total.double_all(layout, true)
        }
        total.finish();
    };
    let key = Key::new(Call::ShortAllreduce as u8, [is_on_node, false, false], 0, len, [0; 2]);
    context.run(key, &build, <_>::default(), total, operator)
}

pub(super) fn build(
    builder: &mut Builder,
    layout: &Layout,
    commutes: bool,
    is_in_place: bool,
    len: usize,
    grain: usize,
) {
    let mut total = Total::new(builder, is_in_place, len);
    if !choice::allreduce_halves(layout, len) {
        total.first_part = choice::doubling_first_part(len, grain);
        total.double_all(layout, commutes);
    } else if commutes && layout.has_two_levels {
        // The first halvings move the most, so they should stay within a node.
        let own = layout.nodes.position_of(layout.rank);
        total.halve(&Team { len: layout.size, own, rank_at: |at| layout.nodes.rank_at(at) }, grain);
    } else {
        total.halve(&Team { len: layout.size, own: layout.rank, rank_at: |rank| rank }, grain);
    }
    total.finish();
}

/// Ranks that work together, in the order of their operands.
struct Team<F> {
    len: usize,
    /// This rank's index.
    own: usize,
    rank_at: F,
}

impl Team<()> {
    fn of_node(layout: &Layout) -> Team<impl Fn(usize) -> usize> {
        let mates = layout.nodes.mates_of(layout.rank);
        let own = mates.partition_point(|&mate| (mate as usize) < layout.rank);
        Team { len: mates.len(), own, rank_at: |index: usize| mates[index] as usize }
    }
}

/// Writes the steps that take this rank's operand to the total.
struct Total<'b> {
    builder: &'b mut Builder,
    /// Where the partial result is.
    partial: Span,
    output: Span,
    /// In doubling, any bytes beyond these go as a second message.
    first_part: usize,
}

impl<'b> Total<'b> {
    fn new(builder: &'b mut Builder, is_in_place: bool, len: usize) -> Self {
        let region = if is_in_place { Region::Output } else { Region::Input };
        Self {
            builder,
            partial: region.at(0..len),
            output: Region::Output.at(0..len),
            first_part: len,
        }
    }

    fn finish(self) {
        self.builder.copy(self.partial, self.output);
    }

    fn append_from(&mut self, ranks: impl Iterator<Item = usize>) {
        let operands: Vec<_> =
            ranks.map(|rank| self.builder.expect(rank, self.output.len)).collect();
        for &operand in &operands {
            self.builder.reduce(self.partial, operand, self.output);
            self.partial = self.output;
        }
        self.builder.wait();
    }

    fn send_to(&mut self, ranks: impl Iterator<Item = usize>) {
        ranks.for_each(|rank| self.builder.send(rank, self.partial));
        self.builder.wait();
    }

    /// Sends the partial result to a rank that answers with the total.
    fn leave_to(&mut self, rank: usize) {
        self.send_to([rank].into_iter());
        self.builder.receive(rank, self.output);
        self.builder.wait();
        self.partial = self.output;
    }

    /// Runs `body` on the largest power of two of a team's members. Each of the rest goes through
    /// its left neighbour.
    fn among_power_of_two(
        &mut self,
        team: &Team<impl Fn(usize) -> usize>,
        body: impl FnOnce(&mut Self, &Team<&dyn Fn(usize) -> usize>),
    ) {
        let len = 1 << team.len.ilog2();
        let (pairs, rank_at) = (team.len - len, &team.rank_at);
        let is_paired = team.own < 2 * pairs;
        if is_paired && team.own % 2 == 1 {
            return self.leave_to(rank_at(team.own - 1));
        }
        let neighbor = is_paired.then(|| rank_at(team.own + 1));
        let own = if is_paired { team.own / 2 } else { team.own - pairs };
        self.append_from(neighbor.into_iter());
        body(self, &Team { len, own, rank_at: &|index| rank_at(index + index.min(pairs)) });
        self.send_to(neighbor.into_iter());
    }

    /// On two levels, up a tree of fours to each node's leader, and down again.
    fn double_all(&mut self, layout: &Layout, commutes: bool) {
        if !commutes || !layout.has_two_levels {
            return self.double(&Team { len: layout.size, own: layout.rank, rank_at: |rank| rank });
        }
        let (nodes, node) = (&layout.nodes, Team::of_node(layout));
        let count = choice::Shape::Fours.child_count(node.len, node.own);
        let child = |index| (node.rank_at)(choice::Shape::Fours.child(node.len, node.own, index));
        self.append_from((0..count).map(child));
        if node.own == 0 {
            let rank_at = |node| nodes.members(node)[0] as usize;
            self.double(&Team { len: nodes.count(), own: nodes.node_of(layout.rank), rank_at });
        } else {
            self.leave_to((node.rank_at)(choice::Shape::Fours.parent(node.len, node.own)));
        }
        self.send_to((0..count).rev().map(child));
    }

    /// Recursive doubling: ever larger groups, whose members all hold their group's result.
    fn double(&mut self, team: &Team<impl Fn(usize) -> usize>) {
        self.among_power_of_two(team, |total, team| {
            let mut stride = 1;
            while stride < team.len {
                let radix = choice::allreduce_radix(total.output.len).min(team.len / stride);
                let (own, first) = (team.own / stride % radix, team.own & !((radix - 1) * stride));
                total.share(
                    own,
                    &Vec::from_iter((0..radix).map(|i| (team.rank_at)(first + i * stride))),
                );
                stride *= radix;
            }
        });
    }

    /// Each of these ranks, of which this is number `own`, combines the partial results of all.
    fn share(&mut self, own: usize, ranks: &[usize]) {
        let (builder, len) = (&mut *self.builder, self.output.len);
        let result =
            if self.partial == self.output { Region::Scratch.at(0..len) } else { self.output };
        let parts = [0..self.first_part, self.first_part..len];
        let parts = &parts[..if self.first_part < len { 2 } else { 1 }];
        let mut operands = Vec::new();
        for sent in parts.iter().map(|part| self.partial.slice(part.clone())) {
            let operand = |(i, &rank)| if i == own { sent } else { builder.expect(rank, sent.len) };
            operands.push(Vec::from_iter(ranks.iter().enumerate().map(operand)));
            (1..ranks.len()).for_each(|turn| builder.send(ranks[(own + turn) % ranks.len()], sent));
        }
        for (operands, part) in operands.iter().zip(parts) {
            let (mut left, result) = (operands[0], result.slice(part.clone()));
            for &right in &operands[1..] {
                if left.region == Region::Message && right.region == Region::Message {
                    builder.copy(std::mem::replace(&mut left, result), result);
                }
                builder.reduce(std::mem::replace(&mut left, result), right, result);
            }
        }
        builder.wait();
        self.partial = result;
    }

    /// Partners ever further apart each take over half of what they have, and then the results go
    /// back the same way.
    fn halve(&mut self, team: &Team<impl Fn(usize) -> usize>, grain: usize) {
        self.among_power_of_two(team, |Self { builder, partial, output, .. }, team| {
            let (mut kept, mut trades) = (0..output.len, Vec::new());
            for stride in (0..team.len.ilog2()).map(|round| 1 << round) {
                let (peer, comes_first) =
                    ((team.rank_at)(team.own ^ stride), team.own & stride == 0);
                let middle = kept.start + kept.len() / grain / 2 * grain;
                let (lower, upper) = (kept.start..middle, middle..kept.end);
                let given;
                (kept, given) = if comes_first { (lower, upper) } else { (upper, lower) };
                let (ours, theirs) =
                    (partial.slice(kept.clone()), builder.expect(peer, kept.len()));
                builder.send(peer, partial.slice(given.clone()));
                let [left, right] = if comes_first { [ours, theirs] } else { [theirs, ours] };
                builder.reduce(left, right, output.slice(kept.clone()));
                builder.wait();
                *partial = *output;
                trades.push((peer, output.slice(kept.clone()), output.slice(given)));
            }
            for (peer, kept, given) in trades.into_iter().rev() {
                builder.receive(peer, given);
                builder.send(peer, kept);
                builder.wait();
            }
        });
    }
}
