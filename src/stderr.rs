//! Lines for the person who runs the job.

use std::fmt::Display;
use std::io::Write;
use std::os::fd::RawFd;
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

/// Waits until the launcher has read stdout and stderr, or for two seconds. MPICH's drops what is
/// still in their pipes when it hears of an abort.
pub fn wait_until_read() {
    let deadline = Instant::now() + Duration::from_secs(2);
    while [libc::STDOUT_FILENO, libc::STDERR_FILENO].into_iter().any(is_unread_pipe)
        && Instant::now() < deadline
    {
        std::thread::sleep(Duration::from_millis(1));
    }
}

#[allow(unsafe_code)]
fn is_unread_pipe(descriptor: RawFd) -> bool {
    // SAFETY: each call writes only the plain value that it is given.
    unsafe {
        let (mut file, mut unread) = (std::mem::zeroed::<libc::stat>(), 0);
        libc::fstat(descriptor, &mut file) == 0
            && file.st_mode & libc::S_IFMT == libc::S_IFIFO
            && libc::ioctl(descriptor, libc::FIONREAD, &mut unread) == 0
            && unread > 0
    }
}

#[cfg(test)]
mod tests {
    use std::io::Read;
    use std::os::fd::AsRawFd;

    use super::*;

    #[test]
    fn a_pipe_is_unread_until_its_last_byte_is_taken() {
        let (mut reader, mut writer) = std::io::pipe().unwrap();
        assert!(!is_unread_pipe(writer.as_raw_fd()));
        writer.write_all(b"ab").unwrap();
        for _ in 0..2 {
            assert!(is_unread_pipe(writer.as_raw_fd()));
            reader.read_exact(&mut [0]).unwrap();
        }
        assert!(!is_unread_pipe(writer.as_raw_fd()));
    }

    #[test]
    fn a_file_is_never_waited_for() {
        let file = std::fs::File::open(std::env::current_exe().unwrap()).unwrap();
        assert!(!is_unread_pipe(file.as_raw_fd()));
    }
}
