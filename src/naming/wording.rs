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

/// Words that make a name say what was done to its subject, or where that is kept.
static PROCESS: Vocabulary = LazyLock::new(|| {
    vocabulary(
        "with without by after before for from in per and to not non no raw final input output \
    source src target clean bronze silver gold staging stage step prep new old all base data table \
    result results left right join agg current previous prev next first last latest out unique",
    )
});

/// Words that do not say what is measured.
static FAINT: Vocabulary = LazyLock::new(|| {
    vocabulary(
        "idx index value val count cnt num number type code flag prev curr previous current date \
    description rank name row_number dense_rank size length diff key true false none null nan yes other unknown",
    )
});

/// Those of under four letters that any reader knows.
static SHORT_WORDS: Vocabulary = LazyLock::new(|| {
    vocabulary(
        "id at of on to in by is no per age day end key tax fee pay job row min max avg sum url zip \
    gap net low top sex map log lag run car bus gas use new old has set web ip bmi",
    )
});

/// Whether a word is one that describes rows: `paid`, `active`.
pub fn is_adjective(word: &str) -> bool {
    let irregular = "paid open active inactive valid invalid live current public private complete pending \
    overdue eligible available primary male female sold sent lost won late unpaid successful";
    word.len() > 4 && word.ends_with("ed") && !word.contains('_')
        || irregular.split(' ').contains(&word)
}

/// A name in snake case, if it is a few whole words that say something.
pub fn plain(name: &str) -> Option<String> {
    let is_word = |word: &str| {
        let has_vowel = word.contains(['a', 'e', 'i', 'o', 'u', 'y']) || !word.is_ascii();
        let is_whole = (4..=14).contains(&word.chars().count()) && has_vowel;
        SHORT_WORDS.contains(word) || is_whole && word.chars().all(char::is_alphabetic)
    };
    let is_plain =
        name.split('_').all(is_word) && name.split('_').count() <= 4 && !FAINT.contains(name);
    telling(name).filter(|it| is_plain && it == name)
}

/// The same for what a column measures, where a field's own short words, such as `sbp`, will do.
pub fn measure(name: &str) -> Option<String> {
    let is_scratch = |word: &str| {
        word.chars().count() > 14
            || word.starts_with(char::is_numeric)
            || ["col", "tmp", "temp", "chk", "var", "rownum"].iter().any(|it| stem(word) == *it)
    };
    let is_plain = name.len() > 2
        && !FAINT.contains(stem(name))
        && name.split('_').count() <= 5
        && !name.split('_').any(is_scratch);
    telling(name).filter(|it| is_plain && it == name)
}

/// The thing that a variable or a table is named after, if that is all that its name says.
pub fn noun(name: &str) -> Option<String> {
    let words = keeping(&snake(name), |word| !matches!(word, "df" | "sdf"));
    let is_thing =
        |word: &str| !PROCESS.contains(word) && !VAGUE.contains(word) && !word.ends_with("ed");
    plain(&words).filter(|it| it.split('_').count() <= 2 && it.split('_').all(is_thing))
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

/// What a variable that holds a column's name calls the column: `price_col` gives `price`.
pub(super) fn column_in(variable: &str) -> Option<String> {
    let is_place = |word: &str| {
        matches!(word, "col" | "cols" | "column" | "columns" | "name" | "field" | "colname")
    };
    // Digits inside a name are part of it: `dose_2_date`.
    let name = keeping(&snake(variable), |it| !is_place(it) && !FILLER.contains(it));
    telling(&name).map(|_| name).filter(|it| it.starts_with(char::is_alphabetic))
}

pub fn plural(name: &str) -> String {
    match name.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e', 'o']) => format!("{stem}ies"),
        _ if name.ends_with("ss") || name.ends_with(['x', 'h']) => format!("{name}es"),
        _ if name.ends_with('s') => name.to_string(),
        _ => format!("{name}s"),
    }
}
