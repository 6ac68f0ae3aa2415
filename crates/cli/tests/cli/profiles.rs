//! The set-up that stations share, as a file and in pouches.

use std::fs;

use serde_json::{Value, json};

use crate::support::{
    Desk, PASSWORD, back_up_to, company, holds,
    paired::{carry, paired, trust},
    shop,
};

fn export(from: &Desk, to: &Desk, name: &str) -> Value {
    from.ok(&format!("profile export {} --force", to.path(name).display()))
}

fn can_sign_in(desk: &Desk, name: &str) -> bool {
    let (status, json) = desk.run(&format!("--user {name} tag stock"));
    assert!(status == 0 || json["error"]["code"] == "sign-in-failed", "{json}");
    status == 0
}

#[test]
fn a_new_pc_is_set_up_from_a_profile_with_its_own_password_and_key() {
    let ((head, server), new) = (shop(), Desk::new());
    head.ok("config --company Rodotag --shop Matriz --require-photo true");
    head.ok("user add bia --no-password");
    let published = export(&head, &new, "empresa.perfil");
    assert_eq!(export(&head, &new, "again.perfil"), published, "nothing changed, so the version is the same");
    assert!(![PASSWORD, "argon2", "PRIVATE"].iter().any(|secret| holds(&new.path("empresa.perfil"), secret)));

    let taken = new.ok("profile import empresa.perfil");
    assert_eq!((&taken["publisher"], &taken["version"]), (&json!("Matriz"), &published["version"]));
    assert_eq!(new.refusal("tag stock"), "no-accounts");
    assert_eq!(new.refusal("user init bia"), "role-by-profile");
    new.ok("user init chefia");
    new.use_key(&company());
    new.queue_binding(1);
    new.ok("queue run");
    assert_eq!(server.office().report().unwrap().bound, 1);
    let preferences = new.ok("config")["preferences"].clone();
    assert_eq!(
        [&preferences["company"], &preferences["shop"], &preferences["require_photo"]],
        [&json!("Rodotag"), &json!(""), &json!(true)]
    );

    assert!(!can_sign_in(&new, "bia"));
    new.ok("user add bia");
    assert!(can_sign_in(&new, "bia"));
    assert_eq!(new.refusal("user add bia --role supervisor"), "role-by-profile");
    assert_eq!(new.refusal("--user bia profile import empresa.perfil"), "supervisor-only");
    new.ok("backup now");
    new.ok("audit verify");
}

#[test]
fn only_a_later_profile_of_the_trusted_station_is_taken() {
    let ((head, _server), (other, _its_own), (station, _another)) = (shop(), shop(), shop());
    export(&head, &station, "old.perfil");
    head.ok("config --stock-days 9");
    export(&head, &station, "new.perfil");
    export(&other, &station, "other.perfil");
    let sound = fs::read_to_string(station.path("new.perfil")).unwrap();
    station.write("changed.perfil", sound.replace("\"stock_days\":9", "\"stock_days\":8"));
    station.write("later.perfil", sound.replace("ivce-profile/1", "ivce-profile/2"));
    station.write("short.perfil", &sound[..500]);
    station.write("saved.perfil", format!("\u{feff}{sound}\r\n"));

    station.ok("profile import saved.perfil");
    let events = station.ok("audit verify");
    station.ok("profile import new.perfil");
    let refusals = ["old", "other", "changed", "later", "short"]
        .map(|name| station.refusal(&format!("profile import {name}.perfil")));
    assert_eq!(refusals, ["profile-older", "profile-of-another", "profile-changed", "profile-newer", "not-a-profile"]);
    assert_eq!(station.refusal("profile publish"), "profile-followed");
    assert_eq!(head.refusal(&format!("profile import {}", station.path("other.perfil").display())), "profile-own");
    assert_eq!((station.ok("audit verify"), &station.ok("config")["preferences"]["stock_days"]), (events, &json!(9)));

    station.ok("profile follow");
    station.ok("profile import other.perfil");
    assert_eq!(station.ok("config")["preferences"]["stock_days"], 3);
}

