//! The long jobs, once each, by a new `ivce`. `tests/window/speed.js` does the same in the window.

use std::{collections::BTreeMap, fs, path::Path};

use serde_json::Value;

use crate::{ivce, scale::inputs::Inputs, seconds, try_ivce};

const ALWAYS: &str = "--from 2000-01-01 --to 2099-01-01";

/// Gives milliseconds by the name of the job.
pub fn command_line(folder: &Path, inputs: &Inputs) -> BTreeMap<String, f64> {
    let Inputs { station, fleet, list, crew_sheet, site, pouch, sale, lot, owner, .. } = inputs;
    let run = |line: &str| ivce(folder, &format!("--data {station} --json --force {line}"));
    let mut times = BTreeMap::new();
    let mut time = |job: &str, line: &str| {
        let mut answer = String::new();
        *times.entry(format!("ivce: {job}")).or_default() += 1000.0 * seconds(|| answer = run(line));
        serde_json::from_str::<Value>(&answer).unwrap()
    };

    time("import a fleet", &format!("fleet import {list} --name {fleet}"));
    let crew = time("import a crew's sheet", &format!("fleet import {crew_sheet} --name {fleet} --fitted"));
    assert_eq!(crew["installations"], lot.len() / 2);
    time("closing list, as PDF", &format!("fleet report {fleet} closing.pdf"));
    time("closing list, as xlsx", &format!("fleet report {fleet} closing.xlsx"));

    fs::write(folder.join("lot.txt"), lot.join("\n")).unwrap();
    for step in [format!("receive {sale}"), format!("check {sale} --file lot.txt"), format!("confirm {sale}")] {
        time("receive, check and confirm a lot", &format!("lot {step}"));
    }

    assert_eq!(time("take a pouch in", &format!("pouch receive {pouch}"))["requests"], lot.len() / 2);
    // It exits with 1, since the crew's installations wait for approval.
    try_ivce(folder, &format!("--data {station} queue run"));
    assert_eq!(time("answer the pouch", &format!("pouch send answer.malote --to {site}"))["outcomes"], lot.len() / 2);

    time("report of every request", &format!("report all.xlsx {ALWAYS}"));
    time("report of every installation", &format!("report all.xlsx {ALWAYS} --installations"));
    time("audit", "audit verify");
    let backup = time("backup, with the weekly audit", "backup now");
    time("erase an owner", &format!("erase-owner {owner} --reason pedido"));
    let restored = time("restore", &format!("backup restore {}", backup["path"].as_str().unwrap()));
    fs::remove_file(folder.join(restored["replaced"].as_str().unwrap())).unwrap();
    times
}
