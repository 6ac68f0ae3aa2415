//! Work, outcomes, tags and fleets that move between stations in files.

use std::fs;

use serde_json::{Value, json};
use training::truck;

use crate::support::{
    Desk, back_up_to, bound_and_repeated, grant, holds,
    paired::{carry, keyless, paired, send, trust},
    shop, states, stock,
};

fn by_state(desk: &Desk) -> Value {
    desk.ok("tag stock")["by_state"].clone()
}

fn waits(desk: &Desk) -> Vec<Value> {
    desk.open().iter().map(|request| request["waits_for"].clone()).collect()
}

fn approve_all(desk: &Desk) {
    let ids: Vec<_> = desk.open().iter().map(|request| request["id"].to_string()).collect();
    desk.ok(&format!("queue approve {}", ids.join(" ")));
}

/// A crew's sheet, in which each truck has the tag of its own number.
fn write_sheet(desk: &Desk, numbers: impl IntoIterator<Item = u64>) {
    let fields = ["placa", "renavam", "chassi", "uf", "proprietario_nome", "proprietario_documento"];
    let row = |number| format!("{};E200{number:08}\n", fields.map(|field| truck(number)[field].clone()).join(";"));
    desk.write("equipe.csv", format!("{};Tag\n{}", fields.join(";"), numbers.into_iter().map(row).collect::<String>()));
}

#[test]
fn a_site_with_no_key_and_no_link_has_two_hundred_trucks_confirmed_by_one_pouch_each_way() {
    let (head, site, server) = paired();
    grant(&head.path("office.db"), 200);
    stock(&head, 1..=200);
    assert_eq!(carry(&head, &site, "obra --tags 200")["tags"], 200);
    assert_eq!([by_state(&head), by_state(&site)], [json!({"in_transit": 200}), json!({"ready": 200})]);
    assert_eq!(site.run("status").1["hands_to"], "matriz");

    write_sheet(&site, 6..=200);
    assert_eq!(site.ok("fleet import equipe.csv --fitted")["installations"], 195);
    approve_all(&site);
    let first = site.queue_binding(1);
    (2..=5).for_each(|number| _ = site.queue_binding(number));
    assert_eq!(waits(&site), ["pouch"; 200]);
    assert_eq!(carry(&site, &head, "matriz")["requests"], 200);
    assert_eq!(waits(&site), ["arrival"; 200]);
    assert_eq!(head.ok("pouch receive in.malote")["already"], 200);
    head.ok("queue run");
    assert_eq!(carry(&head, &site, "obra")["outcomes"], 200);

    assert_eq!([by_state(&head), by_state(&site)], [json!({"bound": 200}), json!({"bound": 200})]);
    assert_eq!((site.open(), bound_and_repeated(&server)), (vec![], (200, 0)));
    let there = head.ok(&format!("queue show {}", head.ok("tag show E20000000001")["request"]))["installation"].clone();
    let here = site.ok(&format!("queue show {first}"))["installation"].clone();
    assert_eq!((&there["fitted_at"], &there["fitted_by"]), (&here["fitted_at"], &json!("chefia (obra)")));
    for desk in [&head, &site] {
        assert!(holds(&desk.path("data"), "TRANSPORTADORA"));
        assert!(!["TRANSPORTADORA", &truck(1)["placa"]].iter().any(|text| holds(&desk.path("in.malote"), text)));
        desk.ok("audit verify");
    }
    carry(&site, &head, "matriz");
    assert_eq!(send(&head, &site, "obra")["outcomes"], 0, "what was acknowledged is told again");
}

