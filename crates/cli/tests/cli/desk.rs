//! Accounts, approvals, and webhooks.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpListener,
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering},
    },
    time::Duration,
};

use serde_json::{Value, json};
use station::command::{GetStock, SignIn};

use crate::support::{Desk, PASSWORD, shop, states};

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
    let station =
        station::Station::open_with(desk.data_folder(), domain::Environment::Producao, None, clock.clone()).unwrap();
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
