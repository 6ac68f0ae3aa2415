//! Taking in a pouch that was opened, in one transaction.

use std::collections::HashSet;

use domain::{
    Code, Event, Fact, Field, Operation, Problem, Request, Result, Tid, installation,
    pouch::{Answered, Extent},
    request::{Change, State},
    tag,
};
use hub::Health;
use jiff::Timestamp;
use progress::Stage;
use serde::Serialize;
use store::Writer;
use ts_rs::TS;

use crate::{
    claims,
    peers::{Card, Peer, Peers, SharedFleet},
    runtime::data::Data,
    usecases::{
        install::recognise,
        new_request::Setup,
        pouch::{
            accept::{Acceptance, Fate},
            contents::{Contents, Ending, Handed, Item, Outcome, Progress, Story, Verdict},
            exhibits, fleets,
            ledger::Ledger,
            story,
        },
        queue::replacement,
        stock,
    },
    vault::Vault,
};

/// What a pouch brought.
#[derive(Default, Serialize, TS)]
#[ts(rename = "PouchReceived")]
pub struct Received {
    pub from: String,
    /// Those that joined the queue.
    pub requests: usize,
    /// How many of them may have been sent before.
    pub in_doubt: usize,
    /// Those that this station's rules turned down. They go back as refusals.
    pub declined: Vec<Declined>,
    /// Requests that ended, and installations that were made or ended elsewhere.
    pub outcomes: usize,
    /// Ready tags that joined the stock.
    pub tags: usize,
    pub pictures: usize,
    /// Rows of shared fleets.
    pub vehicles: usize,
    /// Tags of which it told nothing new.
    pub already: usize,
    /// Whether it brought a later profile, or why that could not be taken.
    pub profile: bool,
    pub profile_problem: Option<Problem>,
}

#[derive(Serialize, TS)]
pub struct Declined {
    pub tid: Tid,
    pub placa: Option<String>,
    pub problem: Problem,
}

pub(super) struct Unpacking<'a> {
    data: &'a Data,
    /// Only a pouch with requests in it needs one.
    setup: Result<Setup>,
    vault: &'a Vault,
    from: &'a Peer,
    /// A later pouch from the same station has been taken in.
    is_stale: bool,
    /// What the sender let go of before this time, by its own clock, may have come before and been lost.
    forgotten_until: Option<Timestamp>,
    /// The tags of which it told something new.
    news: HashSet<Tid>,
    received: Received,
}

impl<'a> Unpacking<'a> {
    pub fn new(data: &'a Data, vault: &'a Vault, from: &'a Peer) -> Self {
        let received = Received { from: from.name.clone(), ..Received::default() };
        let setup = Setup::of(data);
        Self { data, setup, vault, from, is_stale: false, forgotten_until: None, news: HashSet::new(), received }
    }

    pub fn run(mut self, writer: &mut Writer, contents: Contents) -> Result<Received> {
        let (before, id) = (writer.last_seq()?, self.from.card.id.as_str());
        let mut ledger = Ledger::read(writer, id)?;
        let is_later =
            |((journal, end), _): &((String, _), _)| *journal == contents.journal.0 && *end > contents.journal.1;
        self.is_stale = ledger.latest.as_ref().is_some_and(is_later);
        ledger.ahead = ledger.ahead.max(contents.written_at.duration_since(writer.now()));
        self.forgotten_until =
            writer.distrusted_at()?.map(|at| at.saturating_add(ledger.ahead).unwrap_or(Timestamp::MAX));
        if !self.is_stale {
            ledger.acknowledged = contents.heard.as_ref().map_or(Ok(0), |heard| heard.here(writer))?;
            // Otherwise it leaves out something that this station has never had, or has lost.
            if contents.after <= ledger.heard.as_ref().map_or(0, |heard| heard.seq) {
                ledger.heard = Some(contents.until.clone());
            }
            ledger.owes_receipt |= !contents.is_empty();
            ledger.latest = Some((contents.journal.clone(), writer.now()));
        }

        let Contents { card, stories, fleets, claims, written_at, health, .. } = contents;
        let fleets = fleets.into_iter().map(|fleet| fleets::take(self.data, writer, self.from, fleet));
        let (fleets, rows): (Vec<_>, Vec<usize>) = fleets.collect::<Result<_>>()?;
        self.received.vehicles += rows.iter().sum::<usize>();
        self.take_stories(writer, &stories)?;
        if !self.is_stale {
            self.remind(writer, &stories, &ledger)?;
            self.received.vehicles += claims::replace(writer, self.from, &claims)?;
        }
        self.update_peer(writer, card, fleets, health.map(|health| (written_at, health)))?;
        if writer.last_seq()? > before {
            writer.record(Event::Station(Fact::PouchReceived { from: id.to_owned() }))?;
        }
        ledger.write(writer, id)?;
        Ok(Received { already: stories.len() - self.news.len(), ..self.received })
    }