#[test]
fn the_receiver_applies_its_own_rules_and_the_site_corrects_what_was_refused() {
    let (head, site, server) = paired();
    head.queue_binding(1);
    head.ok("queue run");
    head.ok("config --approve-bindings true");
    site.write("same.json", json!(truck(1)).to_string());
    site.ok("tag bind --tid E20000000002 --vehicle same.json");
    site.write("truck.json", json!(truck(3)).to_string());
    site.ok("tag bind --tid E20000000003 --vehicle truck.json --set placa=ZZZ1A11");
    site.queue_binding(4);

    let received = carry(&site, &head, "matriz");
    assert_eq!(
        (&received["requests"], &received["declined"][0]["problem"]["code"]),
        (&json!(2), &json!("vehicle-has-tag"))
    );
    carry(&head, &site, "obra");
    assert_eq!(waits(&site), ["person", "receivers_approval", "receivers_approval"]);
    let held = head.open();
    assert_eq!(head.refusal(&format!("queue withdraw {}", held[0]["id"])), "request-moved-on");
    head.ok(&format!("queue approve {}", held[0]["id"]));
    head.ok(&format!("queue reject {} --reason Sem~foto", held[1]["id"]));
    head.run("queue run");
    carry(&head, &site, "obra");
    let refused = site.open();
    assert_eq!(refused.iter().map(|it| it["state"].clone()).collect::<Vec<_>>(), ["refused"; 3]);
    assert_eq!(refused[1]["reason"]["args"]["result"], "VEICULO_IRREGULAR");
    assert!(refused[2]["reason"].to_string().contains("Sem foto"), "{}", refused[2]);

    site.ok(&format!("queue correct {} --set placa={}", refused[1]["id"], truck(3)["placa"]));
    site.ok(&format!("queue correct {} --set telefone=5130000000", refused[2]["id"]));
    site.ok(&format!("queue scrap {} --reason Repetida", refused[0]["id"]));
    carry(&site, &head, "matriz");
    approve_all(&head);
    head.ok("queue run");
    carry(&head, &site, "obra");
    assert_eq!((by_state(&site), site.open()), (json!({"bound": 2, "scrapped": 1}), vec![]));
    assert_eq!(bound_and_repeated(&server), (3, 1), "only the corrected binding came a second time");
}

#[test]
fn a_pouch_that_is_not_whole_or_not_for_this_station_is_refused_with_the_cause_and_changes_nothing() {
    let (head, site, _server) = paired();
    let (stranger, trainee) = (keyless(), Desk::new());
    site.queue_binding(1);
    send(&site, &head, "matriz");
    let sound = fs::read(head.path("in.malote")).unwrap();
    let with = |at: usize, bytes: &[u8]| [&sound[..at], bytes, &sound[at + bytes.len()..]].concat();
    let flipped = |at: usize| with(at, &[sound[at] ^ 1]);
    let events = head.ok("audit verify");
    let cases = [
        (Vec::new(), "not-a-pouch"),
        (b"placa;tag\n".to_vec(), "not-a-pouch"),
        (with(13, b"2"), "pouch-newer"),
        (sound[..8].to_vec(), "pouch-cut-short"),
        (sound[..sound.len() - 1].to_vec(), "pouch-cut-short"),
        ([&sound[..], b"\n"].concat(), "pouch-changed"),
        (flipped(23), "pouch-changed"),
        (flipped(sound.len() - 1), "pouch-changed"),
        (flipped(sound.len() - 500), "pouch-changed"),
    ];
    for (bytes, code) in cases {
        head.write("bad.malote", bytes);
        assert_eq!(head.refusal("pouch receive bad.malote"), code);
    }
    fs::File::options().write(true).open(head.path("bad.malote")).unwrap().set_len(5 << 30).unwrap();
    assert_eq!(head.refusal("pouch receive bad.malote"), "pouch-too-large");
    assert_eq!(head.refusal("pouch receive data"), "file-unreadable");
    let theirs = format!("pouch receive {}", head.path("in.malote").display());
    assert_eq!([&stranger, &site].map(|desk| desk.refusal(&theirs)), ["pouch-for-another"; 2]);
    assert_eq!(trainee.refusal(&theirs), "other-environment");
    assert_eq!(head.ok("audit verify"), events);

    trust(&stranger, &head, "matriz");
    stranger.queue_binding(2);
    stranger.ok(&format!("pouch send {} --to matriz", head.path("stranger.malote").display()));
    assert_eq!(head.refusal("pouch receive stranger.malote"), "pouch-unpaired");
    head.ok("station revoke obra");
    assert_eq!(head.refusal("pouch receive in.malote"), "pouch-revoked");
    assert_eq!(head.refusal("pouch send out.malote --to obra"), "peer-unknown");
    assert!(head.open().is_empty());
    trust(&head, &site, "obra");
    assert_eq!(head.ok("pouch receive in.malote")["requests"], 1);

    trainee.ok(&format!("station card {}", head.path("trainee.json").display()));
    head.ok("station card own.json");
    stranger.ok(&format!("station card {}", head.path("stranger.json").display()));
    let cards = ["trainee.json", "own.json", "key.pem", "stranger.json"];
    let refusals = cards.map(|card| head.refusal(&format!("station trust {card} --name Obra")));
    assert_eq!(refusals, ["other-environment", "own-station-card", "not-a-station-card", "peer-name-taken"]);
}

