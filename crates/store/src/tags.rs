//! Questions about tags.

use std::collections::BTreeMap;

use domain::{Code, Result, Tag, TagRecord, Tid, tag::State};

use crate::{Page, Reader};

impl Reader<'_> {
    pub fn tag(&self, tid: &Tid) -> Result<Option<Tag>> {
        self.doc("SELECT doc FROM tags WHERE tid = ?1", [tid.as_str()])
    }

    pub fn known_tag(&self, tid: &Tid) -> Result<Tag> {
        self.tag(tid)?.ok_or_else(|| Code::TagUnknown.with("tid", tid))
    }

    pub fn record_of(&self, tag: Tag) -> Result<TagRecord> {
        Ok(TagRecord { installation: tag.installation.map(|id| self.installation(id)).transpose()?, tag })
    }

    pub fn known_record(&self, tid: &Tid) -> Result<TagRecord> {
        self.record_of(self.known_tag(tid)?)
    }

    /// A tag that this station has never seen is blank, for all that it knows.
    pub fn record_or_unseen(&self, tid: &Tid) -> Result<TagRecord> {
        self.record_of(self.tag(tid)?.unwrap_or_else(|| Tag::unseen(tid.clone())))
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
        self.counts_by_state("SELECT state, sum(change) FROM flows GROUP BY state HAVING sum(change) > 0", [])
    }

    /// Tags whose id starts with these hex digits, or ends with these six, which are the ones that screens stress.
    pub fn find_tags(&self, digits: &str, limit: u32) -> Result<Vec<Tag>> {
        self.docs(
            "SELECT doc FROM tags WHERE (tid >= ?1 AND tid < ?1 || '~') OR substr(tid, -6) = ?1 LIMIT ?2",
            (digits, limit),
        )
    }
}
