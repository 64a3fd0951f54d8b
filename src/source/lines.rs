//! Texts as lines: how long they are, and how two texts differ.

use rustc_hash::FxHashMap;
use similar::{Algorithm, DiffOp, capture_diff_slices};

/// With more lines than this on one side only, searching among them takes noticeable time.
const MANY_CHANGES: usize = 1000;

/// 88, or 100 or 120 if many lines need it and hardly any go beyond, as under a formatter.
pub(super) fn observed_limit(text: &str) -> usize {
    const LIMITS: [usize; 3] = [88, 100, 120];
    let (mut beyond, mut start) = ([0; 3], 0);
    for end in memchr::memchr_iter(b'\n', text.as_bytes()) {
        beyond
            .iter_mut()
            .zip(LIMITS)
            .for_each(|(count, limit)| *count += usize::from(end - start > limit));
        start = end + 1;
    }
    let is_kept = |(_, count): &(usize, usize)| beyond[0] >= 5 && count * 8 <= beyond[0];
    LIMITS.into_iter().zip(beyond).find(is_kept).map_or(LIMITS[0], |(limit, _)| limit)
}

/// A patience diff. Where much has changed, lines that cannot match are left out of the search, which
/// keeps it near linear at the price of placing some blank lines less well.
pub fn diff_lines(old: &[&str], new: &[&str]) -> Vec<DiffOp> {
    let mut numbers: FxHashMap<&str, usize> = FxHashMap::default();
    let [old_numbers, new_numbers] = [old, new].map(|lines| {
        let numbered = lines.iter().map(|line| {
            let next = numbers.len();
            *numbers.entry(line).or_insert(next)
        });
        numbered.collect::<Vec<_>>()
    });
    let mut sides = vec![0_u8; numbers.len()];
    old_numbers.iter().for_each(|&it| sides[it] |= 1);
    new_numbers.iter().for_each(|&it| sides[it] |= 2);
    let is_small = sides.iter().filter(|it| **it != 3).count() < MANY_CHANGES;
    let [(old_at, old_side), (new_at, new_side)]: [(Vec<_>, Vec<_>); 2] =
        [old_numbers, new_numbers].map(|it| {
            it.into_iter().enumerate().filter(|(_, it)| is_small || sides[*it] == 3).unzip()
        });

    let equal = capture_diff_slices(Algorithm::Patience, &old_side, &new_side)
        .into_iter()
        .filter(|it| matches!(it, DiffOp::Equal { .. }));
    let pairs = equal
        .flat_map(|it| it.old_range().zip(it.new_range()))
        .map(|(a, b)| (old_at[a], new_at[b]));
    let (mut ops, mut old_index, mut new_index) = (Vec::new(), 0, 0);
    for (a, b) in pairs.chain([(old.len(), new.len())]) {
        if a > old_index || b > new_index {
            ops.push(DiffOp::Replace {
                old_index,
                old_len: a - old_index,
                new_index,
                new_len: b - new_index,
            });
        }
        match ops.last_mut() {
            _ if a == old.len() => {}
            Some(DiffOp::Equal { len, .. }) => *len += 1,
            _ => ops.push(DiffOp::Equal { old_index: a, new_index: b, len: 1 }),
        }
        (old_index, new_index) = (a + 1, b + 1);
    }
    ops
}
