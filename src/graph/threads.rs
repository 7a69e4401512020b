//! The private thread pool of the graph build. Its threads never call MPI.

use std::ops::Range;
use std::sync::Arc;

use parking_lot::Mutex;
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::Result;
use crate::memory;

/// A stack, and the heap that glibc maps for each thread: twice 64 MiB while it aligns it.
const ADDRESS_SPACE_PER_THREAD: usize = 132 << 20;

/// The default is the caller's thread alone.
#[derive(Clone, Default)]
pub struct Threads(Option<Arc<ThreadPool>>);

impl Threads {
    /// Each new thread runs `on_start` first. Where threads cannot start, the work is serial.
    pub fn new(count: usize, on_start: fn()) -> Self {
        static LATEST: Mutex<Threads> = Mutex::new(Threads(None));
        if count == 1 {
            return Self::default();
        }
        let mut latest = LATEST.lock();
        if latest.count() != count {
            if !memory::has_room_for(count.saturating_mul(ADDRESS_SPACE_PER_THREAD)) {
                return Self::default();
            }
            let builder = ThreadPoolBuilder::new()
                .num_threads(count)
                .thread_name(|index| format!("graphcomm-{index}"))
                .start_handler(move |_| on_start());
            *latest = Self(builder.build().ok().map(Arc::new));
            // Each takes its share of the address space now, and not once the graph has filled it.
            latest.0.iter().for_each(|pool| drop(pool.broadcast(|_| ())));
        }
        latest.clone()
    }

    pub fn count(&self) -> usize {
        self.0.as_ref().map_or(1, |pool| pool.current_num_threads())
    }

    /// A length that cuts `total` items into enough tasks to balance the threads.
    pub fn task_len(&self, total: usize) -> usize {
        const TASKS_PER_THREAD: usize = 16;
        const SHORTEST: usize = 1 << 14;
        total.div_ceil(self.count() * TASKS_PER_THREAD).max(SHORTEST)
    }

    /// [`Self::task_len`] for tasks that shrink their part of an array. One thread has one task,
    /// which leaves no gap for [`close_gaps`].
    pub fn in_place_task_len(&self, total: usize) -> usize {
        if self.count() == 1 { total + 1 } else { self.task_len(total) }
    }

    /// The result of each task, in order.
    pub fn map<T: Send, R: Send>(
        &self,
        tasks: impl IntoIterator<Item = T>,
        work: impl Fn(T) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        self.map_with(tasks, |(): &mut (), task| work(task))
    }

    /// Like [`Self::map`], with scratch space that is passed on from task to task.
    pub fn map_with<S: Default, T: Send, R: Send>(
        &self,
        tasks: impl IntoIterator<Item = T>,
        work: impl Fn(&mut S, T) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        let Some(pool) = &self.0 else {
            let mut scratch = S::default();
            return tasks.into_iter().map(|task| work(&mut scratch, task)).collect();
        };
        let tasks: Vec<_> = tasks.into_iter().collect();
        pool.install(|| tasks.into_par_iter().map_init(S::default, &work).collect())
    }

    /// A new array whose item i is `item(i)`.
    pub fn tabulate<T: bytemuck::Zeroable + Send>(
        &self,
        len: usize,
        item: impl Fn(usize) -> T + Sync,
    ) -> Result<Vec<T>> {
        let mut items = crate::memory::zeroed(len)?;
        let task_len = self.task_len(len);
        self.map(items.chunks_mut(task_len).enumerate(), |(task, places)| {
            places.iter_mut().zip(task * task_len..).for_each(|(place, i)| *place = item(i));
            Ok(())
        })?;
        Ok(items)
    }
}

/// Keeps only these ascending parts, and gives the rest of the memory back.
pub fn close_gaps<T: Copy>(items: &mut Vec<T>, parts: &[Range<usize>]) {
    let mut end = 0;
    for part in parts {
        if part.start != end {
            items.copy_within(part.clone(), end);
        }
        end += part.len();
    }
    items.truncate(end);
    items.shrink_to_fit();
}
