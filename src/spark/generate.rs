//! Part of the build script: turns the tables in this folder into ids and static data, so that a
//! misspelt method is a compile error and nothing is parsed at start-up.

use std::collections::BTreeMap;

pub fn functions() -> String {
    let table: Vec<_> = rows(include_str!("functions.txt")).collect();
    let (mut entries, mut ids) = (String::new(), String::new());
    for (index, row) in table.iter().enumerate() {
        let [name, same, since, class, star, result, parameters @ ..] = &row[..] else {
            panic!("a short row in functions.txt: {row:?}")
        };
        let id = table.iter().position(|other| other[0] == *same).unwrap_or(index);
        if id == index {
            ids += &format!("pub const {}: Func = Func({id});\n", constant(name));
        }
        entries += &format!(
            "Function {{ id: Func({id}), name: {name:?}, since: {}, class: Class::{}, starred: {}, \
            result: {:?}, signature: {} }},\n",
            version(since),
            capitalised(class),
            versions(star),
            Some(result).filter(|result| **result != "?"),
            signature(parameters),
        );
    }
    let leaks = rows(include_str!("star_leaks.txt"));
    let leaks: String =
        leaks.map(|row| format!("({:?}, {}),\n", row[0], versions(row[1]))).collect();
    format!(
        "static FUNCTIONS: &[Function] = &[{entries}];\n\
        static STAR_LEAKS: &[(&str, Versions)] = &[{leaks}];\n\
        #[allow(dead_code)] pub mod func {{ use super::Func; {ids} }}"
    )
}

pub fn members() -> String {
    let signatures: BTreeMap<_, _> =
        rows(include_str!("signatures.txt")).map(|row| (row[0], row)).collect();
    let (mut entries, mut ids) = (Vec::new(), BTreeMap::<String, String>::new());
    let mut class = "";
    for row in rows(include_str!("members.txt")) {
        let [names, result, work] = row[..] else {
            class = row[0].strip_suffix(':').expect("a row of members.txt has three words");
            continue;
        };
        for synonyms in names.split(',') {
            let id = entries.len();
            for marked in synonyms.split('|') {
                let name = marked.trim_matches(['.', '!', '~']);
                if id == entries.len() && class != "Pyspark" {
                    let module = constant(class.trim_start_matches("Data")).to_lowercase();
                    *ids.entry(module).or_default() +=
                        &format!("pub const {}: Method = Method({id});\n", constant(name));
                }
                let known = signatures.get(&*format!("{class}.{name}"));
                entries.push(format!(
                    "Member {{ id: Method({id}), name: {name:?}, on: Kind::{class}, \
                    result: Kind::{result}, work: Work::{}, is_property: {}, is_spark_only: {}, \
                    is_pure: {}, since: {}, signature: {} }},\n",
                    capitalised(&work.replace('-', "none")),
                    marked.starts_with('.'),
                    marked.contains('!'),
                    !marked.contains('~') && !matches!(work, "action" | "custom"),
                    version(known.map_or("0.0", |row| row[1])),
                    signature(known.map_or(&["name!"], |row| &row[2..])),
                ));
            }
        }
    }
    let modules = ids.iter().map(|(module, ids)| {
        format!("#[allow(dead_code)] pub mod {module} {{ use super::Method; {ids} }}\n")
    });
    format!("static MEMBERS: &[Member] = &[{}];\n{}", entries.concat(), String::from_iter(modules))
}

fn rows(table: &str) -> impl Iterator<Item = Vec<&str>> {
    let lines = table.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    lines.map(|line| line.split_whitespace().collect())
}

fn signature(parameters: &[&str]) -> String {
    let parameters = parameters.iter().map(|word| {
        let (marked, since) = word.split_once('@').unwrap_or((word, "0.0"));
        let accepts = match marked.chars().last() {
            Some('=') => "ColumnOrValue",
            Some('!') => "Plain",
            _ => "ColumnOrName",
        };
        format!(
            "Parameter {{ name: {:?}, accepts: Accepts::{accepts}, repeats: {}, since: {} }},",
            marked.trim_matches(['*', '=', '!']),
            marked.starts_with('*'),
            version(since),
        )
    });
    format!("Signature(&[{}])", String::from_iter(parameters))
}

fn version(text: &str) -> String {
    format!("Version({})", text.replace('.', ", "))
}

/// `3.1-3.5`, `3.1-` for all later ones too, or `-` for none.
fn versions(text: &str) -> String {
    let (first, last) = text.split_once('-').expect("a range of versions has a dash");
    let [first, last] = [first, last].map(|end| if end.is_empty() { "255.0" } else { end });
    format!("Versions({}, {})", version(first), version(last))
}

fn capitalised(word: &str) -> String {
    word[..1].to_uppercase() + &word[1..]
}

/// `withColumn` gives `WITH_COLUMN`.
fn constant(name: &str) -> String {
    let before = std::iter::once('_').chain(name.chars());
    let letters = before.zip(name.chars()).flat_map(|(before, letter)| {
        let is_hump = before.is_lowercase() && letter.is_uppercase();
        is_hump.then_some('_').into_iter().chain([letter.to_ascii_uppercase()])
    });
    letters.collect()
}
