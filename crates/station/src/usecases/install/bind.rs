//! An installation's requests: its binding, a correction of that, and its cancellation.

use domain::{
    Code, Field, Operation, Request, RequestId, Result, TagRecord, Tid, Vehicle, VehicleForm, VehicleId, installation,
    rules::{Action, Subject},
    tag::Origin,
};
use serde::Deserialize;
use store::{Reader, Writer};
use strum::IntoEnumIterator;
use ts_rs::TS;

use crate::{
    devices::bench::Bench,
    integrations::elsewhere,
    usecases::{
        call::Call,
        install::{
            form::{Examined, Examiner},
            proof, recognise,
            tag_source::{Chosen, TagSource},
        },
        new_request::{Approval, NewRequest, Setup},
        queue::view::{self, RequestView},
    },
};

/// A form, as the person confirmed it.
#[derive(Clone, Default, Deserialize, TS)]
#[ts(rename = "ConfirmedForm")]
pub struct Confirmed {
    pub form: VehicleForm,
    /// The fields whose warnings they accepted.
    pub accepted: Vec<String>,
    /// Whether it waits for the time to undo.
    pub undoable: bool,
    /// The old tag that they were shown, or chose. With none, it is the one bound to the plate.
    pub replaces: Option<Tid>,
    /// Why the vehicle's old tag is to be cancelled.
    pub replace_reason: Option<String>,
}

pub(crate) fn bind(call: &Call, bench: &Bench, tag: TagSource, confirmed: Confirmed) -> Result<RequestView> {
    let setup = Setup::of(call.data)?;
    let chosen = Chosen::from(call, bench, &setup, tag)?;
    let id = call.write(|writer| {
        let examined = examine(call, writer, &setup, &confirmed, &chosen.tid, None)?;
        let record = chosen.take(call, writer, &setup)?;
        if let Some(binding) = repeated(writer, &record, &examined.vehicle)? {
            return Ok(binding);
        }
        let is_same_vehicle = record.vehicle().zip(examined.vehicle.id()).is_some_and(|(old, new)| old.matches(&new));
        match record.refusal() {
            // Binding a refused tag to its own truck again is a correction.
            Some(refusal) if is_same_vehicle => permit_correction(call, writer, refusal)?,
            _ => drop(call.permit(writer, Subject::Tag(&record), Action::Bind)?),
        }
        open(call, writer, &setup, &record, examined, &confirmed, Approval::BySettings)
    })?;
    view::get(call, id)
}

/// For a tag that someone else says they fitted, so a supervisor sees it first, with any warning. Says whether it is new.
pub(crate) fn bind_reported(
    call: &Call,
    writer: &mut Writer,
    setup: &Setup,
    tid: Tid,
    form: VehicleForm,
) -> Result<bool> {
    let confirmed =
        Confirmed { accepted: Field::iter().map(|field| field.to_string()).collect(), form, ..Confirmed::default() };
    let examined = examine(call, writer, setup, &confirmed, &tid, None)?;
    let record = Chosen::vouched_for(tid).take(call, writer, setup)?;
    if record.vehicle().zip(examined.vehicle.id()).is_some_and(|(old, new)| old.keys() == new.keys()) {
        return Ok(false);
    }
    call.permit(writer, Subject::Tag(&record), Action::Bind)?;
    open(call, writer, setup, &record, examined, &confirmed, Approval::Needed).map(|_| true)
}

pub(crate) fn correct(call: &Call, request: RequestId, confirmed: Confirmed) -> Result<RequestView> {
    let setup = Setup::of(call.data)?;
    view::get(call, call.write(|writer| open_correction(call, writer, &setup, request, &confirmed))?)
}

/// Corrects a refused binding by changing nothing in it.
pub(crate) fn repeat(call: &Call, writer: &mut Writer, setup: &Setup, refused: &Request) -> Result<()> {
    let form = view::form_of(writer.values(refused)?, &setup.contract);
    let accepted = refused.opening.overridden.keys().cloned().collect();
    open_correction(call, writer, setup, refused.id, &Confirmed { form, accepted, ..Confirmed::default() }).map(drop)
}

fn open_correction(
    call: &Call,
    writer: &mut Writer,
    setup: &Setup,
    refusal: RequestId,
    confirmed: &Confirmed,
) -> Result<RequestId> {
    permit_correction(call, writer, refusal)?;
    let record = writer.known_record(writer.request(refusal)?.tid().ok_or(Code::RequestMovedOn)?)?;
    let examined = examine(call, writer, setup, confirmed, &record.tag.tid, record.vehicle().cloned())?;
    open(call, writer, setup, &record, examined, confirmed, Approval::BySettings)
}

