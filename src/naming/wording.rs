//! Words for new names, taken from the names that the code already has.

use std::sync::LazyLock;

use itertools::Itertools;

use crate::source::{Vocabulary, vocabulary};

/// Words that say only that something is a DataFrame, or one of several.
static FILLER: Vocabulary = LazyLock::new(|| {
    vocabulary("df dfs rdd sdf ddf pdf dyf dataframe frame spark tmp temp self cls tbl udf expr")
});

/// Names that say nothing about their rows.
static VAGUE: Vocabulary = LazyLock::new(|| {
    vocabulary(
        "data dataset result results res out output input new old final table path \
    file name main run process transform init call execute left right side other joined merged \
    filtered raw ret my session column columns names condition simple base full all sorted the it \
    prep union combined zip row col rn aux csv tsv json parquet array struct filter alias exploded test to assign agg",
    )
});

/// Verbs that open a function's name and are not part of its subject.
static VERBS: Vocabulary = LazyLock::new(|| {
    vocabulary(
        "get load read create build make add with compute calculate calc extract \
    parse process prepare generate transform clean apply from to fetch test write save run filter \
    select find convert annotate explode import initialize update merge join check validate map \
    normalise normalize aggregate format fill",
    )
});

/// Words after which a name goes on to say what was done to its subject.
static LINKS: Vocabulary =
    LazyLock::new(|| vocabulary("with without by after for from in per and w to"));

static PLACES: Vocabulary = LazyLock::new(|| {
    vocabulary("path paths file files dir folder table name uri url location filename")
});

/// Words that many unrelated columns start with.
static MODIFIERS: Vocabulary =
    LazyLock::new(|| vocabulary("has num max min sum avg prev next first last list"));

pub fn is_flag(name: &str) -> bool {
    name.starts_with("is_") || name.starts_with("has_")
}

/// The lower-case words of an identifier or a phrase, joined: `orderID` is `order_id`.
pub fn snake(text: &str) -> String {
    let (mut name, mut before) = (String::with_capacity(text.len() + 4), ' ');
    for (at, c) in text.char_indices() {
        let ends_acronym =
            || text[at..].chars().skip(1).take(2).filter(|it| it.is_lowercase()).count() == 2;
        let is_hump =
            c.is_uppercase() && (before.is_lowercase() || before.is_uppercase() && ends_acronym());
        if c.is_alphanumeric() {
            name.extend(
                ((is_hump || !before.is_alphanumeric()) && !name.is_empty()).then_some('_'),
            );
            if c.is_ascii() {
                name.push(c.to_ascii_lowercase())
            } else {
                name.extend(c.to_lowercase())
            }
        }
        before = c;
    }
    name
}

pub fn words(text: &str) -> Vec<String> {
    snake(text).split_terminator('_').map(String::from).collect()
}

/// The words of a name in snake case that `is_kept` accepts.
fn keeping(name: &str, is_kept: impl Fn(&str) -> bool) -> String {
    let mut kept = String::with_capacity(name.len());
    for word in name.split(['_']).filter(|it| is_kept(it)) {
        kept.extend([if kept.is_empty() { "" } else { "_" }, word]);
    }
    kept
}

/// A column's name as words of a variable's: `a.dueOn` is `due_on`.
pub fn column_words(path: &str) -> Option<String> {
    let name = snake(path.rsplit('.').next()?);
    name.contains(char::is_alphabetic).then(|| name.trim_start_matches("tmp_").to_string())
}

fn stem(word: &str) -> &str {
    word.trim_end_matches(char::is_numeric)
}

/// The words of a name without those that say nothing, or nothing if no others remain.
pub fn telling(name: &str) -> Option<String> {
    let is_filler =
        |stem: &str| stem.is_empty() || FILLER.contains(stem) || stem.starts_with("tmp");
    let kept = keeping(&snake(name), |it| !is_filler(stem(it)));
    let is_vague = |stem: &str| stem.chars().nth(1).is_none() || VAGUE.contains(stem);
    (!kept.split(['_']).map(stem).all(is_vague)).then_some(kept)
}

