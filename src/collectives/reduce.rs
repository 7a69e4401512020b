//! Reduce up a tree, one segment behind another.

use super::window::reduce_in_windows;
use super::{Call, Order, Rooting, Tree};
use crate::comm::Context;
use crate::error::Result;
use crate::link::PIECE_GRAIN;
use crate::mpi::{Elements, ElementsMut};
use crate::reduction::Operator;
use crate::reduction::{Operands, Reduction};
use crate::schedule::{Builder, Layout, Region, Span};

/// Only the root has `results`. Without `own`, its operand is in them.
#[inline(always)]
pub fn reduce(
    context: &Context,
    rooting: Rooting,
    reduction: &Reduction,
    own: Option<Elements>,
    results: Option<ElementsMut>,
) -> Result<()> {
    let (comm, layout, commutes) = (&context.comm, &context.layout, reduction.is_commutative);
    reduction.require_applicable(comm)?;
    let total =
        own.or(results.as_ref().map(ElementsMut::as_elements)).map_or(0, |it| it.packed_len());
    let apply = |operands: Operands| reduction.apply(comm, operands);
    let (grain, segment) = (reduction.grain(), rooting.segment_bytes(layout, total, commutes));
    reduce_in_windows(comm, own, results, (segment, grain), |own, result| {
        let (len, is_in_place) = (own.map_or(result.len(), |own| own.len()), own.is_none());
        let build = |builder: &mut Builder| {
            rooting.with_tree(layout, total, commutes, |tree| {
                let order = commutes.then_some(rooting.order);
                build(builder, layout, tree, order, is_in_place, len);
            });
        };
        let key = rooting.key(Call::Reduce, [is_in_place, commutes], len, total);
        context.run(key, &build, own.unwrap_or_default(), result, Operator::new(&apply, grain))
    })
}

/// What a rank combines, from left to right, for each result that it passes on. An operand is
/// named by the child that sends it, or by the rank itself.
///
/// Without an `order` the operation does not commute, so only neighbours may be combined, and each
/// run of consecutive ranks in a subtree has a result of its own. All ranks work from low to high,
/// so none holds more than one.
fn operands(tree: &Tree, order: Option<Order>, rank: usize) -> Vec<Vec<usize>> {
    if let Some(order) = order {
        return vec![[rank].into_iter().chain(tree.children(rank, order)).collect()];
    }
    let children = tree.children(rank, Order::FirstToLast);
    let below =
        children.flat_map(|child| tree.depth_first(child).map(move |member| (member, child)));
    let mut members: Vec<_> = below.chain([(rank, rank)]).collect();
    members.sort_unstable();
    let runs = members.chunk_by(|left, right| left.0 + 1 == right.0);
    runs.map(|run| run.chunk_by(|a, b| a.1 == b.1).map(|operand| operand[0].1).collect()).collect()
}

pub(super) fn build(
    builder: &mut Builder,
    layout: &Layout,
    tree: &Tree,
    order: Option<Order>,
    is_in_place: bool,
    len: usize,
) {
    let (rank, parent) = (layout.rank, tree.parent(layout.rank));
    let results = operands(tree, order, rank);
    let result = if parent.is_none() { Region::Output } else { Region::Scratch }.at(0..len);
    let mut own = if is_in_place { result } else { Region::Input.at(0..len) };
    if is_in_place && results[0][0] != rank {
        own = Region::Scratch.at(0..len);
        builder.copy(result, own);
    }
    for operands in results {
        let mut partial: Option<Span> = None;
        for source in operands {
            let operand = match partial {
                _ if source == rank => own,
                // MPI can put a long message where the result goes, which spares the cache a buffer.
                Some(left)
                    if left == result
                        || len <= PIECE_GRAIN
                        || layout.shares_memory_with(source) =>
                {
                    builder.expect(source, len)
                }
                _ => {
                    builder.receive(source, result);
                    builder.wait();
                    result
                }
            };
            partial = Some(partial.map_or(operand, |left| {
                builder.reduce(left, operand, result);
                result
            }));
        }
        let partial = partial.expect("a result has an operand");
        match parent {
            Some(parent) => builder.send(parent, partial),
            None => builder.copy(partial, result),
        }
        builder.wait();
    }
}
