//! One installation on paper: the driver's receipt, and the dossier that proves it.

pub use documents::paper::Paper;
use documents::{
    intake::{Intake, Source},
    paper::{Block, Document, Enclosure, Photo},
};
use domain::{
    Code, Event, Field, Installation, InstallationId, Request, RequestId, Result, Tag, Tid, Values, Vehicle,
    exhibit::Kind, installation::State, request::Change,
};
use store::Reader;
use strum::IntoEnumIterator;

use crate::{
    devices::keys::Keys,
    files::Destination,
    text::Texts,
    usecases::{
        call::Call,
        install::proof::{PictureView, ProofView},
        papers::stationery::{self, SavedPaper, punctuated},
        queue::timeline,
    },
};

const ON_A_RECEIPT: [Field; 4] = [Field::Renavam, Field::Chassi, Field::MarcaModelo, Field::ProprietarioNome];

/// An installation as it stands now.
struct Standing {
    installation: Installation,
    binding: Request,
    values: Values,
    tag: Tag,
    proof: ProofView,
    fleet: Option<String>,
}

impl Standing {
    fn read(reader: &Reader, id: Option<InstallationId>) -> Result<Self> {
        let installation = reader.installation(id.ok_or(Code::NoReceipt)?)?;
        if !installation.counts() {
            return Err(Code::NoReceipt.into());
        }
        let binding = reader.request(installation.binding)?;
        Ok(Self {
            values: reader.values(&binding)?,
            tag: reader.known_tag(&installation.tid)?,
            proof: ProofView::of(reader, &installation),
            fleet: installation.fleet.map(|id| reader.fleet_name(id)).transpose()?.flatten(),
            binding,
            installation,
        })
    }

    fn placa(&self) -> String {
        self.installation.vehicle.placa.to_string()
    }

    fn opening(&self, texts: &Texts) -> Vec<Block> {
        let standing = match self.installation.state {
            State::Pending => "provisional",
            State::Refused => "refused",
            State::Bound if self.binding.by_hand => "reported",
            State::Bound => "confirmed",
            State::Cancelling | State::CancellationRefused | State::Cancelled | State::Scrapped | State::Undone => {
                "cancelled"
            }
        };
        let status = [texts.get(&format!("paper-{standing}")), texts.get(&format!("paper-{standing}-means"))];
        vec![Block::Plate(self.placa()), Block::Status(status)]
    }

    fn vehicle(&self, texts: &Texts, fields: impl IntoIterator<Item = Field>) -> Vec<(String, String)> {
        let form = Vehicle::from_values(&self.values).form();
        let fact = |field: Field| Some((texts.term("field", field), punctuated(field, form.get(&field.to_string())?)));
        let crlv =
            self.installation.crlv.as_ref().map_or_else(|| texts.get("paper-no-crlv"), |crlv| texts.authenticity(crlv));
        fields.into_iter().filter_map(fact).chain([(texts.get("column-crlv"), crlv)]).collect()
    }

    fn work(&self, texts: &Texts, client_id: Option<String>) -> Vec<(String, String)> {
        let (installation, remarks) = (self.installation.clone(), self.proof.remarks.clone());
        let read_test = match installation.read_test {
            Some(true) => "paper-read-passed",
            Some(false) => "paper-read-failed",
            None => "paper-read-untested",
        };
        let facts = [
            ("column-tid", Some(installation.tid.to_string())),
            ("column-identifier", self.tag.identifier.clone()),
            ("column-replaces", installation.replaces.map(|tid| tid.to_string())),
            ("column-position", Some(remarks.position)),
            ("column-read-test", Some(texts.get(read_test))),
            ("column-fleet", self.fleet.clone()),
            ("column-fitted", Some(texts.time(installation.fitted_at))),
            ("column-confirmed", installation.confirmed_at.map(|time| texts.time(time))),
            ("column-by", installation.fitted_by),
            ("column-receiver", Some(remarks.receiver)),
            ("column-note", Some(remarks.note)),
            ("column-client", client_id),
            ("column-request", Some(format!("{}-{}", installation.station, installation.id))),
        ];
        facts.into_iter().map(|(label, value)| (texts.get(label), value.unwrap_or_default())).collect()
    }
}

/// The receipt of the installation that a request belongs to.
fn receipt_document(call: &Call, id: RequestId, paper: Paper) -> Result<Document> {
    let texts = call.texts()?;
    let standing = call.read(|reader| Standing::read(reader, reader.request(id)?.installation))?;
    let facts = [standing.vehicle(&texts, ON_A_RECEIPT), standing.work(&texts, call.settings()?.client_id)].concat();
    let mut blocks = standing.opening(&texts);
    blocks.extend([Block::Facts(facts), Block::Signatures(vec![texts.get("paper-sign-driver")])]);
    stationery::document(call, &texts, paper, "paper-title", standing.placa(), blocks)
}

pub(crate) fn save_receipt(call: &Call, id: RequestId, paper: Paper, file: Destination) -> Result<()> {
    file.save(receipt_document(call, id, paper)?.pdf()?)
}

