//! What magics and directives say of a cell: its language, whether it runs, and what it clears.

use std::hash::BuildHasher;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};
use rustc_hash::FxBuildHasher;

use super::{Format, Role, Slot, program};

/// After any of these, a notebook's variables may be gone.
const RESTARTS: &str = "restartPython %restart_python %pip %conda %uv %reset %stop_session %reconnect \
    %%configure %%cleanup %%delete session.stop( do_shutdown( os._exit( os.kill( get_ipython().reset( ip.reset( shell.reset( \
    magic('reset magic(\"reset";

const PYTHON: &[&str] = &["python", "py", "pyspark", "ipyspark", "ipython"];
/// Their body runs once, in the notebook's own namespace.
const WRAPPERS: &[&str] = &["time", "capture", "pretty"];
const LANGUAGES: &[&str] = &[
    "md",
    "md-sandbox",
    "markdown",
    "sql",
    "sparksql",
    "scala",
    "r",
    "R",
    "sparkr",
    "csharp",
    "sh",
    "bash",
    "fs",
    "html",
    "javascript",
];
const COMMANDS: &[&str] = &["run", "pip", "conda", "uv", "configure"];

/// How a cell is to be read.
pub(super) struct Reading<'t> {
    pub role: Role,
    /// The length of the lines that end with its cell magic, if the Python starts below them.
    pub head: usize,
    /// Cells share variables only within one interpreter. The kernel's own has no name.
    pub interpreter: &'t str,
}

/// `spark` is the interpreter of `%%spark` in this notebook, if that is Python.
pub(super) fn read<'t>(
    slot: &Slot,
    code: &'t str,
    format: Format,
    spark: Option<&'static str>,
) -> Reading<'t> {
    let plain = |role: Role| Reading { role, head: 0, interpreter: "" };
    if slot.number.is_none() || matches!(slot.role, Role::Opaque(Some(_))) {
        return plain(slot.role.clone());
    }
    if directives(code).any(|it| it.replace(' ', "").eq_ignore_ascii_case("eval:false")) {
        return plain(Role::unread("is marked `eval: false`"));
    }
    let mut lines = code.split_inclusive('\n');
    let is_padding = |line: &&str| line.trim().is_empty() || directive(line).is_some();
    let above: usize = lines.clone().take_while(is_padding).map(str::len).sum();
    let line = lines.find(|line| !is_padding(line)).unwrap_or_default();
    let commented = commented_magic(line).filter(|_| format == Format::Jupytext);
    let mut parts = commented.filter(|it| it.starts_with("%%")).unwrap_or(line).split_whitespace();
    let Some(magic) = parts.next().filter(|word| word.starts_with('%')) else {
        return plain(slot.role.clone());
    };
    // Zeppelin puts an interpreter's group before its name, and properties after it.
    let interpreter = magic.trim_start_matches('%').split('(').next().unwrap_or_default();
    let name = interpreter.rsplit('.').next().unwrap_or_default();
    let options: Vec<_> = parts.collect();
    let is_for_cell = magic.starts_with("%%");
    let own = if slot.role == Role::Foreign { Role::Python } else { slot.role.clone() };
    let body = |role, interpreter| Reading { role, head: above + line.len(), interpreter };
    let is_line_of_python = || {
        let has_more = !options.is_empty() && code[above + line.len()..].trim() != "";
        !is_for_cell && has_more && program::cell_error(code).is_none()
    };
    match name {
        _ if PYTHON.contains(&name) && !is_for_cell && !options.is_empty() => {
            plain(Role::unread(format!("has code on the line of `{magic}`")))
        }
        _ if PYTHON.contains(&name) && format == Format::Zeppelin => {
            body(own, interpreter.trim_start_matches("spark."))
        }
        _ if format == Format::Zeppelin => plain(Role::Foreign),
        // In Jupyter, `%%python` starts another process.
        _ if PYTHON.contains(&name) && magic != "%%python" => body(own, ""),
        _ if is_for_cell && WRAPPERS.contains(&name) => body(slot.role.clone(), ""),
        "spark" if is_for_cell => match option(&options, ["-c", "--context"]) {
            None | Some("spark") if let Some(livy) = spark => {
                body(own, option(&options, ["-s", "--session"]).unwrap_or(livy))
            }
            _ => plain(Role::Foreign),
        },
        "skip" => plain(Role::unread("is marked not to run")),
        "run" | "sql" if slot.encoding.margin() == 0 && is_line_of_python() => {
            plain(slot.role.clone())
        }
        _ if LANGUAGES.contains(&name) => plain(Role::Foreign),
        _ if is_for_cell || name == "run" || slot.encoding.margin() > 0 => {
            let is_command = COMMANDS.contains(&name);
            plain(Role::Opaque((!is_command).then(|| format!("is under `{magic}`"))))
        }
        _ => plain(slot.role.clone()),
    }
}

