//! Lines for the person who runs the job.

use std::fmt::Display;
use std::io::Write;
use std::time::{Duration, Instant};

/// Prints `text` under the library's name.
pub fn print(text: impl Display) {
    write_line(format!("graphcomm: {text}").as_bytes());
}

/// One write, so that lines of several ranks do not mix.
pub fn write_line(line: &[u8]) {
    // There is nowhere to report that stderr is gone.
    let _ = std::io::stderr().write_all(&[line, b"\n"].concat());
}

/// Waits until the launcher has read what was printed, or for two seconds. MPICH's drops what is
/// still in the pipe when it hears of an abort.
#[allow(unsafe_code)]
pub fn wait_until_read() {
    let deadline = Instant::now() + Duration::from_secs(2);
    let has_unread_bytes = || {
        // SAFETY: each call writes only the plain value that it is given.
        unsafe {
            let (mut file, mut unread) = (std::mem::zeroed::<libc::stat>(), 0);
            libc::fstat(libc::STDERR_FILENO, &mut file) == 0
                && file.st_mode & libc::S_IFMT == libc::S_IFIFO
                && libc::ioctl(libc::STDERR_FILENO, libc::FIONREAD, &mut unread) == 0
                && unread > 0
        }
    };
    while has_unread_bytes() && Instant::now() < deadline {
        std::thread::sleep(Duration::from_millis(1));
    }
}
