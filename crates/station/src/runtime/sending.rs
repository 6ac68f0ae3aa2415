//! Runs the outbox's sender against the real clock, key and network, while this process holds the sender's lock.

use std::{
    fs::File,
    sync::{
        Arc,
        mpsc::{self, Receiver},
    },
    time::{Duration, Instant},
};

use backoffice::{Connection, Contract, Identity, Transport};
use domain::{Code, Delivery, Result, SigningKey, request::Part};
use outbox::{Job, LINK_NOTE, LinkStatus, Means, Now, Outage, Outcome, Policy, Sender, Trial, Work};
use tokio::runtime::Runtime;

use crate::{
    log,
    runtime::{
        changes::Duty,
        contact::{self, KeyHolder, SetUp},
        data::Data,
        duties::Duties,
        postbox::Message,
        threads::Pool,
    },
    settings::Settings,
};

/// How often the locks, and commits by other processes, are looked at.
const GLANCE: Duration = Duration::from_millis(200);
/// How often an idle link is probed, so that the status bar stays true.
const IDLE_PROBE: Duration = Duration::from_secs(120);
/// How long a sender that is told to stop waits for replies. What is still out then is in doubt.
const GRACE: Duration = Duration::from_secs(10);
/// How long a turn waits for the replies still out, so that on a fast link they share one commit.
const LINGER: Duration = Duration::from_millis(2);
/// The marks are forced to the disk before a send, but no more often than this, or each commit would cost three.
const SYNC_MARKS: Duration = Duration::from_secs(1);

/// Sends whenever this process is the one that should, until the duties stop.
pub(crate) fn start(duties: &mut Duties, data: Arc<Data>, keys: Arc<dyn KeyHolder>, policy: Policy) {
    let (post, inbox) = data.sender.connect();
    let stop = post.clone();
    let work = move || {
        loop {
            match Run::begin(&data, &*keys, &policy, &post).map(|run| run.map(|run| run.work(&inbox))) {
                Ok(Some(End::Stop | End::Finish)) => break,
                outcome => data.changes.report_fault(Duty::Sender, outcome.err()),
            }
            data.notice_commits();
            if let Ok(Message::Stop | Message::Finish) = inbox.recv_timeout(GLANCE) {
                break;
            }
        }
        data.sender.close();
    };
    duties.run(work, move || drop(stop.send(Message::Stop)));
}

/// A sender with no key leaves the work to a process that has one.
fn should_make_way(data: &Data, keys: &dyn KeyHolder) -> bool {
    keys.unlocked_key().is_none() && data.any_process_has_key()
}

#[derive(Clone, Copy)]
enum End {
    Stop,
    Finish,
    MakeWay,
}

type SigningJob = (Job, Arc<Identity>);
/// A transport, with the settings and the key that it was made for.
type Route = (Connection, Option<Arc<dyn SigningKey>>, Result<Arc<Transport>>);

/// One stretch of being the folder's sender.
struct Run<'a> {
    data: &'a Arc<Data>,
    keys: &'a dyn KeyHolder,
    post: &'a mpsc::Sender<Message>,
    sender: Sender,
    last_heard: Instant,
    marks_synced: Option<Instant>,
    /// Why it is winding down, and when it stops waiting for replies.
    ending: Option<(End, Instant)>,
    signers: Pool<SigningJob>,
    route: Option<Route>,
    /// Dropped before the lock, so that nothing is on the wire once another process may recover.
    network: Runtime,
    _sender_lock: File,
}

impl<'a> Run<'a> {
    fn begin(
        data: &'a Arc<Data>,
        keys: &'a dyn KeyHolder,
        policy: &Policy,
        post: &'a mpsc::Sender<Message>,
    ) -> Result<Option<Self>> {
        let sender_lock = data.lock_file("sender")?;
        if should_make_way(data, keys) || sender_lock.try_lock().is_err() {
            return Ok(None);
        }
        let (own, signed) = (data.clone(), post.clone());
        let signers = Pool::new(move |job| drop(signed.send(sign(&own, job))));
        let network = contact::network_runtime()?;
        Ok(Some(Self {
            data,
            keys,
            post,
            sender: Sender::new(policy.clone(), fastrand::u64(..)),
            last_heard: Instant::now(),
            marks_synced: None,
            ending: None,
            signers,
            route: None,
            network,
            _sender_lock: sender_lock,
        }))
    }

