//! Profiles, health and the month, over a hub.

use std::{collections::BTreeMap, fs};

use jiff::{Timestamp, civil::Date, tz::TimeZone};
use serde_json::{Value, json};
use training::truck;

use super::{Hub, Post, each, text};
use crate::{
    linux::rig::{PYTHON, isolated, library, must, serve},
    support::{
        Desk, IVCE, back_up_to, company, grant,
        paired::{carry, keyless, paired},
        shop,
    },
};

fn branch(address: &str) -> Desk {
    let desk = Desk::new();
    desk.in_production(address);
    desk.use_key(&company());
    desk
}

#[test]
fn only_a_supervising_station_publishes_and_a_disabled_person_is_out_after_one_exchange() {
    isolated(|admin| {
        let hub = Hub::start(admin, "producao");
        let [head, north, south] =
            ["matriz --access supervision", "norte", "sul"].map(|name| hub.with_member(keyless(), name));
        for post in [&head, &north] {
            post.ok("user add bia");
        }
        assert_eq!(south.refusal("profile publish"), "hub-not-supervising");
        assert_eq!(south.sql("INSERT INTO profiles (version, text) VALUES (now(), '')"), "ERROR:  42501");
        head.ok("profile publish");
        assert_eq!(south.sql("UPDATE profiles SET text = '' RETURNING 1"), "");
        assert_eq!(north.ok("profile follow matriz")["version"], head.ok("profile show")["version"]);
        hub.sql("CREATE TABLE earlier AS TABLE profiles");
        north.ok("--user bia tag stock");

        head.ok("user disable bia");
        for post in [&head, &north] {
            post.ok("hub sync");
        }
        assert_eq!(north.refusal("--user bia tag stock"), "sign-in-failed");
        let version = north.ok("profile show")["version"].clone();
        hub.sql("UPDATE profiles SET (version, text) = (now() + interval '1 day', (SELECT text FROM earlier))");
        north.ok("hub sync");
        assert_eq!(north.ok("profile show")["version"], version, "an older profile was replayed");
    });
}

#[test]
fn the_unconfirmed_work_of_a_silent_or_a_revoked_station_is_listed_until_it_is_written_off() {
    isolated(|admin| {
        let (hub, (desk, server)) = (Hub::start(admin, "producao"), shop());
        let head = hub.with_member(desk, "matriz --access supervision");
        let north = hub.with_member(branch(&server.url()), "norte");
        north.ok("backup now");
        let id = north.queue_binding(1);
        north.ok(&format!("queue acknowledge {id}"));
        north.ok("hub sync");
        let named = |list: Value| list.as_array().unwrap().iter().find(|it| it["name"] == "norte").unwrap().clone();
        let health = named(head.ok("hub stations"))["health"].clone();
        assert_eq!(health["program"], env!("CARGO_PKG_VERSION"));
        assert!(
            ["certificate_until", "backed_up_at", "oldest_unsent"].iter().all(|key| health[key].is_string()),
            "{health}"
        );
        assert_eq!(head.ok("review")["items"], json!([]));

        hub.sql("UPDATE stations SET heard_at = now() - interval '5 days' WHERE name = 'norte'");
        let review = head.ok("review");
        assert_eq!(each(&review["items"], "/concern"), ["stranded"]);
        assert_eq!(named(review["stations"].clone())["alerts"], json!(["silent", "low_stock"]));
        assert_eq!(head.refusal(&format!("queue write-off {id} --station norte --reason Sumiu")), "request-moved-on");

        hub.admin.ok("hub revoke norte");
        let item = head.ok("review")["items"][0].clone();
        assert_eq!((&item["concern"], &item["actions"]), (&json!("stranded"), &json!(["write_off"])));
        head.ok("hub sync");
        head.write("truck.json", json!(truck(1)).to_string());
        assert_eq!(head.run("tag bind --tid E20000000001 --vehicle truck.json").0, 1);
        let bench = hub.with_member(keyless(), "sul");
        assert_eq!(bench.sql(&format!("SELECT write_off('norte #2', {id}, '', '')")), "ERROR:  42501");

        head.ok(&format!("queue write-off {id} --station norte~#2 --reason Roubado"));
        assert_eq!(head.ok("review")["items"], json!([]));
        head.ok("hub sync");
        head.queue_binding(1);
        head.ok("queue run");
        assert_eq!(head.sql("SELECT shop, state FROM ivce_reports.installations"), "matriz|done");
    });
}

