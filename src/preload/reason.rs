//! Why a call is passed on to MPI.

use crate::error::Error;

#[derive(Clone, Copy, PartialEq)]
pub enum Reason {
    Arguments,
    Bypassed,
    DeviceMemory,
    Duplicating,
    Empty,
    Ending,
    Failed,
    Foreign,
    Intercommunicator,
    NoRoom,
    NotChosen,
    NotSynchronised,
    OneRank,
    Operation,
    Rounding,
    SettingUp,
    Slower,
    TooFewCalls,
    TooLong,
    Topology,
}

impl Reason {
    pub fn text(self) -> &'static str {
        match self {
            Self::Arguments => "its arguments are wrong, which is for MPI to report",
            Self::Bypassed => "some ranks' calls go through another tool",
            Self::DeviceMemory => "a rank may use a GPU's memory",
            Self::Duplicating => "an MPI_Comm_idup may be pending",
            Self::Empty => "it has no data",
            Self::Ending => "the communicator is being freed, or MPI finalized",
            Self::Failed => "the communicator's set-up failed",
            Self::Foreign => "the communicator is a session's, or has spawned processes",
            Self::Intercommunicator => "the communicator is an intercommunicator",
            Self::NoRoom => "too many other communicators are set up",
            Self::NotChosen => "GRAPHCOMM_PMPI does not name it",
            Self::NotSynchronised => "the set-up waits for a call that synchronises the ranks",
            Self::OneRank => "the communicator has one rank",
            Self::Operation => "the operation is the program's own, or not for this datatype",
            Self::Rounding => "MPI has rounded such reductions before, and equal bits are kept",
            Self::SettingUp => "the communicator was set up around this call",
            Self::Slower => "MPI is as fast at this size on these nodes",
            Self::TooFewCalls => "the communicator has had too few calls to pay for a set-up",
            Self::TooLong => "it has 2 GiB or more",
            Self::Topology => "the topology lists an edge twice, or at one end only",
        }
    }
}

/// What graphcomm finds wrong with a call before it communicates, MPI finds wrong too.
impl From<Error> for Reason {
    fn from(_: Error) -> Self {
        Self::Arguments
    }
}
