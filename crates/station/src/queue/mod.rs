//! Requests as people see them: what each waits for, and what can be done about it.

mod decide;
mod export;
mod remote;
pub(crate) mod timeline;

pub use decide::{Action, Decision};
pub(crate) use decide::{decide, decide_many};
use domain::{
    Field, FieldProblems, Operation, Placa, Problem, Request, RequestId, Result, Role, Tid, Values, Vehicle,
    VehicleForm, request::State,
};
pub(crate) use export::{export_doubts, export_envelopes};
use jiff::{SignedDuration, Timestamp};
use outbox::{LINK_NOTE, LinkStatus};
pub(crate) use remote::{decide_remote, obey, remote_detail};
use serde::Serialize;
use store::{Page, Reader, RequestFilter};
pub use timeline::Moment;
use ts_rs::TS;

use crate::{Call, sending::Message, settings::Settings, stock::TagView};

/// What must happen for a request to move.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Wait {
    /// The time in which it can be undone.
    Undo,
    Approval,
    /// The cancellation of the vehicle's old tag.
    Cancellation,
    /// No process is sending for this folder.
    Sender,
    Key,
    Link,
    /// Others are ahead of it.
    Turn,
    /// The pause after "try later".
    Retry,
    Reply,
    Grant,
    /// The contract's query, which may settle the doubt.
    Query,
    Person,
    /// Another station owns it, and has yet to tell more.
    Station,
    /// A decision waits for the owning station to connect.
    Delivery,
}

#[derive(Clone, Serialize, TS)]
pub struct RequestView {
    pub id: RequestId,
    /// Set for a request of another station, whose numbering `id` follows.
    pub station: Option<hub::Origin>,
    pub operation: Operation,
    pub state: State,
    pub tid: Option<Tid>,
    /// The TID, the lot's number, or whatever else it is about.
    pub subject: String,
    pub placa: Option<Placa>,
    #[ts(type = "string")]
    pub opened_at: Timestamp,
    pub opened_by: Option<String>,
    #[ts(type = "string")]
    pub since: Timestamp,
    #[ts(type = "string | null")]
    pub next_try: Option<Timestamp>,
    /// None once nothing more is to happen.
    pub waits_for: Option<Wait>,
    pub reason: Option<Problem>,
    pub overdue: bool,
    pub token: Option<String>,
    pub overridden: FieldProblems,
    /// Why the tag or the sale is to be cancelled.
    pub cancel_reason: Option<String>,
    /// Whom to call about a refused binding.
    pub contact: Option<Contact>,
    pub actions: Vec<Action>,
}

#[derive(Clone, Serialize, TS)]
pub struct Contact {
    pub name: Option<String>,
    pub phone: Option<String>,
}

#[derive(Serialize, TS)]
pub struct RequestList {
    pub total: i64,
    pub requests: Vec<RequestView>,
}

#[derive(Serialize, TS)]
pub struct RequestDetail {
    #[serde(flatten)]
    pub request: RequestView,
    pub tag: Option<TagView>,
    /// What was typed, ready to be corrected.
    pub form: VehicleForm,
    /// Everything that happened to the tag, oldest first.
    pub timeline: Vec<Moment>,
}

pub(crate) fn overdue_before(settings: &Settings, now: Timestamp) -> Timestamp {
    now - SignedDuration::from_hours(settings.preferences.overdue_h.into())
}

/// What every request's view depends on besides the request.
pub(crate) struct Scene<'a> {
    call: &'a Call<'a>,
    pub reader: &'a Reader<'a>,
    pub now: Timestamp,
    pub overdue: Timestamp,
    link: LinkStatus,
    has_sender: bool,
    has_key: bool,
}

impl Call<'_> {
    pub(crate) fn with_scene<T>(&self, look: impl FnOnce(&Scene) -> Result<T>) -> Result<T> {
        let now = Timestamp::now();
        let (overdue, has_sender, has_key) =
            (overdue_before(&self.settings()?, now), self.has_sender(), self.any_process_has_key());
        self.store.read(|reader| {
            look(&Scene {
                call: self,
                reader,
                now,
                overdue,
                link: reader.note(LINK_NOTE)?.unwrap_or_default(),
                has_sender,
                has_key,
            })
        })
    }
}

