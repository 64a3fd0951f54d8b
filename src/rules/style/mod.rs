mod backslash_continuation;
mod long_chain;
mod magic_literal;

pub const CHECKS: &[(&str, super::Check)] = &[
    ("backslash-continuation", backslash_continuation::check),
    ("long-chain", long_chain::check),
    ("magic-literal", magic_literal::check),
];
