//! Sends each record to a rank of its own.
//!
//! Many records go in rounds that fit the cache, straight to their places in the result. The only
//! large arrays are then the one read and the one filled.

use std::ffi::c_int;
use std::ops::Range;

use super::records::RecordType;
use super::verdict::{self, FAILED, Terms, Vote};
use crate::comm::{Context, Incoming};
use crate::error::{Result, ensure};
use crate::memory::{self, Bytes, FewCursors, Fresh, Loan};
use crate::mpi::Elements;

/// A round has a worthwhile message for each rank, within these bounds.
const BYTES_A_MESSAGE: usize = 32 << 10;
const BYTES_A_ROUND: Range<usize> = 256 << 10..64 << 20;
/// With so many more ranks than records, sorting beats a count for each rank.
const MOST_RANKS_A_RECORD: usize = 16;

pub struct Records<'a> {
    pub record: RecordType,
    pub targets: &'a [c_int],
    /// One for each target.
    pub records: Elements<'a>,
}

pub struct Routed {
    /// Each source, ascending, and how many records it sent.
    pub sources: Vec<(usize, usize)>,
    /// The packed records, by source and then in their source's order.
    pub packed: Fresh,
}

impl Routed {
    pub fn len(&self) -> usize {
        self.sources.iter().map(|source| source.1).sum()
    }

    pub fn source_of_each(&self) -> Result<Vec<c_int>> {
        let mut each = memory::with_capacity(self.len().max(1))?;
        for &(source, count) in &self.sources {
            each.extend(std::iter::repeat_n(source as c_int, count));
        }
        Ok(each)
    }
}

/// Collective. An error on any rank is returned on all, except a lack of memory for few records.
pub fn route(context: &Context, outgoing: Result<&Records>) -> Result<Routed> {
    let record_len = outgoing.as_ref().map_or(0, |it| it.record.packed_len());
    let terms = Terms { record_len, tag_count: 0 };
    let round_bytes =
        (BYTES_A_MESSAGE * context.size()).clamp(BYTES_A_ROUND.start, BYTES_A_ROUND.end);
    let mut sorter =
        Sorter { context, len: record_len.max(1), runs: Vec::new(), sorted: Loan::default() };
    let step = (round_bytes / sorter.len).max(1);

    // Most calls take one round, which is tried at once.
    let rounds = outgoing.as_ref().map_or(0, |it| it.targets.len().div_ceil(step));
    let sorted = outgoing.clone().and_then(|outgoing| {
        outgoing.record.datatype.require_packable(&context.comm)?;
        sorter.sort(outgoing, 0..if rounds > 1 { 0 } else { outgoing.targets.len() })
    });
    let (vote, messages) = match sorted {
        Ok(()) => (terms.vote(), sorter.messages()),
        Err(_) => (FAILED, Vec::new()),
    };
    let fold = |a: [Vote; 2], b: [Vote; 2]| [verdict::unanimous(a[0], b[0]), a[1].max(b[1])];
    let (arrived, [vote, rounds]) =
        context.alltoall_sparse(&messages, [vote, rounds as Vote], fold)?;
    if vote != FAILED && rounds <= 1 {
        return in_one_round(arrived, sorter.len);
    }
    arrived.discard()?;
    match (vote, outgoing) {
        (FAILED, _) | (_, Err(_)) => Err(verdict::explain(context, terms, sorted)),
        (_, Ok(outgoing)) => sorter.in_rounds(outgoing, rounds as usize, step),
    }
}

fn in_one_round(arrived: Incoming, len: usize) -> Result<Routed> {
    let sources = arrived.arrivals().iter().map(|it| (it.source, it.len / len)).collect();
    let mut packed = Fresh::new(arrived.total_len());
    arrived.place_in_order(packed.as_mut().map(Fresh::bytes_mut).map_err(|error| error.clone()))?;
    Ok(Routed { sources, packed: packed? })
}

/// Groups some of the records by target.
struct Sorter<'c> {
    context: &'c Context,
    /// Of a record on the wire, where an empty one is a byte, so that its copies can be counted.
    len: usize,
    /// Each target, ascending, and how many records it has.
    runs: Vec<(usize, usize)>,
    sorted: Loan,
}

