//! Routing of records, and MPI's all-to-all exchanges.

pub mod alltoall;
mod route;
