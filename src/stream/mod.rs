//! Records that are sent one at a time, in bounded memory, and handled as they arrive.
//!
//! ```text
//! send -> lane --run--> outbox --bundle--> ring or MPI --> inbox --run--> handler
//!                          ^--------------- on a relay --------'
//! ```
//!
//! A *lane* holds one stream's records for one rank, and the header's inline send appends to it. A
//! full lane leaves as a *run*: one header, and the records side by side. The runs that have the
//! same next hop travel together in a *bundle*. A relay passes runs on whole, and every run between
//! two ranks takes the same hops, so records keep their order.
//!
//! All the streams of a communicator share one `Engine`, which works only within their sends and
//! drains. `limits` says why no rank waits for ever, and `wave` how a drain knows that it is over.

mod bundle;
mod engine;
mod inbox;
mod lanes;
mod limits;
mod outbox;
mod wave;

use std::sync::Arc;

use crate::comm::Context;
use crate::error::{Result, ensure};
use crate::mpi::Comm;
use engine::Engine;

pub use engine::has_undrained;
pub use inbox::Receiver;
pub use lanes::Lane;
pub use limits::MOST_RECORD_BYTES;

pub struct Stream {
    engine: Arc<Engine>,
    id: u32,
    lanes: Arc<Vec<Lane>>,
}

impl Stream {
    /// Collective. If any rank has an error in place of its receiver, all fail.
    pub fn create(comm: &Comm, context: &Arc<Context>, receiver: Result<Receiver>) -> Result<Self> {
        let lanes = receiver.and_then(|it| Ok((it, crate::memory::zeroed(context.size())?)));
        let (receiver, lanes) = context.agree(lanes)?;
        let size = receiver.record_size;
        let [least, most] =
            context.allreduce([size; 2], |a, b| [a[0].min(b[0]), a[1].max(b[1])])?;
        ensure!(least == most, Count, "record_size is {least} on one rank and {most} on another");
        let (engine, lanes) = (Engine::of(comm, context)?.clone(), Arc::new(lanes));
        Ok(Self { id: engine.add(receiver, lanes.clone())?, engine, lanes })
    }

    /// One for each rank. A caller may append to a lane that has room, in place of [`Self::send`].
    pub fn lanes(&self) -> &[Lane] {
        &self.lanes
    }

    /// Shows `append` the lane to a rank, and how many of its bytes are used. At least `room` more
    /// are free, and `append` says how many are used now. Outside a handler, this then handles
    /// what has arrived, and waits while the rank holds too much.
    pub fn send(
        &self,
        to: usize,
        room: usize,
        append: impl FnOnce(&mut [u8], usize) -> usize,
    ) -> Result<()> {
        self.engine.send(self.id, to, room, append)
    }

    /// Collective. Returns the sum of what `pending` gives on each rank after its last handler.
    pub fn drain(&self, pending: &dyn Fn() -> i64) -> Result<i64> {
        self.engine.drain(pending)
    }

    /// The bytes that have left its lanes for other ranks since the last call.
    pub fn take_bytes_sent(&self) -> Result<u64> {
        self.engine.take_bytes_sent(self.id)
    }

    /// Unless it fails, the stream must not be used again.
    pub fn close(&self) -> Result<()> {
        self.engine.remove(self.id)
    }
}
