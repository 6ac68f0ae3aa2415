use sandbox::office::{Fault, Server};
use serde_json::{Value, json};

use crate::support::{Desk, company, until};

/// A demo of one tag in which one operation's first request suffers a fault.
fn demo_with(operation: &str, fault: Fault) -> (Desk, Server, Value) {
    let desk = Desk::new();
    let server = desk.office();
    server.office().faults.lock().once(&format!(":{operation} "), fault);
    let tally = demo(&desk, &server);
    (desk, server, tally)
}

fn demo(desk: &Desk, server: &Server) -> Value {
    desk.run(&format!("demo --installs 1 --keep . --backoffice {}", server.url())).1
}

#[test]
fn a_reply_that_proves_nothing_leaves_a_change_in_doubt_and_unrepeated() {
    for (fault, code) in [
        (Fault::RequestLost, "reply-lost"),
        (Fault::ReplyLost, "reply-lost"),
        (Fault::CutShort, "reply-lost"),
        (Fault::Gateway, "http-status"),
        (Fault::WebPage, "reply-web-page"),
        (Fault::Empty, "reply-empty"),
        (Fault::ServerFault, "server-fault"),
        (Fault::Redirect, "reply-redirect"),
        (Fault::UnknownResult, "result-unknown"),
        (Fault::OtherTag, "reply-for-another"),
        (Fault::Dtd, "reply-malformed"),
        (Fault::Oversize, "reply-too-large"),
    ] {
        let (desk, server, tally) = demo_with("vinculaIVCe", fault);
        let request = &desk.open()[0];
        assert_eq!(
            (&tally["bound"], &request["state"], &request["reason"]["code"]),
            (&json!(0), &json!("in_doubt"), &json!(code)),
            "{fault}"
        );
        assert_eq!(server.office().report().unwrap().repeated, 0, "{fault}");
    }
}

#[test]
fn an_unusual_good_reply_or_a_try_later_ends_bound() {
    for fault in [Fault::Latin1, Fault::OtherPrefixes, Fault::Busy, Fault::BusyForASecond] {
        let (desk, _server, tally) = demo_with("vinculaIVCe", fault);
        assert_eq!((&tally["bound"], &tally["signatures"]), (&json!(1), &json!(3)), "{fault}");
        let id = &desk.ok("queue list --all")["requests"][0]["id"];
        assert_eq!(
            desk.ok(&format!("queue show {id}")).to_string().contains("Operação concluída"),
            fault == Fault::Latin1
        );
    }
}

#[test]
fn a_lost_poll_is_simply_asked_again_with_the_same_signature() {
    for fault in [Fault::ReplyLost, Fault::OtherTag, Fault::ClientFault] {
        let (_desk, _server, tally) = demo_with("recuperaStatusInicializacao", fault);
        assert_eq!((&tally["bound"], &tally["signatures"]), (&json!(1), &json!(3)));
    }
}

#[test]
fn a_person_can_resend_what_never_arrived() {
    let (desk, server, _) = demo_with("vinculaIVCe", Fault::RequestLost);
    let id = &desk.open()[0]["id"];
    assert_eq!(desk.refusal(&format!("queue withdraw {id}")), "request-moved-on");
    assert_eq!(desk.refusal(&format!("queue resend {id} --reason ~")), "reason-required");
    desk.ok(&format!("queue resend {id} --reason =nunca~chegou"));
    let tally = demo(&desk, &server);
    assert_eq!((&tally["bound"], &tally["signatures"]), (&json!(1), &json!(0)));
}

#[test]
fn a_person_can_enter_the_token_or_the_identifier_or_abandon_the_tag() {
    for (option, column, bound) in
        [("settle --token", "token", 1), ("settle --identifier", "ivce", 1), ("abandon", "''", 0)]
    {
        let (desk, server, _) = demo_with("inicializaIvceTag", Fault::ReplyLost);
        assert_eq!(desk.ok("queue export-doubts doubts.csv"), json!({"count": 1}));
        let request = &desk.open()[0];
        assert!(std::fs::read_to_string(desk.path("doubts.csv")).unwrap().contains(request["tid"].as_str().unwrap()));

        let office = rusqlite::Connection::open(desk.path("office.db")).unwrap();
        let told: String = office.query_row(&format!("SELECT {column} FROM tags"), [], |row| row.get(0)).unwrap();
        desk.ok(&format!("queue {option} {told} {} --reason telefone", request["id"]));
        assert_eq!((demo(&desk, &server)["bound"].clone(), desk.open().len()), (json!(bound), 0));
    }
}

#[test]
fn a_token_that_the_back_office_forgot_is_raised() {
    let (desk, server, _) = demo_with("inicializaIvceTag", Fault::ReplyLost);
    desk.ok(&format!("queue settle {} --token 404 --reason telefone", desk.open()[0]["id"]));
    demo(&desk, &server);
    assert_eq!(desk.open()[0]["reason"]["code"], "token-unknown");
}

