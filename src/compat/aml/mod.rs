//! Graph500's active messages, as one stream of bytes on the world.
//!
//! `adapters/forwarders/aml.c` gives these calls their original names. As `aml` has no way to
//! report an error, one ends the job.

mod segments;

use std::ffi::{c_int, c_void};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicPtr, AtomicU64, AtomicUsize, Ordering::Relaxed};

use parking_lot::Mutex;

use super::hpcgraph::job::{local, untraced};
use crate::abi::pointers::{non_null, output};
use crate::comm::Context;
use crate::error::{Class, Result, ensure};
use crate::memory::{self, Bytes};
use crate::mpi::{Comm, require_running};
use crate::stream::{Receiver, Stream};
use segments::Kind;

const IDS: usize = 256;
const MOST_BYTES: c_int = 32_763;

type Handler = unsafe extern "C" fn(c_int, *mut c_void, c_int);

static HANDLERS: Mutex<[Option<Handler>; IDS]> = Mutex::new([None; IDS]);
static AML: OnceLock<Aml> = OnceLock::new();

struct Aml {
    stream: Stream,
    rank: usize,
    /// Of the last segment in each rank's lane: its size and id, and where it starts.
    kinds: Vec<AtomicU64>,
    starts: Vec<AtomicUsize>,
    /// The program's `nbytes_sent` and `nbytes_rcvd`.
    sent: AtomicPtr<u64>,
    received: AtomicPtr<u64>,
}

/// What the inline `aml_send` reads. With no ranks, it leaves every message to the library.
#[repr(C)]
#[allow(non_camel_case_types)]
pub struct graphcomm_aml_view {
    pub lanes: *mut c_void,
    /// For each rank, the size of the messages that may be appended, times 2^32, plus their id.
    pub kinds: *const u64,
    pub ranks: usize,
}

fn aml() -> Result<&'static Aml> {
    AML.get().ok_or_else(|| Class::Other.because("called before aml_init"))
}

fn checked_id(id: c_int) -> Result<usize> {
    ensure!((id as usize) < IDS, Arg, "the handler id is {id}, not from 0 to {}", IDS - 1);
    Ok(id as usize)
}

fn add(counter: &AtomicPtr<u64>, bytes: u64) {
    let counter = counter.load(Relaxed);
    // SAFETY: it is one of the program's globals, which only this thread uses.
    unsafe { *counter = (*counter).wrapping_add(bytes) };
}

impl Aml {
    fn barrier(&self) -> Result<()> {
        require_running()?;
        self.stream.drain(&|| 0).and_then(|_| self.count_sent())
    }

    fn count_sent(&self) -> Result<()> {
        self.stream.take_bytes_sent().map(|bytes| add(&self.sent, bytes))
    }

    fn handle(&self, from: usize, run: &mut [u8]) -> Result<()> {
        add(&self.received, if from == self.rank { 0 } else { run.len() as u64 });
        for (kind @ Kind { id, size }, messages) in segments::split(run) {
            let handler = HANDLERS.lock()[usize::from(id)];
            let missing =
                || format!("rank {from} sent a message with id {id}, which has no handler");
            let handler = handler.ok_or_else(|| Class::Arg.because(missing()))?;
            for message in messages.chunks_exact_mut(kind.stride()) {
                // SAFETY: the program registered it for such messages.
                unsafe { handler(from as c_int, message.as_mut_ptr().cast(), size.into()) };
            }
        }
        Ok(())
    }
}

