//! Plans and requests as numbers, so that a stale one is an error and not a stray pointer.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::ptr::{self, NonNull};
use std::sync::atomic::{AtomicUsize, Ordering};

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

/// How many plans were freed, which makes every thread look its plans up again.
static RELEASES: AtomicUsize = AtomicUsize::new(0);

/// A plan's number, the count of releases when it was found, and the plan.
type Found = (usize, usize, NonNull<Plan<'static>>);

thread_local! {
    /// Spares an exchange the lock.
    static RECENT: [Cell<Option<Found>>; 16] = const { [const { Cell::new(None) }; 16] };
}

pub fn register(plan: Plan<'static>) -> *mut graphcomm_halo {
    let mut plans = PLANS.lock();
    plans.last += 1;
    let number = plans.last;
    plans.live.insert(number, Box::leak(Box::new(plan)).into());
    ptr::without_provenance_mut(number)
}

/// # Safety
/// Nothing else uses or frees the plan for `'p`.
#[inline(always)]
pub unsafe fn plan<'p>(halo: *mut graphcomm_halo) -> Result<&'p mut Plan<'static>> {
    // SAFETY: it is live, and the caller has it alone.
    unsafe { recent(halo).map_or_else(|| Ok(look_up(halo.addr())?.as_mut()), Ok) }
}

/// The plan, if this thread has used it lately.
///
/// # Safety
/// As for [`plan`].
#[inline(always)]
pub unsafe fn recent<'p>(halo: *mut graphcomm_halo) -> Option<&'p mut Plan<'static>> {
    let (number, releases, mut plan) =
        RECENT.with(|recent| recent[halo.addr() % recent.len()].get())?;
    (number == halo.addr() && releases == RELEASES.load(Ordering::Acquire)).then_some(())?;
    // SAFETY: no plan was freed since this one was found, and the caller has it alone.
    Some(unsafe { plan.as_mut() })
}

#[cold]
fn look_up(number: usize) -> Result<NonNull<Plan<'static>>> {
    let releases = RELEASES.load(Ordering::Acquire);
    ensure!(number != 0, Arg, "the plan is null");
    let plan = PLANS.lock().live.get(&number).copied();
    let plan = plan.ok_or_else(|| Class::Arg.because("the plan was freed, or never made"))?;
    RECENT.with(|recent| recent[number % recent.len()].set(Some((number, releases, plan))));
    Ok(plan)
}

/// # Safety
/// Nothing else is using the plan.
pub unsafe fn release(halo: *mut graphcomm_halo) {
    let plan = PLANS.lock().live.remove(&halo.addr());
    RELEASES.fetch_add(1, Ordering::Release);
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
