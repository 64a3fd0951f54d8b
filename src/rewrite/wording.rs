//! Words for new names, taken from the names that the code already has.

use itertools::Itertools;
use ruff_python_ast::{Expr, ExprAttribute, Operator, Stmt};

use crate::semantic::{Env, Model, Value};
use crate::spark::{Ty, Work};
use crate::syntax::{MethodCall, NodeId, id, string};

/// Words that say only that something is a DataFrame, or one of several.
const FILLER: &str = "df dfs sdf ddf pdf dyf dataframe frame spark tmp temp self cls tbl";

/// Names that say nothing about their rows.
const VAGUE: &str = "data dataset result results res out output input new old final table path \
    file name main run process transform init call execute left right side other joined merged \
    filtered raw ret my session column columns names condition simple base full all sorted the it \
    prep union combined zip row col rn aux csv tsv json parquet array struct filter alias exploded";

/// Verbs that open a function's name and are not part of its subject.
const VERBS: &str = "get load read create build make add with compute calculate calc extract \
    parse process prepare generate transform clean apply from to fetch test write save run filter \
    select find convert annotate explode import initialize update merge join check validate map \
    normalise normalize aggregate format fill";

/// Words after which a name goes on to say what was done to its subject.
const LINKS: &str = "with without by after for from in per and w to";

/// Functions whose result is still their column, for the purpose of a name.
const TRANSPARENT: &str = "lower upper trim ltrim rtrim abs round to_date to_timestamp coalesce";

fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|it| it == word)
}

/// Whether a function tidies a value and leaves its meaning.
pub fn is_tidying(function: &str) -> bool {
    is_among(TRANSPARENT, function) || is_among("regexp_replace translate initcap", function)
}

/// The lower-case words of an identifier or a phrase: `orderID` is `order`, `id`.
pub fn words(text: &str) -> Vec<String> {
    let chars: Vec<char> = text.chars().collect();
    let mut spaced = String::with_capacity(text.len() + 4);
    for (at, &c) in chars.iter().enumerate() {
        let before = at.checked_sub(1).map(|at| chars[at]);
        let ends_acronym = before.is_some_and(char::is_uppercase)
            && chars.get(at + 1).is_some_and(|next| next.is_lowercase())
            && chars.get(at + 2).is_some_and(|next| next.is_lowercase());
        if c.is_uppercase() && (before.is_some_and(char::is_lowercase) || ends_acronym) {
            spaced.push(' ');
        }
        spaced.extend(if c.is_alphanumeric() { c.to_lowercase() } else { ' '.to_lowercase() });
    }
    spaced.split_whitespace().map(String::from).collect()
}

pub fn snake(text: &str) -> String {
    words(text).join("_")
}

/// A column's name as words of a variable's: `a.dueOn` is `due_on`.
pub fn column_words(path: &str) -> Option<String> {
    let name = snake(path.rsplit('.').next()?);
    name.contains(char::is_alphabetic).then_some(name)
}

/// The words of a name without those that say nothing, or nothing if no others remain.
pub fn telling(name: &str) -> Option<String> {
    let words = words(name);
    let is_filler = |word: &str| {
        let stem = word.trim_end_matches(|c: char| c.is_ascii_digit());
        stem.is_empty() || is_among(FILLER, stem) || stem.starts_with("tmp")
    };
    let kept = words.iter().filter(|word| !is_filler(word)).collect_vec();
    let is_vague = |word: &&String| {
        let stem = word.trim_end_matches(|c: char| c.is_ascii_digit());
        stem.chars().count() < 2 || is_among(VAGUE, stem)
    };
    (!kept.iter().all(is_vague)).then(|| kept.iter().join("_"))
}

/// What a name is about, without what was done to it: `loans_with_fine_df` is `loans`.
pub fn subject(name: &str) -> Option<String> {
    let name = telling(name)?;
    let is_done = |word: &&str| {
        word.len() > 5 && word.ends_with("ed")
            || is_among("raw unique data table final input output", word)
    };
    let head = name.split('_').take_while(|word| !is_among(LINKS, word));
    telling(&head.filter(|word| !is_done(word)).join("_"))
}

/// The subject of a function's name: `load_active_members` is `active_members`.
pub fn object_of(function: &str) -> Option<String> {
    let words = words(function);
    let verbs = words.iter().take_while(|word| is_among(VERBS, word)).count();
    // An unknown first word is as likely a verb, unless the name ends as a list of things does.
    let is_noun = verbs > 0 || words.len() == 1 && words[0].ends_with('s');
    subject(&words[verbs..].join("_")).filter(|_| is_noun)
}

