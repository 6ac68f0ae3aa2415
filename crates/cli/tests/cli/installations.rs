//! Second thoughts about an installation: corrections, replacements, and doubts that were given up.

use sandbox::office::{Fault, Server};
use serde_json::{Value, json};

use crate::support::{Desk, shop};

fn with_technician() -> (Desk, Server) {
    let (desk, server) = shop();
    desk.ok("user add bancada");
    (desk, server)
}

fn tag_state(desk: &Desk, number: u64) -> Value {
    desk.ok(&format!("tag show E200{number:08}"))["state"].clone()
}

fn open_ids<const N: usize>(desk: &Desk) -> [Value; N] {
    desk.open().iter().map(|request| request["id"].clone()).collect::<Vec<_>>().try_into().unwrap()
}

/// Truck 1 is bound to tag 1, and the technician has asked to put tag 2 in its place.
fn replacing() -> (Desk, Server, [Value; 2]) {
    let (desk, server) = with_technician();
    desk.queue_binding(1);
    desk.ok("queue run");
    desk.ok("--user bancada tag bind --tid E20000000002 --vehicle truck.json --replace quebrada");
    let ids = open_ids(&desk);
    (desk, server, ids)
}

fn report(desk: &Desk, rows: &str) -> String {
    desk.ok(&format!("report r.csv --from 2020-01-01 --to 2099-01-01 --force {rows}"));
    std::fs::read_to_string(desk.path("r.csv")).unwrap()
}

#[test]
fn an_undone_correction_returns_to_the_refusal_and_a_sent_one_keeps_the_technician() {
    let (desk, _server) = with_technician();
    desk.write("truck.json", json!(training::truck(1)).to_string());
    let bind =
        "--user bancada tag bind --tid E20000000001 --vehicle truck.json --set placa=ZZZ1A11 --set telefone=5130000000";
    let refused = desk.ok(bind)["id"].clone();
    desk.run("queue run");

    let correct = format!("queue correct {refused} --set placa=ABC1A11");
    desk.ok(&format!("queue withdraw {}", desk.ok(&correct)["id"]));
    let item = &desk.ok("review --only refused")["items"][0];
    assert_eq!((&item["id"], &item["contact"]["phone"]), (&refused, &json!("5130000000")));
    assert_eq!(desk.ok("tag show E20000000001")["placa"], "ZZZ1A11");
    assert_eq!(desk.refusal("tag bind --tid E20000000002 --vehicle truck.json"), "warning-unconfirmed");
    desk.write("other.json", json!(training::truck(2)).to_string());
    assert_eq!(desk.refusal("tag bind --tid E20000000001 --vehicle other.json"), "tag-moved-on");

    desk.ok(&correct);
    assert_eq!(desk.refusal(&correct), "request-moved-on");
    desk.ok("queue run");
    assert_eq!(desk.ok("figures")["days"][13]["installations"], json!([["bancada", 1]]));
    let rows = report(&desk, "--installations");
    assert!(rows.lines().count() == 2 && rows.contains(";bancada;;Vinculada;") && rows.contains("ABC1A11"), "{rows}");
    assert_eq!(desk.ok("search ZZZ1A11"), json!({"vehicles": [], "tags": [], "elsewhere": [], "more": false}));
    desk.ok("audit verify");
}

#[test]
fn withdrawing_either_half_of_a_replacement_withdraws_both() {
    for half in 0..2 {
        let (desk, server, ids) = replacing();
        desk.ok(&format!("--user bancada queue withdraw {} --glued --reason era~outro~caminhao", ids[half]));
        desk.ok("queue run");
        assert_eq!([tag_state(&desk, 1), tag_state(&desk, 2)], ["bound", "scrapped"]);
        assert_eq!(desk.refusal(&format!("queue approve {}", ids[0])), "request-moved-on");
        assert_eq!(server.office().report().unwrap().changes, 1);
    }
}

#[test]
fn a_replacement_that_is_turned_down_leaves_the_old_tag_and_calls_the_truck_back() {
    let (desk, server, [cancellation, binding]) = replacing();
    let reject = format!("queue reject {cancellation} --reason placa~de~outro");
    assert_eq!(desk.refusal(&format!("--user bancada {reject}")), "supervisor-only");
    desk.ok(&reject);
    assert_eq!([tag_state(&desk, 1), tag_state(&desk, 2)], ["bound", "refused"]);
    assert_eq!(desk.ok("review --only refused")["items"][0]["reason"]["args"]["why"], "placa de outro");

    desk.write("truck.json", json!(training::truck(2)).to_string());
    desk.ok(&format!("queue correct {binding} --vehicle truck.json --accept placa"));
    desk.ok("queue run");
    assert_eq!(server.office().report().unwrap().bound, 2);
    assert_eq!(desk.ok(&format!("queue show {binding}"))["installation"]["replaces"], Value::Null);
}

