//! What a station hands over or gives up: receipts, reports, evidence, and an owner's data.

use std::path::PathBuf;

pub use documents::Paper;
use documents::{Receipt, save_sheet};
use domain::{
    Code, Documento, Environment, Event, Field, Operation, RequestId, Result, Tid, Values,
    request::{Change, State},
    tag,
};
use jiff::{Timestamp, civil::Date};

use crate::{Call, Texts, files::write_file, queue::timeline, review, stock};

/// With its punctuation, which also keeps a spreadsheet from taking it for a number and dropping its zeros.
fn shown(values: &Values, field: Field) -> String {
    let text = values.get(&field.to_string()).map_or("", String::as_str);
    let mask = match (field, text.len()) {
        (Field::Renavam, 11) => "##########-#",
        (Field::ProprietarioDocumento, 11) => "###.###.###-##",
        (Field::ProprietarioDocumento, 14) => "##.###.###/####-##",
        _ => return text.to_owned(),
    };
    let mut characters = text.chars();
    mask.chars().filter_map(|mark| if mark == '#' { characters.next() } else { Some(mark) }).collect()
}

pub(crate) fn receipt(call: &Call, id: RequestId, paper: Paper, path: PathBuf) -> Result<()> {
    let settings = call.settings()?;
    let texts = Texts::new(settings.preferences.language);
    let (values, tag, request) = call.store.read(|reader| {
        let request = reader.request(id)?;
        Ok((reader.values(&request)?, reader.known_tag(request.tid().ok_or(Code::NoReceipt)?)?, request))
    })?;
    let standing = match (request.opening.operation, request.state) {
        (Operation::Bind, State::Done) if tag.state == tag::State::Bound => "confirmed",
        (Operation::Bind, State::Done) => "cancelled",
        (Operation::Bind, State::Refused) => "refused",
        (Operation::Bind, State::Held | State::Queued | State::Sending | State::InDoubt | State::Exhausted) => {
            "provisional"
        }
        _ => return Err(Code::NoReceipt.into()),
    };
    let fields = [Field::Renavam, Field::Chassi, Field::MarcaModelo, Field::ProprietarioNome];
    let own = [
        ("column-tid", Some(tag.tid.to_string())),
        ("paper-identifier", tag.identifier),
        ("paper-replaces", request.opening.replaces.map(|tid| tid.to_string())),
        ("paper-fitted", Some(texts.time(request.opened_at))),
        ("paper-confirmed-at", (request.state == State::Done).then(|| texts.time(request.since))),
        ("column-by", request.opened_by),
        ("column-client", settings.client_id),
        ("column-request", Some(format!("{}-{id}", call.store.station()))),
    ];
    let rows = fields.map(|field| (texts.term("field", field), shown(&values, field))).into_iter();
    let environment = texts.term("environment", call.environment);
    let receipt = Receipt {
        title: texts.get("paper-title"),
        banner: (call.environment != Environment::Producao)
            .then(|| texts.with("paper-banner", &[("environment", &environment)])),
        placa: request.opening.vehicle.map(|vehicle| vehicle.placa.to_string()).unwrap_or_default(),
        status: [texts.get(&format!("paper-{standing}")), texts.get(&format!("paper-{standing}-means"))],
        rows: rows
            .chain(own.map(|(label, value)| (texts.get(label), value.unwrap_or_default())))
            .filter(|(_, value)| !value.is_empty())
            .collect(),
        footer: texts.with("paper-footer", &[("time", &texts.time(Timestamp::now()))]),
    };
    write_file(&path, receipt.pdf(paper))
}

pub(crate) fn report(call: &Call, from: Date, to: Date, path: PathBuf) -> Result<usize> {
    let (texts, period) = (Texts::new(call.settings()?.preferences.language), review::period(from, to)?);
    let fields =
        [Field::Renavam, Field::Chassi, Field::MarcaModelo, Field::ProprietarioNome, Field::ProprietarioDocumento];
    let columns = ["request", "opened", "by", "operation", "state", "tid", "placa", "reason"]
        .map(|column| texts.get(&format!("column-{column}")));
    let header: Vec<_> = columns.into_iter().chain(fields.map(|field| texts.term("field", field))).collect();
    call.store.read_aside(|reader| {
        let row = |id| {
            let request = reader.request(id)?;
            let values = reader.attached_json(&request.opening.values)?;
            let own = [
                id.to_string(),
                texts.time(request.opened_at),
                request.opened_by.unwrap_or_default(),
                texts.term("operation", request.opening.operation),
                texts.term("state", request.state),
                request.opening.subject.to_string(),
                request.opening.vehicle.map(|vehicle| vehicle.placa.to_string()).unwrap_or_default(),
                request.reason.map(|reason| texts.problem(&reason)).unwrap_or_default(),
            ];
            Ok(own.into_iter().chain(fields.map(|field| shown(&values, field))).collect())
        };
        save_sheet(&path, &header, reader.opened_in(&period)?.into_iter().map(row))
    })
}

/// Gives how many messages were saved, each exactly as it was sent or received.
pub(crate) fn evidence(call: &Call, tid: Tid, folder: PathBuf) -> Result<usize> {
    let texts = Texts::new(call.settings()?.preferences.language);
    call.store.read(|reader| {
        let (history, mut count) = (reader.history(reader.known_tag(&tid)?.tid.as_str())?, 0);
        store::create_private_folder(&folder)?;
        for entry in &history {
            let (name, message) = match &entry.event {
                Event::Request { change: Change::Signed { signed, .. }, .. } => ("request", &signed.envelope),
                Event::Request { reply: Some(reply), .. } => ("reply", reply),
                _ => continue,
            };
            write_file(&folder.join(format!("{:08}-{name}.xml", entry.seq)), reader.attachment(message)?)?;
            count += 1;
        }
        write_file(&folder.join("events.json"), format!("{:#}", serde_json::json!(history)))?;
        let lines: Vec<_> =
            timeline::of(reader, tid.as_str())?.iter().map(|moment| moment.describe(&texts) + "\n").collect();
        write_file(&folder.join("timeline.txt"), lines.concat()).map(|()| count)
    })
}

pub(crate) fn erase_owner(call: &Call, document: String, reason: String) -> Result<usize> {
    let (owner, reason) = (document.parse::<Documento>()?, stock::reason(&reason)?);
    let count = call.write(|writer| writer.erase_owner(&owner, reason))?;
    call.store.forget_old_pages().map(|()| count)
}
