//! The worker's side: what a file is, by its bytes, and what it holds.

use std::{
    ffi::OsString,
    fs::File,
    io::{BufReader, Read},
    path::{Path, PathBuf},
};

use base64::prelude::{BASE64_STANDARD, Engine};
use domain::{Code, Context, Problem, Result};
use pictures::photo;
use serde::{Deserialize, Serialize};
use zip::{ZipArchive, result::ZipError};

use crate::{
    crlv::{self, Finding, Key},
    fleet::{self, Table},
};

pub const WORKER_ROLE: &str = "documents";
pub(super) const MAX_MEGABYTES: u64 = 100;
pub(super) const MAX_FILES: usize = 10_000;
const MEMORY_LIMIT_MEGABYTES: u64 = 2048;
/// A PDF's header may follow other bytes, up to this far in.
const HEAD_BYTES: usize = 1024;

/// Paths travel as the system has them, since a name from another machine need not be UTF-8.
#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Place {
    File(OsString),
    InZip(OsString, usize),
    Base64(String),
}

#[derive(Serialize, Deserialize)]
pub(super) enum Job {
    /// Answered with [`Contents`].
    Read(Place, Vec<Key>),
    /// Answered with a JPEG in base64 for each of these pages, from 1. A picture is its own only page.
    Redraw(Place, Rendition, Vec<usize>),
    /// Answered with a spreadsheet's tables.
    Tables(Place),
}

/// What a picture is redrawn for.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Rendition {
    /// To be typed from, or printed.
    Shown,
    /// To be kept as a vehicle's CRLV, with a code that can still be read.
    Document,
    Photo,
    Logo,
}

impl Rendition {
    /// In pixels.
    fn longest_side(self) -> u32 {
        match self {
            Self::Shown => 2800,
            Self::Document => 2000,
            Self::Photo => 1600,
            Self::Logo => 600,
        }
    }
}

