//! Marks of how far the journal has got, kept outside SQLite, by which an older file is told from the latest.

use std::{
    fs::{self, File},
    io::{Read, Seek, Write},
    path::{Path, PathBuf},
};

use domain::{Code, Context, Result, Seq};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{file, sql::to_json};

/// A mark is rewritten in place, within one sector of the disk.
const SIZE: usize = 512;

/// The end of a station's journal, at some time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Mark {
    pub origin: String,
    pub station: String,
    /// Stands for the folder that the data file was in.
    pub folder: String,
    pub seq: Seq,
    pub hash: String,
    pub at: Timestamp,
}

/// Where a data file is, and where the things are that must outlive it.
#[derive(Clone)]
pub struct Site {
    pub file: PathBuf,
    /// A folder outside the data folder, which is not put back along with it.
    pub outside: Option<PathBuf>,
    pub machine: Option<String>,
}

pub(crate) fn short_digest(text: &str) -> String {
    hex::encode(&openssl::sha::sha256(text.as_bytes())[..8])
}

impl Site {
    fn inner_mark(&self) -> PathBuf {
        self.file.with_extension("mark")
    }

    fn outer_mark(&self, station: &str) -> Option<PathBuf> {
        Some(self.outside.as_ref()?.join(format!("{}.mark", short_digest(station))))
    }

    fn places(&self, station: &str) -> impl Iterator<Item = PathBuf> {
        [Some(self.inner_mark()), self.outer_mark(station)].into_iter().flatten()
    }

    pub(crate) fn folder(&self) -> String {
        short_digest(&self.file.to_string_lossy())
    }

    pub(crate) fn machine(&self) -> Option<String> {
        self.machine.as_deref().map(short_digest)
    }

    /// The [`crate::Reader::origin`] of the station that last worked here.
    pub fn last_origin(&self) -> Option<String> {
        read(&self.inner_mark()).map(|mark| mark.origin)
    }

    /// Lets another station begin here.
    pub fn forget(&self) {
        let _ = fs::remove_file(self.inner_mark());
    }

    /// The data folder's mark, and that of this station outside it.
    pub(crate) fn marks(&self, station: &str) -> Vec<Mark> {
        self.places(station).filter_map(|path| read(&path)).collect()
    }

    /// Follows a commit, which stands whether or not this works. [`Site::check`] tells if it cannot.
    pub(crate) fn advance(&self, mark: &Mark) {
        // Another process may have committed since.
        let is_behind = |old: &Mark| old.station != mark.station || old.seq <= mark.seq;
        self.places(&mark.station).for_each(|path| drop(write(&path, mark, is_behind)));
    }

    /// Shows any file under the `former` id to be an old one, unless the station goes on under it in another folder.
    pub(crate) fn retire(&self, former: &str, mark: &Mark) {
        if let Some(path) = self.outer_mark(former) {
            let _ = write(&path, mark, |old| old.folder == mark.folder);
        }
    }

    /// Has the marks outlive a power cut.
    pub(crate) fn sync(&self, station: &str) {
        self.places(station).for_each(|path| drop(File::options().write(true).open(path).map(|file| file.sync_data())));
    }

    pub(crate) fn check(&self, station: &str) -> Result<()> {
        self.places(station).try_for_each(|path| open(&path).map(drop).context(Code::MarkUnwritable))
    }
}

fn open(path: &Path) -> Result<File> {
    File::options().read(true).write(true).open(path).or_else(|_| {
        path.parent().map(file::create_private_folder).transpose()?;
        file::create_private(path)
    })
}

/// None for a mark that is missing or damaged, which proves nothing.
fn read(path: &Path) -> Option<Mark> {
    let mut file = File::open(path).ok()?;
    file.lock_shared().ok()?;
    parse(&mut file)
}

fn parse(file: &mut File) -> Option<Mark> {
    let mut bytes = [0; SIZE];
    file.read_exact(&mut bytes).ok()?;
    let (digest, json) = str::from_utf8(&bytes).ok()?.trim_end().split_once(' ')?;
    serde_json::from_str(json).ok().filter(|_| digest == short_digest(json))
}

fn write(path: &Path, mark: &Mark, replaces: impl Fn(&Mark) -> bool) -> Result<()> {
    let mut file = open(path)?;
    let mut write = || {
        file.lock()?;
        if parse(&mut file).is_none_or(|old| replaces(&old)) {
            let json = to_json(mark);
            file.rewind()?;
            file.write_all(format!("{:SIZE$}", format!("{} {json}", short_digest(&json))).as_bytes())?;
        }
        Ok::<_, std::io::Error>(())
    };
    write().context(Code::MarkUnwritable)
}
