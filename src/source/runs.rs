//! The notebooks and scripts that `%run` names.

use itertools::Itertools;

use super::is_word;

/// For each `%run`, its path, with any arguments after it unless the path is quoted. The path may
/// stand on the next line.
pub(super) fn targets(code: &str) -> impl Iterator<Item = String> {
    // IPython also takes it after `%time`, and without its `%`.
    let typed = memchr::memmem::find_iter(code.as_bytes(), "run").filter_map(|at| {
        let after = code[at + "run".len()..].strip_prefix(char::is_whitespace)?;
        let is_command = match code[..at].rsplit('\n').next()?.trim_start() {
            "" => after.lines().next()?.split_whitespace().any(is_script),
            before => before == "%" || before.starts_with('%') && before.ends_with(" %"),
        };
        is_command.then_some(after)
    });
    let notes = code.contains("z.runNote(").then_some("$note");
    // A notebook that was exported as a script has `run_line_magic('run', 'lib.py')`.
    let called = memchr::memmem::find_iter(code.as_bytes(), "magic(").filter_map(|at| {
        let call = code[at + "magic(".len()..].strip_prefix(['"', '\''])?.strip_prefix("run")?;
        match call.strip_prefix(['"', '\'']) {
            None => call.strip_prefix(' ')?.split(['"', '\'']).next(),
            Some(rest) => {
                let rest = rest.trim_start_matches([',', ' ']);
                let text = rest.trim_start_matches('f').strip_prefix(['"', '\'']);
                text.map_or(Some("$path"), |it| it.split(['"', '\'']).next())
            }
        }
    });
    typed.chain(called).chain(notes).filter_map(target)
}

fn is_script(word: &str) -> bool {
    word.ends_with(".py") || word.ends_with(".ipynb")
}

fn target(arguments: &str) -> Option<String> {
    let (mut rest, mut is_module) = (arguments.trim_start(), false);
    while let Some((word, after)) = rest.split_once(char::is_whitespace)
        && (word.starts_with('-')
            || word == "\\"
            || word.parse::<u32>().is_ok() && rest != arguments.trim_start())
    {
        (rest, is_module) = (after.trim_start(), is_module || word == "-m");
    }
    let path = match rest.chars().next()? {
        quote @ ('"' | '\'') => rest[1..].split(quote).next()?,
        _ => rest.lines().next()?.trim(),
    };
    Some(if is_module {
        path.replace('.', "/")
    } else {
        path.replace("\\ ", " ").replace('\\', "/")
    })
}

/// The paths that a target may be, longest first, since a space may be in the path or end it.
/// A `*` stands for each variable.
pub fn run_paths(target: &str) -> Vec<String> {
    let (mut text, mut letters) = (String::new(), target.chars().peekable());
    while let Some(letter) = letters.next() {
        match letter {
            '{' => drop(letters.find(|it| *it == '}')),
            '$' => letters.peeking_take_while(|it| is_word(*it)).for_each(drop),
            _ => {}
        }
        text.push(if "{$".contains(letter) { '*' } else { letter });
    }
    let ends = text.match_indices([' ', '\t', '#', ';']).map(|(at, _)| at).chain([text.len()]);
    // After an option that takes a value, a later word is the path.
    let later = text.split_whitespace().skip(1).filter(|word| is_script(word));
    ends.map(|end| &text[..end])
        .collect_vec()
        .into_iter()
        .rev()
        .chain(later)
        .map(String::from)
        .collect()
}