/// Whether a cell of another language is Spark's SQL. In plain Jupyter, `%%sql` is any database's.
pub(super) fn is_spark_sql(code: &str, format: Format, file: &str) -> bool {
    let is_spark = || {
        !matches!(format, Format::Jupyter | Format::Jupytext)
            || ["vnd.databricks", "synapse_pyspark", "\"pysparkkernel\""]
                .iter()
                .any(|it| file.contains(it))
    };
    let first = code.lines().find(|it| !it.trim().is_empty() && !it.starts_with('#'));
    match first.and_then(|it| it.split_whitespace().next()) {
        Some("%%sparksql" | "%spark.sql") => true,
        Some("%sql" | "%%sql") => is_spark(),
        _ => false,
    }
}

fn option<'t>(words: &[&'t str], names: [&str; 2]) -> Option<&'t str> {
    words.iter().skip_while(|word| !names.contains(word)).nth(1).copied()
}

/// Where `%%spark` runs Python. It is Scala beside `%%pyspark`, and in a Livy session of that language.
pub(super) fn spark_interpreter(text: &str, format: Format) -> Option<&'static str> {
    let signs = ["%%pyspark", "-l scala", "--language scala", "\"sparkkernel\""];
    let is_scala = matches!(format, Format::Synapse | Format::Fabric)
        || signs.iter().any(|it| text.contains(it));
    (!is_scala).then_some(if text.contains("\"pysparkkernel\"") { "" } else { "spark" })
}

/// What follows the `#|` of nbdev and Quarto.
fn directive(line: &str) -> Option<&str> {
    line.strip_prefix("#|").or_else(|| line.strip_prefix("# |")).map(str::trim)
}

fn directives(code: &str) -> impl Iterator<Item = &str> {
    let top = code.lines().take_while(|line| line.is_empty() || line.starts_with(['#', '%']));
    top.filter_map(directive)
}

/// Stands for the module that nbdev copies the cell into, where it sees only the other cells that go there.
pub(super) fn exported_to(code: &str) -> Option<u64> {
    let export = directives(code).find(|it| it.starts_with("export"));
    let export = export.or_else(|| code.lines().next().filter(|it| it.starts_with("#export")))?;
    Some(FxBuildHasher.hash_one(export.split_whitespace().nth(1)))
}

/// The magic or shell command that a line holds as a comment, as Jupytext and Databricks save them.
pub fn commented_magic(line: &str) -> Option<&str> {
    let text = line.trim().strip_prefix("# ")?;
    let text = text.strip_prefix("MAGIC ").unwrap_or(text);
    let value = match text.split_once(" = ") {
        Some((target, value)) if target.chars().all(super::is_word) => value,
        _ => text,
    };
    let command = value.strip_prefix(['%', '!'])?.trim_start_matches('%');
    command.starts_with(|c: char| c.is_ascii_alphabetic() || "./${".contains(c)).then_some(text)
}

/// Those of a cell, each with the lines that continue it.
pub(super) fn commented_magics(code: &str) -> Vec<&str> {
    let may_have = |at: usize| code[..at].ends_with(' ');
    if !memchr::memchr2_iter(b'%', b'!', code.as_bytes()).any(may_have) {
        return Vec::new();
    }
    let mut continues = false;
    let magics = code.lines().filter_map(|line| {
        let magic = if continues { Some(line) } else { commented_magic(line) };
        continues = magic.is_some_and(|it| it.ends_with('\\'));
        magic
    });
    magics.collect()
}

/// Whether a platform reads the comment where it stands, so that no code may go above it.
pub fn is_anchored(comment: &str) -> bool {
    let text = comment.trim_start_matches(['#', ' ']).trim_end();
    let starts = ["@title", "@markdown", "///", "DBTITLE", "default_exp "];
    starts.iter().any(|it| text.starts_with(it))
        // A row of a table has more bars than a directive.
|| text.strip_prefix('|').is_some_and(|rest| !rest.contains('|')) || matches!(text, "export" | "exporti" | "exports" | "hide")
        || commented_magic(comment).is_some()
}

/// How many times the code may clear the notebook's variables.
pub fn restarts_in(code: &str) -> usize {
    static WORDS: LazyLock<AhoCorasick> = LazyLock::new(|| {
        let words =
            RESTARTS.split(' ').chain(["%spark cleanup", "%spark delete", "reset -f", "reset -s"]);
        let built = AhoCorasick::builder().match_kind(MatchKind::LeftmostFirst).build(words);
        built.expect("the words are few")
    });
    WORDS.find_iter(code).count()
}
