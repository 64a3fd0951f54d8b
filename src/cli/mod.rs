//! The command: from arguments to output and an exit code.

mod args;
mod memory;
mod output;

use std::io::{self, Read};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::{CommandFactory, Parser};

use crate::config::{self, Config, OutputFormat};
use crate::engine::{self, Mode};
use crate::report::{self, Run, printable};
use crate::rules::{CUSTOM, Rule};
use crate::workspace::{self, Entry, Folders, Request, Revision, Verifier};
use args::Args;
pub use memory::Allocator;
use output::{print, say};

const FINDINGS: u8 = 1;
const TROUBLE: u8 = 2;

pub fn main() -> ExitCode {
    let args = Args::parse();
    let shows_panics = std::env::var_os("RUST_BACKTRACE").is_some().then(std::panic::take_hook);
    // A panic is caught, and reported with the file that caused it.
    std::panic::set_hook(Box::new(move |panic| {
        // The threads that list files would wait for ever for one that could not start.
        if panic.payload_as_str().is_some_and(|it| it.starts_with("failed to spawn thread")) {
            memory::give_up();
        }
        shows_panics.iter().for_each(|show| show(panic));
    }));
    let pool = rayon::ThreadPoolBuilder::new().stack_size(workspace::STACK_BYTES).build_global();
    let pool = pool.ok().context("cannot reserve 256 MiB of address space for each thread; raise `ulimit` or lower RAYON_NUM_THREADS");
    let code = pool.and_then(|()| rayon::scope(|_| run(&args))).unwrap_or_else(|error| {
        say(&format!("error: {error:#}"));
        TROUBLE
    });
    code.into()
}

fn run(args: &Args) -> Result<u8> {
    if let Some(shell) = args.completions {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut Args::command(), "sparkfix", &mut script);
        return print(script).map(|()| 0);
    }
    if args.paths.iter().any(|it| it.is_dir()) {
        rayon::spawn(crate::spark::warm_up);
    }
    let working = std::env::current_dir().context("cannot find the working directory")?;
    let mut folders =
        Folders::new(&working, &args.config_source(), args.overrides(&working), &args.paths)?;
    let config = folders.own_config()?;
    if args.explain.is_some() || args.list_rules || args.test_codemods {
        warn(&folders.recovered);
        folders.check_selectors()?;
    }
    match &args.explain {
        Some(name) => print(report::explain(&config::find(&config.known, name)?.card)).map(|()| 0),
        None if args.list_rules => print(report::list_rules(&config.known)).map(|()| 0),
        None if args.test_codemods => test_codemods(&config),
        None => process(args, &working, &config, &mut folders),
    }
}

fn process(args: &Args, working: &Path, config: &Config, folders: &mut Folders) -> Result<u8> {
    let (mode, report_path, format) =
        (args.mode(), args.report_path(), config.options.output_format.unwrap_or_default());
    report_path.as_deref().map(check_report_is_ours).transpose()?;
    ensure!(
        !args.reads_stdin() || args.verify.is_none() && args.since.is_none(),
        "--verify and --since need files, not standard input"
    );
    let stdin = args.reads_stdin().then(read_stdin).transpose().context("standard input")?;
    let (mut entries, mut failures) = match &stdin {
        Some(text) => (Vec::from_iter(stdin_entry(args, folders, text)?), Vec::new()),
        None => folders.discover(&args.paths)?,
    };
    warn(&folders.recovered);
    folders.check_selectors()?;
    if let Some(name) = &args.since {
        let mut revision = Revision::new(working, name);
        entries = revision.narrow(entries, &mut failures)?;
        warn(&revision.warnings);
    }
    let files_seen = entries.len() + failures.len();

    let excerpts = report_path.is_some() || format == OutputFormat::Full;
    let request = Request {
        mode,
        excerpts,
        patches: args.diff,
        repository: workspace::repository_of(working),
        withheld: &[],
    };
    let mut results = output::with_progress(entries.len(), |tick| {
        workspace::process_all(&entries, request, tick)
    });
    match &args.verify {
        Some(command) => Verifier {
            command,
            request,
            progress: &|what| say(&printable(&format!("Verifying {what}..."))),
        }
        .write(&mut results)?,
        None if args.write && stdin.is_none() => workspace::write_all(&mut results)?,
        None => {}
    }
    let (run, patches) = workspace::gather(
        results,
        Run { mode, files_seen, files: Vec::new(), failures, hint: args.hint() },
    );
    output::results(args, format, &run, &patches, stdin.as_deref())?;

    if let Some(path) = report_path {
        let with_layout =
            config.rules_for(working).iter().any(|it| it.rule.card.name == "project-layout");
        let absolute = working.join(&path);
        let link = |file: &str| {
            workspace::relative(absolute.parent().unwrap_or(working), &working.join(file))
        };
        workspace::write_report(&absolute, &report::improvements(&run, with_layout, &link))
            .with_context(|| path.display().to_string())?;
        say(&format!("Wrote {}.", path.display()));
    }
    let fails = |rule: &Rule| rule.card.harm <= config.options.fail_on.unwrap_or_default();
    let has_findings = match mode {
        Mode::Check => run.diagnostics().any(|(_, it)| fails(&it.rule)),
        _ => {
            args.check && run.changed().flat_map(|it| &it.outcome.applied).any(|it| fails(&it.rule))
        }
    };
    let code = if run.failures.is_empty() { u8::from(has_findings) * FINDINGS } else { TROUBLE };
    // The process is about to end, which frees them faster.
    std::mem::forget((run, entries));
    Ok(code)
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
        print(format!(
            "{name}: {}\n",
            failure.lines().map(printable).collect::<Vec<_>>().join("\n")
        ))?;
    }
    let failed = results.iter().filter(|(_, it)| !it.is_empty()).count();
    print(format!("{} passed, {failed} failed\n", results.len() - failed))?;
    Ok(u8::from(failed > 0) * FINDINGS)
}

fn warn(warnings: &[String]) {
    warnings.iter().for_each(|it| say(&printable(&format!("warning: {it}"))));
}

fn read_stdin() -> Result<String> {
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes).context("cannot read it")?;
    workspace::decode(bytes)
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
