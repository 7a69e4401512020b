//! The last few schedules of a communicator's collectives.

use super::{Builder, Collective};
use crate::link::Links;

const MOST_KEPT: usize = 16;

/// Everything that a builder reads, beside the layout. It has no handle of a datatype or an
/// operation: MPI reuses those after a free.
#[derive(Clone, Copy, PartialEq)]
pub struct Key {
    /// The call, its yes-or-no arguments, and its root.
    call: u64,
    bytes: usize,
    details: [u64; 2],
}

impl Key {
    /// Each builder has its own `call`, and its own use for the `details`.
    #[inline(always)]
    pub fn new(call: u8, flags: [bool; 3], root: usize, bytes: usize, details: [u64; 2]) -> Self {
        let [a, b, c] = flags.map(u64::from);
        Self {
            call: u64::from(call) | a << 8 | b << 9 | c << 10 | (root as u64) << 32,
            bytes,
            details,
        }
    }
}

/// The most recently used comes first.
#[derive(Default)]
pub struct Cache(Vec<(Key, Collective)>);

impl Cache {
    #[inline(always)]
    pub fn get(
        &mut self,
        key: Key,
        links: &mut Links,
        build: &dyn Fn(&mut Builder),
    ) -> &Collective {
        if self.0.first().is_none_or(|entry| entry.0 != key) {
            self.bring_to_front(key, links, build);
        }
        &self.0[0].1
    }

    #[inline(never)]
    fn bring_to_front(&mut self, key: Key, links: &mut Links, build: &dyn Fn(&mut Builder)) {
        let position = self.0.iter().position(|entry| entry.0 == key).unwrap_or_else(|| {
            let mut builder = Builder::default();
            build(&mut builder);
            self.0.truncate(MOST_KEPT - 1);
            self.0.push((key, builder.bind(links)));
            self.0.len() - 1
        });
        self.0[..=position].rotate_right(1);
    }
}
