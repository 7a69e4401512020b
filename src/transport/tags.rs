//! Who uses which tag on the private communicator.

use crate::mpi::Tag;

/// Every blocking exchange. Ranks make them in the same order, so one tag serves.
pub const EXCHANGE: Tag = 0;
/// The handshake that connects shared memory.
pub const CONNECT: Tag = 1;
/// Never sent: probing for it only lets MPI make progress.
pub const IDLE: Tag = 2;
/// A rank is about to end the job, and says why.
pub const FAILURE: Tag = 3;
/// Two-sided discovery, whose rounds take these in turn.
pub const DISCOVERY: [Tag; 2] = [14, 15];
/// Each lane holds two of these.
pub const LANES: std::ops::Range<Tag> = 16..FIRST_LENT;
/// This and all above are lent to the callbacks of two-sided discovery.
pub const FIRST_LENT: Tag = 8192;
