//! Reading a CRLV from a file, a picture or a scanner, and what the station keeps of it.

use std::{
    sync::atomic::{AtomicUsize, Ordering},
    time::Duration,
};

use documents::{
    crlv::{self, Finding},
    intake::{File, Intake},
};
pub use documents::{
    crlv::{Crlv, Proof},
    intake::Source,
};
use domain::{Code, Event, Fact, Field, Problem, Result, Vehicle, crlv::Signing, exhibit::FileKey};
use serde::Serialize;
use store::{KeptCrlv, Writer};
use ts_rs::TS;

use crate::{
    devices::scanner::ScannerPort,
    files::own_program,
    usecases::{
        call::Call,
        crlvs::keys::{self, Key},
    },
};

/// A tractor unit and its trailers may come in one picture. A file with more than this is a fleet.
const MOST_TO_CHOOSE_FROM: usize = 6;
/// A caller waits for a scan in turns of this length, and so can stop soon.
const SCAN_PATIENCE: Duration = Duration::from_millis(400);

/// What one file, picture or scan holds. At least one of the two lists has something.
#[derive(Default, Serialize, TS)]
pub struct CrlvsFound {
    pub crlvs: Vec<Crlv>,
    /// Those of documents that may have been altered are first.
    pub problems: Vec<Problem>,
    #[serde(skip)]
    disputed: Vec<Vec<String>>,
}

impl CrlvsFound {
    fn of(findings: impl IntoIterator<Item = Finding>) -> Self {
        let mut found = Self::default();
        for finding in findings {
            match finding {
                Ok(crlv) if found.crlvs.iter().any(|known| known.is_copy_of(&crlv)) => {}
                Ok(crlv) => found.crlvs.push(crlv),
                Err(refusal) => {
                    found.problems.push(refusal.problem);
                    found.disputed.push(refusal.disputed);
                }
            }
        }
        if found.crlvs.is_empty() && found.problems.is_empty() {
            found.problems.push(Code::NotAPdf.into());
        }
        found.problems.sort_by_key(|problem| problem.code != Code::CrlvAltered);
        found
    }

    fn in_files(files: &[File]) -> Self {
        Self::of(files.iter().flat_map(File::findings).cloned())
    }

    /// For a caller that can take one CRLV and no more.
    pub fn only(mut self) -> Result<Crlv> {
        let is_fatal = |problem: &Problem| problem.code == Code::CrlvAltered || self.crlvs.is_empty();
        match self.problems.into_iter().next().filter(is_fatal) {
            Some(problem) => Err(problem),
            None if self.crlvs.len() > 1 => Err(Code::SeveralCrlvs.with("count", self.crlvs.len())),
            None => self.crlvs.pop().ok_or(Code::NotAPdf.into()),
        }
    }
}

/// With the shipped key alone. It needs no station.
pub fn inspect_without_station(source: Source) -> Result<CrlvsFound> {
    Ok(CrlvsFound::in_files(&Intake::new(own_program()?).read(&[source], &[Key::senatran()], |_| {})?))
}

fn examine(call: &Call, intake: &Intake, source: Source) -> Result<(Vec<File>, CrlvsFound)> {
    let files = intake.read(&[source], &keys::trusted(call)?, |_| {})?;
    let found = CrlvsFound::in_files(&files);
    note_disputes(call, &found.disputed).map(|()| (files, found))
}

/// Keeps nothing of a sound document.
pub(crate) fn inspect(call: &Call, intake: &Intake, source: Source) -> Result<CrlvsFound> {
    examine(call, intake, source).map(|(_, found)| found)
}

