//! The ranks that hold a vertex as a ghost, and so must hear of its value.
//!
//! Programs may edit their edges and their ghosts' owners at any time, so every call scans the
//! vertex's rows. A scan stops once it has found every other rank, which spares most of a hub's
//! edges. It does not branch on what it finds, so that the look-ups of several edges overlap.

use std::cell::RefCell;

use crate::error::{Class, Error, Result};
use crate::memory;

/// Between two tests of whether every rank is found.
const EDGES_PER_TEST: usize = 4;

/// Finds a vertex's destinations among `ranks` ranks, of which this is `rank`.
#[derive(Clone, Copy)]
pub struct Scan<F> {
    pub rank: usize,
    pub ranks: usize,
    /// Whether a local index is a ghost's, and its owner: this rank if it is not.
    pub owner_of: F,
}

/// For more ranks than a word has bits.
#[derive(Default)]
struct Found {
    /// By rank. All false between scans.
    is_listed: Vec<bool>,
    list: Vec<u32>,
}

#[cold]
fn no_rank(ranks: usize) -> Error {
    Class::Rank.because(format!("ghost_tasks has an owner that is not one of the {ranks} ranks"))
}

impl<F: Fn(u64) -> (bool, u64)> Scan<F> {
    /// Shows `visit` each destination once. `row` gives each of one or two `rows`, once it is needed.
    /// The work follows the rows, not the number of ranks.
    #[inline(always)]
    pub fn for_each<'a>(
        self,
        rows: usize,
        row: impl Fn(usize) -> Result<&'a [u64]>,
        mut visit: impl FnMut(usize) -> Result<()>,
    ) -> Result<()> {
        if self.ranks > u64::BITS as usize {
            let rows = [row(0)?, if rows > 1 { row(1)? } else { &[] }];
            return self.for_each_of_many(rows, &mut visit);
        }
        let all = u64::MAX >> (u64::BITS as usize - self.ranks);
        let (others, mut found) = (all ^ (1 << self.rank), 0u64);
        for row in (0..rows).map(row) {
            let (row, mut at) = (row?, 0);
            while at < row.len() && found != others {
                // The last edge may come again, which spares a branch that nothing could predict.
                for step in 0..EDGES_PER_TEST {
                    let (is_ghost, owner) = (self.owner_of)(row[(at + step).min(row.len() - 1)]);
                    found |= u64::from(is_ghost).wrapping_shl(owner as u32);
                }
                at += EDGES_PER_TEST;
            }
            if found == others {
                break;
            }
        }
        if found > all {
            return Err(no_rank(self.ranks));
        }
        while found != 0 {
            visit(found.trailing_zeros() as usize)?;
            found &= found - 1;
        }
        Ok(())
    }

    #[inline(never)]
    fn for_each_of_many(
        self,
        rows: [&[u64]; 2],
        visit: &mut impl FnMut(usize) -> Result<()>,
    ) -> Result<()> {
        thread_local! {
            static FOUND: RefCell<Found> = RefCell::default();
        }
        FOUND.with_borrow_mut(|found| {
            let is_listed = memory::scratch(&mut found.is_listed, self.ranks)?;
            let list = memory::scratch(&mut found.list, self.ranks)?;
            let (mut len, mut outcome) = (0, Ok(()));
            'scan: for row in rows {
                for &neighbor in row {
                    let (is_ghost, owner) = (self.owner_of)(neighbor);
                    let Some(is_known) = is_listed.get_mut(owner as usize) else {
                        outcome = Err(no_rank(self.ranks));
                        break 'scan;
                    };
                    list[len] = owner as u32;
                    len += usize::from(is_ghost & !*is_known);
                    *is_known |= is_ghost;
                    if len + 1 >= self.ranks && (len == self.ranks || !is_listed[self.rank]) {
                        break 'scan;
                    }
                }
            }
            list[..len].iter().for_each(|&rank| is_listed[rank as usize] = false);
            outcome?;
            list[..len].iter().try_for_each(|&rank| visit(rank as usize))
        })
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;
    use std::collections::BTreeSet;

    use super::*;

    /// Rank 1 owns the indices below 4, and a ghost's index is 4 more than its owner.
    fn scan(ranks: usize, rows: [&[u64]; 2]) -> Result<(Vec<usize>, usize)> {
        let (mut found, look_ups) = (Vec::new(), Cell::new(0));
        let owner_of = |index: u64| {
            look_ups.set(look_ups.get() + 1);
            index.checked_sub(4).map_or((false, 1), |owner| (true, owner))
        };
        Scan { rank: 1, ranks, owner_of }.for_each(
            2,
            |at| Ok(rows[at]),
            |rank| {
                found.push(rank);
                Ok(())
            },
        )?;
        found.sort_unstable();
        Ok((found, look_ups.get()))
    }

    #[test]
    fn a_scan_names_each_owner_once_at_any_number_of_ranks() {
        let mut random = fastrand::Rng::with_seed(5);
        for ranks in [2, 3, 9, 63, 64, 65, 400, 100_000] {
            for len in [0, 1, 5, 40, 3000] {
                let rows = [len, len / 2].map(|len| {
                    let indices = (0..len).map(|_| random.u64(..ranks as u64 + 4));
                    indices.filter(|&index| index != 5).collect::<Vec<_>>()
                });
                let owners = rows.iter().flatten().filter_map(|&it| (it as usize).checked_sub(4));
                let expected = Vec::from_iter(BTreeSet::from_iter(owners));
                assert_eq!(scan(ranks, [&rows[0], &rows[1]]).unwrap().0, expected);
            }
        }
    }

    #[test]
    fn a_scan_stops_at_the_last_rank_and_refuses_what_is_no_rank() {
        for ranks in [2, 16, 64, 65, 400] {
            let others: Vec<u64> = (4..ranks as u64 + 4).filter(|&index| index != 5).collect();
            let (_, look_ups) = scan(ranks, [&others.repeat(9), &others]).unwrap();
            assert!(look_ups < ranks - 1 + EDGES_PER_TEST);
        }
        assert!(scan(16, [&[20], &[]]).is_err() && scan(400, [&[404], &[]]).is_err());
    }
}