#[test]
fn nothing_is_let_go_for_a_file_that_cannot_be_written_and_work_comes_back_only_in_doubt() {
    let (head, site, server) = paired();
    let id = site.queue_binding(1);
    site.write("taken.malote", "earlier");
    assert_eq!(site.refusal("pouch send missing/out.malote --to matriz"), "file-unwritable");
    assert_eq!(site.refusal("pouch send taken.malote --to matriz"), "file-exists");
    assert_eq!(site.refusal("pouch send out.malote --to matriz --tags 1"), "too-few-tags");
    assert_eq!(states(&site), ["queued"]);

    assert_eq!(send(&site, &head, "matriz")["requests"], 1);
    assert_eq!(site.refusal(&format!("queue withdraw {id}")), "request-moved-on");
    assert_eq!(carry(&site, &head, "matriz")["requests"], 1, "a lost pouch can be written again");
    site.ok("user add bancada");
    assert_eq!(site.refusal(&format!("--user bancada queue take-back {id} --reason Sumiu")), "supervisor-only");
    site.ok(&format!("queue take-back {id} --reason Sumiu"));
    assert_eq!(states(&site), ["in_doubt"]);

    // Head office's own work does not leave with its answer.
    head.ok("queue run");
    head.queue_binding(2);
    assert_eq!(send(&head, &site, "obra")["kept"], 1);
    site.ok("pouch receive in.malote");
    assert_eq!((states(&site), bound_and_repeated(&server)), (vec![json!("done")], (1, 0)));
}

#[test]
fn work_does_not_stay_with_a_station_that_would_only_hand_it_back() {
    let ((head, _server), (branch, _its_own)) = (shop(), shop());
    trust(&head, &branch, "filial");
    trust(&branch, &head, "matriz");
    branch.ok("station hand-to matriz");
    head.queue_binding(1);
    assert_eq!(carry(&head, &branch, "filial")["declined"][0]["problem"]["code"], "handed-wrong-way");
    carry(&branch, &head, "matriz");

    head.ok(&format!("queue correct {}", head.open()[0]["id"]));
    assert_eq!(send(&head, &branch, "filial")["kept"], 1);
    head.ok("queue run");
}

#[test]
fn a_restored_receiver_doubts_what_was_let_go_before_and_nothing_after() {
    let (head, site, server) = paired();
    back_up_to(&head, "backup");
    site.queue_binding(1);
    carry(&site, &head, "matriz");
    head.ok("queue run");
    head.write("data/producao.db", "ruined");
    head.ok("backup restore backup");

    site.queue_binding(2);
    let received = carry(&site, &head, "matriz");
    assert_eq!([&received["requests"], &received["in_doubt"]], [2, 1]);
    head.run("queue run");
    carry(&head, &site, "obra");
    assert_eq!((waits(&site), bound_and_repeated(&server)), (vec![json!("receivers_doubt")], (2, 0)));
    head.ok(&format!("queue settle {} --done --reason Telefone", head.open()[0]["id"]));
    carry(&head, &site, "obra");
    assert_eq!(by_state(&site), json!({"bound": 2}));
}

