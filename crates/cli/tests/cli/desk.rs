//! Accounts, approvals, records, backups and webhooks.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpListener,
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering},
    },
    time::Duration,
};

use serde_json::{Value, json};
use station::command::{GetStock, SignIn};

use crate::support::{Desk, PASSWORD, shop};

fn states(desk: &Desk) -> Vec<Value> {
    desk.ok("queue list --all")["requests"]
        .as_array()
        .unwrap()
        .iter()
        .rev()
        .map(|request| request["state"].clone())
        .collect()
}

/// Whether any file under `path` holds `text`.
pub fn holds(path: &Path, text: &str) -> bool {
    match std::fs::read_dir(path) {
        Ok(entries) => entries.flatten().any(|entry| holds(&entry.path(), text)),
        Err(_) => std::fs::read(path).unwrap().windows(text.len()).any(|window| window == text.as_bytes()),
    }
}

#[test]
fn there_is_no_default_account_wrong_passwords_cost_time_and_the_recovery_code_works_once() {
    let mut desk = Desk::new();
    desk.ok("environment producao");
    assert_eq!(desk.refusal("queue list"), "no-accounts");
    let code = desk.ok("user init chefia")["recovery_code"].as_str().unwrap().to_owned();
    assert_eq!(
        [desk.refusal("user init outra"), desk.refusal("user disable chefia")],
        ["accounts-exist", "last-supervisor"]
    );

    desk.env.push(("IVCE_PASSWORD", "errada".into()));
    let codes: Vec<_> = (0..5).map(|_| desk.refusal("queue list")).collect();
    assert!(codes[..3] == ["sign-in-failed"; 3] && codes[3..].contains(&"sign-in-delayed".to_owned()), "{codes:?}");

    desk.env = vec![
        ("IVCE_RECOVERY_CODE", code.to_lowercase()),
        ("IVCE_NEW_PASSWORD", "outra senha".into()),
        ("IVCE_PASSWORD", "outra senha".into()),
    ];
    desk.ok("user recover chefia");
    desk.ok("queue list");
    assert_eq!(desk.refusal("user recover chefia"), "recovery-code-wrong");
}

#[test]
fn an_idle_session_ends_by_itself() {
    let (desk, _server) = shop();
    desk.ok("config --lock-after 1");
    let clock = Arc::new(SetClock::default());
    let folder = station::Folder::locate(Some(desk.path("data"))).unwrap();
    let station = station::Station::open_with(folder, domain::Environment::Producao, None, clock.clone()).unwrap();
    let sign_in = || station.call(SignIn { name: "chefia".into(), password: PASSWORD.into() }).unwrap();
    let is_signed_in = || station.call(GetStock {}).is_ok();
    // A machine that sleeps stops one clock, and a person can hold the other back.
    for pass in [SetClock::pass_asleep, SetClock::pass_unseen] {
        sign_in();
        pass(&clock, 59);
        // Looking is not activity: a screen that refreshes itself must not keep anyone signed in.
        assert!(is_signed_in());
        pass(&clock, 2);
        assert!(!is_signed_in());
    }
}

/// Seconds on each of the two clocks.
#[derive(Default)]
struct SetClock {
    wall: AtomicU32,
    steady: AtomicU32,
}

impl SetClock {
    fn pass_asleep(&self, seconds: u32) {
        self.wall.fetch_add(seconds, Ordering::Relaxed);
    }

    fn pass_unseen(&self, seconds: u32) {
        self.steady.fetch_add(seconds, Ordering::Relaxed);
    }
}

impl station::Clock for SetClock {
    fn now(&self) -> jiff::Timestamp {
        jiff::Timestamp::constant(1_800_000_000, 0) + Duration::from_secs(self.wall.load(Ordering::Relaxed).into())
    }

    fn steady(&self) -> Duration {
        Duration::from_secs(self.steady.load(Ordering::Relaxed).into())
    }
}

