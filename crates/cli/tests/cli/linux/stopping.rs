//! A sender that is told to end, or suspended, with replies still out.

use std::{
    sync::{Arc, Barrier},
    time::Duration,
};

use super::rig::must;
use crate::support::{
    Desk, Running,
    scripted::{Answer, Scripted},
    states, until,
};

/// A sender that got `signal` with its one change on the wire. The reply leaves a moment later.
fn signalled(signal: &str) -> (Desk, Running) {
    let (server, desk) = Scripted::with_station(1);
    desk.ok("config --timeout 1");
    let meeting = Arc::new(Barrier::new(2));
    let servers = meeting.clone();
    server.answers(move |asked| {
        if asked.is_change() {
            servers.wait();
            std::thread::sleep(Duration::from_millis(500));
        }
        Answer::usual(asked)
    });
    let sender = desk.spawn("queue run --watch");
    until("the change", || server.asked().iter().any(|asked| asked.is_change()));
    must(&desk, "kill", &format!("-{signal} {}", sender.0.id()));
    meeting.wait();
    (desk, sender)
}

#[test]
fn an_interrupt_or_a_termination_waits_for_the_reply() {
    for (signal, status) in [("INT", 130), ("TERM", 143)] {
        let (desk, mut sender) = signalled(signal);
        assert_eq!(sender.0.wait().unwrap().code(), Some(status));
        assert_eq!(states(&desk), ["done"]);
    }
}

#[test]
fn a_reply_that_came_during_a_suspend_is_read() {
    let (desk, sender) = signalled("STOP");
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
    desk.ok("backup now");
    server.answers(|asked| {
        std::thread::sleep(Duration::from_secs(if asked.is_change() { 5 } else { 0 }));
        Answer::usual(asked)
    });
    // The station's clocks run thirty times as fast, so the reply takes it 150 seconds.
    must(&desk, "faketime", &format!("-f +0~x30 {} --data data queue run", crate::support::IVCE));
    assert_eq!(states(&desk), ["done"]);
}
