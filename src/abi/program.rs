//! What we know of the program around us: its flags and its OpenMP.

use std::ffi::c_int;
use std::num::NonZero;

use crate::error::Result;
use crate::graph::Threads;
use crate::memory;
use crate::settings::Environment;

// SAFETY: `program.c` defines these, and each may be called at any time on any thread.
unsafe extern "C" {
    #[link_name = "graphcomm_program_is_verbose"]
    pub safe fn is_verbose() -> bool;
    #[link_name = "graphcomm_program_is_debugging"]
    pub safe fn is_debugging() -> bool;
    #[link_name = "graphcomm_program_thread_number"]
    pub safe fn thread_number() -> c_int;
    /// 0 without OpenMP.
    #[link_name = "graphcomm_program_thread_count"]
    safe fn thread_count() -> c_int;
    #[link_name = "graphcomm_program_is_in_parallel"]
    safe fn is_in_parallel() -> bool;
    #[link_name = "graphcomm_program_use_all_places"]
    safe fn use_all_places();
}

/// Linkers drop the OpenMP runtime from a program that calls none of it, but its setting stands.
fn count_without_openmp() -> usize {
    let levels = std::env::var("OMP_NUM_THREADS").unwrap_or_default();
    let outermost = levels.split(',').next().and_then(|count| count.trim().parse().ok());
    outermost.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZero::get)
}

/// The threads that a build step may use now. Fails if the step would lack memory even to begin.
pub fn threads() -> Result<Threads> {
    memory::require_headroom()?;
    let chosen = Environment::of_this_process().positive("GRAPHCOMM_NUM_THREADS")?;
    let count = match (chosen, thread_count()) {
        _ if is_in_parallel() => 1,
        (Some(count), _) => count,
        (None, 0) => count_without_openmp(),
        (None, count) => count as usize,
    };
    Ok(Threads::new(count, || use_all_places()))
}
