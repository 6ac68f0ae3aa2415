//! What a CRLV's signature does to an installation, and what people do next.

use sandbox::{
    crlv::{Page, pdf},
    office::Server,
    vio::{CLA_SECURITY_CODE, CRLV, CRV_NUMBER, Issuer},
};
use serde_json::{Value, json};
use training::truck;

use crate::support::{Desk, back_up_to, holds, shop};

/// 2026-03-10, and a day in 2030.
const ISSUED: u32 = 1_773_140_400;
const AFTER_LAST_DAY: u32 = 1_900_000_000;

fn issuer() -> Issuer {
    Issuer::named("a newer key").unwrap()
}

/// A PDF that prints one truck and has the code of another, or of the same.
fn document(desk: &Desk, name: &str, printed: u64, signed: u64, issued: u32) {
    let code = issuer().code(&truck(signed), CRLV, issued).unwrap();
    desk.write(name, pdf(&[Page::new(truck(printed)).with_code(&code).unwrap()]));
}

fn trust(desk: &Desk, options: &str) {
    desk.write("senatran.pem", issuer().public_key().unwrap());
    desk.ok(&format!("crlv-key add senatran.pem {options}"));
}

fn trusting_shop() -> (Desk, Server) {
    let (desk, server) = shop();
    trust(&desk, "");
    (desk, server)
}

fn type_in(desk: &Desk, seed: u64) -> Value {
    desk.ok(&format!("queue show {}", desk.queue_binding(seed)))
}

#[test]
fn the_verdict_stays_with_the_installation_and_no_file_holds_a_security_number() {
    let (desk, _server) = trusting_shop();
    (1..=2).for_each(|seed| document(&desk, &format!("{seed}.pdf"), seed, seed, ISSUED));
    desk.write("3.pdf", pdf(&[Page::new(truck(3))]));
    let verdicts = [
        ("--crlv 1.pdf --set telefone=5130000000", json!({"is": "verified", "issued": "2026-03-10T11:00:00Z"})),
        ("--crlv 2.pdf --set cor=AZUL --set eixos=", json!({"is": "edited", "fields": ["cor", "eixos"]})),
        ("--crlv 3.pdf", json!({"is": "unverified"})),
    ];
    for ((options, verdict), number) in verdicts.into_iter().zip(1..) {
        let binding = desk.ok(&format!("tag bind --tid E2000000000{number} {options}"));
        assert_eq!((&binding["crlv"], &binding["state"]), (&verdict, &json!("queued")));
    }
    assert_eq!(type_in(&desk, 4)["crlv"], Value::Null);
    desk.ok("queue run");
    // Neither a later document nor the end of the key changes what was recorded.
    desk.ok(&format!("crlv-key remove {}", desk.ok("crlv-key list")[1]["fingerprint"].as_str().unwrap()));
    desk.ok("audit verify");

    desk.ok("report data/r.csv --from 2020-01-01 --to 2099-01-01 --installations");
    let report = std::fs::read_to_string(desk.path("data/r.csv")).unwrap();
    let verdicts: Vec<_> = report.lines().map(|line| line.rsplit(';').nth(3).unwrap().trim_matches('"')).collect();
    let expected = [
        "CRLV",
        "Assinatura da SENATRAN conferida. Emitido em 10/03/2026.",
        "Difere do CRLV assinado em: Cor predominante, Eixos.",
        "CRLV lido, sem conferência da assinatura.",
        "",
    ];
    assert_eq!(verdicts, expected);
    assert!(holds(&desk.path("data"), &truck(1)["chassi"]));
    for number in [CLA_SECURITY_CODE, CRV_NUMBER] {
        assert!(!holds(&desk.path("data"), number) && !holds(&desk.path("office.db"), number));
    }
}

