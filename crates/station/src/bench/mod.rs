//! The programmer and the tag that lies on it.

mod standing;
mod watch;
mod write;

use backoffice::{Contract, contract::TagRules};
use domain::{
    Code, Operation, Placa, Problem, Result, Tag, Tid,
    tag::{Area, Change, Family, State},
};
use parking_lot::Mutex;
use programmer::{Choice, Field, Programmer, Seen};
use serde::{Deserialize, Serialize};
pub use standing::Standing;
use store::Word;
use ts_rs::TS;
pub(crate) use watch::keep_watch;

use crate::{
    Call, Station, contracts::NewRequest, install::Typed, queue::RequestView, settings::Settings, sharing::tags::taken,
    stock::TagView,
};

#[derive(Clone, Copy, Default, PartialEq, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "BenchMode")]
pub enum Mode {
    /// The programmer is left alone, so a UHF module does not transmit.
    #[default]
    Off,
    /// Tags are read, and written once granted.
    Watch,
    /// Blank tags are also queued for initialisation.
    Batch,
}

/// An open programmer, with the choice that it was opened for.
type Device = (Option<Choice>, Box<dyn Programmer>);

#[derive(Default)]
pub(crate) struct Bench {
    mode: Mutex<Mode>,
    device: Mutex<Option<Device>>,
    /// The outcome of the last look, if there was one.
    sight: Mutex<Option<Result<Field>>>,
    /// Why work on a tag failed. It is not tried again until that tag is presented anew.
    mishap: Mutex<Option<(Tid, Problem)>>,
}

#[derive(Serialize, TS)]
pub struct ProgrammerStatus {
    /// None for Treinamento's own.
    pub choice: Option<Choice>,
    pub checked: bool,
    pub problem: Option<Problem>,
}

#[derive(Serialize, TS)]
pub struct BenchView {
    pub tag: Option<TagOnBench>,
    /// What is wrong with the programmer or the field, or what interrupted the last write.
    pub problem: Option<Problem>,
    /// Whether ids come from a scanner or the keyboard, with nothing written.
    pub keyed_elsewhere: bool,
}

#[derive(Serialize, TS)]
pub struct TagOnBench {
    #[serde(flatten)]
    pub reading: Reading,
    pub standing: Standing,
    pub can_initialise: bool,
    /// Initialising it would destroy what it holds.
    pub must_overwrite: bool,
    /// No confirmed lot lists it.
    pub outside_lots: bool,
    pub can_bind: bool,
    pub known: Option<TagView>,
    /// The other station whose word its standing rests on.
    pub elsewhere: Option<Whereabouts>,
    pub request: Option<RequestView>,
}

#[derive(Serialize, TS)]
pub struct Whereabouts {
    pub station: String,
    pub state: State,
    pub placa: Option<Placa>,
}

/// What a tag says of itself.
#[derive(Serialize, TS)]
pub struct Reading {
    pub tid: Tid,
    pub family: Family,
    /// The EPC or user data, in hex.
    pub data: String,
    pub blank: bool,
    pub locked: bool,
    pub practice: bool,
}

impl From<&Seen> for Reading {
    fn from(seen: &Seen) -> Self {
        let Seen { tid, family, data, blank, locked } = seen.clone();
        Self { tid, family, data: hex::encode_upper(data), blank, locked, practice: seen.is_practice() }
    }
}

fn only_tag(field: Field) -> Result<Seen> {
    match field {
        Field::One(seen) => Ok(seen),
        Field::Several => Err(Code::SeveralTags.into()),
        Field::Empty => Err(Code::TagAbsent.into()),
    }
}

/// Reads the one tag on a programmer, with no station.
pub fn read(choice: &Choice) -> Result<Reading> {
    only_tag(choice.open()?.look(Area::Epc)?).map(|seen| Reading::from(&seen))
}

impl Station {
    /// Opens the programmer if need be. One that fails is opened afresh next time, which also finds a replugged one.
    fn with_programmer<T>(&self, settings: &Settings, act: impl FnOnce(&mut dyn Programmer) -> Result<T>) -> Result<T> {
        let mut device = self.bench.device.lock();
        let (choice, mut programmer) =
            match (device.take().filter(|(choice, _)| *choice == settings.programmer), &settings.programmer) {
                (Some(open), _) => open,
                (None, Some(choice)) => (Some(choice.clone()), choice.open()?),
                (None, None) => (None, (self.stand_ins.as_ref().ok_or(Code::ProgrammerNotChosen)?.programmer)()?),
            };
        let outcome = act(programmer.as_mut());
        if !outcome.as_ref().is_err_and(is_programmers_fault) {
            *device = Some((choice, programmer));
        }
        outcome
    }

