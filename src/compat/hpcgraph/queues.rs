//! A rank's queues, and the threads' small ones that feed them.

use std::sync::atomic::{AtomicU64, Ordering};

use super::job::{local, untraced, world};
use super::origin::naming_file;
use super::structs::{THREAD_QUEUE_SIZE, dist_graph_t, queue_data_t, thread_queue_t};
use super::{checks, program};
use crate::abi::pointers::{blank, free, non_null, object, shared};
use crate::error::Result;
use crate::memory::malloced;

/// Appends a thread's entries to a queue that other threads are appending to.
///
/// # Safety
/// `entries` holds `*len` entries, and `queue` has room for them after its `*queue_len`.
unsafe fn hand_over(
    name: &str,
    (entries, len): (*const u64, &mut u64),
    (queue, queue_len): (*mut u64, *mut u64),
) -> Result<()> {
    // SAFETY: the caller's contract; the atomic gives each thread a range of its own.
    unsafe {
        let start = AtomicU64::from_ptr(queue_len).fetch_add(*len, Ordering::Relaxed);
        checks::queue_holds(name, queue, start + *len)?;
        queue.add(start as usize).copy_from_nonoverlapping(entries, std::mem::take(len) as usize);
    }
    Ok(())
}

/// Allocates the three queues, each for `m_local_in + m_local_out + n_total` entries, without
/// touching their pages.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn init_queue_data(g: *mut dist_graph_t, q: *mut queue_data_t) {
    local("init_queue_data", || {
        // SAFETY: the caller passes a built graph and room for the struct.
        let (g, q) = unsafe { (shared("g", g)?, blank("q", q)?) };
        world()?;
        let capacity = g.m_local_in.saturating_add(g.m_local_out).saturating_add(g.n_total);
        for queue in [&mut q.queue, &mut q.queue_next, &mut q.queue_send] {
            *queue = malloced(capacity as usize).map_err(naming_file(g.n, g.m))?;
            // SAFETY: it has just come from `malloc`.
            unsafe { checks::watch_queue(*queue, capacity) };
        }
        Ok(())
    });
}

/// Frees the three queues.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clear_queue_data(q: *mut queue_data_t) {
    // SAFETY: the caller passes queues from `malloc`.
    local("clear_queue_data", || unsafe {
        let q = object("q", q)?;
        [q.queue, q.queue_next, q.queue_send].into_iter().for_each(checks::forget_queue);
        free([&mut q.queue, &mut q.queue_next, &mut q.queue_send]);
        Ok(())
    });
}

/// Allocates the calling thread's two queues. `tid` becomes its OpenMP thread number.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn init_thread_queue(tq: *mut thread_queue_t) {
    local("init_thread_queue", || {
        let fresh = thread_queue_t {
            tid: program::thread_number(),
            thread_queue: malloced(THREAD_QUEUE_SIZE)?,
            thread_send: malloced(THREAD_QUEUE_SIZE)?,
            thread_queue_size: 0,
            thread_send_size: 0,
        };
        // SAFETY: the caller passes room for the struct.
        unsafe { blank("tq", tq) }.map(|tq| *tq = fresh)
    });
}

/// Frees a thread's two queues.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clear_thread_queue(tq: *mut thread_queue_t) {
    // SAFETY: the caller passes an initialised struct.
    local("clear_thread_queue", || unsafe {
        object("tq", tq).map(|tq| free([&mut tq.thread_queue, &mut tq.thread_send]))
    });
}

/// Appends the thread's vertices to `queue_next`. Threads may call it at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn empty_queue(tq: *mut thread_queue_t, q: *mut queue_data_t) {
    // SAFETY: the caller passes initialised structs. `q` stays a pointer, as threads share it.
    untraced("empty_queue", || unsafe {
        let (tq, q) = (object("tq", tq)?, non_null("q", q)?);
        let queue = ((*q).queue_next, &raw mut (*q).next_size);
        hand_over("queue_next", (tq.thread_queue, &mut tq.thread_queue_size), queue)
    });
}

/// Appends the thread's vertices to `queue_send`. Threads may call it at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn empty_send(tq: *mut thread_queue_t, q: *mut queue_data_t) {
    // SAFETY: as in `empty_queue`.
    untraced("empty_send", || unsafe {
        let (tq, q) = (object("tq", tq)?, non_null("q", q)?);
        let queue = ((*q).queue_send, &raw mut (*q).send_size);
        hand_over("queue_send", (tq.thread_send, &mut tq.thread_send_size), queue)
    });
}

/// Adds an entry, and says whether the thread's queue is now full.
///
/// # Safety
/// `entries` has room for `THREAD_QUEUE_SIZE`, and `*len` is less.
unsafe fn push(entries: *mut u64, len: &mut u64, entry: u64) -> bool {
    // SAFETY: the caller's contract.
    unsafe { entries.add(*len as usize).write(entry) };
    *len += 1;
    *len == THREAD_QUEUE_SIZE as u64
}

/// cbindgen:ignore
#[unsafe(no_mangle)]
pub unsafe extern "C" fn add_vid_to_queue(tq: *mut thread_queue_t, q: *mut queue_data_t, id: u64) {
    // SAFETY: the caller passes initialised structs.
    untraced("add_vid_to_queue", || unsafe {
        let own = object("tq", tq)?;
        if push(own.thread_queue, &mut own.thread_queue_size, id) {
            empty_queue(own, q);
        }
        Ok(())
    });
}

/// cbindgen:ignore
#[unsafe(no_mangle)]
pub unsafe extern "C" fn add_vid_to_send(
    tq: *mut thread_queue_t,
    q: *mut queue_data_t,
    index: u64,
) {
    // SAFETY: the caller passes initialised structs.
    untraced("add_vid_to_send", || unsafe {
        let own = object("tq", tq)?;
        if push(own.thread_send, &mut own.thread_send_size, index) {
            empty_send(own, q);
        }
        Ok(())
    });
}
