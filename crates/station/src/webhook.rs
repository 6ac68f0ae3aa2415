//! Tells the shop's own system of bindings, refusals and cancellations. `docs/setup.md` has the format.

use backoffice::{ClientKey, Connection, Transport};
use domain::{Code, Entry, Event, Operation, Problem, Result, Seq, request::Change};
use outbox::Outage;
use serde_json::json;

use crate::{Call, Station, relay::Outlet, sending};

const SECRET_NOTE: &str = "webhook-secret";

pub(crate) struct Webhook;

pub(crate) fn set(call: &Call, address: Option<String>, allow_plain_http: bool) -> Result<Option<String>> {
    let connection = address.map(|address| Connection {
        address: Some(address),
        allow_plain_http,
        timeout_s: 10,
        ..Connection::default()
    });
    connection.as_ref().map(Connection::check).transpose()?;
    let secret = connection.as_ref().map(|_| crate::random_bytes::<32>().map(hex::encode)).transpose()?;
    call.change_settings(|settings, writer| {
        // A new address takes over what the old one had not yet heard. History before the first is not sent.
        let place = writer.note::<Option<Seq>>(Webhook::NAME)?.flatten().unwrap_or(writer.last_seq()?);
        writer.set_note(Webhook::NAME, &connection.as_ref().map(|_| place))?;
        settings.webhook = connection;
        writer.set_note(SECRET_NOTE, &secret)
    })?;
    Ok(secret)
}

/// The JSON for an event that is worth telling. It names no owner.
fn message(station: &Station, entry: &Entry) -> Result<Option<serde_json::Value>> {
    let Event::Request { id, change: change @ (Change::Done { .. } | Change::Refused { .. }), .. } = &entry.event
    else {
        return Ok(None);
    };
    let opening = station.store.read(|reader| reader.request(*id))?.opening;
    let Some(tid) = opening.subject.tid() else { return Ok(None) };
    let tag = station.store.read(|reader| reader.known_tag(tid))?;
    let (event, result) = match (change, opening.operation) {
        (Change::Refused { reason }, _) => ("refused", reason.args.get("result")),
        (_, Operation::Bind) => ("bound", None),
        (_, Operation::Cancel) => ("cancelled", None),
        _ => return Ok(None),
    };
    Ok(Some(json!({
        // A request ends once, and this is the request's own even after a restore.
        "id": opening.values.digest,
        "event": event,
        "at": entry.at,
        "environment": station.environment,
        "operation": opening.operation,
        "tid": tid,
        "identifier": tag.identifier,
        "vehicle": opening.vehicle,
        "result": result,
    })))
}

impl Outlet for Webhook {
    const NAME: &'static str = "webhook";

    fn deliver(&self, station: &Station, entries: &[Entry], taken: &mut dyn FnMut(Seq)) -> Result<(), Outage> {
        let messages =
            entries.iter().filter_map(|entry| Some(message(station, entry).transpose()?.map(|json| (entry.seq, json))));
        let messages = messages.collect::<Result<Vec<_>>>()?;
        let Some(connection) = station.settings()?.webhook.filter(|_| !messages.is_empty()) else { return Ok(()) };
        let secret: String =
            station.store.read(|reader| reader.note::<Option<String>>(SECRET_NOTE))?.flatten().unwrap_or_default();
        let (transport, network) =
            (Transport::new(&connection, None, ClientKey::Anonymous)?, sending::network_runtime()?);
        let failed = |cause: Problem| Code::WebhookFailing.because(cause);
        for (seq, json) in messages {
            let body = json.to_string();
            let signature = format!("sha256={}", hex::encode(crate::hmac_sha256(secret.as_bytes(), body.as_bytes())?));
            if let Some(response) =
                network.block_on(transport.post_json(body, &[("ivce-signature", signature)])).map_err(failed)?
            {
                return Err(Outage {
                    problem: failed(Code::HttpStatus.with("status", response.status)),
                    retry_after: response.retry_after,
                });
            }
            taken(seq);
        }
        Ok(())
    }
}
