//! A data file that is damaged, lost or older than it should be.

use std::{fs, path::Path};

use serde_json::{Value, json};

use crate::support::{Desk, IVCE, back_up_to, bound_and_repeated, copy_folder, flip, shop, states, stock, until};

const FILE: &str = "data/producao.db";

fn warnings(desk: &Desk) -> Vec<Value> {
    desk.run("status").1["warnings"].as_array().unwrap().iter().map(|warning| warning["code"].clone()).collect()
}

fn sql(desk: &Desk, statement: &str) {
    rusqlite::Connection::open(desk.path(FILE)).unwrap().execute_batch(statement).unwrap();
}

#[test]
fn a_restore_salvages_what_came_after_the_backup_and_sends_nothing_twice() {
    let (desk, server) = shop();
    desk.queue_binding(1);
    back_up_to(&desk, "backup");
    desk.queue_binding(2);
    desk.ok("queue run");
    desk.ok("user add bancada");
    desk.queue_binding(3);

    assert_eq!(desk.refusal("--user bancada backup restore backup"), "supervisor-only");
    for _ in 0..2 {
        let restored = desk.ok("backup restore backup");
        assert!(restored["lost"].is_null() && Path::new(restored["replaced"].as_str().unwrap()).exists(), "{restored}");
        assert_eq!(states(&desk), ["done", "done", "queued"]);
    }
    desk.ok("--user bancada queue run");
    desk.ok("audit verify");

    desk.write(FILE, "ruined");
    assert_eq!(desk.ok("backup restore backup")["in_doubt"], 1);
    assert_eq!(desk.run("queue run").1["requests"][0]["reason"]["code"], "restored");
    assert_eq!(bound_and_repeated(&server), (3, 0));
}

#[test]
fn an_older_file_or_folder_put_back_sends_nothing_again_and_says_what_is_gone() {
    for is_whole_folder in [false, true] {
        let (desk, server) = shop();
        desk.queue_binding(1);
        stock(&desk, [2]);
        copy_folder(&desk.path("data"), &desk.path("older"));
        desk.queue_binding(2);
        desk.ok("queue run");
        for _ in 0..2 {
            if is_whole_folder {
                fs::remove_dir_all(desk.path("data")).unwrap();
                copy_folder(&desk.path("older"), &desk.path("data"));
            } else {
                fs::remove_dir_all(desk.path("state")).unwrap();
                fs::copy(desk.path("older/producao.db"), desk.path(FILE)).unwrap();
            }
            desk.run("queue run");
            assert_eq!((states(&desk), bound_and_repeated(&server)), (vec![json!("in_doubt")], (2, 0)));
        }
        assert_eq!((warnings(&desk), &desk.ok("review")["suspect_tags"]), (vec![json!("work-lost")], &json!(1)));
        assert_eq!(desk.refusal("tag bind --tid E20000000002 --vehicle truck.json"), "tag-may-be-fitted");
        desk.ok("audit verify");
    }
}

#[test]
fn a_loss_stays_in_review_until_it_is_closed_and_its_tags_until_they_are_found() {
    let (desk, _server) = shop();
    (1..=3).for_each(|number| stock(&desk, [number]));
    back_up_to(&desk, "backup");
    desk.queue_binding(1);
    fs::remove_file(desk.path(FILE)).unwrap();
    let restored = desk.ok("backup restore backup");
    assert_eq!((&restored["suspect"], &restored["lost"]), (&json!(3), &desk.ok("review")["loss"]));
    assert!(restored["lost"]["from"].as_str() < restored["lost"]["until"].as_str(), "{restored}");

    desk.ok("tag scrap E20000000001 --reason instalada");
    desk.ok("tag restock E20000000002");
    assert_eq!(desk.refusal("tag restock E20000000002"), "tag-moved-on");
    assert_eq!(desk.ok("tag stock")["by_state"], json!({"ready": 1, "scrapped": 1, "suspect": 1}));
    desk.ok("close-loss --reason conferido --tags-found");
    assert_eq!(desk.refusal("close-loss --reason conferido"), "no-loss");
    assert_eq!((warnings(&desk), &desk.ok("tag stock")["by_state"]["ready"]), (vec![], &json!(2)));
}

#[test]
fn a_newer_backup_restored_after_an_older_file_keeps_the_jobs_of_both() {
    let (desk, server) = shop();
    desk.queue_binding(1);
    let older = fs::read(desk.path(FILE)).unwrap();
    desk.queue_binding(2);
    desk.ok("queue run");
    back_up_to(&desk, "backup");
    desk.write(FILE, older);
    desk.queue_binding(3);
    desk.run("queue run");

    desk.ok("backup restore backup");
    desk.ok("queue run");
    assert_eq!((states(&desk), bound_and_repeated(&server)), (vec![json!("done"); 3], (3, 0)));
    desk.ok("audit verify");
}