pub(crate) fn cancel(call: &Call, tid: Tid, reason: String) -> Result<RequestView> {
    let setup = Setup::of(call.data)?;
    view::get(call, call.write(|writer| open_cancellation(call, writer, &setup, &tid, &reason))?)
}

fn open_cancellation(call: &Call, writer: &mut Writer, setup: &Setup, tid: &Tid, reason: &str) -> Result<RequestId> {
    if let Some(remote) = elsewhere::bound_tag(call.data, &setup.settings, &writer.record_or_unseen(tid)?)? {
        recognise::record_remote(writer, remote)?;
    }
    let record = writer.known_record(tid)?;
    call.permit(writer, Subject::Tag(&record), Action::Cancel)?;
    NewRequest::cancellation(writer, &record, reason)?.open(writer, setup)
}

fn permit_correction(call: &Call, reader: &Reader, refusal: RequestId) -> Result<()> {
    let request = &reader.request(refusal)?;
    call.permit(reader, Subject::Request { request, partner: None }, Action::Correct).map(drop)
}

/// Refuses a form with an error, or with a warning that was not accepted.
fn examine(
    call: &Call,
    reader: &Reader,
    setup: &Setup,
    confirmed: &Confirmed,
    tid: &Tid,
    corrects: Option<VehicleId>,
) -> Result<Examined> {
    let examiner = Examiner {
        old_tag: confirmed.replaces.as_ref(),
        own_tag: Some(tid),
        corrects,
        means_to_replace: confirmed.replace_reason.is_some(),
        ..Examiner::new(call.data, &setup.settings, &setup.contract)
    };
    let examined = examiner.examine(reader, &confirmed.form)?;
    if let Some((field, error)) = examined.check.errors.first_key_value() {
        return Err(error.clone().with("field", field));
    }
    match examined.check.warnings.iter().find(|(field, _)| !confirmed.accepted.contains(field)) {
        Some((field, warning)) => Err(Code::WarningUnconfirmed.because(warning).with("field", field)),
        None => Ok(examined),
    }
}

/// A second click finds the first one's request.
fn repeated(reader: &Reader, record: &TagRecord, vehicle: &Vehicle) -> Result<Option<RequestId>> {
    let Some(installation) = record.installation.as_ref().filter(|it| it.state.is_live()) else { return Ok(None) };
    let values = reader.values(&reader.request(installation.binding)?)?;
    Ok((Vehicle::from_values(&values) == *vehicle).then_some(installation.binding))
}

fn open(
    call: &Call,
    writer: &mut Writer,
    setup: &Setup,
    record: &TagRecord,
    examined: Examined,
    confirmed: &Confirmed,
    approval: Approval,
) -> Result<RequestId> {
    let Examined { vehicle: confirmed_vehicle, mut values, check, fleet, cancelling } = examined;
    let vehicle = confirmed_vehicle.id().ok_or(Code::Required)?;
    let replaced = match (check.replaces, &confirmed.replace_reason) {
        (Some(old), Some(reason)) => {
            open_cancellation(call, writer, setup, &old.tid, reason)?;
            Some(old.tid)
        }
        (Some(old), None) if old.must_go => {
            return Err(Code::VehicleHasTag.with("tid", old.tid).with("placa", vehicle.placa));
        }
        _ => None,
    };
    values.extend(writer.carried(&record.tag)?);
    let undo = setup.settings.preferences.undo();
    let corrected = record.installation.as_ref().filter(|it| it.state == installation::State::Refused);
    let request = NewRequest {
        vehicle: Some(vehicle),
        fleet,
        values,
        dated: corrected.map(|installation| installation.fitted_at),
        held_until: (confirmed.undoable && !undo.is_zero()).then(|| writer.now() + undo),
        overridden: check.warnings,
        crlv: check.crlv,
        approval: if replaced.is_some() { Approval::Shared } else { approval },
        replaces: replaced.or(cancelling),
        unverified: record.tag.origin == Origin::Unverified,
        ..NewRequest::new(Operation::Bind, record.tag.tid.clone())
    };
    let id = request.open(writer, setup)?;
    proof::keep_crlv(call, writer, &record.tag.tid, &confirmed_vehicle).map(|()| id)
}
