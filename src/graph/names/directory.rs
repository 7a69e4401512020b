//! The names that a home keeps, and the way from names to ids and back.

use bytemuck::Pod;

use super::records::{Exchange, Keys, name_in, records};
use super::table::Table;
use crate::comm::Context;
use crate::error::{Class, Result, ensure};
use crate::formats::{NameList, quoted};
use crate::graph::Owners;
use crate::graph::distribute::shuffle::{PerRank, runs, shuffle, starts, trade_counts, trade_runs};
use crate::memory;

pub struct NameDirectory {
    keys: Keys,
    /// The home of each id.
    homes: Owners,
    /// This rank's names have the ids from this one on, and are in that order, as are their keys.
    pub(super) first_id: u64,
    names: NameList,
    sorted_keys: Vec<u64>,
}

impl NameDirectory {
    /// Collective. Also gives the position here of each of the table's numbers.
    pub(super) fn new(context: &Context, keys: Keys, table: Table) -> Result<(Self, Vec<u32>)> {
        let (count, words) = table.into_records();
        let sort = || {
            let mut entries = memory::with_capacity(count)?;
            entries.extend(
                records(&words).zip(0u32..).map(|(record, number)| (record[0], number, record)),
            );
            entries.sort_unstable_by(|a, b| {
                a.0.cmp(&b.0).then_with(|| name_in(a.2).cmp(name_in(b.2)))
            });
            let mut names = NameList {
                bytes: memory::with_capacity(records(&words).map(|it| name_in(it).len()).sum())?,
                ends: memory::with_capacity(entries.len())?,
            };
            let mut positions: Vec<u32> = memory::zeroed(entries.len())?;
            for (at, &(_, number, record)) in entries.iter().enumerate() {
                entries.get(at + 16).inspect(|later| memory::prefetch(later.2, 0));
                positions[number as usize] = names.push(name_in(record)) as u32;
            }
            Ok((names, memory::collect(entries.iter().map(|it| it.0))?, positions))
        };
        let (names, sorted_keys, positions) = context.agree(sort())?;
        let counts = context.allgather(sorted_keys.len() as u64)?;
        let blocks = starts(&counts).zip(&counts).map(|(first, count)| first..first + count);
        let homes = Owners::new(counts.iter().sum(), blocks).expect("the blocks lie end to end");
        let first_id = counts[..context.rank()].iter().sum();
        Ok((Self { keys, homes, first_id, names, sorted_keys }, positions))
    }

    /// Collective. The ids of `count` valid names. An unknown one is an error on all ranks.
    pub fn ids_of<'a>(
        &self,
        context: &Context,
        count: usize,
        name: impl Fn(usize) -> &'a [u8],
    ) -> Result<Vec<u64>> {
        let mut exchange = Exchange::default();
        exchange.send(context, self.keys, count, name, Ok(()))?;
        let counts: Vec<_> =
            exchange.arrived().map(|words| records(words).count() as u64).collect();
        let answer = || {
            let mut answers = memory::with_capacity(counts.iter().sum::<u64>() as usize)?;
            for record in exchange.arrived().flat_map(records) {
                answers.push(self.id_of(record)?);
            }
            Ok(answers)
        };
        let answers = context.agree(answer())?;
        let ids = shuffle(context, &answers, &counts);
        context.agree(
            ids.and_then(|ids| memory::collect(exchange.places[..count].iter().map(|&at| ids[at]))),
        )
    }

    fn id_of(&self, record: &[u64]) -> Result<u64> {
        let (key, name) = (record[0], name_in(record));
        let first = self.sorted_keys.partition_point(|&it| it < key);
        let mut alike =
            (first as u64..).zip(&self.sorted_keys[first..]).take_while(|it| *it.1 == key);
        let found = alike.find(|&(position, _)| self.names.get(position) == name);
        found.map(|(position, _)| self.first_id + position).ok_or_else(|| {
            Class::Arg.because(format!("the graph has no vertex named {}", quoted(name)))
        })
    }

    /// Collective. The names of `ids`, which ascend. An unknown one is an error on all ranks.
    pub fn names_of(&self, context: &Context, ids: &[u64]) -> Result<NameList> {
        let mut sending = vec![0; context.size()];
        ids.iter().for_each(|&id| sending[self.homes.of(id)] += 1);
        let (asked, counts) = trade(context, ids, &sending)?;
        let answer = || {
            let mut lengths: Vec<u64> = memory::with_capacity(asked.len())?;
            for &id in &asked {
                ensure!(id < self.homes.vertices(), Arg, "the graph has no vertex {id}");
                lengths.push(self.names.get(id - self.first_id).len() as u64);
            }
            let mut bytes = memory::with_capacity(lengths.iter().sum::<u64>() as usize)?;
            asked.iter().for_each(|id| bytes.extend_from_slice(self.names.get(id - self.first_id)));
            Ok((lengths, bytes))
        };
        let (lengths, bytes) = context.agree(answer())?;
        let bytes_for: Vec<u64> = runs(&lengths, &counts).map(|run| run.iter().sum()).collect();
        let (mut ends, _) = trade(context, &lengths, &counts)?;
        (1..ends.len()).for_each(|at| ends[at] += ends[at - 1]);
        Ok(NameList { bytes: trade(context, &bytes, &bytes_for)?.0, ends })
    }
}

/// Collective. Sends each rank its run. Gives those that arrive, and their lengths.
fn trade<T: Pod>(context: &Context, items: &[T], counts: &[u64]) -> Result<(Vec<T>, PerRank<u64>)> {
    let receiving = trade_counts(context, counts)?;
    let mut arrived = context.agree(memory::zeroed(receiving.iter().sum::<u64>() as usize))?;
    trade_runs(context, runs(items, counts), &mut arrived)?;
    Ok((arrived, receiving))
}
