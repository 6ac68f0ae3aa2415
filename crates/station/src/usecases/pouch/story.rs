//! How one tag stands here, as another station is told it.

use domain::{
    Code, Event, Installation, Operation, Request, Result, Seq, TagRecord, Tid,
    exhibit::{Attached, Kind},
    installation,
    pouch::{Answered, Extent, Provenance, Stage},
    request::{Concern, State},
    tag,
};
use jiff::Timestamp;
use store::{Reader, ReadyTag};

use crate::usecases::{
    install::recognise::Binding,
    pouch::contents::{Ending, Exhibit, Handed, Item, Outcome, Progress, Shows, Story, Verdict},
};

/// A story, with the files of its pictures and the event from which each is owed.
pub(super) struct Told {
    pub story: Story,
    pub pictures: Vec<(Seq, String)>,
}

pub(super) fn tell(reader: &Reader, peer: &str, tid: &Tid) -> Result<Told> {
    let record = reader.record_or_unseen(tid)?;
    let is_whole = reader.dealing(peer, tid)?.is_some_and(|(extent, _)| extent == Extent::Installation);
    let installation = record.installation.as_ref().filter(|_| is_whole);
    let requests = shared_requests(reader, peer, tid)?;
    let consignment = record.tag.consignment.as_ref().filter(|it| it.to == peer && record.tag.state.is_unused());
    let mut story = Story {
        tag: ReadyTag::of(reader, &record.tag)?,
        consigned: consignment.map(|it| (it.key.clone(), it.at)),
        items: items(reader, peer, tid, &requests)?,
        binding: installation.map(|it| Binding::of(reader, it)).transpose()?.flatten(),
        ending: ending(&record, requests.last()).filter(|_| is_whole),
        exhibits: Vec::new(),
    };

    // Proof goes the way that the request went.
    let handovers = requests.iter().filter_map(|request| request.handover.as_ref()).filter(|it| it.to == peer);
    let mut pictures = Vec::new();
    if let Some((installation, handed_at)) = installation.zip(handovers.map(|handover| handover.seq).max()) {
        story.exhibits = exhibits(reader, installation);
        pictures = pictures_of(reader, installation, handed_at)?;
    }
    Ok(Told { story, pictures })
}

/// Oldest first.
pub(super) fn shared_requests(reader: &Reader, peer: &str, tid: &Tid) -> Result<Vec<Request>> {
    let mut requests = reader.requests_of(tid.as_str())?;
    requests.retain(|request| [request.handed_to(), request.received_from()].contains(&Some(peer)));
    requests.sort_by_key(|request| request.id);
    Ok(requests)
}

fn items(reader: &Reader, peer: &str, tid: &Tid, requests: &[Request]) -> Result<Vec<Item>> {
    let of_request =
        |request: &Request| Ok(Item { key: request.key().to_owned(), progress: progress(reader, peer, request)? });
    let of_answer = |Answered { key, refusal, .. }| {
        // It had come before, by way of another station.
        let known = reader.requests_of(tid.as_str())?.into_iter().find(|request| request.key() == key);
        if let Some(known) = known.filter(|_| refusal.is_none()) {
            return of_request(&known);
        }
        let verdict = refusal.map_or(Verdict::Done { identifier: None, learned: Default::default() }, Verdict::Refused);
        Ok(Item { key, progress: Progress::Ended(Outcome { verdict, at: Timestamp::MAX, by_hand: false }) })
    };
    let answers = reader.answers_about(tid)?.into_iter().filter(|answer| answer.from == peer);
    requests.iter().map(&of_request).chain(answers.map(of_answer)).collect()
}

pub(super) fn stage_of(request: &Request) -> Stage {
    match (request.state, request.concern()) {
        (State::InDoubt, _) => Stage::InDoubt,
        (_, Some(Concern::Approval)) => Stage::Approval,
        _ => Stage::Queued,
    }
}