#[test]
fn a_truck_whose_document_failed_goes_to_a_supervisor_until_a_good_one_backs_it() {
    let (desk, _server) = trusting_shop();
    document(&desk, "altered.pdf", 1, 2, ISSUED);
    let (status, said) = desk.run("tag bind --tid E20000000001 --crlv altered.pdf");
    assert_eq!((status, &said["error"]["code"]), (1, &json!("crlv-altered")));
    let message = said["error"]["message"].as_str().unwrap();
    assert!([1, 2].iter().all(|seed| message.contains(&truck(*seed)["placa"])), "{message}");
    assert_eq!((desk.open().len(), desk.ok("fleet list")), (0, json!([])));

    // Reading it again adds nothing, and a copy with no code does not clear it.
    let events = desk.ok("audit verify")["events"].clone();
    assert_eq!(desk.refusal("crlv altered.pdf"), "crlv-altered");
    assert_eq!(desk.ok("audit verify")["events"], events);
    desk.write("text.pdf", pdf(&[Page::new(truck(1))]));
    let held = desk.ok("tag bind --tid E20000000001 --crlv text.pdf");
    assert_eq!([&held["waits_for"], &held["crlv"]["is"]], ["approval", "disputed"]);
    desk.ok(&format!("queue withdraw {}", held["id"]));

    // Nor does another plate on the same chassi, nor a good code whose values are then changed.
    document(&desk, "2.pdf", 2, 2, ISSUED);
    for change in ["proprietario_nome=OUTRO", "placa=ZZZ9Z99 --accept renavam --accept chassi"] {
        let held = desk.ok(&format!("tag bind --tid E20000000002 --crlv 2.pdf --set {change}"));
        assert_eq!(held["waits_for"], "approval");
        desk.ok(&format!("queue withdraw {}", held["id"]));
    }
    assert_eq!(desk.ok("tag bind --tid E20000000002 --crlv 2.pdf")["state"], "queued");

    let held = type_in(&desk, 1);
    desk.run("queue run");
    assert_eq!(desk.open().len(), 1);
    desk.ok(&format!("queue approve {}", held["id"]));
    desk.ok("queue run");
    assert_eq!(desk.ok(&format!("queue show {}", held["id"]))["crlv"]["is"], "disputed");
    assert_eq!(desk.open().len(), 0);
}

#[test]
fn a_failed_document_is_noted_by_whichever_way_it_came_and_outlasts_a_restore() {
    let (desk, _server) = shop();
    back_up_to(&desk, "backup");
    document(&desk, "1.pdf", 1, 1, ISSUED);
    document(&desk, "frota/2.pdf", 2, 2, ISSUED);
    assert_eq!(desk.refusal("crlv 1.pdf"), "crlv-altered");
    assert_eq!(desk.refusal("fleet import frota"), "fleet-has-problems");
    desk.ok("backup restore backup");
    assert_eq!(
        [1, 2, 3].map(|seed| type_in(&desk, seed)["crlv"]["is"].clone()),
        [json!("disputed"), json!("disputed"), Value::Null]
    );
}

#[test]
fn a_newer_key_is_added_with_no_new_build_and_takes_its_proofs_with_it_when_removed() {
    let (desk, _server) = shop();
    document(&desk, "new.pdf", 1, 1, AFTER_LAST_DAY);
    let authenticity = || desk.ok("crlv new.pdf")["authenticity"].clone();
    assert_eq!(authenticity(), "unverified");
    assert_eq!(desk.refusal("crlv-key add key.pem"), "not-a-crlv-key");
    trust(&desk, "--until 2029-12-31");
    assert_eq!(authenticity(), "unverified");
    trust(&desk, "--until 2039-12-31");
    assert_eq!(authenticity(), "verified");

    desk.ok("fleet import new.pdf");
    let [shipped, added] = &desk.ok("crlv-key list").as_array().unwrap().clone()[..] else { panic!() };
    let remove = |key: &Value| format!("crlv-key remove {}", key["fingerprint"].as_str().unwrap());
    assert_eq!(desk.refusal(&remove(shipped)), "crlv-key-unknown");
    desk.ok(&remove(added));
    assert_eq!([authenticity(), type_in(&desk, 1)["crlv"]["is"].clone()], ["unverified"; 2]);
}

#[test]
fn what_is_left_of_an_erased_owners_document_vouches_for_nobody() {
    let (desk, _server) = trusting_shop();
    document(&desk, "1.pdf", 1, 1, ISSUED);
    desk.ok("fleet import 1.pdf");
    desk.ok(&format!("erase-owner {} --reason pedido", truck(1)["proprietario_documento"]));
    assert_eq!(type_in(&desk, 1)["crlv"]["is"], "unverified");
}

#[test]
fn only_treinamento_trusts_its_samples() {
    let training = Desk::new();
    let sample = format!("crlv {}", training.ok("training crlv")["path"].as_str().unwrap());
    assert_eq!(training.ok(&sample)["authenticity"], "verified");

    let nowhere = Desk::new();
    assert_eq!(nowhere.refusal(&sample), "crlv-altered");
    assert!(!nowhere.path("data").exists());
    for environment in ["homologacao", "producao"] {
        let desk = Desk::new();
        desk.in_environment(environment, "https://backoffice.example");
        assert_eq!(desk.refusal(&sample), "crlv-altered");
    }
}

#[test]
fn what_ivce_crlv_prints_serves_as_a_vehicle_file_and_proves_nothing_there() {
    let (desk, _server) = trusting_shop();
    document(&desk, "1.pdf", 1, 1, ISSUED);
    desk.write("truck.json", desk.ok("crlv 1.pdf").to_string());
    assert_eq!(desk.ok("tag bind --tid E20000000001 --vehicle truck.json")["crlv"], Value::Null);
}