    /// Reads the field now.
    pub(crate) fn look(&self, settings: &Settings, contract: &Contract) -> Result<Field> {
        let field = self.with_programmer(settings, |programmer| programmer.look(contract.tag().area));
        self.changes.set(&self.bench.sight, Some(field.clone()));
        field
    }

    /// Reads the field now, and insists on this one tag.
    pub(crate) fn look_at(&self, tid: &Tid, settings: &Settings, contract: &Contract) -> Result<Seen> {
        Some(only_tag(self.look(settings, contract)?)?).filter(|seen| seen.tid == *tid).ok_or(Code::TagSwapped.into())
    }

    /// A tag's standing, with this station's record of it and any other's word that outweighs that.
    pub(crate) fn size_up(
        &self,
        seen: &Seen,
        settings: &Settings,
        rules: &TagRules,
    ) -> Result<(Standing, Option<Tag>, Option<Word>)> {
        let known = self.store.read(|reader| reader.tag(&seen.tid))?;
        let word = self.word_on(settings, &seen.tid, known.as_ref())?;
        Ok((Standing::of(seen, known.as_ref(), word.as_ref(), self.environment, rules), known, word))
    }

    pub(crate) fn programmer_status(&self, settings: &Settings) -> ProgrammerStatus {
        let sight = self.bench.sight.lock();
        let unchosen =
            (settings.programmer.is_none() && self.stand_ins.is_none()).then(|| Code::ProgrammerNotChosen.into());
        let problem = unchosen.or_else(|| sight.clone()?.err().filter(is_programmers_fault));
        ProgrammerStatus { choice: settings.programmer.clone(), checked: sight.is_some(), problem }
    }
}

/// Whether a problem is about the device and not about a tag.
fn is_programmers_fault(problem: &Problem) -> bool {
    use Code::*;
    !matches!(
        problem.code,
        TagSilent
            | TagLocked
            | TagTooSmall
            | TagUnsupported
            | TagHoldsData
            | TagOutsideLots
            | SeveralTags
            | WriteInterrupted
            | WriteFailed
    )
}

/// Looks, and does for the tag whatever needs no decision.
fn tend(call: &Call, settings: &Settings, batch: bool) -> Result<()> {
    let contract = call.chosen_contract(settings)?;
    let before = call.bench.sight.lock().clone();
    let Field::One(seen) = call.look(settings, &contract)? else {
        // That a write was cut short is worth saying after the tag has gone.
        call.bench.mishap.lock().take_if(|(_, problem)| problem.code != Code::WriteInterrupted);
        return Ok(());
    };
    let has_stayed = matches!(before, Some(Ok(Field::One(earlier))) if earlier.tid == seen.tid);
    let failed = call.bench.mishap.lock().clone();
    if failed.is_some_and(|(tid, problem)| has_stayed && tid == seen.tid && problem.code != Code::WriteInterrupted) {
        return Ok(());
    }
    let outcome = match call.size_up(&seen, settings, contract.tag())? {
        (Standing::Granted, Some(tag), _) => write::finish(call, settings, &contract, &seen, tag),
        (Standing::Blank, ..) if batch => request_initialisation(call, settings, &seen.tid, None, false),
        _ => Ok(()),
    };
    call.changes.set(&call.bench.mishap, outcome.clone().err().map(|problem| (seen.tid, problem)));
    outcome
}

pub(crate) fn read_now(call: &Call) -> Result<Reading> {
    let settings = call.settings()?;
    only_tag(call.look(&settings, &*call.chosen_contract(&settings)?)?).map(|seen| Reading::from(&seen))
}

pub(crate) fn set_mode(call: &Call, mode: Mode) -> Result<()> {
    *call.bench.mode.lock() = mode;
    if mode == Mode::Off {
        // Another program, such as the command line, may now open the port.
        *call.bench.device.lock() = None;
    }
    Ok(())
}

pub(crate) fn tend_now(call: &Call, initialise: bool) -> Result<BenchView> {
    *call.bench.mishap.lock() = None;
    tend(call, &call.settings()?, initialise)?;
    view(call)
}

