//! Sending the journal, with the state that it leads to. The hub's own head says where to resume.

use domain::{Code, Environment, Installation, Operation, Result, Seq, VehicleId, pouch::Provenance};
use serde::Deserialize;
use serde_json::{Value, json};
use store::{Link, Reader, SharedTag, Store, WITHHELD};

use crate::{Access, FORMAT, Hub};

/// Events in one statement.
const BATCH: u32 = 1000;

/// This station, as the hub knows it.
#[derive(Deserialize)]
pub struct Member {
    id: i32,
    pub name: String,
    pub access: Access,
    /// The last event that the hub holds.
    pub head: Seq,
    hash: String,
    journal: String,
    origin: String,
}

/// As PostgreSQL writes `bytea`.
fn bytea(bytes: &[u8]) -> String {
    format!("\\x{}", hex::encode(bytes))
}

impl Hub {
    /// Fails for a data file that is not the one, grown only at its end, that the hub has been hearing from.
    pub fn check_in(&self, store: &Store, environment: Environment) -> Result<Member> {
        let first = store.read(|reader| reader.links_after(0, 1))?.pop();
        let origin = first.map_or_else(|| store.station().to_owned(), |first| first.station);
        let identity = [json!(FORMAT), json!(environment), json!(store.station()), json!(origin)];
        let member: Member = self.row("SELECT * FROM check_in($1::int, $2, $3, $4)", &identity)?;
        if member.origin != origin {
            return Err(Code::HubCredentialTaken.with("name", member.name));
        }
        let hash = store.read(|reader| reader.hash_at(member.head))?;
        if member.journal != store.station() || bytea(&hash) != member.hash {
            return Err(self.reported(Code::HubCopy.into()));
        }
        Ok(member)
    }

    fn reported(&self, problem: domain::Problem) -> domain::Problem {
        if problem.code == Code::HubCopy {
            let _ = self.run("SELECT report_copy()", &[]);
        }
        problem
    }

    /// Sends every event that the hub lacks, and moves `member` along.
    pub fn push(&self, store: &Store, member: &mut Member) -> Result<()> {
        while let Some((head, rows)) = store.read(|reader| batch(reader, member))? {
            self.run("SELECT push($1::json, $2::json, $3::json, $4::json)", &rows)
                .map_err(|problem| self.reported(problem))?;
            member.head = head;
        }
        Ok(())
    }
}

/// What a binding's row tells of its installation. One that another station handed over names that station.
fn fitting(reader: &Reader, installation: &Installation) -> Result<Value> {
    let fleet = installation.fleet.map(|id| reader.fleet_name(id)).transpose()?.flatten();
    let fitter = match &installation.provenance {
        Some(Provenance::Received { fitter, .. }) => Some(fitter),
        _ => None,
    };
    Ok(json!({ "fleet": fleet, "replaces": installation.replaces, "crlv": installation.crlv, "fitter": fitter }))
}

/// The next events, and rows for the hub's `requests`, `tags` and `stock`.
fn batch(reader: &Reader, member: &Member) -> Result<Option<(Seq, [Value; 4])>> {
    let (station, links) = (member.id, reader.links_after(member.head, BATCH)?);
    let Some(as_of) = links.last().map(|link| link.seq) else { return Ok(None) };
    let (mut requests, mut tags) = (Vec::new(), Vec::new());
    // A story that goes on beyond this batch is told with a later one, so no state runs ahead of its events.
    for story in reader.stories_ending_in(member.head, as_of)? {
        for request in reader.requests_of(&story)? {
            let (opening, reason) = (&request.opening, request.reason.as_ref());
            let installation = request.installation.filter(|_| opening.operation == Operation::Bind);
            let installation = installation.map(|id| reader.installation(id)).transpose()?;
            // The hub finds installations among the bindings, so a correction goes under its installation's day and name.
            let (opened_at, opened_by) = installation
                .as_ref()
                .map_or((request.opened_at, &request.opened_by), |it| (it.fitted_at, &it.fitted_by));
            // And the record of another station's binding goes under another name.
            let is_copy = opening.provenance == Some(Provenance::Recognised);
            let operation = if is_copy { "bind_copy".to_owned() } else { opening.operation.to_string() };
            let argument = |name| reason.and_then(|reason| reason.args.get(name));
            requests.push(json!({
                "station": station, "id": request.id, "as_of": as_of,
                "operation": operation, "state": request.state, "open": request.is_open(),
                "concern": request.concern(),
                "subject": opening.subject.to_string(), "placa": opening.vehicle.as_ref().map(|vehicle| &vehicle.placa),
                "opened_at": opened_at, "opened_by": opened_by, "since": request.since,
                "result": argument("result"),
                "refusal": argument("reason").and_then(|words| if words == WITHHELD { argument("result") } else { Some(words) }),
                "cancel_reason": reader.cancel_reason(&request),
                "fitting": installation.as_ref().map(|it| fitting(reader, it)).transpose()?,
                "doc": json!(request).to_string(),
            }));
        }
        if let Some(record) = story.parse().ok().map(|tid| reader.known_record(&tid)).transpose()? {
            let tag = &record.tag;
            let (placa, renavam, chassi) = VehicleId::keys_of(record.vehicle());
            tags.push(json!({
                "station": station, "tid": tag.tid, "as_of": as_of, "head": tag.head,
                "state": tag.state, "since": tag.since, "request": tag.request, "identifier": tag.identifier,
                "placa": placa, "renavam": renavam, "chassi": chassi, "shared": SharedTag::of(reader, &record)?,
            }));
        }
    }
    let stock = reader.ready_flows(member.head, as_of)?.into_iter();
    let stock = stock.map(|(hour, change)| json!({ "station": station, "hour": hour, "change": change })).collect();
    let event = |Link { seq, station: journal, at, user, version, body, hash, story }| {
        json!({
            "station": station, "seq": seq, "journal": journal, "at": at, "author": user, "version": version,
            "body": body, "hash": bytea(&hash), "story": story,
        })
    };
    Ok(Some((as_of, [links.into_iter().map(event).collect(), requests.into(), tags.into(), stock])))
}
