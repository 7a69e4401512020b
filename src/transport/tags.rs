//! Who uses which tag on our private communicators.

use std::sync::atomic::AtomicU64;

use crate::mpi::Tag;

/// On a communicator's unshared copy: two-sided discovery, whose rounds take these in turn.
pub const DISCOVERY: [Tag; 2] = [0, 1];
/// The plans' tags lie between those and the lent ones.
pub const MOST_PLANS: usize = 4088;
/// This and all above are lent to the callbacks of two-sided discovery.
pub const FIRST_LENT: Tag = Tags::of_plan(MOST_PLANS).0;

/// The tags of one set of links.
#[derive(Clone, Copy)]
pub struct Tags(Tag);

impl Tags {
    const OF_A_COMMUNICATOR: Tag = 4;
    const OF_A_PLAN: Tag = 3;

    /// How many communicators can ever use one carrier.
    pub fn most_communicators(highest: Tag) -> u64 {
        (highest / Self::OF_A_COMMUNICATOR) as u64
    }

    /// On a carrier.
    pub fn of_communicator(index: u64) -> Self {
        Self(index as Tag * Self::OF_A_COMMUNICATOR)
    }

    /// On a communicator's unshared copy.
    pub const fn of_plan(index: usize) -> Self {
        Self(DISCOVERY.len() as Tag + index as Tag * Self::OF_A_PLAN)
    }

    #[inline]
    pub fn head(self) -> Tag {
        self.0
    }

    #[inline]
    pub fn body(self) -> Tag {
        self.0 + 1
    }

    /// For long messages that a bundle announces.
    #[inline]
    pub fn straight(self) -> Tag {
        self.0 + 2
    }

    /// A rank is about to end the job, and says why. Plans have no such tag.
    pub fn failure(self) -> Tag {
        self.0 + 3
    }
}

/// One bit for each plan's tags that this rank holds on a communicator.
pub struct HeldTags(pub [AtomicU64; MOST_PLANS.div_ceil(64)]);

impl Default for HeldTags {
    fn default() -> Self {
        Self(std::array::from_fn(|_| AtomicU64::new(0)))
    }
}
