//! Sending a pouch and receiving one, whatever carries it.

use std::{
    fs::{self, File},
    io::{self, Read, Seek, Write},
    path::PathBuf,
};

use domain::{Code, Context, Problem, Result, Seq, Tid, pouch::Stage, tag};
use outbox::{LINK_NOTE, LinkStatus};
use serde::Serialize;
use store::{Reader, Writer};
use ts_rs::TS;

use crate::{
    crypto::random_bytes,
    files::Destination,
    peers::{self, Peer, Peers, StationKeys},
    runtime::data::Data,
    settings::Settings,
    usecases::{
        call::Call,
        health,
        pouch::{
            contents::{Contents, Progress},
            envelope::{self, Addressee},
            ledger::Ledger,
            pack::{self, Packing, Which},
            unpack::{Received, Unpacking},
        },
        profile::travel,
        stock::{self, TagChoice},
    },
};

/// With the contents, that stays under the limit of a pouch.
const PICTURE_BYTES_IN_A_FILE: u64 = 3500 << 20;

/// What a pouch took.
#[derive(Default, Serialize, TS)]
#[ts(rename = "PouchSent")]
pub struct Sent {
    pub to: String,
    /// Those that this station has just let go of.
    pub requests: usize,
    /// Those of earlier pouches, whose arrival is not yet known.
    pub repeated: usize,
    pub outcomes: usize,
    /// Ready tags, with those of earlier pouches whose arrival is not yet known.
    pub tags: usize,
    pub pictures: usize,
    /// Rows of shared fleets.
    pub vehicles: usize,
    /// Unsent requests that stay here, since that station is not the one to send them.
    pub kept: usize,
    /// It is full, and the rest follows once the other station has answered it.
    pub has_more: bool,
}

/// Whether work goes to this station. Head office's own must not leave with the tags that it sends to a site.
fn takes_work(data: &Data, reader: &Reader, settings: &Settings, peer: &Peer) -> Result<bool> {
    if let Some(chosen) = &settings.hands_to {
        return Ok(*chosen == peer.card.id);
    }
    let is_online = data.has_sender() && reader.note(&LINK_NOTE)? == Some(LinkStatus::Online);
    let is_better_placed = match peers::has_certificate(data.environment, settings) {
        true => peer.card.sends && !is_online,
        // Where no card tells of a certificate, they may be older than it.
        false => peer.card.sends || Peers::read(reader)?.trusted().all(|other| !other.card.sends),
    };
    Ok(is_better_placed && !peer.hands_over)
}

fn consign(writer: &mut Writer, peer: &Peer, choice: &TagChoice) -> Result<()> {
    for tag in stock::choose(writer, choice)? {
        let change = tag::Change::Consigned { peer: peer.card.id.clone(), key: hex::encode(random_bytes::<16>()?) };
        writer.change_tag(&tag, change)?;
    }
    Ok(())
}

/// How much a pouch is to hold.
pub(super) struct Measure {
    pub after: Seq,
    pub repeats_handed: bool,
    pub picture_bytes: u64,
    pub is_for_a_file: bool,
}

/// Writes all that has been committed for a station so far.
pub(super) fn write(
    data: &Data,
    peer: &Peer,
    Measure { after, repeats_handed, picture_bytes, is_for_a_file }: Measure,
    out: impl Write + Seek,
    unwritable: impl FnOnce(io::Error) -> Problem,
) -> Result<Contents> {
    let (settings, vault) = (data.settings()?, data.folder.pictures(data.environment));
    let (health, profile) =
        if is_for_a_file { (Some(health::own(data)?), travel::in_force(data)?) } else { (None, None) };
    // A power cut must not hide from the station that it has let go.
    data.store.sync_marks();
    let (keys, contents) = data.store.read_aside(|reader| {
        let keys = StationKeys::read(reader)?.ok_or(Code::DataDamaged)?;
        let own = keys.card(reader, data.environment, &settings)?;
        let packing = Packing {
            own,
            journal: data.store.station(),
            now: data.now(),
            vault: &vault,
            after,
            repeats_handed,
            picture_bytes,
        };
        Ok((keys, Contents { health, profile, ..packing.gather(reader, peer)? }))
    })?;
    envelope::seal(out, &contents, &keys, &peer.card, &vault, unwritable)?;
    Ok(contents)
}

