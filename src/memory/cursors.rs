//! The cursors of a few piles, in one register.
//!
//! With few piles the processor cannot guess which cursor in memory it has just written, and pays
//! for each wrong guess.

const BITS: u32 = u16::BITS;

#[derive(Clone, Copy, Default)]
pub struct FewCursors(u64);

impl FewCursors {
    pub const MOST_PILES: usize = (u64::BITS / BITS) as usize;

    /// Whether they can deal so many items to so many piles.
    pub fn suffice(piles: usize, items: usize) -> bool {
        piles <= Self::MOST_PILES && items <= u16::MAX.into()
    }

    pub fn starting_at(starts: impl DoubleEndedIterator<Item = usize>) -> Self {
        Self(starts.rfold(0, |all, start| all << BITS | start as u64))
    }

    #[inline(always)]
    pub fn get(self, pile: usize) -> usize {
        ((self.0 >> (pile as u32 * BITS)) as u16).into()
    }

    /// Gives the pile's place, and moves on to its next.
    #[inline(always)]
    pub fn advance(&mut self, pile: usize) -> usize {
        let place = self.get(pile);
        self.0 += 1 << (pile as u32 * BITS);
        place
    }
}
