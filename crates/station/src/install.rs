//! Binding a tag to a vehicle.

use std::time::Duration;

use backoffice::{
    Contract,
    contract::{Extra, Need, Per},
};
use domain::{
    Code, Event, Field, FieldProblems, Operation, RequestId, Result, Tag, Tid, Values, Vehicle, VehicleForm, fold,
    tag::{Change, Image, Origin, State},
};
use serde::{Deserialize, Serialize};
use store::{Reader, Writer};
use strum::IntoEnumIterator;
use ts_rs::TS;

use crate::{
    Call,
    bench::Standing,
    contracts::NewRequest,
    queue,
    settings::{Settings, sendable},
    sharing::tags::taken,
    stock,
};

/// The form that the contract in force asks for.
#[derive(Serialize, TS)]
pub struct FormSpec {
    pub fields: Vec<FieldSpec>,
}

#[derive(Serialize, TS)]
pub struct FieldSpec {
    pub name: String,
    pub required: bool,
    /// The only texts that it accepts, if it is so limited.
    pub choices: Vec<String>,
    /// Set for a contract's extra value; the console has its own words for the others.
    pub label: Option<String>,
    pub example: Option<String>,
}

impl FieldSpec {
    fn new(name: &str, need: Option<&Need>) -> Self {
        let (required, choices) = need.map(|need| (need.required, need.choices.clone())).unwrap_or_default();
        Self { name: name.to_owned(), required: required || name == "placa", choices, label: None, example: None }
    }

    pub(crate) fn extra(name: &str, extra: &Extra, need: Option<&Need>) -> Self {
        Self { label: Some(extra.label.clone()), example: Some(extra.example.clone()), ..Self::new(name, need) }
    }
}

#[derive(Serialize, TS)]
pub struct FormCheck {
    /// The valid fields, as they will be sent.
    pub clean: VehicleForm,
    pub errors: FieldProblems,
    /// Unusual, and allowed once the person confirms it.
    pub warnings: FieldProblems,
    /// The vehicle's bound tag, which binding another would cancel.
    pub replaces: Option<Tid>,
}

/// A tag's id as a scanner or a person gave it. A slip would cost a tag, so it is given twice.
#[derive(Deserialize, TS)]
#[ts(rename = "TypedTag")]
pub struct Typed {
    pub id: String,
    pub again: String,
}

impl Typed {
    pub(crate) fn tid(&self) -> Result<Tid> {
        let tid: Tid = self.id.parse()?;
        if self.again.parse().as_ref() == Ok(&tid) { Ok(tid) } else { Err(Code::TidsDiffer.into()) }
    }
}

#[derive(Deserialize, TS)]
#[serde(tag = "from", rename_all = "snake_case")]
pub enum TagSource {
    /// The tag that the person saw on the programmer, which must still be there.
    Programmer {
        tid: Tid,
    },
    Keyboard(Typed),
    /// The tag of a refused binding, which is on its truck by now.
    Refusal {
        request: RequestId,
    },
}

fn fields(contract: &Contract) -> Result<Vec<FieldSpec>> {
    let needs = contract.needs(Operation::Bind)?;
    let own = Field::iter().map(|field| field.to_string()).map(|name| FieldSpec::new(&name, needs.get(&name)));
    let extras = contract.extras().iter().filter(|(_, extra)| extra.per == Per::Vehicle);
    Ok(own.chain(extras.map(|(name, extra)| FieldSpec::extra(name, extra, needs.get(name)))).collect())
}

pub(crate) fn form_spec(call: &Call) -> Result<FormSpec> {
    Ok(FormSpec { fields: fields(&*call.chosen_contract(&call.settings()?)?)? })
}

