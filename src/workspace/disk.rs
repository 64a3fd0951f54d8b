//! Reading and writing files. A write leaves the old file or the new one, never part of either.

use std::fs;
use std::io::{Read, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};

/// Notebooks carry their outputs, so a file may be much larger than its code.
const MAX_FILE_BYTES: u64 = 256 << 20;

pub fn read(path: &Path) -> Result<String> {
    String::from_utf8(bytes(path)?).ok().context("cannot read it: it is not valid UTF-8")
}

/// For finding names in a file that is not itself being fixed, whatever its encoding.
pub fn read_loosely(path: &Path) -> String {
    let text = String::from_utf8(bytes(path).unwrap_or_default());
    text.unwrap_or_else(|it| String::from_utf8_lossy(it.as_bytes()).into_owned())
}

fn bytes(path: &Path) -> Result<Vec<u8>> {
    let file = fs::File::open(path).context("cannot read it")?;
    let size = file.metadata()?.len();
    ensure!(size <= MAX_FILE_BYTES, "larger than {} MiB", MAX_FILE_BYTES >> 20);
    // With room reserved, `take` keeps the library from asking for the size again.
    let mut bytes = Vec::with_capacity(size as usize + 1);
    file.take(u64::MAX).read_to_end(&mut bytes).context("cannot read it")?;
    Ok(bytes)
}

/// Replaces a file's text, unless somebody changed it since `old` was read.
pub fn replace(path: &Path, old: &str, new: &str) -> Result<()> {
    // A link stays a link: the file that it points to is replaced.
    let path = fs::canonicalize(path)?;
    let metadata = writable(&path)?;
    let staged = stage(&path, new)?;
    staged.as_file().set_permissions(metadata.permissions())?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root may give a file away; anyone else already owns what they may replace.
        let _ = fchown(staged.as_file(), Some(metadata.uid()), Some(metadata.gid()));
    }
    ensure!(read(&path)? == old, "it changed while sparkfix was running, so it is left alone");
    staged.persist(&path).context("cannot write it")?;
    Ok(())
}

pub fn writable(path: &Path) -> Result<fs::Metadata> {
    let metadata = fs::metadata(path)?;
    ensure!(!metadata.permissions().readonly(), "cannot write it: the file is read-only");
    Ok(metadata)
}

pub fn write_report(path: &Path, text: &str) -> Result<()> {
    if let Ok(old) = read(path) {
        return replace(path, &old, text);
    }
    stage(path, text)?.persist_noclobber(path).context("cannot write it")?;
    Ok(())
}

fn stage(path: &Path, text: &str) -> Result<tempfile::NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let mut staged = builder
        .prefix(".sparkfix")
        .tempfile_in(path.parent().unwrap_or(path))
        .context("cannot write it")?;
    staged.write_all(text.as_bytes()).context("cannot write it")?;
    Ok(staged)
}
