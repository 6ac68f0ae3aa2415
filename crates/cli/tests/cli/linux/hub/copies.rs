//! A data folder that was copied or restored is never merged silently.

use serde_json::json;

use super::{Hub, Post, each, text};
use crate::{
    linux::rig::{isolated, must},
    support::Desk,
};

#[test]
fn a_copied_folder_is_turned_away_as_soon_as_it_differs() {
    isolated(|admin| {
        let hub = Hub::start(admin, "treinamento");
        let [original, supervisor] = ["norte", "matriz --access supervision"].map(|name| hub.joined(name));
        let mut copy = Desk::new();
        copy.env = original.env.clone();
        must(&original, "cp", &format!("-r data {}", copy.path("data").display()));
        original.queue_binding(1);
        original.ok("hub sync");

        assert_eq!(copy.refusal("hub sync"), "hub-copy", "behind the hub");
        [2, 3].into_iter().for_each(|number| _ = copy.queue_binding(number));
        assert_eq!(copy.refusal("hub sync"), "hub-copy", "ahead of it, by another way");
        let stations = supervisor.ok("hub stations");
        assert_eq!(each(&stations, "/name"), ["matriz", "norte"]);
        assert_eq!(
            each(&stations, "/copy_seen_at").iter().map(|seen| seen.is_null()).collect::<Vec<_>>(),
            [true, false]
        );

        let copy = hub.enrol(copy, "sul");
        assert_eq!(copy.refusal(&copy.join("127.0.0.1")), "hub-twin");
        let newcomer = Post { desk: Desk::new(), ..copy };
        let mut join = newcomer.ivce(&newcomer.join("127.0.0.1"));
        assert!(
            join.env("IVCE_HUB_PASSWORD", &newcomer.password).output().unwrap().status.success(),
            "the refusal cost no credential"
        );
        let mut stranger = Desk::new();
        stranger.env = original.env.clone();
        assert_eq!(stranger.refusal(&original.join("127.0.0.1")), "hub-credential-taken");
        assert_eq!(hub.sql("SELECT station, tid FROM ivce_reports.tags"), "norte|E20000000001");
        original.ok("hub sync");
    });
}

#[test]
fn a_restored_station_is_enrolled_anew_and_nothing_counts_twice_or_is_forgotten() {
    isolated(|admin| {
        let hub = Hub::start(admin, "treinamento");
        let [station, supervisor] = ["norte", "matriz --access supervision"].map(|name| hub.joined(name));
        station.ok("demo --installs 2 --keep .");
        std::fs::copy(text(&station.ok("backup now")["path"]), station.path("backup.db")).unwrap();
        station.queue_binding(1);
        station.ok("hub sync");
        station.write("data/treinamento.db", "lost with the disk");
        station.ok("backup restore backup.db");
        assert_eq!(station.refusal("hub sync"), "hub-copy");

        hub.admin.ok("hub revoke norte");
        let station = hub.enrol(station.desk, "norte");
        station.ok(&station.join("127.0.0.1"));
        assert_eq!(
            hub.sql("SELECT station, count(*) FROM ivce_reports.installations GROUP BY 1 ORDER BY 1"),
            "norte|2\nnorte #1|1"
        );
        assert_eq!(supervisor.ok("hub conflicts"), json!([]));
        assert_eq!(super::each(&supervisor.ok("review")["items"], "/concern"), ["stranded"]);
        // The binding that the backup lacks is known only from the hub.
        assert_eq!(station.refusal("tag bind --tid E20000000002 --vehicle truck.json"), "warning-unconfirmed");
    });
}

#[test]
fn a_former_station_holds_no_tag_or_decision_that_its_successor_can_settle() {
    isolated(|admin| {
        let hub = Hub::start(admin, "treinamento");
        let [station, supervisor] = ["norte", "matriz --access supervision"].map(|name| hub.joined(name));
        let tid = super::tags::prepare(&station);
        let binding = super::tags::bind(&station, 1, "").1["id"].clone();
        let unverified = station.queue_binding(2);
        std::fs::copy(text(&station.ok("backup now")["path"]), station.path("backup.db")).unwrap();
        station.ok("training present");
        station.ok("tag prepare");
        station.run("queue run");
        station.write("data/treinamento.db", "lost with the disk");
        station.ok("backup restore backup.db");
        supervisor.ok(&format!("queue scrap {unverified} --station norte --reason recusada"));

        hub.admin.ok("hub revoke norte");
        let station = hub.enrol(station.desk, "norte");
        assert_eq!(station.ok(&station.join("127.0.0.1"))["decisions"], 1);
        assert_eq!(station.ok("tag prepare")["standing"], "requested", "the tag that was granted and never written");
        station.ok(&format!("queue settle {binding} --done --reason telefone"));
        let cancellation = station.ok(&format!("tag cancel {tid} --reason quebrou"))["id"].clone();
        station.ok(&format!("queue approve {cancellation}"));
        station.run("queue run");
        supervisor.ok("hub sync");
        supervisor.queue_binding(1);
        assert_eq!(supervisor.ok("hub conflicts"), json!([]));
    });
}

#[test]
fn stations_refill_a_hub_that_was_restored_from_its_own_backup() {
    isolated(|admin| {
        let hub = Hub::start(admin, "treinamento");
        let [norte, sul] = ["norte", "sul"].map(|name| hub.joined(name));
        let server = format!("--host {} --username postgres", hub.admin.path("postgres").display());
        must(&hub.admin, "pg_dump", &format!("{server} --format custom --file hub.dump hub"));
        norte.queue_binding(1);
        let sent = norte.ok("hub sync")["events"].clone();
        assert_eq!(sul.ok("hub sync")["tags"], 1);

        must(&hub.admin, "pg_restore", &format!("{server} --clean --create --dbname postgres hub.dump"));
        assert_eq!(norte.ok("hub sync")["events"], sent);
        assert_eq!(sul.ok("hub sync")["tags"], 1);
    });
}
