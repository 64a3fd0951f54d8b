mod with_column_loop;

pub const CHECKS: &[(&str, super::Check)] = &[("with-column-loop", with_column_loop::check)];
