//! Finds the edges of some visits that lead somewhere closer. That only reads the distances, so
//! threads can share the work.

use super::queue::Visit;
use crate::error::Result;
use crate::graph::Graph;
use crate::memory::{self, prefetch};

/// A row of up to so many edges writes a visit for each and keeps some. A longer one, of which few
/// are kept, first collects a bit for each.
const SHORT_ROW: usize = 8;

#[derive(Default)]
pub struct Found {
    /// The first `len` are those found.
    room: Vec<Visit>,
    len: usize,
    pub met_negative: bool,
}

impl Found {
    pub fn visits(&self) -> &[Visit] {
        &self.room[..self.len]
    }

    /// Scans the first `most` visits. The others come next, so their rows can be on their way.
    #[inline(never)]
    pub fn scan(
        &mut self,
        graph: &Graph,
        distances: &[f64],
        visits: &[Visit],
        most: usize,
    ) -> Result<()> {
        let (rows, mut len, mut least) = (&graph.outgoing, 0, 0.0);
        let weights = rows.weights.as_deref().unwrap_or_default();
        let has_long_rows = rows.edges.len() > SHORT_ROW * graph.n_owned;
        for (i, visit) in visits.iter().enumerate().take(most) {
            if let Some(soon) = visits.get(i + 6) {
                let start = rows.offsets[soon.vertex as usize] as usize;
                prefetch(&rows.edges, start);
                prefetch(weights, start);
                prefetch(weights, start + 8);
            }
            if let Some(next) = visits.get(i + 2).filter(|_| has_long_rows) {
                rows.row(next.vertex as usize)
                    .iter()
                    .take(16)
                    .for_each(|&u| prefetch(distances, u as usize));
            }
            if visit.distance > distances[visit.vertex as usize] {
                continue;
            }
            let span = rows.span(visit.vertex as usize);
            let (ends, weights) = (&rows.edges[span.clone()], &weights[span]);
            if self.room.len() < len + ends.len() {
                memory::reserve(&mut self.room, ends.len())?;
                self.room.resize(self.room.capacity(), *visit);
            }
            let room = &mut self.room[..];
            let mut is_closer = |u: u32, weight: f64| {
                least = if weight < least { weight } else { least };
                visit.distance + weight < distances[u as usize]
            };
            // Neither loop branches on a distance, as a wrong guess would stop their fetching.
            if ends.len() <= SHORT_ROW {
                for (&vertex, &weight) in ends.iter().zip(weights) {
                    room[len] = Visit { distance: visit.distance + weight, vertex };
                    len += usize::from(is_closer(vertex, weight));
                }
                continue;
            }
            for (ends, weights) in ends.chunks(64).zip(weights.chunks(64)) {
                let edges = ends.iter().zip(weights);
                let mut bits =
                    edges.fold(0u64, |bits, (&u, &it)| 2 * bits + u64::from(is_closer(u, it)));
                while bits != 0 {
                    let at = ends.len() - 1 - bits.trailing_zeros() as usize;
                    room[len] = Visit { distance: visit.distance + weights[at], vertex: ends[at] };
                    (len, bits) = (len + 1, bits & (bits - 1));
                }
            }
        }
        self.len = len;
        self.met_negative = least < 0.0;
        Ok(())
    }
}
