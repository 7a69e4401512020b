//! A communicator's neighbours, whatever its kind of topology, and the exchange among them.

mod exchange;
mod pairing;

use parking_lot::Mutex;

use crate::error::Result;
use crate::mpi::{Attribute, Comm, Neighbors};

static TOPOLOGIES: Attribute<Topology> = Attribute::new();

/// What we keep for one communicator that has a topology.
pub struct Topology {
    pub neighbors: Neighbors,
}

impl Topology {
    /// Local, and safe from any number of threads at once.
    #[inline(always)]
    pub fn of(comm: &Comm) -> Result<&Self> {
        match TOPOLOGIES.get(comm)? {
            Some(topology) => Ok(topology),
            None => Self::create(comm),
        }
    }

    #[cold]
    fn create(comm: &Comm) -> Result<&Self> {
        // A second value would replace the first, which another thread may be reading.
        static CREATING: Mutex<()> = Mutex::new(());
        let neighbors = comm.neighbors()?;
        let _alone = CREATING.lock();
        if let Some(topology) = TOPOLOGIES.get(comm)? {
            return Ok(topology);
        }
        TOPOLOGIES.set(comm, Self { neighbors })
    }
}
