//! A sender that is told to end, or suspended, with replies still out.

use std::time::Duration;

use super::rig::must;
use crate::support::{
    Desk, Running,
    scripted::{Answer, Asked, Scripted},
    states, until,
};

/// A sender with a change on the wire, whose replies take this long.
fn sending(bindings: u64, delay: Duration, settings: &str) -> (Scripted, Desk, Running) {
    let (server, desk) = Scripted::with_station(bindings);
    desk.ok(&format!("config {settings}"));
    server.answers(move |asked| {
        std::thread::sleep(if asked.is_change() { delay } else { Duration::ZERO });
        Answer::usual(asked)
    });
    let sender = desk.spawn("queue run --watch");
    until("a change", || server.count(Asked::is_change) > 0);
    (server, desk, sender)
}

#[test]
fn an_interrupt_or_a_termination_waits_for_the_reply_and_starts_nothing_more() {
    for (signal, status) in [("INT", 130), ("TERM", 143)] {
        let (server, desk, mut sender) = sending(2, Duration::from_secs(3), "");
        must(&desk, "kill", &format!("-{signal} {}", sender.0.id()));
        assert_eq!(sender.0.wait().unwrap().code(), Some(status));
        assert_eq!((states(&desk), server.count(Asked::is_change)), (vec!["done".into(), "queued".into()], 1));
    }
}

#[test]
fn a_reply_that_came_during_a_suspend_is_read() {
    let (_server, desk, sender) = sending(1, Duration::from_secs(2), "--timeout 1");
    must(&desk, "kill", &format!("-STOP {}", sender.0.id()));
    // Longer than connecting and waiting may take together.
    std::thread::sleep(Duration::from_secs(17));
    must(&desk, "kill", &format!("-CONT {}", sender.0.id()));
    until("the outcome", || states(&desk) != ["sending"]);
    assert_eq!(states(&desk), ["done"]);
}

#[test]
fn a_run_waits_for_a_reply_as_long_as_the_time_out_says() {
    let (server, desk) = Scripted::with_station(1);
    desk.ok("config --timeout 600");
    server.answers(|asked| {
        std::thread::sleep(Duration::from_secs(if asked.is_change() { 5 } else { 0 }));
        Answer::usual(asked)
    });
    // The station's clocks run thirty times as fast, so the reply takes it 150 seconds.
    must(&desk, "faketime", &format!("-f +0~x30 {} --data data queue run", crate::support::IVCE));
    assert_eq!(states(&desk), ["done"]);
}
