//! The notebooks and scripts that `%run` names.

use itertools::Itertools;

use super::is_word;

/// For each `%run`, its path, with any arguments after it unless the path is quoted. The path may
/// stand on the next line.
pub(super) fn targets(code: &str) -> impl Iterator<Item = String> {
    let typed = memchr::memmem::find_iter(code.as_bytes(), "%run").filter_map(|at| {
        let (before, after) = (code[..at].rsplit('\n').next()?, &code[at + "%run".len()..]);
        (before.trim().is_empty() && after.starts_with(char::is_whitespace)).then_some(after)
    });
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
    typed.chain(called).filter_map(target)
}

fn target(arguments: &str) -> Option<String> {
    let (mut rest, mut is_module) = (arguments.trim_start(), false);
    while let Some((word, after)) = rest.split_once(char::is_whitespace)
        && (word.starts_with('-') || word.parse::<u32>().is_ok() && rest != arguments.trim_start())
    {
        (rest, is_module) = (after.trim_start(), is_module || word == "-m");
    }
    let path = match rest.chars().next()? {
        quote @ ('"' | '\'') => rest[1..].split(quote).next()?,
        _ => rest.lines().next()?.trim(),
    };
    Some(if is_module { path.replace('.', "/") } else { path.replace('\\', "/") })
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
    ends.map(|end| text[..end].to_string()).collect_vec().into_iter().rev().collect()
}
