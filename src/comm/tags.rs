//! Who uses which tag on our private communicators.

use std::ops::RangeInclusive;
use std::sync::atomic::AtomicU64;

use crate::link::Tags;
use crate::mpi::Tag;

/// On a shared communicator, each context has its links' tags and one to report a failure.
const OF_A_CONTEXT: Tag = Tags::COUNT + 1;

/// On an unshared communicator: two-sided discovery, whose rounds take these in turn.
const DISCOVERY: [Tag; 2] = [0, 1];
/// The plans' tags lie between those and the lent ones.
pub const MOST_PLANS: usize = 4088;
/// This and all above are lent to the callbacks of two-sided discovery.
const FIRST_LENT: Tag = of_plan(MOST_PLANS).0;

/// How many contexts can ever use one shared communicator.
pub fn most_contexts(highest: Tag) -> u64 {
    (highest / OF_A_CONTEXT) as u64
}

pub fn of_communicator(index: u64) -> Tags {
    Tags(index as Tag * OF_A_CONTEXT)
}

/// A rank is about to end the job, and says why.
pub fn failure(of_communicator: Tags) -> Tag {
    of_communicator.0 + Tags::COUNT
}

pub const fn of_plan(index: usize) -> Tags {
    Tags(DISCOVERY.len() as Tag + index as Tag * Tags::COUNT)
}

/// One bit for each plan's tags that this rank holds on a communicator.
pub struct HeldTags(pub [AtomicU64; MOST_PLANS.div_ceil(64)]);

impl Default for HeldTags {
    fn default() -> Self {
        Self(std::array::from_fn(|_| AtomicU64::new(0)))
    }
}

/// Tags that change from call to call. Every rank draws in the same order, so all get the same.
pub struct TagSupply {
    is_odd_round: bool,
    last_lent: Tag,
    highest: Tag,
}

impl TagSupply {
    pub fn new(highest: Tag) -> Self {
        Self { is_odd_round: false, last_lent: FIRST_LENT - 1, highest }
    }

    /// A fast rank may start a round while a slow one still receives in the last, but it cannot
    /// finish it without that rank. So two tags in turn keep rounds apart for ever.
    pub fn next_discovery(&mut self) -> Tag {
        self.is_odd_round = !self.is_odd_round;
        DISCOVERY[usize::from(self.is_odd_round)]
    }

    /// The most tags that one call can borrow, such that the next call's are still different.
    pub fn most_lent(&self) -> usize {
        (self.highest - FIRST_LENT + 1) as usize / 3
    }

    /// Tags that come round again only after all the others. `count` is at most `most_lent`.
    pub fn lend(&mut self, count: usize) -> RangeInclusive<Tag> {
        let count = count as Tag;
        if self.highest - self.last_lent < count.max(1) {
            self.last_lent = FIRST_LENT - 1;
        }
        let before = self.last_lent;
        self.last_lent += count;
        before + 1..=before + count
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lent_tags_stay_in_range_and_differ_from_the_last_ones_for_ever() {
        let mut random = fastrand::Rng::with_seed(1);
        for highest in [32767, Tag::MAX] {
            let mut supply = TagSupply::new(highest);
            let mut last = supply.lend(1);
            for _ in 0..10_000 {
                let count = (supply.most_lent() >> random.u32(0..32)).max(1);
                let tags = supply.lend(count);
                assert_eq!((tags.end() - tags.start() + 1) as usize, count);
                assert!(FIRST_LENT <= *tags.start() && *tags.end() <= highest);
                assert!(tags.end() < last.start() || last.end() < tags.start());
                assert!(supply.lend(0).is_empty());
                last = tags;
            }
        }
    }
}
