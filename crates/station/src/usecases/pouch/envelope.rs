//! A pouch's bytes: a line that names the format, its length, a line that addresses it, and then an age stream.
//!
//! The stream has the contents, the sender's signature over the address and the contents, and the pictures, each after
//! its length. The contents name the pictures by their hashes.

use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write};

use age::{DecryptError, Decryptor, Encryptor};
use domain::{Code, Context, Environment, Problem, Result, pouch::PeerId};
use progress::Stage;
use serde::{Deserialize, Serialize};

use crate::{
    peers::{Card, Peer, Peers, StationKeys},
    usecases::pouch::contents::Contents,
    vault::Vault,
};

const FAMILY: &[u8] = b"IVC-e pouch v";
const FORMAT: &[u8] = b"IVC-e pouch v1\n";
/// The largest file that a FAT32 drive can hold.
const MOST_BYTES: u64 = (4 << 30) - 1;
const MOST_CONTENTS_BYTES: u32 = 256 << 20;
const MOST_PICTURE_BYTES: u32 = 16 << 20;
const LONGEST_LINE: u64 = 1024;

#[derive(Serialize, Deserialize)]
struct Address {
    environment: Environment,
    from: PeerId,
    to: PeerId,
}

fn write_part(stream: &mut impl Write, bytes: &[u8]) -> io::Result<()> {
    stream.write_all(&(bytes.len() as u32).to_be_bytes())?;
    stream.write_all(bytes)
}

fn too_large() -> Problem {
    Code::PouchTooLarge.with("gigabytes", (MOST_BYTES + 1) >> 30)
}

fn read_part(stream: &mut impl Read, most: u32) -> Result<Vec<u8>> {
    let mut length = [0; 4];
    stream.read_exact(&mut length).context(Code::PouchChanged)?;
    let length = u32::from_be_bytes(length);
    if length > most {
        return Err(too_large());
    }
    let mut bytes = Vec::new();
    stream.take(length.into()).read_to_end(&mut bytes).context(Code::PouchChanged)?;
    if bytes.len() == length as usize { Ok(bytes) } else { Err(Code::PouchChanged.into()) }
}

/// `unwritable` says what a failure to write means.
pub(super) fn seal(
    out: impl Write + Seek,
    contents: &Contents,
    keys: &StationKeys,
    to: &Card,
    vault: &Vault,
    unwritable: impl FnOnce(io::Error) -> Problem,
) -> Result<()> {
    let address = Address { environment: to.environment, from: contents.card.id.clone(), to: to.id.clone() };
    let address = format!("{}\n", serde_json::json!(address));
    let json = serde_json::to_vec(contents).context(Code::Unexpected)?;
    let signature = keys.sign(&[FORMAT, address.as_bytes(), &json].concat())?;
    let recipient = to.recipient()?;
    let encryptor = Encryptor::with_recipients([&recipient as _].into_iter()).context(Code::CryptoFailed)?;
    let write = || {
        let mut out = BufWriter::new(out);
        out.write_all(&[FORMAT, &[0; 8], address.as_bytes()].concat())?;
        let mut stream = encryptor.wrap_output(out)?;
        write_part(&mut stream, &json)?;
        write_part(&mut stream, &signature)?;
        for file in progress::over(Stage::Saving, &contents.pictures) {
            // One that is lost here goes empty.
            write_part(&mut stream, &vault.sound_bytes(file).unwrap_or_default())?;
        }
        let mut out = stream.finish()?;
        let length = out.stream_position()?;
        out.seek(SeekFrom::Start(FORMAT.len() as u64))?;
        out.write_all(&length.to_be_bytes())?;
        out.flush()
    };
    write().map_err(unwritable)
}

/// Whom a pouch must be for, and whom it may be from.
pub(super) struct Addressee<'a> {
    pub id: PeerId,
    pub environment: Environment,
    pub keys: Option<StationKeys>,
    pub peers: Peers,
    pub vault: &'a Vault,
}

/// A pouch that is whole, and is from a paired station.
pub(super) struct Opened {
    pub from: Peer,
    pub contents: Contents,
    /// The pictures that it has added to the vault.
    pub new_files: Vec<String>,
}

