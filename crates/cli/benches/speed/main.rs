//! `cargo xtask bench`: the release build beside its peers, in one run. Other arguments choose groups by name.

// A benchmark that cannot set itself up has nothing to report.
#![allow(clippy::unwrap_used)]

mod crlvs;
mod files;
mod hub;
#[cfg(unix)]
mod idle;
mod network;
mod papers;
mod past;
mod pouch;
#[cfg(unix)]
mod prepare;
#[cfg(unix)]
mod rig;
mod scale;
mod sending;
#[cfg(unix)]
mod trays;
mod window;

use std::{
    path::Path,
    process::{Child, Command, ExitCode, Stdio},
    time::Instant,
};

use serde::{Deserialize, Serialize};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

/// A server that ends with its group.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = Command::new("kill").args(["-INT", &self.0.id().to_string()]).status();
        let _ = self.0.wait();
    }
}

#[derive(Serialize, Deserialize)]
struct Row {
    work: String,
    measured: f64,
    /// What it is set against: a peer, a limit, or the same work on less data.
    against: f64,
    unit: String,
    target: String,
    met: bool,
}

impl Row {
    fn at_most(work: &str, measured: f64, against: f64, unit: &str, ratio: f64) -> Self {
        Self {
            work: work.to_owned(),
            measured,
            against,
            unit: unit.to_owned(),
            target: format!("≤ {ratio}"),
            met: measured <= against * ratio,
        }
    }

    fn at_least(work: &str, measured: f64, against: f64, unit: &str, ratio: f64) -> Self {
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

/// The figures to be compared are taken in turns, since a shared machine's speed drifts from minute to minute.
fn percentiles<const N: usize>(share: f64, rounds: usize, round: impl FnMut() -> [f64; N]) -> [f64; N] {
    let rounds: Vec<_> = std::iter::repeat_with(round).take(rounds).collect();
    std::array::from_fn(|figure| {
        let mut values: Vec<_> = rounds.iter().map(|round| round[figure]).collect();
        values.sort_by(f64::total_cmp);
        values[((values.len() - 1) as f64 * share).round() as usize]
    })
}

fn medians<const N: usize>(rounds: usize, round: impl FnMut() -> [f64; N]) -> [f64; N] {
    percentiles(0.5, rounds, round)
}

fn output(folder: &Path, program: &str, arguments: &str) -> String {
    let output = Command::new(program).args(arguments.split(' ')).current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{program} {arguments}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn ivce(folder: &Path, arguments: &str) -> String {
    output(folder, env!("CARGO_BIN_EXE_ivce"), arguments)
}

/// For a command that may exit with 1. Gives its standard output.
fn try_ivce(folder: &Path, arguments: &str) -> Vec<u8> {
    Command::new(env!("CARGO_BIN_EXE_ivce")).args(arguments.split(' ')).current_dir(folder).output().unwrap().stdout
}

fn python(folder: &Path, script: &str, arguments: &str) -> String {
    output(folder, "/usr/bin/python3", &format!("{ROOT}/tests/peers/{script} {arguments}"))
}

/// The seconds that a Python peer reports, which leave out its start.
fn peer(folder: &Path, arguments: &str) -> f64 {
    python(folder, "speed.py", arguments).trim().parse().unwrap()
}

const ON_A_SCREEN: &[&str] = &["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1400x800x24"];
/// The console asks this of WebKit by itself, and the empty window must be drawn the same way.
const WITHOUT_GPU: &[&str] = &["WEBKIT_DISABLE_COMPOSITING_MODE=1"];

/// Its name, the variables and commands that it runs under, and the work.
type Group = (&'static str, &'static [&'static [&'static str]], fn(&Path) -> Vec<Row>);

const GROUPS: &[Group] = &[
    ("envelope", &[], sending::envelope),
    ("drain", &[], sending::drain),
    #[cfg(unix)]
    ("prepare", &[prepare::ACCOUNT, rig::ISOLATED], prepare::prepare),
    #[cfg(unix)]
    ("m100", &[prepare::ACCOUNT, rig::ISOLATED], trays::on_an_m100),
    #[cfg(unix)]
    ("mercury", &[prepare::ACCOUNT, rig::ISOLATED], trays::on_a_mercury),
    ("return", &[], sending::link_returns),
    ("tag", &[ON_A_SCREEN], window::tag_to_screen),
    ("start", &[WITHOUT_GPU, ON_A_SCREEN], window::start_small),
    ("scale", &[WITHOUT_GPU, ON_A_SCREEN], scale::stations),
    #[cfg(unix)]
    ("idle", &[rig::ISOLATED, ON_A_SCREEN], idle::idle),
    ("memory", &[], window::memory),
    ("crlv", &[], crlvs::speed),
    ("pictures", &[], crlvs::pictures),
    ("fleet", &[], files::fleet),
    ("papers", &[], papers::papers),
    ("pouch", &[], pouch::month),
    ("hub", &[ON_A_SCREEN], hub::hub),
];

/// In a process and a folder of its own, so that no group's threads or memory weigh on the next.
fn run_apart((name, under, _): &Group) -> Vec<Row> {
    let (folder, words) = (tempfile::tempdir().unwrap(), under.concat());
    let mut command = Command::new("env");
    command.args(words).arg(std::env::current_exe().unwrap()).args(["--in", &folder.path().to_string_lossy(), name]);
    assert!(command.stdout(Stdio::null()).status().unwrap().success(), "the group {name} failed");
    serde_json::from_slice(&std::fs::read(folder.path().join("rows.json")).unwrap()).unwrap()
}

fn main() -> ExitCode {
    station::serve_if_worker();
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let group = |name: &String| {
        GROUPS.iter().find(|group| group.0 == name).unwrap_or_else(|| panic!("there is no group {name}"))
    };
    if let [flag, folder, name] = &arguments[..]
        && flag == "--in"
    {
        let rows = group(name).2(Path::new(folder));
        for Row { work, measured, against, unit, target, met } in &rows {
            let (ratio, verdict) = (measured / against, if *met { "met" } else { "MISSED" });
            eprintln!(
                "{work}: {measured:.2} against {against:.2} {unit}; ratio {ratio:.2}, target {target}, {verdict}"
            );
        }
        std::fs::write(Path::new(folder).join("rows.json"), serde_json::json!(rows).to_string()).unwrap();
        return ExitCode::SUCCESS;
    }
    let chosen: Vec<_> = arguments.iter().filter(|argument| !argument.starts_with("--")).map(group).collect();
    let groups = if chosen.is_empty() { GROUPS.iter().collect() } else { chosen };
    let rows: Vec<_> = groups.into_iter().flat_map(run_apart).collect();
    if arguments.iter().any(|flag| flag == "--json") {
        println!("{}", serde_json::json!(rows));
    }
    if rows.iter().all(|row| row.met) { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
