//! What a change of certificate or client id does to the envelopes that wait.
#![allow(clippy::unwrap_used)]

use std::time::Duration;

use domain::{
    Code, Environment, Event, Operation, Subject, Values,
    request::{Change, Opening, Part, Signed, Terms},
};
use jiff::Timestamp;
use outbox::{Means, Now, Policy, Sender, Work};
use store::Store;

#[test]
fn a_new_key_signs_again_all_but_the_bytes_that_are_repeated_as_they_are() {
    let (folder, now) = (tempfile::tempdir().unwrap(), Timestamp::now());
    let store = Store::open(&folder.path().join("a.db"), Environment::Producao).unwrap();
    let stored = store.write(None, now, |writer| writer.attach_json(&Values::new())).unwrap();
    let signed = |part, signer: &str| Change::Signed {
        part,
        signed: Signed { envelope: stored.clone(), signer: signer.to_owned() },
    };
    let accepted = Change::Accepted { token: "1".into(), learned: stored.clone(), due: now };
    let doubted = Change::Doubted { reason: Code::Interrupted.into(), ask_at: None };
    let stories = [
        vec![signed(Part::Change, "old")],
        vec![signed(Part::Change, "new"), Change::Sent, accepted, signed(Part::Question, "old")],
        vec![signed(Part::Change, "old"), Change::Sent, doubted.clone(), Change::Requeued { due: now }],
        vec![signed(Part::Change, "old"), Change::Sent, doubted, Change::Requeued { due: now }],
        vec![signed(Part::Change, "new")],
    ];
    let mut ids = Vec::new();
    for (number, changes) in stories.into_iter().enumerate() {
        let opening = Opening {
            operation: Operation::Initialise,
            subject: Subject::Tag(format!("{number:08}").parse().unwrap()),
            vehicle: None,
            values: stored.clone(),
            contract: String::new(),
            terms: Terms { safe_repeat: number == 3, ..Terms::default() },
            held_until: None,
            needs_approval: false,
            replaces: None,
            unverified: false,
            fleet: None,
            crlv: None,
            wants_photo: false,
            provenance: None,
            overridden: Default::default(),
        };
        let id = store.write(None, now, |writer| writer.record(Event::Opened(Box::new(opening)))).unwrap();
        for change in changes {
            store.write(None, now, |writer| writer.change_request(&writer.request(id)?, change)).unwrap();
        }
        ids.push(id);
    }

    let turn = Sender::new(Policy::default(), 0).turn(
        &store,
        Now { wall: now, steady: Duration::ZERO },
        Means { signer: Some("new"), ..Means::default() },
    );

    let to_sign = |work| if let Work::Sign(job) = work { Some((job.request.id, job.part)) } else { None };
    let to_sign: Vec<_> = turn.unwrap().work.into_iter().filter_map(to_sign).collect();
    assert_eq!(to_sign, [(ids[0], Part::Change), (ids[1], Part::Question), (ids[2], Part::Change)]);
}