#[test]
fn a_site_that_deals_in_files_with_another_member_is_watched_and_covered() {
    isolated(|admin| {
        let hub = Hub::start(admin, "producao");
        let (desk, site, _server) = paired();
        let [head, north] =
            [(keyless(), "sede --access supervision"), (desk, "norte")].map(|(desk, name)| hub.with_member(desk, name));
        site.queue_binding(1);
        carry(&site, &north, "matriz");
        north.ok("queue run");

        let listed = head.ok("hub stations")[2].clone();
        assert_eq!((&listed["name"], &listed["by_pouch"]), (&json!("obra"), &json!(true)));
        let report = head.ok("report r.csv --from 2020-01-01 --to 2099-01-01 --installations --station obra");
        assert_eq!((&report["count"], &report["covers"][0]["until"]), (&json!(1), &listed["heard_at"]));
        assert!(head.ok("figures --station obra")["days"].to_string().contains("chefia"));
        assert_eq!(head.ok("review")["items"][0]["received_from"], "obra");
    });
}

/// The clock of a back office and of some stations, which is moved through the next month.
struct Calendar {
    office: Desk,
    first: Date,
}

impl Calendar {
    fn new() -> Self {
        let today = Timestamp::now().to_zoned_datetime(TimeZone::system()).date();
        let mut calendar = Self { office: Desk::new(), first: today.last_of_month().tomorrow().unwrap() };
        calendar.office.env = calendar.variables();
        calendar.turn_to(1);
        calendar
    }

    fn variables(&self) -> Vec<(&'static str, String)> {
        let file = self.office.path("offset").display().to_string();
        let switches = ["FAKETIME_NO_CACHE", "FAKETIME_DONT_FAKE_MONOTONIC"].map(|name| (name, "1".to_owned()));
        [("LD_PRELOAD", library("faketime/libfaketimeMT.so.1")), ("FAKETIME_TIMESTAMP_FILE", file)]
            .into_iter()
            .chain(switches)
            .collect()
    }

    fn turn_to(&self, day: i8) {
        let morning = self.first.with().day(day).build().unwrap().at(10, 0, 0, 0);
        let offset = TimeZone::system().to_timestamp(morning).unwrap().duration_since(Timestamp::now());
        self.office.write("offset", format!("+{}", offset.as_secs()));
    }

    fn fit(&self, post: &Post, day: i8, person: &str, tag: u64, number: u64, options: &str) -> Value {
        self.turn_to(day);
        post.write("truck.json", json!(truck(number)).to_string());
        post.ok(&format!("--user {person} tag bind --tid E200{tag:08} --vehicle truck.json {options}"))["id"].clone()
    }
}

