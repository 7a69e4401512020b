//! Writes every rank's text to one file, in the order of the ranks.
//!
//! An NFS client may extend a write to its whole page, and so put zeros over what another host
//! wrote there (see `noalignwrite` in nfs(5)). So each aligned block of the file has one writer: the
//! rank whose text has the block's first byte. The ranks after it send it the rest of the block.

use std::fs::File;
use std::io;
use std::num::NonZero;
use std::os::unix::fs::FileExt;
use std::path::Path;

use rustix::fs::{Advice, fadvise};

use super::draft::Draft;
use crate::comm::Context;
use crate::error::{Class, Error, Result, ensure};
use crate::graph::Threads;
use crate::graph::distribute::shuffle::{shuffle, starts};
use crate::memory;

/// A multiple of any page, and Lustre's default stripe.
const BLOCK: u64 = 1 << 20;

/// Collective. This rank's text has parts of these `lengths`, and `print` puts one of them in place
/// of a buffer's content, so that the text is never held whole. Afterwards `path` holds all ranks'
/// text or, after a failure, what it held before.
pub fn write(
    context: &Context,
    threads: &Threads,
    path: &Path,
    lengths: &[u64],
    print: impl Fn(usize, &mut Vec<u8>) -> Result<()> + Sync,
    close: fn(File) -> io::Result<()>,
) -> Result<()> {
    let shares = context.allgather(lengths.iter().sum::<u64>())?;
    let first: u64 = shares[..context.rank()].iter().sum();
    let end = first + shares[context.rank()];

    // The head is the text before this rank's first block, and the tail completes its last block.
    let head_end = first.next_multiple_of(BLOCK).min(end);
    let head = context.agree(beginning((head_end - first) as usize, &print))?;
    let mut sending = vec![0; context.size()];
    let writer = starts(&shares).take_while(|&start| start <= first - first % BLOCK).count() - 1;
    sending[writer] = head.len() as u64;
    let tail = context.agree(shuffle(context, &head, &sending))?;

    let failed = |error: io::Error| -> Error {
        Class::Io.because(format!("{}: cannot write the file: {error}", path.display()))
    };
    let draft = Draft::new(context, path, failed)?;
    let fill = || {
        let file = File::options().write(true).open(&draft.path).map_err(failed)?;
        threads.map_with(starts(lengths).enumerate(), |text, (part, start)| {
            let (start, stop) = (first + start, first + start + lengths[part]);
            if stop > head_end {
                print(part, text)?;
                ensure!(
                    text.len() as u64 == lengths[part],
                    Intern,
                    "the values changed while they were written"
                );
                let from = start.max(head_end);
                file.write_all_at(&text[(from - start) as usize..], from).map_err(failed)?;
                start_writeback(&file, from - from % BLOCK, stop - stop % BLOCK);
            }
            Ok(())
        })?;
        file.write_all_at(&tail, end).map_err(failed)?;
        // A network file system reports a full disk only now.
        file.sync_data().and_then(|()| close(file)).map_err(failed)
    };
    context.agree(if head_end == end { Ok(()) } else { fill() })?;
    context.agree(draft.publish().map_err(failed))
}

/// The first `len` bytes of the text.
fn beginning(len: usize, print: impl Fn(usize, &mut Vec<u8>) -> Result<()>) -> Result<Vec<u8>> {
    let (mut bytes, mut text, mut part) = (memory::with_capacity(len)?, Vec::new(), 0);
    while bytes.len() < len {
        print(part, &mut text)?;
        bytes.extend_from_slice(&text[..text.len().min(len - bytes.len())]);
        part += 1;
    }
    Ok(bytes)
}

/// Lets the disk work while the next lines are printed. On this advice Linux starts to write the
/// range, and does not wait.
fn start_writeback(file: &File, from: u64, to: u64) {
    if let Some(len) = NonZero::new(to - from) {
        // It is only advice.
        let _ = fadvise(file, from, Some(len), Advice::DontNeed);
    }
}
