//! Neighbour queries and the neighbour exchange.

mod alltoall;
mod query;
pub mod request;
