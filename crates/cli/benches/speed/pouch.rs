//! A site's month, in a pouch each way, each by a new `ivce` in Treinamento.

use std::{fs, ops::Range, path::Path};

use domain::Environment;
use serde_json::{Value, json};
use station::{
    Folder,
    command::BindTag,
    usecases::{
        bench::tend::Typed,
        install::{bind::Confirmed, tag_source::TagSource},
    },
};
use training::Console;

use crate::{Row, ivce, medians, past, python, seconds, sending::tid};

const A_MONTH: u64 = 3000;

/// Gives a site ready tags, which the back office of the station that sends for it has granted.
pub fn stock(folder: &Path, site: &str, sender: &str, numbers: Range<u64>) -> Vec<String> {
    let tags: Vec<_> = numbers.map(|number| (tid(number + (1 << 30)), format!("B1D1{number:020X}"))).collect();
    let mut office = rusqlite::Connection::open(folder.join(sender).join("treinamento.sandbox.db")).unwrap();
    let granting = office.transaction().unwrap();
    for (tid, identifier) in &tags {
        granting.execute("INSERT INTO tags (tid, ivce, granted_at) VALUES (?1, ?2, 0)", (tid, identifier)).unwrap();
    }
    granting.commit().unwrap();
    let ready = |(tid, identifier): &_| json!({"tid": tid, "identifier": identifier, "image": null, "carried": {"identifier": identifier}});
    let ready: Vec<_> = tags.iter().map(ready).collect();
    let list = json!({"format": "ivce-ready-tags/1", "id": tags[0].0, "environment": "treinamento", "tags": ready});
    fs::write(folder.join("tags.json"), list.to_string()).unwrap();
    ivce(folder, &format!("--data {site} tag import tags.json"));
    tags.into_iter().map(|(tid, _)| tid).collect()
}

pub fn fit(site: &Path, tids: &[String], trucks: impl Iterator<Item = domain::VehicleForm>) {
    let site = Console::open(Folder::locate(Some(site.to_owned())).unwrap(), Environment::Treinamento).unwrap();
    for (tid, form) in tids.iter().zip(trucks) {
        let tag = TagSource::Keyboard { tag: Typed { id: tid.clone(), again: tid.clone() }, vouched: false };
        site.station.call(BindTag { tag, confirmed: Confirmed { form, ..Confirmed::default() } }).unwrap();
    }
}

pub fn month(folder: &Path) -> Vec<Row> {
    let run = |line: &str| -> Value {
        serde_json::from_str(&ivce(folder, &format!("--json --force --data {line}"))).unwrap()
    };
    for (from, to) in [("site", "head"), ("head", "site")] {
        run(&format!("{from} station card card.json"));
        run(&format!("{to} station trust card.json --name {from}"));
    }
    let (out, back) = (
        ["site pouch send p --to head", "head pouch receive p"],
        ["head pouch send p --to site", "site pouch receive p"],
    );
    let (mut trucks, mut tids) = (past::trucks(0), Vec::new());
    let [written, taken, answered, learnt] = medians(3, || {
        let first = tids.len() as u64;
        tids.extend(stock(folder, "site", "head", first..first + A_MONTH));
        fit(&folder.join("site"), &tids[first as usize..], &mut trucks);
        let [written, taken] = out.map(|line| seconds(|| assert_eq!(run(line)["requests"], A_MONTH)));
        run("head queue run");
        let [answered, learnt] = back.map(|line| seconds(|| assert_eq!(run(line)["outcomes"], A_MONTH)));
        [written, taken, answered, learnt]
    });

    // What the last month left to tell is no part of the next figures.
    out.iter().chain(&back).for_each(|line| _ = run(line));
    python(folder, "photos.py", "6 2400");
    let mut tids = tids.iter();
    let [few, many] = [5, 50].map(|trucks| {
        for tid in tids.by_ref().take(trucks) {
            run(&format!("site attach {tid} {}", [0, 1, 2, 3, 4, 5].map(|it| format!("photo{it}.jpg")).join(" ")));
        }
        let peak = |line| python(folder, "peak.py", &format!("{} --force --data {line}", env!("CARGO_BIN_EXE_ivce")));
        let peaks = out.map(|line| peak(line).trim().parse::<f64>().unwrap());
        back.iter().for_each(|line| _ = run(line));
        peaks
    });
    vec![
        Row::at_most("Write a pouch of 3,000 installations", written, 2.0, "s", 1.0),
        Row::at_most("Take it in", taken, 3.0, "s", 1.0),
        Row::at_most("Write its answer", answered, 2.0, "s", 1.0),
        Row::at_most("Take that in", learnt, 3.0, "s", 1.0),
        Row::at_most("Memory to write 300 photos, against 30", many[0], few[0], "MiB", 1.1),
        Row::at_most("Memory to take them in", many[1], few[1], "MiB", 1.1),
    ]
}
