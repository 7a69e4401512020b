//! Where the readers put what they find.

use super::names::NameList;
use crate::formats::error::Cause;
use crate::memory::has_room_for;

/// Edges of a number not known beforehand. Room that is never filled is never touched.
#[derive(Debug, PartialEq)]
pub struct Edges {
    /// A source and a target each.
    pub ends: Vec<[u64; 2]>,
    pub weights: Option<Vec<f64>>,
    /// Vertices that are listed on their own.
    pub vertices: Vec<u64>,
    /// Where ids are names, the ends that were added since this was cleared are indices into it.
    pub names: NameList,
    /// Of any of these. Linux would grant more, and kill the process for using it.
    most: usize,
}

impl Edges {
    /// May grow to about `byte_limit`.
    pub fn new(has_weights: bool, byte_limit: u64) -> Self {
        let edge_bytes = size_of::<[u64; 2]>() + usize::from(has_weights) * size_of::<f64>();
        Self {
            ends: Vec::new(),
            weights: has_weights.then(Vec::new),
            vertices: Vec::new(),
            names: NameList::default(),
            most: byte_limit as usize / edge_bytes,
        }
    }

    /// The weight is dropped unless weights are kept.
    #[inline(always)]
    pub fn add(&mut self, ends: [u64; 2], weight: f64) -> Result<(), Cause> {
        self.make_room(1)?;
        self.ends.push(ends);
        if let Some(weights) = &mut self.weights {
            weights.push(weight);
        }
        Ok(())
    }

    #[inline]
    pub fn add_named(&mut self, [source, target]: [&[u8]; 2], weight: f64) -> Result<(), Cause> {
        let ends = [self.names.push(source), self.names.push(target)];
        self.add(ends, weight)
    }

    /// Adds the reverse of the last edge, unless that is a loop. Tells whether it did.
    pub fn mirror_last(&mut self) -> Result<bool, Cause> {
        let Some(&[source, target]) = self.ends.last() else { return Ok(false) };
        let has_names = !self.names.ends.is_empty();
        if source == target || has_names && self.names.get(source) == self.names.get(target) {
            return Ok(false);
        }
        let weight = self.weights.as_ref().and_then(|all| all.last().copied());
        self.add([target, source], weight.unwrap_or(0.0)).map(|()| true)
    }

    #[inline]
    pub fn add_vertex(&mut self, id: u64) -> Result<(), Cause> {
        self.make_room_for_vertices(1)?;
        self.vertices.push(id);
        Ok(())
    }

    #[inline(always)]
    pub fn make_room(&mut self, more: usize) -> Result<(), Cause> {
        make_room(&mut self.ends, more, self.most, "edges")?;
        self.weights.as_mut().map_or(Ok(()), |it| make_room(it, more, self.most, "edges"))
    }

    #[inline]
    pub fn make_room_for_vertices(&mut self, more: usize) -> Result<(), Cause> {
        make_room(&mut self.vertices, more, self.most, "vertices")
    }

    pub fn clear(&mut self) {
        self.ends.clear();
        self.weights.iter_mut().for_each(Vec::clear);
        self.vertices.clear();
        self.names.clear();
    }

    pub fn shrink_to_fit(&mut self) {
        self.ends.shrink_to_fit();
        self.weights.iter_mut().for_each(Vec::shrink_to_fit);
        self.vertices.shrink_to_fit();
    }

    /// Puts each edge's reverse after it, with its weight times `sign`. A loop stays single.
    pub fn mirror(&mut self, sign: f64) -> Result<(), Cause> {
        let listed = self.ends.len();
        let reverses = self.ends.iter().filter(|[source, target]| source != target).count();
        self.make_room(reverses)?;
        if let Some(weights) = &mut self.weights {
            weights.resize(listed + reverses, 0.0);
            let mut place = weights.len();
            for (index, [source, target]) in self.ends.iter().enumerate().rev() {
                let weight = weights[index];
                weights[place - 1] = sign * weight;
                place -= 1 + usize::from(source != target);
                weights[place] = weight;
            }
        }
        self.ends.resize(listed + reverses, [0; 2]);
        let mut place = self.ends.len();
        for index in (0..listed).rev() {
            let [source, target] = self.ends[index];
            self.ends[place - 1] = [target, source];
            place -= 1 + usize::from(source != target);
            self.ends[place] = [source, target];
        }
        Ok(())
    }

    /// A checksum in which an edge cancels its reverse of equal weight. Summed with wrapping over
    /// all shares of a graph, it is 0 if the graph is symmetric, and otherwise only by chance.
    pub fn imbalance(&self) -> u64 {
        let weights = self.weights.as_deref().unwrap_or_default();
        self.ends.iter().enumerate().fold(0, |sum: u64, (index, &[source, target])| {
            let weight = weights.get(index).map_or(0, |weight| scramble((weight + 0.0).to_bits()));
            let hash = |from: u64, to: u64| scramble(scramble(from ^ weight) ^ to);
            sum.wrapping_add(hash(source, target)).wrapping_sub(hash(target, source))
        })
    }
}

fn scramble(word: u64) -> u64 {
    let product = u128::from(word ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}

#[inline]
fn make_room<T>(items: &mut Vec<T>, more: usize, most: usize, what: &str) -> Result<(), Cause> {
    if items.capacity() - items.len() >= more { Ok(()) } else { grow(items, more, most, what) }
}

#[cold]
fn grow<T>(items: &mut Vec<T>, more: usize, most: usize, what: &str) -> Result<(), Cause> {
    let (len, needed) = (items.len(), items.len() + more);
    // Under a cap on the address space, a doubling may fail where the items would still fit.
    let mut sizes = [needed.max(2 * len), needed + len / 8].into_iter().map(|size| size.min(most));
    let fits = |size: usize| size >= needed && has_room_for((size - len) * size_of::<T>());
    let grown = sizes.any(|size| fits(size) && items.try_reserve_exact(size - len).is_ok());
    grown.then_some(()).ok_or_else(|| format!("out of memory after {len} {what} on one rank"))
}
