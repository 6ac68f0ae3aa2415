//! The vehicle's form: what it asks for, what it is for, and what is wrong in it.

use std::collections::BTreeMap;

use backoffice::{
    Contract,
    contract::{Extra, Need, Per},
};
use domain::{
    Authenticity, Code, Field, FieldProblems, FleetId, Installation, Operation, Request, RequestId, Result, Tid,
    Values, Vehicle, VehicleForm, VehicleId, crlv, fold,
    installation::State,
    known::{self, Known, Source},
    tag,
};
use serde::{Deserialize, Serialize};
use store::{Reader, RemoteTag};
use strum::IntoEnumIterator;
use ts_rs::TS;

use crate::{
    claims, input::sendable, integrations::elsewhere, runtime::data::Data, settings::Settings, usecases::call::Call,
};

/// What a form is for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "is", rename_all = "snake_case")]
pub enum Purpose {
    #[default]
    New,
    /// Another try at this refused binding, whose tag is on its truck by now.
    Correction { request: RequestId },
    /// A new tag in place of this one.
    Replacement { tid: Tid },
}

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

impl FormSpec {
    /// For a caller with no station.
    pub fn shipped() -> Result<Self> {
        Ok(Self { fields: fields(&Contract::shipped()?)? })
    }

    /// The fields that keep this vehicle from being bound as it is.
    pub(crate) fn unmet_by(&self, vehicle: &Vehicle) -> Vec<String> {
        let limited = self.fields.iter().filter(|field| field.required || !field.choices.is_empty());
        let unmet =
            limited.filter(|field| field.fault(field.name.parse().ok().and_then(|own| vehicle.get(own))).is_some());
        unmet.map(|field| field.name.clone()).collect()
    }
}

impl FieldSpec {
    fn fault(&self, value: Option<&str>) -> Option<Code> {
        let is_a_choice = |text: &str| self.choices.iter().any(|choice| choice == text || fold(choice) == fold(text));
        match value {
            None => self.required.then_some(Code::Required),
            Some(text) => (!self.choices.is_empty() && !is_a_choice(text)).then_some(Code::NotAChoice),
        }
    }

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
    pub replaces: Option<OldTag>,
    pub crlv: Option<Authenticity>,
    /// The signed value of each field in which the form departs from its CRLV.
    pub signed: BTreeMap<Field, String>,
}

/// A tag of the vehicle that binding another would cancel.
#[derive(Serialize, TS)]
pub struct OldTag {
    pub tid: Tid,
    /// False for one that was given up with its binding in doubt, which the back office may or may not hold.
    pub must_go: bool,
}

/// A form, with all that its binding takes from it.
pub(crate) struct Examined {
    pub vehicle: Vehicle,
    pub values: Values,
    pub check: FormCheck,
    pub fleet: Option<FleetId>,
    /// The vehicle's tag whose cancellation is under way.
    pub cancelling: Option<Tid>,
}

/// What a form is judged against.
pub(crate) struct Examiner<'a> {
    pub data: &'a Data,
    pub settings: &'a Settings,
    pub contract: &'a Contract,
    /// The tag that the form is to replace.
    pub old_tag: Option<&'a Tid>,
    /// The form's own tag, where that may be on the vehicle already.
    pub own_tag: Option<&'a Tid>,
    /// The vehicle that the refused binding named, if the form corrects one.
    pub corrects: Option<VehicleId>,
    /// The person has given a reason to cancel the vehicle's old tag, whichever that is.
    pub means_to_replace: bool,
}

impl<'a> Examiner<'a> {
    /// For a new installation.
    pub fn new(data: &'a Data, settings: &'a Settings, contract: &'a Contract) -> Self {
        Self { data, settings, contract, old_tag: None, own_tag: None, corrects: None, means_to_replace: false }
    }

    pub fn examine(&self, reader: &Reader, form: &VehicleForm) -> Result<Examined> {
        let mut examined = self.read_fields(form)?;
        weigh_crlv(reader, &mut examined)?;
        if let Some(id) = examined.vehicle.id() {
            let known = reader.known(&id)?;
            examined.check.warnings.extend(known::contradictions(&examined.vehicle, &known));
            examined.fleet = fleet_of(&examined.vehicle, &known);
            self.weigh_other_tags(reader, &id, &mut examined)?;
        }
        Ok(examined)
    }

