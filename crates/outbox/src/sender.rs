use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use domain::{
    Code, Delivery, Problem, Reply, Request, RequestId, Result, Verdict,
    request::{Change, Part, Signed, State, Step},
};
use jiff::Timestamp;
use store::{Store, Writer};

use crate::{
    Acquaintance, Job, LINK_NOTE, LinkStatus, Means, Now, Outcome, Policy, Turn, Work, link::Link, policy::Pacer,
    settle::Settlement,
};

/// Envelopes handed out for signing at a time: enough that the key never waits for a commit, or for a checkpoint.
const SIGNING_AHEAD: usize = 96;
/// Holds released in one turn, which keeps each transaction short.
const RELEASES_PER_TURN: usize = 256;

/// The one sender of a data folder. Create it only while holding the folder's sender lock.
pub struct Sender {
    state: Memory,
    /// Outcomes not yet on the disk. They outlive a failed commit, so a full disk makes no doubts.
    outcomes: Vec<Outcome>,
}

/// All that a turn may change in memory. A turn works on a copy, which is kept only if the commit succeeds.
#[derive(Clone)]
struct Memory {
    pacer: Pacer,
    link: Link,
    /// As of the last turn.
    set_up: String,
    has_trial: bool,
    /// Read afresh at each commit, since a person may resume the queue from another process.
    acquaintance: Acquaintance,
    /// The set-up under which the last probe or trial left.
    probed_under: String,
    published: Option<LinkStatus>,
    last_turn: Option<Timestamp>,
    /// The signer that stored envelopes were last checked against.
    signer: Option<String>,
    signing: BTreeMap<RequestId, Signing>,
    on_wire: BTreeMap<RequestId, Part>,
    /// Requests that are too damaged even to be set aside.
    unreadable: BTreeSet<RequestId>,
}

/// The request that a turn is reading, and so the one to blame if the turn meets damage.
type InHand = Option<RequestId>;

#[derive(Clone)]
enum Signing {
    UnderWay,
    /// Failed, and is tried again at this steady time. Other requests go ahead.
    Failed(Duration, Problem),
}

impl Sender {
    pub fn new(policy: Policy, seed: u64) -> Self {
        let state = Memory {
            pacer: Pacer { policy, random: fastrand::Rng::with_seed(seed) },
            link: Link::new(),
            set_up: String::new(),
            has_trial: false,
            acquaintance: Acquaintance::default(),
            probed_under: String::new(),
            published: None,
            last_turn: None,
            signer: None,
            signing: BTreeMap::new(),
            on_wire: BTreeMap::new(),
            unreadable: BTreeSet::new(),
        };
        Self { state, outcomes: Vec::new() }
    }

    /// Hands in the outcome of some [`Work`]. The next turn records it.
    pub fn report(&mut self, outcome: Outcome) {
        self.outcomes.push(outcome);
    }

    /// Probes at the next turn, however long the pause was to be.
    pub fn recheck(&mut self) {
        self.state.link.recheck();
        self.state.signing.retain(|_, signing| matches!(signing, Signing::UnderWay));
    }

    /// Whether it can stop without leaving a request in doubt.
    pub fn is_idle(&self) -> bool {
        self.state.on_wire.is_empty()
    }

    /// Whether a request is on the wire with its outcome not yet reported.
    pub fn awaits_replies(&self) -> bool {
        self.outcomes.iter().filter(|outcome| matches!(outcome, Outcome::Delivered(..))).count()
            < self.state.on_wire.len()
    }

    /// Whether that is so of a change.
    pub fn awaits_reply_to_change(&self) -> bool {
        let is_change = |outcome: &&Outcome| matches!(outcome, Outcome::Delivered(job, _) if job.part == Part::Change);
        self.outcomes.iter().filter(is_change).count() < self.state.changes_on_wire()
    }

    /// What a person must know of requests that are passed over.
    pub fn damage(&self) -> Option<Problem> {
        self.state.unreadable.first().map(|id| Code::DataDamaged.because(format!("request {id}")))
    }

    /// Why a request could not be signed, while that lasts.
    pub fn signing_problem(&self) -> Option<&Problem> {
        self.state.signing.values().find_map(|signing| match signing {
            Signing::Failed(_, problem) => Some(problem),
            Signing::UnderWay => None,
        })
    }

