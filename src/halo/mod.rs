//! Halo plans: keep ghosts equal to the elements that they mirror, or fold them back into those.
//!
//! A pair of ranks exchanges its entries in the order of the ghosts, which is the order that a
//! reduction needs, unless `blocking` finds a better one.

mod blocking;
mod build;
mod changes;
mod combine;
mod encoding;
mod indices;
mod marks;
mod owned;
mod plan;
mod traffic;

pub use build::Mirrors;
pub use changes::Marks;
pub use owned::Owned;
pub use plan::{Operation, Plan};
