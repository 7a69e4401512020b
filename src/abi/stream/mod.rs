//! Streams of small records.

use std::ffi::{c_int, c_void};
use std::ptr::{copy_nonoverlapping, null_mut};
use std::sync::atomic::{AtomicPtr, Ordering::Relaxed};

use crate::abi::boundary::{call, shield};
use crate::abi::pointers::{count, non_null, object, output, shared};
use crate::error::{Class, Result, ensure};
use crate::memory::Bytes;
use crate::mpi::{Comm, MPI_Comm, SUCCESS, error_code, require_running};
use crate::stream::{Lane, MOST_RECORD_BYTES, Receiver, Stream};

/// Records of one size, and the handler that gets them.
///
/// The buffers of a communicator's streams take at most 16 MiB a rank together, at any number of
/// ranks. They start small and grow with use. Only handlers' sends can take a rank past that, and
/// its other sends then wait. Each stream also has a table of 16 bytes for each rank. The first
/// stream makes the rings and the receive buffers, which stay until the communicator and its
/// streams are freed.
#[allow(non_camel_case_types)]
pub struct graphcomm_stream {
    _opaque: [u8; 0],
}

/// What a `graphcomm_stream` is. `graphcomm/detail/stream_inline.h` reads the first three fields.
#[repr(C)]
struct Handle {
    lanes: *const Lane,
    record_size: usize,
    ranks: usize,
    stream: Stream,
}

impl Handle {
    /// # Safety
    /// `stream` is null, or from `graphcomm_stream_create` and not freed during `'s`.
    unsafe fn of<'s>(stream: *mut graphcomm_stream) -> Result<&'s Self> {
        require_running()?;
        // SAFETY: such a stream is a leaked handle.
        unsafe { shared("the stream", stream.cast::<Self>()) }
    }

    fn rank(&self, to: c_int) -> Result<usize> {
        let (rank, ranks) = (to as usize, self.ranks);
        ensure!(rank < ranks, Rank, "there is no rank {to} among {ranks}");
        Ok(rank)
    }

    /// # Safety
    /// `record` has `size` bytes, which is the record size.
    #[inline(always)]
    unsafe fn send(&self, to: c_int, record: *const u8, size: usize) -> Result<()> {
        if let Some([next, end]) = self.stream.lanes().get(to as usize)
            && let place = next.load(Relaxed)
            && end.load(Relaxed).addr() - place.addr() >= size
        {
            // SAFETY: the lane has this room, and the record is not in it.
            unsafe { copy_nonoverlapping(record, place, size) };
            next.store(place.wrapping_add(size), Relaxed);
            return Ok(());
        }
        // SAFETY: it has this size, and is copied before any handler can change it.
        unsafe { self.send_to_full_lane(to, record) }
    }

    /// # Safety
    /// `record` has the record size.
    #[cold]
    unsafe fn send_to_full_lane(&self, to: c_int, record: *const u8) -> Result<()> {
        let size = self.record_size;
        self.stream.send(self.rank(to)?, size, |lane, used| {
            // SAFETY: it has this size, and no handler runs meanwhile.
            unsafe { Bytes::from_raw(record, size) }.copy_to(&mut lane[used..][..size]);
            used + size
        })
    }
}

/// Sends are too frequent for the profile.
#[inline(always)]
fn unprofiled(name: &'static str, body: impl FnOnce() -> Result<()>) -> c_int {
    shield(name, body).map_or_else(|error| error_code(error.class()), |()| SUCCESS)
}

/// Collective. Makes a stream of records of `record_size` bytes, from 1 to 65,536 and the same on
/// all ranks. A bad argument on one rank fails the call on all, and leaves `*stream` null.
///
/// `handler` gets `context`, and `n` > 0 records that rank `from` sent, side by side and aligned
/// for any type of their size. It runs within a send or a drain on any stream of the communicator.
/// It may send on those streams, and makes no other call that communicates.
///
/// A size that is out of range or differs between ranks gives `MPI_ERR_COUNT`, and a null pointer
/// `MPI_ERR_ARG`.
///
/// # Safety
/// `handler` and `context` stay valid until the stream is freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_stream_create(
    comm: MPI_Comm,
    record_size: usize,
    handler: Option<
        unsafe extern "C" fn(context: *mut c_void, from: c_int, n: i64, records: *const c_void),
    >,
    context: *mut c_void,
    stream: *mut *mut graphcomm_stream,
) -> c_int {
    call("graphcomm_stream_create", |call| {
        // SAFETY: `stream` is null or a place for a pointer, and `comm` lasts for the call.
        let (place, comm) = unsafe {
            (output("stream", stream).map(|it| it.write(null_mut())), Comm::from_raw(comm)?)
        };
        let receiver = place.as_ref().map_err(Clone::clone).and_then(|_| {
            let fits = (1..=MOST_RECORD_BYTES).contains(&record_size);
            ensure!(fits, Count, "record_size is {record_size}, not from 1 to {MOST_RECORD_BYTES}");
            let handler = handler.ok_or_else(|| Class::Arg.because("handler is null"))?;
            let context = AtomicPtr::new(context);
            let handler = move |from, records: *const u8, len| {
                let n = (len / record_size) as i64;
                // SAFETY: the stream is not yet freed, and there are so many records.
                unsafe { handler(context.load(Relaxed), from as c_int, n, records.cast()) }
            };
            Ok(Receiver { record_size, writes: false, handler: Box::new(handler) })
        });
        let stream = Stream::create(&comm, call.context(&comm, &[])?, receiver)?;
        let (lanes, ranks) = (stream.lanes().as_ptr(), stream.lanes().len());
        *place? = Box::into_raw(Box::new(Handle { lanes, record_size, ranks, stream })).cast();
        Ok(())
    })
}

