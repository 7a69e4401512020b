//! What we keep for one of the user's communicators: its nodes, links, schedules and tags, and the
//! private communicators that its messages travel on.

mod context;
mod plan_links;
mod reporter;
mod shared_comm;
#[allow(unsafe_code)]
mod sparse;
mod stream_links;
mod tags;
mod unshared;

pub use context::{Context, State};
pub use plan_links::PlanLinks;
pub use sparse::Incoming;
pub use stream_links::StreamTags;
pub use unshared::Unshared;