    fn now(&self) -> Now {
        Now { wall: self.data.now(), steady: self.data.clock.steady() }
    }

    fn work(mut self, inbox: &Receiver<Message>) -> End {
        let mut next_turn = Instant::now();
        let mut next_glance = next_turn;
        let mut version = 0;
        loop {
            let mut stirred = self.listen(inbox, next_turn.min(next_glance));
            let now = Instant::now();
            if now >= next_glance {
                next_glance = now + GLANCE;
                stirred |= self.data.notice_commits() != version || self.probe_if_idle();
                if self.ending.is_none() && should_make_way(self.data, self.keys) {
                    self.ending = Some((End::MakeWay, now + GRACE * 60));
                }
            }
            if let Some((end, deadline)) = self.ending {
                let recorded = self.sender.wind_down(&self.data.store, self.now()).is_ok();
                let is_patient = matches!(end, End::Finish) && self.sender.awaits_reply_to_change();
                if (recorded && self.sender.is_idle()) || (now >= deadline && !is_patient) {
                    return end;
                }
                next_turn = next_glance;
            } else if stirred || now >= next_turn {
                // Read first: a commit by another process during the turn must bring another turn.
                version = self.data.notice_commits();
                let turn = self.turn();
                next_turn = Instant::now() + turn.clone().unwrap_or(GLANCE * 5);
                let signing = || self.sender.signing_problem().filter(|_| self.keys.unlocked_key().is_some()).cloned();
                self.data
                    .changes
                    .report_fault(Duty::Sender, turn.err().or_else(|| self.sender.damage()).or_else(signing));
                self.data.notice_commits();
            }
        }
    }

    /// Takes in the messages that come together. Gives false if none came in time.
    fn listen(&mut self, inbox: &Receiver<Message>, until: Instant) -> bool {
        let Ok(first) = inbox.recv_timeout(until.saturating_duration_since(Instant::now())) else { return false };
        self.hear(first);
        let heard = Instant::now();
        loop {
            inbox.try_iter().for_each(|message| self.hear(message));
            if !self.sender.awaits_replies() || heard.elapsed() > LINGER {
                return true;
            }
            // Being woken for each message would cost more than the commits saved.
            std::thread::sleep(LINGER / 20);
        }
    }

    fn hear(&mut self, message: Message) {
        match message {
            Message::Outcome(outcome) => {
                self.last_heard = Instant::now();
                self.sender.report(*outcome);
            }
            Message::Recheck => {
                self.route = None;
                self.sender.recheck();
            }
            Message::Stop => self.ending = Some((End::Stop, Instant::now() + GRACE)),
            Message::Finish if matches!(self.ending, Some((End::Stop, _))) => {}
            Message::Finish => self.ending = Some((End::Finish, Instant::now() + GRACE)),
            Message::Wake => {}
        }
    }

    fn probe_if_idle(&mut self) -> bool {
        let online = || self.data.store.read(|reader| reader.note(&LINK_NOTE)) == Ok(Some(LinkStatus::Online));
        let due = self.last_heard.elapsed() > IDLE_PROBE && self.sender.is_idle() && online();
        if due {
            self.last_heard = Instant::now();
            self.sender.recheck();
        }
        due
    }

