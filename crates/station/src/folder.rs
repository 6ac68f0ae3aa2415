//! The data folder: which files it holds, and which environment is in use.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
};

use domain::{Code, Context, Environment, Result};
use store::Site;

use crate::vault::Vault;

const ENVIRONMENT_FILE: &str = "environment";

#[derive(Clone, Debug)]
pub struct Folder {
    path: PathBuf,
    /// Takes the place of this user's own folder for marks.
    outside: Option<PathBuf>,
}

impl Folder {
    /// The folder given, or else this user's own. On Windows that is the local one: SQLite files must not roam.
    pub fn locate(given: Option<PathBuf>) -> Result<Self> {
        let path = given.or_else(|| Some(dirs::data_local_dir()?.join("ivce-console"))).ok_or(Code::DataReadOnly)?;
        std::path::absolute(path).map(|path| Self { path, outside: None }).context(Code::DataReadOnly)
    }

    #[must_use]
    pub fn with_marks_in(self, outside: PathBuf) -> Self {
        Self { outside: Some(outside), ..self }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn create(&self) -> Result<()> {
        store::create_private_folder(&self.path)
    }

    /// One of an environment's files, such as `producao.db`.
    pub fn file(&self, environment: Environment, ending: &str) -> PathBuf {
        self.path.join(format!("{environment}.{ending}"))
    }

    /// The pictures that are attached to installations.
    pub(crate) fn pictures(&self, environment: Environment) -> Vault {
        Vault(self.file(environment, "pictures"))
    }

    /// The picture of the last CRLV of each plate, until and after it is attached to one.
    pub(crate) fn crlv_pictures(&self, environment: Environment) -> Vault {
        Vault(self.file(environment, "crlvs"))
    }

    /// Where backups go unless the settings name another place.
    pub fn backups(&self) -> PathBuf {
        self.path.join("backups")
    }

    /// A file that exists to be locked. The system lets go of a lock when its process dies, however it dies.
    pub fn lock_file(&self, environment: Environment, name: &str) -> Result<File> {
        store::create_private(&self.file(environment, &format!("{name}.lock")))
    }

    /// Treinamento, until another is chosen.
    pub fn environment(&self) -> Result<Environment> {
        match fs::read_to_string(self.path.join(ENVIRONMENT_FILE)) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(Environment::Treinamento),
            // Falling back to Treinamento here would let real work be done in it.
            text => text.context(Code::DataReadOnly)?.trim().parse().context(Code::DataDamaged),
        }
    }

    /// Whether nobody has chosen an environment yet.
    pub fn is_new(&self) -> bool {
        !self.path.join(ENVIRONMENT_FILE).exists()
    }

    /// A file of the folder as a whole, created if need be.
    pub fn own_file(&self, name: &str) -> Result<File> {
        self.create().and_then(|()| store::create_private(&self.path.join(name)))
    }

    pub(crate) fn choose_environment(&self, environment: Environment) -> Result<()> {
        self.replace_file(&self.path.join(ENVIRONMENT_FILE), &environment.to_string())
    }

    /// Writes a small file of the folder, which a cut leaves as it was or as it should be.
    pub(crate) fn replace_file(&self, path: &Path, text: &str) -> Result<()> {
        self.create()?;
        let draft = path.with_extension("new");
        let mut file = store::create_private(&draft)?;
        let mut write = || {
            file.set_len(0)?;
            std::io::Write::write_all(&mut file, text.as_bytes())?;
            file.sync_all()?;
            fs::rename(&draft, path)
        };
        write().context(Code::DataReadOnly)
    }

    /// Treinamento's back office is in the folder and goes back with it, so it needs nothing outside.
    pub fn site(&self, environment: Environment) -> Site {
        let outside = dirs::state_dir().or_else(dirs::data_local_dir).map(|state| state.join("ivce-console-marks"));
        Site {
            file: self.file(environment, "db"),
            outside: self.outside.clone().or(outside.filter(|_| environment != Environment::Treinamento)),
            machine: machine_uid::get().ok(),
        }
    }

    pub(crate) fn has_data(&self, environment: Environment) -> bool {
        self.file(environment, "db").metadata().is_ok_and(|file| file.len() > 0)
    }

    /// Whether a station has worked here, and its data file is gone or empty.
    pub(crate) fn has_lost_data(&self, environment: Environment) -> bool {
        let is_its_backup =
            |entry: fs::DirEntry| entry.file_name().to_string_lossy().starts_with(&format!("{environment}-"));
        let has_backups = || fs::read_dir(self.backups()).into_iter().flatten().flatten().any(is_its_backup);
        !self.has_data(environment) && (self.site(environment).last_origin().is_some() || has_backups())
    }
}