/// A form's vehicle, all its values, and what is wrong with it.
fn examine(
    call: &Call,
    settings: &Settings,
    reader: &Reader,
    contract: &Contract,
    form: &VehicleForm,
    tid: Option<&Tid>,
) -> Result<(Vehicle, Values, FormCheck)> {
    let (vehicle, mut errors) = Vehicle::read(form);
    let (mut values, mut clean) = (vehicle.values(), vehicle.form());
    let fields = fields(contract)?;
    for FieldSpec { name, required, choices, label, .. } in &fields {
        if let Some(Ok(Some(text))) = form.get(name).filter(|_| label.is_some()).map(|text| sendable(text)) {
            values.insert(name.clone(), text.clone());
            clean.insert(name.clone(), text);
        }
        let problem = match values.get(name) {
            None => required.then_some(Code::Required),
            Some(text) => (!choices.is_empty() && choices.iter().all(|choice| fold(choice) != fold(text)))
                .then_some(Code::NotAChoice),
        };
        if let Some(code) = problem {
            errors.entry(name.clone()).or_insert(code.into());
        }
    }
    let unknown = form.keys().filter(|name| fields.iter().all(|field| field.name != **name));
    errors.extend(unknown.map(|name| (name.clone(), Code::FieldUnknown.into())));
    let (mut replaces, mut warnings) = (None, vehicle.warnings(crate::this_year()));
    if let Some(id) = vehicle.id() {
        // Only a tag bound to this very plate can be replaced. Any other match is more likely a slip.
        let own = |tag: &Tag| {
            tag.state == State::Bound && tag.vehicle.as_ref().is_some_and(|bound| bound.placa.key() == id.placa.key())
        };
        replaces = reader.tags_naming(&id)?.into_iter().find(own).map(|tag| tag.tid).filter(|old| Some(old) != tid);
        if let Err(problem) = reader.check_has_no_live_tag(&id, replaces.as_ref().or(tid)) {
            errors.insert(Field::Placa.to_string(), problem);
        }
        warnings
            .extend(call.fitted_elsewhere(settings, reader, &id)?.map(|warning| (Field::Placa.to_string(), warning)));
    }
    Ok((vehicle, values, FormCheck { clean, errors, warnings, replaces }))
}

pub(crate) fn check(call: &Call, form: VehicleForm, tid: Option<Tid>) -> Result<FormCheck> {
    let settings = call.settings()?;
    let contract = call.chosen_contract(&settings)?;
    call.store
        .read(|reader| examine(call, &settings, reader, &contract, &form, tid.as_ref()))
        .map(|(_, _, check)| check)
}

pub(crate) fn check_typed(_: &Call, tag: Typed) -> Result<Tid> {
    tag.tid()
}

