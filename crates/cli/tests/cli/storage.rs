use rusqlite::Connection;

use crate::support::Desk;

const FILE: &str = "data/treinamento.db";

fn after_a_demo() -> Desk {
    let desk = Desk::new();
    desk.ok("demo --installs 1 --keep .");
    desk
}

#[test]
fn the_audit_finds_whatever_was_changed_or_removed() {
    let desk = after_a_demo();
    let clean = std::fs::read(desk.path(FILE)).unwrap();
    for (tampering, code) in [
        ("UPDATE events SET at = at + 1 WHERE seq = 3", "journal-broken"),
        ("UPDATE events SET user = 'x' WHERE seq = (SELECT max(seq) FROM events)", "journal-broken"),
        ("UPDATE events SET story = NULL WHERE seq = 3", "journal-broken"),
        ("DELETE FROM events WHERE seq = 2", "journal-broken"),
        ("DELETE FROM events WHERE seq = (SELECT max(seq) FROM events)", "state-differs"),
        ("UPDATE attachments SET bytes = x'00' WHERE id = 2", "journal-broken"),
        ("UPDATE installations SET placa = 'AAA0A00'", "state-differs"),
    ] {
        desk.write(FILE, &clean);
        let file = Connection::open(desk.path(FILE)).unwrap();
        file.execute_batch(&format!("DROP TRIGGER events_never_change; DROP TRIGGER events_never_go; {tampering}"))
            .unwrap();
        drop(file);
        assert_eq!(desk.refusal("audit verify"), code, "{tampering}");
    }
    assert_eq!(Desk::new().refusal("audit verify"), "file-unreadable");
}

#[test]
fn a_damaged_newer_or_foreign_file_is_refused_and_left_as_it_was() {
    let desk = after_a_demo();
    let clean = std::fs::read(desk.path(FILE)).unwrap();
    let with = |at: usize, bytes: &[u8]| [&clean[..at], bytes, &clean[at + bytes.len()..]].concat();
    // SQLite keeps the format version at byte 60.
    for (bytes, code) in [
        (with(0, b"not a database"), "data-damaged"),
        (clean[..6000].to_vec(), "data-damaged"),
        (with(60, &[0, 0, 0, 99]), "data-newer"),
    ] {
        desk.write(FILE, &bytes);
        assert_eq!(desk.refusal("queue list"), code);
        assert!(std::fs::read(desk.path(FILE)).unwrap() == bytes);
    }
    desk.write("data/producao.db", &clean);
    assert_eq!(desk.refusal("--environment producao queue list"), "other-environment");
}
