//! A new file beside its target, which takes the target's place once it is whole and on the disk.
//!
//! Every draft has a name of its own. Under a name that came back, an NFS client could still find
//! the earlier file in its cache, and write into a result that is already published.

use std::fs::{self, File, Metadata, Permissions};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, ErrorKind};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt, fchown};
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustc_hash::FxBuildHasher;
use rustix::fs::{XattrFlags, fremovexattr, fsetxattr, getxattr};
use rustix::io::Errno;
use rustix::process::{Pid, test_kill_process};

use crate::comm::Context;
use crate::error::{Error, Result};

const PREFIX: &str = ".graphcomm-";
/// A draft whose maker we cannot ask is abandoned once nobody has written to it for this long.
const LONGEST_PAUSE: Duration = Duration::from_secs(24 * 60 * 60);

/// It is removed unless it is published.
pub struct Draft {
    pub path: PathBuf,
    target: PathBuf,
    /// On the rank that made it.
    file: Option<File>,
}

impl Draft {
    /// Collective.
    pub fn new(
        context: &Context,
        path: &Path,
        failed: impl Fn(io::Error) -> Error,
    ) -> Result<Self> {
        let is_maker = context.rank() == 0;
        let name = match is_maker {
            true => [this_host(), std::process::id().into(), RandomState::new().hash_one(0)],
            false => [0; 3],
        };
        let [host, process, token] = context.allreduce(name, Ord::max)?;
        let begin = || {
            let target = follow_links(path)?;
            let path = target.with_file_name(format!("{PREFIX}{host:x}-{process:x}-{token:x}"));
            let file = is_maker.then(|| create(&path, &target)).transpose()?;
            Ok(Self { path, target, file })
        };
        context.agree(begin().map_err(failed))
    }

    /// Once every writer's bytes are on the disk.
    pub fn publish(mut self) -> io::Result<()> {
        let Some(file) = &self.file else { return Ok(()) };
        if let Ok(old) = self.target.metadata() {
            copy_access_rights(&self.target, &old, file)?;
        }
        file.sync_all()?;
        fs::rename(&self.path, &self.target)?;
        self.file = None;
        // The result is in place, and not every folder can be opened or synchronised.
        let _ = File::open(folder_of(&self.target)).and_then(|folder| folder.sync_all());
        Ok(())
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        if self.file.take().is_some() {
            // The failure that brought us here is the one to report.
            let _ = fs::remove_file(&self.path);
        }
    }
}

/// Nobody may read the draft who may not read the result.
fn create(path: &Path, target: &Path) -> io::Result<File> {
    let mode = match target.metadata() {
        // Renaming would also replace a file that is protected, a device or a pipe.
        Ok(old) if old.is_file() => File::options().write(true).open(target).map(|_| 0o600)?,
        Ok(_) => return Err(io::Error::other("not a regular file")),
        Err(error) if error.kind() == ErrorKind::NotFound => 0o666,
        Err(error) => return Err(error),
    };
    remove_abandoned_drafts(folder_of(target));
    File::options().write(true).create_new(true).mode(mode).open(path)
}

/// The same mode means other readers under another group or another access control list.
fn copy_access_rights(path: &Path, old: &Metadata, file: &File) -> io::Result<()> {
    const LIST: &str = "system.posix_acl_access";
    const LONGEST_LIST: usize = 1 << 16;
    let keeps_group =
        file.metadata()?.gid() == old.gid() || fchown(file, None, Some(old.gid())).is_ok();
    let mut list = vec![0; LONGEST_LIST];
    match getxattr(path, LIST, &mut list[..]) {
        Ok(len) if keeps_group => fsetxattr(file, LIST, &list[..len], XattrFlags::empty())?,
        // There may be none to remove. One can come from the folder.
        _ => drop(fremovexattr(file, LIST)),
    }
    let mode = old.mode() & 0o7777;
    let group_as_others = mode & !0o070 | mode & (mode << 3) & 0o070;
    file.set_permissions(Permissions::from_mode(if keeps_group { mode } else { group_as_others }))?;
    // Only root can give a file away.
    let _ = fchown(file, Some(old.uid()), None);
    Ok(())
}

/// A job that is killed cannot remove its draft, so the next write to the folder does.
fn remove_abandoned_drafts(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let Some((host, process)) = entry.file_name().to_str().and_then(maker_of) else { continue };
        let pause = entry.metadata().ok().and_then(|it| it.modified().ok()?.elapsed().ok());
        let has_ended = host == this_host() && test_kill_process(process) == Err(Errno::SRCH);
        if has_ended || pause > Some(LONGEST_PAUSE) {
            // It may be another user's, or another job may have been quicker.
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// The host and the process that a draft's name gives.
fn maker_of(name: &str) -> Option<(u64, Pid)> {
    let numbers = name.strip_prefix(PREFIX)?.split('-').map(|it| u64::from_str_radix(it, 16).ok());
    let [host, process, _] = numbers.collect::<Option<Vec<_>>>()?[..] else { return None };
    Some((host, Pid::from_raw(process.try_into().ok()?)?))
}

/// The same for two processes only if a process id means the same to both.
fn this_host() -> u64 {
    let boot = fs::read("/proc/sys/kernel/random/boot_id");
    match (boot, fs::read_link("/proc/self/ns/pid")) {
        (Ok(boot), Ok(namespace)) => FxBuildHasher.hash_one((boot, namespace)),
        _ => RandomState::new().hash_one(0),
    }
}

fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The file that a link names is replaced, not the link. It need not exist.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    const MOST_LINKS: usize = 40;
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let Ok(next) = path.read_link() else { return Ok(path) };
        path.pop();
        path.push(next);
    }
    Err(io::Error::other("too many levels of symbolic links"))
}
