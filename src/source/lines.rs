//! Texts as lines: how long they are, and how two texts differ.

use std::ops::Range;

use gix_imara_diff::{Algorithm, Diff, InternedInput};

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

/// Each line with its ending.
pub fn lines(text: &str) -> Vec<&str> {
    let mut start = 0;
    let ends = memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1).chain([text.len()]);
    ends.map(|end| &text[std::mem::replace(&mut start, end)..end])
        .filter(|it| !it.is_empty())
        .collect()
}

/// The runs of lines that differ, as they were and as they are, chosen as git would choose them.
pub fn diff_lines(old: &[&str], new: &[&str]) -> Vec<[Range<usize>; 2]> {
    let mut input = InternedInput::default();
    input.reserve(old.len() as u32, new.len() as u32);
    input.update_before(old.iter().copied());
    input.update_after(new.iter().copied());
    let mut diff = Diff::compute(Algorithm::Myers, &input);
    diff.postprocess_lines(&input);
    diff.hunks()
        .map(|it| [it.before, it.after].map(|it| it.start as usize..it.end as usize))
        .collect()
}
