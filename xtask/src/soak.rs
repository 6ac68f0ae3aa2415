//! The long checks of the queue and the use cases: simulations, then the real program killed at random moments.

use std::{
    collections::BTreeSet,
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::{
    PRODUCT,
    system::{self, BUILD, WINDOW, install},
};

#[derive(clap::Args)]
pub struct Options {
    #[arg(long, default_value_t = 10_000)]
    schedules: u32,
    /// Sequences of what people do, against the model of the yard
    #[arg(long, default_value_t = 20_000)]
    sequences: u32,
    /// Months of three stations that exchange pouches
    #[arg(long, default_value_t = 3000)]
    months: u32,
    /// Tags in the lot that goes from its order to its cancellation
    #[arg(long, default_value_t = 1000)]
    lot: u32,
    #[arg(long, default_value_t = 1000)]
    kills: u32,
    #[arg(long, default_value_t = 2000)]
    installs: u32,
    /// Kill this build of `ivce`, in place of a new one
    #[arg(long)]
    program: Option<PathBuf>,
    /// Times to ask it to end, between the kills. None of them may leave a doubt
    #[arg(long, default_value_t = if cfg!(unix) { 200 } else { 0 })]
    stops: u32,
}

struct Stopped(Child);

impl Drop for Stopped {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub fn run(options: &Options) -> Result<()> {
    install(&[BUILD, WINDOW])?;
    let simulations = [
        ("IVCE_SCHEDULES", options.schedules, "simulation"),
        ("IVCE_SEQUENCES", options.sequences, "yard -- --nocapture no_sequence"),
        ("IVCE_MONTHS", options.months, "yard no_fate_of_a_pouch"),
        ("IVCE_LOT", options.lot, "cli a_lot_goes_from_order"),
    ];
    for (variable, count, test) in simulations.into_iter().filter(|(_, count, _)| *count > 0) {
        system::run(&format!("cargo test --release {PRODUCT} --test {test}"), &[(variable, &count.to_string())])?;
    }
    if options.program.is_none() {
        system::run(&format!("cargo build --release {PRODUCT} --bin ivce --test cli"), &[])?;
    }
    let program = options.program.clone().unwrap_or_else(|| crate::target_folder().join("release/ivce"));
    kill_again_and_again(&std::path::absolute(program)?, tempfile::tempdir()?.path(), options)
}

fn kill_again_and_again(program: &Path, folder: &Path, options: &Options) -> Result<()> {
    let ivce = |arguments: &str| {
        let mut command = Command::new(program);
        command
            .arg("--json")
            .args(arguments.split(' '))
            .current_dir(folder)
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        command
    };
    let json = |arguments: &str| anyhow::Ok(serde_json::from_slice::<Value>(&ivce(arguments).output()?.stdout)?);
    let mut office = Stopped(ivce("--data office sandbox serve --listen 127.0.0.1:0 --grant-after-ms 0").spawn()?);
    let line = BufReader::new(office.0.stdout.take().context("no output")?)
        .lines()
        .next()
        .context("the sandbox did not start")??;
    let url = serde_json::from_str::<Value>(&line)?["url"].as_str().context("no address")?.to_owned();
    let demo = |installs: u32| format!("demo --installs {installs} --keep . --backoffice {url}");

    let open_where = |is_wanted: &dyn Fn(&Value) -> bool| {
        let list = json("--data data queue list")?;
        let requests = list["requests"].as_array().into_iter().flatten().filter(|request| is_wanted(request));
        anyhow::Ok(requests.filter_map(|request| request["id"].as_u64()).collect::<BTreeSet<_>>())
    };

    // Each run has a few new tags to take all the way, so the kills fall on every stage.
    let (mut kills, mut stops, mut window) = (0, 0, Duration::from_millis(200));
    // The changes that were on the wire at a kill, and how many kills had any.
    let (mut cut, mut hits) = (BTreeSet::new(), 0);
    let mut lived = Duration::ZERO;
    while kills < options.kills {
        let ends = u64::from(options.kills + options.stops);
        let installs = (u64::from(options.installs) * u64::from(kills + stops + 1) / ends) as u32;
        let (mut run, started) = (Stopped(ivce(&demo(installs)).spawn()?), Instant::now());
        let moment = window.mul_f64(fastrand::f64());
        while started.elapsed() < moment && run.0.try_wait()?.is_none() {
            thread::sleep(Duration::from_micros(200));
        }
        let is_stop = u64::from(stops) * u64::from(options.kills) < u64::from(options.stops) * u64::from(kills + 1);
        if run.0.try_wait()?.is_some() {
            window = window.mul_f64(0.9);
            continue;
        } else if is_stop {
            system::command(&format!("kill -TERM {}", run.0.id())).status()?;
            run.0.wait()?;
        }
        drop(run);
        let before = cut.len();
        cut.extend(open_where(&|request| request["state"] == "sending")?);
        if is_stop {
            ensure!(cut.len() == before, "a program that was asked to end left a change on the wire");
            stops += 1;
        } else {
            (kills, hits, lived) = (kills + 1, hits + u32::from(cut.len() > before), lived + moment);
        }
    }

    let tally = json(&demo(options.installs))?;
    let (report, audit) = (json("--data office sandbox report")?, json("--data data audit verify")?);
    let listed = json("--data data queue list --attention")?["total"].clone();
    let life = lived / kills.max(1);
    println!("{stops} stops, and {kills} kills after {life:.0?} on average; {hits} of those cut {} changes", cut.len());
    println!("station: {tally}\nback office: {report}\naudit, with SQLite's integrity check: {audit}");
    let count = |value: &Value| value.as_u64().with_context(|| format!("not a count: {value}"));
    let (bound, in_doubt) = (count(&tally["bound"])?, count(&tally["in_doubt"])?);
    ensure!(report["repeated"] == 0, "the back office received a change twice");
    ensure!(
        bound + in_doubt == u64::from(options.installs) && listed == in_doubt,
        "a job is neither done nor listed as in doubt"
    );
    ensure!((bound..=bound + in_doubt).contains(&count(&report["bound"])?), "station and back office disagree");
    let doubts = open_where(&|request| request["state"] == "in_doubt")?;
    ensure!(doubts == cut, "no lost reply explains {:?}", doubts.symmetric_difference(&cut).collect::<Vec<_>>());
    ensure!(audit["events"].is_number(), "the data file does not verify");
    ensure!(options.kills < 200 || in_doubt > 0, "no kill fell during a send, so nothing was tested");
    Ok(())
}