/// Local. Copies a record for rank `to`. `size` repeats the stream's record size. Outside a handler
/// it may wait for room, and run handlers. After `MPI_ERR_RANK` or `MPI_ERR_COUNT` nothing is sent.
///
/// # Safety
/// `record` has `size` bytes. One thread at a time uses a communicator's streams.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_stream_send(
    stream: *mut graphcomm_stream,
    to: c_int,
    record: *const c_void,
    size: usize,
) -> c_int {
    // SAFETY: the same terms.
    unsafe { graphcomm_stream_send_out_of_line(stream, to, record, size) }
}

/// `graphcomm_stream_send` under the name by which its inline form calls it.
///
/// # Safety
/// As for `graphcomm_stream_send`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_stream_send_out_of_line(
    stream: *mut graphcomm_stream,
    to: c_int,
    record: *const c_void,
    size: usize,
) -> c_int {
    // SAFETY: the stream is live, and the record has the size that is checked here.
    unprofiled("graphcomm_stream_send", || unsafe {
        let handle = Handle::of(stream)?;
        let wanted = handle.record_size;
        ensure!(size == wanted, Count, "size is {size}, but the stream's records have {wanted}");
        handle.send(to, non_null("record", record.cast_mut())?.cast(), size)
    })
}

/// Local. Sends record i of `n` to rank `to[i]`, as `graphcomm_stream_send` would. If any rank is
/// out of range, none is sent.
///
/// It is for languages that cannot use the inline form.
///
/// # Safety
/// Both arrays have `n` items, which no handler changes during the call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_stream_send_many(
    stream: *mut graphcomm_stream,
    n: i64,
    to: *const c_int,
    records: *const c_void,
) -> c_int {
    // SAFETY: the stream is live, and there is a record for each rank in `to`.
    unprofiled("graphcomm_stream_send_many", || unsafe {
        let handle = Handle::of(stream)?;
        let to = crate::abi::pointers::array("to", to, count("n", n)?)?;
        // As unsigned numbers, negative ranks are the highest.
        let Some(highest) = to.iter().map(|&it| it as u32).max() else { return Ok(()) };
        handle.rank(highest as c_int)?;
        let records = non_null("records", records.cast_mut())?.cast::<u8>();
        // The usual sizes get loops of their own, with no call to copy.
        match handle.record_size {
            4 => send_each::<4>(handle, to, records),
            8 => send_each::<8>(handle, to, records),
            12 => send_each::<12>(handle, to, records),
            16 => send_each::<16>(handle, to, records),
            _ => send_each::<0>(handle, to, records),
        }
    })
}

/// # Safety
/// There is a record for each rank in `to`, and `SIZE` is 0 or the record size.
unsafe fn send_each<const SIZE: usize>(
    handle: &Handle,
    to: &[c_int],
    records: *const u8,
) -> Result<()> {
    let size = if SIZE == 0 { handle.record_size } else { SIZE };
    for (index, &to) in to.iter().enumerate() {
        // SAFETY: this is one of the records.
        unsafe { handle.send(to, records.add(index * size), size) }?;
    }
    Ok(())
}

/// Collective. Returns when every record of every stream on the communicator has been handled, on
/// all ranks, those sent by handlers too. Unless `total` is null, `*total` becomes the sum of the
/// ranks' `*pending`, each read after that rank's last handler has run. A null `pending` counts 0.
///
/// Ranks may pass different streams. A drain with nothing to move sends the messages of one
/// allreduce. It gives `MPI_ERR_OTHER` within a handler, and on all ranks if records reached a rank
/// that had freed their stream.
///
/// # Safety
/// `pending` and `total` are null or valid, and may be the same.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_stream_drain(
    stream: *mut graphcomm_stream,
    pending: *const i64,
    total: *mut i64,
) -> c_int {
    // SAFETY: the stream is live. Handlers write `*pending`, so no reference to it is kept.
    call("graphcomm_stream_drain", |_| unsafe {
        let sum = Handle::of(stream)?.stream.drain(&|| pending.as_ref().map_or(0, |it| *it))?;
        if !total.is_null() {
            total.write(sum);
        }
        Ok(())
    })
}

/// Local. Frees `*stream`, unless it is null, and leaves it null. It fails, and keeps the stream,
/// if this rank has sent on it since the last drain.
///
/// That failure is `MPI_ERR_OTHER`, as is a call from a handler. A stream may outlive its
/// communicator.
///
/// # Safety
/// No copy of the pointer is used afterwards.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_stream_free(stream: *mut *mut graphcomm_stream) -> c_int {
    // SAFETY: the handle is a leaked box, and once it is closed no call on it is running.
    call("graphcomm_stream_free", |_| unsafe {
        let stream = object("stream", stream)?;
        if !stream.is_null() {
            Handle::of(*stream)?.stream.close()?;
            drop(Box::from_raw(std::mem::take(stream).cast::<Handle>()));
        }
        Ok(())
    })
}
