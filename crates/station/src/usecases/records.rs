//! A station's own records: reports, and a tag's evidence.

use domain::{Event, Field, InstallationId, Request, RequestId, Result, Tid, Values, request::Change};
use jiff::civil::Date;
use serde::Deserialize;
use store::Reader;
use ts_rs::TS;

use crate::{
    files::Destination,
    text::Texts,
    usecases::{call::Call, papers::stationery::punctuated, queue::timeline, review},
};

/// The vehicle's columns, in a report.
const REPORTED: [Field; 5] =
    [Field::Renavam, Field::Chassi, Field::MarcaModelo, Field::ProprietarioNome, Field::ProprietarioDocumento];

/// What a report has one row for.
#[derive(Clone, Copy, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ReportRows {
    Requests,
    Installations,
}

fn shown(values: &Values, field: Field) -> String {
    punctuated(field, values.get(&field.to_string()).map_or("", String::as_str))
}

pub(crate) fn report(call: &Call, from: Date, to: Date, rows: ReportRows, file: Destination) -> Result<usize> {
    let texts = call.texts()?;
    let period = review::period(from, to)?;
    let header = |columns: &[&str]| -> Vec<String> {
        let own = columns.iter().map(|column| texts.get(&format!("column-{column}")));
        own.chain(REPORTED.map(|field| texts.term("field", field))).chain([texts.get("column-crlv")]).collect()
    };
    call.data.store.read_aside(|reader| match rows {
        ReportRows::Requests => {
            let header = header(&["request", "opened", "by", "operation", "state", "tid", "placa", "reason"]);
            file.save_sheet(&header, reader.opened_in(&period)?.into_iter().map(|id| request_row(reader, &texts, id)))
        }
        ReportRows::Installations => {
            let header = header(&[
                "installation",
                "fitted",
                "by",
                "fleet",
                "state",
                "confirmed",
                "tid",
                "identifier",
                "replaces",
                "placa",
                "reason",
            ]);
            file.save_sheet(
                &header,
                reader.fitted_in(&period)?.into_iter().map(|id| installation_row(reader, &texts, id)),
            )
        }
    })
}

/// Why it stands as it does, and whose word that is where it is not the back office's own reply.
fn remark(reader: &Reader, texts: &Texts, request: &Request) -> String {
    match &request.reason {
        Some(reason) => texts.problem(&reader.with_words(reason.clone())),
        None if request.by_hand => texts.get("by-hand"),
        None => String::new(),
    }
}

fn with_vehicle(
    reader: &Reader,
    texts: &Texts,
    request: &Request,
    own: impl IntoIterator<Item = String>,
) -> Result<Vec<String>> {
    let values = reader.attached_json(&request.opening.values)?;
    let crlv = request.opening.crlv.as_ref().map(|crlv| texts.authenticity(crlv)).unwrap_or_default();
    Ok(own.into_iter().chain(REPORTED.map(|field| shown(&values, field))).chain([crlv]).collect())
}

fn request_row(reader: &Reader, texts: &Texts, id: RequestId) -> Result<Vec<String>> {
    let request = reader.request(id)?;
    let own = [
        id.to_string(),
        texts.time(request.opened_at),
        request.opened_by.clone().unwrap_or_default(),
        texts.term("operation", request.opening.operation),
        texts.term("state", request.state),
        request.opening.subject.to_string(),
        request.opening.vehicle.as_ref().map(|vehicle| vehicle.placa.to_string()).unwrap_or_default(),
        remark(reader, texts, &request),
    ];
    with_vehicle(reader, texts, &request, own)
}

fn installation_row(reader: &Reader, texts: &Texts, id: InstallationId) -> Result<Vec<String>> {
    let installation = reader.installation(id)?;
    let binding = reader.request(installation.binding)?;
    let own = [
        id.to_string(),
        texts.time(installation.fitted_at),
        installation.fitted_by.unwrap_or_default(),
        installation.fleet.map(|id| reader.fleet_name(id)).transpose()?.flatten().unwrap_or_default(),
        texts.term("installation", installation.state),
        installation.confirmed_at.map(|time| texts.time(time)).unwrap_or_default(),
        installation.tid.to_string(),
        reader.known_tag(&installation.tid)?.identifier.unwrap_or_default(),
        installation.replaces.map(|tid| tid.to_string()).unwrap_or_default(),
        installation.vehicle.placa.to_string(),
        remark(reader, texts, &binding),
    ];
    with_vehicle(reader, texts, &binding, own)
}

/// Gives how many messages were saved, each exactly as it was sent or received.
pub(crate) fn evidence(call: &Call, tid: Tid, folder: Destination) -> Result<usize> {
    let texts = call.texts()?;
    call.read(|reader| {
        let history = reader.history(reader.known_tag(&tid)?.tid.as_str())?;
        let mut files = Vec::new();
        for entry in &history {
            let (name, message) = match &entry.event {
                Event::Request { change: Change::Signed { signed, .. }, .. } => ("request", &signed.envelope),
                Event::Request { reply: Some(reply), .. } => ("reply", reply),
                _ => continue,
            };
            files.push((format!("{:08}-{name}.xml", entry.seq), reader.attachment(message)?));
        }
        let count = files.len();
        let lines: String =
            timeline::of(reader, tid.as_str())?.iter().map(|moment| moment.describe(&texts) + "\n").collect();
        files.push(("events.json".to_owned(), format!("{:#}", serde_json::json!(history)).into_bytes()));
        files.push(("timeline.txt".to_owned(), lines.into_bytes()));
        folder.save_all(&files).map(|()| count)
    })
}
