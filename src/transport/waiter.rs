//! How to pass the time until a peer acts.

use super::tags;
use crate::error::Result;
use crate::mpi::PrivateComm;

/// A few microseconds: longer than a peer that is running needs to answer.
const SPINS: u32 = 100;

/// Spins briefly, then yields: there may be more ranks than cores.
#[derive(Default)]
pub struct Waiter {
    spins: u32,
}

impl Waiter {
    pub fn is_spinning(&self) -> bool {
        self.spins < SPINS
    }

    #[inline]
    pub fn pause(&mut self, comm: &PrivateComm) -> Result<()> {
        if self.spins < SPINS {
            self.spins += 1;
            std::hint::spin_loop();
            return Ok(());
        }
        // The peer may be stuck until a message of the user's own gets through.
        comm.probe(None, tags::IDLE)?;
        std::thread::yield_now();
        Ok(())
    }
}
