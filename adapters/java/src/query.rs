//! graphcomm's C query, as safe Rust.

use std::ffi::{CStr, c_char, c_int};

#[cfg(mpich)]
type Handle = c_int;
#[cfg(not(mpich))]
type Handle = *mut std::ffi::c_void;

unsafe extern "C" {
    fn graphcomm_dist_graph_neighbors_count(
        comm: Handle,
        indegree: &mut c_int,
        outdegree: &mut c_int,
        weighted: &mut c_int,
    ) -> c_int;
    fn graphcomm_dist_graph_neighbors(
        comm: Handle,
        maxindegree: c_int,
        sources: *mut c_int,
        sourceweights: *mut c_int,
        maxoutdegree: c_int,
        destinations: *mut c_int,
        destweights: *mut c_int,
    ) -> c_int;
    safe fn graphcomm_last_error() -> *const c_char;
}

pub struct Failure {
    pub class: c_int,
    pub cause: String,
}

fn check(class: c_int) -> Result<(), Failure> {
    if class == 0 {
        return Ok(());
    }
    // SAFETY: the text lasts until this thread's next failure.
    let cause = unsafe { CStr::from_ptr(graphcomm_last_error()) };
    Err(Failure { class, cause: cause.to_string_lossy().into_owned() })
}

pub struct Neighbors {
    /// Sources, their weights, destinations, their weights. Absent weights are zeros.
    pub lists: [Vec<c_int>; 4],
    pub weighted: bool,
}

/// # Safety
/// `comm` holds a C handle that is null or valid.
pub unsafe fn neighbors(comm: i64) -> Result<Neighbors, Failure> {
    let comm = comm as Handle;
    let (mut indegree, mut outdegree, mut weighted) = (0, 0, 0);
    // SAFETY: the caller's contract.
    check(unsafe {
        graphcomm_dist_graph_neighbors_count(comm, &mut indegree, &mut outdegree, &mut weighted)
    })?;
    let mut lists = [indegree, indegree, outdegree, outdegree].map(|len| vec![0; len as usize]);
    let [from, from_weights, to, to_weights] = lists.each_mut().map(|list| list.as_mut_ptr());
    // SAFETY: each list has the length that we announce.
    check(unsafe {
        graphcomm_dist_graph_neighbors(
            comm,
            indegree,
            from,
            from_weights,
            outdegree,
            to,
            to_weights,
        )
    })?;
    Ok(Neighbors { lists, weighted: weighted != 0 })
}
