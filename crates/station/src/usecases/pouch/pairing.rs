//! Which stations this one deals with, and how things stand with each.

use std::path::PathBuf;

use documents::paper::{Block, Paper};
use domain::{Code, Event, Fact, Result, Tag, same_name, tag::State};
use jiff::Timestamp;
use serde::Serialize;
use store::{Page, Reader};
use ts_rs::TS;

use crate::{
    files::{Destination, read_text},
    input::required,
    peers::{AtHub, Card, Peer, Peers, SharedFleet, StationKeys},
    usecases::{call::Call, papers::stationery, pouch::ledger::Ledger},
};

#[derive(Serialize, TS)]
pub struct Pairings {
    /// This station's own, once it has keys.
    pub fingerprint: Option<String>,
    pub stations: Vec<PeerView>,
}

#[derive(Serialize, TS)]
pub struct PeerView {
    pub name: String,
    pub fingerprint: String,
    pub at_hub: bool,
    /// This station's work is meant for it.
    pub is_receiver: bool,
    /// And that is so by a supervisor's choice.
    pub is_chosen: bool,
    /// When its latest pouch was taken in.
    #[ts(type = "string | null")]
    pub heard_at: Option<Timestamp>,
    /// Requests that wait for its answer.
    pub handed: usize,
    pub tags_in_transit: usize,
    pub fleets: Vec<String>,
}

fn in_transit<'t>(tags: &'t [Tag], peer: &Peer) -> impl Iterator<Item = &'t Tag> {
    tags.iter().filter(|tag| tag.consignment.as_ref().is_some_and(|consignment| consignment.to == peer.card.id))
}

/// Those that were revoked are left out.
pub(crate) fn list(call: &Call) -> Result<Pairings> {
    let (settings, environment) = (call.settings()?, call.data.environment);
    call.read(|reader| {
        let (peers, tags) = (Peers::read(reader)?, reader.tags(State::InTransit, Page::ALL)?);
        let (receiver, handed) = (peers.receiver(environment, &settings), reader.count_handed()?);
        let view = |peer: &Peer| {
            let fleets = peer.fleets.iter().filter_map(|fleet| reader.fleet_name(fleet.id).transpose());
            Ok(PeerView {
                name: peer.name.clone(),
                fingerprint: peer.card.fingerprint(),
                at_hub: peer.is_member(),
                is_receiver: receiver == Some(peer),
                is_chosen: settings.hands_to.as_ref() == Some(&peer.card.id),
                heard_at: Ledger::read(reader, &peer.card.id)?.latest.map(|(_, at)| at),
                handed: handed.get(&peer.card.id).copied().unwrap_or(0),
                tags_in_transit: in_transit(&tags, peer).count(),
                fleets: fleets.collect::<Result<_>>()?,
            })
        };
        let own = StationKeys::read(reader)?.map(|keys| keys.card(reader, environment, &settings)).transpose()?;
        Ok(Pairings {
            fingerprint: own.map(|card| card.fingerprint()),
            stations: peers.trusted().map(view).collect::<Result<_>>()?,
        })
    })
}

/// Gives its fingerprint.
pub(crate) fn save_card(call: &Call, file: Destination) -> Result<String> {
    let settings = call.settings()?;
    let card = call.write(|writer| StationKeys::make(writer)?.card(writer, call.data.environment, &settings))?;
    file.save(format!("{:#}\n", serde_json::json!(card)))?;
    Ok(card.fingerprint())
}

fn read_card(call: &Call, reader: &Reader, path: &std::path::Path) -> Result<Card> {
    let card = Card::parse(&read_text(path, 1)?)?;
    if card.environment != call.data.environment {
        return Err(Code::OtherEnvironment.with("environment", card.environment));
    }
    if card.id == reader.origin()? { Err(Code::OwnStationCard.into()) } else { Ok(card) }
}

