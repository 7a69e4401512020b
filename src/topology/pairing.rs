//! Which sent block meets which received one.
//!
//! The transport pairs the k-th message between two ranks with the k-th receive, and that is the
//! standard's rule for graphs. In a grid the block of slot `s` belongs in slot `s ^ 1`. Blocks
//! leave in the order of their slots, so there the receives come in the order 1, 0, 3, 2, ...

use std::ffi::c_int;
use std::hash::{DefaultHasher, Hasher};

use crate::comm::Context;
use crate::error::{Result, ensure};
use crate::mpi::{Arrangement, Neighbors};

pub fn swaps_receive_slots(shape: Arrangement) -> bool {
    shape == Arrangement::Cartesian
}

/// Collective. MPI accepts an edge that only one of its ends lists, and an exchange would hang on it.
pub fn verify(context: &Context, neighbors: &Neighbors) -> Result<()> {
    if neighbors.shape == Arrangement::Cartesian {
        return Ok(());
    }
    let (sources, destinations) = (&neighbors.sources.ranks, &neighbors.destinations.ranks);
    let total = context.sum(imbalance(context.rank() as c_int, sources, destinations))?;
    ensure!(total == 0, Topology, "some edge is listed by only one of the two ranks that it joins");
    Ok(())
}

/// Each edge adds its hash at one end and takes it away at the other.
fn imbalance(rank: c_int, sources: &[c_int], destinations: &[c_int]) -> u64 {
    let hash = |from, to| {
        let mut hasher = DefaultHasher::new();
        hasher.write_i32(from);
        hasher.write_i32(to);
        hasher.finish()
    };
    let outgoing = destinations.iter().filter(|&&to| to >= 0).map(|&to| hash(rank, to));
    let incoming = sources.iter().filter(|&&from| from >= 0).map(|&from| hash(from, rank));
    outgoing.chain(incoming.map(u64::wrapping_neg)).fold(0, u64::wrapping_add)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn total(lists: &[[Vec<c_int>; 2]]) -> u64 {
        let each = (0..).zip(lists).map(|(rank, [from, to])| imbalance(rank, from, to));
        each.fold(0, u64::wrapping_add)
    }

    #[test]
    fn lists_balance_until_one_end_of_an_edge_is_lost() {
        let mut rng = fastrand::Rng::with_seed(1);
        for size in [1, 2, 7, 100_000] {
            let mut lists = vec![[vec![-1], vec![-2]]; size];
            for _ in 0..3 * size {
                let (from, to) = (rng.usize(..size), rng.usize(..size));
                lists[from][1].push(to as c_int);
                lists[to][0].push(from as c_int);
            }
            assert_eq!(total(&lists), 0);
            lists.iter_mut().find(|[sources, _]| sources.len() > 1).unwrap()[0].pop();
            assert_ne!(total(&lists), 0);
        }
    }

    #[test]
    fn a_cycle_listed_the_wrong_way_round_does_not_balance() {
        let next = |rank| vec![(rank + 1) % 3];
        assert_ne!(total(&[0, 1, 2].map(|rank| [next(rank), next(rank)])), 0);
    }
}