pub(crate) fn bind(
    call: &Call,
    source: TagSource,
    form: VehicleForm,
    accepted: Vec<String>,
    undoable: bool,
    replacing: Option<String>,
) -> Result<queue::RequestView> {
    let settings = call.settings()?;
    let contract = call.usable_contract(&settings)?;
    let (tid, found) = match source {
        TagSource::Keyboard(typed) => (typed.tid()?, None),
        TagSource::Refusal { request } => {
            let refused = queue::view(call, request)?;
            (
                refused
                    .tid
                    .filter(|_| refused.actions.contains(&queue::Action::Correct))
                    .ok_or(Code::RequestMovedOn)?,
                None,
            )
        }
        TagSource::Programmer { tid } => {
            let seen = call.look_at(&tid, &settings, &contract)?;
            let (standing, ..) = call.size_up(&seen, &settings, contract.tag())?;
            let judged_below =
                matches!(standing, Standing::Fitted | Standing::Bound | Standing::Refused | Standing::Elsewhere);
            if !judged_below && !standing.can_bind(&seen, call.environment, contract.tag()) {
                return Err(standing.refusal());
            }
            (tid, (!contract.tag().keyed_elsewhere).then_some(Image { area: contract.tag().area, data: seen.data }))
        }
    };
    let id = call.write(|writer| {
        let (vehicle, mut values, check) = examine(call, &settings, writer, &contract, &form, Some(&tid))?;
        let unconfirmed = check.warnings.clone().into_iter().filter(|(name, _)| !accepted.contains(name));
        let unconfirmed = unconfirmed.map(|(name, warning)| (name, Code::WarningUnconfirmed.because(warning)));
        if let Some((name, problem)) = check.errors.into_iter().chain(unconfirmed).next() {
            return Err(problem.with("field", name));
        }
        if let Some(word) = call.word_on(&settings, &tid, writer.tag(&tid)?.as_ref())? {
            stock::adopt(writer, word.tag.ready.clone().filter(|ready| ready.tid == tid).ok_or_else(|| taken(&word))?)?;
        }
        let tag = known_or_adopted(writer, &tid, found)?;
        match (tag.state, tag.request) {
            // A second click finds the first one's request.
            (State::Fitted | State::Bound, Some(request))
                if Vehicle::from_values(&writer.values(&writer.request(request)?)?) == vehicle =>
            {
                return Ok(request);
            }
            (State::Requested | State::Granted, _) => return Err(Code::TagNotReady.into()),
            _ => values.extend(writer.carried(&tag)?),
        }
        if let Some((old, id)) = check.replaces.zip(vehicle.id()) {
            let reason = replacing.ok_or_else(|| Code::VehicleHasTag.with("tid", &old).with("placa", id.placa))?;
            cancellation(writer, &old, &reason)?.open(writer, &settings, &contract)?;
        }
        let named = vehicle.id().map(|id| writer.tags_naming(&id)).transpose()?.unwrap_or_default();
        let hold = Duration::from_secs(settings.preferences.undo_s.into());
        let held_until = (undoable && !hold.is_zero()).then(|| writer.now() + hold);
        let request = NewRequest {
            vehicle: vehicle.id(),
            values,
            held_until,
            overridden: check.warnings,
            replaces: named.into_iter().find(|old| old.state == State::Cancelling).map(|old| old.tid),
            unverified: tag.origin == Origin::Unverified,
            ..NewRequest::new(Operation::Bind, tid)
        };
        let id = request.open(writer, &settings, &contract)?;
        writer.put_vehicle(&vehicle)?;
        vehicle.id().map_or(Ok(()), |vehicle| writer.drop_mistyped(&vehicle)).map(|()| id)
    })?;
    queue::view(call, id)
}

/// A tag that this station has never seen is taken on trust, and marked so for the supervisor.
fn known_or_adopted(writer: &mut Writer, tid: &Tid, image: Option<Image>) -> Result<Tag> {
    let known = writer.tag(tid)?;
    // One that this station saw blank, and that is only typed now, is still blank for all it knows.
    if known
        .as_ref()
        .is_none_or(|tag| tag.state == State::Blank && (image.is_some() || tag.origin == Origin::Unverified))
    {
        let identifier = image.as_ref().map(|image| hex::encode_upper(&image.data));
        let change = Change::Adopted { origin: Origin::Unverified, identifier, image, grant: None };
        writer.record(Event::Tag { tid: tid.clone(), follows: known.map(|tag| tag.head), change })?;
    }
    writer.known_tag(tid)
}

pub(crate) fn cancellation(reader: &Reader, tid: &Tid, reason: &str) -> Result<NewRequest> {
    let tag = reader.known_tag(tid)?;
    let mut values = reader.carried(&tag)?;
    values.insert(domain::value::REASON.to_owned(), sendable(reason)?.ok_or(Code::ReasonRequired)?);
    values.extend(tag.vehicle.as_ref().map(|vehicle| (Field::Placa.to_string(), vehicle.placa.to_string())));
    Ok(NewRequest { vehicle: tag.vehicle, values, ..NewRequest::new(Operation::Cancel, tag.tid) })
}

pub(crate) fn cancel(call: &Call, tid: Tid, reason: String) -> Result<queue::RequestView> {
    let settings = call.settings()?;
    let contract = call.usable_contract(&settings)?;
    queue::view(call, call.write(|writer| cancellation(writer, &tid, &reason)?.open(writer, &settings, &contract))?)
}
