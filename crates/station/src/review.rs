//! The supervisor's desk: all that needs a person, and the figures.

use std::{collections::BTreeMap, ops::Range};

use domain::{Code, Context, Result, request::Concern, tag::State};
use jiff::{SignedDuration, Timestamp, ToSpan, ZonedDateTime, civil::Date, tz::TimeZone};
use serde::Serialize;
use store::Page;
use ts_rs::TS;

use crate::{Call, queue::RequestView};

const DAYS_CHARTED: i64 = 14;
const PENDING_SHOWN: u32 = 5;
/// The queue's age is told in these steps: up to an hour, a day, a week, and beyond.
const AGE_HOURS: [i64; 3] = [1, 24, 24 * 7];

#[derive(Serialize, TS)]
pub struct Review {
    pub counts: BTreeMap<Concern, usize>,
    pub items: Vec<Item>,
    /// The oldest initialisations that wait for the back office, and how many do.
    pub pending: Vec<RequestView>,
    pub pending_total: i64,
}

#[derive(Serialize, TS)]
#[ts(rename = "ReviewItem")]
pub struct Item {
    pub concern: Concern,
    #[serde(flatten)]
    pub request: RequestView,
}

#[derive(Serialize, TS)]
pub struct Figures {
    /// The last two weeks, ending today.
    pub days: Vec<Day>,
    /// Open requests by age: under an hour, a day, a week, and older.
    pub ages: Vec<i64>,
    pub refusals: Vec<(Option<String>, i64)>,
}

#[derive(Serialize, TS)]
pub struct Day {
    pub date: String,
    /// By technician.
    pub installations: Vec<(Option<String>, i64)>,
    /// At the day's end.
    pub ready: i64,
}

/// A batch's second pass takes minutes, so a tag granted before this was forgotten.
pub(crate) fn unwritten_before(now: Timestamp) -> Timestamp {
    now - SignedDuration::from_hours(1)
}

/// From the start of one day to the end of another, in this machine's time zone.
pub(crate) fn period(first: Date, last: Date) -> Result<Range<Timestamp>> {
    let start = |day: Date| day.to_zoned_datetime(TimeZone::system()).map(|time| time.timestamp());
    let period = start(first).and_then(|from| Ok(from..start(last.tomorrow()?)?));
    period
        .context(Code::PeriodInvalid)
        .and_then(|period| if period.is_empty() { Err(Code::PeriodInvalid.into()) } else { Ok(period) })
}

pub(crate) fn list(call: &Call, wanted: Option<Concern>, page: Page) -> Result<Review> {
    call.with_scene(|scene| {
        let (reader, mut counts) = (scene.reader, BTreeMap::new());
        let concerns = reader.concerns(scene.overdue, unwritten_before(scene.now))?;
        concerns.iter().for_each(|(_, concern)| *counts.entry(*concern).or_default() += 1);
        let shown = concerns.into_iter().filter(|(_, concern)| wanted.is_none_or(|wanted| wanted == *concern));
        let item = |(id, concern)| Ok(Item { concern, request: scene.view(reader.request(id)?)? });
        let items = shown.skip(page.offset as usize).take(page.limit as usize).map(item).collect::<Result<_>>()?;
        let (pending, pending_total) = reader.pending_initialisations(Page { offset: 0, limit: PENDING_SHOWN })?;
        Ok(Review {
            counts,
            items,
            pending: pending.into_iter().map(|request| scene.view(request)).collect::<Result<_>>()?,
            pending_total,
        })
    })
}

pub(crate) fn figures(call: &Call) -> Result<Figures> {
    let now = ZonedDateTime::now();
    let (first, today) = (now.date() - (DAYS_CHARTED - 1).days(), now.date());
    let edges = AGE_HOURS.map(|hours| now.timestamp() - SignedDuration::from_hours(hours));
    let edges: Vec<_> = [Timestamp::MAX].into_iter().chain(edges).chain([Timestamp::MIN]).collect();
    call.store.read(|reader| {
        let day = |date: Date| {
            let hours = period(date, date)?;
            Ok(Day {
                date: date.to_string(),
                installations: reader.installations(&hours)?,
                ready: reader.count_tags_before(State::Ready, hours.end)?,
            })
        };
        Ok(Figures {
            days: first.series(1.day()).take_while(|date| *date <= today).map(day).collect::<Result<_>>()?,
            ages: edges.windows(2).map(|pair| reader.count_open(&(pair[1]..pair[0]))).collect::<Result<_>>()?,
            refusals: reader.refusals(&period(first, today)?)?,
        })
    })
}
