//! What a reader or a writer has been told by the time that it runs.

use ruff_python_ast::{Expr, NodeKind};

use super::{Plan, SparkCall};
use crate::spark::{Kind, Work, reader, stream_reader, stream_writer, writer};
use crate::syntax::{MethodCall, has_unpacking, unwind};

pub struct Storage<'p, 'a> {
    plan: &'p Plan<'a>,
    /// The call that reads or writes, and then the settings before it, last first.
    pub calls: Vec<SparkCall<'a>>,
}

impl<'a> Plan<'a> {
    pub fn storage(&self, call: SparkCall<'a>) -> Storage<'_, 'a> {
        let calls =
            self.history(call.expr).take_while(|earlier| earlier.member.on == call.member.on);
        Storage { plan: self, calls: calls.collect() }
    }

    /// Whether a frame comes from one source that is seen to drop no malformed row. Which rows are malformed
    /// depends on the columns that an action needs.
    pub fn drops_no_rows(&self, frame: &'a Expr) -> bool {
        let source = self.lineage(frame).find(|it| {
            matches!(it.member.work, Work::Read | Work::Join | Work::Union | Work::Custom)
        });
        source.filter(|it| it.member.work == Work::Read).is_some_and(|it| {
            let storage = self.storage(it);
            it.member.on == Kind::Session || storage.is_whole() && !storage.may_set("mode")
        })
    }

    /// Each call of a Delta table's `merge` that updates rows, with the frame that it merges in.
    pub fn merges(&self) -> impl Iterator<Item = (MethodCall<'a>, &'a Expr)> {
        let calls =
            self.tree.nodes_of(NodeKind::ExprCall).filter_map(|node| MethodCall::of(node.expr()?));
        let updates = |merge: &MethodCall<'a>| {
            unwind(self.chain_end(merge.expr))
                .filter_map(MethodCall::of)
                .any(|clause| clause.name.starts_with("whenMatched"))
        };
        let merges = calls.filter(move |call| call.name == "merge" && updates(call));
        merges.filter_map(|merge| Some((merge, merge.arguments.find_argument_value("source", 0)?)))
    }

    /// Whether the file caches a table by its name, or registers a UDF for SQL.
    pub fn caches_or_registers(&self) -> bool {
        let attributes = self
            .tree
            .nodes_of(NodeKind::ExprAttribute)
            .filter_map(|node| node.expr()?.as_attribute_expr());
        let mut queries =
            self.calls.iter().filter_map(|call| self.sema.value(call.argument("sqlQuery")?).text());
        attributes.into_iter().any(|part| matches!(part.attr.as_str(), "cacheTable" | "udf"))
            || queries
                .any(|text| text.known_parts(" ").trim_start().to_lowercase().starts_with("cache "))
    }

    /// Whether a string of the file is, or holds, the key of a session setting.
    pub fn names_setting(&self, key: &str) -> bool {
        let mut strings = self
            .tree
            .nodes_of(NodeKind::ExprStringLiteral)
            .filter_map(|node| crate::syntax::string(node.expr()?));
        strings.any(|string| string.starts_with(key))
    }
}

impl<'a> Storage<'_, 'a> {
    /// Whether its first setting is in view, back to `.read`, `.write` or their streaming kin.
    pub fn is_whole(&self) -> bool {
        let first = self.calls.last().and_then(|first| {
            self.plan
                .trace(first.receiver)
                .find(|link| !link.is_name_expr() && !link.is_call_expr())
        });
        let owner =
            first.and_then(Expr::as_attribute_expr).map(|part| self.plan.sema.kind(&part.value));
        matches!(owner, Some(Kind::DataFrame | Kind::Session))
    }

    /// In lower case, if it is stated and in view.
    pub fn format(&self) -> Option<String> {
        let last = self.calls.first()?;
        let takes_any = matches!(
            last.method,
            reader::LOAD
                | stream_reader::LOAD
                | writer::SAVE
                | writer::SAVE_AS_TABLE
                | stream_writer::START
                | stream_writer::TO_TABLE
        );
        if matches!(last.member.work, Work::Read | Work::Action)
            && !takes_any
            && last.argument("format").is_none()
        {
            return Some(last.method.name().to_string());
        }
        let stated =
            self.calls.iter().find_map(|call| call.argument("source").or(call.argument("format")));
        Some(self.plan.sema.string_value(stated?)?.to_lowercase())
    }

    /// Whether an option of this name is set, in any letter case, or may be by a key that is not in view.
    pub fn may_set(&self, option: &str) -> bool {
        self.calls.iter().any(|call| {
            let key = call.argument("key").map(|key| self.plan.sema.string_value(key));
            let mut keywords =
                call.arguments.keywords.iter().filter_map(|keyword| keyword.arg.as_ref());
            has_unpacking(call.arguments)
                || key.is_some_and(|key| key.is_none_or(|key| key.eq_ignore_ascii_case(option)))
                || keywords.any(|keyword| keyword.eq_ignore_ascii_case(option))
        })
    }

    /// Whether it adds to what is stored already.
    pub fn appends(&self) -> bool {
        let mode =
            self.calls.iter().find_map(|call| call.argument("saveMode").or(call.argument("mode")));
        self.calls.first().is_some_and(|last| last.method == writer::APPEND)
            || mode.and_then(|mode| self.plan.sema.string_value(mode)).as_deref() == Some("append")
    }
}
