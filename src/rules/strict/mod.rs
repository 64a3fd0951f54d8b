mod long_transform;
mod missing_select_contract;
mod name_case;
mod nested_transform;
mod schemas;
mod struct_type_schema;
mod structure;
mod tests_of_frames;

pub const CHECKS: &[(&str, super::Check)] = &[
    ("float-money", schemas::float_money),
    ("inferred-schema", schemas::inferred),
    ("long-transform", long_transform::check),
    ("manual-dataframe-assert", tests_of_frames::manual_asserts),
    ("missing-select-contract", missing_select_contract::check),
    ("mixed-io-transform", structure::mixed_io),
    ("mocked-dataframe", tests_of_frames::mocks),
    ("name-case", name_case::check),
    ("nested-transform", nested_transform::check),
    ("project-layout", structure::layout),
    ("select-star", schemas::select_stars),
    ("struct-type-schema", struct_type_schema::check),
    ("types-import", schemas::types_import),
];