#[test]
fn one_approval_covers_a_replacement_and_only_a_supervisor_takes_it_back() {
    let (desk, _server, [cancellation, binding]) = replacing();
    assert_eq!(desk.ok(&format!("queue approve {binding} {cancellation}"))["count"], 2);
    for id in [&cancellation, &binding] {
        assert_eq!(desk.refusal(&format!("--user bancada queue withdraw {id}")), "supervisor-only");
    }
    desk.ok("queue run");
    assert_eq!([tag_state(&desk, 1), tag_state(&desk, 2)], ["cancelled", "bound"]);
}

#[test]
fn calling_off_a_cancellation_refuses_the_binding_that_came_to_wait_for_it() {
    let (desk, _server) = shop();
    desk.queue_binding(1);
    desk.ok("queue run");
    let cancellation = desk.ok("tag cancel E20000000001 --reason vendido")["id"].clone();
    desk.ok("tag bind --tid E20000000002 --vehicle truck.json");
    desk.ok(&format!("queue withdraw {cancellation}"));
    assert_eq!([tag_state(&desk, 1), tag_state(&desk, 2)], ["bound", "refused"]);
    assert_eq!(desk.open()[0]["reason"]["code"], "old-tag-stays");
}

#[test]
fn a_truck_whose_abandoned_binding_did_happen_is_fitted_again() {
    for with_replace in [true, false] {
        let (desk, server) = shop();
        server.office().faults.lock().once("vinculaIVCe", Fault::ReplyLost);
        let doubt = desk.queue_binding(1);
        desk.run("queue run");
        desk.ok(&format!("queue abandon {doubt} --reason sem~resposta"));
        let bind = "tag bind --tid E20000000002 --vehicle truck.json";
        if with_replace {
            desk.ok(&format!("{bind} --replace abandonada"));
        } else {
            desk.ok("tag cancel E20000000001 --reason abandonada");
            desk.ok(bind);
        }
        desk.ok(&format!("queue approve {}", desk.open()[0]["id"]));
        desk.ok("queue run");
        assert_eq!([tag_state(&desk, 1), tag_state(&desk, 2)], ["cancelled", "bound"]);
    }
}

#[test]
fn a_doubt_settled_by_hand_is_not_told_as_the_back_offices_reply() {
    let (desk, server) = shop();
    server.office().faults.lock().once("vinculaIVCe", Fault::ReplyLost);
    let id = desk.queue_binding(1);
    desk.run("queue run");
    desk.ok(&format!("queue settle {id} --done --reason protocolo~4471"));
    let timeline = desk.ok(&format!("queue show {id}"))["timeline"].clone();
    assert_eq!(timeline.as_array().unwrap().last().unwrap()["what"], "done_by_hand");
    for rows in ["", "--installations"] {
        assert!(report(&desk, rows).contains("Informado por um supervisor"));
    }
}

#[test]
fn a_typed_tag_that_was_never_initialised_is_stopped_or_else_reclaimed() {
    let desk = Desk::new();
    desk.write("truck.json", json!(training::truck(1)).to_string());
    let tid = desk.ok("training present")["tid"].as_str().unwrap().to_owned();
    let bind = format!("tag bind --tid {tid} --vehicle truck.json");
    assert_eq!(desk.refusal(&bind), "tag-not-ready");

    desk.ok("training remove");
    let id = desk.ok(&bind)["id"].clone();
    desk.run("queue run");
    desk.ok(&format!("queue reclaim {id} --reason ainda~na~caixa"));
    for step in [&format!("training present {tid}"), "tag prepare", "queue run", "tag prepare", &bind, "queue run"] {
        desk.ok(step);
    }
    assert_eq!(desk.ok("tag stock")["by_state"], json!({"bound": 1}));

    desk.ok("training lot");
    desk.ok("queue run");
    let sale = desk.ok("lot list")["lots"][0]["sale"].as_str().unwrap().to_owned();
    let boxed = desk.ok(&format!("lot show {sale}"))["missing_tids"][0].as_str().unwrap().to_owned();
    desk.write("truck.json", json!(training::truck(2)).to_string());
    assert_eq!(desk.refusal(&format!("tag bind --tid {boxed} --vehicle truck.json")), "tag-never-initialised");
}