fn progress(reader: &Reader, peer: &str, request: &Request) -> Result<Progress> {
    let reason = || request.reason.clone().map_or(Code::RequestMovedOn.into(), |reason| reader.with_words(reason));
    let verdict = match request.state {
        State::Handed if request.handed_to() == Some(peer) => {
            return Ok(Progress::Handed(handed(reader, request)?.into()));
        }
        // Only an initialisation's answer is needed, and that has no owner in it.
        State::Done if request.opening.operation == Operation::Initialise => {
            Verdict::Done { identifier: request.identifier.clone(), learned: reader.learned(request)? }
        }
        State::Done => Verdict::Done { identifier: None, learned: Default::default() },
        State::Refused => Verdict::Refused(reason()),
        State::Withdrawn => Verdict::Withdrawn(reason()),
        State::Abandoned => Verdict::Abandoned,
        _ => return Ok(Progress::Open(stage_of(request))),
    };
    Ok(Progress::Ended(Outcome { verdict, at: request.since, by_hand: request.by_hand }))
}

fn handed(reader: &Reader, request: &Request) -> Result<Handed> {
    let (opening, handover) = (&request.opening, request.handover.as_ref().ok_or(Code::DataDamaged)?);
    let installation = request.installation.filter(|_| opening.operation == Operation::Bind);
    let (at, by, provenance) = match installation.map(|id| reader.installation(id)).transpose()? {
        Some(installation) => (installation.fitted_at, installation.fitted_by, installation.provenance),
        None => (request.opened_at, request.opened_by.clone(), opening.provenance.clone()),
    };
    Ok(Handed {
        id: request.id,
        operation: opening.operation,
        // The receiver turns down one that is damaged, and it can then be corrected.
        values: reader.legible_values(request),
        at,
        by,
        fitter: if let Some(Provenance::Received { fitter, .. }) = provenance { Some(fitter) } else { None },
        let_go_at: handover.at,
        stage: handover.stage,
        fleet: opening.fleet.map(|id| reader.fleet_name(id)).transpose()?.flatten(),
        crlv: opening.crlv.clone(),
        accepted: opening.overridden.keys().cloned().collect(),
        unverified: opening.unverified,
        awaits_approval: request.awaits_approval,
        awaits_tag: request.awaits_tag.clone(),
        paired: request.paired,
        in_doubt: request.doubts > 0,
    })
}

/// `last` is the latest request that both stations have.
fn ending(record: &TagRecord, last: Option<&Request>) -> Option<Ending> {
    let refused =
        last.filter(|last| last.state == State::Refused && !last.is_open()).map(|last| last.opening.operation);
    match (record.tag.state, refused) {
        (tag::State::Cancelled, _) => Some(Ending::Cancelled),
        (tag::State::Scrapped, _) => Some(Ending::Scrapped),
        (_, Some(Operation::Bind)) if record.installation.is_none() => Some(Ending::Reclaimed),
        (_, Some(Operation::Cancel)) if record.installation_state() == Some(installation::State::Bound) => {
            Some(Ending::Kept)
        }
        _ => None,
    }
}

/// Those that were erased are left out.
fn exhibits(reader: &Reader, installation: &Installation) -> Vec<Exhibit> {
    let pictures = installation.attached.iter().filter(|attached| attached.exhibit.kind != Kind::Remarks);
    let exhibit = |Attached { exhibit, at, by, removed }: &Attached| {
        let stored = reader.legible(&exhibit.stored).filter(|bytes| !bytes.is_empty())?;
        let shows = match exhibit.kind {
            Kind::Remarks => Shows::Remarks(serde_json::from_slice(&stored).ok()?),
            kind => Shows::Picture { kind, key: serde_json::from_slice(&stored).ok()?, removed: *removed },
        };
        Some(Exhibit { at: *at, by: by.clone(), shows })
    };
    pictures.chain(installation.exhibits(Kind::Remarks).last()).filter_map(exhibit).collect()
}

fn pictures_of(reader: &Reader, installation: &Installation, handed_at: Seq) -> Result<Vec<(Seq, String)>> {
    if installation.attached.is_empty() {
        return Ok(Vec::new());
    }
    let is_shown =
        |file: &String| installation.attached.iter().any(|it| it.exhibit.file.as_ref() == Some(file) && !it.removed);
    let attached = reader.history(installation.tid.as_str())?.into_iter().filter_map(|entry| match entry.event {
        Event::Tag { change: tag::Change::Attached { exhibit }, .. } => Some((entry.seq.max(handed_at), exhibit.file?)),
        _ => None,
    });
    Ok(attached.filter(|(_, file)| is_shown(file)).collect())
}