/// What a variable that holds a column's name calls the column: `price_col` gives `price`.
fn without_place(variable: &str) -> Option<String> {
    let is_place = |word: &&String| is_among("col cols column columns name field colname", word);
    telling(&words(variable).iter().filter(|word| !is_place(word)).join("_"))
}

pub fn plural(name: &str) -> String {
    match name.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e', 'o']) => format!("{stem}ies"),
        _ if name.ends_with("ss") || name.ends_with(['x', 'h']) => format!("{name}es"),
        _ if name.ends_with('s') => name.to_string(),
        _ => format!("{name}s"),
    }
}

fn stems(name: &str) -> impl DoubleEndedIterator<Item = &str> {
    name.split('_').map(|it| it.trim_end_matches(char::is_numeric)).filter(|it| !it.is_empty())
}

/// The first run of words that two or more names all have: `bin` of `start_bin` and `n_bins`.
pub fn shared_words(names: &[String]) -> Option<String> {
    let (first, others) = names.split_first().filter(|(_, it)| !it.is_empty())?;
    let is_shared = |word: &&str| {
        let is_it = |other: &str| other.trim_end_matches('s') == word.trim_end_matches('s');
        others.iter().all(|it| stems(it).any(is_it))
    };
    let run = stems(first).skip_while(|it| !is_shared(it)).take_while(is_shared).join("_");
    telling(&run).filter(|it| {
        it.len() > 2 && !is_among("has num max min sum avg prev next first last list", it)
    })
}

/// One name for several columns of a kind: `bins`, or `price` for `price` and `price_lag`.
pub fn family(names: &[String]) -> Option<String> {
    let shared = shared_words(names)?;
    let is_head = |name: &String| plural(&stems(name).join("_")).ends_with(&plural(&shared));
    match names.contains(&shared) {
        true => Some(shared),
        false => names.iter().all(is_head).then(|| plural(&shared)),
    }
}

impl<'a> Model<'a> {
    /// The words for a column that is given by name, by alias, or by a variable that holds its name.
    pub fn column_label(&self, column: &'a Expr) -> Option<String> {
        let words = match (self.output_name(column), self.column_key(column).unwrap_or(column)) {
            (Some(name), _) => column_words(&name)?,
            (None, Expr::Name(it)) => without_place(&it.id)?,
            (None, Expr::Attribute(it)) => without_place(&it.attr)?,
            (None, _) => {
                let alias = self.spark_call(column).filter(|it| it.is(Ty::Column, "alias"))?;
                self.column_label(alias.arguments.args.first()?)?
            }
        };
        telling(&words).filter(|it| it.len() > 2 || it == "id").map(|_| words)
    }

    /// What the frame `expr` holds, from its variable, its table or its function.
    pub fn subject_of(&self, expr: &'a Expr) -> Option<String> {
        self.ancestry(expr)
            .take(24)
            .take_while(|it| !matches!(self.ty(it), Ty::Session | Ty::Reader | Ty::StreamReader))
            .find_map(|link| match link {
                Expr::Name(name) if self.ty(link) != Ty::Session && !self.is_module(&name.id) => {
                    subject(&name.id)
                }
                Expr::Attribute(it) if self.ty(link) == Ty::DataFrame => {
                    subject(&it.attr).or_else(|| self.wrapper_of(it))
                }
                Expr::Subscript(it) => subject(&self.string_value(&it.slice)?),
                Expr::Call(call) => match self.spark_call(link) {
                    Some(read) if read.member.work == Work::Read => {
                        let parameters = ["table", "tableName", "path", "name", "data"];
                        self.source_name(parameters.iter().find_map(|it| read.argument(it))?)
                    }
                    Some(_) => None,
                    None if self.function_call(link).is_some() => {
                        self.subject_of(call.arguments.args.first()?)
                    }
                    None if MethodCall::of(link).is_some_and(|it| it.name == "toDF") => None,
                    None => object_of(self.source(&*call.func).rsplit('.').next()?).or_else(|| {
                        self.source_name(call.arguments.args.first().filter(|it| {
                            self.ty(it) == Ty::Plain || self.ty(it) == Ty::DataFrame
                        })?)
                    }),
                },
                _ => None,
            })
    }

    /// `self.df` holds what its class is named after, unless that is a doer or a job.
    fn wrapper_of(&self, frame: &ExprAttribute) -> Option<String> {
        let mut around = self.ancestors(id(&*frame.value));
        let class = around.find_map(|it| it.stmt()?.as_class_def_stmt())?;
        let is_doer = ["er", "or", "Job", "Step", "Task", "Pipeline", "Test", "ion", "ing"];
        let is_own = self.source(&*frame.value) == "self" && frame.attr.trim_matches('_') == "df";
        subject(&class.name)
            .filter(|_| is_own && !is_doer.iter().any(|it| class.name.ends_with(it)))
    }