#[test]
fn a_person_who_is_disabled_at_head_office_is_out_after_one_pouch_and_no_older_one_lets_them_back() {
    let (head, site, _server) = paired();
    for desk in [&head, &site] {
        desk.ok("user add bia");
    }
    head.ok("profile publish");
    assert_eq!(carry(&head, &site, "obra")["profile"], false, "nobody has trusted it for that");
    site.ok("profile follow matriz");
    assert_eq!(carry(&head, &site, "obra")["profile"], true);
    fs::copy(site.path("in.malote"), site.path("old.malote")).unwrap();
    assert!(can_sign_in(&site, "bia"));

    head.ok("user disable bia");
    carry(&head, &site, "obra");
    assert_eq!(site.ok("pouch receive old.malote")["profile"], false);
    assert!(!can_sign_in(&site, "bia"));
    assert_eq!(site.refusal("user add bia"), "role-by-profile");

    head.ok("user add bia");
    carry(&head, &site, "obra");
    assert!(!can_sign_in(&site, "bia"), "her old password came back");
    site.ok("user add bia");
    assert!(can_sign_in(&site, "bia"));

    head.ok("user disable bia");
    head.ok("user add bia");
    carry(&head, &site, "obra");
    assert!(!can_sign_in(&site, "bia"), "the site missed the version that disabled her");
}

#[test]
fn a_publisher_that_lost_work_makes_no_version_until_a_supervisor_has_looked() {
    let (head, site, _server) = paired();
    head.ok("profile publish");
    site.ok("profile follow matriz");
    head.ok("user add bia");
    back_up_to(&head, "backup");
    head.ok("user disable bia");
    carry(&head, &site, "obra");
    head.write("data/producao.db", "ruined");
    head.ok("backup restore backup");

    assert_eq!(carry(&head, &site, "obra")["profile"], false);
    assert!(head.run("status").1["warnings"].to_string().contains("profile-paused"));
    head.ok("user disable bia");
    head.ok("close-loss --reason Conferido");
    assert_eq!(carry(&head, &site, "obra")["profile"], true);
    assert_eq!(site.ok("user list")[0], json!({"name": "bia", "role": null, "has_password": false}));
}

#[test]
fn a_stations_only_supervisor_can_be_disabled_and_another_comes_in_by_the_recovery_code() {
    let ((head, _server), mut station) = (shop(), Desk::new());
    head.ok("user add gerente --role supervisor --no-password");
    export(&head, &station, "p");
    station.ok("profile import p");
    let code = station.ok("user init gerente")["recovery_code"].as_str().unwrap().to_owned();
    station.env = vec![("IVCE_USER", "gerente".into()), ("IVCE_RECOVERY_CODE", code)];
    trust(&station, &head, "matriz");
    trust(&head, &station, "filial");
    head.ok("user disable gerente");
    carry(&head, &station, "filial");

    assert!(!can_sign_in(&station, "gerente"));
    assert!(station.run("status").1["warnings"].to_string().contains("no-supervisor-here"));
    assert_eq!(station.refusal("user init outro"), "accounts-exist");
    assert_eq!(station.refusal("user recover gerente"), "supervisor-only");
    station.ok("user recover chefia");
    station.ok("--user chefia backup now");
}

#[test]
fn head_office_sees_a_sites_health_and_its_work_with_no_hub() {
    let (head, site, _server) = paired();
    head.ok("config --shop Matriz");
    head.queue_binding(1);
    site.queue_binding(2);
    carry(&site, &head, "matriz");
    head.ok("queue run");
    let stations = head.ok("review")["stations"].clone();
    assert_eq!((&stations[0]["name"], &stations[0]["alerts"]), (&json!("obra"), &json!(["no_backup", "low_stock"])));
    site.ok("backup now");
    carry(&site, &head, "matriz");
    assert_eq!(head.ok("hub stations")[0]["alerts"], json!(["low_stock"]));

    let report = head.ok("report totals.csv --from 2020-01-01 --to 2099-01-01 --totals");
    assert_eq!([&report["covers"][0]["station"], &report["covers"][1]["station"]], ["Matriz", "obra"]);
    let totals = fs::read_to_string(head.path("totals.csv")).unwrap();
    assert!(
        ["Geral;;;2;2;0;2", "Técnico;chefia;;2;", "Posto;obra;"].iter().all(|row| totals.contains(row)),
        "{totals}"
    );
}
