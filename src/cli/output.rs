//! The two output streams.

use std::io::{self, IsTerminal, Write};
use std::time::Duration;

use anstream::AutoStream;
use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressDrawTarget};

use super::args::Args;
use crate::config::OutputFormat;
use crate::engine::Mode;
use crate::report::{self, Run, printable};
use crate::source::encode;

/// Standard output carries one thing: the patch, the fixed input, or the findings.
pub fn results(
    args: &Args,
    format: OutputFormat,
    run: &Run,
    patches: &[u8],
    input: Option<&str>,
) -> Result<()> {
    let has_colour = match args.color {
        clap::ColorChoice::Auto => {
            AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never
        }
        choice => choice == clap::ColorChoice::Always,
    };
    let styled = |text: String| {
        if has_colour { text } else { anstream::adapter::strip_str(&text).to_string() }
    };
    let is_listing =
        run.mode == Mode::Check && matches!(format, OutputFormat::Text | OutputFormat::Full);
    match (input, format) {
        _ if args.diff && (has_colour || io::stdout().is_terminal()) => {
            print(styled(report::coloured(&String::from_utf8_lossy(patches))))?
        }
        _ if args.diff => print(patches)?,
        (Some(text), _) if args.write => print(encode(
            run.files.iter().find_map(|it| it.outcome.fixed.as_deref()).unwrap_or(text),
        ))?,
        (_, OutputFormat::Json) => print(report::json(run))?,
        (_, OutputFormat::Sarif) => print(report::sarif(run))?,
        (_, OutputFormat::Github) => print(report::github(run))?,
        (_, OutputFormat::Gitlab) => print(report::gitlab(run))?,
        (_, OutputFormat::Text) if is_listing => {
            print(&(report::findings(run) + &report::summary(run)))?
        }
        (_, OutputFormat::Full) if is_listing => {
            print(&(styled(report::frames(run)) + report::summary(run).trim_start()))?
        }
        _ => {}
    }
    if run.mode != Mode::Check {
        say(report::summary(run).trim());
    }
    for file in &run.files {
        let cells = file
            .outcome
            .unread
            .iter()
            .map(|it| format!("skipped cell {}, which {}", it.number, it.cause));
        cells
            .chain(file.warnings.iter().cloned())
            .for_each(|it| say(&printable(&format!("warning: {}: {it}", file.path))));
    }
    run.failures
        .iter()
        .for_each(|it| say(&printable(&format!("error: {}: {}", it.path, it.cause))));
    Ok(())
}

/// A reader that has seen enough, such as `head`, is no error.
pub fn print(text: impl AsRef<[u8]>) -> Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(text.as_ref()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(error).context("cannot write to standard output")
        }
        _ => Ok(()),
    }
}

/// Writes lines to standard error.
pub fn say(text: &str) {
    let lines: String = text.lines().map(|line| printable(line).into_owned() + "\n").collect();
    let _ = io::stderr().write_all(lines.as_bytes());
}

/// Runs `work`, which ticks once for each of `total` items. On a terminal, a long run shows a bar.
pub fn with_progress<T>(total: usize, work: impl FnOnce(&(dyn Fn() + Sync)) -> T) -> T {
    let bar = ProgressBar::with_draw_target(Some(total as u64), ProgressDrawTarget::hidden());
    let is_watched = io::stderr().is_terminal();
    let result = work(&|| {
        if is_watched && bar.is_hidden() && bar.elapsed() > Duration::from_millis(500) {
            bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        bar.inc(u64::from(is_watched));
    });
    bar.finish_and_clear();
    result
}
