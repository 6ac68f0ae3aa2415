//! Requests of other stations: seen and decided through the hub, and carried out only by their owner.

use std::collections::HashMap;

use domain::{
    Code, Context, Problem, Request, RequestId, Result, Role, Vehicle,
    rules::{self, Action, Permit, Subject},
};
use hub::{Decided, Order, SharedRequest, Target};
use store::{Note, Writer};

use crate::{
    integrations::hub::HubLink,
    peers::signature,
    runtime::data::Data,
    settings::Settings,
    usecases::{
        call::Call,
        queue::{
            decide::{Decision, Ruling, tidy_note},
            timeline::{self, Moment},
            view::{RequestDetail, RequestView, Scene, Wait},
        },
    },
};

const WRITING_OFF: Permit = Permit { needs_reason: true, in_bulk: true, costs_tag: false, asks_glued: false };

/// Why this action cannot be posted for it, whatever the rules say.
fn check_reachable(shared: &SharedRequest, action: Action) -> Result<()> {
    match &shared.origin {
        Some(origin) if shared.orphaned => Err(Code::StationUnknown.with("name", &origin.name)),
        // A correction needs the owner's data, which never leaves its station.
        _ if shared.origin.is_none() || action == Action::Correct => Err(Code::OnlyAtOwnStation.into()),
        _ if shared.decided => Err(Code::DecisionWaiting.into()),
        _ => Ok(()),
    }
}

/// The owner, who knows the request's partner, asks the rules again.
fn subject(request: &Request) -> Subject<'_> {
    Subject::Request { request, partner: None }
}

fn permit(scene: &Scene, shared: &SharedRequest, action: Action) -> Result<Permit> {
    if action == Action::WriteOff && shared.can_be_written_off() {
        return Ok(WRITING_OFF);
    }
    check_reachable(shared, action)?;
    Ok(rules::ask(subject(&shared.request()), action, scene.asker)?)
}

pub(crate) fn view(scene: &Scene, shared: SharedRequest) -> Result<RequestView> {
    let request = shared.request();
    if shared.origin.is_none() {
        return scene.view(scene.reader.request(request.id)?);
    }
    let afar = scene.afar();
    let waits_for = match afar.waits_for(&request) {
        _ if shared.decided => Some(Wait::Delivery),
        Some(Wait::Sender) => Some(Wait::Station),
        wait => wait,
    };
    let offers = rules::offers(subject(&request), scene.asker);
    let offers = offers.filter(|(action, _)| check_reachable(&shared, *action).is_ok());
    let permits = offers.chain(shared.can_be_written_off().then_some((Action::WriteOff, WRITING_OFF))).collect();
    let is_handed_here = request.handed_to() == Some(&scene.reader.origin()?);
    let view = afar.describe(request, waits_for, permits);
    let own_name = || scene.reader.settings::<Settings>().map(|settings| settings.hub.map(|hub| hub.name));
    let handed_to = if is_handed_here { own_name()? } else { view.handed_to.clone() };
    Ok(RequestView { station: shared.origin, cancel_reason: shared.cancel_reason, handed_to, ..view })
}

/// A decision that was carried out is told by the owner's own event.
fn moment(Decided { action, note, author, posted_at, answered_at, refusal }: Decided, id: RequestId) -> Option<Moment> {
    let what = match (answered_at, &refusal) {
        (None, _) => "decision_posted",
        (Some(_), Some(_)) => "decision_refused",
        (Some(_), None) if action == "write_off" => "written_off",
        (Some(_), None) => return None,
    };
    let at = answered_at.unwrap_or(posted_at);
    Some(Moment { request: Some(id), action: Some(action), reason: refusal, note, ..Moment::new(at, author, what) })
}

