//! The data folder: which files it holds, and which environment is in use.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
};

use domain::{Code, Context, Environment, Result};

const ENVIRONMENT_FILE: &str = "environment";

#[derive(Clone, Debug)]
pub struct Folder(PathBuf);

impl Folder {
    /// The folder given, or else this user's own. On Windows that is the local one: SQLite files must not roam.
    pub fn locate(given: Option<PathBuf>) -> Result<Self> {
        let path = given.or_else(|| Some(dirs::data_local_dir()?.join("ivce-console"))).ok_or(Code::DataReadOnly)?;
        std::path::absolute(path).map(Self).context(Code::DataReadOnly)
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn create(&self) -> Result<()> {
        store::create_private_folder(&self.0)
    }

    /// One of an environment's files, such as `producao.db`.
    pub fn file(&self, environment: Environment, ending: &str) -> PathBuf {
        self.0.join(format!("{environment}.{ending}"))
    }

    /// Where backups go unless the settings name another place.
    pub fn backups(&self) -> PathBuf {
        self.0.join("backups")
    }

    /// A file that exists to be locked. The system lets go of a lock when its process dies, however it dies.
    pub fn lock_file(&self, environment: Environment, name: &str) -> Result<File> {
        store::create_private(&self.file(environment, &format!("{name}.lock")))
    }

    /// Treinamento, until another is chosen.
    pub fn environment(&self) -> Result<Environment> {
        match fs::read_to_string(self.0.join(ENVIRONMENT_FILE)) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(Environment::Treinamento),
            // Falling back to Treinamento here would let real work be done in it.
            text => text.context(Code::DataReadOnly)?.trim().parse().context(Code::DataDamaged),
        }
    }

    /// Whether nobody has chosen an environment yet.
    pub fn is_new(&self) -> bool {
        !self.0.join(ENVIRONMENT_FILE).exists()
    }

    /// A file of the folder as a whole, created if need be.
    pub fn own_file(&self, name: &str) -> Result<File> {
        self.create().and_then(|()| store::create_private(&self.0.join(name)))
    }

    pub(crate) fn choose_environment(&self, environment: Environment) -> Result<()> {
        self.create()?;
        let draft = self.0.join(format!("{ENVIRONMENT_FILE}.new"));
        let mut file = store::create_private(&draft)?;
        let mut write = || {
            file.set_len(0)?;
            std::io::Write::write_all(&mut file, environment.to_string().as_bytes())?;
            file.sync_all()?;
            fs::rename(&draft, self.0.join(ENVIRONMENT_FILE))
        };
        write().context(Code::DataReadOnly)
    }
}
