//! Deciding what a call does, apart from doing it.
//!
//! A *builder* is a pure function from a call's shape and the [`Layout`] of the ranks to a
//! *schedule*: a flat list of [`Step`]s. An allreduce between ranks 0 and 1 is, on rank 0:
//!
//! ```text
//! Receive from 1      Send the input to 1      Read: output = input op message      Wait
//! ```
//!
//! Schedules are kept, and one executor runs them all. Their steps name data only by place, and
//! a call's [`Buffers`] say where those places are.

mod cache;
pub mod choice;
mod executor;
mod layout;
mod nodes;
#[allow(unsafe_code)]
mod regions;
pub mod routing;
#[allow(unsafe_code)]
mod slots;
mod step;

pub use cache::{Cache, Key, Repeat, Signature};
pub use executor::{Buffers, Outlet, execute};
pub use layout::Layout;
pub use nodes::Nodes;
#[cfg(test)]
pub use regions::Work;
pub use regions::{Bound, Builder, Region, Span};
pub use slots::Exchange;
pub use step::{Schedule, Step};
