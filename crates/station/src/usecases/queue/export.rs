//! Taking requests out of the station, for the back office or an auditor.

use domain::{Result, request::State, value};
use progress::Stage;
use store::{Page, RequestFilter};

use crate::{files::Destination, usecases::call::Call};

pub(crate) fn export_doubts(call: &Call, file: Destination) -> Result<usize> {
    let settings = call.settings()?;
    let texts = call.texts()?;
    let columns = ["client", "operation", "tid", "placa", "token", "sent", "request", "reason", "answer"];
    let header = columns.map(|column| texts.get(&format!("column-{column}")));
    call.data.store.read_aside(|reader| {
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
        file.save_sheet(&header, doubts.map(row))
    })
}

pub(crate) fn export_envelopes(call: &Call, folder: Destination) -> Result<usize> {
    call.data.store.read_aside(|reader| {
        let mut files = Vec::new();
        let requests = reader.requests(RequestFilter::All, jiff::Timestamp::MIN, Page::ALL)?;
        for request in progress::over(Stage::Reading, requests) {
            let operation = request.opening.operation;
            for (signed, name) in
                [(request.change, operation.name()), (request.question, operation.poll().unwrap_or("query"))]
            {
                if let Some(signed) = signed {
                    files.push((format!("{:06}-{name}.xml", request.id), reader.attachment(&signed.envelope)?));
                }
            }
        }
        folder.save_all(&files).map(|()| files.len())
    })
}
