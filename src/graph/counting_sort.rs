//! A stable sort of `(row, value)` items with few distinct rows.

/// `ends` comes zeroed, and gets where each row ends in `sorted`.
pub fn counting_sort(
    items: impl Iterator<Item = (usize, u64)> + Clone,
    ends: &mut [u64],
    sorted: &mut [u64],
) {
    items.clone().for_each(|(row, _)| ends[row] += 1);
    place_counted(items, ends, sorted);
}

/// The second half of [`counting_sort`]: `ends` comes with each row's count.
#[inline(always)]
pub fn place_counted(
    items: impl Iterator<Item = (usize, u64)>,
    ends: &mut [u64],
    sorted: &mut [u64],
) {
    let mut position = 0;
    for end in ends.iter_mut() {
        position += std::mem::replace(end, position);
    }
    for (row, value) in items {
        let place = ends[row];
        ends[row] = place + 1;
        sorted[place as usize] = value;
    }
}
