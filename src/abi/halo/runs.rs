//! The update of elements that differ in length.

use std::ffi::{c_int, c_void};
use std::ptr::null_mut;

use super::{graphcomm_halo, handles};
use crate::abi::{boundary, pointers};
use crate::error::{Result, ensure};
use crate::halo::Starts;
use crate::memory;
use crate::mpi::{Datatype, Elements, ElementsMut, MPI_Datatype, require_running};

/// Collective on the plan's communicator. Owned element i is the items `start[i]` up to
/// `start[i + 1]` of `owned`, and each ghost gets a copy of its element.
///
/// `ghosts` is the address of a pointer. Ghost j becomes the items `(*ghost_start)[j]` up to
/// `(*ghost_start)[j + 1]` of that array. The caller frees both. A bad argument on one rank fails
/// the call on all, and leaves both null.
///
/// - Messages: to each peer, one of lengths and then the items, in messages of up to 256 KiB. There
///   are also three small allreduces.
/// - Memory: the result, and one such message each way for each peer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_halo_updatev(
    halo: *mut graphcomm_halo,
    datatype: MPI_Datatype,
    start: *const i64,
    owned: *const c_void,
    ghost_start: *mut *mut i64,
    ghosts: *mut c_void,
) -> c_int {
    // SAFETY: the caller's contract, throughout. `room` holds what `bytes_for` says it must.
    boundary::call("graphcomm_halo_updatev", |_| unsafe {
        let ghost_start =
            pointers::output("ghost_start", ghost_start).map(|it| it.write(null_mut()));
        let ghosts = pointers::output("ghosts", ghosts.cast()).map(|it| it.write(null_mut()));
        let outputs = ghost_start.and_then(|ghost_start| Ok((ghost_start, ghosts?)));
        let plan = handles::plan(halo)?;
        require_running()?;
        let (n_owned, datatype) = (plan.n_owned, Datatype::from_raw(datatype));
        let source = outputs.as_ref().map_err(Clone::clone).and_then(|_| {
            let starts = match n_owned {
                0 => Starts::new(&[0]),
                _ => Starts::new(pointers::array("start", start, n_owned + 1)?),
            }?;
            Ok((starts, Elements::new(owned, starts.end(), datatype.clone()?)?))
        });
        let mut room: Vec<u8> = Vec::new();
        let starts = plan.update_runs(source, |count| {
            let datatype = datatype?;
            room = memory::zeroed(bytes_for(count, &datatype)?)?;
            ElementsMut::new(room.as_mut_ptr().cast(), count, datatype)
        })?;
        let (ghost_start, ghosts) = outputs?;
        *ghosts = memory::into_malloced(room)?;
        *ghost_start = memory::into_malloced(starts)?;
        Ok(())
    })
}

/// The size of an array of `count` items, at least 1.
fn bytes_for(count: usize, datatype: &Datatype) -> Result<usize> {
    let goes_up = datatype.size == 0 || datatype.extent > 0 && datatype.true_lower_bound >= 0;
    ensure!(goes_up, Type, "an array of this datatype has data before its address");
    let extent = datatype.extent.unsigned_abs();
    let last = extent.max(datatype.true_lower_bound.max(0) as usize + datatype.true_extent);
    Ok(count.saturating_sub(1).saturating_mul(extent).saturating_add(last).max(1))
}
