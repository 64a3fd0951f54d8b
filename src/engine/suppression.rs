//! Comments that hide findings or forbid rewriting.

use ruff_python_trivia::SuppressionKind;
use ruff_text_size::{Ranged, TextRange, TextSize};

use crate::edit::{Attempt, Fix, require};
use crate::rules::{Card, Phase};
use crate::syntax::Tree;

#[derive(Debug, PartialEq)]
struct Directive<'a> {
    pub is_for_file: bool,
    /// Rules or categories; none means all.
    pub names: Vec<&'a str>,
}

impl<'a> Directive<'a> {
    /// Reads `# sparkfix: ignore[a, b]` or `# sparkfix: ignore-file`, also after another pragma.
    pub fn parse(comment: &'a str) -> Option<Self> {
        comment.find("sparkfix:")?;
        let rest =
            comment.split('#').find_map(|part| part.trim_start().strip_prefix("sparkfix:"))?;
        let rest = rest.trim_start().strip_prefix("ignore")?;
        let after_file = rest.strip_prefix("-file");
        let rest = after_file.unwrap_or(rest);
        let names = match rest.trim_start().strip_prefix('[') {
            Some(list) => list.split_once(']')?.0.split(',').map(str::trim).collect(),
            None if rest.is_empty() || rest.starts_with(char::is_whitespace) => Vec::new(),
            None => return None,
        };
        Some(Self { is_for_file: after_file.is_some(), names })
    }

    fn covers(&self, card: &Card) -> bool {
        self.names.is_empty()
            || self.names.iter().any(|it| *it == card.name || *it == card.category)
    }
}

#[derive(Default)]
pub struct Suppressions<'a> {
    whole_file: Vec<Directive<'a>>,
    /// By logical line, in order.
    by_line: Vec<(TextRange, Directive<'a>)>,
    frozen: Vec<TextRange>,
}

impl<'a> Suppressions<'a> {
    pub fn of(tree: &Tree<'a>) -> Self {
        let mut this = Self::default();
        let mut off = None;
        for &comment in tree.comments.iter().filter(|it| tree.source(it).contains(':')) {
            let line = || tree.logical_line(comment.start()).cover(comment);
            match Directive::parse(tree.source(comment)) {
                Some(directive) if directive.is_for_file => this.whole_file.push(directive),
                Some(directive) => this.by_line.push((line(), directive)),
                None => {}
            }
            match SuppressionKind::from_comment(tree.source(comment)) {
                Some(SuppressionKind::Off) => off = off.or(Some(comment.start())),
                Some(SuppressionKind::On) => {
                    this.frozen.extend(off.take().map(|it| TextRange::new(it, comment.end())))
                }
                Some(SuppressionKind::Skip) => this.frozen.push(line()),
                None => {}
            }
        }
        this.frozen.extend(off.map(|start| TextRange::new(start, TextSize::of(tree.text))));
        this.frozen
            .extend(tree.program.cells.iter().filter(|it| it.is_parameters).map(|it| it.range));
        this
    }

    fn on(&self, range: TextRange) -> impl Iterator<Item = &Directive<'a>> {
        let first = self.by_line.partition_point(|(line, _)| line.end() < range.start());
        self.by_line[first..]
            .iter()
            .take_while(move |(line, _)| line.start() <= range.end())
            .map(|(_, it)| it)
    }

    pub fn hides(&self, tree: &Tree, card: &Card, finding: TextRange) -> bool {
        card.asks_for_reason && tree.is_commented(finding.start())
            || self
                .whole_file
                .iter()
                .chain(self.on(TextRange::empty(finding.start())))
                .any(|it| it.covers(card))
    }

    pub fn is_frozen(&self, range: TextRange) -> bool {
        self.frozen.iter().any(|it| it.start() < range.end() && range.start() < it.end())
    }

    pub fn permit(&self, fix: &Fix, phase: Phase) -> Attempt {
        for edit in &fix.edits {
            require(
                !self.is_frozen(edit.range),
                "`# fmt: off`, `# fmt: skip` or a parameters cell protects the code",
            )?;
            let moves_code = edit.draft_at.is_some()
                && (edit.shared_rank.is_none() || !edit.range.is_empty())
                && phase != Phase::Layout;
            require(
                !moves_code || self.on(edit.range).next().is_none(),
                "code would move away from its suppression comment",
            )?;
        }
        Ok(())
    }
}

/// Every name in a suppression comment, with its line.
pub fn named_in(tree: &Tree) -> Vec<(usize, String)> {
    let directives = tree
        .comments
        .iter()
        .filter_map(|it| Some((it.start(), Directive::parse(tree.source(it))?)));
    directives
        .flat_map(|(at, it)| {
            it.names.into_iter().map(move |name| (tree.program.line_of(at), name.to_string()))
        })
        .collect()
}
