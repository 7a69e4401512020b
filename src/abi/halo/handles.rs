//! Plans and requests as numbers, so that a stale one is an error and not a stray pointer.

use std::collections::BTreeMap;
use std::ptr::{self, NonNull};

use parking_lot::Mutex;

use super::{graphcomm_halo, graphcomm_halo_request};
use crate::error::{Class, Result, ensure};
use crate::halo::Plan;

struct Plans {
    live: BTreeMap<usize, NonNull<Plan<'static>>>,
    last: usize,
}

// SAFETY: a plan belongs to no thread, and callers use each on one thread at a time.
unsafe impl Send for Plans {}

static PLANS: Mutex<Plans> = Mutex::new(Plans { live: BTreeMap::new(), last: 0 });

pub fn register(plan: Plan<'static>) -> *mut graphcomm_halo {
    let mut plans = PLANS.lock();
    plans.last += 1;
    let number = plans.last;
    plans.live.insert(number, Box::leak(Box::new(plan)).into());
    ptr::without_provenance_mut(number)
}

/// # Safety
/// Nothing else uses or frees the plan for `'p`.
#[inline]
pub unsafe fn plan<'p>(halo: *mut graphcomm_halo) -> Result<&'p mut Plan<'static>> {
    ensure!(!halo.is_null(), Arg, "the plan is null");
    let plan = PLANS.lock().live.get(&halo.addr()).copied();
    let mut plan = plan.ok_or_else(|| Class::Arg.because("the plan was freed, or never made"))?;
    // SAFETY: it is live, and ours alone by the contract.
    Ok(unsafe { plan.as_mut() })
}

/// # Safety
/// Nothing else is using the plan.
pub unsafe fn release(halo: *mut graphcomm_halo) {
    let plan = PLANS.lock().live.remove(&halo.addr());
    // SAFETY: `register` leaked the box, and nobody can find it any more.
    drop(plan.map(|plan| unsafe { Box::from_raw(plan.as_ptr()) }));
}

pub fn request(halo: *mut graphcomm_halo, number: u32) -> graphcomm_halo_request {
    (halo.addr() as u64) << 32 | u64::from(number)
}

/// The number that a request has within its plan.
pub fn number(halo: *mut graphcomm_halo, given: graphcomm_halo_request) -> Result<u32> {
    let number = given as u32;
    ensure!(given == request(halo, number), Request, "the request is not one of this plan's");
    Ok(number)
}
