use serde_json::json;

use crate::support::Desk;

#[test]
fn the_demo_binds_every_tag_with_three_signatures_each() {
    let desk = Desk::new();
    assert_eq!(
        desk.ok("demo --installs 4 --keep ."),
        json!({"bound": 4, "in_doubt": 0, "refused": 0, "waiting": 0, "signatures": 12})
    );
    assert_eq!(std::fs::read_dir(desk.path("requests")).unwrap().count(), 12);
    assert!(desk.ok("audit verify")["events"].as_i64().unwrap() > 40);
}

#[test]
fn made_up_trucks_go_nowhere_but_loopback() {
    let desk = Desk::new();
    assert_eq!(desk.refusal("demo --backoffice https://backoffice.invalid/"), "loopback-only");
    assert_eq!(desk.refusal("config --address https://backoffice.invalid/"), "not-in-training");
}

#[test]
fn check_prints_the_bare_value_or_exits_with_one() {
    let desk = Desk::new();
    assert_eq!(desk.ok("check cnpj 12.abc.345/01de-35"), json!({"value": "12ABC34501DE35"}));
    assert_eq!(desk.refusal("check chassi 34403312345"), "chassi-length");
    assert_eq!(desk.ivce("check plate X").output().unwrap().status.code(), Some(2));
    assert!(!desk.path("data").exists());
}

#[test]
fn each_step_is_a_new_process_and_the_job_carries_on() {
    let desk = Desk::new();
    desk.write("truck.json", desk.ok("training truck").to_string());
    desk.ok("training present");
    assert_eq!(desk.ok("tag prepare")["standing"], "requested");
    assert_eq!(desk.refusal("tag bind --vehicle truck.json"), "tag-not-ready");
    desk.ok("queue run");
    assert_eq!(desk.ok("tag prepare")["standing"], "ready");
    assert_eq!(desk.ok("tag read")["practice"], true);
    desk.ok("tag bind --vehicle truck.json");
    desk.ok("queue run");
    assert_eq!(desk.ok("tag stock")["by_state"], json!({"bound": 1}));
}

#[test]
fn ready_tags_travel_to_another_station_of_the_same_environment() {
    let (depot, site) = (Desk::new(), Desk::new());
    let tid = depot.ok("training present")["tid"].as_str().unwrap().to_owned();
    for step in ["tag prepare", "queue run", "tag prepare", "tag export list.json"] {
        depot.ok(step);
    }
    assert_eq!(depot.ok("tag stock")["by_state"], json!({"dispatched": 1}));
    site.write("list.json", std::fs::read(depot.path("list.json")).unwrap());
    site.ok("--environment producao user init chefia");
    assert_eq!(site.refusal("--environment producao --user chefia tag import list.json"), "other-environment");
    assert_eq!(
        [site.ok("tag import list.json"), site.ok("tag import list.json")],
        [json!({"count": 1}), json!({"count": 0})]
    );
    let tag = site.ok(&format!("tag show {tid}"));
    assert_eq!((&tag["state"], &tag["origin"]), (&json!("ready"), &json!("imported")));
}

#[test]
fn a_data_file_or_a_backup_of_each_format_opens_whole_and_its_queue_goes_on() {
    let formats = [
        include_str!("../../../../tests/formats/1.sql"),
        include_str!("../../../../tests/formats/2.sql"),
        include_str!("../../../../tests/formats/3.sql"),
        include_str!("../../../../tests/formats/4.sql"),
        include_str!("../../../../tests/formats/5.sql"),
    ];
    for (dump, is_restored) in formats.into_iter().flat_map(|dump| [(dump, false), (dump, true)]) {
        let desk = Desk::new();
        std::fs::create_dir(desk.path("data")).unwrap();
        for file in ["data/treinamento.db", "backup.db"] {
            rusqlite::Connection::open(desk.path(file)).unwrap().execute_batch(dump).unwrap();
        }
        if is_restored {
            assert_eq!(desk.ok("backup restore backup.db")["in_doubt"], 0);
            assert!(!desk.path("data/treinamento.restoring.format-1.db").exists());
        }

        assert!(desk.ok("audit verify")["events"].as_u64().unwrap() >= 30);
        assert_eq!(desk.ok("lot list")["lots"][0]["listed"], 12);
        let story = desk.ok("queue show 1")["timeline"].as_array().unwrap().len();
        let sql = "SELECT count(*) FROM events WHERE story = (SELECT story FROM events WHERE seq = 1)";
        let file = rusqlite::Connection::open(desk.path("data/treinamento.db")).unwrap();
        assert_eq!(file.query_one(sql, [], |row| row.get(0)), Ok(story as i64));
        desk.ok("queue run");
        let by_state = &desk.ok("tag stock")["by_state"];
        assert_eq!([&by_state["bound"], &by_state["granted"]], [2, 1]);
        if dump.contains("user_version = 5") {
            assert_eq!(desk.ok("search F-1")["vehicles"][0]["own"][1], json!(["Centro de custo", "Grãos"]));
            let proof = desk.ok("attach E28011052000BB0BE9FAE174");
            assert_eq!([&proof["remarks"]["position"], &proof["pictures"][0]["kind"]], ["Para-brisa", "photo"]);
        }
        let fleet = || {
            let fleets = desk.ok("fleet list").as_array().unwrap().clone();
            ["vehicles", "fitted"].map(|count| fleets.iter().map(|fleet| fleet[count].as_u64().unwrap()).sum::<u64>())
        };
        assert_eq!(fleet(), [2, 2]);
        let id = desk.queue_binding(1);
        assert_eq!(fleet(), [3, 3]);
        desk.ok(&format!("queue withdraw {id}"));
        assert_eq!(fleet(), [2, 2]);
    }
}
