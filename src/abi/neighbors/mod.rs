//! Neighbour queries under our names and under other libraries', and the neighbour exchange.

mod alltoall;
mod legacy;
mod query;
mod request;