impl Sorter<'_> {
    fn is_sparse(&self, targets: &[c_int]) -> bool {
        self.context.size() > MOST_RANKS_A_RECORD * targets.len()
    }

    fn count(&mut self, targets: &[c_int], range: Range<usize>) -> Result<()> {
        let (size, first, targets) = (self.context.size(), range.start, &targets[range]);
        let highest = targets.iter().fold(0, |highest, &rank| highest.max(rank as u32));
        if highest as usize >= size {
            for (index, &rank) in (first..).zip(targets) {
                ensure!(
                    (rank as usize) < size,
                    Rank,
                    "to[{index}] is {rank}, but there are {size} ranks"
                );
            }
        }
        self.runs.clear();
        if self.is_sparse(targets) {
            let mut ranks = targets.to_vec();
            ranks.sort_unstable();
            self.runs.extend(ranks.chunk_by(c_int::eq).map(|run| (run[0] as usize, run.len())));
            return Ok(());
        }
        // For so few, a vectorised pass for each rank beats counters that keep meeting in memory.
        if size <= FewCursors::MOST_PILES {
            let count = |rank| {
                let in_chunk = |chunk: &[c_int]| {
                    chunk.iter().map(|&target| u32::from(target == rank as c_int)).sum::<u32>()
                };
                (rank, targets.chunks(1 << 30).map(|chunk| in_chunk(chunk) as usize).sum())
            };
            self.runs.extend((0..size).map(count).filter(|run: &(_, usize)| run.1 > 0));
            return Ok(());
        }
        // Neighbours count apart, as each increment of one counter waits for the last.
        let mut counts = vec![[0; 4]; size];
        let (fours, rest) = targets.as_chunks::<4>();
        for four in fours {
            (0..4).for_each(|lane| counts[four[lane] as usize][lane] += 1);
        }
        rest.iter().for_each(|&rank| counts[rank as usize][0] += 1);
        let totals = counts.iter().map(|lanes| lanes.iter().sum());
        self.runs.extend(totals.enumerate().filter(|run: &(_, usize)| run.1 > 0));
        Ok(())
    }

    fn sort(&mut self, outgoing: &Records, range: Range<usize>) -> Result<()> {
        self.count(outgoing.targets, range.clone())?;
        let (targets, records) = (&outgoing.targets[range.clone()], outgoing.records.slice(range));
        let (len, size) = (self.len, self.context.size());
        if self.sorted.len() < targets.len() * len {
            self.sorted = Loan::new(targets.len() * len)?;
        }
        if records.packed_len() == 0 {
            return Ok(());
        }
        let mut packed;
        let records = match records.as_bytes() {
            Some(bytes) => bytes,
            None => {
                packed = Loan::new(records.packed_len())?;
                records.pack(&self.context.comm, &mut packed)?;
                Bytes::of(&packed)
            }
        };
        let starts =
            self.runs.iter().scan(0, |end, run| Some(std::mem::replace(end, *end + run.1)));
        let is_sparse = self.is_sparse(targets);
        let sorted = Bytes::of_mut(&mut self.sorted);
        if is_sparse {
            let run_of =
                |&rank: &c_int| self.runs.partition_point(|run| run.0 < rank as usize) as c_int;
            let runs: Vec<_> = targets.iter().map(run_of).collect();
            sorted.deal(records, len, &runs, starts.collect());
        } else {
            let mut cursors = vec![0; size];
            self.runs.iter().zip(starts).for_each(|(run, start)| cursors[run.0] = start);
            sorted.deal(records, len, targets, cursors);
        }
        Ok(())
    }

    fn messages(&self) -> Vec<(usize, &Bytes)> {
        let mut rest = &self.sorted[..];
        let mut cut =
            |count| Bytes::of(rest.split_off(..count * self.len).expect("the runs are sorted"));
        self.runs.iter().map(|&(rank, count)| (rank, cut(count))).collect()
    }

    fn in_rounds(&mut self, outgoing: &Records, rounds: usize, step: usize) -> Result<Routed> {
        let (context, total, len) = (self.context, outgoing.targets.len(), self.len);
        let counted = self.count(outgoing.targets, 0..total);
        let sources = self.trade_counts(counted.is_ok())?;
        let prepared = counted.and_then(|()| {
            self.sorted = Loan::new(step.min(total) * len)?;
            Fresh::new(sources.iter().map(|source| source.1).sum::<usize>().saturating_mul(len))
        });
        let (mut packed, verdict) = match prepared {
            Ok(packed) => (packed, Ok(())),
            Err(error) => (Fresh::default(), Err(error)),
        };
        verdict::agree_naming_rank(context, verdict)?;

        let mut rest = packed.bytes_mut();
        let mut places =
            memory::collect(sources.iter().map(|source| Bytes::cut(&mut rest, source.1 * len)))?;
        // A rank that runs out of memory still takes part in every round, so that none waits for it.
        let mut outcome = Ok(());
        for round in 0..rounds {
            let sorted =
                self.sort(outgoing, total.min(round * step)..total.min((round + 1) * step));
            let messages = if sorted.is_ok() { self.messages() } else { Vec::new() };
            let (arrived, ()) = context.alltoall_sparse(&messages, (), |(), ()| ())?;
            outcome = outcome.and(sorted).and(arrived.place(|arrival| {
                let index =
                    sources.binary_search_by_key(&arrival.source, |source| source.0).ok()?;
                Some(Bytes::cut(&mut places[index], arrival.len))
            }));
        }
        verdict::agree_naming_rank(context, outcome).map(|()| Routed { sources, packed })
    }

    /// Tells each target the length of its run, if those are known, and learns the same.
    fn trade_counts(&self, are_known: bool) -> Result<Vec<(usize, usize)>> {
        let runs = self.runs.iter().filter(|_| are_known);
        let messages: Vec<_> =
            runs.map(|run| (run.0, Bytes::of(std::slice::from_ref(&run.1)))).collect();
        let mut sources = Vec::new();
        self.context.alltoall_sparse(&messages, (), |(), ()| ())?.0.read(|source, piece| {
            sources.push((source, bytemuck::pod_read_unaligned(piece.bytes)));
            Ok(())
        })?;
        sources.sort_unstable();
        Ok(sources)
    }
}
