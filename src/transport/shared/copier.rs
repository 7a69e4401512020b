//! Copies long pieces into a ring in whichever of two ways is faster between these two cores.
//!
//! Ordinary stores win when the cores share a cache. When they do not, every line must first be
//! taken back from the reader, and stores that go straight to memory are two to three times as
//! fast. Ranks and virtual processors move, so the writer keeps timing both ways.

use std::time::Instant;

/// A shorter piece does not repay the fence.
const LEAST_BYTES: usize = 4 << 10;
/// Of this many pieces, one is timed in each way.
const PERIOD: u32 = 64;
/// The reader pays for memory too, so ordinary stores must take this many times as long.
const MARGIN: f32 = 1.75;

#[derive(Default)]
pub struct Copier {
    pieces: u32,
    ordinary: Pace,
    streaming: Pace,
}

/// Nanoseconds for a byte in the last two samples. An interrupt spoils only one of them.
#[derive(Default)]
struct Pace([f32; 2]);

impl Pace {
    fn best(&self) -> f32 {
        self.0[0].min(self.0[1])
    }

    fn sample(&mut self, len: usize, copy: impl FnOnce()) {
        let start = Instant::now();
        copy();
        self.0 = [self.0[1], start.elapsed().as_nanos() as f32 / len as f32];
    }
}

impl Copier {
    #[inline]
    pub fn copy(&mut self, room: &mut [u8], piece: &[u8]) {
        if piece.len() < LEAST_BYTES || !cfg!(target_arch = "x86_64") {
            return room.copy_from_slice(piece);
        }
        self.copy_long(room, piece);
    }

    /// Copies a whole message, in pieces short enough that the timings stay recent.
    #[inline]
    pub fn copy_all(&mut self, room: &mut [u8], message: &[u8]) {
        const PIECE: usize = 32 << 10;
        room.chunks_mut(PIECE)
            .zip(message.chunks(PIECE))
            .for_each(|(room, piece)| self.copy(room, piece));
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

    fn copy_long(&mut self, room: &mut [u8], piece: &[u8]) {
        self.pieces = (self.pieces + 1) % PERIOD;
        match self.pieces {
            2 => self.ordinary.sample(piece.len(), || room.copy_from_slice(piece)),
            3 => self.streaming.sample(piece.len(), || stream(room, piece)),
            _ if self.prefers_streaming() => stream(room, piece),
            _ => room.copy_from_slice(piece),
        }
    }
}

#[cfg(target_arch = "x86_64")]
fn stream(room: &mut [u8], piece: &[u8]) {
    use std::arch::x86_64::{__m128i, _mm_sfence, _mm_stream_si128};

    let (head, vectors, tail) = bytemuck::pod_align_to_mut::<u8, __m128i>(room);
    let (first, rest) = piece.split_at(head.len());
    let (middle, last) = rest.split_at(size_of_val(vectors));
    head.copy_from_slice(first);
    tail.copy_from_slice(last);
    // SAFETY: each vector is aligned and ours, and the fence precedes any other access to them.
    unsafe {
        for (vector, bytes) in vectors.iter_mut().zip(middle.chunks_exact(size_of::<__m128i>())) {
            _mm_stream_si128(vector, bytemuck::pod_read_unaligned(bytes));
        }
        _mm_sfence();
    }
}

#[cfg(not(target_arch = "x86_64"))]
fn stream(room: &mut [u8], piece: &[u8]) {
    room.copy_from_slice(piece);
}

#[cfg(test)]
mod tests {
    #[test]
    fn streaming_copies_exactly_the_piece_at_any_alignment() {
        let source: Vec<u8> = (1..=200).collect();
        for (start, len) in (0..20).flat_map(|start| (0..100).map(move |len| (start, len))) {
            let (mut room, mut expected) = ([0; 128], [0; 128]);
            super::stream(&mut room[start..][..len], &source[3..][..len]);
            expected[start..][..len].copy_from_slice(&source[3..][..len]);
            assert_eq!(room, expected);
        }
    }
}
