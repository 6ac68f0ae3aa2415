//! Lots of tags that this station buys: what each sale lists, and what was found in the box.

use std::collections::BTreeMap;

use domain::{Code, Context, Operation, Request, RequestId, Result, Subject, Tid, request::State, tag, value};
use serde::Serialize;
use strum::{EnumString, IntoStaticStr};
use ts_rs::TS;

use crate::{Page, Reader};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS, EnumString, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum LotState {
    /// Asked for, with no list of tags yet.
    Asked,
    Received,
    Confirmed,
    Cancelled,
}

#[derive(Serialize, TS)]
pub struct Lot {
    pub sale: String,
    pub state: LotState,
    #[serde(skip)]
    pub request: RequestId,
    pub listed: i64,
    /// Listed, and not yet read.
    pub missing: i64,
    /// Read, and not listed.
    pub extra: i64,
    /// Its listed tags that are no longer blank.
    pub by_state: BTreeMap<tag::State, i64>,
}

/// A number that the back office refused to explain is no lot.
const SHOWN: &str = "(state != 'asked' OR (SELECT open FROM requests WHERE id = request))";

impl Reader<'_> {
    pub(crate) fn put_lot(&self, request: &Request, source: &Reader) -> Result<()> {
        let Subject::Lot(sale) = &request.opening.subject else { return Ok(()) };
        let sql = "INSERT INTO lots VALUES (?1, 'asked', ?2) ON CONFLICT DO UPDATE SET request = max(request, ?2)
                   WHERE NOT ?3 OR NOT (SELECT open FROM requests WHERE id = request)";
        // An enquiry does not hide a change that is still open.
        let is_read = request.opening.operation.is_read();
        self.run(sql, (sale, request.id, is_read))?;
        let refused = request.reason.as_ref().is_some_and(|reason| reason.code == Code::BackofficeRefused);
        if is_read && request.state == State::Refused && refused {
            // The factory has taken the sale back. Should it show again, so does the lot.
            self.run("UPDATE lots SET state = 'cancelled' WHERE sale = ?1 AND state = 'received'", [sale])?;
        }
        let state = match request.opening.operation {
            _ if request.state != State::Done => return Ok(()),
            Operation::ConfirmPurchase => LotState::Confirmed,
            Operation::CancelSale => LotState::Cancelled,
            _ => {
                let learned = source.learned(request)?;
                for tid in learned.get(value::TIDS).into_iter().flat_map(|tids| tids.lines()) {
                    let sql = "INSERT INTO lot_tags VALUES (?1, upper(?2), 1, 0) ON CONFLICT DO UPDATE SET listed = 1";
                    self.run(sql, [sale, tid])?;
                }
                let confirmed = matches!(learned.get(value::APPROVED).map(String::as_str), Some("true" | "1"));
                if confirmed { LotState::Confirmed } else { LotState::Received }
            }
        };
        let sql = "UPDATE lots SET state = ?2 WHERE sale = ?1 AND (?2 != 'received' OR state != 'confirmed')";
        self.run(sql, [sale, <&str>::from(state)]).map(drop)
    }

    pub(crate) fn mark_seen(&self, sale: &str, tids: &[Tid]) -> Result<()> {
        let sql = "INSERT INTO lot_tags VALUES (?1, ?2, 0, 1) ON CONFLICT DO UPDATE SET seen = 1";
        tids.iter().try_for_each(|tid| self.run(sql, [sale, tid.as_str()]).map(drop))
    }

    /// Their numbers, newest first, and how many there are.
    pub fn lots(&self, page: Page) -> Result<(Vec<String>, i64)> {
        let sql = format!("SELECT sale FROM lots WHERE {SHOWN} ORDER BY rowid DESC LIMIT ?1 OFFSET ?2");
        let total = self.count(&format!("SELECT count(*) FROM lots WHERE {SHOWN}"), [])?;
        Ok((self.rows(&sql, (page.limit, page.offset), |row| row.get(0))?, total))
    }

    pub fn lot(&self, sale: &str) -> Result<Option<Lot>> {
        let sql = "SELECT state, request, count(*) FILTER (WHERE listed), count(*) FILTER (WHERE NOT seen),
                          count(*) FILTER (WHERE NOT listed)
                   FROM lots LEFT JOIN lot_tags USING (sale) WHERE sale = ?1 GROUP BY sale";
        let row: Option<(String, _, _, _, _)> = self.rows(sql, [sale], |row| row.try_into())?.pop();
        let Some((state, request, listed, missing, extra)) = row else { return Ok(None) };
        let sql = "SELECT state, count(*) FROM lot_tags JOIN tags USING (tid)
                   WHERE sale = ?1 AND listed AND state != 'blank' GROUP BY state";
        let counts: Vec<(String, i64)> = self.rows(sql, [sale], |row| row.try_into())?;
        let by_state = counts.into_iter().map(|(state, count)| Ok((state.parse().context(Code::DataDamaged)?, count)));
        Ok(Some(Lot {
            sale: sale.to_owned(),
            state: state.parse().context(Code::DataDamaged)?,
            by_state: by_state.collect::<Result<_>>()?,
            request,
            listed,
            missing,
            extra,
        }))
    }

    /// The first of a lot's missing tags, or of its extra ones.
    pub fn lot_differences(&self, sale: &str, missing: bool, limit: u32) -> Result<Vec<String>> {
        let sql = "SELECT tid FROM lot_tags WHERE sale = ?1 AND listed = ?2 AND seen != ?2 ORDER BY tid LIMIT ?3";
        self.rows(sql, (sale, missing, limit), |row| row.get(0))
    }

    pub fn lot_lists(&self, sale: &str, tid: &Tid) -> Result<bool> {
        Ok(self.count("SELECT listed FROM lot_tags WHERE sale = ?1 AND tid = ?2", [sale, tid.as_str()])? == 1)
    }

    /// Never, at a station that has received no lot: its tags are bought by someone else.
    pub fn is_outside_lots(&self, tid: &Tid) -> Result<bool> {
        let sql = "SELECT EXISTS (SELECT * FROM lots WHERE state != 'asked') AND NOT EXISTS
                   (SELECT * FROM lot_tags JOIN lots USING (sale) WHERE tid = ?1 AND listed AND state = 'confirmed')";
        Ok(self.count(sql, [tid.as_str()])? == 1)
    }
}
