mod after_select;
mod backslash_continuation;
mod bound_column;
mod complex_condition;
mod functions_import;
mod joins;
mod long_chain;
mod magic_literal;
mod nested_select_expression;
mod restating_comment;
mod unaliased_column;
mod vague_dataframe_name;
mod when_without_otherwise;

pub const CHECKS: &[(&str, super::Check)] = &[
    ("backslash-continuation", backslash_continuation::check),
    ("bound-column", bound_column::check),
    ("cast-after-select", after_select::casts),
    ("complex-condition", complex_condition::check),
    ("functions-import", functions_import::check),
    ("implicit-join-type", joins::implicit_type),
    ("long-chain", long_chain::check),
    ("magic-literal", magic_literal::check),
    ("nested-select-expression", nested_select_expression::check),
    ("rename-after-select", after_select::renames),
    ("restating-comment", restating_comment::check),
    ("right-join", joins::right),
    ("unaliased-column", unaliased_column::check),
    ("vague-dataframe-name", vague_dataframe_name::check),
    ("when-without-otherwise", when_without_otherwise::check),
];