fn read_line(source: &mut impl BufRead) -> Result<Vec<u8>> {
    let mut line = Vec::new();
    source.take(LONGEST_LINE).read_until(b'\n', &mut line).context(Code::NotAPouch)?;
    Ok(line)
}

/// Checks the format and the length, and leaves `source` at the address.
fn check_head(source: &mut impl BufRead, length: u64) -> Result<()> {
    match read_line(source)? {
        line if line == FORMAT => {}
        line if !line.is_empty() && FORMAT.starts_with(&line) => return Err(Code::PouchCutShort.into()),
        line if line.starts_with(FAMILY) => return Err(Code::PouchNewer.into()),
        _ => return Err(Code::NotAPouch.into()),
    }
    let mut stated = [0; 8];
    source.read_exact(&mut stated).context(Code::PouchCutShort)?;
    match u64::from_be_bytes(stated) {
        _ if length > MOST_BYTES => Err(too_large()),
        // The length is written last.
        0 => Err(Code::PouchCutShort.into()),
        stated if stated > length => Err(Code::PouchCutShort.into()),
        stated if stated < length => Err(Code::PouchChanged.into()),
        _ => Ok(()),
    }
}

impl Addressee<'_> {
    fn sender(&self, Address { environment, from, to }: &Address) -> Result<&Peer> {
        if *environment != self.environment {
            return Err(Code::OtherEnvironment.with("environment", environment));
        }
        if *to != self.id {
            return Err(Code::PouchForAnother.with("name", self.peers.name_of(to)));
        }
        match self.peers.get(from) {
            Some(peer) if peer.is_trusted() => Ok(peer),
            Some(peer) => Err(Code::PouchRevoked.with("name", &peer.name)),
            None => Err(Code::PouchUnpaired.into()),
        }
    }

    /// One that is refused leaves nothing behind.
    pub fn open(&self, source: impl Read, length: u64) -> Result<Opened> {
        let mut source = BufReader::new(progress::reading(Stage::Reading, source, length));
        check_head(&mut source, length)?;
        let address = read_line(&mut source)?;
        let from = self.sender(&serde_json::from_slice(&address).context(Code::PouchChanged)?)?;
        let other_keys = || Code::PouchOtherKeys.with("name", &from.name);
        let keys = self.keys.as_ref().ok_or_else(other_keys)?;
        let stream = Decryptor::new_buffered(source).and_then(|file| file.decrypt([&keys.decrypting as _].into_iter()));
        let mut stream = stream.map_err(|error| match error {
            DecryptError::NoMatchingKeys => other_keys(),
            error => Code::PouchChanged.because(error),
        })?;
        let json = read_part(&mut stream, MOST_CONTENTS_BYTES)?;
        if !from.card.has_signed(&[FORMAT, &address, &json].concat(), &read_part(&mut stream, 64)?) {
            return Err(other_keys());
        }
        // The sender wrote it so, which only a later release would.
        let contents: Contents = serde_json::from_slice(&json).map_err(|_| Code::PouchNewer)?;

        let mut new_files = Vec::new();
        match self.keep_pictures(&mut stream, &contents.pictures, &mut new_files) {
            Ok(()) => Ok(Opened { from: from.clone(), contents, new_files }),
            Err(problem) => {
                new_files.iter().for_each(|file| self.vault.remove(file));
                Err(problem)
            }
        }
    }

    fn keep_pictures(&self, stream: &mut impl Read, files: &[String], new: &mut Vec<String>) -> Result<()> {
        for file in files {
            let sealed = read_part(stream, MOST_PICTURE_BYTES)?;
            if !sealed.is_empty() && !self.vault.has(file) {
                if Vault::name_of(&sealed) != *file {
                    return Err(Code::PouchChanged.into());
                }
                self.vault.put(file, &sealed)?;
                new.push(file.clone());
            }
        }
        if stream.read(&mut [0]).context(Code::PouchChanged)? == 0 { Ok(()) } else { Err(Code::PouchChanged.into()) }
    }
}
