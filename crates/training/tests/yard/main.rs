//! The real use cases, sender and store, against a small model of the yard. A seed replays a sequence exactly.
//!
//! People prepare, bind, glue, park, undo, correct, replace, cancel, approve, reject, settle, abandon, scrap, import and
//! restart, in any order. What can go wrong:
//! - a person types one truck's plate over another's numbers, accepts a warning unread, types a blank tag, tries an
//!   action that is not offered, or enters the wrong outcome for a doubt;
//! - the back office refuses, for good reason or none, and requests and replies are lost;
//! - the clock wakes up in 2016.
//!
//! People tell the truth about glue: nothing else could.
//!
//! `IVCE_SEQUENCES` sets how many run, and `IVCE_FIRST_SEED` the first; `cargo xtask soak` runs 20,000.
#![allow(clippy::unwrap_used)]

mod checks;
mod damage;
mod mend;
mod office;
mod people;
mod pouches;
mod shop;

use std::{
    collections::BTreeSet,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::atomic::{AtomicU64, Ordering},
};

use parking_lot::Mutex;
use people::Yard;

/// The situations from which a truck has been shown to reach "bound", in any sequence so far.
type Proven = Mutex<BTreeSet<String>>;

fn run(seed: u64, proven: &Proven) -> Result<BTreeSet<String>, String> {
    let mut yard = Yard::new(seed);
    let steps = yard.random.usize(10..=60);
    let outcome = catch_unwind(AssertUnwindSafe(|| {
        for _ in 0..steps {
            yard.step();
            yard.check();
            // Mending a copy is slow, so it is done only when some truck is in a situation not seen before.
            let unseen = yard.situations().into_iter().filter(|situation| proven.lock().insert(situation.clone()));
            if unseen.count() > 0 {
                mend::bind_every_truck(&mut yard.shop.copy());
            }
        }
        mend::bind_every_truck(&mut yard.shop);
        yard.shop.supervisor(station::command::VerifyAudit {}).unwrap();
    }));
    outcome.map(|()| yard.done).map_err(|_| format!("seed {seed} failed after:\n{}", yard.story.join("\n")))
}

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().unwrap())
}

/// Runs so many seeds on two threads. Each gives the kinds of thing that happened in it, or the story of its failure.
fn for_each_seed(count: u64, run: impl Fn(u64) -> Result<BTreeSet<String>, String> + Sync) -> BTreeSet<String> {
    let first = setting("IVCE_FIRST_SEED", 0);
    let next = AtomicU64::new(first);
    let done = Mutex::new(BTreeSet::new());
    let failures = Mutex::new(Vec::new());
    let work = || {
        while let Some(seed) = Some(next.fetch_add(1, Ordering::Relaxed)).filter(|seed| *seed < first + count) {
            match run(seed) {
                Ok(kinds) => done.lock().extend(kinds),
                Err(story) => failures.lock().push(story),
            }
            if failures.lock().len() >= 5 {
                return;
            }
        }
    };
    std::thread::scope(|threads| (0..2).for_each(|_| drop(threads.spawn(work))));
    let failures = failures.into_inner();
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
    done.into_inner()
}

#[test]
fn no_sequence_of_decisions_leaves_a_wrong_record() {
    let count = setting("IVCE_SEQUENCES", 200);
    let proven = Proven::default();
    let done = for_each_seed(count, |seed| run(seed, &proven));
    println!("{count} sequences, {} situations of a truck", proven.lock().len());
    // A test that never got as far as these would pass for nothing.
    let expected = "Abandon Approve ConfirmDone ConfirmRefused Keep Reclaim Reject Resend Resubmit Scrap Withdraw \
                    correction replacement undone-correction undone-replacement reopened-correction stopped-slip";
    let missing: Vec<_> = expected.split(' ').filter(|kind| !done.contains(*kind)).collect();
    assert!(count < 200 || missing.is_empty(), "no sequence had {missing:?}");
}
