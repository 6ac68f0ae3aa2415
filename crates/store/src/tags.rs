//! Questions about tags.

use std::collections::BTreeMap;

use domain::{Code, Context, Result, Tag, Tid, VehicleId, tag::State};

use crate::{Page, Reader};

impl Reader<'_> {
    pub fn tag(&self, tid: &Tid) -> Result<Option<Tag>> {
        self.doc("SELECT doc FROM tags WHERE tid = ?1", [tid.as_str()])
    }

    pub fn known_tag(&self, tid: &Tid) -> Result<Tag> {
        self.tag(tid)?.ok_or_else(|| Code::TagUnknown.with("tid", tid))
    }

    /// The tags in a state, most recently changed first.
    pub fn tags(&self, state: State, page: Page) -> Result<Vec<Tag>> {
        let sql = "SELECT doc FROM tags WHERE state = ?1 ORDER BY head DESC LIMIT ?2 OFFSET ?3";
        self.docs(sql, (<&str>::from(state), page.limit, page.offset))
    }

    pub fn count_tags(&self, state: State) -> Result<i64> {
        self.count("SELECT coalesce(sum(change), 0) FROM flows WHERE state = ?1", [<&str>::from(state)])
    }

    /// How many tags were in a state just before a whole hour.
    pub fn count_tags_before(&self, state: State, hour: jiff::Timestamp) -> Result<i64> {
        self.count(
            "SELECT coalesce(sum(change), 0) FROM flows WHERE state = ?1 AND hour < ?2",
            (<&str>::from(state), hour.as_second() / 3600),
        )
    }

    /// Refuses an identifier that another tag was granted.
    pub fn check_identifier_is_free(&self, identifier: &str, tid: &Tid) -> Result<()> {
        let holder: Option<Tag> = self.doc(
            "SELECT doc FROM tags WHERE doc ->> 'identifier' = ?1 AND tid != ?2 LIMIT 1",
            [identifier, tid.as_str()],
        )?;
        holder.map_or(Ok(()), |holder| Err(Code::IdentifierTaken.with("tid", holder.tid)))
    }

    pub fn tags_by_state(&self) -> Result<BTreeMap<State, i64>> {
        let rows =
            self.rows("SELECT state, sum(change) FROM flows GROUP BY state HAVING sum(change) > 0", [], |row| {
                row.try_into()
            })?;
        rows.into_iter()
            .map(|(state, count): (String, _)| Ok((state.parse().context(Code::DataDamaged)?, count)))
            .collect()
    }

    /// The tags that name a vehicle by its plate, RENAVAM or chassi.
    pub fn tags_naming(&self, vehicle: &VehicleId) -> Result<Vec<Tag>> {
        self.docs("SELECT doc FROM tags WHERE placa = ?1 OR renavam = ?2 OR chassi = ?3", vehicle.keys())
    }

    /// Refuses a vehicle that has a fitted or bound tag other than `except`.
    pub fn check_has_no_live_tag(&self, vehicle: &VehicleId, except: Option<&Tid>) -> Result<()> {
        let live = |tag: &Tag| matches!(tag.state, State::Fitted | State::Bound) && Some(&tag.tid) != except;
        match self.tags_naming(vehicle)?.into_iter().find(live) {
            Some(Tag { tid, vehicle: Some(fitted), .. }) => {
                Err(Code::VehicleHasTag.with("tid", tid).with("placa", fitted.placa))
            }
            _ => Ok(()),
        }
    }
}
