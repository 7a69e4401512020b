//! What HPCGraph's analytics ask of a graph that is already built.

pub mod degrees;
pub mod destinations;
pub mod frontier;
pub mod staging;