    /// Records the reported outcomes and the intent of the next sends, all in one commit.
    pub fn turn(&mut self, store: &Store, now: Now, means: Means) -> Result<Turn> {
        means.set_up.clone_into(&mut self.state.set_up);
        self.state.has_trial = means.has_trial;
        let mut in_hand = None;
        let turn = self.commit(store, now, |next, writer| {
            let mut work = next.sign(writer, now, means.signer, &mut in_hand)?;
            work.extend(next.send(writer, now, &mut in_hand)?);
            Ok(Turn { work, again_in: next.next_turn_in(writer, now)? })
        });
        let is_damage = turn.as_ref().is_err_and(|problem| problem.code == Code::DataDamaged);
        let Some(id) = in_hand.filter(|_| is_damage) else { return turn };
        // In a commit of its own, since SQLite writes no more in a transaction that has met a damaged page.
        let set_aside =
            self.commit(store, now, |_, writer| writer.change_request(&writer.request(id)?, Change::SetAside));
        if set_aside.is_err() {
            self.state.unreadable.insert(id);
        }
        Ok(Turn { work: Vec::new(), again_in: Some(Duration::ZERO) })
    }

    /// Records the reported outcomes and starts nothing, for a sender that is about to stop.
    pub fn wind_down(&mut self, store: &Store, now: Now) -> Result<()> {
        // A sender that never took a turn knows no set-up, and has nothing on the wire.
        if self.state.last_turn.is_none() { Ok(()) } else { self.commit(store, now, |_, _| Ok(())) }
    }

    fn commit<T>(
        &mut self,
        store: &Store,
        now: Now,
        then: impl FnOnce(&mut Memory, &mut Writer) -> Result<T>,
    ) -> Result<T> {
        let mut next = self.state.clone();
        let result = store.write(None, now.wall, |writer| {
            let stored = Acquaintance::read(writer);
            next.remember(stored.clone());
            next.recover(writer)?;
            self.outcomes.iter().try_for_each(|outcome| next.take(writer, now, outcome))?;
            if next.acquaintance != stored {
                next.acquaintance.write(writer)?;
            }
            next.publish(writer)?;
            then(&mut next, writer)
        })?;
        self.state = next;
        self.outcomes.clear();
        Ok(result)
    }
}

impl Memory {
    fn remember(&mut self, stored: Acquaintance) {
        let is_new = !stored.is_of(&self.set_up);
        let before = std::mem::replace(&mut self.acquaintance, stored.under(&self.set_up));
        if is_new || (before.stop().is_some() && self.acquaintance.stop().is_none()) {
            self.link.recheck();
            self.link.status = LinkStatus::Unknown;
        }
    }

    fn settle(&mut self, writer: &mut Writer, request: Request, delivery: &Delivery) -> Result<()> {
        let signers = request.change.as_ref().zip(self.signer.as_ref());
        let has_old_signature = signers.is_some_and(|(signed, signer)| signed.signer != *signer);
        let (pacer, acquaintance) = (&mut self.pacer, &mut self.acquaintance);
        Settlement { writer, pacer, acquaintance, request, has_old_signature }.record(delivery)
    }

    /// Mends what a crash, or a clock that went back, left behind.
    fn recover(&mut self, writer: &mut Writer) -> Result<()> {
        let now = writer.now();
        let last_turn = self.last_turn.replace(now);
        if last_turn.is_some_and(|last| last <= now) {
            return Ok(());
        }
        if last_turn.is_none() {
            writer.check_queue_is_current()?;
        }
        for request in writer.sending_or_waiting(now)? {
            if request.state == State::Sending && last_turn.is_none() {
                self.link.distrust(&self.pacer);
                self.settle(writer, request, &Delivery::lost(Code::Interrupted))?;
            } else if let Some(due) = request.due.filter(|due| request.changed_at > now && *due > now) {
                let wait = due.duration_since(request.changed_at).max(jiff::SignedDuration::ZERO);
                writer.change_request(&request, Change::Rescheduled { due: now + wait })?;
            }
        }
        Ok(())
    }

