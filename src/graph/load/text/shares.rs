//! Uncompressed text: each rank parses the lines that begin in its own range of bytes.

use std::io::Read;
use std::ops::Range;

use super::{Collected, Progress, cut};
use crate::error::Result;
use crate::formats::{self, Cause, Fault, Header, Reader, Sink, Tally};
use crate::graph::Edge;
use crate::graph::load::Source;
use crate::transport::Context;

/// Ranks compare notes after this much each, so that a fault stops the job early.
const BYTES_PER_ROUND: u64 = 8 << 20;
const NO_RANK: u64 = u64::MAX;

/// Collective. This rank's edges, and the tally of the whole file. `start` has read the header.
pub(super) fn read(
    context: &Context,
    source: &Source,
    start: &Reader<impl Read>,
    progress: &mut Progress,
) -> Result<(Vec<Edge>, Tally)> {
    let (header, rank) = (start.header(), context.rank());
    let body = source.size.saturating_sub(start.offset());
    let boundary = |rank| start.offset() + cut(body, context.size(), rank);
    let share = Share { source, header, bytes: boundary(rank)..boundary(rank + 1) };

    let mut collected = Collected::new();
    let (tally, fault) = share.read_in_rounds(context, &mut collected, progress)?;
    let tallies = gather(context, tally)?;
    let before = tallies[..rank].iter().copied().fold(start.tally(), Tally::then);
    let outcome = if fault.is_some() || header.is_exceeded_by(before.then(tally)) {
        Err(source.blame(share.first_fault(before, fault)))
    } else {
        Ok(())
    };
    context.agree(outcome)?;

    let mut edges = collected.into_edges();
    let shift = header.source_shift(before);
    if shift > 0 {
        edges.iter_mut().for_each(|[source, _]| *source += shift);
    }
    Ok((edges, tallies.into_iter().fold(start.tally(), Tally::then)))
}

struct Share<'a> {
    source: &'a Source<'a>,
    header: &'a Header,
    bytes: Range<u64>,
}

impl Share<'_> {
    /// Collective. Ranks after the first that fails give up; those before it may yet find an earlier fault.
    fn read_in_rounds(
        &self,
        context: &Context,
        sink: &mut Collected,
        progress: &mut Progress,
    ) -> Result<(Tally, Option<Fault>)> {
        let rank = context.rank() as u64;
        let reader =
            formats::share(&self.source.file, self.header, self.bytes.clone(), Tally::default());
        let (mut reader, mut fault) = match reader {
            Ok(reader) => (Some(reader), None),
            Err(fault) => (None, Some(fault)),
        };
        let (mut tally, mut bytes_read) = (Tally::default(), 0);
        loop {
            if let Some(active) = &mut reader {
                let step = active.advance(BYTES_PER_ROUND, sink);
                (tally, bytes_read) =
                    (active.tally(), active.offset().saturating_sub(self.bytes.start));
                if step != Ok(true) {
                    (reader, fault) = (None, step.err());
                }
            }
            let rank_if = |condition| if condition { rank } else { NO_RANK };
            let mine =
                [rank_if(fault.is_some()), rank_if(reader.is_some()), tally.edges, bytes_read];
            let [first_failed, first_busy, edges, bytes] = context.allreduce(mine, |a, b| {
                [a[0].min(b[0]), a[1].min(b[1]), a[2] + b[2], a[3] + b[3]]
            })?;
            if rank > first_failed {
                (reader, fault, tally) = (None, None, Tally::default());
            }
            if first_busy >= first_failed {
                return Ok((tally, fault));
            }
            progress.show(edges, bytes, self.source.size);
        }
    }

    /// Reads the share again, now that the lines and rows `before` it are known.
    fn first_fault(&self, before: Tally, seen: Option<Fault>) -> Fault {
        let reader = formats::share(&self.source.file, self.header, self.bytes.clone(), before);
        let found = reader.and_then(|mut reader| reader.advance(u64::MAX, &mut Discard)).err();
        // Lack of memory does not come back, and is no fault of a line.
        let seen = seen.map_or("the file changed while it was read".into(), |fault| fault.cause);
        found.unwrap_or(Fault::of_file(seen))
    }
}

struct Discard;

impl Sink for Discard {
    fn add<const N: usize>(&mut self, _: [u64; N]) -> std::result::Result<(), Cause> {
        Ok(())
    }
}

fn gather(context: &Context, mine: Tally) -> Result<Vec<Tally>> {
    let Tally { lines, rows, filled_rows, edges, vertices } = mine;
    let all = context.allgather([lines, rows, filled_rows, edges, vertices])?;
    let tally = |[lines, rows, filled_rows, edges, vertices]: [u64; 5]| Tally {
        lines,
        rows,
        filled_rows,
        edges,
        vertices,
    };
    Ok(all.into_iter().map(tally).collect())
}
