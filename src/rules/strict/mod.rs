mod long_transform;
mod missing_select_contract;
mod name_case;

pub const CHECKS: &[(&str, super::Check)] = &[
    ("long-transform", long_transform::check),
    ("missing-select-contract", missing_select_contract::check),
    ("name-case", name_case::check),
];
