//! Several short messages in one, each with the rank that it is for or from.
//!
//! An entry is that rank and the message's length, then the message, padded to a word. A long
//! message travels straight, and its entry has only its length.

use bytemuck::{bytes_of, pod_read_unaligned};

use crate::error::{Class, Error, Result};
use crate::memory::Bytes;

pub const WORD: usize = 8;
const STRAIGHT: u32 = u32::MAX;

type Heading = [u32; 2];

#[derive(Clone, Copy)]
pub enum Content<'a> {
    Enclosed(&'a Bytes),
    Straight { len: usize },
}

#[inline(always)]
pub fn append(bundle: &mut Vec<u8>, rank: usize, content: Content) {
    match content {
        Content::Enclosed(message) => {
            bundle.extend_from_slice(bytes_of::<Heading>(&[rank as u32, message.len() as u32]));
            append_padded(bundle, message);
        }
        Content::Straight { len } => {
            bundle.extend_from_slice(bytes_of::<Heading>(&[rank as u32, STRAIGHT]));
            bundle.extend_from_slice(bytes_of(&len));
        }
    }
}

#[inline(always)]
pub fn append_padded(words: &mut Vec<u8>, bytes: &Bytes) {
    bytes.append_to(words);
    // A copy of fixed length needs no call.
    let end = words.len().next_multiple_of(WORD);
    words.extend_from_slice(&[0; WORD]);
    words.truncate(end);
}

/// Appends an entry, and gives the room for its message.
#[inline]
pub fn append_room(bundle: &mut Vec<u8>, rank: usize, len: usize) -> &mut [u8] {
    bundle.extend_from_slice(bytes_of::<Heading>(&[rank as u32, len as u32]));
    let start = bundle.len();
    bundle.resize(start + len.next_multiple_of(WORD), 0);
    &mut bundle[start..start + len]
}

/// Shows each entry in turn. `visit` gives `None` for a rank that cannot be there.
#[inline(always)]
pub fn for_each(
    mut bundle: &[u8],
    mut visit: impl FnMut(usize, Content) -> Option<()>,
) -> Result<()> {
    let mut next = |rest: &mut &[u8]| {
        let [rank, len]: Heading = pod_read_unaligned(rest.split_off(..WORD)?);
        let content = match len {
            STRAIGHT => Content::Straight { len: pod_read_unaligned(rest.split_off(..WORD)?) },
            len => {
                let padded = rest.split_off(..(len as usize).next_multiple_of(WORD))?;
                Content::Enclosed(Bytes::of(&padded[..len as usize]))
            }
        };
        visit(rank as usize, content)
    };
    while !bundle.is_empty() {
        next(&mut bundle).ok_or_else(foreign)?;
    }
    Ok(())
}

#[cold]
pub fn foreign() -> Error {
    Class::Mismatch.because("a message belongs to another call; the ranks are out of step")
}
