//! What each way a send can end means for its request. The rule against blind resends lives here.

use std::time::Duration;

use domain::{
    Code, Delivery, Event, Operation, Problem, Reply, Request, Result, Verdict,
    request::{Change, State},
    value,
};
use jiff::Timestamp;
use store::Writer;

use crate::{Acquaintance, policy::Pacer};

/// Records the end of one send of one request.
pub(crate) struct Settlement<'a, 'w> {
    pub writer: &'a mut Writer<'w>,
    pub pacer: &'a mut Pacer,
    pub acquaintance: &'a mut Acquaintance,
    pub request: Request,
    /// Whether its signature is by a key that the station has since replaced.
    pub has_old_signature: bool,
}

impl Settlement<'_, '_> {
    pub fn record(mut self, delivery: &Delivery) -> Result<()> {
        let is_turned_away = matches!(delivery, Delivery::Answered(Reply { verdict: Verdict::TurnedAway(_), .. }));
        let change = match self.request.state {
            // What becomes of a replaced key's signature says nothing of the present set-up.
            State::Sending if is_turned_away && self.has_old_signature => Some(self.of_change(delivery)?),
            State::Sending => {
                let change = self.of_change(delivery)?;
                Some(self.acquaintance.weigh(&self.request, change, self.writer.now()))
            }
            _ => self.of_question(delivery)?,
        };
        let Some(mut change) = change else { return Ok(()) };
        let bytes = match delivery {
            Delivery::NotSent(_) => &[][..],
            Delivery::Unknown { bytes, .. } | Delivery::Answered(Reply { bytes, .. }) => bytes,
        };
        if let Some(reason) = change.reason().filter(|_| !bytes.is_empty()) {
            self.writer.withhold_words(reason)?;
        }
        let reply = (!bytes.is_empty()).then(|| self.writer.attach(bytes)).transpose()?;
        let (id, follows) = (self.request.id, self.request.head);
        self.writer.record(Event::Request { id, follows, change, reply, note: None })?;
        self.repeat_if_safe(delivery)
    }

    fn of_change(&mut self, delivery: &Delivery) -> Result<Change> {
        let reply = match delivery {
            Delivery::NotSent(reason) => return Ok(Change::Returned { reason: reason.clone() }),
            Delivery::Unknown { problem, .. } => return Ok(self.doubt(problem.clone())),
            Delivery::Answered(reply) => reply,
        };
        let was_in_doubt = self.request.doubts > 0 && !self.request.opening.operation.is_read();
        Ok(match reply.verdict.clone() {
            Verdict::Done | Verdict::Pending => self.success(reply)?,
            // Only a person can allow other bytes to go, so waiting cannot mend this.
            Verdict::TurnedAway(reason)
                if was_in_doubt && self.has_old_signature && self.request.repeats_its_bytes() =>
            {
                self.doubt(reason)
            }
            Verdict::TurnedAway(reason) => Change::Returned { reason },
            Verdict::TryLater(reason) if self.has_attempts_left() => {
                let longest = self.pacer.policy.longest_retry_pause;
                Change::Deferred { reason: Some(reason), due: self.after_pause(longest, reply.retry_after) }
            }
            Verdict::TryLater(reason) if was_in_doubt => Change::Doubted { reason, ask_at: None },
            Verdict::TryLater(reason) => Change::Exhausted { reason },
            // "Already bound" may be the back office remembering the first send.
            Verdict::Refused(reason) | Verdict::NotFound(reason) if was_in_doubt => {
                self.doubt(Problem { code: Code::ResendRefused, ..reason })
            }
            Verdict::Refused(reason) | Verdict::NotFound(reason) => Change::Refused { reason },
        })
    }

    /// None where nothing was learnt and the link, not the request, sets the next try.
    fn of_question(&mut self, delivery: &Delivery) -> Result<Option<Change>> {
        let reply = match delivery {
            Delivery::NotSent(_) => return Ok(None),
            Delivery::Unknown { problem, retry_after, .. } => {
                return Ok(Some(self.ask_again(Some(problem.clone()), *retry_after)));
            }
            Delivery::Answered(reply) => reply,
        };
        let polling = self.request.state == State::Polling;
        Ok(Some(match reply.verdict.clone() {
            Verdict::TurnedAway(_) => return Ok(None),
            Verdict::Pending if polling || !reply.values.contains_key(value::TOKEN) => {
                self.ask_again(None, reply.retry_after)
            }
            Verdict::Done | Verdict::Pending => self.success(reply)?,
            Verdict::TryLater(reason) => self.ask_again(Some(reason), reply.retry_after),
            // It was the question that was turned away, which says nothing of the change.
            Verdict::Refused(reason) if reason.code == Code::MessageRejected => self.ask_again(Some(reason), None),
            Verdict::Refused(reason) if polling && self.request.doubts == 0 => Change::Refused { reason },
            Verdict::Refused(reason) if polling => self.doubt(Problem { code: Code::ResendRefused, ..reason }),
            Verdict::NotFound(reason) if polling => self.doubt(Problem { code: Code::TokenUnknown, ..reason }),
            // The contract's query shows that the change never took effect.
            Verdict::NotFound(_) if self.may_resend_by_itself() => Change::Requeued { due: self.writer.now() },
            Verdict::NotFound(reason) | Verdict::Refused(reason) => Change::Doubted { reason, ask_at: None },
        }))
    }

