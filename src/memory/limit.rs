//! How much memory this process and its node could ever have.
#![deny(unsafe_code)]

use std::fs::{File, read_to_string};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use rustix::process::{Resource, getrlimit};

/// In bytes. Linux grants allocations beyond the machine's or a group's, and kills the process when
/// it touches them.
pub struct Limits {
    /// With swap.
    pub machine: u64,
    /// The control groups around this process that have less than all around them, outermost first.
    pub groups: Vec<Group>,
    /// The cap on this process's address space.
    pub process: u64,
}

#[derive(Clone, Copy)]
pub struct Group {
    /// The same for all processes of the group, even where they see it under different paths.
    pub id: u64,
    pub bytes: u64,
}

impl Group {
    fn read(cap_file: PathBuf) -> Option<Self> {
        let file = File::open(cap_file).ok()?;
        let id = file.metadata().ok()?.ino();
        Some(Self { id, bytes: std::io::read_to_string(file).ok()?.trim().parse().ok()? })
    }
}

impl Limits {
    pub fn now() -> Self {
        let system = rustix::system::sysinfo();
        let machine = (system.totalram + system.totalswap) * u64::from(system.mem_unit);
        let memberships = read_to_string("/proc/self/cgroup").unwrap_or_default();
        let mut groups: Vec<_> = cap_files(&memberships).filter_map(Group::read).collect();
        groups.reverse();
        let mut least = machine;
        groups.retain(|group| {
            let is_tighter = group.bytes < least;
            least = least.min(group.bytes);
            is_tighter
        });
        Self { machine, groups, process: getrlimit(Resource::As).current.unwrap_or(u64::MAX) }
    }

    /// The most that this process could have, if no other took any.
    pub fn alone(&self) -> u64 {
        self.groups.last().map_or(self.machine, |group| group.bytes).min(self.process)
    }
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