impl Scene<'_> {
    fn waits_for(&self, request: &Request, still_open: bool) -> Option<Wait> {
        let paused = request.due.is_some_and(|due| due > self.now);
        Some(match request.state {
            State::Done | State::Withdrawn | State::Abandoned => return None,
            State::Refused if !still_open => return None,
            State::Sending if self.has_sender => Wait::Reply,
            State::Held if request.awaits_approval => Wait::Approval,
            State::Held if request.awaits_tag.is_some() => Wait::Cancellation,
            State::Held if paused => Wait::Undo,
            State::Refused | State::Exhausted | State::InDoubt if request.due.is_none() => Wait::Person,
            _ if !self.has_sender => Wait::Sender,
            _ if request.unsigned().is_some() && !self.has_key => Wait::Key,
            _ if self.link_problem().is_some() => Wait::Link,
            State::Polling => Wait::Grant,
            State::InDoubt => Wait::Query,
            _ if paused => Wait::Retry,
            _ => Wait::Turn,
        })
    }

    fn link_problem(&self) -> Option<&Problem> {
        match &self.link {
            LinkStatus::Offline { problem, .. } | LinkStatus::Paused { problem, .. } => Some(problem),
            LinkStatus::Unknown | LinkStatus::Online => None,
        }
    }

    pub fn view(&self, request: Request) -> Result<RequestView> {
        let mut actions = Action::possible_here(self.reader, &request)?;
        let waits_for = self.waits_for(&request, !actions.is_empty());
        actions.retain(|action| action.check_allowed(self.reader, self.call, &request).is_ok());
        Ok(RequestView {
            cancel_reason: self.reader.cancel_reason(&request)?,
            ..self.describe(request, waits_for, actions)?
        })
    }

    fn describe(&self, request: Request, waits_for: Option<Wait>, actions: Vec<Action>) -> Result<RequestView> {
        let contact = |mut values: Values| {
            let mut take = |field: Field| values.remove(&field.to_string());
            Contact { name: take(Field::ProprietarioNome), phone: take(Field::Telefone) }
        };
        let reason = match waits_for {
            Some(Wait::Link) if request.state != State::InDoubt => self.link_problem().cloned(),
            // Why an earlier try did not leave no longer matters.
            Some(Wait::Turn | Wait::Key | Wait::Sender) if request.state == State::Queued => None,
            _ => request.reason.clone(),
        };
        Ok(RequestView {
            contact: actions
                .contains(&Action::Correct)
                .then(|| self.reader.values(&request).map(contact))
                .transpose()?,
            id: request.id,
            station: None,
            operation: request.opening.operation,
            state: request.state,
            tid: request.tid().cloned(),
            subject: request.opening.subject.to_string(),
            placa: request.opening.vehicle.map(|vehicle| vehicle.placa),
            opened_at: request.opened_at,
            opened_by: request.opened_by,
            since: request.since,
            next_try: request.due.filter(|due| *due > self.now),
            overdue: waits_for.is_some() && request.opened_at < self.overdue,
            token: request.token,
            overridden: request.opening.overridden,
            cancel_reason: None,
            waits_for,
            reason,
            actions,
        })
    }
}

pub(crate) fn view(call: &Call, id: RequestId) -> Result<RequestView> {
    call.with_scene(|scene| scene.view(scene.reader.request(id)?))
}

pub(crate) fn list(call: &Call, filter: RequestFilter, page: Page) -> Result<RequestList> {
    call.with_scene(|scene| {
        let requests =
            scene.reader.requests(filter, scene.overdue, page)?.into_iter().map(|request| scene.view(request));
        Ok(RequestList {
            total: scene.reader.count_requests(filter, scene.overdue)?,
            requests: requests.collect::<Result<_>>()?,
        })
    })
}

pub(crate) fn detail(call: &Call, id: RequestId) -> Result<RequestDetail> {
    let contract = call.chosen_contract(&call.settings()?)?;
    call.with_scene(|scene| {
        let request = scene.reader.request(id)?;
        let values = scene.reader.values(&request)?;
        let mut form = Vehicle::from_values(&values).form();
        let typed = |name: &String| {
            contract.extras().get(name).is_some_and(|extra| extra.per == backoffice::contract::Per::Vehicle)
        };
        form.extend(values.into_iter().filter(|(name, _)| typed(name)));
        let mut timeline = timeline::of(scene.reader, &request.story())?;
        // Messages can hold a tag's password or EP.
        if call.role != Some(Role::Supervisor) {
            timeline.iter_mut().for_each(|moment| moment.message = None);
        }
        Ok(RequestDetail {
            tag: request.tid().map(|tid| scene.reader.known_tag(tid)).transpose()?.map(TagView::from),
            timeline,
            request: scene.view(request)?,
            form,
        })
    })
}

pub(crate) fn retry_link(call: &Call) -> Result<()> {
    call.tell_sender(Message::Recheck);
    Ok(())
}
