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
        self.count("SELECT count(*) FROM tags WHERE state = ?1", [<&str>::from(state)])
    }

    pub fn tags_by_state(&self) -> Result<BTreeMap<State, i64>> {
        let rows = self.rows("SELECT state, count(*) FROM tags GROUP BY state", [], |row| row.try_into())?;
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
