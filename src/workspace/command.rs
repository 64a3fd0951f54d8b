//! Running the user's shell command.

use std::io::{Read, Seek};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use process_wrap::std::CommandWrap;

use super::interrupt;

/// The command's output, if it fails. Nothing that it started outlives it.
pub fn failure(line: &str) -> Result<Option<String>> {
    interrupt::defer();
    let mut log = tempfile::tempfile()?;
    let (shell, flag) = if cfg!(windows) { ("cmd", "/C") } else { ("sh", "-c") };
    let mut command = Command::new(shell);
    // Python takes a file of the same size and second for unchanged, and would run stale bytecode.
    command.args([flag, line]).env("PYTHONDONTWRITEBYTECODE", "1");
    command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log.try_clone()?);
    let mut command = CommandWrap::from(command);
    #[cfg(unix)]
    command.wrap(process_wrap::std::ProcessGroup::leader());
    #[cfg(windows)]
    command.wrap(process_wrap::std::JobObject);
    let mut child = command.spawn().context("cannot run the command")?;
    while child.try_wait()?.is_none() && !interrupt::is_requested() {
        std::thread::sleep(Duration::from_millis(10));
    }
    let _ = child.start_kill();
    let status = child.wait()?;
    ensure!(
        !interrupt::is_requested(),
        "interrupted; fixes that were not yet verified have been taken back"
    );
    let mut output = Vec::new();
    log.rewind().and_then(|()| log.read_to_end(&mut output))?;
    Ok((!status.success()).then(|| String::from_utf8_lossy(&output).into_owned()))
}