#[test]
fn an_extra_tag_comes_off_a_lot_and_a_refused_lot_has_no_tags_and_takes_no_reads() {
    let desk = Desk::new();
    desk.ok("training lot");
    desk.ok("queue run");
    let sale = desk.ok("lot list")["lots"][0]["sale"].as_str().unwrap().to_owned();
    let counts = |lot: Value| ["listed", "missing", "extra"].map(|count| lot[count].clone());
    assert_eq!(counts(desk.run(&format!("lot check {sale} E2000001")).1), [12, 12, 1]);
    assert_eq!(counts(desk.ok(&format!("lot uncheck {sale} E2000001"))), [12, 12, 0]);
    desk.ok(&format!("lot refuse {sale} --reason caixa~aberta"));
    assert_eq!(counts(desk.ok(&format!("lot show {sale}"))), [0, 0, 0]);
    assert_eq!(desk.refusal(&format!("lot check {sale} E2000001")), "lot-refused");
    desk.ok("audit verify");
}

#[test]
fn the_bindings_of_format_3_become_installations_and_its_open_work_follows_todays_rules() {
    let desk = Desk::new();
    std::fs::create_dir(desk.path("data")).unwrap();
    let dump = include_str!("../../../../tests/formats/3-slips.sql");
    rusqlite::Connection::open(desk.path("data/treinamento.db")).unwrap().execute_batch(dump).unwrap();
    desk.ok("audit verify");
    let stock = || desk.ok("tag stock")["by_state"].clone();
    assert_eq!(stock(), json!({"ready": 1, "fitted": 2, "bound": 1, "cancelling": 1, "scrapped": 1}));
    assert_eq!(desk.ok("fleet list")[1], json!({"name": "Sul", "vehicles": 2, "fitted": 1}));
    assert_eq!(report(&desk, "--installations").lines().count(), 1 + 4);
    assert_eq!(desk.ok("search ZZZ1A11")["vehicles"], json!([]));

    let [_, replacement, correction] = open_ids(&desk);
    desk.ok(&format!("queue withdraw {replacement}"));
    desk.ok(&format!("queue withdraw {correction}"));
    assert_eq!(stock(), json!({"ready": 2, "refused": 1, "bound": 2, "scrapped": 1}));
    assert_eq!(desk.ok("tag list --state scrapped")[0]["actions"], json!(["cancel"]));
    desk.ok("audit verify");

    let folder = station::Folder::locate(Some(desk.path("data"))).unwrap();
    let console = training::Console::open(folder, domain::Environment::Treinamento).unwrap();
    assert_eq!(console.station.call(station::command::ListDrafts {}).unwrap()[0].form["placa"], "RTA9B99");
}

#[test]
fn a_correction_to_another_truck_is_warned_of_and_leaves_the_first_owners_phone_behind() {
    let (desk, _server) = shop();
    desk.write("truck.json", json!(training::truck(1)).to_string());
    let refused = desk.ok("tag bind --tid E20000000077 --vehicle truck.json --set telefone=5130000000")["id"].clone();
    desk.run("queue run");
    desk.write("other.pdf", sandbox::crlv::pdf(&[sandbox::crlv::Page::new(training::truck(2))]));
    let correct = format!("queue correct {refused} --crlv other.pdf");
    assert_eq!(desk.refusal(&correct), "warning-unconfirmed");
    desk.ok(&format!("{correct} --accept placa"));
    desk.run("queue run");
    assert_eq!(desk.ok("review --only refused")["items"][0]["contact"]["phone"], Value::Null);
}

#[test]
fn taking_back_a_second_try_at_a_cancellation_scraps_no_tag() {
    let (desk, server, [cancellation, binding]) = replacing();
    desk.ok(&format!("queue approve {binding}"));
    server.office().faults.lock().once("cancelaIVCe", Fault::ClientFault);
    desk.run("queue run");
    let again = desk.ok(&format!("queue resubmit {cancellation}"))["id"].clone();
    assert_eq!(desk.refusal(&format!("queue withdraw {again} --glued --reason engano")), "frees-no-tag");
    assert_eq!([tag_state(&desk, 1), tag_state(&desk, 2)], ["cancelling", "fitted"]);
}