    /// A success counts only if it carries what the next step needs.
    fn success(&mut self, reply: &Reply) -> Result<Change> {
        let mut values = self.writer.learned(&self.request)?;
        values.extend(reply.values.clone());
        let (token, opening) = (reply.values.get(value::TOKEN), &self.request.opening);
        let initialises = opening.operation == Operation::Initialise;
        let identifier = values.get(value::IDENTIFIER).filter(|_| initialises).cloned();
        let asynchronous = opening.operation.poll().is_some();
        let polling = self.request.state == State::Polling;
        let has_answer = opening.operation.answer().is_some_and(|answer| values.contains_key(answer));
        let needs_none = opening.operation.answer().is_none();
        let complete = has_answer || (needs_none && (!asynchronous || polling || token.is_none()));
        let granted = identifier.as_ref().zip(self.request.tid());
        if let Some(Err(taken)) = granted.map(|(identifier, tid)| self.writer.check_identifier_is_free(identifier, tid))
        {
            return if taken.code == Code::IdentifierTaken {
                Ok(Change::Doubted { reason: taken, ask_at: None })
            } else {
                Err(taken)
            };
        }
        Ok(match token {
            _ if reply.verdict == Verdict::Done && complete => {
                Change::Done { identifier, learned: self.writer.attach_json(&values)? }
            }
            Some(token) if asynchronous && !polling => {
                let due = self.writer.now() + self.pacer.policy.first_pause;
                Change::Accepted { token: token.clone(), learned: self.writer.attach_json(&values)?, due }
            }
            _ if self.request.state == State::Sending => self.doubt(Code::ReplyIncomplete.into()),
            _ => self.ask_again(Some(Code::ReplyIncomplete.into()), None),
        })
    }

    /// A poll goes on for as long as it takes. A query gives way to a person.
    fn ask_again(&mut self, reason: Option<Problem>, retry_after: Option<Duration>) -> Change {
        let doubt = self.request.reason.clone().filter(|_| self.request.state == State::InDoubt);
        match doubt {
            Some(reason) if !self.has_attempts_left() => Change::Doubted { reason, ask_at: None },
            _ => {
                let due = self.after_pause(self.pacer.policy.longest_poll_pause, retry_after);
                Change::Deferred { reason: doubt.or(reason), due }
            }
        }
    }

    fn doubt(&mut self, reason: Problem) -> Change {
        let ask = self.request.opening.terms.query && self.may_resend_by_itself();
        // The pause lets a change that is still on its way arrive before the query does.
        Change::Doubted { reason, ask_at: ask.then(|| self.writer.now() + self.pacer.policy.longest_probe_pause) }
    }

    /// Follows a lost reply with the same bytes, where the contract declares that safe and offers no query.
    fn repeat_if_safe(self, delivery: &Delivery) -> Result<()> {
        let terms = self.request.opening.terms;
        let lost = self.request.state == State::Sending && matches!(delivery, Delivery::Unknown { .. });
        if lost && terms.safe_repeat && !terms.query && self.may_resend_by_itself() {
            let doubted = self.writer.request(self.request.id)?;
            if doubted.state == State::InDoubt {
                self.writer.change_request(&doubted, Change::Requeued { due: self.writer.now() })?;
            }
        }
        Ok(())
    }

    fn may_resend_by_itself(&self) -> bool {
        self.request.doubts < self.pacer.policy.attempts
    }

    fn has_attempts_left(&self) -> bool {
        self.request.attempts + 1 < self.pacer.policy.attempts
    }

    fn after_pause(&mut self, longest: Duration, retry_after: Option<Duration>) -> Timestamp {
        self.writer.now() + self.pacer.pause(self.request.attempts, longest, retry_after)
    }
}