#[derive(Serialize, Deserialize)]
pub(super) enum Contents {
    Crlvs(Vec<Finding>),
    Zip(Vec<Member>),
    Other,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Member {
    pub index: usize,
    pub name: String,
    pub bytes: u64,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Answer {
    Read(Contents),
    Redrawn(Vec<String>),
    Tables(Vec<Table>),
}

enum Kind {
    Pdf,
    Picture,
    /// Such as an iPhone's HEIC.
    OtherPicture(&'static str),
    Zip,
    Other,
}

impl Kind {
    fn of(head: &[u8]) -> Self {
        let known = infer::get(head);
        match known.map(|known| (known.matcher_type(), known.extension())) {
            Some((_, "jpg" | "png" | "webp")) => Self::Picture,
            Some((_, format @ ("heif" | "avif" | "tif" | "jxl"))) => Self::OtherPicture(format),
            _ if infer::archive::is_zip(head) => Self::Zip,
            _ if head.windows(5).any(|window| window == b"%PDF-") => Self::Pdf,
            _ => Self::Other,
        }
    }
}

/// Runs this process as the worker that reads people's files.
pub fn serve() -> ! {
    worker::limit_memory(MEMORY_LIMIT_MEGABYTES);
    let mut files = Files::default();
    worker::serve(|job| match job {
        Job::Read(place, keys) => files.read(&place, &keys).map(Answer::Read),
        Job::Redraw(place, rendition, pages) => {
            let jpegs = files.redraw(&place, rendition, &pages)?;
            Ok(Answer::Redrawn(jpegs.iter().map(|jpeg| BASE64_STANDARD.encode(jpeg)).collect()))
        }
        Job::Tables(place) => fleet::read_tables(&files.load(&place, |_| true)?.1).map(Answer::Tables),
    })
}

type Zip = ZipArchive<BufReader<File>>;

/// Keeps the last zip open, so that its list of files is not read again for each of them.
#[derive(Default)]
struct Files {
    zip: Option<(PathBuf, Zip)>,
}

fn unreadable(path: &Path) -> Problem {
    Code::FileUnreadable.with("path", path.display())
}

fn open_file(path: &Path) -> Result<File> {
    // Opening a pipe or a device could wait for ever.
    if !std::fs::metadata(path).context(unreadable(path))?.is_file() {
        return Err(unreadable(path));
    }
    File::open(path).context(unreadable(path))
}

fn open_zip(path: &Path) -> Result<Zip> {
    ZipArchive::new(BufReader::new(open_file(path)?)).context(Code::ZipDamaged)
}

/// Whether a file's first bytes show that it is no PDF, picture or zip. Looking at those needs no worker.
pub(super) fn is_plainly_other(path: &Path) -> bool {
    let mut head = Vec::new();
    let is_read = open_file(path).is_ok_and(|file| file.take(HEAD_BYTES as u64).read_to_end(&mut head).is_ok());
    is_read && matches!(Kind::of(&head), Kind::Other)
}

/// Says which kinds are loaded whole, so that a video beside the documents costs nothing.
type Wanted = fn(&Kind) -> bool;

fn may_be_a_crlv(kind: &Kind) -> bool {
    matches!(kind, Kind::Pdf | Kind::Picture)
}

fn load(
    mut source: impl Read,
    name: &str,
    bytes: u64,
    is_wanted: Wanted,
    unreadable: Problem,
) -> Result<(Kind, Vec<u8>)> {
    let mut loaded = Vec::new();
    source.by_ref().take(HEAD_BYTES as u64).read_to_end(&mut loaded).context(unreadable.clone())?;
    let kind = Kind::of(&loaded);
    if is_wanted(&kind) {
        if bytes > MAX_MEGABYTES << 20 {
            return Err(Code::FileTooLarge.with("path", name).with("megabytes", MAX_MEGABYTES));
        }
        loaded.reserve(bytes as usize);
        source.take(bytes).read_to_end(&mut loaded).context(unreadable)?;
    }
    Ok((kind, loaded))
}

impl Files {
    fn load(&mut self, place: &Place, is_wanted: Wanted) -> Result<(Kind, Vec<u8>)> {
        match place {
            Place::File(path) => {
                let path = Path::new(path);
                let file = open_file(path)?;
                let bytes = file.metadata().context(unreadable(path))?.len();
                load(file, &path.to_string_lossy(), bytes, is_wanted, unreadable(path))
            }
            Place::InZip(path, index) => {
                let open = self.zip.take().filter(|(open, _)| open == path);
                let (_, zip) = self
                    .zip
                    .insert(open.map_or_else(|| Ok((path.into(), open_zip(path.as_ref())?)), Ok::<_, Problem>)?);
                let member = zip.by_index(*index).map_err(|error| match error {
                    ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => Code::ZipProtected.into(),
                    error => Code::ZipDamaged.because(error),
                })?;
                let (name, bytes) = (member.name().context(Code::ZipDamaged)?.into_owned(), member.size());
                load(member, &name, bytes, is_wanted, Code::ZipDamaged.into())
            }
            Place::Base64(text) => {
                let bytes = BASE64_STANDARD.decode(text).context(Code::NotAPdf)?;
                load(&bytes[..], "", bytes.len() as u64, is_wanted, Code::NotAPdf.into())
            }
        }
    }

    fn read(&mut self, place: &Place, keys: &[Key]) -> Result<Contents> {
        match (self.load(place, may_be_a_crlv)?, place) {
            ((Kind::Pdf, bytes), _) => crlv::in_pdf(bytes, keys).map(Contents::Crlvs),
            ((Kind::Picture, bytes), _) => crlv::in_picture(&bytes, keys).map(Contents::Crlvs),
            ((Kind::OtherPicture(format), _), _) => Err(Code::PictureFormat.with("format", format.to_uppercase())),
            ((Kind::Zip, _), Place::File(path)) => list(open_zip(path.as_ref())?),
            ((Kind::Zip | Kind::Other, _), _) => Ok(Contents::Other),
        }
    }

    fn redraw(&mut self, place: &Place, rendition: Rendition, pages: &[usize]) -> Result<Vec<Vec<u8>>> {
        let side = rendition.longest_side();
        match (self.load(place, may_be_a_crlv)?, rendition) {
            ((Kind::Pdf, bytes), Rendition::Shown | Rendition::Document) => {
                let document = pictures::pdf::Document::open(bytes)?;
                let page = |number: &usize| {
                    document.pages().nth(number.saturating_sub(1)).ok_or(Code::PdfDamaged)?.redrawn(side)
                };
                pages.iter().map(page).collect()
            }
            ((Kind::Picture, bytes), Rendition::Document) => {
                Ok(vec![photo::redrawn_in_grey(&bytes, side)?; pages.len()])
            }
            ((Kind::Picture, bytes), _) => Ok(vec![photo::redrawn(&bytes, side)?; pages.len()]),
            ((Kind::OtherPicture(format), _), _) => Err(Code::PictureFormat.with("format", format.to_uppercase())),
            ((Kind::Pdf | Kind::Zip | Kind::Other, _), _) => Err(Code::NotAPicture.into()),
        }
    }
}

fn list(mut zip: Zip) -> Result<Contents> {
    // Office's and LibreOffice's own files are zips too.
    if ["[Content_Types].xml", "mimetype"].iter().any(|name| zip.index_for_name(name).is_some()) {
        return Ok(Contents::Other);
    }
    if zip.len() > MAX_FILES {
        return Err(Code::FleetTooLong.with("limit", MAX_FILES));
    }
    let mut members = Vec::new();
    for index in 0..zip.len() {
        let member = zip.by_index_raw(index).context(Code::ZipDamaged)?;
        if member.is_file() {
            let name = member.name().context(Code::ZipDamaged)?.into_owned();
            members.push(Member { index, name, bytes: member.size() });
        }
    }
    members.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(Contents::Zip(members))
}