    fn read_fields(&self, form: &VehicleForm) -> Result<Examined> {
        let (vehicle, mut errors) = Vehicle::read(form);
        let mut values = vehicle.values();
        let mut clean = vehicle.form();
        let fields = fields(self.contract)?;
        for field @ FieldSpec { name, label, .. } in &fields {
            if let Some(Ok(Some(text))) = form.get(name).filter(|_| label.is_some()).map(|text| sendable(text)) {
                values.insert(name.clone(), text.clone());
                clean.insert(name.clone(), text);
            }
            if let Some(code) = field.fault(values.get(name).map(String::as_str)) {
                errors.entry(name.clone()).or_insert(code.into());
            }
        }
        let unknown = form.keys().filter(|name| fields.iter().all(|field| field.name != **name));
        errors.extend(unknown.map(|name| (name.clone(), Code::FieldUnknown.into())));
        let warnings = vehicle.warnings(self.data.clock.today().year().into());
        let check = FormCheck { clean, errors, warnings, replaces: None, crlv: None, signed: BTreeMap::new() };
        Ok(Examined { vehicle, values, check, fleet: None, cancelling: None })
    }

    fn weigh_other_tags(&self, reader: &Reader, id: &VehicleId, examined: &mut Examined) -> Result<()> {
        let placa = Field::Placa.to_string();
        let check = &mut examined.check;
        let mut others = reader.installations_on(id)?;
        others.retain(|other| Some(&other.tid) != self.own_tag);

        let mut remote = elsewhere::tags_on(self.data, self.settings, reader, id)?;
        remote.retain(|remote| self.own_tag.is_none_or(|own| own.as_str() != remote.tid));
        check.replaces = self.tag_to_replace(id, &others).or_else(|| self.remote_tag_to_replace(id, &mut remote));
        let replaced = check.replaces.as_ref().map(|old| &old.tid);
        if let Some(live) = others.iter().find(|other| other.state.is_live() && Some(&other.tid) != replaced) {
            let problem = Code::VehicleHasTag.with("tid", &live.tid).with("placa", &live.vehicle.placa);
            check.errors.insert(placa.clone(), problem);
        }
        if let Some(old) = self.old_tag.filter(|old| Some(*old) != replaced)
            && let Some(vehicle) = self.vehicle_bound_to(reader, old)?
        {
            let problem = Code::NotThatVehicle.with("tid", old).with("placa", vehicle.placa);
            check.errors.insert(placa.clone(), problem);
            // A confirmation carries this, and so meets the same error.
            check.replaces = Some(OldTag { tid: old.clone(), must_go: true });
        }
        let warning = match (&self.corrects, others.iter().find(|other| other.state == State::Refused)) {
            (Some(first), _) if !first.matches(id) => Some(Code::CorrectsAnother.with("placa", &first.placa)),
            (_, Some(refused)) => {
                Some(Code::VehicleHasRefusedTag.with("tid", &refused.tid).with("placa", &refused.vehicle.placa))
            }
            // A warning and not a refusal, since that tag may have been cancelled since.
            (_, None) => {
                let claim = claims::on(reader, &id.placa)?.filter(|claim| self.own_tag != Some(&claim.tid));
                let claim = claim.map(|claim| (claim.station, claim.tid.to_string()));
                let fitted = remote.pop().map(|remote| (remote.station, remote.tid)).or(claim);
                fitted.map(|(station, tid)| Code::VehicleFittedElsewhere.with("station", station).with("tid", tid))
            }
        };
        check.warnings.extend(warning.map(|warning| (placa.clone(), warning)));

        // A binding waits for one tag, so no other may be able to come back in its way.
        let mut returning = others.iter().filter(|other| other.may_be_bound_again());
        let awaited = match &check.replaces {
            Some(_) => None,
            None => returning.next().or_else(|| others.iter().find(|other| other.state.is_cancelling())),
        };
        if let Some(other) = returning.next() {
            let problem = Code::VehicleHasTag.with("tid", &other.tid).with("placa", &other.vehicle.placa);
            check.errors.entry(placa).or_insert(problem);
        }
        examined.cancelling = awaited.map(|other| other.tid.clone());
        Ok(())
    }

