//! Typed, owning wrappers around MPI; the only caller of mpi-sys.

mod attribute;
mod blocks;
mod collective;
mod comm;
mod datatype;
mod elements;
mod lifetime;
mod message;
mod operation;
mod primitive;
mod rendezvous;
mod request;
mod shim;
mod status;
mod topology;
mod user_requests;

pub use attribute::Attribute;
pub use blocks::{Blocks, BlocksMut, Layout};
pub use comm::{Comm, PrivateComm};
pub use datatype::Datatype;
pub use elements::{Elements, ElementsMut, is_in_place};
pub use lifetime::{abort_job, on_finalize, require_running};
pub use message::{Arrival, Tag};
pub use mpi_sys::{MPI_Comm, MPI_Datatype, MPI_Op, MPI_Request};
pub use operation::{Builtin, Op};
pub use primitive::{Kind, Primitive};
pub use rendezvous::highest_tag;
pub use request::Request;
use status::check;
pub use status::{SUCCESS, error_code};
pub use topology::{Edges, Neighbors, Shape, declines_weights};
pub use user_requests::UserRequests;
