mod distinct_after_join;
mod implicit_window_frame;
mod placeholders;

pub const CHECKS: &[(&str, super::Check)] = &[
    ("distinct-after-join", distinct_after_join::check),
    ("implicit-window-frame", implicit_window_frame::check),
    ("sentinel-placeholder", placeholders::sentinels),
    ("untyped-null", placeholders::untyped_nulls),
];
