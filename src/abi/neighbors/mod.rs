//! Neighbour queries and the neighbour exchange.

pub mod alltoall;
mod query;
pub mod request;