    /// The name in a table, a path, or the variable that holds one.
    fn source_name(&self, source: &'a Expr) -> Option<String> {
        const PLACES: &str =
            "path paths file files dir folder table name uri url location filename";
        let name = match self.evaluate(source, &Env::default()) {
            Value::Text(text) => {
                let text = text.to_string();
                let is_path = text.contains('/');
                let last =
                    text.split('/').rfind(|part| !part.is_empty() && !part.contains(['*', '=']))?;
                let mut parts = last.split('.');
                let has_extension = [".csv", ".json", ".parquet", ".txt", ".tsv"]
                    .iter()
                    .any(|it| last.contains(it));
                let part = if is_path || has_extension { parts.next() } else { parts.next_back() }?;
                part.split(['{', '}']).step_by(2).join("_")
            }
            _ => match source {
                Expr::Name(name) if self.ty(source) != Ty::Session => name.id.to_string(),
                Expr::Attribute(it) if self.ty(source) != Ty::Session => it.attr.to_string(),
                _ => return None,
            },
        };
        subject(&words(&name).iter().filter(|word| !is_among(PLACES, word)).join("_"))
    }

    /// The name that the statement around `node` assigns to.
    pub fn target_name(&self, node: NodeId) -> Option<&'a str> {
        let target = match self.statement(node) {
            Stmt::Assign(assign) => &assign.targets[0],
            Stmt::AnnAssign(assign) => &assign.target,
            _ => return None,
        };
        match target {
            Expr::Name(name) => Some(&name.id),
            Expr::Attribute(attribute) => Some(&attribute.attr),
            _ => None,
        }
    }

    /// The words for what an expression measures: `F.length("postcode")` is `postcode_length`.
    pub fn measure_of(&self, column: &'a Expr) -> Option<String> {
        if let Some(call) = self.spark_call(column) {
            return match call.member.name {
                "cast" | "over" => self.measure_of(call.receiver),
                "getItem" | "getField" => column_words(string(call.arguments.args.first()?)?),
                "substr" => Some(format!("{}_part", self.measure_of(call.receiver)?)),
                _ => None,
            };
        }
        if let Some((function, arguments)) =
            self.function_call(column).filter(|(it, _)| !it.is_col())
        {
            let operand = arguments
                .args
                .first()
                .and_then(|it| string(it).map_or_else(|| self.measure_of(it), column_words));
            return match function.name {
                name if is_among(TRANSPARENT, name) => operand,
                "datediff" | "date_diff" => Some("days_between".to_string()),
                "months_between" | "row_number" | "rank" | "dense_rank" => {
                    Some(function.name.to_string())
                }
                "count" if operand.is_none() => Some("row_count".to_string()),
                "substring" => Some(format!("{}_part", operand?)),
                "length" | "size" | "year" | "month" | "hour" | "quarter" | "dayofweek"
                | "count" | "sum" | "avg" | "levenshtein" => {
                    Some(format!("{}_{}", operand?, function.name))
                }
                _ => None,
            };
        }
        match column {
            Expr::Name(name) => {
                telling(name.id.trim_end_matches("_col").trim_end_matches("_column"))
                    .filter(|it| !matches!(&**it, "col" | "column"))
            }
            Expr::Attribute(it) => column_words(&it.attr),
            Expr::Subscript(it) if string(&it.slice).is_some() => column_words(string(&it.slice)?),
            Expr::BinOp(it) if it.op == Operator::Div && self.ty(&it.right) == Ty::Column => {
                Some(format!("{}_ratio", self.measure_of(&it.left)?))
            }
            Expr::BinOp(it) if it.op == Operator::Sub && self.ty(&it.right) == Ty::Column => {
                Some(format!("{}_difference", self.measure_of(&it.left)?))
            }
            Expr::BinOp(_) => None,
            _ => self.main_column(column),
        }
    }

    /// The one column that an expression is about, as words: `F.lower(F.col("dueOn"))` is `due_on`.
    pub fn main_column(&self, expr: &'a Expr) -> Option<String> {
        let columns = self.reads(expr, &Env::default()).columns;
        let name = columns.iter().map(|(name, _)| name).all_equal_value().ok()?;
        match name.as_hole() {
            Some(variable) if ruff_python_stdlib::identifiers::is_identifier(variable) => {
                without_place(variable)
            }
            _ => column_words(&name.literal()?),
        }
    }
}
