//! What a station has learnt of its back office under the present set-up. It outlives the process.

use std::collections::{BTreeMap, BTreeSet};

use domain::{Code, Delivery, Problem, Request, RequestId, Result, Verdict, request::Change};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use store::{Note, Reader, Writer};

const NOTE: Note<Acquaintance> = Note::named("acquaintance");
/// Requests of one operation that get the same fault, in a row, before the queue stops.
const FEW: usize = 3;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Acquaintance {
    /// Stands for the address, the contract, the key and the client id.
    set_up: String,
    /// Whether the harmless read was answered, since the set-up changed and since the last unexplained reply.
    tried: bool,
    ever_passed: bool,
    /// What that read got, unless it passed.
    trial_fault: Option<Fault>,
    /// A probe's status that is no success, and was found to mean nothing here.
    usual_status: Option<u16>,
    /// The operations that have had an answer which the contract explains.
    proven: BTreeSet<String>,
    /// By operation.
    streaks: BTreeMap<String, (Fault, BTreeSet<RequestId>)>,
    /// Nothing is sent until a person resumes the queue, or the set-up changes.
    stop: Option<(Problem, Timestamp)>,
    /// The requests that had the fault behind a stop.
    pub struck: BTreeSet<RequestId>,
    /// The stories of those that a person sent on. If they fail again it may be their own fault, so they stop nothing.
    excused: BTreeSet<String>,
}

/// Stands for a fault's code and words. It is a checksum, since words may name an owner.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Fault(u32);

impl From<&Problem> for Fault {
    fn from(problem: &Problem) -> Self {
        let codes = ["result", "status"].map(|name| problem.args.get(name).map_or("", String::as_str));
        // Times, plates and incident numbers differ from one reply to the next.
        let words = problem.detail.iter().flat_map(|detail| detail.split_whitespace());
        let words: String = words.filter(|word| !word.contains(|c: char| c.is_ascii_digit())).collect();
        Self(crc32fast::hash(format!("{} {codes:?} {words}", problem.code).as_bytes()))
    }
}

/// What the harmless read showed.
#[derive(Clone, Debug)]
pub enum Trial {
    /// The contract explains the answer, so the back office knows the key.
    Passed,
    /// It was refused, which may be for the made-up values or for who asked.
    Refused(Problem),
    /// The service answered, in a way that the made-up values may account for.
    Unexplained(Problem),
    TurnedAway(Problem),
    /// A change sent now would not arrive, or would end in doubt.
    Failed(crate::Outage),
}

impl From<Delivery> for Trial {
    fn from(delivery: Delivery) -> Self {
        use Code::{ReplyForAnother, ReplyIncomplete, ResultUnknown, ServerFault};
        match delivery {
            Delivery::NotSent(problem) => Self::Failed(problem.into()),
            Delivery::Unknown { problem, retry_after, .. } => match problem.code {
                ServerFault | ResultUnknown | ReplyIncomplete | ReplyForAnother => Self::Unexplained(problem),
                _ => Self::Failed(crate::Outage { problem, retry_after }),
            },
            Delivery::Answered(reply) => match reply.verdict {
                Verdict::TurnedAway(problem) => Self::TurnedAway(problem),
                Verdict::TryLater(problem) => Self::Failed(crate::Outage { problem, retry_after: reply.retry_after }),
                Verdict::Refused(problem) if problem.code == Code::MessageRejected => Self::Unexplained(problem),
                Verdict::Refused(problem) => Self::Refused(problem),
                Verdict::Done | Verdict::Pending | Verdict::NotFound(_) => Self::Passed,
            },
        }
    }
}

impl Acquaintance {
    /// A damaged note is a set-up that was never tried.
    pub fn read(reader: &Reader) -> Self {
        reader.note(&NOTE).ok().flatten().unwrap_or_default()
    }

    pub fn write(&self, writer: &Writer) -> Result<()> {
        writer.set_note(&NOTE, self)
    }

    pub fn is_of(&self, set_up: &str) -> bool {
        self.set_up == set_up
    }

    /// Forgets what was learnt under any other set-up.
    pub(crate) fn under(self, set_up: &str) -> Self {
        if self.is_of(set_up) {
            self
        } else {
            Self { set_up: set_up.to_owned(), struck: self.struck, ..Self::default() }
        }
    }

    /// A person's word that the queue may go on. It starts with care again.
    #[must_use]
    pub fn resumed(self, reader: &Reader) -> Self {
        let stories = self.struck.iter().filter_map(|id| Some(reader.request(*id).ok()?.story()));
        let excused = self.excused.into_iter().chain(stories).collect();
        Self { set_up: self.set_up, struck: self.struck, excused, ..Self::default() }
    }

