//! Which ranks read which files.

use std::ops::Range;

/// A rank's work. Ranks and files keep their order, so shares follow each other as the edges do.
#[derive(Clone, Debug, PartialEq)]
pub struct Assignment {
    pub parts: Range<usize>,
    /// The ranks that have these parts. If they are several, there is one part.
    pub group: Range<usize>,
}

impl Assignment {
    /// With at least as many files as ranks, each file has one rank. With fewer, each has a group.
    /// Either way, the ranks' bytes are as even as that allows.
    pub fn of(sizes: &[u64], ranks: usize, rank: usize) -> Self {
        let total = sizes.iter().sum::<u64>().max(1);
        let starts = sizes.iter().scan(0, |end, size| Some(std::mem::replace(end, *end + size)));
        // How many of `count` even shares end within so many half bytes.
        let shares_in = |halves: u128, count: usize| {
            (halves * count as u128 / (2 * u128::from(total))) as usize
        };
        if sizes.len() > ranks {
            let middles =
                starts.zip(sizes).map(|(start, &size)| 2 * u128::from(start) + u128::from(size));
            let readers: Vec<_> =
                middles.map(|middle| shares_in(middle, ranks).min(ranks - 1)).collect();
            let [first, end] =
                [rank, rank + 1].map(|rank| readers.partition_point(|&it| it < rank));
            return Self { parts: first..end, group: rank..rank + 1 };
        }
        let spare = ranks - sizes.len();
        let first_of = |(part, start)| part + shares_in(4 * u128::from(start), spare).div_ceil(2);
        let firsts: Vec<_> = starts.enumerate().map(first_of).chain([ranks]).collect();
        let part = firsts.partition_point(|&first| first <= rank) - 1;
        Self { parts: part..part + 1, group: firsts[part]..firsts[part + 1] }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn all(sizes: &[u64], ranks: usize) -> Vec<Assignment> {
        (0..ranks).map(|rank| Assignment::of(sizes, ranks, rank)).collect()
    }

    #[test]
    fn ranks_get_even_bytes() {
        let parts =
            |sizes: &[u64], ranks| Vec::from_iter(all(sizes, ranks).into_iter().map(|it| it.parts));
        assert_eq!(parts(&[9, 11, 10, 10], 2), [0..2, 2..4]);
        assert_eq!(parts(&[30, 10, 10, 10], 2), [0..1, 1..4]);
        assert_eq!(parts(&[99, 101], 4), [0..1, 0..1, 1..2, 1..2]);
        assert_eq!(parts(&[100, 1], 4), [0..1, 0..1, 0..1, 1..2]);
    }

    #[test]
    fn each_part_has_one_group_and_they_keep_their_order() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..1000 {
            let sizes: Vec<_> = (0..random.usize(1..12)).map(|_| 1 << random.u32(..50)).collect();
            let assignments = all(&sizes, random.usize(1..12));
            let mut groups = assignments.clone();
            groups.dedup();
            assert!(groups.iter().flat_map(|it| it.parts.clone()).eq(0..sizes.len()));
            assert!(groups.iter().flat_map(|it| it.group.clone()).eq(0..assignments.len()));
            assert!(groups.iter().all(|it| it.group.len() == 1 || it.parts.len() == 1));
        }
    }
}
