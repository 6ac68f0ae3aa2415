//! Tags and vehicles across stations. Each training station has its own back office, so both accept a clash.

use serde_json::json;

use super::{Hub, Post, each, text};
use crate::linux::rig::{isolated, must};

pub fn prepare(depot: &Post) -> String {
    let tid = text(&depot.ok("training present")["tid"]);
    depot.ok("tag prepare");
    depot.ok("queue run");
    assert_eq!(depot.ok("tag prepare")["standing"], "ready");
    depot.ok("hub sync");
    tid
}

/// Takes the depot's virtual tags, and what its back office knows of them, to another station.
fn carry(depot: &Post, site: &Post) {
    must(
        depot,
        "sqlite3",
        &format!("data/treinamento.sandbox.db .backup~{}", site.path("data/treinamento.sandbox.db").display()),
    );
}

pub fn bind(post: &Post, truck: u64, options: &str) -> (i32, serde_json::Value) {
    post.write("truck.json", json!(training::truck(truck)).to_string());
    post.run(&format!("tag bind --vehicle truck.json {options}"))
}

#[test]
fn a_tag_prepared_at_the_depot_is_fitted_offline_elsewhere_and_leaves_the_depots_stock() {
    isolated(|admin| {
        let mut hub = Hub::start(admin, "treinamento");
        let [depot, site] = ["deposito --access supervision", "obra"].map(|name| hub.joined(name));
        let tid = prepare(&depot);
        carry(&depot, &site);
        assert_eq!(site.ok("hub sync")["tags"], 1);

        must(&hub.admin, "kill", &format!("-INT {}", hub.server.0.id()));
        hub.server.0.wait().unwrap();
        assert_eq!(site.refusal("hub sync"), "hub-unreachable");
        assert_eq!(site.refusal("tag prepare --overwrite"), "tag-elsewhere");
        assert_eq!(bind(&site, 1, "").0, 0);
        let (theirs, ours) = (depot.ok(&format!("tag show {tid}")), site.ok(&format!("tag show {tid}")));
        assert_eq!((&ours["origin"], &ours["identifier"]), (&json!("imported"), &theirs["identifier"]));
        site.ok("queue run");

        hub.server = super::postgres(&hub.admin, "");
        site.ok("hub sync");
        depot.ok("hub sync");
        assert_eq!(depot.ok("tag stock")["by_state"], json!({"dispatched": 1}));
        for options in ["", &format!("--tid {tid}")] {
            assert_eq!(bind(&depot, 2, options).1["error"]["args"], json!({"station": "obra"}));
        }
        assert_eq!((depot.ok("hub conflicts"), depot.ok("review")["items"].clone()), (json!([]), json!([])));

        prepare(&depot);
        assert_eq!(bind(&depot, 1, "").1["error"]["code"], "warning-unconfirmed");
        site.ok(&format!("tag cancel {tid} --reason para-brisa"));
        site.ok("hub sync");
        let cancellation = depot.ok("review")["items"][0]["id"].clone();
        assert_eq!(depot.ok(&format!("queue show {cancellation} --station obra"))["cancel_reason"], "para-brisa");
        depot.ok(&format!("queue approve {cancellation} --station obra"));
        site.ok("queue run");
        depot.ok("hub sync");
        assert_eq!(bind(&depot, 1, "").0, 0, "the vehicle is free again");
        assert_eq!(depot.ok("hub conflicts"), json!([]));

        site.ok("hub leave");
        assert!(site.refusal("hub sync") == "hub-not-joined" && !site.path("data/treinamento.elsewhere.db").exists());
    });
}

