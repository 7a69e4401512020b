//! A stable sort of `(row, value)` items with few distinct rows.

/// `ends` comes zeroed, and gets where each row ends in `sorted`.
pub fn counting_sort(
    items: impl Iterator<Item = (usize, u64)> + Clone,
    ends: &mut [u64],
    sorted: &mut [u64],
) {
    items.clone().for_each(|(row, _)| ends[row] += 1);
    counts_to_starts(ends, 0);
    for (row, value) in items {
        let place = ends[row];
        ends[row] = place + 1;
        sorted[place as usize] = value;
    }
}

/// Replaces each count with where its run starts, if the first does at `position`.
pub fn counts_to_starts(counts: &mut [u64], mut position: u64) {
    for count in counts {
        position += std::mem::replace(count, position);
    }
}
