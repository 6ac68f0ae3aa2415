//! The tags on the shelf: how many are ready, how long they last, and moving them between stations.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
};

use domain::{
    Code, Context, Environment, Placa, RequestId, Result, Tag, TagRecord, Tid,
    rules::{self, Action, Asker, Subject},
    tag::{Change, Origin, State},
};
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use store::{Note, Page, Reader, ReadyTag, Writer};
use ts_rs::TS;

use crate::{
    crypto::random_bytes,
    files::{Destination, read_text},
    input,
    integrations::elsewhere,
    peers::Peers,
    settings::Settings,
    usecases::call::Call,
};

/// The rate of fitting is the mean over this many days.
const RECENT_DAYS: i64 = 14;
const LIST_FORMAT: &str = "ivce-ready-tags/1";

/// How far the ready tags would go with no network.
#[derive(Serialize, TS)]
pub struct Cover {
    pub ready: i64,
    /// None where nothing was fitted lately.
    pub days: Option<i64>,
    pub low: bool,
}

impl Cover {
    pub(crate) fn of(reader: &Reader, settings: &Settings, now: Timestamp) -> Result<Self> {
        let ready = reader.count_tags(State::Ready)?;
        let since = |days: i64| reader.count_fitted_since(now - SignedDuration::from_hours(24 * days));
        let fitted = since(RECENT_DAYS)?;
        // A station that began lately has fitted them all in fewer days.
        let mut span = RECENT_DAYS;
        for days in [1, 3, 7] {
            if since(days)? == fitted {
                span = days;
                break;
            }
        }
        let days = (ready * span).checked_div(fitted);
        Ok(Self { ready, days, low: days.is_some_and(|days| days < settings.preferences.stock_days.into()) })
    }
}

#[derive(Serialize, TS)]
pub struct Stock {
    pub cover: Cover,
    pub by_state: BTreeMap<State, i64>,
}

#[derive(Clone, Serialize, TS)]
pub struct TagView {
    pub tid: Tid,
    pub state: State,
    #[ts(type = "string")]
    pub since: Timestamp,
    pub origin: Origin,
    pub identifier: Option<String>,
    pub placa: Option<Placa>,
    pub request: Option<RequestId>,
    pub read_test: Option<bool>,
    /// The station that it was sent to in a pouch. It is set in lists of tags.
    pub sent_to: Option<String>,
    pub actions: Vec<Action>,
}

impl TagView {
    pub(crate) fn new(record: TagRecord, asker: Asker) -> Self {
        let actions = rules::offers(Subject::Tag(&record), asker).map(|(action, _)| action).collect();
        let Tag { tid, state, since, origin, identifier, request, .. } = record.tag;
        let read_test = record.installation.as_ref().and_then(|installation| installation.read_test);
        let placa = record.installation.map(|installation| installation.vehicle.placa);
        Self { tid, state, since, origin, identifier, placa, request, read_test, sent_to: None, actions }
    }
}

pub(crate) fn view(call: &Call) -> Result<Stock> {
    let settings = call.settings()?;
    call.read(|reader| {
        Ok(Stock { cover: Cover::of(reader, &settings, call.data.now())?, by_state: reader.tags_by_state()? })
    })
}

pub(crate) fn list(call: &Call, state: State, page: Page) -> Result<Vec<TagView>> {
    call.read(|reader| {
        let (asker, peers) = (call.asker(reader)?, Peers::read(reader)?);
        let view = |tag: Tag| {
            let sent_to = tag.consignment.as_ref().filter(|_| state.is_unused()).map(|it| peers.name_of(&it.to));
            Ok(TagView { sent_to, ..TagView::new(reader.record_of(tag)?, asker) })
        };
        reader.tags(state, page)?.into_iter().map(view).collect()
    })
}

pub(crate) fn get(call: &Call, tid: Tid) -> Result<TagView> {
    call.read(|reader| Ok(TagView::new(reader.known_record(&tid)?, call.asker(reader)?)))
}

pub(crate) fn scrap(call: &Call, tid: Tid, reason: String) -> Result<()> {
    let reason = input::reason(&reason)?;
    let settings = call.settings()?;
    call.write(|writer| {
        let remote = elsewhere::remote_tag(call.data, &settings, &writer.record_or_unseen(&tid)?.tag)?;
        if let Some(remote) = remote.filter(|remote| remote.tag.is_used()) {
            return Err(elsewhere::taken(&remote));
        }
        give_up(call, writer, &tid, reason)
    })
}

/// Scraps a tag, if this person may.
pub(crate) fn give_up(call: &Call, writer: &mut Writer, tid: &Tid, reason: String) -> Result<()> {
    let record = writer.record_or_unseen(tid)?;
    call.permit(writer, Subject::Tag(&record), Action::Scrap)?;
    writer.change_tag(&record.tag, Change::Scrapped { reason }).map(drop)
}