#[test]
fn a_tag_or_a_vehicle_used_at_two_offline_stations_stays_a_conflict_until_a_supervisor_closes_it() {
    isolated(|admin| {
        let hub = Hub::start(admin, "treinamento");
        let [depot, site, supervisor] =
            ["deposito", "obra", "matriz --access supervision"].map(|name| hub.joined(name));
        let tids = [prepare(&depot), prepare(&depot), prepare(&depot)];
        carry(&depot, &site);
        site.ok("hub sync");
        // The old plate and its Mercosul form are one vehicle.
        let work = [
            (&depot, 0, 1, ""),
            (&site, 0, 2, ""),
            (&depot, 1, 3, "--set placa=ABC1234"),
            (&site, 2, 4, "--set placa=ABC1C34"),
        ];
        for (post, tag, truck, options) in work {
            assert_eq!(bind(post, truck, &format!("--tid {} {options}", tids[tag])).0, 0);
        }
        for post in [&depot, &site, &depot] {
            post.ok("queue run");
        }

        let conflicts = supervisor.ok("hub conflicts");
        let sides = |field: &str| {
            let mut pairs: Vec<_> = each(&conflicts, "/sides").iter().map(|sides| each(sides, field)).collect();
            pairs.sort_by_key(|pair| pair[0] != pair[1]);
            pairs
        };
        assert_eq!(sides("/state"), [["bound"; 2]; 2]);
        assert_eq!(sides("/station"), [["deposito", "obra"]; 2]);
        assert_eq!(sides("/tid"), [[&*tids[0], &*tids[0]], [&*tids[1], &*tids[2]]]);
        assert_eq!(supervisor.sql("SELECT kind FROM ivce_reports.conflicts ORDER BY 1"), "tag\nvehicle");

        let close = format!("hub close-conflict {} --reason trocada", conflicts[0]["id"]);
        assert_eq!(site.refusal(&close), "hub-not-supervising");
        supervisor.ok(&close);
        assert_eq!(supervisor.refusal(&close), "conflict-not-open");
        for tid in [&tids[0], &tids[2]] {
            site.ok(&format!("tag cancel {tid} --reason engano"));
        }
        site.ok("hub sync");
        assert_eq!(each(&supervisor.ok("hub conflicts"), "/id"), [conflicts[1]["id"].clone()]);
    });
}

#[test]
fn an_undone_a_scrapped_and_an_unreadable_tag_each_leave_the_stock_true() {
    isolated(|admin| {
        let hub = Hub::start(admin, "treinamento");
        let [depot, site] = ["deposito --access supervision", "obra"].map(|name| hub.joined(name));
        let [unreadable, undone, scrapped] = [(); 3].map(|()| prepare(&depot));
        depot.sql(&format!("UPDATE tags SET shared = '{{\"state\": \"unheard_of\"}}' WHERE tid = '{unreadable}'"));
        assert_eq!(site.ok("hub sync")["tags"], 3);

        let id = bind(&site, 1, &format!("--tid {undone}")).1["id"].clone();
        site.ok(&format!("queue withdraw {id}"));
        depot.ok(&format!("tag scrap {scrapped} --reason trincada"));
        assert_eq!(bind(&site, 2, &format!("--tid {scrapped}")).0, 0);
        for post in [&site, &depot] {
            post.ok("hub sync");
        }
        assert_eq!(each(&depot.ok("hub stations"), "/ready"), [1, 1]);
        assert_eq!(each(&depot.ok("hub conflicts")[0]["sides"], "/state"), ["fitted", "scrapped"]);
    });
}

#[test]
fn the_hub_tells_a_correction_under_its_installation_and_can_turn_a_replacement_down() {
    isolated(|admin| {
        let hub = Hub::start(admin, "treinamento");
        let [site, supervisor] = ["obra", "matriz --access supervision"].map(|name| hub.joined(name));
        prepare(&site);
        let refused = bind(&site, 1, "--set placa=ZZZ1A11").1["id"].clone();
        site.run("queue run");
        site.ok(&format!("queue correct {refused} --set placa={}", training::truck(1)["placa"]));
        site.ok("queue run");
        let first_try = format!("(SELECT opened_at FROM ivce_reports.requests WHERE request = {refused})");
        assert_eq!(supervisor.sql(&format!("SELECT fitted_at = {first_try} FROM ivce_reports.installations")), "t");

        prepare(&site);
        assert_eq!(bind(&site, 1, "--replace quebrada").0, 0);
        site.ok("hub sync");
        let item = supervisor.ok("review")["items"][0].clone();
        assert_eq!(item["permits"]["withdraw"]["asks_glued"], true);
        supervisor.ok(&format!("queue reject {} --reason engano --station obra", item["id"]));
        site.ok("hub sync");
        assert_eq!(site.ok("tag stock")["by_state"], json!({"bound": 1, "refused": 1}));
        assert_eq!(each(&supervisor.ok("review")["items"], "/reason/code"), ["rejected"]);
    });
}