#[test]
fn asking_twice_makes_one_request_and_a_vehicle_has_one_live_tag() {
    let desk = Desk::new();
    desk.write("truck.json", json!(training::truck(1)).to_string());
    let bind = |tag: &str, changes: &str| format!("tag bind --tid {tag} --vehicle truck.json {changes}");
    let first = desk.ok(&bind("E2000001", "--set placa=ABC1234"))["id"].clone();
    assert_eq!(desk.ok(&bind("E2000001", "--set placa=ABC1234"))["id"], first);

    let (renavam, chassi) = ("--set renavam=12345678900", "--set chassi=9BWZZZ377VT004251");
    for same in [format!("--set placa=ABC1C34 {renavam} {chassi}"), renavam.to_owned(), chassi.to_owned()] {
        assert_eq!(desk.refusal(&bind("E2000002", &same)), "vehicle-has-tag");
    }
    desk.ok(&format!("queue withdraw {first} --glued --reason placa~errada"));
    desk.ok(&bind("E2000002", ""));
    assert_eq!(desk.ok("tag stock")["by_state"], json!({"fitted": 1, "scrapped": 1}));
}

#[test]
fn an_unknown_client_pauses_the_queue_and_a_new_key_signs_what_was_not_taken() {
    let desk = Desk::new();
    let (server, registered) = (desk.office(), company());
    server
        .office()
        .register("1001", sandbox::office::Role::Operator, &registered.key.public_key_to_pem().unwrap())
        .unwrap();
    desk.in_production(&server.url());
    desk.use_key(&company());
    for number in 1..=3 {
        desk.queue_binding(number);
    }

    let _sender = desk.spawn("queue run --watch");
    until("the pause", || desk.ok("status")["link"]["state"] == "paused");
    until("every request to wait", || desk.open().iter().all(|request| request["waits_for"] == "link"));
    assert_eq!(desk.ok("status")["attention"], 0);

    desk.use_key(&registered);
    // These tags were never initialised, so a refusal shows that the signature was accepted.
    until("the new key to be used", || {
        desk.open().iter().all(|request| request["reason"]["args"]["result"] == "TAG_NAO_INICIALIZADA")
    });
}

#[test]
fn a_sender_with_no_key_makes_way_for_a_process_that_has_one() {
    let mut desk = Desk::new();
    let server = desk.office();
    desk.in_production(&server.url());
    desk.write("a1.pfx", company().to_pfx("segredo").unwrap());
    desk.env.push(("IVCE_PFX_PASSWORD", "segredo".into()));
    desk.ok("certificate use --pfx a1.pfx");
    let password = desk.env.pop().unwrap();

    desk.queue_binding(1);
    assert_eq!(desk.open()[0]["waits_for"], "sender");
    let _background = desk.spawn("queue run --watch");
    until("the background sender", || desk.open()[0]["waits_for"] == "key");

    desk.env.push(password);
    assert_eq!(desk.run("queue run").1["requests"][0]["state"], "refused");
    until("the background sender to return", || desk.ok("status")["link"]["state"] == "online");
    assert_eq!(server.office().report().unwrap().changes, 1);
}

#[test]
fn an_unverified_tag_whose_binding_is_withdrawn_does_not_become_ready() {
    let desk = Desk::new();
    let tid = desk.ok("training present")["tid"].as_str().unwrap().to_owned();
    desk.write("truck.json", json!(training::truck(1)).to_string());
    desk.ok("training remove");
    let id = desk.ok(&format!("tag bind --tid {tid} --vehicle truck.json"))["id"].clone();
    assert_eq!(desk.refusal(&format!("queue correct {id} --set cor=AZUL")), "request-moved-on");
    desk.ok(&format!("queue withdraw {id}"));
    assert_eq!(desk.ok("tag stock")["by_state"], json!({}));
    desk.ok(&format!("training present {tid}"));
    assert_eq!(desk.ok("tag prepare")["standing"], "requested");
}

#[test]
fn a_typed_identifier_must_be_well_formed_and_no_other_tags() {
    let (desk, server, _) = demo_with("inicializaIvceTag", Fault::ReplyLost);
    desk.run(&format!("demo --installs 2 --keep . --backoffice {}", server.url()));
    let taken = desk.ok("tag list --state bound")[0]["identifier"].as_str().unwrap().to_owned();
    let settle = |identifier: &str| {
        desk.refusal(&format!("queue settle {} --identifier {identifier} --reason x", desk.open()[0]["id"]))
    };
    assert_eq!(
        [settle("nao~sei"), settle(&taken[1..]), settle(&taken)],
        ["schema-violation", "schema-violation", "identifier-taken"]
    );
}
