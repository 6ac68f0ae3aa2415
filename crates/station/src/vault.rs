//! Pictures, kept beside the data file so that neither it nor its daily backup grows with them.
//!
//! Each is encrypted under a key of its own, which the data file holds. So a backup is a plain copy of the new files,
//! and erasing a key erases every copy.

use std::{
    collections::HashSet,
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
    time::Duration,
};

use domain::{Code, Context, Result, exhibit::FileKey};
use openssl::{
    sha::sha256,
    symm::{Cipher, decrypt_aead, encrypt_aead},
};

use crate::crypto::random_bytes;

/// Each key encrypts one file, once.
const NONCE: [u8; 12] = [0; 12];
const TAG_BYTES: usize = 16;
/// A file this new may belong to an import that has not yet been committed.
const GRACE: Duration = Duration::from_secs(24 * 60 * 60);

/// A folder of such files.
pub(crate) struct Vault(pub PathBuf);

impl Vault {
    fn path(&self, file: &str) -> PathBuf {
        // Whatever a damaged journal says, it stays in this folder.
        let file: String = file.chars().filter(char::is_ascii_hexdigit).collect();
        self.0.join(file.get(..2).unwrap_or_default()).join(&file)
    }

    /// The file appears under its name only once all of it is on the disk.
    pub fn put(&self, file: &str, bytes: &[u8]) -> Result<()> {
        let (path, partial) = (self.path(file), self.path(file).with_extension("partial"));
        store::create_private_folder(path.parent().unwrap_or(&self.0))?;
        let mut written = store::create_private(&partial)?;
        let outcome = written.set_len(0).and_then(|()| written.write_all(bytes)).and_then(|()| written.sync_all());
        drop(written);
        outcome.and_then(|()| fs::rename(&partial, &path)).inspect_err(|_| drop(fs::remove_file(&partial))).map_err(
            |error| match error.kind() {
                io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => Code::DiskFull.because(error),
                _ => Code::FileUnwritable.with("path", path.display()).because(error),
            },
        )
    }

    pub fn seal(&self, picture: &[u8]) -> Result<FileKey> {
        let (key, mut tag) = (random_bytes::<32>()?, [0; TAG_BYTES]);
        let mut sealed = encrypt_aead(Cipher::aes_256_gcm(), &key, Some(&NONCE), &[], picture, &mut tag)
            .context(Code::CryptoFailed)?;
        sealed.extend(tag);
        let file = Self::name_of(&sealed);
        self.put(&file, &sealed)?;
        Ok(FileKey { file, key, sha256: hex::encode(sha256(picture)) })
    }

    /// None unless the file is there, and is what its name says.
    pub fn sound_bytes(&self, file: &str) -> Option<Vec<u8>> {
        fs::read(self.path(file)).ok().filter(|sealed| Self::name_of(sealed) == file)
    }

    /// None if the file is missing or changed.
    pub fn open(&self, FileKey { file, key, .. }: &FileKey) -> Option<Vec<u8>> {
        let sealed = fs::read(self.path(file)).ok()?;
        let (body, tag) = sealed.split_last_chunk::<TAG_BYTES>()?;
        decrypt_aead(Cipher::aes_256_gcm(), key, Some(&NONCE), &[], body, tag).ok()
    }

    pub fn name_of(sealed: &[u8]) -> String {
        hex::encode(sha256(sealed))
    }

    pub fn size(&self, file: &str) -> u64 {
        fs::metadata(self.path(file)).map_or(0, |file| file.len())
    }

    pub fn has(&self, file: &str) -> bool {
        self.path(file).is_file()
    }

    /// Says whether `other` has the file now. A damaged one is never copied.
    pub fn copy_to(&self, other: &Self, file: &str) -> Result<bool> {
        if other.has(file) {
            return Ok(true);
        }
        self.sound_bytes(file).map_or(Ok(false), |sealed| other.put(file, &sealed).map(|()| true))
    }

    /// As [`Vault::copy_to`], and also over a copy that is damaged.
    pub fn mend(&self, other: &Self, file: &str) -> Result<()> {
        match other.sound_bytes(file) {
            Some(_) => Ok(()),
            None => self.sound_bytes(file).map_or(Ok(()), |sealed| other.put(file, &sealed)),
        }
    }

    pub fn remove(&self, file: &str) {
        let _ = fs::remove_file(self.path(file));
    }

    pub fn files(&self) -> impl Iterator<Item = String> {
        let entries = |folder: &Path| fs::read_dir(folder).into_iter().flatten().flatten();
        let files = entries(&self.0).flat_map(move |folder| entries(&folder.path()));
        files.filter_map(|file| file.file_name().into_string().ok())
    }

    /// Removes the files whose keys nobody holds any more.
    pub fn sweep(&self, wanted: &HashSet<String>) {
        let is_old = |file: &String| {
            let modified = fs::metadata(self.path(file)).and_then(|file| file.modified());
            modified.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > GRACE))
        };
        self.files().filter(|file| !wanted.contains(file)).filter(is_old).for_each(|file| self.remove(&file));
    }
}
