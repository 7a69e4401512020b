//! Which of a program's MPI calls the preloaded library takes, and which it passes on to MPI.
//!
//! The ranks must decide alike without talking in each call. So a decision follows only from what
//! is the same on all of them: a call's [`Shape`], and the communicator's [`Account`], which has
//! seen the same calls everywhere. An account begins by passing everything:
//!
//! ```text
//! waiting --- a call that synchronises the ranks, once enough have come ---> set up, or refused
//! ```
//!
//! The set-up is the one step that plain MPI does not have, and `set_up` says what makes it safe.

mod account;
mod devices;
mod lifecycle;
mod reason;
mod set_up;

pub use crate::schedule::choice::{Collective, beats_mpi};
pub use account::{Account, Decision};
pub use lifecycle::{duplicating, finalizing, freeing, is_available};
pub use reason::Reason;
pub use set_up::{SetUp, note_bypassed};

macro_rules! names {
    ($($name:literal),*) => {
        [$([$name, concat!($name, " taken"), concat!($name, " passed")]),*]
    };
}

/// In the order of [`Collective`]: each one's name, and its two rows in a profile.
static NAMES: [[&str; 3]; 10] = names!(
    "MPI_Allgather",
    "MPI_Allgatherv",
    "MPI_Allreduce",
    "MPI_Alltoall",
    "MPI_Alltoallv",
    "MPI_Barrier",
    "MPI_Bcast",
    "MPI_Neighbor_alltoall",
    "MPI_Neighbor_alltoallv",
    "MPI_Reduce"
);

impl Collective {
    #[inline(always)]
    pub fn name(self) -> &'static str {
        NAMES[self as usize][0]
    }

    pub fn row(self, is_taken: bool) -> &'static str {
        NAMES[self as usize][if is_taken { 1 } else { 2 }]
    }

    #[inline(always)]
    fn is_among_neighbors(self) -> bool {
        matches!(self, Self::NeighborAlltoall | Self::NeighborAlltoallv)
    }
}

/// What every rank knows of a call.
#[derive(Clone, Copy)]
pub struct Shape {
    pub call: Collective,
    /// One rank's part or one block, or all blocks of an allgatherv, if the ranks know it alike.
    pub bytes: Option<usize>,
    /// No rank can leave MPI's own function before all have entered it.
    pub synchronises: bool,
    pub rounding: Rounding,
}

/// Whether the bits of a result may depend on who computes it, as those of a sum of doubles do.
#[derive(Clone, Copy, PartialEq)]
pub enum Rounding {
    None,
    OfSum,
    OfOther,
}

impl Shape {
    /// A call in which each rank needs every other's data.
    #[inline]
    pub fn of_all(call: Collective, bytes: usize) -> Self {
        Self { call, bytes: Some(bytes), synchronises: true, rounding: Rounding::None }
    }

    /// A call in which a rank knows only its own lengths, and may need nothing from some ranks.
    #[inline]
    pub fn unknown(call: Collective) -> Self {
        Self { call, bytes: None, synchronises: false, rounding: Rounding::None }
    }
}
