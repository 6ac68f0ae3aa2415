//! Files that a person names.

use std::path::Path;

use domain::{Code, Context, Result};

pub(crate) fn write_file(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    std::fs::write(path, bytes).context(Code::FileUnwritable.with("path", path.display()))
}

pub fn read_text(path: &Path, megabytes: u64) -> Result<String> {
    documents::read_file(path, megabytes).map(|bytes| documents::decode(&bytes))
}
