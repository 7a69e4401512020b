//! How much memory this process could ever have.

use std::fs::read_to_string;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

static RANKS_ON_NODE: AtomicU64 = AtomicU64::new(1);

/// Says how many ranks, this one among them, draw on this machine's memory.
pub fn share_among(ranks: usize) {
    RANKS_ON_NODE.store(ranks as u64, Ordering::Relaxed);
}

/// This rank's part of the machine's memory with swap or of the control group's cap, or else its
/// address-space cap, whichever is least.
///
/// Linux grants allocations beyond the first two, and kills the process when it touches them.
pub fn limit() -> u64 {
    // SAFETY: both structs are plain numbers, which the calls fill.
    let (machine, address_space) = unsafe {
        let (mut machine, mut address_space) = (std::mem::zeroed(), std::mem::zeroed());
        libc::sysinfo(&mut machine);
        libc::getrlimit(libc::RLIMIT_AS, &mut address_space);
        (machine, address_space)
    };
    let installed = (machine.totalram + machine.totalswap) * u64::from(machine.mem_unit);
    let shared = installed.min(control_group_cap().unwrap_or(u64::MAX));
    (shared / RANKS_ON_NODE.load(Ordering::Relaxed)).min(address_space.rlim_cur)
}

fn control_group_cap() -> Option<u64> {
    let groups = read_to_string("/proc/self/cgroup").ok()?;
    let group = groups.lines().find_map(|line| line.strip_prefix("0::/"))?;
    let cap_of = |group: &Path| {
        let file = Path::new("/sys/fs/cgroup").join(group).join("memory.max");
        read_to_string(file).ok()?.trim().parse().ok()
    };
    Path::new(group).ancestors().filter_map(cap_of).min()
}