/// A station that is known already takes this name and these keys. Gives the card's fingerprint.
pub(crate) fn trust(call: &Call, path: PathBuf, name: String) -> Result<String> {
    let name = required(&name)?;
    let card = call.read(|reader| read_card(call, reader, &path))?;
    let (id, fingerprint) = (card.id.clone(), card.fingerprint());
    call.write(|writer| {
        StationKeys::make(writer)?;
        Peers::change(writer, |peers, _| {
            if peers.trusted().any(|other| other.card.id != id && same_name(&other.name, &name)) {
                return Err(Code::PeerNameTaken.with("name", &name));
            }
            match peers.get_mut(&id) {
                Some(peer) => {
                    let at_hub = peer.at_hub.filter(|at_hub| *at_hub != AtHub::Revoked);
                    *peer = Peer { name: name.clone(), card, revoked: false, at_hub, ..peer.clone() };
                }
                None => peers.0.push(Peer::new(name.clone(), card)),
            }
            Ok(())
        })?;
        writer.record(Event::Station(Fact::Paired { peer: id, name, fingerprint: Some(fingerprint.clone()) }))?;
        Ok(fingerprint)
    })
}

fn change_peer(writer: &mut store::Writer, name: &str, change: impl FnOnce(&mut Peer)) -> Result<Peer> {
    Peers::change(writer, |peers, _| {
        let id = peers.named(name)?.card.id.clone();
        let peer = peers.get_mut(&id).ok_or(Code::DataDamaged)?;
        change(peer);
        Ok(peer.clone())
    })
}

/// What was handed to it goes on waiting, until a supervisor takes that back.
pub(crate) fn revoke(call: &Call, name: String) -> Result<()> {
    call.change_settings(|settings, writer| {
        let Peer { card, name, .. } = change_peer(writer, &name, |peer| peer.revoked = true)?;
        settings.hands_to.take_if(|chosen| *chosen == card.id);
        writer.record(Event::Station(Fact::Paired { peer: card.id, name, fingerprint: None })).map(drop)
    })
}

/// With no name, the station decides by itself again.
pub(crate) fn choose_receiver(call: &Call, name: Option<String>) -> Result<()> {
    call.change_settings(|settings, writer| {
        let peers = Peers::read(writer)?;
        settings.hands_to = name.map(|name| peers.named(&name).map(|peer| peer.card.id.clone())).transpose()?;
        Ok(())
    })
}

pub(crate) fn share_fleet(call: &Call, fleet: String, with: String) -> Result<()> {
    call.write(|writer| {
        let id = writer.known_fleet(&fleet)?;
        let since = writer.record(Event::Station(Fact::FleetEdited { fleet: Some(id) }))?;
        let share = |peer: &mut Peer| {
            if peer.fleets.iter().all(|shared| shared.id != id) {
                peer.fleets.retain(|removed| removed.name != fleet);
                peer.fleets.push(SharedFleet { id, name: fleet.clone(), since });
            }
        };
        change_peer(writer, &with, share).map(drop)
    })
}

/// The tags that are on their way to a station, as a PDF to go in the box. Gives their number.
pub(crate) fn save_packing_list(call: &Call, to: String, file: Destination) -> Result<usize> {
    let texts = call.texts()?;
    let (peer, mut tags) =
        call.read(|reader| Ok((Peers::read(reader)?.named(&to)?.clone(), reader.tags(State::InTransit, Page::ALL)?)))?;
    tags.sort_by(|a, b| a.tid.cmp(&b.tid));
    let row = |(tag, number): (&Tag, usize)| {
        vec![number.to_string(), tag.tid.to_string(), tag.identifier.clone().unwrap_or_default(), texts.time(tag.since)]
    };
    let rows: Vec<_> = in_transit(&tags, &peer).zip(1..).map(row).collect();
    let count = rows.len();
    let header = ["packing-number", "column-tid", "column-identifier", "packing-sent"].map(|id| texts.get(id)).into();
    let blocks = vec![
        Block::Heading(texts.with("packing-for", &[("name", &peer.name)])),
        Block::Totals(vec![(texts.get("packing-tags"), count)]),
        Block::Table { header, rows },
        Block::Signatures(vec![texts.get("packing-sign-sender"), texts.get("packing-sign-receiver")]),
    ];
    file.save(stationery::document(call, &texts, Paper::A4, "packing-title", peer.name, blocks)?.pdf()?)?;
    Ok(count)
}
