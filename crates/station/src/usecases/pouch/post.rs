//! Pouches that travel by themselves, between the members of a hub.

use std::io::Cursor;

use domain::{Code, Problem, Result};
use hub::{Fellow, Hub};
use jiff::SignedDuration;
use store::{Note, Reader};

use crate::{
    peers::{AtHub, Card, Peer, Peers, StationKeys},
    runtime::{changes::Duty, data::Data},
    usecases::{
        call::Call,
        health,
        pouch::{
            ledger::Ledger,
            pack::{self, Which},
            transfer::{self, Measure},
        },
    },
};

/// The hub's digest of the members that [`Peers`] was last brought in line with.
const MEMBERS: Note<String> = Note::named("hub-members");
/// A slow link carries this within a statement's time.
const PICTURE_BYTES: u64 = 600 << 10;
/// A pouch that the hub no longer holds, and that has had no answer for this long, is written again.
const PATIENCE: SignedDuration = SignedDuration::from_mins(10);

/// Pairs with the hub's members, and takes in the pouches that wait there. Gives how many it took.
pub(crate) fn collect(data: &Data, hub: &Hub) -> Result<usize> {
    let settings = data.settings()?;
    let keys = data.read(StationKeys::read)?.map_or_else(|| data.write(|writer| StationKeys::make(writer)), Ok)?;
    let (card, known) =
        data.read(|reader| Ok((keys.card(reader, data.environment, &settings)?, reader.note(&MEMBERS)?)))?;
    let meeting = hub.meet(&serde_json::json!(card).to_string(), &health::own(data)?, known.as_deref())?;
    if let Some(members) = meeting.members {
        data.write(|writer| {
            writer.set_note(&MEMBERS, &meeting.digest)?;
            Peers::change(writer, |peers, _| {
                members.into_iter().for_each(|member| pair(peers, member));
                Ok(())
            })
        })?;
    }

    let (mut taken, mut last, mut fault) = (0, 0, None);
    while meeting.has_pouches
        && let Some((id, bytes)) = hub.next_pouch(last)?
    {
        last = id;
        match transfer::take_in(&Call::unattended(data), &bytes[..], bytes.len() as u64) {
            Ok(_) => taken += 1,
            // Its sender writes another.
            Err(problem) if is_the_pouchs_own(&problem) => fault = Some(problem),
            Err(problem) => {
                fault = Some(problem);
                break;
            }
        }
        hub.remove_pouch(id)?;
    }
    if meeting.has_pouches {
        data.changes.report_fault(Duty::Pouch, fault);
    }
    Ok(taken)
}

fn is_the_pouchs_own(problem: &Problem) -> bool {
    problem.code == Code::NotAPouch
        || problem.code == Code::OtherEnvironment
        || problem.code.to_string().starts_with("pouch-")
}

/// A station's first keys stay. So whoever runs the hub cannot later put others in their place, and read its pouches.
fn pair(peers: &mut Peers, Fellow { origin, name, card, supervises, revoked }: Fellow) {
    let at_hub = match (revoked, supervises) {
        (true, _) => AtHub::Revoked,
        (false, true) => AtHub::Supervision,
        (false, false) => AtHub::Bench,
    };
    let card = card.and_then(|card| Card::parse(&card).ok()).filter(|card| card.id == origin);
    match (peers.get_mut(&origin), card) {
        (Some(peer), card) => {
            peer.at_hub = Some(at_hub);
            peer.name = name;
            if let Some(card) = card.filter(|card| card.fingerprint() == peer.card.fingerprint()) {
                peer.card = card;
            }
        }
        (None, Some(card)) => peers.0.push(Peer { at_hub: Some(at_hub), ..Peer::new(name, card) }),
        (None, None) => {}
    }
}

/// Hands over the work that is due, and posts all that any member is owed. Gives how many pouches that made.
pub(crate) fn dispatch(data: &Data, hub: &Hub) -> Result<usize> {
    let (settings, peers) = (data.settings()?, data.read(Peers::read)?);
    if let Some(receiver) = peers.receiver(data.environment, &settings).filter(|peer| peer.is_member()) {
        let due = Which::Due(data.now());
        if !data.read(|reader| pack::to_hand_over(reader, receiver, due))?.is_empty() {
            data.write(|writer| pack::let_go(writer, receiver, due))?;
        }
    }
    let mut posted = 0;
    for peer in peers.0.iter().filter(|peer| peer.is_member()) {
        if !data.read(|reader| pack::untold(reader, peer))?.is_empty() {
            data.write(|writer| pack::note_progress(writer, peer))?;
        }
        while let Some(measure) = owed(data, hub, peer)? {
            post(data, hub, peer, measure)?;
            posted += 1;
        }
    }
    Ok(posted)
}

/// Whether there is work to hand over now. A time to undo can run out with nothing new in the journal.
pub(crate) fn has_work_due(data: &Data) -> Result<bool> {
    let settings = data.settings()?;
    data.read(|reader| match Peers::read(reader)?.receiver(data.environment, &settings).filter(|it| it.is_member()) {
        Some(receiver) => Ok(!pack::to_hand_over(reader, receiver, Which::Due(data.now()))?.is_empty()),
        None => Ok(false),
    })
}

fn owed(data: &Data, hub: &Hub, peer: &Peer) -> Result<Option<Measure>> {
    let id = &peer.card.id;
    let ledger = data.read(|reader| Ledger::read(reader, id))?;
    let is_old = ledger.posted.is_none_or(|(_, at)| data.now().duration_since(at).abs() > PATIENCE);
    let is_unanswered = |reader: &Reader| {
        Ok(pack::has_news_after(reader, peer, ledger.acknowledged)?
            || (ledger.posted.is_some() && !reader.handed_to(id)?.is_empty()))
    };
    if is_old && data.read(is_unanswered)? && !hub.holds_pouch_for(id)? {
        return Ok(Some(Measure {
            after: ledger.acknowledged,
            repeats_handed: true,
            picture_bytes: PICTURE_BYTES,
            is_for_a_file: false,
        }));
    }
    let after = ledger.posted.map_or(0, |(seq, _)| seq).max(ledger.acknowledged);
    let has_news = ledger.owes_receipt || data.read(|reader| pack::has_news_after(reader, peer, after))?;
    Ok(has_news.then_some(Measure { after, repeats_handed: false, picture_bytes: PICTURE_BYTES, is_for_a_file: false }))
}

fn post(data: &Data, hub: &Hub, peer: &Peer, measure: Measure) -> Result<()> {
    let mut bytes = Cursor::new(Vec::new());
    let contents = transfer::write(data, peer, measure, &mut bytes, |error| Code::Unexpected.because(error))?;
    hub.post_pouch(&peer.card.id, bytes.get_ref())?;
    data.write(|writer| {
        let ledger = Ledger::read(writer, &peer.card.id)?;
        let owes_receipt = ledger.owes_receipt && ledger.heard != contents.heard;
        Ledger { posted: Some((contents.until.seq, writer.now())), owes_receipt, ..ledger }.write(writer, &peer.card.id)
    })
}