    /// Gives how long the next turn can wait.
    fn turn(&mut self) -> Result<Duration> {
        let settings = self.data.settings()?;
        let set_up = SetUp::of(self.data, self.keys, &settings)?;
        let transport = self.transport(&settings);
        let signer = set_up.identity.as_deref().map(Identity::fingerprint);
        let means = Means { set_up: &set_up.id, signer, has_trial: set_up.has_trial(self.data) };
        let turn = self.sender.turn(&self.data.store, self.now(), means)?;
        let sends = turn.work.iter().any(|work| matches!(work, Work::Send(..)));
        if sends && self.marks_synced.is_none_or(|at| at.elapsed() > SYNC_MARKS) {
            self.data.store.sync_marks();
            self.marks_synced = Some(Instant::now());
        }
        for work in turn.work {
            let (data, post, transport) = (self.data.clone(), self.post.clone(), transport.clone());
            let report = move |outcome| drop(post.send(Message::Outcome(Box::new(outcome))));
            match work {
                Work::Sign(job) => {
                    if let Some(identity) = &set_up.identity {
                        self.signers.give((job, identity.clone()));
                    }
                }
                Work::Send(job, envelope) => drop(self.network.spawn(async move {
                    let delivery = send(&data, transport, &job, envelope).await.unwrap_or_else(Delivery::NotSent);
                    log::delivery(&job, &delivery);
                    report(Outcome::Delivered(job, delivery));
                })),
                Work::Probe => {
                    let contract = set_up.contract.clone();
                    self.network
                        .spawn(async move { report(Outcome::Probed(probe(&data, transport, &contract).await)) });
                }
                Work::Trial => {
                    let set_up = set_up.clone();
                    self.network.spawn(async move {
                        report(Outcome::Tried(match transport {
                            Ok(transport) => set_up.try_out(&data, &transport).await,
                            Err(problem) => Trial::Failed(problem.into()),
                        }));
                    });
                }
            }
        }
        // The wall clock may jump while this thread sleeps, so it never sleeps long.
        Ok(turn.again_in.unwrap_or(Duration::MAX).min(Duration::from_secs(10)))
    }

    /// Kept from turn to turn, with its connections and TLS sessions: a new handshake costs a card signature.
    fn transport(&mut self, settings: &Settings) -> Result<Arc<Transport>> {
        let key = self.keys.unlocked_key();
        let address = |key: &Option<Arc<dyn SigningKey>>| key.as_ref().map(|key| Arc::as_ptr(key).addr());
        let kept = self
            .route
            .take()
            .filter(|(connection, held, _)| *connection == settings.connection && address(held) == address(&key));
        let route = kept.unwrap_or_else(|| {
            let transport = contact::transport(self.data, self.keys, settings, &settings.connection);
            (settings.connection.clone(), key, transport.map(Arc::new))
        });
        self.route.insert(route).2.clone()
    }
}

/// The contract that a job stays with, and the name in it of the operation that the job stands for.
fn operation_of(data: &Data, job: &Job) -> Result<(Arc<Contract>, String)> {
    let operation = job.request.opening.operation;
    let contract = data.contract(&job.request.opening.contract)?;
    let name = match job.part {
        Part::Change => Some(operation.name()),
        Part::Question if job.request.state == domain::request::State::Polling => operation.poll(),
        Part::Question => contract.query(operation),
    };
    let name = name.ok_or_else(|| Code::OperationMissing.with("operation", operation.name()))?.to_owned();
    Ok((contract, name))
}

fn sign(data: &Data, (job, identity): SigningJob) -> Message {
    let envelope =
        operation_of(data, &job).and_then(|(contract, name)| contract.envelope(&name, job.values.unpack()?, &identity));
    Message::Outcome(Box::new(Outcome::Signed { job, signer: identity.fingerprint().to_owned(), envelope }))
}

async fn send(data: &Data, transport: Result<Arc<Transport>>, job: &Job, envelope: Vec<u8>) -> Result<Delivery> {
    let (contract, name) = operation_of(data, job)?;
    Ok(transport?.send(&contract, &name, &job.values.unpack()?, envelope).await)
}

async fn probe(data: &Data, transport: Result<Arc<Transport>>, contract: &Contract) -> Result<u16, Outage> {
    contact::probe(data, &*transport?, contract).await.map(|response| response.status)
}
