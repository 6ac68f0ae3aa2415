//! An installation's photos, CRLV and remarks.

use documents::intake::{Intake, Rendition, Source};
use domain::{
    Code, Installation, Result, TagRecord, Tid, Vehicle,
    exhibit::{Attached, Exhibit, FileKey, Kind, Remarks},
    rules::{Action, Subject},
    tag::Change,
};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use store::{Reader, Writer};
use ts_rs::TS;

use crate::{
    input::{line, reason},
    usecases::call::Call,
};

const MOST_PHOTOS: usize = 24;

#[derive(Serialize, TS)]
pub struct ProofView {
    /// The photos, oldest first, and then the CRLV.
    pub pictures: Vec<PictureView>,
    pub remarks: Remarks,
    /// The station asked for a photo when the tag was fitted, and there is none.
    pub lacks_photo: bool,
}

#[derive(Serialize, TS)]
pub struct PictureView {
    pub kind: Kind,
    /// The SHA-256 of the picture as it is kept.
    pub sha256: String,
    #[ts(type = "string")]
    pub at: Timestamp,
    pub by: Option<String>,
    #[serde(skip)]
    pub key: FileKey,
}

/// An empty text clears its field.
#[derive(Default, Deserialize, TS)]
#[serde(default)]
#[ts(optional_fields)]
pub struct RemarkChanges {
    pub position: Option<String>,
    pub receiver: Option<String>,
    pub note: Option<String>,
}

/// None once it has been erased.
fn key_of(reader: &Reader, attached: &Attached) -> Option<FileKey> {
    reader.attached_json(&attached.exhibit.stored).ok()
}

impl ProofView {
    pub(crate) fn of(reader: &Reader, installation: &Installation) -> Self {
        let crlv = installation.exhibits(Kind::Crlv).last();
        let pictures = installation.exhibits(Kind::Photo).chain(crlv).filter_map(|attached| {
            let key = key_of(reader, attached)?;
            let (kind, sha256) = (attached.exhibit.kind, key.sha256.clone());
            Some(PictureView { kind, sha256, at: attached.at, by: attached.by.clone(), key })
        });
        let remarks = installation.exhibits(Kind::Remarks).last();
        Self {
            pictures: pictures.collect(),
            remarks: remarks.and_then(|remarks| reader.attached_json(&remarks.exhibit.stored).ok()).unwrap_or_default(),
            lacks_photo: installation.lacks_photo(),
        }
    }
}

fn installation_of(record: &TagRecord) -> Result<&Installation> {
    record.installation.as_ref().ok_or_else(|| Code::TagNotFitted.with("tid", &record.tag.tid))
}

/// The record of a tag that this person may add proof to.
fn permitted(call: &Call, reader: &Reader, tid: &Tid) -> Result<TagRecord> {
    let record = reader.known_record(tid)?;
    installation_of(&record)?;
    call.permit(reader, Subject::Tag(&record), Action::Attach).map(|_| record)
}

pub(crate) fn view(call: &Call, tid: Tid) -> Result<ProofView> {
    call.read(|reader| Ok(ProofView::of(reader, installation_of(&reader.known_record(&tid)?)?)))
}

pub(crate) fn attach(
    writer: &mut Writer,
    tid: &Tid,
    kind: Kind,
    file: Option<String>,
    stored: &impl Serialize,
) -> Result<()> {
    let exhibit = Exhibit { kind, file, stored: writer.attach_json(stored)? };
    writer.change_tag(&writer.known_tag(tid)?, Change::Attached { exhibit }).map(drop)
}

pub(crate) fn detach(writer: &mut Writer, tid: &Tid, attached: &Attached) -> Result<()> {
    let digest = attached.exhibit.stored.digest.clone();
    writer.change_tag(&writer.known_tag(tid)?, Change::Detached { digest }).map(drop)
}

