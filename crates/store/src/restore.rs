//! Coming back from a backup, with all later work that can be read, and without sending anything twice.

use std::{
    fs,
    path::{Path, PathBuf},
};

use domain::{Code, Context, Environment, Loss, Result, Tag, tag::State};
use jiff::Timestamp;
use progress::Stage;
use serde::Serialize;
use ts_rs::TS;

use crate::{
    Erasure, Site, Snapshot, Store, Writer,
    apply::DERIVED_TABLES,
    backup::beside,
    continuity::Gap,
    file::CACHE_KIB,
    marks::Mark,
    salvage::{self, Found, Salvage},
    sql::problem,
    wreck::Wreck,
};

#[derive(Debug, Default, Serialize, TS)]
pub struct Restored {
    /// Events after the backup that were recovered from the replaced file.
    pub salvaged: i64,
    /// The period of which some work is gone, or may be.
    pub lost: Option<Loss>,
    /// Changes that may have been sent in it.
    pub in_doubt: usize,
    /// Ready tags that may have been fitted in it.
    pub suspect: usize,
    /// Where the replaced file was put.
    pub replaced: Option<PathBuf>,
}

impl Snapshot {
    /// Checks a backup's journal, and builds its current state anew from that.
    pub fn make_ready(&self, environment: Environment, now: Timestamp) -> Result<()> {
        progress::begin(Stage::Checking);
        self.open(environment)?.write(None, now, |writer| {
            writer.set_cache_kib(CACHE_KIB * 32)?;
            DERIVED_TABLES.iter().try_for_each(|table| writer.run(&format!("DELETE FROM {table}"), []).map(drop))?;
            writer.0.execute_batch("REINDEX").map_err(problem)?;
            writer.check_journal(|entry, link| Ok(writer.apply(entry, writer, None)? == link.story)).map(drop)
        })
    }

    /// Puts a backup that was made ready in the place of the site's file, which no process may have open.
    pub fn restore(self, site: &Site, environment: Environment, by: Option<&str>, now: Timestamp) -> Result<Restored> {
        progress::begin(Stage::Recording);
        let store = self.open(environment)?;
        let mut former = vec![store.station().to_owned()];
        store.forget_old_pages()?;
        let old = Wreck::open(&site.file, environment, self.path());
        former.extend(old.iter().flat_map(|old| old.reader().station_id()));
        let mut marks: Vec<_> = former.iter().flat_map(|station| site.marks(station)).collect();
        marks.dedup();
        let erasures = Erasure::all_at(site, &store.read(|reader| reader.origin())?);
        let restored = store.write(by, now, |writer| rebuild(writer, site, old.as_ref(), &marks, &erasures))?;
        let may_name_the_erased = old.as_ref().is_some_and(|old| missed_by(old, &erasures).next().is_some());
        drop((store, old));

        let mut replaced = set_aside(&site.file, now)?;
        self.keep_as(&site.file)?;
        if let Some(kept) = replaced.take_if(|_| may_name_the_erased) {
            Store::delete(&kept);
        }
        Store::open(&site.file, environment)?.take_site(site.clone(), &former)?;
        Ok(Restored { replaced, ..restored })
    }
}

fn rebuild(
    writer: &mut Writer,
    site: &Site,
    old: Option<&Wreck>,
    all_marks: &[Mark],
    erasures: &[Erasure],
) -> Result<Restored> {
    let (origin, backup_end) = (writer.origin()?, writer.last_moment()?);
    let station = writer.station_id()?;
    let marks: Vec<_> =
        all_marks.iter().filter(|mark| mark.origin == origin || mark.station == station).cloned().collect();
    let fork = old.map(|old| salvage::fork(writer, old)).transpose()?.unwrap_or(0);
    let is_same_station =
        |old: &&Wreck| fork > 0 || old.reader().origin().ok().or(site.last_origin()) == Some(origin.clone());
    let old = old.filter(is_same_station);
    // The station may be going on in another folder, or on another machine.
    let has_moved = old.and_then(|old| old.reader().is_from_another_machine(site).ok());
    let has_moved = has_moved.map_or_else(|| writer.is_from_another_machine(site), Ok)?
        || marks.iter().any(|mark| mark.folder != site.folder());

    // First, so that an owner who has come back since keeps the later bindings.
    writer.catch_up_on(erasures)?;
    let marked = marks.iter().map(|mark| mark.seq).max();
    let found = old.map(|old| Salvage::run(writer, old, fork, marked.unwrap_or(0))).transpose()?.unwrap_or_default();
    old.iter().flat_map(|old| missed_by(old, erasures)).try_for_each(|erasure| writer.strike(erasure).map(drop))?;
    writer.mark_all_fitted()?;

    let mut unmet = writer.unmet(&marks)?;
    unmet.retain(|mark| found.end.as_ref().is_none_or(|end| hex::encode(end) != mark.hash));
    // With no mark to go by, a journal that lost its end would seem whole, but its tables would not match it.
    let is_vouched_for =
        || marked.is_some() || (found.end.is_some() && old.is_some_and(|old| old.reader().audit().is_ok()));
    let is_end_unknown = has_moved || found.has_diverged || !is_vouched_for();
    if is_end_unknown {
        unmet.clear();
    }
    let last_known = found.last_at.or(backup_end);
    let end_gap = (is_end_unknown || !unmet.is_empty()).then(|| Gap::at_end(last_known, &unmet, writer.now()));
    let Found { events: salvaged, gap, .. } = found;
    let gap = end_gap.map(|end| Gap { loss: end.loss.and(gap.map(|gap| gap.loss)), ..end }).or(gap);

    writer.begin_anew(site, all_marks, salvaged)?;
    writer.account_for_emptied()?;
    let Some(gap) = gap else { return Ok(Restored { salvaged, ..Restored::default() }) };
    let witness = old.filter(|_| end_gap.is_none());
    let is_surely_ready =
        |tag: &Tag| witness.and_then(|old| old.tag(&tag.tid)).is_some_and(|tag| tag.state == State::Ready);
    let (in_doubt, suspect) = writer.distrust(gap, is_surely_ready)?;
    Ok(Restored { salvaged, lost: Some(gap.loss), in_doubt, suspect, replaced: None })
}

/// The erasures that a file is older than.
fn missed_by<'a>(old: &'a Wreck, erasures: &'a [Erasure]) -> impl Iterator<Item = &'a Erasure> {
    erasures.iter().filter(|erasure| old.reader().has_had(erasure) == Ok(false))
}

/// Gives the file a second name. The first is taken over last, so there is always a data file.
fn set_aside(path: &Path, now: Timestamp) -> Result<Option<PathBuf>> {
    let kept = path.with_extension(format!("replaced-{}.db", now.strftime("%Y%m%dT%H%M%S%.3f")));
    if path.exists() {
        fs::hard_link(path, &kept).or_else(|_| fs::copy(path, &kept).map(drop)).context(Code::DataReadOnly)?;
    }
    for ending in ["-wal", "-shm"].into_iter().filter(|ending| beside(path, ending).exists()) {
        fs::rename(beside(path, ending), beside(&kept, ending)).context(Code::DataReadOnly)?;
    }
    Ok(kept.exists().then_some(kept))
}
