//! Taking requests out of the station, for the back office or an auditor.

use std::path::PathBuf;

use documents::save_sheet;
use domain::{Result, request::State, value};
use store::{Page, RequestFilter};

use crate::{Call, Texts};

pub(crate) fn export_doubts(call: &Call, path: PathBuf) -> Result<usize> {
    let settings = call.settings()?;
    let texts = Texts::new(settings.preferences.language);
    let columns = ["client", "operation", "tid", "placa", "token", "sent", "request", "reason", "answer"];
    let header = columns.map(|column| texts.get(&format!("column-{column}")));
    call.store.read_aside(|reader| {
        let doubts = reader.open_requests()?.into_iter().filter(|request| request.state == State::InDoubt);
        let row = |request: domain::Request| {
            Ok(vec![
                settings.client_id.clone().unwrap_or_default(),
                request.opening.operation.name().to_owned(),
                request.opening.subject.to_string(),
                request.opening.vehicle.as_ref().map(|vehicle| vehicle.placa.to_string()).unwrap_or_default(),
                request.token.clone().unwrap_or_default(),
                texts.time(request.since),
                reader.values(&request)?.remove(value::REQUEST_ID).unwrap_or_default(),
                request.reason.map(|reason| reason.code.to_string()).unwrap_or_default(),
                String::new(),
            ])
        };
        save_sheet(&path, &header, doubts.map(row))
    })
}

pub(crate) fn export_envelopes(call: &Call, folder: PathBuf) -> Result<usize> {
    store::create_private_folder(&folder)?;
    call.store.read(|reader| {
        let mut count = 0;
        for request in reader.requests(RequestFilter::All, jiff::Timestamp::MIN, Page::ALL)? {
            let operation = request.opening.operation;
            for (signed, name) in
                [(request.change, operation.name()), (request.question, operation.poll().unwrap_or("query"))]
            {
                if let Some(signed) = signed {
                    crate::write_file(
                        &folder.join(format!("{:06}-{name}.xml", request.id)),
                        reader.attachment(&signed.envelope)?,
                    )?;
                    count += 1;
                }
            }
        }
        Ok(count)
    })
}
