//! Groups a rank's edges into compressed rows.

pub mod adjacency;
pub mod buckets;
pub mod collector;
pub mod counting_sort;
pub mod exact_sum;
pub mod grouping;
pub mod sums;
pub mod tasks;
