//! The users' memory, in which an output or a struct's padding may be uninitialised.

use std::mem::MaybeUninit;
use std::ops::{Index, IndexMut};
use std::ptr;
use std::slice::SliceIndex;

use bytemuck::{NoUninit, Pod};

use super::FewCursors;

/// Bytes that can be copied but not looked at. Every write leaves them initialised, so plain
/// numbers may be lent out in this form too.
#[repr(transparent)]
pub struct Bytes([MaybeUninit<u8>]);

/// Makes whatever was just copied to `start` count as initialised: the compiler must assume that
/// the assembly has written it.
#[inline(always)]
pub fn freeze(start: *mut u8) {
    // SAFETY: it does nothing.
    unsafe { std::arch::asm!("/* {} */", in(reg) start, options(nostack, preserves_flags)) };
}

impl Bytes {
    #[inline(always)]
    pub fn of<T: NoUninit>(items: &[T]) -> &Self {
        // SAFETY: the same memory, for the same time.
        unsafe { Self::from_raw(items.as_ptr().cast(), size_of_val(items)) }
    }

    #[inline(always)]
    pub fn of_mut<T: Pod>(items: &mut [T]) -> &mut Self {
        // SAFETY: the same memory, for the same time, and any initialised bytes are a `T`.
        unsafe { Self::from_raw_mut(items.as_mut_ptr().cast(), size_of_val(items)) }
    }

    #[inline(always)]
    pub fn of_room<T: Pod>(items: &mut [MaybeUninit<T>]) -> &mut Self {
        // SAFETY: the same memory, for the same time.
        unsafe { Self::from_raw_mut(items.as_mut_ptr().cast(), size_of_val(items)) }
    }

    /// # Safety
    /// `start` is not null, and nobody writes its `len` bytes for `'a`.
    #[inline(always)]
    pub unsafe fn from_raw<'a>(start: *const u8, len: usize) -> &'a Self {
        // SAFETY: the caller's contract.
        unsafe { &*(ptr::slice_from_raw_parts(start, len) as *const Self) }
    }

    /// # Safety
    /// `start` is not null, and its `len` bytes are ours alone for `'a`.
    #[inline(always)]
    pub unsafe fn from_raw_mut<'a>(start: *mut u8, len: usize) -> &'a mut Self {
        // SAFETY: the caller's contract.
        unsafe { &mut *(ptr::slice_from_raw_parts_mut(start, len) as *mut Self) }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.0.len()
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline(always)]
    pub fn as_ptr(&self) -> *const u8 {
        self.0.as_ptr().cast()
    }

    #[inline(always)]
    pub fn as_mut_ptr(&mut self) -> *mut u8 {
        self.0.as_mut_ptr().cast()
    }

    /// The lengths are equal.
    #[inline(always)]
    pub fn copy_from(&mut self, source: &Self) {
        self.0.copy_from_slice(&source.0);
        freeze(self.as_mut_ptr());
    }

    /// The lengths are equal.
    #[inline(always)]
    pub fn copy_to(&self, room: &mut [u8]) {
        Self::of_mut(room).copy_from(self);
    }

    /// [`Self::copy_from`], between two of the user's buffers. Two arrays from `malloc` often start
    /// a few bytes apart within their pages. AMD's Zen 3 and 4 then run `rep movsb` many times
    /// slower, and the C library uses that for all but short copies.
    #[inline(always)]
    pub fn copy_from_own(&mut self, source: &Self) {
        const SHORT: usize = 2 << 10;
        #[inline(never)]
        fn copy_in_pieces(room: &mut Bytes, source: &Bytes) {
            assert_eq!(room.len(), source.len());
            (room.0.chunks_mut(SHORT).zip(source.0.chunks(SHORT)))
                .for_each(|(room, piece)| room.copy_from_slice(piece));
            freeze(room.as_mut_ptr());
        }
        let distance = || self.as_ptr().addr().wrapping_sub(source.as_ptr().addr()) % 4096;
        match source.len() > SHORT && (1..32).contains(&distance()) {
            true => copy_in_pieces(self, source),
            false => self.copy_from(source),
        }
    }

    /// [`Self::copy_from`], for a source that is in another core's cache.
    #[inline(always)]
    pub fn copy_from_cold(&mut self, source: &[u8]) {
        if source.len() < 256 { self.copy_from(Self::of(source)) } else { self.copy_lines(source) }
    }

    #[inline(never)]
    fn copy_lines(&mut self, source: &[u8]) {
        assert_eq!(self.len(), source.len());
        let ((lines, rest), (rooms, last)) = (source.as_chunks(), self.0.as_chunks_mut());
        super::lookahead::for_each_line(lines, rooms, |line, room| {
            *room = line.map(MaybeUninit::new);
        });
        last.copy_from_slice(&Self::of(rest).0);
    }

