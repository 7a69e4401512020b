//! A part file, spread over the ranks: each keeps the owners of one block of ids.

use std::ops::Range;
use std::path::Path;

use super::inquiry::Inquiry;
use super::ownership::block_of;
use super::redistribute::trade_round;
use crate::comm::Context;
use crate::error::{Class, Result};
use crate::graph::{Need, Owners};
use crate::{formats, memory};

/// Rank 0 reads this many owners, and then hands them to their keepers.
const OWNERS_PER_ROUND: u64 = 1 << 16;

pub struct PartFile {
    keepers: Owners,
    block: Range<u64>,
    owners: Vec<i32>,
}

impl PartFile {
    /// Collective. Only rank 0 opens the file.
    pub fn read(context: &Context, path: &Path, vertices: u64) -> Result<Self> {
        let block = block_of(vertices, context.size(), context.rank());
        let count = block.end - block.start;
        let need = Need {
            bytes: count.saturating_mul(size_of::<i32>() as u64),
            count,
            things: "vertices",
        };
        let room = need
            .require(context)
            .and_then(|()| context.agree(memory::with_capacity(count as usize)));
        let owners = room.map_err(|error| error.within(path.display()))?;
        let mut parts = Self { keepers: Owners::standard(vertices, context.size()), block, owners };

        let (mut dealt, mut batch, mut outcome, mut read) = (0, Vec::new(), Ok(()), Ok(()));
        if context.rank() == 0 {
            read = formats::parts::stream(path, context.size(), vertices, |owner| {
                batch.push(owner);
                let end = dealt + batch.len() as u64;
                if end.is_multiple_of(OWNERS_PER_ROUND) || end == vertices {
                    outcome = std::mem::replace(&mut outcome, Ok(()))
                        .and_then(|()| parts.deal(context, dealt, &batch));
                    dealt = end;
                    batch.clear();
                }
            });
        }
        outcome?;
        // After a fault in the file, the remaining rounds carry nothing.
        for first in (dealt..vertices).step_by(OWNERS_PER_ROUND as usize) {
            parts.deal(context, first, &[])?;
        }
        context.agree(read.map(|()| parts).map_err(|error| Class::Io.because(error)))
    }

    /// Collective. `batch` has the owners of the ids from `first` on, or nothing.
    fn deal(&mut self, context: &Context, first: u64, batch: &[i32]) -> Result<()> {
        let mut counts = vec![0; context.size()];
        (first..).take(batch.len()).for_each(|id| counts[self.keepers.of(id)] += 1);
        trade_round(context, batch, &counts, |_, piece| {
            self.owners.extend(piece.bytes.as_chunks().0.iter().map(|&it| i32::from_ne_bytes(it)));
        })
    }

    /// Collective.
    pub fn owners_of(&self, context: &Context, ids: &[u64]) -> Result<Vec<i32>> {
        let (inquiry, asked) = Inquiry::send(context, ids, |_, id| self.keepers.of(id))?;
        let answers = match asked.iter().find(|id| !self.block.contains(id)) {
            Some(&id) => Err(crate::graph::unknown_vertex(id, self.keepers.vertices())),
            None => memory::collect(
                asked.iter().map(|id| self.owners[(id - self.block.start) as usize]),
            ),
        };
        inquiry.answer(answers, 1)
    }
}
