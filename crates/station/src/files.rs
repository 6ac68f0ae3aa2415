//! Files that a person names.

use std::{
    fs::File,
    io::{self, ErrorKind, Write},
    path::{Path, PathBuf},
};

use documents::Appendix;
use domain::{Code, Context, Problem, Result};
use openssl::{pkcs7::Pkcs7, x509::X509};
use progress::Stage;
use serde::Deserialize;
use ts_rs::TS;

/// Where to save a file, or a folder of them. What is saved is this user's alone, since most of it names owners.
#[derive(Clone, Deserialize, TS)]
pub struct Destination {
    pub path: PathBuf,
    /// The person has agreed to replace what is there.
    pub replace: bool,
}

impl Destination {
    pub fn save(&self, bytes: impl AsRef<[u8]>) -> Result<()> {
        self.write(bytes.as_ref()).map(drop).map_err(|error| self.problem(error))
    }

    /// For the only copy of something: it never replaces another file, and is on disk before this returns.
    pub(crate) fn save_only_copy(path: PathBuf, text: &str) -> Result<()> {
        let file = Self { path, replace: false };
        file.write(text.as_bytes()).and_then(|written| written.sync_all()).map_err(|error| file.problem(error))
    }

    /// Saves files in this folder: all of them or, if one is in the way, none.
    pub(crate) fn save_all(&self, files: &[(String, Vec<u8>)]) -> Result<()> {
        let place = |name: &String| Self { path: self.path.join(name), replace: self.replace };
        if let Some(taken) = files.iter().map(|(name, _)| place(name)).find(|file| !file.replace && file.path.exists())
        {
            return Err(taken.problem(ErrorKind::AlreadyExists.into()));
        }
        store::create_private_folder(&self.path)?;
        for (name, bytes) in progress::over(Stage::Saving, files) {
            let file = place(name);
            store::create_private_folder(file.path.parent().unwrap_or(&self.path))?;
            file.save(bytes)?;
        }
        Ok(())
    }

    /// For a file that is written a part at a time.
    pub(crate) fn create(&self) -> Result<File> {
        self.write(&[]).map_err(|error| self.problem(error))
    }

    fn write(&self, bytes: &[u8]) -> io::Result<File> {
        let mut options = File::options();
        options.write(true).create(true).truncate(true).create_new(!self.replace);
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let mut file = options.open(&self.path)?;
        // A file that is replaced keeps its mode otherwise. Some drives have no modes to set.
        #[cfg(unix)]
        if file.metadata()?.is_file() {
            let _ = file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o600));
        }
        file.write_all(bytes)?;
        Ok(file)
    }

    pub(crate) fn problem(&self, error: io::Error) -> Problem {
        match error.kind() {
            ErrorKind::AlreadyExists => Code::FileExists.with("path", self.path.display()),
            _ => Code::FileUnwritable.with("path", self.path.display()).because(error),
        }
    }

    /// Saves a table as CSV if the name ends so, and otherwise as xlsx. Gives how many rows it has.
    pub(crate) fn save_sheet(
        &self,
        header: &[String],
        rows: impl Iterator<Item = Result<Vec<String>>>,
    ) -> Result<usize> {
        self.save_book(header, rows, &[])
    }

    /// The same, with more sheets if it is xlsx.
    pub(crate) fn save_book(
        &self,
        header: &[String],
        rows: impl Iterator<Item = Result<Vec<String>>>,
        appendices: &[Appendix],
    ) -> Result<usize> {
        let (bytes, count) = documents::sheet(&self.path, header, rows, appendices)?;
        self.save(bytes).map(|()| count)
    }

    pub(crate) fn save_table(&self, table: &Appendix) -> Result<usize> {
        self.save(table.alone(&self.path)?).map(|()| table.rows.len())
    }
}

pub fn read_text(path: &Path, megabytes: u64) -> Result<String> {
    documents::read_file(path, megabytes).map(|bytes| documents::decode(&bytes))
}

/// The executable that runs as a worker.
pub(crate) fn own_program() -> Result<PathBuf> {
    std::env::current_exe().context(Code::WorkerCrashed)
}

/// The certificates in a file, each as PEM. It may be a PKCS#7 chain (`.p7b`), and either kind may be DER or PEM.
pub(crate) fn read_roots(path: &Path) -> Result<Vec<String>> {
    let bytes = documents::read_file(path, 4)?;
    let roots = match Pkcs7::from_der(&bytes).or_else(|_| Pkcs7::from_pem(&bytes)) {
        Ok(chain) => {
            let certificates = chain.signed().and_then(|signed| signed.certificates());
            certificates.into_iter().flatten().map(ToOwned::to_owned).collect()
        }
        Err(_) => {
            X509::from_der(&bytes).map(|root| vec![root]).or_else(|_| X509::stack_from_pem(&bytes)).unwrap_or_default()
        }
    };
    if roots.is_empty() {
        return Err(Code::CertificateUnreadable.into());
    }
    let pem =
        |root: &X509| Ok(String::from_utf8_lossy(&root.to_pem().context(Code::CertificateUnreadable)?).into_owned());
    roots.iter().map(pem).collect()
}