    /// In the order in which one thing can make way for another: a vehicle's old tag goes before its new one comes.
    fn take_stories(&mut self, writer: &mut Writer, stories: &[Story]) -> Result<()> {
        let items = || stories.iter().flat_map(|story| story.items.iter().map(move |item| (story, item)));
        let ends_a_cancellation =
            |item: &Item| matches!(item.progress, Progress::Ended(Outcome { verdict: Verdict::Withdrawn(_), .. }));
        let mut in_order: Vec<_> = items().collect();
        in_order.sort_by_key(|(_, item)| ends_a_cancellation(item));
        for (story, item) in progress::over(Stage::Recording, in_order) {
            self.attempt(writer, story, |this, writer| this.take_item(writer, story, item))?;
        }
        let mut ended_first: Vec<_> = stories.iter().collect();
        ended_first.sort_by_key(|story| story.ending.is_none());
        for story in progress::over(Stage::Recording, ended_first) {
            self.attempt(writer, story, |this, writer| this.take_consignment(writer, story))?;
            self.attempt(writer, story, |this, writer| this.take_standing(writer, story))?;
        }
        let mut handed: Vec<_> =
            items()
                .filter_map(|(story, item)| {
                    if let Progress::Handed(handed) = &item.progress { Some((story, item, handed)) } else { None }
                })
                .collect();
        handed.sort_by_key(|(.., handed)| handed.id);
        for (story, item, handed) in progress::over(Stage::Recording, handed) {
            self.take_handed(writer, story, &item.key, handed)?;
        }
        for story in stories.iter().filter(|story| !story.exhibits.is_empty()) {
            self.attempt(writer, story, |this, writer| {
                exhibits::take(writer, this.vault, this.from, story, &mut this.received.pictures)
            })?;
        }
        Ok(())
    }

    /// What does not fit this station's own records is passed over, and keeps nothing else in the pouch back.
    fn attempt(
        &mut self,
        writer: &mut Writer,
        story: &Story,
        step: impl FnOnce(&mut Self, &mut Writer) -> Result<bool>,
    ) -> Result<()> {
        match writer.attempt(|writer| step(self, writer))? {
            Ok(true) => _ = self.news.insert(story.tag.tid.clone()),
            Err(problem) if problem.code == Code::DataDamaged => return Err(problem),
            Ok(false) | Err(_) => {}
        }
        Ok(())
    }

    fn request(&self, writer: &Writer, tid: &Tid, key: &str) -> Result<Option<Request>> {
        Ok(writer.requests_of(tid.as_str())?.into_iter().find(|request| request.key() == key))
    }

    fn has_answered(&self, writer: &Writer, tid: &Tid, key: &str) -> Result<bool> {
        Ok(writer.answers_about(tid)?.iter().any(|answer| answer.key == key && answer.from == self.from.card.id))
    }

    fn answer(
        &self,
        writer: &mut Writer,
        tid: &Tid,
        key: &str,
        refusal: Option<Problem>,
        extent: Extent,
    ) -> Result<()> {
        let answer = Answered { from: self.from.card.id.clone(), key: key.to_owned(), refusal };
        writer.record(Event::Station(Fact::Answered { tid: tid.clone(), answer, extent })).map(drop)
    }

    fn is_forgotten(&self, let_go_at: Timestamp) -> bool {
        self.forgotten_until.is_some_and(|until| let_go_at <= until)
    }

    fn take_item(&mut self, writer: &mut Writer, story: &Story, Item { key, progress }: &Item) -> Result<bool> {
        let (tid, id) = (&story.tag.tid, self.from.card.id.as_str());
        if matches!(progress, Progress::Handed(_)) {
            return Ok(false);
        }
        match (progress, self.request(writer, tid, key)?) {
            (Progress::Ended(outcome), Some(request)) => self.conclude(writer, request, outcome),
            (Progress::Ended(outcome), None) => {
                let tag = writer.record_or_unseen(tid)?.tag;
                if tag.consignment.as_ref().is_some_and(|consignment| consignment.key == *key) {
                    return Ok(tag.state == tag::State::InTransit
                        && writer.change_tag(&tag, tag::Change::Arrived).map(|_| true)?);
                }
                // This station has lost it. Should an older pouch still bring it, it must not be opened again.
                if self.forgotten_until.is_some() && !self.has_answered(writer, tid, key)? {
                    let refusal =
                        (!matches!(outcome.verdict, Verdict::Done { .. })).then(|| Code::AnsweredBefore.into());
                    self.answer(writer, tid, key, refusal, Extent::Consignment)?;
                }
                Ok(false)
            }
            (Progress::Open(stage), Some(request)) if request.state == State::Handed && !self.is_stale => {
                let is_news = request.handover.as_ref().is_some_and(|it| it.to == id && it.stage != *stage);
                Ok(is_news && writer.change_request(&request, Change::Reported { stage: *stage }).map(|_| true)?)
            }
            _ => Ok(false),
        }
    }

