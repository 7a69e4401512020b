//! How much shared memory a node's ranks take together. Each keeps to an equal share.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

/// The budget of a node, for all communicators and plans, unless `/dev/shm` is small.
const MOST_BYTES_A_NODE: usize = 1 << 30;
/// The rest is left to MPI, whose files there are sparse: it dies if it finds no room later.
const PARTS_OF_FILE_SYSTEM: usize = 4;
/// One request leaves most of what remains to later ones.
const PARTS_OF_REMAINDER: usize = 4;

static CHARGED: AtomicUsize = AtomicUsize::new(0);
static RANKS_ON_NODE: AtomicUsize = AtomicUsize::new(1);
static IS_EXACT: AtomicBool = AtomicBool::new(false);

/// Says how many of a communicator's ranks are on this node, and how many of the job's it lacks.
/// Until one has them all, the others are taken to fill the node's processors.
pub fn note_ranks(on_node: usize, unseen: usize) {
    if unseen == 0 {
        IS_EXACT.store(true, Relaxed);
        RANKS_ON_NODE.store(on_node, Relaxed);
    } else if !IS_EXACT.load(Relaxed) {
        // SAFETY: a plain query.
        let processors = unsafe { libc::sysconf(libc::_SC_NPROCESSORS_ONLN) }.max(1) as usize;
        RANKS_ON_NODE.fetch_max((on_node + unseen).min(processors).max(on_node), Relaxed);
    }
}

/// What this process may take now, from a file system of this size with so much free.
pub fn allowance(size: usize, free: usize) -> usize {
    allowance_of(RANKS_ON_NODE.load(Relaxed), CHARGED.load(Relaxed), size, free)
}

fn allowance_of(ranks: usize, charged: usize, size: usize, free: usize) -> usize {
    // One without a limit reports no size.
    let (size, free) = if size == 0 { (usize::MAX, usize::MAX) } else { (size, free) };
    let share = MOST_BYTES_A_NODE.min(size / PARTS_OF_FILE_SYSTEM) / ranks;
    let spare = free / PARTS_OF_FILE_SYSTEM / ranks;
    (share.saturating_sub(charged) / PARTS_OF_REMAINDER).min(spare)
}

/// Counts against this process's share until it is dropped.
pub struct Charge(usize);

impl Charge {
    pub fn new(bytes: usize) -> Self {
        CHARGED.fetch_add(bytes, Relaxed);
        Self(bytes)
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        CHARGED.fetch_sub(self.0, Relaxed);
    }
}

/// Cuts the largest `wishes` down, in whole granules, until all fit. `None` if one each does not.
pub fn fit(wishes: &[usize], allowance: usize, granule: usize) -> Option<Vec<usize>> {
    let wishes = wishes.iter().map(|wish| wish.next_multiple_of(granule));
    let mut ascending: Vec<_> = wishes.clone().collect();
    ascending.sort_unstable();
    let (mut left, mut ceiling) = (allowance, usize::MAX);
    for (served, &wish) in ascending.iter().enumerate() {
        let even_share = left / (ascending.len() - served) / granule * granule;
        if wish > even_share {
            ceiling = even_share;
            break;
        }
        left -= wish;
    }
    (ceiling > 0).then(|| wishes.map(|wish| wish.min(ceiling)).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_number_of_requests_keeps_a_node_within_its_budget() {
        for (size, budget) in [(64 << 20, 16 << 20), (100 << 30, 1 << 30), (0, 1 << 30)] {
            for ranks in [2, 32, 128, 256] {
                let mut charged = 0;
                for _ in 0..1000 {
                    charged += allowance_of(ranks, charged, size, size - size.min(charged * ranks));
                }
                assert!((budget * 9 / 10..=budget).contains(&(charged * ranks)));
            }
        }
    }

    #[test]
    fn only_the_largest_wishes_are_cut() {
        let wishes = [1, 900, 25, 400];
        assert_eq!(fit(&wishes, 255, 10), Some(vec![10, 100, 30, 100]));
        assert_eq!(fit(&wishes, 1340, 10), Some(vec![10, 900, 30, 400]));
        assert_eq!(fit(&wishes, 39, 10), None);
    }
}
