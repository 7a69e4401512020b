//! How much memory this process could ever have.

use std::fs::read_to_string;
use std::path::{Path, PathBuf};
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
    let groups = read_to_string("/proc/self/cgroup").unwrap_or_default();
    let caps = cap_files(&groups).filter_map(|file| read_to_string(file).ok()?.trim().parse().ok());
    let shared = caps.fold(installed, u64::min);
    (shared / RANKS_ON_NODE.load(Ordering::Relaxed)).min(address_space.rlim_cur)
}

/// The files that may cap these control groups or their ancestors, in either version of the interface.
fn cap_files(groups: &str) -> impl Iterator<Item = PathBuf> {
    let capped =
        groups.lines().filter_map(|line| match line.split_once(':')?.1.split_once(":/")? {
            ("", group) => Some(("/sys/fs/cgroup", group, "memory.max")),
            ("memory", group) => Some(("/sys/fs/cgroup/memory", group, "memory.limit_in_bytes")),
            _ => None,
        });
    capped.flat_map(|(root, group, name)| {
        Path::new(group).ancestors().map(move |group| Path::new(root).join(group).join(name))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn caps_are_sought_in_both_versions_up_to_the_root() {
        let files: Vec<_> = cap_files("5:cpuset:/a\n4:memory:/slurm/job_7\n0::/\n").collect();
        let expected = [
            "memory/slurm/job_7/memory.limit_in_bytes",
            "memory/slurm/memory.limit_in_bytes",
            "memory/memory.limit_in_bytes",
            "memory.max",
        ];
        assert_eq!(files, expected.map(|file| Path::new("/sys/fs/cgroup").join(file)));
    }
}
