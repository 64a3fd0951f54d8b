mod unpartitioned_window;
mod with_column_loop;

pub const CHECKS: &[(&str, super::Check)] = &[
    ("unpartitioned-window", unpartitioned_window::check),
    ("with-column-loop", with_column_loop::check),
];