    #[inline(always)]
    pub fn append_to(&self, bytes: &mut Vec<u8>) {
        bytes.reserve(self.len());
        let len = bytes.len();
        // SAFETY: the room was reserved, and the copy initialises it.
        unsafe {
            Self::from_raw_mut(bytes.as_mut_ptr().add(len), self.len()).copy_from(self);
            bytes.set_len(len + self.len());
        }
    }

    /// Copies record i, of `len` bytes, to the next place of pile `piles[i]`, from its start on.
    pub fn deal(&mut self, records: &Self, len: usize, piles: &[i32], mut starts: Vec<usize>) {
        if FewCursors::suffice(starts.len(), piles.len()) {
            let mut cursors = FewCursors::starting_at(starts.into_iter());
            self.scatter(records, len, piles, |pile| cursors.advance(pile));
        } else {
            self.scatter(records, len, piles, |pile| {
                starts[pile] += 1;
                starts[pile] - 1
            });
        }
    }

    fn scatter(
        &mut self,
        records: &Self,
        len: usize,
        piles: &[i32],
        mut next_place: impl FnMut(usize) -> usize,
    ) {
        macro_rules! deal {
            ($len:expr) => {{
                let (room, places) = (self.as_mut_ptr(), self.len() / $len);
                for (record, &pile) in records.0.chunks_exact($len).zip(piles) {
                    let place = next_place(pile as usize);
                    assert!(place < places);
                    // SAFETY: the place was checked.
                    unsafe {
                        room.add(place * $len)
                            .copy_from_nonoverlapping(record.as_ptr().cast(), $len)
                    };
                }
            }};
        }
        match len {
            4 => deal!(4),
            8 => deal!(8),
            12 => deal!(12),
            16 => deal!(16),
            24 => deal!(24),
            32 => deal!(32),
            _ => deal!(len),
        }
        freeze(self.as_mut_ptr());
    }

    #[inline(always)]
    pub fn split_at_mut(&mut self, middle: usize) -> (&mut Self, &mut Self) {
        let (left, right) = self.0.split_at_mut(middle);
        (Self::wrap_mut(left), Self::wrap_mut(right))
    }

    /// Takes the first `len` bytes off `rest`.
    #[inline(always)]
    pub fn cut<'a>(rest: &mut &'a mut Self, len: usize) -> &'a mut Self {
        let (first, others) = std::mem::take(rest).split_at_mut(len);
        *rest = others;
        first
    }

    #[inline(always)]
    pub fn chunks(&self, len: usize) -> impl Iterator<Item = &Self> {
        self.0.chunks(len).map(Self::wrap)
    }

    #[inline(always)]
    pub fn chunks_mut(&mut self, len: usize) -> impl Iterator<Item = &mut Self> {
        self.0.chunks_mut(len).map(Self::wrap_mut)
    }

    #[inline(always)]
    fn wrap(bytes: &[MaybeUninit<u8>]) -> &Self {
        // SAFETY: the same memory, for the same time.
        unsafe { Self::from_raw(bytes.as_ptr().cast(), bytes.len()) }
    }

    #[inline(always)]
    pub(super) fn wrap_mut(bytes: &mut [MaybeUninit<u8>]) -> &mut Self {
        // SAFETY: the same memory, for the same time.
        unsafe { Self::from_raw_mut(bytes.as_mut_ptr().cast(), bytes.len()) }
    }
}

impl Default for &Bytes {
    fn default() -> Self {
        Bytes::of::<u8>(&[])
    }
}

impl Default for &mut Bytes {
    fn default() -> Self {
        Bytes::of_mut::<u8>(&mut [])
    }
}

impl<R: SliceIndex<[MaybeUninit<u8>], Output = [MaybeUninit<u8>]>> Index<R> for Bytes {
    type Output = Self;

    #[inline(always)]
    fn index(&self, range: R) -> &Self {
        Self::wrap(&self.0[range])
    }
}

impl<R: SliceIndex<[MaybeUninit<u8>], Output = [MaybeUninit<u8>]>> IndexMut<R> for Bytes {
    #[inline(always)]
    fn index_mut(&mut self, range: R) -> &mut Self {
        Self::wrap_mut(&mut self.0[range])
    }
}

#[cfg(test)]
mod tests {
    use super::Bytes;

    #[test]
    fn a_copy_is_exact_at_any_distance_within_a_page() {
        let numbers: Vec<u8> = (0..3 << 13).map(|at| (at % 251) as u8).collect();
        for (distance, len) in (0..40).flat_map(|it| [2048, 2049, 7000].map(|len| (it, len))) {
            let (mut memory, mut expected) = (numbers.clone(), numbers.clone());
            let (source, room) = memory.split_at_mut(8192 + distance);
            Bytes::of_mut(&mut room[..len]).copy_from_own(Bytes::of(&source[..len]));
            expected.copy_within(..len, 8192 + distance);
            assert_eq!(memory, expected);
        }
    }
}
