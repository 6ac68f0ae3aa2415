//! Requests of other stations: seen and decided through the hub, and carried out only by their owner.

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

/// A correction needs the owner's data, which never leaves its station.
fn actions(shared: &SharedRequest) -> Vec<Action> {
    let possible = Action::possible(&shared.request, shared.open).into_iter();
    possible.filter(|action| !shared.decided && !shared.orphaned && *action != Action::Correct).collect()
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
        let (actions, waits_for) = (actions(&shared), if shared.decided { Some(Wait::Delivery) } else { waits_for });
        Ok(RequestView { station: shared.origin, ..afar.describe(shared.request, waits_for, actions)? })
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
        let shared = hub
            .requests(&[target])?
            .pop()
            .ok_or_else(|| Code::RemoteUnknown.with("id", id).with("station", &station))?;
        let history = hub.history(&station, &shared.request.story())?;
        Ok((shared, history, hub.decided(&station, id)?))
    })?;
    let mut timeline = timeline::tell(history, |_| Ok(None))?;
    timeline.extend(decided.into_iter().filter_map(|decided| moment(decided, id)));
    let (opening, mut form) = (shared.request.opening.clone(), VehicleForm::new());
    if let Some(vehicle) = opening.vehicle {
        let (_, renavam, chassi) = vehicle.keys();
        let numbers =
            [(Field::Placa, Some(vehicle.placa.as_str())), (Field::Renavam, renavam), (Field::Chassi, chassi)];
        form.extend(numbers.into_iter().filter_map(|(field, text)| Some((field.to_string(), text?.to_owned()))));
    }
    let cancel_reason = shared.cancel_reason.clone();
    let request = call.with_scene(|scene| scene.shared_view(shared))?;
    Ok(RequestDetail { request, tag: None, form, overridden: opening.overridden, cancel_reason, timeline })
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
    call.change_hub(|hub| {
        let seen: std::collections::HashMap<_, _> =
            targets.iter().map(|it| ((it.station.as_str(), it.id), it.seen)).collect();
        let fitting = |shared: SharedRequest| {
            let (fits, since) = (actions(&shared).contains(&decision.action()), shared.request.since);
            let (station, id) = (shared.origin?.name, shared.request.id);
            let unchanged = seen.get(&(station.as_str(), id))?.is_none_or(|seen| seen == since);
            (fits && unchanged).then_some(Target { station, id, seen: Some(since) })
        };
        let found = hub.requests(&targets)?;
        if let (Some(Target { station, id, .. }), true) = (targets.first(), found.is_empty()) {
            return Err(Code::RemoteUnknown.with("id", id).with("station", station));
        }
        let fitting: Vec<_> = found.into_iter().filter_map(fitting).collect();
        match hub.post(&fitting, serde_json::json!(decision), note.as_deref(), call.by.as_deref())? {
            0 => Err(Code::RequestMovedOn.into()),
            posted => Ok(posted),
        }
    })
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