#[test]
fn a_held_request_needs_another_supervisor_and_the_decision_keeps_who_made_it() {
    let (desk, server) = shop();
    for step in ["config --approve-bindings true", "user add bancada", "user add gerencia --role supervisor"] {
        desk.ok(step);
    }
    let id = desk.queue_binding(1);
    assert_eq!(desk.run("queue run").1["requests"][0]["waits_for"], "approval");
    for (user, action, code) in [
        ("bancada", "approve", "supervisor-only"),
        ("chefia", "approve", "own-request"),
        ("chefia", "send-now", "request-moved-on"),
    ] {
        assert_eq!(desk.refusal(&format!("--user {user} queue {action} {id}")), code);
    }
    assert_eq!(server.office().report().unwrap().changes, 0);
    desk.ok(&format!("--user gerencia queue approve {id}"));
    desk.ok("queue run");
    let timeline = desk.ok(&format!("queue show {id}"))["timeline"].clone();
    assert!(
        timeline.as_array().unwrap().iter().any(|moment| moment["what"] == "approved" && moment["by"] == "gerencia")
    );

    assert_eq!(desk.ok("review")["counts"], json!({"unverified": 1}));
    desk.ok(&format!("queue acknowledge {id}"));
    assert_eq!(desk.ok("review")["counts"], json!({}));
}

#[test]
fn a_replacement_is_fitted_at_once_and_bound_only_after_the_approved_cancellation() {
    let (desk, server) = shop();
    desk.ok("user add bancada");
    desk.queue_binding(1);
    desk.ok("queue run");
    let replace = "--user bancada tag bind --tid E20000000002 --vehicle truck.json";
    assert_eq!(desk.refusal(replace), "vehicle-has-tag");
    assert_eq!(desk.ok(&format!("{replace} --replace para-brisa~trocado"))["waits_for"], "cancellation");
    desk.run("queue run");
    assert_eq!(states(&desk), ["done", "held", "held"]);

    let cancellation = desk.open()[0]["id"].clone();
    desk.ok(&format!("queue approve {cancellation}"));
    desk.ok("queue run");
    assert_eq!(desk.ok("tag stock")["by_state"], json!({"bound": 1, "cancelled": 1}));
    assert_eq!(server.office().report().unwrap().bound, 1);
    desk.ok("audit verify");
}

#[test]
fn a_restore_salvages_what_came_after_the_backup_and_sends_nothing_twice() {
    let (desk, server) = shop();
    desk.queue_binding(1);
    std::fs::rename(desk.ok("backup now")["path"].as_str().unwrap(), desk.path("backup.db")).unwrap();
    desk.queue_binding(2);
    desk.ok("queue run");
    desk.ok("user add bancada");
    desk.queue_binding(3);

    assert_eq!(desk.refusal("--user bancada backup restore backup.db"), "supervisor-only");
    let restored = desk.ok("backup restore backup.db");
    assert!(restored["in_doubt"] == 0 && Path::new(restored["replaced"].as_str().unwrap()).exists(), "{restored}");
    assert_eq!(states(&desk), ["done", "done", "queued"]);
    desk.ok("--user bancada queue run");
    desk.ok("audit verify");

    // With the later file lost, what the backup had not sent may have gone out since.
    desk.write("data/producao.db", "ruined");
    assert_eq!(desk.ok("backup restore backup.db")["in_doubt"], 1);
    assert_eq!(desk.run("queue run").1["requests"][0]["reason"]["code"], "restored");
    let report = server.office().report().unwrap();
    assert_eq!((report.bound, report.repeated), (3, 0));
}

#[test]
fn a_folder_from_another_machine_counts_as_restored() {
    let (desk, _server) = shop();
    desk.queue_binding(1);
    let open = || store::Store::open(&desk.path("data/producao.db"), domain::Environment::Producao).unwrap();
    let (mut store, before) = (open(), open().station().to_owned());
    for machine in ["one", "another"] {
        store.settle_on(machine, jiff::Timestamp::now()).unwrap();
    }
    assert_ne!(store.station(), before);
    assert_eq!(states(&desk), ["in_doubt"]);
}

