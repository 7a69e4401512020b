//! Whether any of the program was compiled against HPCGraph's own headers.

use std::sync::atomic::{AtomicBool, Ordering};

static PRESENT: AtomicBool = AtomicBool::new(false);

pub fn are_present() -> bool {
    PRESENT.load(Ordering::Relaxed)
}

/// Says that some of the program was compiled against HPCGraph's own headers, whose map probe
/// checks no bound. The forwarders call this by themselves.
#[unsafe(no_mangle)]
pub extern "C" fn graphcomm_hpc_note_old_objects() {
    PRESENT.store(true, Ordering::Relaxed);
}