#[test]
fn a_restore_keeps_the_pairing_and_the_handovers_that_came_after_the_backup() {
    let ((head, _server), site) = (shop(), keyless());
    back_up_to(&site, "backup");
    trust(&head, &site, "obra");
    trust(&site, &head, "matriz");
    site.queue_binding(1);
    carry(&site, &head, "matriz");
    site.ok("backup restore backup");
    assert_eq!(states(&site), ["handed"]);
    head.ok("queue run");
    assert_eq!(carry(&head, &site, "obra")["outcomes"], 1);
    site.ok("audit verify");
}

#[test]
fn a_tag_counts_at_one_station_however_often_an_old_pouch_comes() {
    let (head, site, _server) = paired();
    stock(&head, 1..=3);
    assert_eq!(carry(&head, &site, "obra --tid E20000000001 --tags 1")["tags"], 2);
    fs::copy(site.path("in.malote"), site.path("old.malote")).unwrap();
    assert_eq!(head.ok("tag list --state in_transit")[0]["sent_to"], "obra");
    assert_eq!(head.refusal("pouch send out.malote --to obra --tid E20000000001"), "tag-not-ready");

    assert_eq!(carry(&site, &head, "matriz --tid E20000000001")["tags"], 1);
    carry(&head, &site, "obra");
    assert_eq!(site.ok("pouch receive old.malote")["tags"], 0);
    assert_eq!(
        [by_state(&head), by_state(&site)],
        [json!({"ready": 2, "dispatched": 1}), json!({"ready": 1, "dispatched": 1})]
    );
}

#[test]
fn a_crews_sheet_is_previewed_taken_once_and_waits_for_a_supervisor() {
    let (head, site, _server) = paired();
    stock(&site, 1..=3);
    write_sheet(&site, 1..=4);
    let sheet = fs::read_to_string(site.path("equipe.csv")).unwrap();
    // The second has only its last digits, the third repeats a tag, and the fourth's is in no stock.
    site.write(
        "equipe.csv",
        sheet
            .replace("E20000000002", "000002")
            .replace("E20000000003", "E20000000001")
            .replace("E20000000004", "000009"),
    );
    let (status, preview) = site.run("fleet import equipe.csv --fitted --dry-run");
    let rows: Vec<_> = preview["problems"].as_array().unwrap().iter().map(|it| it["row"].clone()).collect();
    assert_eq!((status, &preview["installations"], rows), (1, &json!(2), vec![json!(4), json!(5)]));
    assert_eq!(site.run("fleet import equipe.csv --fitted").0, 1);
    assert_eq!((by_state(&site), site.ok("fleet list")), (json!({"ready": 3}), json!([])));

    for expected in [2, 0] {
        assert_eq!(site.run("fleet import equipe.csv --fitted --skip-problems").1["installations"], expected);
    }
    assert_eq!(site.ok("review --only approval")["items"].as_array().unwrap().len(), 2);
    carry(&site, &head, "matriz");
    assert_eq!(waits(&head), ["approval"; 2]);
    site.write("bare.csv", format!("Placa\n{}\n", truck(5)["placa"]));
    assert_eq!(site.refusal("fleet import bare.csv --fitted"), "no-tag-column");
}

#[test]
fn two_stations_share_a_fleet_and_its_progress() {
    let (head, site, _server) = paired();
    write_sheet(&head, 1..=3);
    head.ok("fleet import equipe.csv --name Sul");
    head.ok("fleet share Sul --with obra");
    assert_eq!(carry(&head, &site, "obra")["vehicles"], 3);
    head.queue_binding(1);
    head.ok("queue run");
    site.ok(&format!("fleet skip Sul {} --reason Viagem", truck(2)["placa"]));
    carry(&site, &head, "matriz");
    carry(&head, &site, "obra");

    for desk in [&head, &site] {
        desk.ok("fleet report Sul list.csv");
        let list = fs::read_to_string(desk.path("list.csv")).unwrap();
        assert!(list.contains("E20000000001") && list.contains("Viagem"), "{list}");
        assert_eq!(desk.ok("fleet list")[0]["fitted"], 1);
    }
    site.write("truck.json", json!(truck(1)).to_string());
    assert_eq!(site.refusal("tag bind --tid E20000000002 --vehicle truck.json"), "vehicle-has-tag");
}