#[test]
fn of_two_copies_on_one_machine_only_the_first_sends_and_looking_at_one_harms_neither() {
    let (desk, server) = shop();
    desk.queue_binding(1);
    copy_folder(&desk.path("data"), &desk.path("copy"));
    let in_copy = |arguments| desk.command(IVCE, &format!("--data copy {arguments}")).output().unwrap();
    assert!(in_copy("queue list").status.success());
    desk.ok("queue run");
    in_copy("queue run");
    assert_eq!((bound_and_repeated(&server), warnings(&desk)), ((1, 0), vec![]));
}

#[test]
fn a_running_sender_stops_once_another_copy_has_gone_ahead() {
    let (desk, server) = shop();
    server.set_online(false).unwrap();
    let id = desk.queue_binding(1);
    let _sender = desk.spawn("queue run --watch");
    // A copy made any sooner would be the one that fell behind.
    let is_signed = || desk.ok(&format!("queue show {id}")).to_string().contains(r#""what":"signed""#);
    until("the signature", is_signed);
    copy_folder(&desk.path("data"), &desk.path("copy"));
    let withdraw = format!("--data copy queue withdraw {id}");
    assert!(desk.command(IVCE, &withdraw).output().unwrap().status.success());
    server.set_online(true).unwrap();
    desk.run("queue run");
    assert_eq!((states(&desk), bound_and_repeated(&server)), (vec![json!("in_doubt")], (0, 0)));
}

#[test]
fn a_folder_from_another_machine_counts_as_restored() {
    let (desk, _server) = shop();
    desk.queue_binding(1);
    sql(&desk, "UPDATE station SET machine = 'another'");
    assert_eq!((states(&desk), warnings(&desk)), (vec![json!("in_doubt")], vec![json!("work-lost")]));
}

#[test]
fn a_request_that_waited_for_approval_can_be_approved_after_its_doubt() {
    let (desk, _server) = shop();
    desk.ok("config --approve-bindings true");
    let id = desk.queue_binding(1);
    back_up_to(&desk, "backup");
    desk.queue_binding(2);
    desk.write(FILE, "ruined");
    desk.ok("backup restore backup");
    desk.ok(&format!("queue resend {id} --reason Nunca~chegou"));
    desk.ok(&format!("queue approve {id}"));
    desk.ok("queue run");
    assert_eq!(states(&desk), ["done"]);
}

#[test]
fn a_queue_older_than_its_journal_is_not_sent() {
    let (desk, server) = shop();
    desk.queue_binding(1);
    back_up_to(&desk, "backup");
    fs::copy(desk.path(FILE), desk.path("older.db")).unwrap();
    desk.ok("queue run");
    let older = desk.path("older.db");
    sql(&desk, &format!("ATTACH '{}' AS older; REPLACE INTO requests SELECT * FROM older.requests", older.display()));
    assert_eq!(desk.refusal("queue run"), "data-damaged");
    desk.ok("backup restore backup");
    assert_eq!((states(&desk), bound_and_repeated(&server)), (vec![json!("done")], (1, 0)));
}

#[test]
fn a_damaged_request_is_set_aside_and_can_be_made_again_while_the_rest_are_sent() {
    let (desk, server) = shop();
    back_up_to(&desk, "backup");
    let [_, damaged, _] = [1, 2, 3].map(|number| desk.queue_binding(number));
    let values = format!("(SELECT doc ->> '$.opening.values.id' FROM requests WHERE id = {damaged})");
    sql(&desk, &format!("UPDATE attachments SET bytes = x'7b7d' WHERE id = {values}"));
    desk.run("queue run");
    assert_eq!(states(&desk), ["done", "refused", "done"]);
    assert_eq!(desk.ok("review --only refused")["items"][0]["reason"]["code"], "request-damaged");
    assert_eq!(warnings(&desk), ["data-damaged"]);

    assert!(desk.ok("backup restore backup")["lost"].is_null());
    desk.write("truck.json", json!(training::truck(2)).to_string());
    desk.ok(&format!("queue correct {damaged} --vehicle truck.json"));
    desk.ok("queue run");
    assert_eq!((bound_and_repeated(&server), warnings(&desk)), ((3, 0), vec![]));
    desk.ok("audit verify");
}

#[test]
fn a_request_whose_row_is_damaged_holds_back_no_other() {
    let (desk, server) = shop();
    back_up_to(&desk, "backup");
    let [damaged, ..] = [1, 2, 3].map(|number| desk.queue_binding(number));
    sql(&desk, &format!("UPDATE requests SET doc = substr(doc, 2) WHERE id = {damaged}"));
    let sender = desk.spawn("queue run --watch");
    until("the others", || desk.ok("tag stock")["by_state"]["bound"] == 2);
    drop(sender);
    desk.ok("backup restore backup");
    desk.ok("queue run");
    assert_eq!(bound_and_repeated(&server), (3, 0));
}

#[test]
fn a_restore_takes_no_damaged_account_and_needs_none() {
    let (desk, _server) = shop();
    back_up_to(&desk, "backup");
    desk.queue_binding(1);
    sql(&desk, "UPDATE accounts SET doc = replace(doc, 'v=19', 'v=16')");
    assert_eq!(desk.refusal("queue list"), "data-damaged");
    assert!(desk.ok("backup restore backup")["lost"].is_null());
    assert_eq!(states(&desk), ["queued"]);
}

#[test]
fn a_job_whose_event_is_damaged_is_kept_under_its_number() {
    let (desk, _server) = shop();
    back_up_to(&desk, "backup");
    let ids = [1, 2, 3].map(|number| desk.queue_binding(number));
    flip(&desk, r#"{"event":"opened","operation":"bind","subject":{"tag":"E20000000002"#);
    assert_eq!(desk.ok("backup restore backup")["in_doubt"], 2);
    let open: Vec<_> = desk.open().iter().map(|request| (request["id"].clone(), request["state"].clone())).collect();
    assert_eq!(json!(open), json!([[ids[0], "in_doubt"], [ids[1], "in_doubt"], [ids[2], "queued"]]));
    desk.ok("audit verify");
}

#[test]
fn a_missing_or_empty_data_file_is_no_first_run_until_a_person_says_so() {
    let (desk, _server) = shop();
    desk.ok("config --backup-folder copias");
    desk.queue_binding(1);
    let path = desk.ok("backup now")["path"].clone();
    assert_eq!(desk.refusal("backup start-over"), "data-not-missing");
    for lose in [|desk: &Desk| desk.write(FILE, ""), |desk: &Desk| fs::remove_file(desk.path(FILE)).unwrap()] {
        lose(&desk);
        for command in ["status", "queue run", "user init outra"] {
            assert_eq!(desk.refusal(command), "data-missing");
        }
        let listed = desk.ok("backup list");
        assert_eq!((&listed[0]["path"], &listed[0]["own"], &listed[1]), (&path, &json!(true), &Value::Null));
    }
    // Nothing was done after this backup, and the mark shows that.
    assert!(desk.ok(&format!("backup restore {}", path.as_str().unwrap()))["lost"].is_null());
    assert_eq!(states(&desk), ["queued"]);

    fs::remove_file(desk.path(FILE)).unwrap();
    desk.ok("backup start-over");
    desk.ok("user init chefia");
    assert_eq!((desk.open(), warnings(&desk)), (vec![], vec![json!("contract-unconfirmed")]));
}

#[test]
fn an_older_file_adds_nothing_to_a_newer_backup() {
    let (desk, _server) = shop();
    desk.ok("user add bancada");
    desk.queue_binding(1);
    let older = fs::read(desk.path(FILE)).unwrap();
    desk.ok("user disable bancada");
    back_up_to(&desk, "backup");
    desk.write(FILE, older);
    assert!(desk.ok("backup restore backup")["lost"].is_null());
    assert_eq!(desk.refusal("--user bancada queue list"), "sign-in-failed");
}

#[test]
fn a_backup_tried_in_another_folder_sends_nothing_and_leaves_the_station_alone() {
    let (desk, server) = shop();
    desk.queue_binding(1);
    back_up_to(&desk, "backup");
    for step in ["environment producao", "backup restore backup", "queue run"] {
        let status = desk.command(IVCE, &format!("--data spare {step}")).output().unwrap().status;
        assert_eq!(status.success(), step != "queue run", "{step}");
    }
    desk.ok("queue run");
    assert_eq!((bound_and_repeated(&server), warnings(&desk)), ((1, 0), vec![]));
}

#[test]
fn a_folder_that_was_moved_and_restored_still_knows_an_older_copy() {
    let (desk, server) = shop();
    desk.queue_binding(1);
    back_up_to(&desk, "backup");
    copy_folder(&desk.path("data"), &desk.path("moved"));
    for step in ["status", "backup restore backup", "queue run"] {
        assert!(desk.command(IVCE, &format!("--data moved {step}")).output().unwrap().status.success(), "{step}");
    }
    desk.run("queue run");
    assert_eq!((states(&desk), bound_and_repeated(&server)), (vec![json!("in_doubt")], (1, 0)));
}

#[test]
fn a_station_begun_by_mistake_adds_nothing_to_the_one_restored_over_it() {
    let (desk, _server) = shop();
    desk.queue_binding(1);
    back_up_to(&desk, "backup");
    fs::remove_dir_all(desk.path("data")).unwrap();
    for step in
        ["environment producao", "user init novo", "--user novo config --backups-kept 3", "backup restore backup"]
    {
        desk.ok(step);
    }
    assert_eq!(desk.ok("user list"), json!([{"name": "chefia", "role": "supervisor", "has_password": true}]));
    desk.ok("queue run");
}

#[test]
fn damage_to_the_schema_costs_no_job() {
    for text in ["CREATE TABLE events", "body    TEXT", "    body", "CREATE TABLE attachments", "SQLite format"] {
        let (desk, _server) = shop();
        back_up_to(&desk, "backup");
        desk.queue_binding(1);
        flip(&desk, text);
        assert!(desk.ok("backup restore backup")["lost"].is_null(), "{text}");
        desk.ok("queue run");
        assert_eq!(states(&desk), ["done"]);
    }
}
