//! The back office, as far as tags and vehicles go. It knows nothing of the station's records.

use std::collections::{BTreeMap, BTreeSet};

use domain::{Code, Operation, Reply, RequestId, Tid, Values, Verdict};
use outbox::Job;

/// Plate, RENAVAM and chassi.
pub type Numbers = [String; 3];

pub fn numbers(form: &Values) -> Numbers {
    ["placa", "renavam", "chassi"].map(|name| form.get(name).cloned().unwrap_or_default())
}

pub fn share_one(one: &Numbers, other: &Numbers) -> bool {
    one.iter().zip(other).any(|(ours, theirs)| ours == theirs)
}

pub fn identifier(tid: &Tid) -> String {
    format!("B1D0{}", &tid.as_str()[4..])
}

#[derive(Clone)]
pub struct Arrival {
    pub operation: Operation,
    pub tid: Tid,
    pub values: Values,
    pub was_done: bool,
}

#[derive(Clone, Default)]
pub struct Office {
    pub granted: BTreeSet<Tid>,
    pub bound: BTreeMap<Tid, Numbers>,
    pub cancelled: BTreeSet<Tid>,
    /// The requests that it carried out.
    pub done: BTreeSet<RequestId>,
    /// Every change that has come and that no check has looked at yet.
    pub arrivals: Vec<Arrival>,
}

impl Office {
    /// When `capricious`, it refuses whatever the request is.
    pub fn answer(&mut self, job: &Job, capricious: bool) -> Reply {
        let operation = job.request.opening.operation;
        let tid = job.request.tid().unwrap().clone();
        let values = job.values.unpack().unwrap();
        let vehicle = numbers(&values);
        let is_free = self.granted.contains(&tid) && !self.cancelled.contains(&tid) && !self.bound.contains_key(&tid);
        let is_done = !capricious
            && match operation {
                Operation::Initialise => self.granted.insert(tid.clone()),
                Operation::Bind if is_free && !self.bound.values().any(|other| share_one(other, &vehicle)) => {
                    self.bound.insert(tid.clone(), vehicle).is_none()
                }
                Operation::Cancel => self.bound.remove(&tid).is_some() && self.cancelled.insert(tid.clone()),
                _ => false,
            };
        self.arrivals.push(Arrival { operation, tid: tid.clone(), values, was_done: is_done });
        if is_done {
            self.done.insert(job.request.id);
        }
        let verdict = if is_done { Verdict::Done } else { Verdict::Refused(Code::BackofficeRefused.into()) };
        let values = Values::from([("identifier".to_owned(), identifier(&tid))]);
        Reply { verdict, values, bytes: b"reply".to_vec(), retry_after: None }
    }
}