pub(crate) fn detail(call: &Call, link: &HubLink, station: String, id: RequestId) -> Result<RequestDetail> {
    let (shared, history, decided) = link.oversee(|hub| {
        let target = Target { station: station.clone(), id, seen: None };
        let shared = hub.requests(&[target])?.pop().ok_or_else(|| unknown(&station, id))?;
        let history = hub.history(&station, &shared.request().story())?;
        Ok((shared, history, hub.decided(&station, id)?))
    })?;
    let mut timeline = timeline::tell(history, |_| None);
    timeline.extend(decided.into_iter().filter_map(|decided| moment(decided, id)));
    let form = shared.request().opening.vehicle.map(|vehicle| Vehicle::from(&vehicle).form()).unwrap_or_default();
    let request = Scene::with(call, |scene| view(scene, shared))?;
    Ok(RequestDetail { request, tag: None, installation: None, form, timeline })
}

/// Passes over the requests that the decision does not fit, and fails if that is all of them. Gives how many it fits.
pub(crate) fn decide(
    call: &Call,
    link: &HubLink,
    targets: Vec<Target>,
    decision: Decision,
    note: Option<String>,
) -> Result<usize> {
    let note = tidy_note(note)?;
    let seen: HashMap<_, _> = targets.iter().filter_map(|it| Some(((it.station.as_str(), it.id), it.seen?))).collect();
    let fit = |scene: &Scene, shared: &SharedRequest| {
        let permit = permit(scene, shared, decision.action())?;
        if targets.len() > 1 && !permit.in_bulk {
            return Err(Code::OneAtATime.into());
        }
        decision.check_reason(permit, note.as_deref())?;
        let Request { id, since, .. } = shared.request();
        let station = shared.origin.as_ref().map(|origin| origin.name.clone()).unwrap_or_default();
        if seen.get(&(station.as_str(), id)).is_some_and(|seen| *seen != since) {
            return Err(Code::RequestMovedOn.into());
        }
        Ok(Target { station, id, seen: Some(since) })
    };
    link.change(|hub| {
        let found = hub.requests(&targets)?;
        let mut fitting = Vec::new();
        let mut objection = targets.first().map(|first| unknown(&first.station, first.id));
        for outcome in Scene::with(call, |scene| Ok(found.iter().map(|shared| fit(scene, shared)).collect::<Vec<_>>()))?
        {
            match outcome {
                Ok(target) => fitting.push(target),
                Err(problem) => objection = Some(problem),
            }
        }
        let (note, by) = (note.as_deref(), call.by.as_deref());
        let count = match decision {
            Decision::WriteOff => hub.write_off(&fitting, note, by)?,
            _ => hub.post(&fitting, serde_json::json!(decision), note, by)?,
        };
        match count {
            0 => Err(objection.filter(|_| fitting.is_empty()).unwrap_or(Code::DecisionWaiting.into())),
            posted => Ok(posted),
        }
    })
}

fn unknown(station: &str, id: RequestId) -> Problem {
    Code::RemoteUnknown.with("id", id).with("station", station)
}

/// Carries out a decision from the hub, or says why not. The answer commits with the change, so a repeat only answers.
pub(crate) fn obey(data: &Data, order: Order) -> Result<Option<Problem>> {
    let call = Call::on_behalf(data, signature(order.author.as_deref(), &order.posted_from), Role::Supervisor, None);
    let answered = Note::<Option<Problem>>::keyed("decision", &order.id);
    let once = |act: &dyn Fn(&mut Writer) -> Result<Option<Problem>>| {
        call.write(|writer| match writer.note(&answered)? {
            Some(answer) => Ok(answer),
            None => act(writer).and_then(|answer| writer.set_note(&answered, &answer).map(|()| answer)),
        })
    };
    let decision = serde_json::from_value(order.decision).context(Code::HubFailed);
    let ruling = decision.and_then(|decision| Ruling::about(&call, order.request, decision, order.note));
    match ruling.and_then(|ruling| once(&|writer| ruling.rule(writer, order.request, Some(order.seen)).map(|_| None))) {
        Err(fault) if matches!(fault.code, Code::DiskFull | Code::DiskFailed | Code::DataBusy) => Err(fault),
        Err(refusal) => once(&|_| Ok(Some(refusal.clone()))),
        answer => answer,
    }
}