    fn vehicle_bound_to(&self, reader: &Reader, tid: &Tid) -> Result<Option<VehicleId>> {
        let record = reader.record_or_unseen(tid)?;
        Ok(match record.installation {
            Some(installation) => (installation.state == State::Bound).then_some(installation.vehicle),
            None => elsewhere::bound_tag(self.data, self.settings, &record)?.and_then(|remote| remote.tag.vehicle),
        })
    }

    /// Takes it out of `remote`.
    fn remote_tag_to_replace(&self, id: &VehicleId, remote: &mut Vec<RemoteTag>) -> Option<OldTag> {
        let is_meant = |other: &RemoteTag| match self.old_tag {
            Some(old) => old.as_str() == other.tid,
            None => {
                self.means_to_replace && other.tag.vehicle.as_ref().is_some_and(|it| it.placa.key() == id.placa.key())
            }
        };
        let place = remote.iter().position(|other| other.tag.state == tag::State::Bound && is_meant(other))?;
        Some(OldTag { tid: remote.remove(place).tid.parse().ok()?, must_go: true })
    }

    /// `others` has the latest first.
    fn tag_to_replace(&self, id: &VehicleId, others: &[Installation]) -> Option<OldTag> {
        // Unless the person chose the tag, it must be bound to this very plate. Any other match is more likely a slip.
        let is_meant = |other: &Installation| match self.old_tag {
            Some(old) => other.tid == *old,
            None => other.vehicle.placa.key() == id.placa.key(),
        };
        if let Some(bound) = others.iter().find(|other| other.state == State::Bound && is_meant(other)) {
            return Some(OldTag { tid: bound.tid.clone(), must_go: true });
        }
        if others.iter().any(|other| other.state.is_cancelling()) {
            return None;
        }
        // A later binding that was accepted shows that the back office held no earlier one.
        let latest = others.iter().find(|other| other.unsure || other.confirmed_at.is_some())?;
        let may_be_held = latest.state == State::Scrapped && latest.can_be_cancelled();
        may_be_held.then(|| OldTag { tid: latest.tid.clone(), must_go: false })
    }
}

fn weigh_crlv(reader: &Reader, Examined { vehicle, check, .. }: &mut Examined) -> Result<()> {
    let mut is_disputed = false;
    for (_, number) in vehicle.keys() {
        is_disputed |= reader.is_disputed(&number)?;
    }
    let comparison = crlv::compare(vehicle, &reader.listings_of(vehicle)?, is_disputed);
    (check.crlv, check.signed) = (comparison.authenticity, comparison.signed);
    Ok(())
}

/// The list that last told of this very vehicle.
fn fleet_of(vehicle: &Vehicle, known: &[Known]) -> Option<FleetId> {
    let lists = known.iter().filter_map(|known| match known.source {
        Source::List { id, .. } if known.vehicle.has_plate_of(vehicle) && !known.vehicle.numbers_differ(vehicle) => {
            Some((known.as_of, id))
        }
        _ => None,
    });
    lists.max().map(|(_, id)| id)
}

fn fields(contract: &Contract) -> Result<Vec<FieldSpec>> {
    let needs = contract.needs(Operation::Bind)?;
    let own = Field::iter().map(|field| field.to_string()).map(|name| FieldSpec::new(&name, needs.get(&name)));
    let extras = contract.extras().iter().filter(|(_, extra)| extra.per == Per::Vehicle);
    Ok(own.chain(extras.map(|(name, extra)| FieldSpec::extra(name, extra, needs.get(name)))).collect())
}

pub(crate) fn spec(call: &Call) -> Result<FormSpec> {
    Ok(FormSpec { fields: fields(&*call.data.chosen_contract(&call.settings()?)?)? })
}

pub(crate) fn check(call: &Call, form: VehicleForm, purpose: Purpose) -> Result<FormCheck> {
    let settings = call.settings()?;
    let contract = call.data.chosen_contract(&settings)?;
    call.read(|reader| {
        let (old_tag, refused) = match purpose {
            Purpose::New => (None, None),
            Purpose::Correction { request } => (None, Some(reader.request(request)?)),
            Purpose::Replacement { tid } => (Some(tid), None),
        };
        let examiner = Examiner {
            old_tag: old_tag.as_ref(),
            own_tag: refused.as_ref().and_then(Request::tid),
            corrects: refused.as_ref().and_then(|refused| refused.opening.vehicle.clone()),
            ..Examiner::new(call.data, &settings, &contract)
        };
        Ok(examiner.examine(reader, &form)?.check)
    })
}
