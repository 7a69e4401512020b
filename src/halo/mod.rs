//! Halo plans: keep ghosts equal to the elements that they mirror, or fold them back into those.
//!
//! A pair of ranks exchanges its entries in the order of the ghosts, which is the order that a
//! reduction needs, unless `blocking` finds a better one.

mod blocking;
mod build;
mod changes;
mod channels;
mod combine;
mod encoding;
mod exchange;
mod form;
mod indices;
mod inverse;
mod listed;
mod marks;
mod numbering;
mod operation;
mod owned;
mod plan;
mod runs;

pub use build::Mirrors;
pub use changes::{Flags, Marks};
pub use listed::Lists;
pub use operation::Operation;
pub use owned::Owned;
pub use plan::Plan;
pub use runs::Starts;
