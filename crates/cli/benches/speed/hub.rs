//! A hub of 200 stations and 5,000,000 events: one real journal, copied in SQL with other tags and vehicles.

use std::{
    path::Path,
    process::{Command, Stdio},
    thread,
    time::Duration,
};

use serde_json::Value;

use crate::{ROOT, Row, Running, medians, past, percentiles, pouch, seconds, window};

const EVENTS_A_STATION: u64 = 25_000;
const A_MONTH: u64 = 15_000;

fn sql(folder: &Path, port: u16, statements: &str) -> String {
    let mut psql = Command::new("psql");
    psql.args(["-XAtq", "--username=postgres", "hub", &format!("--port={port}"), "--host"])
        .arg(folder.join("postgres"));
    let output = psql.env("PGOPTIONS", "-c search_path=ivce").args(["-c", statements]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}

pub fn hub(folder: &Path) -> Vec<Row> {
    let port = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let mut server = Command::new(format!("{ROOT}/tests/peers/postgres.sh"));
    let _server = Running(
        server
            .arg(folder.join("postgres"))
            .arg(port.to_string())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap(),
    );
    let is_up = || {
        Command::new("pg_isready").args(["-q", "-h", "127.0.0.1", "-p", &port.to_string()]).status().unwrap().success()
    };
    while !is_up() {
        thread::sleep(Duration::from_millis(100));
    }
    let sql = |statements: &str| sql(folder, port, statements);
    let command = |password: &str, line: &str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ivce"));
        command.envs(["IVCE_HUB_PASSWORD", "IVCE_HUB_ADMIN_PASSWORD"].map(|name| (name, password)));
        command.env("IVCE_HUB_ADMIN", format!("postgres://admin@127.0.0.1:{port}/hub"));
        command.arg("--json").args(line.split(' ')).current_dir(folder);
        command
    };
    let ivce = |password: &str, line: &str| {
        let output = command(password, line).output().unwrap();
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        serde_json::from_slice::<Value>(&output.stdout).unwrap()
    };
    let join = |name: &str, access: &str| {
        let credential = ivce("admin", &format!("hub enrol {name} --access {access}"));
        let [role, password] = ["role", "password"].map(|key| credential[key].as_str().unwrap().to_owned());
        ivce(&password, &format!("--data {name} environment treinamento"));
        ivce(&password, &format!("--data {name} hub join postgres://{role}@127.0.0.1:{port}/hub"));
        password
    };
    ivce("admin", "hub init treinamento");
    past::write(&folder.join("model"), 0..EVENTS_A_STATION.div_ceil(past::EVENTS_A_TAG));
    let [_, supervisor, away] =
        [("model", "bench"), ("matriz", "supervision"), ("away", "bench")].map(|(name, access)| join(name, access));
    sql(include_str!("hub.sql"));
    sql("VACUUM ANALYZE");
    sql("CHECKPOINT");
    assert!(sql("SELECT count(*) FROM events").parse::<u64>().unwrap() >= 5_000_000);

    let mut rows = Vec::new();
    ivce(&supervisor, "--data matriz hub sync");
    std::fs::write(folder.join("password"), &supervisor).unwrap();
    for (work, time) in window::script(folder, "hub", "matriz") {
        rows.push(Row::at_most(&work, time, if work.contains("charts") { 1000.0 } else { 200.0 }, "ms", 1.0));
    }
    let print = || assert_eq!(ivce(&supervisor, "--data matriz review")["items"].as_array().unwrap().len(), 10_000);
    let [list] = medians(5, || [seconds(print)]);
    rows.push(Row::at_most("ivce review, printing all 10,000", list, 1.0, "s", 1.0));

    // Two hundred stations fit 20,000 trucks a day.
    let today = jiff::Timestamp::now().to_zoned_datetime(jiff::tz::TimeZone::system()).date();
    let [from, to] = [6, 2].map(|ago| today - jiff::Span::new().days(ago));
    for ending in ["xlsx", "csv"] {
        let line = format!("--data matriz --force report month.{ending} --from {from} --to {to} --installations");
        let [time] = medians(3, || [seconds(|| assert_eq!(ivce(&supervisor, &line)["count"], 100_000))]);
        rows.push(Row::at_most(&format!("A month of 100,000 installations, as {ending}"), time, 5.0, "s", 1.0));
    }

    // It has missed as long a month of each other station's tags.
    let month_of_tags = A_MONTH / past::EVENTS_A_TAG;
    sql(&format!(
        "SET session_replication_role = replica; CREATE TABLE later AS SELECT * FROM tags WHERE head > {}; DELETE FROM tags USING later
         WHERE (tags.tid, tags.station) = (later.tid, later.station)",
        EVENTS_A_STATION - A_MONTH + past::EVENTS_A_TAG
    ));
    ivce(&away, "--data away hub sync");
    past::write(&folder.join("away"), 1 << 20..(1 << 20) + month_of_tags);
    sql(
        "SET session_replication_role = replica; UPDATE later SET stamp = nextval('stamps'); INSERT INTO tags TABLE later",
    );
    sql("VACUUM ANALYZE tags");
    sql("CHECKPOINT");
    let mut moved = Value::Null;
    let time = seconds(|| moved = ivce(&away, "--data away hub sync"));
    let work = format!("A month offline: send {} events, and learn of {} tags", moved["events"], moved["tags"]);
    rows.push(Row::at_most(&work, time, 10.0, "s", 1.0));

    sql(include_str!("million.sql"));
    ivce(&supervisor, "--data matriz hub sync");
    assert!(sql("SELECT count(DISTINCT tid) FROM tags").parse::<u64>().unwrap() >= 1_000_000);
    let sample = sql(
        "SELECT tid, right(tid, 6), placa, left(placa, 3), renavam, chassi FROM tags WHERE station > 3 ORDER BY random() LIMIT 20",
    );
    let mut texts = sample.split(['|', '\n']);
    let search = |text| assert!(ivce(&supervisor, &format!("--data matriz search {text}"))["elsewhere"][0].is_object());
    let [slow] = percentiles(0.95, 120, || [1000.0 * seconds(|| search(texts.next().unwrap()))]);
    rows.push(Row::at_most("ivce search across 1,000,000 tags, 95th percentile", slow, 100.0, "ms", 1.0));

    ivce(&away, "--data away hub sync");
    ivce(&away, "--data away training offline");
    ivce(&away, "--data away station hand-to matriz");
    let _senders = [(&supervisor, "matriz"), (&away, "away")].map(|(password, name)| {
        Running(command(password, &format!("--data {name} queue run --watch")).stdout(Stdio::null()).spawn().unwrap())
    });
    let mut work = pouch::stock(folder, "away", "matriz", 0..5).into_iter().zip(past::trucks(1 << 40));
    let mut confirm = || {
        let (tid, truck) = work.next().unwrap();
        std::fs::write(folder.join("truck.json"), serde_json::json!(truck).to_string()).unwrap();
        ivce(&away, &format!("--data away tag bind --tid {tid} --vehicle truck.json"));
        while ivce(&away, &format!("--data away tag show {tid}"))["state"] == "fitted" {
            thread::sleep(Duration::from_millis(50));
        }
        assert_eq!(ivce(&away, &format!("--data away tag show {tid}"))["state"], "bound");
    };
    let [time] = medians(5, || [seconds(&mut confirm)]);
    rows.push(Row::at_most(
        "A binding that is handed over through the hub, until it is confirmed",
        time,
        5.0,
        "s",
        1.0,
    ));
    rows
}