    /// Ends a request as the other station has it.
    fn conclude(
        &mut self,
        writer: &mut Writer,
        request: Request,
        Outcome { verdict, at, by_hand }: &Outcome,
    ) -> Result<bool> {
        let id = Some(self.from.card.id.as_str());
        let is_theirs = request.received_from() == id || request.handed_to() == id;
        // A restore may have lost the record of letting it go. After a second send, a refusal may be the first one's echo.
        let is_believed = match verdict {
            Verdict::Done { identifier: None, .. } if request.opening.operation == Operation::Initialise => false,
            Verdict::Done { .. } => is_theirs || request.doubts > 0,
            _ => request.doubts <= 1 && (is_theirs || (request.doubts == 1 && request.handover.is_none())),
        };
        if !is_believed || request.state.is_settled() || matches!(request.state, State::Sending | State::Polling) {
            return Ok(false);
        }
        if request.can_be_handed_over() {
            writer.change_request(&request, Change::TakenBack)?;
        }
        let change = match verdict {
            Verdict::Done { identifier, learned } => {
                Change::Done { identifier: identifier.clone(), learned: writer.attach_json(learned)? }
            }
            Verdict::Refused(reason) => {
                let mut reason = Problem { said: None, ..reason.clone() };
                writer.withhold_words(&mut reason)?;
                Change::Refused { reason }
            }
            Verdict::Withdrawn(reason) => {
                if let (Operation::Cancel, Some(old)) = (request.opening.operation, request.tid()) {
                    replacement::make_room_for(writer, old)?;
                }
                Change::Rejected { reason: Problem { said: None, ..reason.clone() } }
            }
            Verdict::Abandoned => Change::Abandoned,
        };
        let (follows, note) = (writer.request(request.id)?.head, by_hand.then(|| self.from.name.clone()));
        let at = (*at).min(writer.now());
        let event = Event::Request { id: request.id, follows, change, reply: None, note };
        writer.as_of(self.from.person(None), at, |writer| writer.record(event))?;
        self.received.outcomes += 1;
        Ok(true)
    }

    fn take_consignment(&mut self, writer: &mut Writer, story: &Story) -> Result<bool> {
        let (tid, Some((key, at))) = (&story.tag.tid, &story.consigned) else { return Ok(false) };
        // A later pouch told of it, unless the tag has gone back to the sender since.
        if self.is_stale || self.has_answered(writer, tid, key)? {
            return Ok(false);
        }
        self.answer(writer, tid, key, None, Extent::Consignment)?;
        // The sender has yet to hear that it is on its way back.
        let own = writer.record_or_unseen(tid)?.tag;
        let has_left =
            own.state == tag::State::InTransit && own.consignment.is_some_and(|it| it.to == self.from.card.id);
        if has_left || !stock::take_in(writer, story.tag.clone())? {
            return Ok(false);
        }
        if self.is_forgotten(*at) {
            writer.change_tag(&writer.known_tag(tid)?, tag::Change::Suspected)?;
        }
        self.received.tags += 1;
        Ok(true)
    }

    /// Takes in what the other station did about the tag by itself.
    fn take_standing(&mut self, writer: &mut Writer, story: &Story) -> Result<bool> {
        if story.binding.is_none() && story.ending.is_none() {
            return Ok(false);
        }
        let (tid, mut is_news) = (&story.tag.tid, false);
        let record = writer.record_or_unseen(tid)?;
        if let Some(binding) = &story.binding {
            let was_corrected =
                record.installation_state() == Some(installation::State::Refused) && binding.confirmed_at.is_some();
            if record.installation.is_none() || was_corrected {
                recognise::record(writer, &self.from.name, &story.tag, binding)?;
                is_news = true;
            }
        }

        let record = writer.record_or_unseen(tid)?;
        let refusal = record.refusal().map(|id| writer.request(id)).transpose()?;
        // Then the other station has seen this very refusal.
        let is_shared = refusal.as_ref().is_some_and(|it| story.items.iter().any(|item| item.key == it.key()));
        let reason = self.from.name.clone();
        let change = match story.ending {
            Some(Ending::Cancelled) if record.installation.as_ref().is_some_and(|it| it.is_surely_bound()) => {
                Some(tag::Change::CancelledElsewhere { station: reason })
            }
            Some(Ending::Scrapped) if refusal.is_some() => Some(tag::Change::Scrapped { reason }),
            Some(Ending::Reclaimed) if is_shared => Some(tag::Change::Reclaimed { reason }),
            Some(Ending::Kept) if is_shared => {
                replacement::make_room_for(writer, tid)?;
                Some(tag::Change::Kept { reason })
            }
            _ => None,
        };
        if let Some(change) = change {
            writer.change_tag(&writer.known_tag(tid)?, change)?;
            is_news = true;
        }
        self.received.outcomes += usize::from(is_news);
        Ok(is_news)
    }

