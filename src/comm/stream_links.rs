//! The rings and the MPI tags that a communicator's streams have to themselves.

use std::sync::Arc;

use super::plan_links::PlanTags;
use super::{Context, tags};
use crate::error::Result;
use crate::link::Tags;
use crate::link::shared::Rings;
use crate::mpi::{Comm, PrivateComm};

/// Tags on the unshared communicator, which are held until this is dropped.
pub struct StreamTags {
    pub comm: PrivateComm,
    pub tags: Tags,
    _held: PlanTags,
}

impl StreamTags {
    /// Collective on `original`, whose context this is.
    pub fn agree(context: &Arc<Context>, original: &Comm) -> Result<Self> {
        let unshared = context.unshare(original)?;
        let held = PlanTags::agree(context)?;
        Ok(Self { comm: unshared.comm.clone(), tags: tags::of_plan(held.index), _held: held })
    }
}

impl Context {
    /// Collective. New rings with each rank of this node for which the memory can be had.
    pub fn connect_node(&self, bytes_each: usize, in_all: usize) -> Result<Vec<(usize, Rings)>> {
        let mates = self.nodes().mates_of(self.rank());
        self.connect(mates.iter().map(|&peer| (peer as usize, bytes_each)), in_all)
    }
}
