//! The schedules of an allgather of short blocks. Block r of the output is rank r's.

use std::ops::Range;

use crate::schedule::{Builder, Layout, Region, Span};

/// What a relay gathers at once, and how many such columns a rank then takes in together.
const COLUMN_BYTES: usize = 256 << 10;
const BATCH_BYTES: usize = 4 * COLUMN_BYTES;

fn blocks(ranks: Range<usize>, len: usize) -> Span {
    Region::Output.at(ranks.start * len..ranks.end * len)
}

fn own_block(layout: &Layout, is_in_place: bool, len: usize) -> Span {
    if is_in_place { blocks(layout.rank..layout.rank + 1, len) } else { Region::Input.at(0..len) }
}

/// In each round, two neighbouring groups of ranks trade their blocks. If the upper group is short,
/// the lower one's ranks that had a partner pass its blocks on, doubling their number each time.
pub fn doubling(builder: &mut Builder, layout: &Layout, is_in_place: bool, len: usize) {
    let (rank, size) = (layout.rank, layout.size);
    let (mut own, place) = (Some(own_block(layout, is_in_place, len)), blocks(rank..rank + 1, len));
    for width in (0..size.next_power_of_two().ilog2()).map(|round| 1 << round) {
        let group = |member: usize| member & !(width - 1)..size.min((member | (width - 1)) + 1);
        let partner = rank ^ width;
        let (ours, theirs) = (group(rank), group(partner));
        if theirs.is_empty() {
            continue;
        }
        let (index, their_blocks) = (rank - ours.start, blocks(theirs.clone(), len));
        if partner < size {
            builder.receive(partner, their_blocks);
            builder.send(partner, own.unwrap_or(blocks(ours.clone(), len)));
            own.take().into_iter().for_each(|own| builder.copy(own, place));
            builder.wait();
        }
        let mut holders = theirs.len();
        while holders < ours.len() {
            if index < holders && index + holders < ours.len() {
                builder.send(rank + holders, their_blocks);
            } else if (holders..2 * holders).contains(&index) {
                builder.receive(rank - holders, their_blocks);
            }
            builder.wait();
            holders *= 2;
        }
    }
    own.into_iter().for_each(|own| builder.copy(own, place));
}

/// The grid's two hops in reverse. A rank sends its block to its relay in every group, and each
/// relay sends the *column* of blocks that it has gathered to the members of its group.
pub fn two_hops(builder: &mut Builder, layout: &Layout, is_in_place: bool, len: usize) {
    let (rank, size, grid) = (layout.rank, layout.size, &layout.grid);
    let own = own_block(layout, is_in_place, len);
    let mut members: Vec<_> = grid.members(grid.group_of(rank)).collect();
    let index = members.iter().position(|&member| member == rank).expect("it is in its group");
    members.rotate_left(index);
    let step = (COLUMN_BYTES / len).max(1) * grid.width();
    for positions in (0..size).step_by(step).map(|first| first..size.min(first + step)) {
        let sources_of = |relay| grid.served_among(relay, positions.clone());
        let unpack = |builder: &mut Builder, relay, column: Span| {
            for (row, source) in sources_of(relay).enumerate() {
                builder.copy(
                    column.slice(row * len..(row + 1) * len),
                    blocks(source..source + 1, len),
                );
            }
        };
        let mut sources: Vec<_> = sources_of(rank).enumerate().collect();
        let column = Region::Scratch.at(0..sources.len() * len);
        sources.sort_unstable_by_key(|&(_, source)| layout.arrival(source));
        for (row, source) in sources {
            let place = column.slice(row * len..(row + 1) * len);
            if source == rank { builder.copy(own, place) } else { builder.receive(source, place) }
        }
        if positions.contains(&layout.nodes.position_of(rank)) {
            let mut relays: Vec<_> = grid.relays_for(rank).filter(|&relay| relay != rank).collect();
            relays.sort_unstable_by_key(|&relay| layout.departure(relay));
            relays.into_iter().for_each(|relay| builder.send(relay, own));
        }
        builder.wait();

        let batch = (BATCH_BYTES / (positions.len().div_ceil(grid.width()) * len)).max(1);
        for first in (1..members.len()).step_by(batch) {
            let (distances, mut end) = (first..members.len().min(first + batch), column.len);
            let mut columns = Vec::new();
            for relay in distances.clone().map(|distance| members[members.len() - distance]) {
                let theirs = Region::Scratch.at(end..end + sources_of(relay).count() * len);
                end += theirs.len;
                columns.extend((theirs.len > 0).then_some((relay, theirs)));
            }
            columns.iter().for_each(|&(relay, theirs)| builder.receive(relay, theirs));
            distances.filter(|_| column.len > 0).for_each(|it| builder.send(members[it], column));
            builder.wait();
            columns.into_iter().for_each(|(relay, theirs)| unpack(builder, relay, theirs));
        }
        unpack(builder, rank, column);
    }
}
