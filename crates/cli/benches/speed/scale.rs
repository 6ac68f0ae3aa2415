//! The command line and the window on a station with 100,000 tags and 1,200,000 events, and on one with a tenth of that.

use std::{collections::BTreeMap, fs, path::Path, time::Duration};

use crate::{Row, ivce, output, past, percentile, seconds, window};

const TAGS: u64 = 100_000;
const QUERIES: [&str; 9] = [
    "status",
    "search ABC",
    "queue list --all --limit 50",
    "queue show 9",
    "tag stock",
    "fleet list",
    "review",
    "figures",
    "receipt 9 receipt.pdf",
];
/// These read everything, so they may take ten times as long.
const SWEEPS: [&str; 2] = ["audit verify", "report all.xlsx --from 2000-01-01 --to 2099-01-01"];

/// Milliseconds by the name of the work. A name that starts with `all` grows with the data.
type Times = BTreeMap<String, f64>;

fn command_line(folder: &Path, tags: u64) -> Times {
    let run = |line: &str| 1000.0 * seconds(|| ivce(folder, &format!("--data {tags} --json {line}")));
    let mut times: Times = QUERIES.map(|line| (format!("ivce {line}"), percentile(0.95, 40, || run(line)))).into();
    let bind = percentile(0.95, 40, || {
        let number = fastrand::u32(..);
        let mut truck = training::truck(number.into());
        // No made-up truck of the past has this form of plate.
        truck.insert(
            "placa".into(),
            format!("Q{}{}{:04}", fastrand::uppercase(), fastrand::uppercase(), number % 10_000),
        );
        fs::write(folder.join("truck.json"), serde_json::json!(truck).to_string()).unwrap();
        run(&format!("tag bind --tid E200{number:08X} --vehicle truck.json"))
    });
    times.insert("ivce tag bind".into(), bind);
    times.extend(SWEEPS.map(|line| (format!("all: ivce {}", line.split(" all").next().unwrap()), run(line))));

    let (sale, list) = offer(folder, tags);
    fs::write(folder.join("lot.txt"), list.join("\n")).unwrap();
    let steps = [format!("receive {sale}"), format!("check {sale} --file lot.txt"), format!("confirm {sale}")];
    times.insert(
        "all: ivce lot receive, check and confirm".into(),
        steps.iter().map(|step| run(&format!("lot {step}"))).sum(),
    );
    times
}

/// A sale of a tenth as many tags as the station has fitted.
fn offer(folder: &Path, tags: u64) -> (String, Vec<String>) {
    let list: Vec<_> = (0..tags / 10).map(|_| format!("E2801190{:016X}", fastrand::u64(..))).collect();
    let office = sandbox::office::Office::open(&folder.join(format!("{tags}/treinamento.sandbox.db")), Duration::ZERO);
    (office.unwrap().offer("treinamento", &list).unwrap(), list)
}

fn in_window(folder: &Path, tags: u64) -> Times {
    let (sale, list) = offer(folder, tags);
    fs::write(folder.join("lot.json"), serde_json::json!({ "sale": sale, "tids": list }).to_string()).unwrap();
    window::script(folder, "scale", &tags.to_string())
}

pub fn queries(folder: &Path) -> Vec<Row> {
    let sizes = [TAGS, TAGS / 10];
    sizes
        .iter()
        .filter(|tags| !folder.join(tags.to_string()).exists())
        .for_each(|tags| past::write(&folder.join(tags.to_string()), 1 << 32..(1 << 32) + tags));
    let mut rows = window::start(folder, &TAGS.to_string());
    // Writing gigabytes is not linear on every disk, so a backup is set against copying the same file.
    let copy = || output(folder, "dd", &format!("if={TAGS}/treinamento.db of=copy.db bs=1M conv=fsync"));
    let (plain, backup) = (seconds(copy), seconds(|| ivce(folder, &format!("--data {TAGS} backup now"))));
    rows.push(Row::at_most("ivce backup now, against dd", backup, plain, "s", 2.0));
    for measure in [command_line, in_window] {
        let [large, small] = sizes.map(|tags| measure(folder, tags));
        for ((work, large), small) in large.into_iter().zip(small.into_values()) {
            let growth =
                |name: &str, ratio| Row::at_most(&format!("{name}, against a tenth"), large, small, "ms", ratio);
            match work.strip_prefix("all: ") {
                Some(sweep) => rows.push(growth(sweep, 12.0)),
                None => rows.extend([
                    Row::at_most(&format!("{work}, 95th percentile"), large, 50.0, "ms", 1.0),
                    growth(&work, 2.0),
                ]),
            }
        }
    }
    rows
}