#[test]
fn backups_are_made_daily_rotated_and_private() {
    let (desk, _server) = shop();
    desk.ok("config --backup-folder copias --backups-kept 2");
    desk.ok("queue run");
    let today = desk.ok("backup list")[0]["path"].as_str().unwrap().to_owned();
    let older = |day| format!("{}2020-01-0{day}.db", &today[..today.len() - "2027-01-01.db".len()]);
    for day in 1..=3 {
        std::fs::File::create(older(day))
            .unwrap()
            .set_modified(std::time::UNIX_EPOCH + std::time::Duration::from_secs(day))
            .unwrap();
    }
    desk.ok("backup now");
    let kept: Vec<_> = desk.ok("backup list").as_array().unwrap().iter().map(|backup| backup["path"].clone()).collect();
    assert_eq!(kept, [json!(today), json!(older(3))]);
    #[cfg(unix)]
    for path in [today.into(), desk.path("data"), desk.path("data/producao.db"), desk.path("data/logs")] {
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&std::fs::metadata(&path).unwrap()) & 0o077, 0, "{path:?}");
    }
}

#[test]
fn an_erased_owner_is_in_no_file_and_the_chain_still_verifies() {
    let (desk, _server) = shop();
    desk.ok("config --backup-folder copias");
    desk.queue_binding(2);
    let id = desk.ok("tag bind --tid E20000000001 --vehicle truck.json --set placa=ABC1234 --set renavam=12345678900 --set chassi=9BWZZZ377VT004251 --set proprietario_nome==DONA~APAGADA --set proprietario_documento=01234567890")["id"].clone();
    let erase = "erase-owner 012.345.678-90 --reason pedido~do~titular";
    assert_eq!(desk.refusal(erase), "owner-has-open-request");
    desk.ok("queue run");

    assert_eq!(desk.ok("evidence E20000000001 prova")["count"], 2);
    desk.ok("report r.csv --from 2020-01-01 --to 2099-01-01");
    let report = std::fs::read_to_string(desk.path("r.csv")).unwrap();
    assert!(
        holds(&desk.path("prova"), "DONA APAGADA") && report.contains(";'=DONA APAGADA;012.345.678-90"),
        "{report}"
    );
    assert!(holds(&desk.path("data"), "DONA APAGADA") && !holds(&desk.path("data/logs"), "DONA APAGADA"));

    assert_eq!(desk.ok(erase)["count"], 1);
    assert!(!holds(&desk.path("data"), "DONA APAGADA") && !holds(&desk.path("data"), "01234567890"));
    assert!(holds(&desk.path("data"), &training::truck(2)["proprietario_documento"]));
    assert_eq!(desk.ok(&format!("queue show {id}"))["placa"], "ABC1234");
    desk.ok("audit verify");
}

#[test]
fn a_webhook_is_signed_and_repeated_with_the_same_id_until_it_is_taken() {
    let (desk, _server) = shop();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let secret = desk.ok(&format!("webhook http://{}/erp", listener.local_addr().unwrap()))["secret"]
        .as_str()
        .unwrap()
        .to_owned();
    let _sender = desk.spawn("queue run --watch");
    desk.queue_binding(1);
    let receive = |status: u16| {
        let mut stream = BufReader::new(listener.accept().unwrap().0);
        let head: Vec<_> = stream.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
        let header = |name: &str| head.iter().find_map(|line| line.strip_prefix(name)).unwrap().to_owned();
        let mut body = vec![0; header("content-length: ").parse().unwrap()];
        stream.read_exact(&mut body).unwrap();
        write!(stream.get_mut(), "HTTP/1.1 {status} X\r\nConnection: close\r\nContent-Length: 0\r\n\r\n").unwrap();
        let key = openssl::pkey::PKey::hmac(secret.as_bytes()).unwrap();
        let mac = openssl::sign::Signer::new(openssl::hash::MessageDigest::sha256(), &key)
            .unwrap()
            .sign_oneshot_to_vec(&body)
            .unwrap();
        assert_eq!(header("ivce-signature: sha256="), hex::encode(mac));
        serde_json::from_slice::<Value>(&body).unwrap()
    };
    let first = receive(500);
    assert!(
        receive(204) == first && first["event"] == "bound" && first["vehicle"]["placa"] == training::truck(1)["placa"]
    );

    desk.queue_binding(77);
    assert_eq!(receive(200)["result"], "TAG_NAO_INICIALIZADA");
    let id = desk.ok("tag cancel E20000000001 --reason vendido")["id"].clone();
    desk.ok(&format!("queue approve {id}"));
    assert_eq!(receive(200)["event"], "cancelled");
}