#[test]
fn a_month_at_four_stations_has_each_installation_once_on_its_day_and_under_its_technician() {
    isolated(|admin| {
        let (hub, calendar) = (Hub::start(admin, "producao"), Calendar::new());
        let (_office, line) = serve(&calendar.office, IVCE, "--data data --json sandbox serve --listen 127.0.0.1:0");
        grant(&calendar.office.path("data/sandbox.db"), 9);
        let address = text(&serde_json::from_str::<Value>(&line).unwrap()["url"]);
        let member = |mut desk: Desk, name| {
            desk.env = calendar.variables();
            hub.with_member(desk, name)
        };
        let [head, north, south] =
            ["matriz --access supervision", "norte", "sul"].map(|name| member(branch(&address), name));
        let site = member(keyless(), "obra");
        for (post, person) in [(&north, "ana"), (&south, "bia"), (&site, "caio")] {
            post.ok(&format!("user add {person}"));
        }
        north.write("Rodo.csv", format!("Placa\n{}\n", truck(1)["placa"]));
        north.ok("fleet import Rodo.csv");

        // A correction by someone else.
        calendar.fit(&north, 2, "ana", 1, 1, "");
        let refused = calendar.fit(&north, 3, "ana", 2, 2, "--set placa=ZZZ1A11");
        north.run("queue run");
        north.ok(&format!("queue correct {refused} --set placa={}", truck(2)["placa"]));
        north.ok("queue run");

        // A restore that loses one installation, and leaves another in doubt.
        calendar.fit(&south, 4, "bia", 4, 4, "");
        back_up_to(&south, "backup");
        calendar.fit(&south, 5, "bia", 5, 5, "");
        south.ok("queue run");
        south.write("data/producao.db", "ruined");
        south.ok("backup restore backup");
        hub.admin.ok("hub revoke sul");
        let south = hub.with_member(south.desk, "sul");
        south.ok(&format!("queue settle {} --done --reason Telefone", south.open()[0]["id"]));
        south.ok("hub sync");

        // Hand-overs: one that head office corrects, and one whose outcome the site never hears.
        calendar.fit(&site, 6, "caio", 6, 6, "--set placa=ZZZ2B22");
        calendar.fit(&site, 7, "caio", 7, 7, "");
        site.ok("hub sync");
        head.run("queue run");
        head.ok(&format!("queue correct {} --set placa={}", head.open()[0]["id"], truck(6)["placa"]));
        calendar.fit(&head, 8, "chefia", 8, 8, "");
        head.ok("queue run");

        let replacement = calendar.fit(&north, 9, "chefia", 3, 1, "--replace Quebrou");
        north.ok(&format!("queue approve {replacement}"));
        north.ok("queue run");

        let period = format!("--from {} --to {}", calendar.first, calendar.first.last_of_month());
        let report = head.ok(&format!("report month.csv {period} --installations"));
        assert_eq!(each(&report["covers"], "/station"), ["matriz", "norte", "obra", "sul"]);
        let csv = fs::read_to_string(head.path("month.csv")).unwrap();
        let lines: Vec<Vec<_>> = csv.lines().map(|line| line.split(';').collect()).collect();
        let row = |cells: &Vec<&str>| {
            let cell: BTreeMap<_, _> = lines[0].iter().copied().zip(cells.iter().copied()).collect();
            let cells = ["Posto", "Técnico", "Frota", "Nova ou troca", "Situação"].map(|name| cell[name]);
            format!("{} {} {}", &cell["Tag (TID)"][11..], &cell["Instalada em"][..2], cells.join("|"))
        };
        let expected = [
            "1 02 norte|ana|Rodo|Nova|Cancelada",
            "2 03 norte|ana||Nova|Vinculada",
            "4 04 sul|bia||Nova|Vinculada",
            "5 05 sul|bia||Nova|Vinculada",
            "6 06 obra|caio||Nova|Vinculada",
            "7 07 obra|caio||Nova|Vinculada",
            "8 08 matriz|chefia||Nova|Vinculada",
            "3 09 norte|chefia|Rodo|Troca|Vinculada",
        ];
        assert_eq!(lines[1..].iter().map(row).collect::<Vec<_>>(), expected);
        let by_shop = "SELECT shop, count(*), count(replaces) FROM ivce_reports.installations GROUP BY 1 ORDER BY 1";
        assert_eq!(head.sql(by_shop), "matriz|1|0\nnorte|3|1\nobra|2|0\nsul|2|0");
        site.ok("hub sync");
        assert_eq!(head.ok(&format!("report again.csv {period} --installations"))["count"], 8);

        assert_eq!(head.ok(&format!("report month.xlsx {period} --installations --station norte"))["count"], 3);
        let sheets = "import~zipfile;print(zipfile.ZipFile('month.xlsx').read('xl/workbook.xml').decode())";
        assert!(
            ["Totais", "Abrangência"].iter().all(|name| must(&head, PYTHON, &format!("-c {sheets}")).contains(name))
        );
        let days = head.ok(&format!("figures {period} --station obra"))["days"].clone();
        assert_eq!([&days[4]["installations"], &days[5]["installations"]], [&json!([]), &json!([["caio", 1]])]);
        assert_eq!(head.refusal("figures --station nenhum"), "station-unknown");
        assert_eq!(head.refusal("figures --from 2020-01-01"), "period-too-long");
        assert_eq!(
            each(&north.ok(&format!("report own.csv {period} --installations"))["covers"], "/station"),
            ["norte"]
        );

        drop(hub);
        let (status, alone) = head.run(&format!("report alone.csv {period} --installations"));
        assert_eq!((status, &alone["partial"]["code"]), (1, &json!("hub-unreachable")));
    });
}
