//! Reading and writing files. A write keeps all that a file has besides its text.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::sync::Mutex;

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;

use crate::source::{decode, encode};

/// Notebooks carry their outputs, so a file may be much larger than its code.
const MAX_FILE_BYTES: u64 = 256 << 20;
const CHANGED: &str = "it changed while sparkfix was running, so it is left alone";

pub fn read(path: &Path) -> Result<String> {
    decode(bytes(path)?)
}

/// For finding names in a file that is not itself being fixed, whatever its encoding.
pub fn read_loosely(path: &Path) -> String {
    read(path).unwrap_or_else(|_| loosely(&bytes(path).unwrap_or_default()))
}

/// As UTF-8, or as its byte order mark says.
pub fn loosely(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

pub fn bytes(path: &Path) -> Result<Vec<u8>> {
    let file = File::open(path).context("cannot read it")?;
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
    let (path, old, new) = (fs::canonicalize(path)?, encode(old), encode(new));
    let metadata = writable(&path)?;
    let staged = stage(&path, &new, None)?;
    if take_over(&staged, &path, &metadata).is_err() {
        drop(staged);
        return overwrite(&path, &old, &new);
    }
    ensure!(bytes(&path)? == *old, CHANGED);
    staged.persist(&path).context("cannot write it")?;
    Ok(())
}

/// Makes `staged` fit to stand in for a file. That fails for another user's, and for a hard link.
fn take_over(staged: &NamedTempFile, path: &Path, metadata: &fs::Metadata) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        if metadata.nlink() > 1 {
            return Err(io::ErrorKind::TooManyLinks.into());
        }
        fchown(staged.as_file(), Some(metadata.uid()), Some(metadata.gid()))?;
        // An ACL is one of these, and a new file may have inherited one that the old file lacks.
        let names = |path| xattr::list(path).into_iter().flatten();
        for name in names(path).chain(names(staged.path())) {
            match xattr::get(path, &name)? {
                value if value == xattr::get(staged.path(), &name)? => {}
                Some(value) => xattr::set(staged.path(), &name, &value)?,
                None => xattr::remove(staged.path(), &name)?,
            }
        }
    }
    staged.as_file().set_permissions(metadata.permissions())
}

/// Writes into the file itself. It grows first, so that a full disk leaves the old text whole.
fn overwrite(path: &Path, old: &[u8], new: &[u8]) -> Result<()> {
    // Two names of one file may be in the same run.
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock();
    let present = bytes(path)?;
    ensure!(present == old || present == new, CHANGED);
    let mut file = File::options().write(true).open(path).context("cannot write it")?;
    let mut put = |text: &[u8]| {
        let (head, tail) = text.split_at(old.len().min(text.len()));
        file.seek(io::SeekFrom::Start(head.len() as u64))?;
        file.write_all(tail)?;
        file.rewind()?;
        file.write_all(head)?;
        file.set_len(text.len() as u64)
    };
    put(new).inspect_err(|_| drop(put(old))).context("cannot write it")
}

fn writable(path: &Path) -> Result<fs::Metadata> {
    let metadata = fs::metadata(path)?;
    ensure!(!metadata.permissions().readonly(), "cannot write it: the file is read-only");
    // Replacing it would need no right to the file itself.
    File::options().write(true).open(path).context("cannot write it")?;
    Ok(metadata)
}

/// Whether [`replace`] has the rights that it needs.
pub fn check_replaceable(path: &Path) -> Result<()> {
    let path = fs::canonicalize(path)?;
    writable(&path).and_then(|_| stage(&path, b"", None)).map(drop)
}

pub fn write_report(path: &Path, text: &str) -> Result<()> {
    if let Ok(old) = read(path) {
        return replace(path, &old, text);
    }
    #[cfg(unix)]
    let permissions = Some(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    #[cfg(not(unix))]
    let permissions = None;
    stage(path, text.as_bytes(), permissions)?
        .persist_noclobber(path)
        .context("cannot write it")?;
    Ok(())
}

/// A temporary file beside `path`. Without `permissions`, only its owner can read it.
pub fn stage(
    path: &Path,
    bytes: &[u8],
    permissions: Option<fs::Permissions>,
) -> Result<NamedTempFile> {
    super::interrupt::defer();
    let mut builder = tempfile::Builder::new();
    if let Some(permissions) = permissions {
        builder.permissions(permissions);
    }
    let folder = path.parent().unwrap_or(path);
    let mut staged = builder.prefix(".sparkfix").tempfile_in(folder).context("cannot write it")?;
    staged.write_all(bytes).context("cannot write it")?;
    Ok(staged)
}
