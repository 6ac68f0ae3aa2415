//! Files that a person names.

use std::path::Path;

use domain::{Code, Context, Result};

pub(crate) fn write_file(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    std::fs::write(path, bytes).context(Code::FileUnwritable.with("path", path.display()))
}

/// Refuses a file over the limit without reading it.
pub(crate) fn read_file(path: &Path, megabytes: u64) -> Result<Vec<u8>> {
    let unreadable = || Code::FileUnreadable.with("path", path.display());
    if std::fs::metadata(path).context(unreadable())?.len() > megabytes << 20 {
        return Err(Code::FileTooLarge.with("path", path.display()).with("megabytes", megabytes));
    }
    std::fs::read(path).context(unreadable())
}

/// UTF-8, or whatever a byte-order mark says: Windows' shell and Notepad write one.
pub fn read_text(path: &Path, megabytes: u64) -> Result<String> {
    Ok(encoding_rs::UTF_8.decode(&read_file(path, megabytes)?).0.into_owned())
}
