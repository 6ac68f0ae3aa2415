//! Files that a person names.

use std::{fs::File, io::Write, path::Path};

use domain::{Code, Context, Result};

pub(crate) fn write_file(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    std::fs::write(path, bytes).context(Code::FileUnwritable.with("path", path.display()))
}

/// For the only copy of something: it is private, on disk before this returns, and never replaces another file.
pub(crate) fn write_only_copy(path: &Path, text: &str) -> Result<()> {
    if path.exists() {
        return Err(Code::FileExists.with("path", path.display()));
    }
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let file = options.write(true).create_new(true).open(path);
    let written = file.and_then(|mut file| file.write_all(text.as_bytes()).and_then(|()| file.sync_all()));
    written.context(Code::FileUnwritable.with("path", path.display()))
}

pub fn read_text(path: &Path, megabytes: u64) -> Result<String> {
    documents::read_file(path, megabytes).map(|bytes| documents::decode(&bytes))
}
