//! Decisions that both halves of a replacement share. A request that is no such half is the simplest case of one.

use domain::{
    Code, Event, Operation, Problem, Request, Result, Tid,
    request::{Change, State},
};
use store::Writer;

/// A request, with the other half of its replacement if it has one.
pub(super) struct Pair<'a> {
    pub request: &'a Request,
    pub partner: Option<&'a Request>,
    pub note: Option<&'a str>,
}

impl Pair<'_> {
    /// The binding first: the old tag cannot be live again while the new one is.
    fn halves(&self) -> Vec<&Request> {
        let mut halves: Vec<_> = self.partner.into_iter().chain([self.request]).collect();
        halves.sort_by_key(|half| half.opening.operation == Operation::Cancel);
        halves
    }

    /// The tag that a withdrawal sets free.
    pub fn new_tag(&self) -> Option<&Tid> {
        let first = self.halves()[0];
        first.tid().filter(|_| first.opening.operation != Operation::Cancel && !self.is_second_try_at_cancelling())
    }

    fn is_second_try_at_cancelling(&self) -> bool {
        self.request.opening.operation == Operation::Cancel && self.request.corrects.is_some()
    }

    fn record(&self, writer: &mut Writer, request: &Request, change: Change) -> Result<()> {
        let note = self.note.map(str::to_owned);
        writer.record(Event::Request { id: request.id, follows: request.head, change, reply: None, note }).map(drop)
    }

    pub fn approve(&self, writer: &mut Writer) -> Result<()> {
        for half in self.halves().into_iter().filter(|half| half.awaits_approval && half.state == State::Held) {
            self.record(writer, half, Change::Approved)?;
        }
        Ok(())
    }

    pub fn reject(&self, writer: &mut Writer) -> Result<()> {
        let reason = Code::Rejected.with("why", self.note.unwrap_or_default());
        self.end(writer, |_| Change::Rejected { reason: reason.clone() })
    }

    pub fn withdraw(&self, writer: &mut Writer) -> Result<()> {
        // The old tag is then as it was before that try, and the new one goes on waiting for it.
        if self.is_second_try_at_cancelling() {
            return self.record(writer, self.request, Change::Reverted);
        }
        self.end(writer, |half| if half.corrects.is_some() { Change::Reverted } else { Change::Withdrawn })
    }

    fn end(&self, writer: &mut Writer, change: impl Fn(&Request) -> Change) -> Result<()> {
        for half in self.halves().into_iter().filter(|half| half.is_unsent()) {
            let change = change(half);
            if let (Operation::Cancel, Some(old)) = (half.opening.operation, half.tid())
                && change != Change::Reverted
            {
                make_room_for(writer, old)?;
            }
            self.record(writer, half, change)?;
        }
        Ok(())
    }
}

/// Before a tag's cancellation is called off. A binding that waits for it is refused, since its tag may be glued.
pub(crate) fn make_room_for(writer: &mut Writer, old: &Tid) -> Result<()> {
    if !writer.known_record(old)?.installation.is_some_and(|installation| installation.may_be_bound_again()) {
        return Ok(());
    }
    let reason: Problem = Code::OldTagStays.with("tid", old);
    for binding in writer.waiting_for(old)? {
        writer.change_request(&binding, Change::Rejected { reason: reason.clone() })?;
    }
    Ok(())
}