    fn take_handed(&mut self, writer: &mut Writer, story: &Story, key: &str, handed: &Handed) -> Result<()> {
        let tid = &story.tag.tid;
        if self.has_answered(writer, tid, key)? {
            return Ok(());
        }
        if let Some(known) = self.request(writer, tid, key)? {
            return self.take_known(writer, tid, &known);
        }
        let may_be_forgotten = self.is_forgotten(handed.let_go_at);
        let setup = self.setup.as_ref().map_err(Clone::clone)?;
        let acceptance =
            Acceptance { data: self.data, setup, from: self.from, key, tag: &story.tag, handed, may_be_forgotten };
        match acceptance.run(writer)? {
            Fate::Opened => {
                self.received.requests += 1;
                self.received.in_doubt += usize::from(may_be_forgotten || handed.in_doubt);
            }
            Fate::Declined(problem) => {
                let placa = handed.values.get(&Field::Placa.to_string()).cloned();
                self.received.declined.push(Declined { tid: tid.clone(), placa, problem });
            }
            Fate::AlreadySo | Fate::Deferred => return Ok(()),
        }
        self.news.insert(tid.clone());
        Ok(())
    }

    /// One that has come a second way is followed from both. One that has gone round in a ring goes back refused.
    fn take_known(&self, writer: &mut Writer, tid: &Tid, known: &Request) -> Result<()> {
        if [known.received_from(), known.handed_to()].contains(&Some(&self.from.card.id)) {
            return Ok(());
        }
        let is_back = known.state == State::Handed && known.received_from().is_none() && known.doubts == 0;
        self.answer(writer, tid, known.key(), is_back.then(|| Code::HandedWrongWay.into()), Extent::Installation)
    }

    /// The other station says that it has heard all of a tag's story, and yet it waits for an outcome: it has lost that.
    fn remind(&self, writer: &mut Writer, stories: &[Story], ledger: &Ledger) -> Result<()> {
        let id = &self.from.card.id;
        let mut tids = Vec::new();
        for Story { tag, items, .. } in stories {
            if writer.dealing(id, &tag.tid)?.is_none_or(|(_, seq)| seq > ledger.acknowledged) {
                continue;
            }
            let own = story::tell(writer, id, &tag.tid)?.story.items;
            let is_behind = |theirs: &Item| match (
                &theirs.progress,
                own.iter().find(|item| item.key == theirs.key).map(|item| &item.progress),
            ) {
                (Progress::Handed(_) | Progress::Open(_), Some(Progress::Ended(_))) => true,
                (Progress::Handed(handed), Some(Progress::Open(stage))) => handed.stage != *stage,
                _ => false,
            };
            tids.extend(items.iter().any(is_behind).then(|| tag.tid.clone()));
        }
        if !tids.is_empty() {
            writer.record(Event::Station(Fact::ToBeTold { to: id.clone(), tids, extent: Extent::Consignment }))?;
        }
        Ok(())
    }

    fn update_peer(
        &self,
        writer: &mut Writer,
        card: Card,
        fleets: Vec<SharedFleet>,
        word: Option<(Timestamp, Health)>,
    ) -> Result<()> {
        Peers::change(writer, |peers, _| {
            let peer = peers.get_mut(&self.from.card.id).filter(|peer| peer.is_trusted());
            let peer = peer.ok_or_else(|| Code::PouchRevoked.with("name", &self.from.name))?;
            peer.hands_over |= self.received.requests > 0;
            peer.fleets.retain(|old| fleets.iter().all(|new| new.name != old.name));
            peer.fleets.extend(fleets);
            if !self.is_stale && card.fingerprint() == peer.card.fingerprint() {
                peer.card = card;
                peer.word = word.or(peer.word.take());
            }
            Ok(())
        })
    }
}
