//! What should answer at once, each time by a new `ivce`.

use std::{fs, path::Path};

use crate::{
    ivce, percentiles,
    scale::{Times, inputs::Inputs},
    seconds,
};

const RUNS: usize = 40;
/// A word in capitals stands for another value on each run.
const LINES: [&str; 33] = [
    "status",
    "search START",
    "queue list --all --limit 50",
    "queue list --attention --limit 50",
    "queue list --find START --limit 50",
    "queue list --find FLEET --limit 50",
    "queue show 9",
    "tag stock",
    "tag list --state bound --limit 50",
    "tag show TID",
    "lot list",
    "doctor",
    "fleet list",
    "fleet edit FLEET PLATE --set telefone=11987654321",
    "fleet skip FLEET PLATE --reason Viagem",
    "review --find START",
    "figures",
    "figures --from MONTH_AGO --to YESTERDAY",
    "receipt 9 receipt.pdf",
    "receipt 9 receipt.pdf --paper roll",
    "attach TID --note Conferida",
    "attach --missing",
    "dossier TID dossier.pdf",
    "report day.xlsx --from YESTERDAY --to YESTERDAY",
    "report day.xlsx --from YESTERDAY --to YESTERDAY --installations",
    "report day.xlsx --from YESTERDAY --to YESTERDAY --totals",
    "backup list",
    "station list",
    "hub stations",
    "profile show",
    "crlv-key list",
    "tag bind --tid BLANK --vehicle truck.json",
    "tag cancel TID --reason teste",
];

/// No made-up truck of the past has this form of plate.
fn write_new_truck(folder: &Path) {
    let mut truck = training::truck(fastrand::u32(..).into());
    let plate = format!("Q{}{}{:04}", fastrand::uppercase(), fastrand::uppercase(), fastrand::u32(..10_000));
    truck.insert("placa".into(), plate);
    fs::write(folder.join("truck.json"), serde_json::json!(truck).to_string()).unwrap();
}

fn filled(line: &str, inputs: &Inputs, run: usize) -> String {
    let days_ago = |days| (jiff::ZonedDateTime::now().date() - jiff::Span::new().days(days)).to_string();
    let word = |word: &str| match word {
        "START" => inputs.plates[run][..3].to_owned(),
        "PLATE" => inputs.plates[run].clone(),
        "FLEET" => inputs.fleet.clone(),
        "TID" => inputs.tids[run].clone(),
        "BLANK" => format!("E200{:08X}", fastrand::u32(..)),
        "YESTERDAY" => days_ago(1),
        "MONTH_AGO" => days_ago(30),
        word => word.to_owned(),
    };
    line.split(' ').map(word).collect::<Vec<_>>().join(" ")
}

pub fn command_line(folder: &Path, inputs: &[Inputs; 2]) -> Times {
    let often = |line: &str| {
        let mut runs = 0..;
        percentiles(0.95, RUNS, || {
            let run = runs.next().unwrap();
            inputs.each_ref().map(|inputs| {
                write_new_truck(folder);
                let line = format!("--data {} --json --force {}", inputs.station, filled(line, inputs, run));
                1000.0 * seconds(|| ivce(folder, &line))
            })
        })
    };
    LINES.map(|line| (format!("ivce {line}"), often(line))).into()
}
