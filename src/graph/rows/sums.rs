//! Sums the weights of some edges by the group that each leads to.

use crate::error::Result;
use crate::memory;

/// Its cost follows the edges that are added, and not the number of groups.
#[derive(Default)]
pub struct GroupSums {
    /// For each group, its place in `sums`, or 0.
    places: Vec<u32>,
    /// From 1 to `len`, a group and its sum. The rest is zero.
    sums: Vec<(u32, f64)>,
    len: usize,
}

impl GroupSums {
    /// Starts anew, for up to so many edges into so many groups.
    #[inline]
    pub fn reset(&mut self, edges: usize, groups: usize) -> Result<()> {
        for (group, sum) in self.sums.iter_mut().skip(1).take(std::mem::take(&mut self.len)) {
            (self.places[*group as usize], *sum) = (0, 0.0);
        }
        if self.places.len() < groups {
            memory::scratch(&mut self.places, groups + groups / 4)?;
        }
        memory::scratch(&mut self.sums, edges.min(groups) + 2).map(drop)
    }

    /// `weights` has one for each group named, or none if each edge weighs 1.
    #[inline(always)]
    pub fn add(&mut self, groups: impl Iterator<Item = u32>, weights: Option<&[f64]>) {
        let (places, sums, mut len) = (&mut self.places[..], &mut self.sums[..], self.len);
        // Whether a group is new cannot be predicted, so nothing branches on it.
        let mut add = |group: u32, weight: f64| {
            let place = &mut places[group as usize];
            let is_new = *place == 0;
            len += usize::from(is_new);
            *place = std::hint::select_unpredictable(is_new, len as u32, *place);
            let entry = &mut sums[*place as usize];
            *entry = (group, entry.1 + weight);
        };
        match weights {
            Some(weights) => groups.zip(weights).for_each(|(group, &weight)| add(group, weight)),
            None => groups.for_each(|group| add(group, 1.0)),
        }
        self.len = len;
    }

    /// For a group that will soon be added to.
    #[inline(always)]
    pub fn prefetch(&self, group: u32) {
        memory::prefetch(&self.places, group as usize);
    }

    #[inline]
    pub fn of(&self, group: u32) -> f64 {
        self.sums[self.places[group as usize] as usize].1
    }

    /// In the order in which the groups were first named.
    #[inline]
    pub fn all(&self) -> &[(u32, f64)] {
        &self.sums[1..=self.len]
    }
}
