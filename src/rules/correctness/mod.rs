mod columns;
mod distinct_after_join;
mod implicit_window_frame;
mod laziness;
mod ordering;
mod placeholders;

pub const CHECKS: &[(&str, super::Check)] = &[
    ("ambiguous-join-column", columns::ambiguous),
    ("discarded-result", laziness::discarded),
    ("distinct-after-join", distinct_after_join::check),
    ("drop-unknown-column", columns::unknown),
    ("first-last-nulls", ordering::null_picks),
    ("implicit-window-frame", implicit_window_frame::check),
    ("merge-without-tie-break", ordering::merges),
    ("order-dependent-dedup", ordering::dedups),
    ("sentinel-placeholder", placeholders::sentinels),
    ("try-around-cast", laziness::guarded_casts),
    ("unordered-collect-list", ordering::collected_lists),
    ("untyped-null", placeholders::untyped_nulls),
];
