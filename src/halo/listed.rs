//! The lists of a listed exchange: checking the caller's, and making that of arrivals.

use std::cell::Cell;

use super::indices::Indices;
use crate::error::{Class, Result};
use crate::memory;
use crate::mpi::{Elements, PrivateComm};

/// What the caller adds to make an exchange listed. Cells, because the two may be one array.
#[derive(Clone, Copy, Default)]
pub struct Lists<'a> {
    /// The source elements to send.
    pub list: &'a [Cell<i64>],
    /// Room for every target element, and how much of it the exchange used.
    pub arrived: Option<(&'a [Cell<i64>], &'a Cell<i64>)>,
}

/// A set of elements, which is empty between uses.
struct Seen(Vec<u64>);

impl Seen {
    /// Whether the element is new.
    #[inline]
    fn insert(&mut self, element: usize) -> bool {
        let (word, bit) = (&mut self.0[element / 64], 1 << (element % 64));
        std::mem::replace(word, *word | bit) & bit == 0
    }

    /// `elements` are all that it holds.
    fn clear(&mut self, elements: &[Cell<i64>]) {
        elements.iter().for_each(|element| self.0[element.get() as usize / 64] = 0);
    }
}

/// Working memory that a plan's listed exchanges share.
pub struct ArrivalList {
    seen: Seen,
    /// How many target elements this exchange has reached.
    count: usize,
    picked: Indices,
    /// The packed values of those elements before a reduction, and after it.
    before: Vec<u8>,
    after: Vec<u8>,
}

impl ArrivalList {
    /// For sides of up to `len` elements.
    pub fn new(len: usize) -> Result<Self> {
        let (seen, picked) = (Seen(memory::zeroed(len.div_ceil(64))?), Indices::default());
        Ok(Self { seen, count: 0, picked, before: Vec::new(), after: Vec::new() })
    }

    /// Requires distinct indices below `len`, which is the argument `len_name` of the plan.
    pub fn check(&mut self, list: &[Cell<i64>], len_name: &str, len: usize) -> Result<()> {
        let is_within = |element: i64| (element as u64) < len as u64;
        let mut elements = list.iter().map(Cell::get);
        let fault = elements.position(|it| !(is_within(it) && self.seen.insert(it as usize)));
        self.seen.clear(&list[..fault.unwrap_or(list.len())]);
        let Some(position) = fault else { return Ok(()) };
        let element = list[position].get();
        Err(Class::Arg.because(match is_within(element) {
            true => format!("list[{position}] repeats the index {element}"),
            false => format!("list[{position}] is {element}, but {len_name} is {len}"),
        }))
    }

    /// Lists the ghosts that a message writes. No two messages write the same.
    pub fn note_written(&mut self, indices: &Indices, arrived: &[Cell<i64>]) {
        let places = arrived[self.count..].iter();
        places.zip(indices.iter()).for_each(|(place, index)| place.set(index as i64));
        self.count += indices.len();
    }

    /// Lists the elements that a message is the first to reach, and remembers their values.
    pub fn note_reduced(
        &mut self,
        comm: &PrivateComm,
        indices: &Indices,
        target: &Elements,
        arrived: &[Cell<i64>],
    ) -> Result<()> {
        let first = self.count;
        for index in indices.iter().filter(|&index| self.seen.insert(index)) {
            arrived[self.count].set(index as i64);
            self.count += 1;
        }
        append_values(comm, &mut self.picked, &arrived[first..self.count], target, &mut self.before)
    }

    /// Ends an update, and gives the length of its list.
    pub fn close_update(&mut self) -> usize {
        std::mem::take(&mut self.count)
    }

    /// Ends a reduction. Keeps in its list the elements whose bytes differ now, and counts them.
    pub fn close_reduction(
        &mut self,
        comm: &PrivateComm,
        target: &Elements,
        arrived: &[Cell<i64>],
    ) -> Result<usize> {
        let (reached, size) = (&arrived[..std::mem::take(&mut self.count)], target.datatype().size);
        self.seen.clear(reached);
        append_values(comm, &mut self.picked, reached, target, &mut self.after)?;
        let values = self.before.chunks(size.max(1)).zip(self.after.chunks(size.max(1)));
        let mut count = 0;
        for (element, (before, after)) in reached.iter().zip(values) {
            arrived[count].set(element.get());
            count += usize::from(before != after);
        }
        self.before.clear();
        self.after.clear();
        Ok(count)
    }
}

fn append_values(
    comm: &PrivateComm,
    picked: &mut Indices,
    elements: &[Cell<i64>],
    array: &Elements,
    packed: &mut Vec<u8>,
) -> Result<()> {
    picked.assign(elements.iter().map(|element| element.get() as u64))?;
    let (start, len) = (packed.len(), elements.len() * array.datatype().size);
    memory::reserve(packed, len)?;
    packed.resize(start + len, 0);
    picked.pack(comm, array, &mut packed[start..])
}
