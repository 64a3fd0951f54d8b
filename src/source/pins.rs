//! What a notebook or a script says of the Spark that it runs on.

use memchr::memmem;

#[derive(Clone)]
pub enum Pin {
    Spark(String),
    Glue(String),
    /// A package that it installs, as pip or conda spell it.
    Requirement(String),
}

/// Whether a file is worth opening for its pins.
pub fn may_pin(text: &str) -> bool {
    let has = |word: &str| memmem::find(text.as_bytes(), word.as_bytes()).is_some();
    has("glue_version") || has("sparkVersion") || has("pyspark=") && has("install")
}

pub(super) fn pins(code: &str) -> Vec<Pin> {
    let lines_with = |word: &'static str| {
        memmem::find_iter(code.as_bytes(), word).map(move |at| {
            (code[..at].rsplit('\n').next().unwrap_or_default(), &code[at + word.len()..])
        })
    };
    let glue = lines_with("glue_version").filter(|_| code.contains('%')).filter_map(|(_, rest)| {
        let mut parts = rest.lines().next()?.split([' ', '"', '\'', ':', ',', '}']);
        Some(Pin::Glue(parts.find(|part| !part.is_empty())?.to_string()))
    });
    let is_command = |before: &str| before.trim_start_matches([' ', '#']).starts_with(['%', '!']);
    let commands = lines_with(" install ").filter(|(before, _)| is_command(before));
    let installed = commands.flat_map(|(_, rest)| {
        shlex::split(rest.replace("\\\n", " ").lines().next().unwrap_or_default())
            .unwrap_or_default()
    });
    // The requirements of a `# /// script` block are its quoted words.
    let blocks = lines_with("# /// script").filter_map(|(_, rest)| rest.split("# ///").next());
    let listed = blocks.flat_map(|block| block.split(['"', '\'']).map(String::from));
    glue.chain(installed.chain(listed).map(Pin::Requirement)).collect()
}