    fn take(&mut self, writer: &mut Writer, now: Now, outcome: &Outcome) -> Result<()> {
        match outcome {
            Outcome::Probed(_) | Outcome::Tried(_) if self.probed_under != self.set_up => self.link.probe_again(),
            Outcome::Probed(result) => {
                result.iter().for_each(|status| self.acquaintance.probed(*status));
                self.link.probed(result, self.wants_trial(), now, &mut self.pacer);
            }
            Outcome::Tried(trial) => self.link.tried(self.acquaintance.tried(trial.clone()), now, &mut self.pacer),
            Outcome::Signed { job, envelope: Err(problem), .. } => {
                let again = now.steady + self.pacer.policy.longest_probe_pause;
                self.signing.insert(job.request.id, Signing::Failed(again, problem.clone()));
            }
            Outcome::Signed { job, signer, envelope: Ok(envelope) } => {
                self.signing.remove(&job.request.id);
                let request = writer.request(job.request.id)?;
                // A person may have withdrawn it, given it a token, or changed the key or the contract while the card worked.
                let same_question = job.part == Part::Change || same_stage(&request, &job.request);
                let still_wanted = request.unsigned() == Some(job.part) && request.opening == job.request.opening;
                if still_wanted && same_question && self.signer.as_ref() == Some(signer) {
                    let signed = Signed { envelope: writer.attach(envelope)?, signer: signer.clone() };
                    writer.change_request(&request, Change::Signed { part: job.part, signed })?;
                }
            }
            Outcome::Delivered(job, delivery) => {
                self.on_wire.remove(&job.request.id);
                self.link.delivered(job.part, delivery, now, &mut self.pacer);
                if let Delivery::Answered(Reply { verdict, .. }) = delivery {
                    match verdict {
                        Verdict::TurnedAway(_) => self.acquaintance.suspect(),
                        Verdict::Refused(reason) if self.acquaintance.may_be_common(reason) => self.link.narrow(),
                        _ => {}
                    }
                }
                let request = writer.request(job.request.id)?;
                // Nobody can touch a change on the wire, but a person may settle a request while it is asked about.
                if job.part == Part::Change || (request.step() == Some(Step::Ask) && same_stage(&request, &job.request))
                {
                    let is_stale = |signed: &Signed| self.signer.as_ref() != Some(&signed.signer);
                    let (id, stale) = (request.id, request.change.iter().chain(&request.question).any(is_stale));
                    self.settle(writer, request, delivery)?;
                    if stale {
                        self.drop_stale_signature(writer, &writer.request(id)?)?;
                    }
                }
            }
        }
        Ok(())
    }

    fn publish(&mut self, writer: &Writer) -> Result<()> {
        let status = match self.acquaintance.stop().cloned() {
            Some((problem, since)) => LinkStatus::Paused { problem, since },
            None => self.link.status.clone(),
        };
        if self.published.as_ref() != Some(&status) {
            writer.set_note(&LINK_NOTE, &status)?;
            self.published = Some(status);
        }
        Ok(())
    }

    fn drop_stale_signature(&self, writer: &mut Writer, request: &Request) -> Result<()> {
        if self.signer.as_ref().is_some_and(|signer| request.is_signed_by_another(signer)) {
            writer.change_request(request, Change::Unsigned)?;
        }
        Ok(())
    }

    fn sign(&mut self, writer: &mut Writer, now: Now, signer: Option<&str>, in_hand: &mut InHand) -> Result<Vec<Work>> {
        self.signing.retain(|_, signing| !matches!(signing, Signing::Failed(again, _) if *again <= now.steady));
        let Some(signer) = signer else { return Ok(Vec::new()) };
        if self.signer.as_deref() != Some(signer) {
            self.signer = Some(signer.to_owned());
            for request in writer.signed_by_others(signer)? {
                self.drop_stale_signature(writer, &request)?;
            }
        }
        let under_way = self.signing.values().filter(|signing| matches!(signing, Signing::UnderWay)).count();
        let room = SIGNING_AHEAD - under_way;
        let mut work = Vec::new();
        for id in writer.unsigned(self.signing.len() + self.unreadable.len() + room)? {
            if work.len() < room && !self.signing.contains_key(&id) && !self.unreadable.contains(&id) {
                *in_hand = Some(id);
                let request = writer.request(id)?;
                let part = request.unsigned().ok_or(Code::DataDamaged)?;
                self.signing.insert(id, Signing::UnderWay);
                work.push(Work::Sign(Job { values: writer.packed_values(&request)?, request, part }));
                *in_hand = None;
            }
        }
        Ok(work)
    }