/// Collective. The part of `aml_init` that follows `MPI_Init`.
///
/// # Safety
/// `view` is a place for the result. The two counters last until `MPI_Finalize`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_aml_init(
    view: *mut graphcomm_aml_view,
    bytes_sent: *mut u64,
    bytes_received: *mut u64,
) {
    local("aml_init", || {
        ensure!(AML.get().is_none(), Other, "called twice");
        let handler = Box::new(|from, run: *const u8, len| {
            // SAFETY: a receiver that writes gets a copy of the run to itself.
            let run = unsafe { std::slice::from_raw_parts_mut(run.cast_mut(), len) };
            untraced("aml_send", || aml()?.handle(from, run));
        });
        let comm = Comm::world()?;
        let context = Context::of(comm)?;
        crate::diagnostics::enter(comm, context, "aml_init", &[])?;
        let made = Aml {
            stream: Stream::create(
                comm,
                context,
                Ok(Receiver { record_size: 1, writes: true, handler }),
            )?,
            rank: context.rank(),
            kinds: memory::zeroed(context.size())?,
            starts: memory::zeroed(context.size())?,
            sent: non_null("bytes_sent", bytes_sent)?.into(),
            received: non_null("bytes_received", bytes_received)?.into(),
        };
        let Aml { stream, kinds, .. } = AML.get_or_init(|| made);
        let (lanes, ranks) = (stream.lanes().as_ptr().cast_mut().cast(), kinds.len());
        // SAFETY: it is null or a place for the result.
        let view = unsafe { output("view", view) }?;
        view.write(graphcomm_aml_view { lanes, kinds: kinds.as_ptr().cast(), ranks });
        Ok(())
    });
}

/// Collective. Returns when all earlier messages are handled, on all ranks.
#[unsafe(no_mangle)]
pub extern "C" fn graphcomm_aml_barrier() {
    local("aml_barrier", || aml()?.barrier());
}

/// Collective. A barrier, after which messages with this id go to `handler`.
///
/// # Safety
/// `handler` stays valid until another is registered for the id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_aml_register_handler(
    handler: Option<unsafe extern "C" fn(from: c_int, data: *mut c_void, size: c_int)>,
    id: c_int,
) {
    local("aml_register_handler", || {
        let id = checked_id(id)?;
        // What is sent after this barrier is handled only in a later call, so one is enough.
        aml()?.barrier()?;
        HANDLERS.lock()[id] = handler;
        Ok(())
    });
}

/// Local. Copies a message of 0 to 32,763 bytes, for the handler with this id on rank `to`.
///
/// # Safety
/// `data` has `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_aml_send(
    data: *const c_void,
    id: c_int,
    size: c_int,
    to: c_int,
) {
    untraced("aml_send", || {
        let aml = require_running().and_then(|()| aml())?;
        let (rank, ranks) = (to as usize, aml.kinds.len());
        ensure!(rank < ranks, Rank, "there is no rank {to} among {ranks}");
        ensure!(
            (0..=MOST_BYTES).contains(&size),
            Count,
            "size is {size}, not from 0 to {MOST_BYTES}"
        );
        ensure!(size == 0 || !data.is_null(), Arg, "data is null");
        let (kind, len) = (Kind { id: checked_id(id)? as u16, size: size as u16 }, size as usize);
        aml.stream.send(rank, kind.room(), |lane, used| {
            let (start, at) = segments::start(lane, used, aml.starts[rank].load(Relaxed), kind);
            aml.starts[rank].store(start, Relaxed);
            aml.kinds[rank].store((size as u64) << 32 | id as u64, Relaxed);
            if len > 0 {
                // SAFETY: it has this size, and no handler runs meanwhile.
                unsafe { Bytes::from_raw(data.cast(), len) }.copy_to(&mut lane[at..][..len]);
            }
            at + kind.stride()
        })?;
        aml.count_sent()
    });
}

/// This rank, in the world.
#[unsafe(no_mangle)]
pub extern "C" fn graphcomm_aml_my_pe() -> c_int {
    untraced("aml_my_pe", || Ok(aml()?.rank as c_int))
}

/// The size of the world.
#[unsafe(no_mangle)]
pub extern "C" fn graphcomm_aml_n_pes() -> c_int {
    untraced("aml_n_pes", || Ok(aml()?.kinds.len() as c_int))
}
