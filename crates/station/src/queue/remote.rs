//! Requests of other stations: seen and decided through the hub, and carried out only by their owner.

use std::collections::HashMap;

use domain::{Code, Context, Field, Problem, RequestId, Result, Role, VehicleForm};
use hub::{Decided, Order, SharedRequest, Target};
use outbox::LinkStatus;
use store::Writer;

use super::{
    Action, Decision, Moment, RequestDetail, RequestView, Scene, Wait,
    decide::{Ruling, check_fits_many},
    timeline,
};
use crate::{Call, Station, sharing::oversight::signature};

/// Why this caller cannot post this action for it, if they cannot.
fn check(scene: &Scene, shared: &SharedRequest, action: Action) -> Result<()> {
    match &shared.origin {
        Some(origin) if shared.orphaned => Err(Code::StationUnknown.with("name", &origin.name)),
        // A correction needs the owner's data, which never leaves its station.
        _ if shared.origin.is_none() || action == Action::Correct => Err(Code::OnlyAtOwnStation.into()),
        _ if shared.decided => Err(Code::DecisionWaiting.into()),
        _ if !Action::possible(&shared.request, shared.open).contains(&action) => Err(Code::RequestMovedOn.into()),
        _ => action.check_allowed(scene.reader, scene.call, &shared.request),
    }
}

impl Scene<'_> {
    pub fn shared_view(&self, shared: SharedRequest) -> Result<RequestView> {
        if shared.origin.is_none() {
            return self.view(self.reader.request(shared.request.id)?);
        }
        // Its station's card and link are not known here.
        let afar = Scene { link: LinkStatus::Unknown, has_sender: false, ..*self };
        let waits_for = afar.waits_for(&shared.request, shared.open).map(|wait| match wait {
            Wait::Sender => Wait::Station,
            wait => wait,
        });
        let waits_for = if shared.decided { Some(Wait::Delivery) } else { waits_for };
        let mut actions = Action::possible(&shared.request, shared.open);
        actions.retain(|action| check(self, &shared, *action).is_ok());
        Ok(RequestView {
            station: shared.origin,
            cancel_reason: shared.cancel_reason,
            ..afar.describe(shared.request, waits_for, actions)?
        })
    }
}

/// A decision that was carried out is told by the owner's own event.
fn moment(Decided { action, note, author, posted_at, answered_at, refusal }: Decided, id: RequestId) -> Option<Moment> {
    let what = match (answered_at, &refusal) {
        (None, _) => "decision_posted",
        (Some(_), Some(_)) => "decision_refused",
        (Some(_), None) => return None,
    };
    let at = answered_at.unwrap_or(posted_at);
    Some(Moment { request: Some(id), action: Some(action), reason: refusal, note, ..Moment::new(at, author, what) })
}

pub(crate) fn remote_detail(call: &Call, station: String, id: RequestId) -> Result<RequestDetail> {
    let (shared, history, decided) = call.oversee(|hub| {
        let target = Target { station: station.clone(), id, seen: None };
        let shared = hub.requests(&[target])?.pop().ok_or_else(|| unknown(&station, id))?;
        let history = hub.history(&station, &shared.request.story())?;
        Ok((shared, history, hub.decided(&station, id)?))
    })?;
    let mut timeline = timeline::tell(history, |_| Ok(None))?;
    timeline.extend(decided.into_iter().filter_map(|decided| moment(decided, id)));
    let mut form = VehicleForm::new();
    if let Some(vehicle) = &shared.request.opening.vehicle {
        let (_, renavam, chassi) = vehicle.keys();
        let numbers =
            [(Field::Placa, Some(vehicle.placa.as_str())), (Field::Renavam, renavam), (Field::Chassi, chassi)];
        form.extend(numbers.into_iter().filter_map(|(field, text)| Some((field.to_string(), text?.to_owned()))));
    }
    let request = call.with_scene(|scene| scene.shared_view(shared))?;
    Ok(RequestDetail { request, tag: None, form, timeline })
}

/// Passes over the requests that the decision does not fit, and fails if that is all of them. Gives how many it fits.
pub(crate) fn decide_remote(
    call: &Call,
    targets: Vec<Target>,
    decision: Decision,
    note: Option<String>,
) -> Result<usize> {
    if targets.len() > 1 {
        check_fits_many(&decision)?;
    }
    let note = decision.checked_note(note)?;
    let seen: HashMap<_, _> = targets.iter().filter_map(|it| Some(((it.station.as_str(), it.id), it.seen?))).collect();
    call.change_hub(|hub| {
        let (found, mut fitting) = (hub.requests(&targets)?, Vec::new());
        let mut objection = targets.first().map(|first| unknown(&first.station, first.id));
        call.with_scene(|scene| {
            for shared in found {
                let (id, since, station) = (
                    shared.request.id,
                    shared.request.since,
                    shared.origin.clone().map(|origin| origin.name).unwrap_or_default(),
                );
                match check(scene, &shared, decision.action()) {
                    Ok(()) if seen.get(&(station.as_str(), id)).is_none_or(|seen| *seen == since) => {
                        fitting.push(Target { station, id, seen: Some(since) })
                    }
                    outcome => objection = Some(outcome.err().unwrap_or(Code::RequestMovedOn.into())),
                }
            }
            Ok(())
        })?;
        match hub.post(&fitting, serde_json::json!(decision), note.as_deref(), call.by.as_deref())? {
            0 => Err(objection.filter(|_| fitting.is_empty()).unwrap_or(Code::DecisionWaiting.into())),
            posted => Ok(posted),
        }
    })
}

fn unknown(station: &str, id: RequestId) -> Problem {
    Code::RemoteUnknown.with("id", id).with("station", station)
}

/// Carries out a decision from the hub, or says why not. The answer commits with the change, so a repeat only answers.
pub(crate) fn obey(station: &Station, order: Order) -> Result<(String, Option<Problem>)> {
    let by = Some(signature(order.author.as_deref(), &order.posted_from));
    let (call, name) = (Call { station, by, role: Some(Role::Supervisor), at: None }, format!("decision {}", order.id));
    let once = |act: &dyn Fn(&mut Writer) -> Result<Option<Problem>>| {
        call.commit(|writer| match writer.note(&name)? {
            Some(answer) => Ok(answer),
            None => act(writer).and_then(|answer| writer.set_note(&name, &answer).map(|()| answer)),
        })
    };
    let decision = serde_json::from_value(order.decision).context(Code::HubFailed);
    let ruling = decision.and_then(|decision| Ruling::about(&call, order.request, decision, order.note));
    let answer = match ruling
        .and_then(|ruling| once(&|writer| ruling.rule(writer, order.request, Some(order.seen)).map(|_| None)))
    {
        Err(fault) if matches!(fault.code, Code::DiskFull | Code::DiskFailed | Code::DataBusy) => Err(fault),
        Err(refusal) => once(&|_| Ok(Some(refusal.clone()))),
        answer => answer,
    };
    Ok((order.id, answer?))
}
