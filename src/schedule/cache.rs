//! The last few schedules of a communicator's collectives.

use std::sync::Arc;

use super::{Bound, Builder};
use crate::link::Links;
use crate::reduction::KeptOperator;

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

/// A call's arguments as the user passed them, but for its buffers. Only those with a predefined
/// datatype and operation are kept.
#[derive(Clone, Copy, PartialEq)]
pub struct Signature(pub u64, pub u64, pub usize, pub usize);

/// A call that is one run of a schedule, straight on the user's buffers.
pub struct Repeat {
    pub schedule: Arc<Bound>,
    pub operator: KeptOperator,
    /// Of the input and of the output.
    pub lens: [usize; 2],
}

/// In both lists the most recently used comes first.
#[derive(Default)]
pub struct Cache {
    schedules: Vec<(Key, Arc<Bound>)>,
    repeats: Vec<(Signature, Repeat)>,
}

/// Moves the entry with this key to the front, and says whether there is one.
#[inline(always)]
fn bring_to_front<K: PartialEq, V>(entries: &mut [(K, V)], key: K) -> bool {
    #[inline(never)]
    fn search<K: PartialEq, V>(entries: &mut [(K, V)], key: K) -> bool {
        let position = entries.iter().position(|entry| entry.0 == key);
        position.inspect(|&position| entries[..=position].rotate_right(1)).is_some()
    }
    entries.first().is_some_and(|entry| entry.0 == key) || search(entries, key)
}

fn insert<T>(entries: &mut Vec<T>, entry: T) {
    entries.truncate(MOST_KEPT - 1);
    entries.insert(0, entry);
}

impl Cache {
    pub fn get(&mut self, key: Key, links: &mut Links, build: &dyn Fn(&mut Builder)) -> &Bound {
        if !bring_to_front(&mut self.schedules, key) {
            let mut builder = Builder::default();
            build(&mut builder);
            insert(&mut self.schedules, (key, Arc::new(builder.bind(links))));
        }
        &self.schedules[0].1
    }

    /// From now on a call with this signature is the schedule that [`Self::get`] gave last.
    pub fn remember(&mut self, signature: Signature, operator: KeptOperator, lens: [usize; 2]) {
        if !bring_to_front(&mut self.repeats, signature) {
            let schedule = self.schedules[0].1.clone();
            insert(&mut self.repeats, (signature, Repeat { schedule, operator, lens }));
        }
    }

    #[inline(always)]
    pub fn recall(&mut self, signature: Signature) -> Option<&Repeat> {
        bring_to_front(&mut self.repeats, signature).then(|| &self.repeats[0].1)
    }
}
