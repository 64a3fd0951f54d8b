//! The command: from arguments to output and an exit code.

mod args;

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::Parser;

use crate::config::{self, Config, OutputFormat};
use crate::engine::{self, Mode};
use crate::report::{self, Run, printable};
use crate::rules::CUSTOM;
use crate::workspace::{self, Entry, Folders, Request};
use args::Args;

const FINDINGS: u8 = 1;
const TROUBLE: u8 = 2;

pub fn main() -> ExitCode {
    let args = Args::parse();
    let _ = rayon::ThreadPoolBuilder::new().stack_size(workspace::STACK_BYTES).build_global();
    match rayon::scope(|_| run(&args)) {
        Ok(code) => code.into(),
        Err(error) => {
            complain("error", &format!("{error:#}"));
            TROUBLE.into()
        }
    }
}

fn run(args: &Args) -> Result<u8> {
    let working = std::env::current_dir().context("cannot find the working directory")?;
    let mut folders =
        Folders::new(&working, &args.config_source(), args.overrides(&working), &args.paths)?;
    let config = folders.own_config()?;
    if let Some(name) = &args.explain {
        return print(&report::explain(&config::find(&config.known, name)?.card)).map(|()| 0);
    }
    if args.list_rules {
        return print(&report::list_rules(&config.known)).map(|()| 0);
    }
    if args.test_codemods {
        return test_codemods(&config);
    }
    let report_path = args.report_path();
    report_path.as_deref().map(check_report_is_ours).transpose()?;
    let mode = match (args.write, args.diff || report_path.is_some()) {
        (true, _) => Mode::Apply,
        (false, true) => Mode::Preview,
        (false, false) => Mode::Check,
    };

    let stdin = args
        .reads_stdin()
        .then(|| io::read_to_string(io::stdin()))
        .transpose()
        .context("cannot read standard input")?;
    let (entries, failures) = match &stdin {
        Some(text) => (Vec::from_iter(stdin_entry(args, &mut folders, text)?), Vec::new()),
        None => folders.discover(&args.paths)?,
    };
    let request = Request { mode, excerpts: report_path.is_some(), patches: args.diff };
    let mut results = workspace::process_all(&entries, request);
    if args.write && stdin.is_none() {
        workspace::write_all(&mut results);
    }
    let (run, patches) = workspace::gather(
        results,
        Run { mode, files_seen: entries.len(), files: Vec::new(), failures },
    );

    // Standard output carries one thing: the patch, the fixed input, or the findings.
    let format = config.options.output_format.unwrap_or_default();
    let is_listing = mode == Mode::Check && format == OutputFormat::Text;
    match (&stdin, format) {
        _ if args.diff => print(&patches)?,
        (Some(text), _) if args.write => {
            print(run.files.iter().find_map(|it| it.outcome.fixed.as_ref()).unwrap_or(text))?
        }
        (_, OutputFormat::Json) => print(&report::json(&run))?,
        _ if is_listing => print(&(report::findings(&run) + &report::summary(&run)))?,
        _ => {}
    }
    if mode != Mode::Check {
        let _ = write!(io::stderr(), "{}", report::summary(&run).trim_start());
    }
    name_what_was_skipped(&run);
    if let Some(path) = report_path {
        let with_layout =
            config.rules_for(&working).iter().any(|it| it.rule.card.name == "project-layout");
        let absolute = working.join(&path);
        let link = |file: &str| {
            workspace::relative(absolute.parent().unwrap_or(&working), &working.join(file))
        };
        workspace::write_report(&absolute, &report::improvements(&run, with_layout, &link))
            .with_context(|| path.display().to_string())?;
        let _ = writeln!(io::stderr(), "Wrote {}.", printable(&path.to_string_lossy()));
    }
    let has_findings = if mode == Mode::Check {
        run.diagnostics().next().is_some()
    } else {
        args.check && run.changed().next().is_some()
    };
    Ok(if run.failures.is_empty() { u8::from(has_findings) * FINDINGS } else { TROUBLE })
}

fn test_codemods(config: &Config) -> Result<u8> {
    let rules = config.known.iter().filter(|it| it.card.category == CUSTOM);
    let results: Vec<_> = rules.map(|it| (&it.card.name, engine::failed_examples(it))).collect();
    ensure!(
        !results.is_empty(),
        "there are no codemods to test; pass --codemods DIR or set `codemods`"
    );
    for (name, failure) in results.iter().flat_map(|(name, it)| it.iter().map(move |it| (name, it)))
    {
        print(&format!(
            "{name}: {}\n",
            failure.lines().map(printable).collect::<Vec<_>>().join("\n")
        ))?;
    }
    let failed = results.iter().filter(|(_, it)| !it.is_empty()).count();
    print(&format!("{} passed, {failed} failed\n", results.len() - failed))?;
    Ok(u8::from(failed > 0) * FINDINGS)
}

fn stdin_entry(args: &Args, folders: &mut Folders, text: &str) -> Result<Option<Entry>> {
    ensure!(
        args.paths.len() == 1 && matches!(args.paths[0].to_str(), Some("-" | ".")),
        "standard input cannot be combined with other paths"
    );
    let entry = match &args.stdin_filename {
        Some(name) => folders.entry(name, true)?,
        None => Some(folders.nameless_entry()?),
    };
    Ok(entry.map(|mut entry| {
        entry.text = Some(text.to_string());
        entry
    }))
}

fn check_report_is_ours(path: &Path) -> Result<()> {
    let is_ours = path.symlink_metadata().is_err()
        || workspace::read(path).is_ok_and(|it| it.starts_with(report::MARKER));
    ensure!(
        is_ours,
        "{}: sparkfix did not write this file and will not replace it; choose another with --report-file",
        path.display()
    );
    let folder = path.parent().filter(|it| !it.as_os_str().is_empty());
    ensure!(folder.is_none_or(Path::is_dir), "{}: its folder does not exist", path.display());
    Ok(())
}

fn name_what_was_skipped(run: &Run) {
    for file in &run.files {
        for cell in &file.outcome.broken_cells {
            complain(
                "warning",
                &format!(
                    "{}: skipped cell {}, which does not parse: {}",
                    file.path, cell.number, cell.cause
                ),
            );
        }
    }
    run.failures.iter().for_each(|it| complain("error", &format!("{}: {}", it.path, it.cause)));
}

fn complain(level: &str, message: &str) {
    let _ = writeln!(io::stderr(), "{level}: {}", printable(message));
}

/// A reader that has seen enough, such as `head`, is no error.
fn print(text: &str) -> Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(error).context("cannot write to standard output")
        }
        _ => Ok(()),
    }
}
