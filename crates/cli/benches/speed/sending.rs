//! Signing and sending, against the limits that RSA, the card and the link set.

use std::{
    path::Path,
    sync::{Arc, atomic::Ordering},
    thread,
    time::Duration,
};

use backoffice::{Contract, Identity};
use domain::{Values, Vehicle, tag::State};
use sandbox::{
    certificates::Credential,
    office::{Office, Server},
};
use station::{
    Duties, Folder, Policy,
    command::*,
    install::{TagSource, Typed},
};
use training::{Console, Control, truck};

use crate::{ROOT, Row, median, network, output, peer, percentile, seconds};

const CARD: Duration = Duration::from_millis(185);
const ROUND_TRIP: Duration = Duration::from_millis(300);
const GRANT: Duration = Duration::from_secs(5);

pub fn credential() -> Credential {
    Credential::authority().unwrap().company("POSTO EXEMPLO LTDA", "11222333000181", 30).unwrap()
}

pub fn binding(number: u64) -> Values {
    let mut values = Vehicle::read(&truck(number)).0.values();
    values.extend([("tid".into(), format!("E200{number:08}")), ("time".into(), "2027-01-04T10:00:00Z".into())]);
    values
}

fn console(folder: &Path, address: &str) -> Console {
    let data = tempfile::tempdir_in(folder).unwrap().keep();
    Console::training(Folder::locate(Some(data)).unwrap(), Duration::ZERO, Some(format!("http://{address}/"))).unwrap()
}

fn queue_bindings(console: &Console, count: usize) {
    let bind = |number: &u64| {
        let id = format!("E200{number:08}");
        let tag = TagSource::Keyboard(Typed { again: id.clone(), id });
        let binding = BindTag { tag, form: truck(*number), accepted: vec![], undoable: false, replacing: None };
        // Two made-up trucks can share a plate.
        console.station.call(binding).is_ok()
    };
    (0..count as u64 * 2).filter(bind).nth(count - 1).unwrap();
}

fn wait_until(console: &Console, state: State, count: usize) {
    while console.station.call(GetStock {}).unwrap().by_state.get(&state) != Some(&(count as i64)) {
        thread::sleep(Duration::from_millis(25));
    }
}

pub fn envelope(folder: &Path) -> Vec<Row> {
    let key = signer::FileKey::from_bytes(&credential().to_pem().unwrap(), "").unwrap();
    let (contract, identity) = (Contract::shipped().unwrap(), Identity::new(Arc::new(key), "1001").unwrap());
    let all: Vec<_> = (0..3000).map(binding).collect();
    let sign = |values| drop(contract.envelope("vinculaIVCe", values, &identity).unwrap());
    let ours = median(|| all.len() as f64 / seconds(|| all.iter().for_each(sign)));
    let limit = median(|| {
        let report = output(folder, "openssl", "speed -mr -seconds 1 rsa2048");
        report.lines().find(|line| line.starts_with("+F2:")).unwrap().split(':').nth(3).unwrap().parse().unwrap()
    });
    vec![Row::at_least("Envelopes on one core, against openssl speed", ours, limit, "a second", 0.8)]
}

pub fn drain(folder: &Path) -> Vec<Row> {
    const COUNT: usize = 10_000;
    let (server, credential) = (network::agreeable_server(), credential());
    let ours = median(|| {
        let console = console(folder, &server);
        queue_bindings(&console, COUNT);
        let mut duties = None;
        seconds(|| {
            duties = Some(Duties::start(&console.station, Policy::default()));
            wait_until(&console, State::Bound, COUNT);
        })
    });
    let jobs: Vec<_> = (0..COUNT as u64).map(binding).collect();
    std::fs::write(folder.join("jobs.json"), serde_json::json!(jobs).to_string()).unwrap();
    std::fs::write(folder.join("key.pem"), credential.to_pem().unwrap()).unwrap();
    let python = median(|| peer(folder, &format!("drain {server}")));
    std::fs::write(folder.join("key.pfx"), credential.to_pfx("x").unwrap()).unwrap();
    let java = format!(
        "-cp /usr/share/java/sqlite-jdbc.jar {ROOT}/tests/peers/Drain.java {server} {ROOT}/xsd/BackofficeBrasilIdIVCe.xsd"
    );
    let java = output(folder, "java", &java).trim().parse().unwrap();
    let row = |(name, theirs)| {
        Row::at_most(&format!("Drain 10,000 bindings, against threaded {name}"), ours, theirs, "s", 0.5)
    };
    [("Python", python), ("Java", java)].map(row).into()
}

pub fn prepare(folder: &Path) -> Vec<Row> {
    const COUNT: usize = 100;
    let office = Office::open(&folder.join("office.db"), GRANT).unwrap();
    let server = Server::bind(office, "127.0.0.1:0".parse().unwrap()).unwrap();
    server.set_online(true).unwrap();
    let address = server.url().trim_start_matches("http://").trim_end_matches('/').to_owned();
    let console = console(folder, &network::slow_link(address, ROUND_TRIP).0);
    console.slow_down_key(CARD).unwrap();
    let tend = || console.station.call(TendBench { initialise: true }).unwrap();
    let (_duties, mut tids) = (Duties::start(&console.station, Policy::default()), Vec::new());
    let wall = seconds(|| {
        while tids.len() < COUNT {
            tids.extend(console.control(Control::PresentBlank).unwrap().tag);
            tend();
        }
        wait_until(&console, State::Granted, COUNT);
    });
    let write = percentile(0.95, COUNT, || {
        console.control(Control::Present { tid: tids.pop().unwrap() }).unwrap();
        1000.0 * seconds(tend)
    });
    wait_until(&console, State::Ready, COUNT);
    let signatures = console.signatures().unwrap();
    vec![
        Row::at_most("Signatures to prepare 100 tags", signatures.into(), COUNT as f64, "signatures", 2.0),
        Row::at_most(
            "Prepare 100 tags, against the card plus one grant",
            wall,
            (CARD * signatures + GRANT).as_secs_f64(),
            "s",
            1.15,
        ),
        Row::at_most("Read, write and verify a tag, 95th percentile", write, 20.0, "ms", 1.0),
    ]
}

pub fn link_returns(folder: &Path) -> Vec<Row> {
    const COUNT: usize = 200;
    let (address, up) = network::slow_link(network::agreeable_server(), ROUND_TRIP);
    up.store(false, Ordering::Relaxed);
    let console = console(folder, &address);
    queue_bindings(&console, COUNT);
    let _duties = Duties::start(&console.station, Policy::default());
    while console.signatures().unwrap() < COUNT as u32 {
        thread::sleep(Duration::from_millis(10));
    }
    console.slow_down_key(CARD).unwrap();
    up.store(true, Ordering::Relaxed);
    let ours = seconds(|| wait_until(&console, State::Bound, COUNT));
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
