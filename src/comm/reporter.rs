//! Picks one rank to explain why the job ends, without waiting for ranks that have not failed.

use std::time::{Duration, Instant};

use super::Context;
use super::tags::failure;
use crate::error::Result;
use crate::memory::Bytes;
use crate::mpi::SendMode;

/// Lower ranks get a head start, so that when all fail only rank 0 writes to everyone.
const HEAD_START: Duration = Duration::from_millis(20);
/// Long enough for a notice that crossed ours to arrive.
const GRACE: Duration = Duration::from_millis(100);

impl Context {
    /// Whether this rank should report its failure: false if another is about to.
    pub fn is_first_to_report(&self) -> Result<bool> {
        let delay = HEAD_START * (usize::BITS - self.rank().leading_zeros());
        if self.hears_from_below(self.size(), delay)? {
            return Ok(false);
        }
        for peer in (0..self.size()).filter(|&peer| peer != self.rank()) {
            // Nobody waits for these: the job is about to end.
            std::mem::forget(self.comm.start_send(
                SendMode::Standard,
                peer,
                failure(self.tags),
                <&Bytes>::default(),
            )?);
        }
        Ok(!self.hears_from_below(self.rank(), GRACE)?)
    }

    fn hears_from_below(&self, rank: usize, patience: Duration) -> Result<bool> {
        let deadline = Instant::now() + patience;
        loop {
            match self.comm.probe(None, failure(self.tags))? {
                Some(notice) if notice.source < rank => return Ok(true),
                Some(notice) => {
                    self.comm.receive(notice.source, failure(self.tags), Default::default())?;
                }
                None if Instant::now() >= deadline => return Ok(false),
                None => std::thread::sleep(Duration::from_millis(1)),
            }
        }
    }
}
