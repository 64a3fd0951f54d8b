//! Streams and their watermarks.

use ruff_python_ast::Expr;

use super::{Plan, SparkCall, Step};
use crate::spark::{ColumnName, Kind, Work, pipelines};

pub enum Watermark {
    Missing,
    /// A later step replaced its column.
    Lost(ColumnName),
    On(ColumnName),
    Unknown,
}

impl SparkCall<'_> {
    pub fn starts_stream(&self) -> bool {
        self.member.on == Kind::StreamReader || self.method == pipelines::READ_STREAM
    }
}

impl<'a> Plan<'a> {
    pub fn is_stream(&self, frame: &'a Expr) -> bool {
        self.history(frame).any(|call| call.starts_stream())
    }

    pub fn watermark(&self, frame: &'a Expr) -> Watermark {
        let mut later: Vec<Step> = Vec::new();
        for call in self.history(frame) {
            match self.step(call) {
                Step::Watermark(time) => {
                    let mut written = later.iter().flat_map(Step::computed);
                    let is_lost = written.any(|(name, _)| name.is_same_column(&time));
                    return time.column_name().map_or(
                        Watermark::Unknown,
                        if is_lost { Watermark::Lost } else { Watermark::On },
                    );
                }
                _ if call.member.work == Work::Custom && call.member.on == Kind::DataFrame => {
                    return Watermark::Unknown;
                }
                step => later.push(step),
            }
        }
        Watermark::Missing
    }
}