pub(crate) fn restock(call: &Call, tid: Tid) -> Result<()> {
    call.write(|writer| {
        let record = writer.known_record(&tid)?;
        call.permit(writer, Subject::Tag(&record), Action::Restock)?;
        writer.change_tag(&record.tag, Change::Restocked).map(drop)
    })
}

/// The file that travels with a box of ready tags. It holds no password.
#[derive(Serialize, Deserialize)]
struct ReadyList {
    format: String,
    /// Tells a second import of this list from the return of its tags in another.
    id: String,
    environment: Environment,
    tags: Vec<ReadyTag>,
}

/// Takes in a tag that was initialised elsewhere.
pub(crate) fn adopt(
    writer: &mut Writer,
    ReadyTag { tid, identifier, image, carried }: ReadyTag,
    origin: Origin,
) -> Result<()> {
    let change = Change::Adopted { origin, identifier, image, grant: Some(writer.attach_json(&carried)?) };
    writer.change_tag(&writer.record_or_unseen(&tid)?.tag, change).map(drop)
}

/// Adds to the stock a tag that another station has sent. Says no if this one's own records have more to say of it.
pub(crate) fn take_in(writer: &mut Writer, ready: ReadyTag) -> Result<bool> {
    let state = writer.record_or_unseen(&ready.tid)?.tag.state;
    let is_new = matches!(state, State::Blank | State::InTransit | State::Dispatched);
    if is_new {
        adopt(writer, ready, Origin::Imported)?;
    }
    Ok(is_new)
}

/// Readies for its binding a tag that another station has put on a vehicle.
pub(crate) fn make_ready(writer: &mut Writer, record: TagRecord, told: &ReadyTag, origin: Origin) -> Result<Tag> {
    match record.tag.state {
        State::Blank | State::Granted => adopt(writer, told.clone(), origin)?,
        State::Suspect => _ = writer.change_tag(&record.tag, Change::Restocked)?,
        _ => return Ok(record.tag),
    }
    writer.known_tag(&told.tid)
}

/// Ready tags that are to leave: those named, and so many more of the ones prepared last.
#[derive(Clone, Default, Deserialize, TS)]
pub struct TagChoice {
    pub tids: Vec<Tid>,
    pub count: u32,
}

pub(crate) fn choose(reader: &Reader, TagChoice { tids, count }: &TagChoice) -> Result<Vec<Tag>> {
    let named: BTreeSet<_> = tids.iter().collect();
    let mut tags = named.iter().map(|tid| reader.known_tag(tid)).collect::<Result<Vec<_>>>()?;
    if let Some(tag) = tags.iter().find(|tag| tag.state != State::Ready) {
        return Err(Code::TagNotReady.with("tid", &tag.tid));
    }
    let latest = reader.tags(State::Ready, Page { limit: count.saturating_add(named.len() as u32), ..Page::ALL })?;
    tags.extend(latest.into_iter().filter(|tag| !named.contains(&tag.tid)).take(*count as usize));
    if tags.len() < named.len() + *count as usize {
        return Err(Code::TooFewTags.with("count", tags.len()));
    }
    Ok(tags)
}

pub(crate) fn export(call: &Call, path: PathBuf, count: Option<u32>) -> Result<usize> {
    call.write(|writer| {
        let mut list = ReadyList {
            format: LIST_FORMAT.to_owned(),
            id: hex::encode(random_bytes::<8>()?),
            environment: call.data.environment,
            tags: Vec::new(),
        };
        for tag in writer.tags(State::Ready, Page { limit: count.unwrap_or(u32::MAX), ..Page::ALL })? {
            writer.change_tag(&tag, Change::Dispatched)?;
            list.tags.push(ReadyTag::of(writer, &tag)?);
        }
        Destination::save_only_copy(path, &format!("{:#}", serde_json::json!(list)))?;
        Ok(list.tags.len())
    })
}

/// Gives how many tags were new here. Importing a list again changes nothing.
pub(crate) fn import(call: &Call, path: PathBuf) -> Result<usize> {
    let list: ReadyList = serde_json::from_str(&read_text(&path, 64)?).context(Code::NotATagList)?;
    if list.format != LIST_FORMAT {
        return Err(Code::NotATagList.because(list.format));
    }
    if list.environment != call.data.environment {
        return Err(Code::OtherEnvironment.with("environment", list.environment));
    }
    call.write(|writer| {
        let mut added = 0;
        let note = Note::keyed("list", &list.id);
        if writer.note(&note)?.is_some() {
            return Ok(0);
        }
        writer.set_note(&note, &true)?;
        for ready in list.tags {
            added += usize::from(take_in(writer, ready)?);
        }
        Ok(added)
    })
}