/// All of them or none. One that the installation already has is passed over. Gives how many were added.
pub(crate) fn add_photos(call: &Call, intake: &Intake, tid: Tid, photos: Vec<Source>) -> Result<usize> {
    let too_many = || Code::TooManyPhotos.with("limit", MOST_PHOTOS);
    call.read(|reader| permitted(call, reader, &tid))?;
    if photos.len() > MOST_PHOTOS {
        return Err(too_many());
    }
    let vault = call.data.folder.pictures(call.data.environment);
    let jpegs = intake.renditions(&photos, Rendition::Photo)?;
    let keys = jpegs.iter().map(|jpeg| vault.seal(jpeg)).collect::<Result<Vec<_>>>()?;
    let added = call.write(|writer| {
        let proof = ProofView::of(writer, installation_of(&permitted(call, writer, &tid)?)?);
        let mut held: Vec<_> =
            proof.pictures.into_iter().filter(|it| it.kind == Kind::Photo).map(|it| it.sha256).collect();
        let mut added = Vec::new();
        for key in &keys {
            if !held.contains(&key.sha256) {
                attach(writer, &tid, Kind::Photo, Some(key.file.clone()), key)?;
                held.push(key.sha256.clone());
                added.push(key);
            }
        }
        if held.len() > MOST_PHOTOS { Err(too_many()) } else { Ok(added) }
    });
    let is_unused = |key: &&FileKey| added.as_ref().is_ok_and(|added| !added.contains(key));
    keys.iter().filter(is_unused).for_each(|key| vault.remove(&key.file));
    added.map(|added| added.len())
}

/// The journal still tells that it was there.
pub(crate) fn remove_photo(call: &Call, tid: Tid, sha256: String) -> Result<()> {
    call.write(|writer| {
        let record = permitted(call, writer, &tid)?;
        let is_meant = |attached: &&Attached| key_of(writer, attached).is_some_and(|key| key.sha256 == sha256);
        let photo = installation_of(&record)?.exhibits(Kind::Photo).find(is_meant).ok_or(Code::PictureMissing)?;
        detach(writer, &tid, photo)
    })
}

/// As a JPEG in base64.
pub(crate) fn picture(call: &Call, tid: Tid, sha256: String) -> Result<String> {
    let picture = view(call, tid)?.pictures.into_iter().find(|picture| picture.sha256 == sha256);
    let jpeg = picture.and_then(|picture| call.data.folder.pictures(call.data.environment).open(&picture.key));
    Ok(openssl::base64::encode_block(&jpeg.ok_or(Code::PictureMissing)?))
}

pub(crate) fn set_remarks(call: &Call, tid: Tid, changes: RemarkChanges) -> Result<()> {
    let line = |text: Option<String>| text.as_deref().map(line).transpose();
    let (position, receiver) = (line(changes.position)?, line(changes.receiver)?);
    let note =
        changes.note.map(|note| if note.trim().is_empty() { Ok(String::new()) } else { reason(&note) }).transpose()?;
    call.write(|writer| {
        let old = ProofView::of(writer, installation_of(&permitted(call, writer, &tid)?)?).remarks;
        let new = Remarks {
            position: position.unwrap_or(old.position.clone()),
            receiver: receiver.unwrap_or(old.receiver.clone()),
            note: note.unwrap_or(old.note.clone()),
        };
        if new == old { Ok(()) } else { attach(writer, &tid, Kind::Remarks, None, &new) }
    })
}

/// Keeps with an installation the CRLV that was last read for its vehicle, unless that is another owner's.
pub(super) fn keep_crlv(call: &Call, writer: &mut Writer, tid: &Tid, vehicle: &Vehicle) -> Result<()> {
    let Some((read, key)) = writer.crlv_picture(vehicle)? else { return Ok(()) };
    let record = writer.known_record(tid)?;
    let latest = installation_of(&record)?.exhibits(Kind::Crlv).last();
    let is_kept = latest.is_some_and(|attached| attached.exhibit.file.as_ref() == Some(&key.file));
    if is_kept || read.owner_differs(vehicle) || read.numbers_differ(vehicle) {
        return Ok(());
    }
    let (folder, environment) = (&call.data.folder, call.data.environment);
    if folder.crlv_pictures(environment).copy_to(&folder.pictures(environment), &key.file)? {
        attach(writer, tid, Kind::Crlv, Some(key.file.clone()), &key)?;
    }
    Ok(())
}
