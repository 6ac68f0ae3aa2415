//! Signing and sending, against the limits that RSA, the card and the link set.

use std::{
    path::Path,
    sync::{Arc, atomic::Ordering},
    thread,
    time::Duration,
};

use backoffice::{Contract, Identity};
use domain::{Values, Vehicle, tag::State};
use sandbox::certificates::Credential;
use station::{
    Folder, Policy, Station,
    command::*,
    usecases::{
        bench::tend::Typed,
        install::{bind::Confirmed, tag_source::TagSource},
    },
};
use training::{Console, truck};

use crate::{ROOT, Row, medians, network, output, peer, seconds};

pub const CARD: Duration = Duration::from_millis(185);
pub const ROUND_TRIP: Duration = Duration::from_millis(300);

pub fn credential() -> Credential {
    Credential::authority().unwrap().company("POSTO EXEMPLO LTDA", "11222333000181", 30).unwrap()
}

pub fn identity() -> Identity {
    let key = signer::FileKey::from_bytes(&credential().to_pem().unwrap(), "").unwrap();
    Identity::new(Arc::new(key), "1001").unwrap()
}

/// Scattered, as the serial numbers of real chips may be, which is the harder case for an index.
pub fn tid(number: u64) -> String {
    format!("E2801105{:016X}", fastrand::Rng::with_seed(number).u64(..))
}

pub fn binding(number: u64) -> Values {
    let mut values = Vehicle::read(&truck(number)).0.values();
    values.extend([("tid".into(), tid(number)), ("time".into(), "2027-01-04T10:00:00Z".into())]);
    values
}

/// A new one, in place of any earlier.
fn console(folder: &Path, address: &str) -> Console {
    let data = folder.join("data");
    let _ = std::fs::remove_dir_all(&data);
    Console::training(Folder::locate(Some(data)).unwrap(), Duration::ZERO, Some(format!("http://{address}/"))).unwrap()
}

fn queue_bindings(console: &Console, count: usize) {
    let bind = |number: &u64| {
        let id = tid(*number);
        let tag = TagSource::Keyboard { tag: Typed { again: id.clone(), id }, vouched: true };
        let binding = BindTag { tag, confirmed: Confirmed { form: truck(*number), ..Confirmed::default() } };
        // Two made-up trucks can share a plate.
        console.station.call(binding).is_ok()
    };
    (0..count as u64 * 2).filter(bind).nth(count - 1).unwrap();
}

pub fn wait_until(station: &Station, state: State, count: usize) {
    while station.call(GetStock {}).unwrap().by_state.get(&state) != Some(&(count as i64)) {
        thread::sleep(Duration::from_millis(10));
    }
}

pub fn envelope(folder: &Path) -> Vec<Row> {
    let (contract, identity) = (Contract::shipped().unwrap(), identity());
    let all: Vec<_> = (0..3000).map(binding).collect();
    let sign = |values: &Values| drop(contract.envelope("vinculaIVCe", values.clone(), &identity).unwrap());
    let openssl = || {
        let report = output(folder, "openssl", "speed -mr -seconds 1 rsa2048");
        report.lines().find(|line| line.starts_with("+F2:")).unwrap().split(':').nth(3).unwrap().parse().unwrap()
    };
    let [ours, limit] = medians(5, || [all.len() as f64 / seconds(|| all.iter().for_each(sign)), openssl()]);
    vec![Row::at_least("Envelopes on one core, against openssl speed", ours, limit, "a second", 0.8)]
}

pub fn drain(folder: &Path) -> Vec<Row> {
    const COUNT: usize = 10_000;
    let (server, credential) = (network::agreeable_server(), credential());
    station::log::start(&Folder::locate(Some(folder.to_owned())).unwrap());
    let ours = || {
        let console = console(folder, &server);
        queue_bindings(&console, COUNT);
        let mut duties = None;
        seconds(|| {
            duties = Some(console.station.start_duties(Policy::default()));
            wait_until(&console.station, State::Bound, COUNT);
        })
    };
    let jobs: Vec<_> = (0..COUNT as u64).map(binding).collect();
    std::fs::write(folder.join("jobs.json"), serde_json::json!(jobs).to_string()).unwrap();
    std::fs::write(folder.join("key.pem"), credential.to_pem().unwrap()).unwrap();
    std::fs::write(folder.join("key.pfx"), credential.to_pfx("x").unwrap()).unwrap();
    let java = format!(
        "-cp /usr/share/java/sqlite-jdbc.jar {ROOT}/tests/peers/Drain.java {server} {ROOT}/xsd/BackofficeBrasilIdIVCe.xsd"
    );
    let [python, ours, java] = medians(5, || {
        [peer(folder, &format!("drain {server}")), ours(), output(folder, "java", &java).trim().parse().unwrap()]
    });
    let row = |(name, theirs)| {
        Row::at_most(&format!("Drain 10,000 bindings, against threaded {name}"), ours, theirs, "s", 0.5)
    };
    [("Python", python), ("Java", java)].map(row).into()
}

pub fn link_returns(folder: &Path) -> Vec<Row> {
    const COUNT: usize = 200;
    let (address, up) = network::slow_link(network::agreeable_server(), ROUND_TRIP);
    up.store(false, Ordering::Relaxed);
    let console = console(folder, &address);
    queue_bindings(&console, COUNT);
    let _duties = console.station.start_duties(Policy::default());
    while console.signatures().unwrap() < COUNT as u32 {
        thread::sleep(Duration::from_millis(10));
    }
    console.slow_down_key(CARD).unwrap();
    up.store(true, Ordering::Relaxed);
    let ours = seconds(|| wait_until(&console.station, State::Bound, COUNT));
    // No client that signs and sends one by one can beat this.
    let serial = ((CARD + ROUND_TRIP) * COUNT as u32).as_secs_f64();
    vec![
        Row::at_most(
            "Signatures in all for 200 bindings queued offline",
            console.signatures().unwrap().into(),
            COUNT as f64,
            "signatures",
            1.0,
        ),
        Row::at_most("Send them when the link returns, against one by one", ours, serial, "s", 0.2),
    ]
}
