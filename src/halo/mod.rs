//! Halo plans: keep ghosts equal to the elements that they mirror, or fold them back into those.
//!
//! A pair of ranks exchanges its entries in the order of the ghosts. That is the order in which a
//! reduction must apply them, and the ghosts' rank walks its memory forwards.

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
