//! The schedules, run without MPI.

mod allgathers;
mod lockstep;
mod trees;

/// Every size up to 1,024, and a very large one.
fn sizes() -> impl Iterator<Item = usize> {
    (1..=1024).chain([100_000])
}

fn log2_rounded_up(size: usize) -> usize {
    size.next_power_of_two().ilog2() as usize
}