pub(crate) fn read(call: &Call, intake: &Intake, source: Source) -> Result<CrlvsFound> {
    let (files, found) = examine(call, intake, source)?;
    if found.crlvs.len() > MOST_TO_CHOOSE_FROM {
        return Err(Code::SeveralCrlvs.with("count", found.crlvs.len()));
    }
    let page_of =
        |crlv: &Crlv| Some((files.iter().find(|file| file.findings().contains(&Ok(crlv.clone())))?, crlv.page));
    let pages: Vec<_> = found.crlvs.iter().filter_map(page_of).collect();
    remember(call, &found.crlvs, keep_pictures(call, intake, &pages, &|_| {})?).map(|()| found)
}

/// Keeps a picture of each of these pages, to go with its vehicle's installation.
pub(crate) fn keep_pictures(
    call: &Call,
    intake: &Intake,
    pages: &[(&File, usize)],
    tick: &(dyn Fn(usize) + Sync),
) -> Result<Vec<Option<FileKey>>> {
    let (vault, done) = (call.data.folder.crlv_pictures(call.data.environment), AtomicUsize::new(0));
    let keep = |jpeg: &[u8]| vault.seal(jpeg).inspect(|_| tick(done.fetch_add(1, Ordering::Relaxed) + 1));
    intake.documents(pages, keep).into_iter().map(Option::transpose).collect()
}

pub(crate) fn show(_: &Call, intake: &Intake, source: Source, page: usize) -> Result<String> {
    intake.show(&source, page)
}

/// None if nothing was scanned in this turn.
pub(crate) fn await_scan(call: &Call, scanner: &ScannerPort) -> Result<Option<CrlvsFound>> {
    let choice = call.settings()?.scanner.ok_or(Code::ScannerNotChosen)?;
    let Some(sent) = scanner.listen(choice, SCAN_PATIENCE)? else { return Ok(None) };
    let found = CrlvsFound::of([crlv::in_scan(&sent, &keys::trusted(call)?)]);
    note_disputes(call, &found.disputed)?;
    remember(call, &found.crlvs, vec![None]).map(|()| Some(found))
}

pub(crate) fn stop_scanning(_: &Call, scanner: &ScannerPort) -> Result<()> {
    scanner.close();
    Ok(())
}

/// From now on, a binding of a vehicle with one of these numbers waits for a supervisor, unless a good CRLV backs it.
pub(crate) fn note_disputes(call: &Call, documents: &[Vec<String>]) -> Result<()> {
    if documents.iter().all(Vec::is_empty) {
        return Ok(());
    }
    call.write(|writer| documents.iter().try_for_each(|numbers| note_dispute(writer, numbers)))
}

fn note_dispute(writer: &mut Writer, numbers: &[String]) -> Result<()> {
    for number in numbers {
        if !writer.is_disputed(number)? {
            return writer.record(Event::Station(Fact::CrlvDisputed { numbers: numbers.to_vec() })).map(drop);
        }
    }
    Ok(())
}

/// What forms are checked against. A document with a value that no form can hold vouches for none.
pub(crate) fn to_keep(crlv: &Crlv) -> (Vehicle, Option<Signing>) {
    let (vehicle, problems) = Vehicle::read(&crlv.form);
    (vehicle, crlv.signing().filter(|_| problems.is_empty()).cloned())
}

fn remember(call: &Call, crlvs: &[Crlv], pictures: Vec<Option<FileKey>>) -> Result<()> {
    let kept = crlvs.iter().map(to_keep).zip(pictures).map(|((vehicle, signing), picture)| KeptCrlv {
        vehicle,
        signing,
        picture,
    });
    let mut kept: Vec<_> = kept.filter(|kept| kept.vehicle.id().is_some()).collect();
    if kept.is_empty() {
        return Ok(());
    }
    // Of several years' documents of one vehicle, the latest stays.
    kept.sort_by_key(|KeptCrlv { vehicle, signing, .. }| {
        (vehicle.get(Field::Exercicio).map(str::to_owned), signing.as_ref().map(|signing| signing.issued))
    });
    call.write(|writer| {
        writer.record(Event::Station(Fact::CrlvRead))?;
        writer.put_crlvs(&kept)
    })
}
