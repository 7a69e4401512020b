//! Chooses how wide a window of distances the ranks work on together.
//!
//! In a wide window, vertices are visited again as shorter paths to them turn up. Narrow windows
//! add steps, each of which waits for all ranks. No one width suits weights of many scales, so the
//! width follows the work that the windows are seen to cause.

use crate::error::Result;
use crate::graph::Graph;
use crate::kernels::Exchange;

/// A rank scans about so many edges in the time of a step between nodes.
pub const EDGES_PER_STEP: f64 = 4096.0;
/// The first windows are light in any graph, so it takes several to call for a wider one.
const LIGHT_WINDOWS: u32 = 8;

/// The edges that were scanned in one window.
#[derive(Clone, Copy, Default)]
pub struct Work {
    pub first: f64,
    /// Of vertices that the window had visited already.
    pub repeated: f64,
}

impl Work {
    /// Whether to give the window up for a narrower one.
    pub fn is_wasteful(self) -> bool {
        self.repeated > self.first + EDGES_PER_STEP
    }
}

/// All ranks hold the same.
pub struct Width {
    width: f64,
    /// Where the last window began.
    start: f64,
    ranks: f64,
    /// How many windows in a row were light, and the least distance from one to the next.
    light: (u32, f64),
}

impl Width {
    /// Collective. The more edges a vertex has, the more a repeated visit costs.
    pub fn first(graph: &Graph, weights: &[f64], exchange: &Exchange) -> Result<Self> {
        let sample = weights.iter().copied().step_by(weights.len() / 256 + 1);
        let mut sample: Vec<_> = sample.filter(|it| it.is_normal()).map(f64::abs).collect();
        sample.sort_unstable_by(f64::total_cmp);
        let median = sample.get(sample.len() / 2).map_or([0.0; 2], |it| [it.ln(), 1.0]);
        let [logarithms, count] = exchange.sum_outcomes(Ok(median))?;
        let degree = (graph.edges as f64 / graph.vertices as f64).max(4.0);
        let width = (logarithms / count.max(1.0)).exp() * (16.0 / (degree * degree));
        Ok(Self {
            width,
            start: 0.0,
            ranks: graph.context.size() as f64,
            light: (0, f64::INFINITY),
        })
    }

    /// The end of a window from `start`, after one that all ranks have finished with this work.
    pub fn next(&mut self, start: f64, Work { first, repeated }: Work) -> f64 {
        let step = EDGES_PER_STEP * self.ranks;
        let is_light = first < step && repeated <= first / 4.0;
        self.light = match is_light {
            true => (self.light.0 + 1, self.light.1.min(start - self.start)),
            false => (0, f64::INFINITY),
        };
        if self.light.0 == LIGHT_WINDOWS {
            self.width = 2.0 * self.width.max(self.light.1);
            self.light = (0, f64::INFINITY);
        } else if repeated > (first + step) / 4.0 {
            self.width /= 2.0;
        }
        self.begin(start)
    }

    /// The end of a window from `start`, after one that was given up. Half of some rank's near
    /// visits lie below `median`.
    pub fn narrower(&mut self, start: f64, median: f64) -> f64 {
        self.width = self.width.min(median - start) / 4.0;
        self.light = (0, f64::INFINITY);
        self.begin(start)
    }

    fn begin(&mut self, start: f64) -> f64 {
        self.start = start;
        (start + self.width).max(start.next_up())
    }
}
