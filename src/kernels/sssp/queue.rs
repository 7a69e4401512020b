//! The visits that wait, on either side of a limit of distance that may rise and fall.
//!
//! Those below the limit are near, in no order. The others are far, in a radix heap on the bits of
//! their distances, which order as the distances do. A far visit moves only when the limit passes
//! the start of its bucket, so a step's cost does not grow with the visits that still wait.

use crate::error::Result;
use crate::memory;

#[derive(Clone, Copy)]
pub struct Visit {
    pub distance: f64,
    pub vertex: u32,
}

pub struct Queue {
    limit: f64,
    pub near: Vec<Visit>,
    /// Bucket i has the distances that first differ from the limit in bit i - 1, and bucket 0 those
    /// that equal it.
    far: [Vec<Visit>; 64],
    /// The least distance in each bucket.
    least: [f64; 64],
    /// Bit i says that bucket i has visits.
    occupied: u64,
    /// A visit was lost for want of memory.
    pub outcome: Result<()>,
}

fn bucket_of(distance: f64, limit: f64) -> usize {
    (u64::BITS - (distance.to_bits() ^ limit.to_bits()).leading_zeros()) as usize % 64
}

impl Queue {
    /// The limit starts at 0.
    pub fn new() -> Self {
        let (far, least) = ([const { Vec::new() }; 64], [f64::INFINITY; 64]);
        Self { limit: 0.0, near: Vec::new(), far, least, occupied: 0, outcome: Ok(()) }
    }

    pub fn limit(&self) -> f64 {
        self.limit
    }

    #[inline(always)]
    pub fn push(&mut self, visit: Visit) {
        let visits = if visit.distance < self.limit {
            &mut self.near
        } else {
            let bucket = bucket_of(visit.distance, self.limit);
            let least = &mut self.least[bucket];
            *least = if visit.distance < *least { visit.distance } else { *least };
            self.occupied |= 1 << bucket;
            &mut self.far[bucket]
        };
        if visits.len() < visits.capacity() || has_room(visits, 1, &mut self.outcome) {
            visits.push(visit);
        }
    }

    /// The least distance of all, or infinity.
    pub fn least(&self) -> f64 {
        let far = self.least.get(self.occupied.trailing_zeros() as usize);
        self.near.iter().map(|it| it.distance).fold(far.map_or(f64::INFINITY, |&it| it), f64::min)
    }

    pub fn set_limit(&mut self, limit: f64) {
        let (top, rises) = (bucket_of(limit, self.limit), limit > self.limit);
        self.limit = limit;
        // The buckets below `top` share that bit with the old limit, and those above it stay right.
        let mut lower = self.occupied & ((1 << top) - 1);
        self.occupied &= !lower;
        let unsorted = if rises {
            self.occupied &= !(1 << top);
            self.least[top] = f64::INFINITY;
            std::mem::take(&mut self.far[top])
        } else {
            std::mem::take(&mut self.near)
        };
        while lower != 0 {
            let bucket = lower.trailing_zeros() as usize;
            lower &= lower - 1;
            let least = std::mem::replace(&mut self.least[bucket], f64::INFINITY);
            let (below, rest) = self.far.split_at_mut(top);
            let to = if rises { &mut self.near } else { &mut rest[0] };
            if has_room(to, below[bucket].len(), &mut self.outcome) {
                to.append(&mut below[bucket]);
            }
            if !rises {
                self.least[top] = self.least[top].min(least);
                self.occupied |= 1 << top;
            }
        }
        unsorted.iter().for_each(|&visit| self.push(visit));
        // A higher limit leaves this bucket empty, and its memory will serve again.
        if rises && self.far[top].capacity() == 0 {
            self.far[top] = unsorted;
            self.far[top].clear();
        }
    }
}

#[cold]
fn has_room(visits: &mut Vec<Visit>, more: usize, outcome: &mut Result<()>) -> bool {
    memory::reserve(visits, more).map_err(|error| *outcome = Err(error)).is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_near_visits_are_those_below_a_limit_that_rises_and_falls() {
        let mut random = fastrand::Rng::with_seed(5);
        for span in [1, 8, 2000] {
            let mut distance = || match random.u8(..8) {
                0 => f64::from(random.u8(..4)),
                _ => (1.0 + random.f64()) * 2f64.powi(random.i32(0..span) - span / 2),
            };
            let (mut queue, mut waiting) = (Queue::new(), Vec::<f64>::new());
            for round in 0..2000 {
                for _ in 0..3 {
                    waiting.push(distance());
                    queue.push(Visit { distance: waiting[waiting.len() - 1], vertex: 0 });
                }
                let limit = if round % 500 == 499 { f64::INFINITY } else { distance() };
                queue.set_limit(limit);
                waiting.sort_by(f64::total_cmp);
                assert_eq!(queue.least(), waiting[0]);
                let mut near: Vec<_> = queue.near.iter().map(|it| it.distance).collect();
                near.sort_by(f64::total_cmp);
                assert_eq!(near, waiting[..waiting.partition_point(|&it| it < limit)]);
                if round % 7 == 0 {
                    waiting.drain(..near.len());
                    queue.near.clear();
                }
            }
        }
    }
}