pub(crate) fn view(call: &Call) -> Result<BenchView> {
    let settings = call.settings()?;
    let rules = call.chosen_contract(&settings)?.tag().clone();
    let mishap = call.bench.mishap.lock().clone().map(|(_, problem)| problem);
    let sight = call.bench.sight.lock().clone();
    let (seen, problem) = match sight.unwrap_or(Ok(Field::Empty)) {
        Ok(Field::One(seen)) => (Some(seen), mishap),
        Ok(Field::Empty) => (None, mishap),
        Ok(Field::Several) => (None, Some(Code::SeveralTags.into())),
        Err(problem) if rules.keyed_elsewhere && problem.code == Code::ProgrammerNotChosen => (None, None),
        Err(problem) => (None, Some(problem)),
    };
    let describe = |seen: Seen| {
        let (standing, known, word) = call.size_up(&seen, &settings, &rules)?;
        Ok::<_, Problem>(TagOnBench {
            reading: Reading::from(&seen),
            can_initialise: standing.can_initialise(&seen, known.as_ref(), &rules),
            must_overwrite: standing::would_lose_data(&seen, &rules),
            outside_lots: call.store.read(|reader| reader.is_outside_lots(&seen.tid))?,
            can_bind: standing.can_bind(&seen, call.environment, &rules),
            request: known.as_ref().and_then(|tag| tag.request).map(|id| crate::queue::view(call, id)).transpose()?,
            known: known.map(TagView::from),
            elsewhere: word.map(|Word { station, tag, .. }| Whereabouts {
                station,
                state: tag.state,
                placa: tag.vehicle.map(|vehicle| vehicle.placa),
            }),
            standing,
        })
    };
    Ok(BenchView { tag: seen.map(describe).transpose()?, problem, keyed_elsewhere: rules.keyed_elsewhere })
}

/// `cleared` is what the tag held, where a person allowed that to be overwritten. Asking twice queues one request.
fn request_initialisation(
    call: &Call,
    settings: &Settings,
    tid: &Tid,
    cleared: Option<String>,
    outside_lots: bool,
) -> Result<()> {
    let contract = call.usable_contract(settings)?;
    call.write(|writer| {
        let known = writer.tag(tid)?;
        call.word_on(settings, tid, known.as_ref())?.map_or(Ok(()), |word| Err(taken(&word)))?;
        if known.is_none_or(|tag| !matches!(tag.state, State::Requested | State::Granted)) {
            if !outside_lots && writer.is_outside_lots(tid)? {
                return Err(Code::TagOutsideLots.into());
            }
            NewRequest::new(Operation::Initialise, tid.clone()).open(writer, settings, &contract)?;
        }
        let tag = writer.known_tag(tid)?;
        cleared.map_or(Ok(()), |held| writer.change_tag(&tag, Change::Cleared { held }).map(drop))
    })
}

pub(crate) fn initialise(call: &Call, tid: Tid, overwrite: bool, outside_lots: bool) -> Result<()> {
    let settings = call.settings()?;
    let contract = call.chosen_contract(&settings)?;
    let seen = call.look_at(&tid, &settings, &contract)?;
    let (standing, known, word) = call.size_up(&seen, &settings, contract.tag())?;
    let under_way = matches!(standing, Standing::Requested | Standing::Granted);
    if !under_way && !standing.can_initialise(&seen, known.as_ref(), contract.tag()) {
        return Err(word.as_ref().map_or_else(|| standing.refusal(), taken));
    }
    let begun = known.is_some_and(|tag| tag.state == State::Granted && tag.image.is_some());
    let loses_data = standing::would_lose_data(&seen, contract.tag()) && !begun;
    if loses_data && !overwrite {
        return Err(Code::TagHoldsData.into());
    }
    *call.bench.mishap.lock() = None;
    request_initialisation(call, &settings, &tid, loses_data.then(|| hex::encode(seen.data)), outside_lots)
}

pub(crate) fn initialise_typed(call: &Call, tag: Typed, outside_lots: bool) -> Result<()> {
    let settings = call.settings()?;
    if !call.chosen_contract(&settings)?.tag().keyed_elsewhere {
        return Err(Code::TagMustBeRead.into());
    }
    request_initialisation(call, &settings, &tag.tid()?, None, outside_lots)
}

pub(crate) fn test_read(call: &Call, tid: Tid) -> Result<bool> {
    let settings = call.settings()?;
    let seen = match call.look_at(&tid, &settings, &*call.chosen_contract(&settings)?) {
        Err(problem) if problem.code == Code::TagAbsent => None,
        seen => Some(seen?),
    };
    call.write(|writer| {
        let tag = writer.known_tag(&tid)?;
        let passed = seen.is_some_and(|seen| tag.image.as_ref().is_none_or(|image| seen.holds(image)));
        writer.change_tag(&tag, Change::ReadTested { passed }).map(|_| passed)
    })
}