/// As a JPEG in base64, which any web view can send to any printer.
pub(crate) fn draw_receipt(call: &Call, intake: &Intake, id: RequestId, paper: Paper) -> Result<String> {
    intake.show(&Source::Base64(openssl::base64::encode_block(&receipt_document(call, id, paper)?.pdf()?)), 1)
}

/// The messages of this installation alone. Those of the tag's initialisation can hold its password.
fn messages(reader: &Reader, installation: &Installation) -> Result<(Vec<Enclosure>, Vec<RequestId>)> {
    let (mut enclosures, mut requests) = (Vec::new(), Vec::new());
    for entry in reader.history(installation.tid.as_str())? {
        let (name, message) = match &entry.event {
            Event::Opened(_) if reader.request(entry.seq)?.installation == Some(installation.id) => {
                requests.push(entry.seq);
                continue;
            }
            Event::Request { id, .. } if !requests.contains(id) => continue,
            Event::Request { change: Change::Signed { signed, .. }, .. } => ("request", &signed.envelope),
            Event::Request { reply: Some(reply), .. } => ("reply", reply),
            _ => continue,
        };
        let bytes = reader.attachment(message)?;
        if !bytes.is_empty() {
            enclosures.push(Enclosure { name: format!("{:08}-{name}.xml", entry.seq), bytes });
        }
    }
    Ok((enclosures, requests))
}

fn history(reader: &Reader, texts: &Texts, installation: &Installation, requests: &[RequestId]) -> Result<Block> {
    let mut moments = timeline::of(reader, installation.tid.as_str())?;
    let first = moments.iter().position(|moment| moment.request == Some(installation.id)).unwrap_or(0);
    moments.drain(..first);
    moments.retain(|moment| moment.request.is_none_or(|request| requests.contains(&request)));
    let rows = moments.into_iter().map(|moment| {
        let more = [moment.reason.map(|reason| texts.problem(&reason)), moment.note];
        let what = more
            .into_iter()
            .flatten()
            .fold(texts.term("moment", &moment.what), |line, part| format!("{line} · {part}"));
        vec![texts.time(moment.at), what, moment.by.unwrap_or_default()]
    });
    Ok(Block::Table {
        header: ["column-when", "column-what", "column-who"].map(|id| texts.get(id)).into(),
        rows: rows.collect(),
    })
}

/// The photos and the CRLV. One whose file is missing or changed is named, and not passed over.
fn pictures(call: &Call, texts: &Texts, pictures: &[PictureView]) -> (Vec<Block>, Option<Block>) {
    let vault = call.data.folder.pictures(call.data.environment);
    let (mut photos, mut lost, mut crlv) = (Vec::new(), Vec::new(), None);
    for PictureView { kind, sha256, at, key, .. } in pictures {
        let caption = format!("{} · SHA-256 {}", texts.time(*at), &sha256[..16]);
        match (vault.open(key), kind) {
            (None, _) => lost.push(Block::Text(texts.with("paper-picture-lost", &[("name", &caption)]))),
            (Some(jpeg), Kind::Crlv) => crlv = Some(Block::Sheet(Photo { jpeg, caption: texts.get("column-crlv") })),
            (Some(jpeg), _) => photos.push(Photo { jpeg, caption }),
        }
    }
    let shown = if photos.is_empty() { Block::Text(texts.get("paper-no-photos")) } else { Block::Photos(photos) };
    ([Block::Heading(texts.get("paper-photos")), shown].into_iter().chain(lost).collect(), crlv)
}

pub(crate) fn save_dossier(call: &Call, keys: &Keys, tid: Tid, file: Destination) -> Result<SavedPaper> {
    let texts = call.texts()?;
    let (standing, enclosures, history) = call.read(|reader| {
        let standing = Standing::read(reader, reader.known_tag(&tid)?.installation)?;
        let (enclosures, requests) = messages(reader, &standing.installation)?;
        let history = history(reader, &texts, &standing.installation, &requests)?;
        Ok((standing, enclosures, history))
    })?;
    let fields = Field::iter().filter(|field| ![Field::Placa, Field::Telefone].contains(field));
    let (photos, crlv) = pictures(call, &texts, &standing.proof.pictures);

    let mut blocks = standing.opening(&texts);
    blocks.extend([
        Block::Heading(texts.get("paper-installation")),
        Block::Facts(standing.work(&texts, call.settings()?.client_id)),
        Block::Heading(texts.get("paper-vehicle")),
        Block::Facts(standing.vehicle(&texts, fields)),
        Block::Heading(texts.get("paper-history")),
        history,
        Block::Text(texts.with("paper-enclosed", &[("count", &enclosures.len())])),
    ]);
    blocks.extend(photos.into_iter().chain(crlv));
    let document = stationery::document(call, &texts, Paper::A4, "paper-dossier", standing.placa(), blocks)?;
    stationery::sign_and_save(call, keys, Document { enclosures, ..document }, &file)
}