/// What a name is about, without what was done to it: `loans_with_fine_df` is `loans`.
pub fn subject(name: &str) -> Option<String> {
    let name = telling(name)?;
    let is_done = |word: &&str| {
        word.len() > 5 && word.ends_with("ed") && !matches!(*word, "hundred" | "pubmed" | "snomed")
            || matches!(
                *word,
                "raw"
                    | "unique"
                    | "data"
                    | "table"
                    | "final"
                    | "input"
                    | "output"
                    | "source"
                    | "clean"
            )
    };
    let layer = ["_bronze", "_silver", "_gold"].iter().find_map(|it| name.strip_suffix(it));
    let head = layer.unwrap_or(&name).split('_').take_while(|word| !LINKS.contains(word));
    let mut words = head.filter(|word| !is_done(word)).collect_vec();
    // The letter of `accounts_b` only tells it from its twin.
    words.pop_if(|it| it.len() == 1);
    telling(&words.join("_"))
}

/// The subject of a function's name: `load_active_members` is `active_members`.
pub fn object_of(function: &str) -> Option<String> {
    let name = snake(function);
    let object = name.split('_').skip_while(|word| VERBS.contains(word)).join("_");
    // An unknown first word is as likely a verb, unless the name ends as a list of things does.
    let is_noun = object != name || !name.contains('_') && name.ends_with('s');
    is_noun.then(|| subject(&object))?
}

/// Whether a function is named for what it adds to a frame, and not for the rows.
pub fn adds(verb: &str) -> bool {
    matches!(verb, "with" | "add" | "append" | "assign" | "compute" | "calculate" | "join")
}

/// What a variable that holds a column's name calls the column: `price_col` gives `price`.
pub(super) fn column_in(variable: &str) -> Option<String> {
    let is_place = |word: &str| {
        matches!(word, "col" | "cols" | "column" | "columns" | "name" | "field" | "colname")
    };
    // Digits inside a name are part of it: `dose_2_date`.
    let name = keeping(&snake(variable), |it| !is_place(it) && !FILLER.contains(it));
    telling(&name).map(|_| name).filter(|it| it.starts_with(char::is_alphabetic))
}

/// What a table, a file or the variable for one holds: `orders_path` gives `orders`.
pub(super) fn contents_of(place: &str) -> Option<String> {
    subject(&keeping(&snake(place), |it| !PLACES.contains(it)))
}

pub fn plural(name: &str) -> String {
    match name.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e', 'o']) => format!("{stem}ies"),
        _ if name.ends_with("ss") || name.ends_with(['x', 'h']) => format!("{name}es"),
        _ if name.ends_with('s') => name.to_string(),
        _ => format!("{name}s"),
    }
}

/// Leaves alone what may not be a plural: `status`, `analysis`.
pub fn singular(name: &str) -> String {
    let is_regular =
        !["ss", "us", "is", "ses", "xes", "hes", "ies"].iter().any(|it| name.ends_with(it));
    match (name.strip_suffix("ies"), name.strip_suffix('s')) {
        (Some(stem), _) if !name.ends_with("series") && !name.ends_with("movies") => {
            format!("{stem}y")
        }
        (_, Some(stem)) if is_regular => stem.to_string(),
        _ => name.to_string(),
    }
}

fn stems(name: &str) -> impl Iterator<Item = &str> {
    name.split('_').map(stem).filter(|it| !it.is_empty())
}

/// The first run of words that two or more names all have: `bin` of `start_bin` and `n_bins`.
pub fn shared_words(names: &[String]) -> Option<String> {
    let (first, others) = names.split_first().filter(|(_, it)| !it.is_empty())?;
    let is_shared = |word: &&str| {
        let is_it = |other: &str| other.trim_end_matches('s') == word.trim_end_matches('s');
        others.iter().all(|it| stems(it).any(is_it))
    };
    let run = stems(first)
        .skip_while(|it| !is_shared(it))
        .take_while(|it| it.len() > 1 && is_shared(it))
        .join("_");
    telling(&run).filter(|it| it.len() > 2 && !MODIFIERS.contains(it.as_str()))
}

/// One name for several columns of a kind: `bins`, or `price` for `price` and `price_lag`.
pub fn family(names: &[String]) -> Option<String> {
    if names.len() > 1 && names.iter().all(|it| is_flag(it)) {
        return Some("flags".into());
    }
    let shared = shared_words(names)?;
    let is_head = |name: &String| plural(&stems(name).join("_")).ends_with(&plural(&shared));
    match names.contains(&shared) {
        true => Some(shared),
        false if shared.ends_with("ed") => {
            Some(format!("{shared}_flags")).filter(|_| names.iter().all(is_head))
        }
        false => names.iter().all(is_head).then(|| plural(&shared)),
    }
}
