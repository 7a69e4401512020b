//! Uncompressed text: each rank parses the lines that begin in its own range of bytes.

use std::ops::Range;

use super::progress::Progress;
use crate::comm::Context;
use crate::error::Result;
use crate::formats::{self, Edges, Fault, Reader, Tally};
use crate::graph::load::cut::cut;
use crate::graph::load::source::Source;

/// Ranks compare notes after this much each, so that a fault stops the job early.
const BYTES_PER_ROUND: u64 = 8 << 20;
const NO_RANK: u64 = u64::MAX;

/// Collective. Gives the tally of the whole file. `start` has read the header.
pub(super) fn read(
    context: &Context,
    source: &Source,
    start: &Reader,
    edges: &mut Edges,
    progress: &mut Progress,
) -> Result<Tally> {
    let (header, rank) = (start.header(), context.rank());
    let body = source.size.saturating_sub(start.offset());
    let boundary = |rank| start.offset() + cut(body, context.size(), rank);
    let share = Allotment { source, start, bytes: boundary(rank)..boundary(rank + 1) };

    let (tally, fault) = share.read_in_rounds(context, edges, progress)?;
    let tallies = context.allgather::<[u64; 5]>(tally.into())?;
    let up_to = |end| tallies[..end].iter().map(|&it| it.into()).fold(start.tally(), Tally::then);
    let before = up_to(rank);
    let outcome = if fault.is_some() || header.is_exceeded_by(before.then(tally)) {
        Err(source.blame(share.first_fault(before, fault, edges)))
    } else {
        Ok(())
    };
    context.agree(outcome)?;
    header.place(edges, before);
    Ok(up_to(context.size()))
}

struct Allotment<'a> {
    source: &'a Source<'a>,
    start: &'a Reader<'a>,
    bytes: Range<u64>,
}

impl Allotment<'_> {
    /// Collective. Ranks after the first that fails give up; those before it may yet find an earlier fault.
    fn read_in_rounds(
        &self,
        context: &Context,
        edges: &mut Edges,
        progress: &mut Progress,
    ) -> Result<(Tally, Option<Fault>)> {
        let rank = context.rank() as u64;
        let reader =
            formats::share(&self.source.file, self.start, self.bytes.clone(), Tally::default());
        let (mut reader, mut fault) = match reader {
            Ok(reader) => (Some(reader), None),
            Err(fault) => (None, Some(fault)),
        };
        let (mut tally, mut bytes_read) = (Tally::default(), 0);
        loop {
            if let Some(active) = &mut reader {
                let step = active.advance(BYTES_PER_ROUND, edges);
                (tally, bytes_read) =
                    (active.tally(), active.offset().saturating_sub(self.bytes.start));
                if step != Ok(true) {
                    (reader, fault) = (None, step.err());
                }
            }
            let rank_if = |condition| if condition { rank } else { NO_RANK };
            let mine =
                [rank_if(fault.is_some()), rank_if(reader.is_some()), tally.edges, bytes_read];
            let [first_failed, first_busy, count, bytes] = context.allreduce(mine, |a, b| {
                [a[0].min(b[0]), a[1].min(b[1]), a[2] + b[2], a[3] + b[3]]
            })?;
            if rank > first_failed {
                (reader, fault, tally) = (None, None, Tally::default());
            }
            if first_busy >= first_failed {
                return Ok((tally, fault));
            }
            progress.show(count, bytes, self.source.size);
        }
    }

    /// Reads the share again, now that the lines and rows `before` it are known.
    fn first_fault(&self, before: Tally, seen: Option<Fault>, scratch: &mut Edges) -> Fault {
        const BYTES_AT_A_TIME: u64 = 64 << 10;
        let mut read_again = || {
            let mut reader =
                formats::share(&self.source.file, self.start, self.bytes.clone(), before)?;
            scratch.clear();
            while reader.advance(BYTES_AT_A_TIME, scratch)? {
                scratch.clear();
            }
            Ok(())
        };
        // Lack of memory does not come back, and is no fault of a line.
        let seen = seen.map_or("the file changed while it was read".into(), |fault| fault.cause);
        read_again().err().unwrap_or(Fault::of_file(seen))
    }
}
