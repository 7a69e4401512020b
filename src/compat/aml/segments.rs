//! How `aml`'s messages lie in a lane: in *segments*, whose messages have one id and one size.
//!
//! A segment has a header of 8 bytes, at a multiple of 8, and then its messages, each padded to a
//! multiple of 4. The inline send only appends a message, so a segment gets its length when the
//! next one starts. The last one has length 0, and reaches to the end of the run.

const HEADER_BYTES: usize = 8;

#[derive(Clone, Copy)]
pub struct Kind {
    pub id: u16,
    pub size: u16,
}

impl Kind {
    /// An empty message takes room too, so that it can be counted.
    pub fn stride(self) -> usize {
        usize::from(self.size).max(1).next_multiple_of(4)
    }

    /// The most that a new segment with one message takes.
    pub fn room(self) -> usize {
        2 * HEADER_BYTES + self.stride()
    }
}

/// Ends the segment that starts at `last`, if the lane has any, and starts another. Returns where
/// that starts, and where its first message goes.
pub fn start(lane: &mut [u8], used: usize, last: usize, kind: Kind) -> (usize, usize) {
    if used > 0 {
        let len = (used - last - HEADER_BYTES) as u32;
        lane[last + 4..][..4].copy_from_slice(&len.to_ne_bytes());
    }
    let at = used.next_multiple_of(HEADER_BYTES);
    lane[at..][..HEADER_BYTES].copy_from_slice(bytemuck::bytes_of(&[kind.id, kind.size, 0, 0]));
    (at, at + HEADER_BYTES)
}

/// Each segment of a run, with its messages.
pub fn split(mut run: &mut [u8]) -> impl Iterator<Item = (Kind, &mut [u8])> {
    std::iter::from_fn(move || {
        let (header, rest) = std::mem::take(&mut run).split_first_chunk_mut::<HEADER_BYTES>()?;
        let [id, size, ..]: [u16; 4] = bytemuck::cast(*header);
        let [_, len]: [u32; 2] = bytemuck::cast(*header);
        let len = if len == 0 { rest.len() } else { len as usize };
        let (messages, rest) =
            rest.split_at_mut(len.next_multiple_of(HEADER_BYTES).min(rest.len()));
        run = rest;
        Some((Kind { id, size }, &mut messages[..len]))
    })
}
