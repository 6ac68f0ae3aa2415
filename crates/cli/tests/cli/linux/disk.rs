//! A disk that is full or read-only.

use super::rig::{isolated, must, outside};
use crate::support::{Desk, company, until};

fn on_a_small_disk(desk: &Desk) -> sandbox::office::Server {
    std::fs::create_dir(desk.path("data")).unwrap();
    must(desk, "mount", "-t tmpfs -o size=3m none data");
    let server = desk.office();
    desk.in_production(&server.url());
    desk.use_key(&company());
    server
}

#[test]
fn a_full_disk_is_named_and_the_sender_goes_on_once_there_is_room() {
    isolated(|desk| {
        let server = on_a_small_disk(&desk);
        server.set_online(false).unwrap();
        desk.queue_binding(1);
        // Otherwise the sender makes the day's backup meanwhile, and the disk has room again once its copy is gone.
        desk.ok("backup now");
        let _sender = desk.spawn("queue run --watch");
        until("the sender", || desk.open()[0]["waits_for"] == "link");

        assert!(!outside(&desk, "dd", "if=/dev/zero of=data/filler bs=4k").0);
        server.set_online(true).unwrap();
        assert_eq!(desk.refusal("config --undo 5"), "disk-full");
        assert_eq!(desk.ok("status")["open"], 1);
        assert_eq!(server.office().report().unwrap().changes, 0);

        std::fs::remove_file(desk.path("data/filler")).unwrap();
        until("the answer", || desk.open()[0]["state"] == "refused");
        desk.ok("audit verify");
    });
}

#[test]
fn a_read_only_folder_is_named_and_loses_nothing() {
    isolated(|desk| {
        let _server = on_a_small_disk(&desk);
        desk.queue_binding(1);
        must(&desk, "mount", "-o remount,bind,ro data");
        assert_eq!(desk.refusal("config --undo 5"), "data-read-only");
        must(&desk, "mount", "-o remount,bind,rw data");
        assert_eq!(desk.open().len(), 1);
    });
}