    /// Why the queue is stopped, and since when.
    pub fn stop(&self) -> Option<&(Problem, Timestamp)> {
        self.stop.as_ref()
    }

    pub(crate) fn wants_trial(&self) -> bool {
        !self.tried
    }

    pub(crate) fn suspect(&mut self) {
        self.tried = false;
    }

    /// A server need not publish its WSDL, but one that stops doing so is tried before it is trusted.
    pub(crate) fn probed(&mut self, status: u16) {
        let unusual = Some(status).filter(|status| !(200..300).contains(status));
        if unusual.is_some() && unusual != self.usual_status {
            self.suspect();
        }
        self.usual_status = unusual;
    }

    /// A server's fault on a read that it used to answer is an outage, and not the made-up values' doing.
    pub(crate) fn tried(&mut self, trial: Trial) -> Trial {
        match &trial {
            Trial::Unexplained(problem) if self.ever_passed && problem.code == Code::ServerFault => {
                return Trial::Failed(problem.clone().into());
            }
            Trial::Unexplained(problem) => (self.tried, self.trial_fault) = (true, Some(problem.into())),
            Trial::Refused(problem) => {
                (self.tried, self.ever_passed, self.trial_fault) = (true, true, Some(problem.into()))
            }
            Trial::Passed => (self.tried, self.ever_passed, self.trial_fault) = (true, true, None),
            Trial::TurnedAway(_) | Trial::Failed(_) => {}
        }
        trial
    }

    /// Learns from how the send of a change ends. Gives that end, unless it is a refusal that is not the request's own.
    pub(crate) fn weigh(&mut self, request: &Request, change: Change, now: Timestamp) -> Change {
        let operation = request.opening.operation.name();
        match change {
            Change::Refused { reason } if self.may_be_common(&reason) => {
                self.tried &= reason.code != Code::MessageRejected;
                if self.strike(request, &reason, now) {
                    Change::Returned { reason }
                } else {
                    Change::Refused { reason }
                }
            }
            Change::Doubted { ref reason, .. } if reason.code != Code::ResendRefused => {
                self.suspect();
                // A service that has worked can fail for a minute, and then the harmless read holds the queue.
                if is_servers_doing(reason) && !self.proven.contains(operation) {
                    self.strike(request, reason, now);
                }
                change
            }
            Change::Done { .. } | Change::Accepted { .. } | Change::Refused { .. } => {
                self.proven.insert(operation.to_owned());
                self.streaks.remove(operation);
                self.excused.remove(&request.story());
                change
            }
            _ => change,
        }
    }

    /// Whether a refusal may have nothing to do with the request that got it.
    pub(crate) fn may_be_common(&self, refusal: &Problem) -> bool {
        refusal.code == Code::MessageRejected || self.trial_had(refusal)
    }

    fn trial_had(&self, reason: &Problem) -> bool {
        self.trial_fault.is_some_and(|fault| fault == reason.into())
    }

    /// Says whether the fault is now known to be common, in which case the queue stops.
    fn strike(&mut self, request: &Request, reason: &Problem, now: Timestamp) -> bool {
        let (operation, fault) = (request.opening.operation.name(), Fault::from(reason));
        if self.excused.remove(&request.story()) {
            self.struck.insert(request.id);
            return false;
        }
        // A doubt costs more than a refusal, so less is waited for.
        let is_enough_alone =
            self.trial_had(reason) && !matches!(reason.code, Code::MessageRejected | Code::BackofficeRefused);
        let streak = self.streaks.entry(operation.to_owned()).or_insert((fault, BTreeSet::new()));
        if streak.0 != fault {
            *streak = (fault, BTreeSet::new());
        }
        streak.1.insert(request.id);
        let is_common = streak.1.len() >= FEW || is_enough_alone;
        if is_common {
            self.struck.extend(&streak.1);
            let code = reason.args.get("result").or(reason.args.get("status"));
            let problem = Code::CommonFault.with("result", code.cloned().unwrap_or_else(|| reason.code.to_string()));
            self.stop.get_or_insert((problem.because(reason.code), now));
        }
        is_common
    }
}

/// Whether a doubt comes of what the server answered, and not of the link.
fn is_servers_doing(reason: &Problem) -> bool {
    match reason.code {
        Code::ReplyLost | Code::ReplyTimeout | Code::Interrupted => false,
        Code::HttpStatus => !matches!(reason.args.get("status").map(String::as_str), Some("502" | "503" | "504")),
        _ => true,
    }
}