pub(crate) fn send(call: &Call, to: String, file: Destination, tags: TagChoice) -> Result<Sent> {
    let (data, settings) = (call.data, call.settings()?);
    let peer = call.read(|reader| Ok(Peers::read(reader)?.named(&to)?.clone()))?;
    call.read(|reader| stock::choose(reader, &tags))?;
    // Made first, so that nothing is let go for a drive that cannot be written to.
    let out = file.create()?;
    let fill = || {
        let (requests, kept, after) = call.write(|writer| {
            let takes_work = takes_work(data, writer, &settings, &peer)?;
            let requests = if takes_work { pack::let_go(writer, &peer, Which::Every)? } else { 0 };
            consign(writer, &peer, &tags)?;
            pack::note_progress(writer, &peer)?;
            let kept = writer.yet_to_leave()?.iter().filter(|request| request.received_from().is_none()).count();
            Ok((requests, kept, Ledger::read(writer, &peer.card.id)?.acknowledged))
        })?;
        let measure =
            Measure { after, repeats_handed: true, picture_bytes: PICTURE_BYTES_IN_A_FILE, is_for_a_file: true };
        let contents = write(data, &peer, measure, &out, |error| file.problem(error))?;
        out.sync_all().map_err(|error| file.problem(error))?;
        Ok(Sent { to: peer.name.clone(), kept, ..call.read(|reader| count(reader, &peer, &contents, requests))? })
    };
    fill().inspect_err(|_| drop(fs::remove_file(&file.path)))
}

fn count(reader: &Reader, peer: &Peer, contents: &Contents, requests: usize) -> Result<Sent> {
    let (mut on_their_way, mut outcomes, mut tags) = (0, 0, 0);
    for story in &contents.stories {
        let is_on_its_way =
            |progress: &Progress| matches!(progress, Progress::Handed(it) if it.stage == Stage::OnItsWay);
        on_their_way += story.items.iter().filter(|item| is_on_its_way(&item.progress)).count();
        let tid: &Tid = &story.tag.tid;
        tags += usize::from(story.consigned.is_some() && reader.known_tag(tid)?.state == tag::State::InTransit);
        if story.items.iter().any(|item| matches!(item.progress, Progress::Ended(_))) {
            let received =
                reader.requests_of(tid.as_str())?.into_iter().filter(|it| it.received_from() == Some(&peer.card.id));
            outcomes += received.filter(|request| request.state.is_settled()).count();
            outcomes += reader.answers_about(tid)?.iter().filter(|answer| answer.refusal.is_some()).count();
        }
    }
    Ok(Sent {
        requests,
        repeated: on_their_way.saturating_sub(requests),
        outcomes,
        tags,
        pictures: contents.pictures.len(),
        vehicles: contents.fleets.iter().map(|fleet| fleet.rows.len()).sum(),
        has_more: contents.until.seq < contents.journal.1,
        ..Sent::default()
    })
}

pub(crate) fn receive(call: &Call, path: PathBuf) -> Result<Received> {
    let unreadable = || Code::FileUnreadable.with("path", path.display());
    // Opening a pipe or a device could wait for ever.
    let length =
        Some(fs::metadata(&path).context(unreadable())?).filter(fs::Metadata::is_file).ok_or_else(unreadable)?.len();
    take_in(call, File::open(&path).context(unreadable())?, length)
}

pub(super) fn take_in(call: &Call, source: impl Read, length: u64) -> Result<Received> {
    let (data, environment) = (call.data, call.data.environment);
    let vault = data.folder.pictures(environment);
    let addressee = call.read(|reader| {
        let (keys, peers) = (StationKeys::read(reader)?, Peers::read(reader)?);
        Ok(Addressee { id: reader.origin()?, environment, keys, peers, vault: &vault })
    })?;
    let opened = addressee.open(source, length)?;
    let tids: Vec<_> =
        opened.contents.stories.iter().filter(|it| !it.exhibits.is_empty()).map(|it| it.tag.tid.clone()).collect();
    // First, so that its requests meet the set-up that it brings.
    let profile = opened.contents.profile.as_ref().map_or(Ok(false), |text| travel::offer(data, text));
    let unpacking = Unpacking::new(data, &vault, &opened.from);
    let received = call.write(|writer| unpacking.run(writer, opened.contents));

    let mut unused: std::collections::HashSet<_> = opened.new_files.into_iter().collect();
    if !unused.is_empty() {
        call.read(|reader| {
            for tid in &tids {
                let attached = reader.record_or_unseen(tid)?.installation.into_iter().flat_map(|it| it.attached);
                attached.filter_map(|attached| attached.exhibit.file).for_each(|file| _ = unused.remove(&file));
            }
            Ok(())
        })?;
    }
    unused.iter().for_each(|file| vault.remove(file));
    Ok(Received { profile: profile == Ok(true), profile_problem: profile.err(), ..received? })
}
