//! `cargo xtask bench`: the release build beside its peers, in one run. Other arguments choose groups by name.

// A benchmark that cannot set itself up has nothing to report.
#![allow(clippy::unwrap_used)]

mod files;
mod network;
mod scale;
mod sending;

use std::{
    path::Path,
    process::{Command, ExitCode},
    time::Instant,
};

use serde::Serialize;

#[derive(Serialize)]
struct Row {
    work: String,
    measured: f64,
    /// What it is set against: a peer, a limit, or the same work on less data.
    against: f64,
    unit: &'static str,
    target: String,
    met: bool,
}

impl Row {
    fn at_most(work: &str, measured: f64, against: f64, unit: &'static str, ratio: f64) -> Self {
        Self {
            work: work.to_owned(),
            measured,
            against,
            unit,
            target: format!("≤ {ratio}"),
            met: measured <= against * ratio,
        }
    }

    fn at_least(work: &str, measured: f64, against: f64, unit: &'static str, ratio: f64) -> Self {
        Self {
            target: format!("≥ {ratio}"),
            met: measured >= against * ratio,
            ..Self::at_most(work, measured, against, unit, ratio)
        }
    }
}

fn seconds<T>(work: impl FnOnce() -> T) -> f64 {
    let started = Instant::now();
    work();
    started.elapsed().as_secs_f64()
}

fn percentile(share: f64, runs: usize, mut measure: impl FnMut() -> f64) -> f64 {
    let mut values: Vec<_> = (0..runs).map(|_| measure()).collect();
    values.sort_by(f64::total_cmp);
    values[((runs - 1) as f64 * share).round() as usize]
}

fn median(measure: impl FnMut() -> f64) -> f64 {
    percentile(0.5, 3, measure)
}

fn output(folder: &Path, program: &str, arguments: &str) -> String {
    let output = Command::new(program).args(arguments.split(' ')).current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{program} {arguments}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn ivce(folder: &Path, arguments: &str) -> String {
    output(folder, env!("CARGO_BIN_EXE_ivce"), arguments)
}

/// The seconds that a Python peer reports, which leave out its start.
fn peer(folder: &Path, arguments: &str) -> f64 {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/peers/speed.py");
    output(folder, "/usr/bin/python3", &format!("{script} {arguments}")).trim().parse().unwrap()
}

type Group = fn(&Path) -> Vec<Row>;

fn main() -> ExitCode {
    let groups: [(&str, Group); 7] = [
        ("envelope", sending::envelope),
        ("drain", sending::drain),
        ("prepare", sending::prepare),
        ("return", sending::link_returns),
        ("crlv", files::crlvs),
        ("fleet", files::fleet),
        ("scale", scale::queries),
    ];
    let (flags, chosen): (Vec<_>, Vec<_>) = std::env::args().skip(1).partition(|argument| argument.starts_with("--"));
    let mut rows = Vec::new();
    for (_, group) in groups.iter().filter(|(name, _)| chosen.is_empty() || chosen.iter().any(|wanted| wanted == name))
    {
        for row in group(tempfile::tempdir().unwrap().path()) {
            let Row { work, measured, against, unit, target, met } = &row;
            let (ratio, verdict) = (measured / against, if *met { "met" } else { "MISSED" });
            eprintln!(
                "{work}: {measured:.2} against {against:.2} {unit}; ratio {ratio:.2}, target {target}, {verdict}"
            );
            rows.push(row);
        }
    }
    if flags.iter().any(|flag| flag == "--json") {
        println!("{}", serde_json::json!(rows));
    }
    if rows.iter().all(|row| row.met) { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
