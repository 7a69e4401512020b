//! The builders' schedules, run without MPI.

mod model;
mod schedules;
mod trees;
