//! What only a person at a terminal sees.

use crate::{
    linux::rig::must,
    support::{Desk, IVCE},
};

#[test]
fn a_long_job_shows_its_progress_on_a_terminal_and_nowhere_else() {
    let mut desk = Desk::new();
    desk.env.push(("TERM", "xterm".into()));
    desk.ok("training present");
    desk.ok("tag prepare");

    let shown = must(&desk, "script", &format!("--quiet --return --command {IVCE}~--data~data~audit~verify /dev/null"));
    let (during, result) = shown.rsplit_once("\x1b[2K").expect("the line is cleared");
    assert!(during.contains("Conferindo os dados…") && during.contains("0%"), "{shown}");
    assert!(result.contains("eventos") && !result.contains("Conferindo"), "{shown}");

    let piped = desk.ivce("audit verify").output().unwrap();
    assert_eq!(String::from_utf8_lossy(&piped.stderr).lines().count(), 1, "only the word of Treinamento");
}
