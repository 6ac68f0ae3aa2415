//! A backup's file: a line that names the format, a line of JSON that anyone may read, and then an age stream.
//!
//! A bare SQLite file is a backup too.

use std::{
    fs::{self, File},
    io::{self, BufRead, BufReader, BufWriter, ErrorKind, Read, Write},
    path::Path,
};

use age::{DecryptError, Decryptor, Encryptor, pq::Identity};
use domain::{Code, Context, Problem, Result};
use jiff::Timestamp;
use progress::Stage;
use serde::{Deserialize, Serialize};
use store::{Snapshot, Store, Summary};
use ts_rs::TS;

use crate::usecases::backups::locks::Locks;

const FORMAT: &[u8; 16] = b"IVC-e backup v1\n";
const SQLITE: &[u8; 16] = b"SQLite format 3\0";
const LONGEST_LABEL: u64 = 16 << 10;
const BUFFER: usize = 1 << 20;
pub(super) const PARTIAL: &str = "partial";

/// Whose a backup is, and how much it holds.
#[derive(Clone, Serialize, Deserialize, TS)]
#[ts(rename = "BackupLabel")]
pub struct Label {
    #[serde(flatten)]
    pub holds: Summary,
    #[ts(type = "string")]
    pub made_at: Timestamp,
    /// The computer's name, the station's at its hub, and the holder of its certificate: all of those that it has.
    pub names: Vec<String>,
    /// See [`Locks::recipes`]. None for a backup that is not encrypted.
    pub recipes: Option<Vec<String>>,
}

fn damaged(path: &Path) -> Problem {
    Code::BackupDamaged.with("path", path.display())
}

/// Leaves the file at its age stream.
fn open(path: &Path) -> Result<(Label, BufReader<File>)> {
    let unreadable = || Code::FileUnreadable.with("path", path.display());
    let file = File::open(path).context(unreadable())?;
    let modified = file.metadata().and_then(|file| file.modified()).context(unreadable())?;
    let mut file = BufReader::new(file);
    let mut format = [0; 16];
    file.read_exact(&mut format).context(damaged(path))?;
    let label = match &format {
        FORMAT => {
            let mut line = String::new();
            file.by_ref().take(LONGEST_LABEL).read_line(&mut line).context(damaged(path))?;
            serde_json::from_str(&line).context(damaged(path))?
        }
        SQLITE => Label {
            holds: Store::peek(path, |reader| reader.summary()).context(damaged(path))?,
            made_at: modified.try_into().unwrap_or_default(),
            names: Vec::new(),
            recipes: None,
        },
        _ => return Err(damaged(path)),
    };
    Ok((label, file))
}

pub(super) fn label(path: &Path) -> Result<Label> {
    open(path).map(|(label, _)| label)
}

/// The backup appears under its name only once all of it is on the disk.
pub(super) fn seal(snapshot: &Snapshot, label: Label, locks: &Locks, path: &Path) -> Result<()> {
    let label = serde_json::json!(Label { recipes: Some(locks.recipes.clone()), ..label });
    let recipients: Vec<_> = locks.keys.iter().map(Identity::to_public).collect();
    let encryptor = Encryptor::with_recipients(recipients.iter().map(|it| it as _)).context(Code::CryptoFailed)?;
    let (partial, unwritable) = (path.with_extension(PARTIAL), || Code::FileUnwritable.with("path", path.display()));
    let file = store::create_private(&partial).context(unwritable())?;
    let write = || {
        file.set_len(0)?;
        let mut file = BufWriter::with_capacity(BUFFER, file);
        file.write_all(FORMAT)?;
        writeln!(file, "{label}")?;
        let mut stream = encryptor.wrap_output(file)?;
        let plain =
            progress::reading(Stage::Saving, File::open(snapshot.path())?, fs::metadata(snapshot.path())?.len());
        io::copy(&mut BufReader::with_capacity(BUFFER, plain), &mut stream)?;
        stream.finish()?.into_inner()?.sync_all()?;
        fs::rename(&partial, path)
    };
    write().inspect_err(|_| drop(fs::remove_file(&partial))).context(unwritable())
}

pub(super) fn unpack(path: &Path, keys: &[Identity], snapshot: &Snapshot) -> Result<()> {
    let (label, file) = open(path)?;
    if label.recipes.is_none() {
        return snapshot.copy_from(path);
    }
    let bytes = file.get_ref().metadata().context(damaged(path))?.len();
    let stream = Decryptor::new_buffered(file).and_then(|file| file.decrypt(keys.iter().map(|key| key as _)));
    let stream = match stream {
        Err(DecryptError::NoMatchingKeys) => return Err(Code::BackupLocked.into()),
        stream => stream.context(damaged(path))?,
    };
    let mut stream = progress::reading(Stage::Reading, stream, bytes);
    let mut copy = BufWriter::with_capacity(BUFFER, store::create_private(snapshot.path())?);
    io::copy(&mut stream, &mut copy).and_then(|_| copy.flush()).map_err(|error| match error.kind() {
        ErrorKind::InvalidData | ErrorKind::UnexpectedEof => damaged(path).because(error),
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => Code::DiskFull.because(error),
        _ => Code::DiskFailed.because(error),
    })
}
