//! How much memory this process could ever have.

use std::fs::read_to_string;
use std::path::Path;

/// The least of the machine's memory with swap, the control group's cap and the address-space cap.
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
    installed.min(address_space.rlim_cur).min(control_group_cap().unwrap_or(u64::MAX))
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
