//! The supplied trees, as arithmetic on the positions `0..size`. The root is position 0.

use super::Shape;

impl Shape {
    /// For any position but the root.
    #[inline]
    pub(super) fn parent(self, size: usize, position: usize) -> usize {
        match self {
            Self::Flat => 0,
            Self::Chain => position - 1,
            Self::Binary => (position - 1) / 2,
            Self::Fours => position & !(3 << (position.trailing_zeros() & !1)),
            Self::Binomial => match place_in_block(size, position) {
                (0, _) => 0,
                (offset, _) => position - lowest_bit(offset),
            },
        }
    }

    #[inline]
    pub(super) fn child_count(self, size: usize, position: usize) -> usize {
        match self {
            Self::Flat if position == 0 => size - 1,
            Self::Flat => 0,
            Self::Chain => usize::from(position + 1 < size),
            Self::Binary => size.saturating_sub(2 * position + 1).min(2),
            Self::Fours => {
                let most = 3 * (position.trailing_zeros() / 2) as usize;
                (0..most).take_while(|&index| self.child(size, position, index) < size).count()
            }
            Self::Binomial if position == 0 => (size - 1).count_ones() as usize,
            Self::Binomial => {
                let (offset, block_len) = place_in_block(size, position);
                (offset | block_len).trailing_zeros() as usize
            }
        }
    }

    /// Children ascend with `index`.
    #[inline]
    pub(super) fn child(self, size: usize, position: usize, index: usize) -> usize {
        match self {
            Self::Flat | Self::Chain => position + 1 + index,
            Self::Binary => 2 * position + 1 + index,
            Self::Fours => position + ((index % 3 + 1) << (index / 3 * 2)),
            Self::Binomial if position == 0 => {
                size - (0..index).fold(size - 1, |later, _| later - lowest_bit(later))
            }
            Self::Binomial => position + (1 << index),
        }
    }
}

fn lowest_bit(number: usize) -> usize {
    number & number.wrapping_neg()
}

/// A position's offset within its block below the binomial root, and that block's length.
#[inline]
fn place_in_block(size: usize, position: usize) -> (usize, usize) {
    let (mut offset, mut later) = (position - 1, size - 1);
    while offset >= lowest_bit(later) {
        offset -= lowest_bit(later);
        later -= lowest_bit(later);
    }
    (offset, lowest_bit(later))
}
