//! Copies long pieces into a ring in whichever of two ways is faster between these two cores.
//!
//! Ordinary stores win when the cores share a cache. When they do not, every line must first be
//! taken back from the reader, and stores that go straight to memory are two to three times as
//! fast. Ranks and virtual processors move, so the writer keeps timing both ways.

use std::sync::atomic::{Ordering::SeqCst, fence};
use std::time::Instant;

use crate::memory::Bytes;

/// A shorter piece does not repay the fence.
pub const LEAST_BYTES_STREAMED: usize = 1 << 10;
/// Of this many pieces, one is timed in each way.
const PERIOD: u32 = 64;
/// The reader pays for memory too, so ordinary stores must take this many times as long.
const MARGIN: f32 = 1.4;

#[derive(Default)]
pub struct Copier {
    pieces: u32,
    ordinary: Timing,
    streaming: Timing,
}

/// Nanoseconds for a byte in the last two samples. An interrupt spoils only one of them.
#[derive(Default)]
struct Timing([f32; 2]);

impl Timing {
    fn best(&self) -> f32 {
        self.0[0].min(self.0[1])
    }

    fn sample(&mut self, len: usize, copy: impl FnOnce()) {
        let start = Instant::now();
        copy();
        // A short piece's stores would otherwise still be queued.
        fence(SeqCst);
        self.0 = [self.0[1], start.elapsed().as_nanos() as f32 / len as f32];
    }
}

impl Copier {
    #[inline(always)]
    pub fn copy(&mut self, room: &mut [u8], message: &Bytes) {
        if message.len() < LEAST_BYTES_STREAMED || !cfg!(target_arch = "x86_64") {
            return message.copy_to(room);
        }
        self.copy_in_pieces(room, message);
    }

    /// The pieces are short enough that the timings stay recent.
    #[inline(never)]
    fn copy_in_pieces(&mut self, room: &mut [u8], message: &Bytes) {
        const PIECE: usize = 32 << 10;
        for (room, piece) in room.chunks_mut(PIECE).zip(message.chunks(PIECE)) {
            match piece.len() {
                ..LEAST_BYTES_STREAMED => piece.copy_to(room),
                _ => self.copy_long(room, piece),
            }
        }
    }

    /// Whether to stage the next long message and copy it. If not, it is best written in place.
    #[inline]
    pub fn wants_copy(&mut self) -> bool {
        if !cfg!(target_arch = "x86_64") {
            return false;
        }
        let wanted = matches!(self.pieces, 1 | 2) || self.prefers_streaming();
        self.pieces = (self.pieces + u32::from(!wanted)) % PERIOD;
        wanted
    }

    fn prefers_streaming(&self) -> bool {
        self.ordinary.best() > MARGIN * self.streaming.best()
    }

    fn copy_long(&mut self, room: &mut [u8], piece: &Bytes) {
        self.pieces = (self.pieces + 1) % PERIOD;
        match self.pieces {
            2 => self.ordinary.sample(piece.len(), || piece.copy_to(room)),
            3 => self.streaming.sample(piece.len(), || stream(room, piece)),
            _ if self.prefers_streaming() => stream(room, piece),
            _ => piece.copy_to(room),
        }
    }
}

#[cfg(target_arch = "x86_64")]
fn stream(room: &mut [u8], piece: &Bytes) {
    const LINE: usize = 64;

    assert_eq!(room.len(), piece.len());
    let start = room.as_ptr().align_offset(LINE).min(room.len());
    let end = room.len() - (room.len() - start) % LINE;
    piece[..start].copy_to(&mut room[..start]);
    piece[end..].copy_to(&mut room[end..]);
    for offset in (start..end).step_by(LINE) {
        // SAFETY: the line lies within both, and is aligned in the room. This is assembly because
        // Rust may not load the padding in a user's struct as a number.
        unsafe {
            std::arch::asm!(
                "movdqu {a}, [{from}]",
                "movdqu {b}, [{from} + 16]",
                "movdqu {c}, [{from} + 32]",
                "movdqu {d}, [{from} + 48]",
                "movntdq [{to}], {a}",
                "movntdq [{to} + 16], {b}",
                "movntdq [{to} + 32], {c}",
                "movntdq [{to} + 48], {d}",
                from = in(reg) piece.as_ptr().add(offset),
                to = in(reg) room.as_mut_ptr().add(offset),
                a = out(xmm_reg) _, b = out(xmm_reg) _, c = out(xmm_reg) _, d = out(xmm_reg) _,
                options(nostack, preserves_flags),
            );
        }
    }
    // SAFETY: every x86-64 has SSE. The fence precedes any other access to those lines.
    unsafe { std::arch::x86_64::_mm_sfence() };
}

#[cfg(not(target_arch = "x86_64"))]
fn stream(room: &mut [u8], piece: &Bytes) {
    piece.copy_to(room);
}

#[cfg(test)]
mod tests {
    #[test]
    fn streaming_copies_exactly_the_piece_at_any_alignment() {
        let source: Vec<u8> = (1..=200).collect();
        for (start, len) in (0..70).flat_map(|start| (0..190).map(move |len| (start, len))) {
            let (mut room, mut expected) = ([0; 260], [0; 260]);
            super::stream(&mut room[start..][..len], super::Bytes::of(&source[3..][..len]));
            expected[start..][..len].copy_from_slice(&source[3..][..len]);
            assert_eq!(room, expected);
        }
    }
}
