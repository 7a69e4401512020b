//! A list of array indices, kept in the form that is quickest to pack by.

use std::ops::Range;

use super::blocking::{self, Patch};
use super::combine;
use crate::error::Result;
use crate::memory;
use crate::mpi::{Elements, ElementsMut, PrivateComm};
use crate::reduction::Reduction;

#[derive(Default)]
pub struct Indices {
    low: Vec<u32>,
    /// The upper halves, or nothing if all are zero.
    high: Vec<u32>,
    /// The same indices, where they count up by one.
    run: Option<Range<usize>>,
    /// A better order to visit them in, if there is one.
    schedule: Vec<Patch>,
}

impl Indices {
    /// Index 0 has the name `first_name` on the rank that ordered the list.
    pub fn new(indices: &[u64], first_name: u64) -> Result<Self> {
        let low = memory::collect(indices.iter().map(|&index| index as u32))?;
        let mut high = Vec::new();
        if indices.iter().any(|index| index >> 32 != 0) {
            high = memory::collect(indices.iter().map(|index| (index >> 32) as u32))?;
        }
        let first = indices.first().map_or(0, |&first| first as usize);
        let is_run = indices.windows(2).all(|pair| pair[0] + 1 == pair[1]);
        let run = is_run.then_some(first..first + indices.len());
        Ok(Self { low, high, run, schedule: blocking::schedule(indices, first_name) })
    }

    pub fn len(&self) -> usize {
        self.low.len()
    }

    pub fn run(&self) -> Option<Range<usize>> {
        self.run.clone()
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.low.iter().enumerate().map(|(position, &low)| {
            low as usize | self.high.get(position).map_or(0, |&high| (high as usize) << 32)
        })
    }

    /// Makes room to `pick` any part of `all`.
    pub fn reserve_for(&mut self, all: &Self) -> Result<()> {
        memory::reserve(&mut self.low, all.low.len())?;
        memory::reserve(&mut self.high, all.high.len())
    }

    /// Becomes these indices, in the memory that it has. It must not come from `new`.
    pub fn assign(&mut self, indices: impl ExactSizeIterator<Item = u64> + Clone) -> Result<()> {
        self.low.clear();
        self.high.clear();
        memory::reserve(&mut self.low, indices.len())?;
        self.low.extend(indices.clone().map(|index| index as u32));
        if indices.clone().any(|index| index >> 32 != 0) {
            memory::reserve(&mut self.high, indices.len())?;
            self.high.extend(indices.map(|index| (index >> 32) as u32));
        }
        Ok(())
    }

    /// Becomes the indices at these positions of `all`.
    pub fn pick(&mut self, all: &Self, positions: &[u32]) {
        self.low.clear();
        self.high.clear();
        let positions = positions.iter().map(|&position| position as usize);
        match &all.run {
            Some(run) if all.high.is_empty() => {
                self.low.extend(positions.clone().map(|position| (run.start + position) as u32));
            }
            _ => self.low.extend(positions.clone().map(|position| all.low[position])),
        }
        if !all.high.is_empty() {
            self.high.extend(positions.map(|position| all.high[position]));
        }
    }

    /// Shows the list in stretches that have one upper half: the index that the offsets count from,
    /// the offsets, their place in the packed form, and elements worth fetching first.
    #[inline]
    fn for_each_stretch(
        &self,
        size: usize,
        mut visit: impl FnMut(usize, &[u32], Range<usize>, Range<usize>) -> Result<()>,
    ) -> Result<()> {
        if self.high.is_empty() {
            let whole = [Patch { entries: 0..self.len(), fetch: 0..0 }];
            let segments = if self.schedule.is_empty() { &whole[..] } else { &self.schedule };
            return segments.iter().try_for_each(|Patch { entries, fetch }| {
                let place = entries.start * size..entries.end * size;
                visit(0, &self.low[entries.clone()], place, fetch.clone())
            });
        }
        let mut end = 0;
        self.high.chunk_by(u32::eq).try_for_each(|stretch| {
            let start = end;
            end += stretch.len();
            visit(
                (stretch[0] as usize) << 32,
                &self.low[start..end],
                start * size..end * size,
                0..0,
            )
        })
    }

    /// The whole list, if it needs neither upper halves nor another order.
    #[inline(always)]
    fn plain(&self) -> Option<&[u32]> {
        (self.high.is_empty() && self.schedule.is_empty() && self.run.is_none())
            .then_some(&self.low)
    }

    #[inline(always)]
    pub fn pack(&self, comm: &PrivateComm, source: &Elements, packed: &mut [u8]) -> Result<()> {
        match self.plain() {
            Some(indices) => source.gather(comm, indices, packed),
            None => self.pack_stretches(comm, source, packed),
        }
    }

    #[inline(never)]
    fn pack_stretches(
        &self,
        comm: &PrivateComm,
        source: &Elements,
        packed: &mut [u8],
    ) -> Result<()> {
        if let Some(run) = self.run().filter(|_| source.datatype().dense) {
            return source.slice(run).pack(comm, packed);
        }
        self.for_each_stretch(source.datatype().size, |first, offsets, place, fetch| {
            source.fetch(fetch);
            source.slice(first..source.count()).gather(comm, offsets, &mut packed[place])
        })
    }

    /// Combines the packed elements into the target's, in order. Without a reduction they replace.
    #[inline(always)]
    pub fn unpack(
        &self,
        comm: &PrivateComm,
        reduction: Option<&Reduction>,
        packed: &[u8],
        target: &mut ElementsMut,
    ) -> Result<()> {
        match (self.plain(), reduction) {
            (Some(indices), None) => target.scatter(comm, indices, packed),
            _ => self.unpack_stretches(comm, reduction, packed, target),
        }
    }

    #[inline(never)]
    fn unpack_stretches(
        &self,
        comm: &PrivateComm,
        reduction: Option<&Reduction>,
        packed: &[u8],
        target: &mut ElementsMut,
    ) -> Result<()> {
        let reduction = reduction.filter(|reduction| !reduction.is_replace());
        if packed.is_empty() {
            return Ok(());
        }
        if let Some(run) = self.run()
            && let Some(bytes) = target.slice_mut(run).as_bytes_mut()
        {
            let Some(reduction) = reduction else {
                bytes.copy_from_cold(packed);
                return Ok(());
            };
            return combine::adjacent(comm, reduction, packed, bytes);
        }
        self.for_each_stretch(target.datatype().size, |first, offsets, place, fetch| {
            target.as_elements().fetch(fetch);
            let (packed, mut target) = (&packed[place], target.slice_mut(first..target.count()));
            match reduction {
                None => target.scatter(comm, offsets, packed),
                Some(reduction) => combine::scattered(comm, reduction, offsets, packed, target),
            }
        })
    }
}