    fn send(&mut self, writer: &mut Writer, now: Now, in_hand: &mut InHand) -> Result<Vec<Work>> {
        for id in self.due(writer, Step::Release, now, RELEASES_PER_TURN)? {
            *in_hand = Some(id);
            writer.change_request(&writer.request(id)?, Change::Released)?;
            *in_hand = None;
        }
        if self.acquaintance.stop().is_some() {
            return Ok(Vec::new());
        }
        if let Some(check) = self.check_due(writer, now)? {
            self.link.start_probe();
            self.probed_under.clone_from(&self.set_up);
            return Ok(vec![check]);
        }
        let mut work = Vec::new();
        if self.link.window() == 0 {
            return Ok(work);
        }
        let (parallel, changes) = (self.pacer.policy.parallel, self.changes_on_wire());
        let room = self.link.window().saturating_sub(changes).min(parallel - self.on_wire.len());
        for (step, part, limit) in [(Step::Send, Part::Change, room), (Step::Ask, Part::Question, parallel)] {
            for id in self.due(writer, step, now, limit)? {
                if self.on_wire.len() < parallel && !self.on_wire.contains_key(&id) {
                    *in_hand = Some(id);
                    work.push(self.put_on_wire(writer, id, part)?);
                    *in_hand = None;
                }
            }
        }
        Ok(work)
    }

    /// The probe or the trial that must come before anything else.
    fn check_due(&self, writer: &Writer, now: Now) -> Result<Option<Work>> {
        if self.link.window() == 0 {
            return Ok(self.link.probe_at().is_some_and(|at| at <= now.steady).then_some(Work::Probe));
        }
        if self.wants_trial() {
            return Ok(Some(Work::Trial));
        }
        let has_room = self.changes_on_wire() < self.link.window();
        let is_idle = has_room && self.link.has_lain_idle(now, &self.pacer);
        Ok((is_idle && !self.due(writer, Step::Send, now, 1)?.is_empty()).then_some(Work::Probe))
    }

    fn wants_trial(&self) -> bool {
        self.has_trial && self.acquaintance.wants_trial()
    }

    fn changes_on_wire(&self) -> usize {
        self.on_wire.values().filter(|part| **part == Part::Change).count()
    }

    fn due(&self, writer: &Writer, step: Step, now: Now, limit: usize) -> Result<Vec<RequestId>> {
        let due = writer.due(step, now.wall, limit + self.unreadable.len())?;
        Ok(due.into_iter().filter(|id| !self.unreadable.contains(id)).take(limit).collect())
    }

    fn put_on_wire(&mut self, writer: &mut Writer, id: RequestId, part: Part) -> Result<Work> {
        let request = writer.request(id)?;
        let signed = if part == Part::Change { &request.change } else { &request.question };
        let envelope = writer.sendable(&signed.as_ref().ok_or(Code::DataDamaged)?.envelope)?;
        if part == Part::Change {
            writer.change_request(&request, Change::Sent)?;
        }
        self.on_wire.insert(id, part);
        Ok(Work::Send(Job { values: writer.packed_values(&request)?, request, part }, envelope))
    }

    fn next_turn_in(&self, writer: &Writer, now: Now) -> Result<Option<Duration>> {
        let failed = self.signing.values().filter_map(|signing| match signing {
            Signing::Failed(again, _) => Some(*again),
            Signing::UnderWay => None,
        });
        let probe = self.link.probe_at().filter(|_| self.acquaintance.stop().is_none());
        let mut waits: Vec<_> = failed.chain(probe).map(|at| at.saturating_sub(now.steady)).collect();
        for step in [Step::Release, Step::Send, Step::Ask] {
            waits.extend(writer.next_due(step, now.wall)?.map(|due| due.duration_since(now.wall).unsigned_abs()));
        }
        if !self.due(writer, Step::Release, now, 1)?.is_empty() {
            waits.push(Duration::ZERO);
        }
        Ok(waits.into_iter().min())
    }
}

/// Whether the same question is still the one to ask.
fn same_stage(now: &Request, then: &Request) -> bool {
    (now.state, &now.token, now.doubts) == (then.state, &then.token, then.doubts)
}