#[test]
fn two_laptops_with_no_link_see_each_others_work_and_keep_their_own_for_head_office() {
    let (head, first, _server) = paired();
    let second = keyless();
    trust(&second, &head, "matriz");
    trust(&first, &second, "segundo");
    trust(&second, &first, "primeiro");
    write_sheet(&first, 1..=2);
    write_sheet(&second, 3..=3);
    for laptop in [&first, &second] {
        laptop.ok("fleet import equipe.csv");
    }
    first.ok("fleet share equipe --with segundo");
    let id = first.queue_binding(1);
    assert_eq!(carry(&first, &second, "segundo")["requests"], 0);
    carry(&second, &first, "primeiro");
    assert_eq!(
        first.ok("fleet list"),
        json!([{"name": "equipe", "vehicles": 2, "fitted": 1}]),
        "a list that nobody shared came"
    );

    let fitted_by = || second.ok(&format!("search {}", truck(1)["placa"]))["vehicles"][0]["fitted_by_station"].clone();
    second.write("truck.json", json!(truck(1)).to_string());
    assert_eq!(fitted_by(), "primeiro");
    assert_eq!(second.refusal("tag bind --tid E20000000002 --vehicle truck.json"), "warning-unconfirmed");
    first.ok(&format!("queue withdraw {id}"));

    second.ok(&format!("erase-owner {} --reason Pedido", truck(2)["proprietario_documento"]));
    first.ok(&format!("fleet edit equipe {} --set cor=AZUL", truck(2)["placa"]));
    carry(&first, &second, "segundo");
    assert_eq!(fitted_by(), Value::Null);
    let edited = second.ok(&format!("search {}", truck(2)["placa"]))["vehicles"][0]["form"].clone();
    assert_eq!((&edited["cor"], &edited["proprietario_nome"]), (&json!("AZUL"), &Value::Null));

    first.queue_binding(2);
    carry(&first, &head, "matriz");
    head.ok("fleet report equipe list.csv");
    assert!(holds(&head.path("list.csv"), "E20000000002"));
    first.ok("station revoke matriz");
    assert!(first.run("status").1["warnings"].to_string().contains("receiver-revoked"));
}

#[test]
fn a_request_that_goes_round_in_a_ring_comes_back_refused() {
    let ring = [keyless(), keyless(), keyless()];
    let hops = [(0, 1), (1, 2), (2, 0)].map(|(from, to)| (&ring[from], &ring[to]));
    for (from, to) in hops {
        from.ok("config --client-id 1001");
        trust(from, to, "seguinte");
        trust(to, from, "anterior");
    }
    ring[0].queue_binding(1);
    hops.iter().for_each(|(from, to)| _ = carry(from, to, "seguinte"));
    hops.iter().rev().for_each(|(from, to)| _ = carry(to, from, "anterior"));
    assert_eq!(ring[0].open()[0]["reason"]["code"], "handed-wrong-way");
}

#[test]
fn a_correction_that_lost_to_the_other_stations_is_shown_to_a_supervisor() {
    let (head, site, _server) = paired();
    stock(&site, [1]);
    site.write("truck.json", json!(truck(1)).to_string());
    site.ok("tag bind --tid E20000000001 --vehicle truck.json --set placa=ZZZ1A11");
    carry(&site, &head, "matriz");
    head.run("queue run");
    carry(&head, &site, "obra");
    for (desk, placa) in [(&site, "BFB4R39"), (&head, "ABC1D23")] {
        desk.ok(&format!("queue correct {} --set placa={placa}", desk.open()[0]["id"]));
    }
    head.ok("queue run");
    carry(&site, &head, "matriz");
    carry(&head, &site, "obra");
    let item = site.ok("review")["items"][0].clone();
    assert_eq!(
        (&item["placa"], &item["overridden"]["placa"]["code"]),
        (&json!("ABC1D23"), &json!("corrected-elsewhere"))
    );
}
