//! The tags on the shelf: how many are ready, how long they last, and moving them between stations.

use std::{collections::BTreeMap, path::PathBuf};

use domain::{
    Code, Context, Environment, Event, Operation, Placa, RequestId, Result, Tag, Tid,
    tag::{Change, Origin, State},
};
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use store::{Page, Reader, ReadyTag, Writer};
use ts_rs::TS;

use crate::{Call, settings::Settings, sharing::tags::taken};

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
        let since = |days: i64| reader.count_opened_since(Operation::Bind, now - SignedDuration::from_hours(24 * days));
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
    pub can_scrap: bool,
    pub can_cancel: bool,
}

impl From<Tag> for TagView {
    fn from(tag: Tag) -> Self {
        let (can_scrap, can_cancel) = (tag.can_be_scrapped(), tag.state == State::Bound);
        let Tag { tid, state, since, origin, identifier, request, read_test, vehicle, .. } = tag;
        Self {
            tid,
            state,
            since,
            origin,
            identifier,
            placa: vehicle.map(|vehicle| vehicle.placa),
            request,
            read_test,
            can_scrap,
            can_cancel,
        }
    }
}

pub(crate) fn view(call: &Call) -> Result<Stock> {
    let settings = call.settings()?;
    call.store.read(|reader| {
        Ok(Stock { cover: Cover::of(reader, &settings, Timestamp::now())?, by_state: reader.tags_by_state()? })
    })
}

pub(crate) fn list(call: &Call, state: State, page: Page) -> Result<Vec<TagView>> {
    Ok(call.store.read(|reader| reader.tags(state, page))?.into_iter().map(TagView::from).collect())
}

pub(crate) fn get(call: &Call, tid: Tid) -> Result<TagView> {
    call.store.read(|reader| reader.known_tag(&tid)).map(TagView::from)
}

/// A person's reason, which must say something and fit on a screen.
pub(crate) fn reason(text: &str) -> Result<String> {
    const LIMIT: usize = 500;
    match text.trim() {
        "" => Err(Code::ReasonRequired.into()),
        text if text.contains('\0') => Err(Code::StrayCharacter.with("character", "\\0")),
        text if text.chars().count() > LIMIT => Err(Code::TextTooLong.with("limit", LIMIT)),
        text => Ok(text.to_owned()),
    }
}

pub(crate) fn scrap(call: &Call, tid: Tid, why: String) -> Result<()> {
    let change = Change::Scrapped { reason: reason(&why)? };
    let settings = call.settings()?;
    call.write(|writer| {
        let known = writer.tag(&tid)?;
        call.word_on(&settings, &tid, known.as_ref())?
            .filter(|word| word.tag.is_used())
            .map_or(Ok(()), |word| Err(taken(&word)))?;
        writer.record(Event::Tag { tid, follows: known.map(|tag| tag.head), change }).map(drop)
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

/// Takes in a tag that another station vouches for.
pub(crate) fn adopt(writer: &mut Writer, ReadyTag { tid, identifier, image, carried }: ReadyTag) -> Result<()> {
    let change =
        Change::Adopted { origin: Origin::Imported, identifier, image, grant: Some(writer.attach_json(&carried)?) };
    let follows = writer.tag(&tid)?.map(|tag| tag.head);
    writer.record(Event::Tag { tid, follows, change }).map(drop)
}

pub(crate) fn export(call: &Call, path: PathBuf, count: Option<u32>) -> Result<usize> {
    call.write(|writer| {
        let mut list = ReadyList {
            format: LIST_FORMAT.to_owned(),
            id: hex::encode(crate::random_bytes::<8>()?),
            environment: call.environment,
            tags: Vec::new(),
        };
        for tag in writer.tags(State::Ready, Page { limit: count.unwrap_or(u32::MAX), ..Page::ALL })? {
            writer.change_tag(&tag, Change::Dispatched)?;
            list.tags.push(ReadyTag::of(writer, &tag)?);
        }
        crate::files::write_only_copy(&path, &format!("{:#}", serde_json::json!(list)))?;
        Ok(list.tags.len())
    })
}

/// Gives how many tags were new here. Importing a list again changes nothing.
pub(crate) fn import(call: &Call, path: PathBuf) -> Result<usize> {
    let list: ReadyList = serde_json::from_str(&crate::read_text(&path, 64)?).context(Code::NotATagList)?;
    if list.format != LIST_FORMAT {
        return Err(Code::NotATagList.because(list.format));
    }
    if list.environment != call.environment {
        return Err(Code::OtherEnvironment.with("environment", list.environment));
    }
    call.write(|writer| {
        let (mut added, note) = (0, format!("list {}", list.id));
        if writer.note::<bool>(&note)?.is_some() {
            return Ok(0);
        }
        writer.set_note(&note, &true)?;
        for ready in list.tags {
            if writer.tag(&ready.tid)?.is_none_or(|tag| matches!(tag.state, State::Blank | State::Dispatched)) {
                adopt(writer, ready)?;
                added += 1;
            }
        }
        Ok(added)
    })
}
