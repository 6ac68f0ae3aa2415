//! An operator's own contract, against a back office that shares no code or name with ours.

use sandbox::devices::{Bench, Chip, Gen2Tag, Mercury, Pty, SharedBench, Transmitter};
use serde_json::json;

use super::rig::{PYTHON, must, peer, serve};
use crate::support::{Desk, Running, company};

struct Other {
    desk: Desk,
    bench: SharedBench<Gen2Tag>,
    _pty: Pty,
    _server: Running,
}

/// Copies the contract, with some text in it replaced.
fn copy_contract(desk: &Desk, from: &str, to: &str) {
    must(desk, "cp", &format!("-rT {} contract", peer("contracts/registro")));
    let text = std::fs::read_to_string(desk.path("contract/contract.toml")).unwrap();
    assert!(text.contains(from));
    desk.write("contract/contract.toml", text.replace(from, to));
}

impl Other {
    /// `faults` names what the server does to each operation's first request.
    fn start(faults: &str, from: &str, to: &str) -> Self {
        let (desk, bench) = (Desk::new(), Bench::shared());
        let arguments = format!("{} {} {faults}", peer("peers/registro.py"), peer("contracts/registro"));
        let (server, address) = serve(&desk, PYTHON, &arguments);
        let pty = Pty::serve(Mercury::new(bench.clone(), Transmitter::default(), true)).unwrap();
        bench.lock().replace(vec![Gen2Tag::blank(1)]);
        desk.in_production(&address);
        desk.use_key(&company());
        desk.ok(&format!("programmer use mercury:{}", pty.path.display()));
        desk.write("truck.json", json!(training::truck(1)).to_string());
        copy_contract(&desk, from, to);
        Self { desk, bench, _pty: pty, _server: server }
    }

    fn install(&self) {
        let bind = "tag bind --vehicle truck.json --set rntrc=12345678 --set tipo=Caminhão --set pbt_kg=23,5";
        for step in [
            "contract use contract",
            "config --extra posto=P-17",
            "tag prepare",
            "queue run",
            "tag prepare",
            bind,
            "queue run",
        ] {
            self.desk.ok(step);
        }
        assert_eq!(self.desk.ok("tag stock")["by_state"], json!({"bound": 1}));
    }

    fn effects(&self) -> String {
        std::fs::read_to_string(self.desk.path("effects.log")).unwrap()
    }
}

const EFFECTS: &str = "Ativar P-17\nAssociar tipo=14 pbt=23.500 rntrc=12345678 protocolo=PR-1\n";

#[test]
fn the_same_binary_installs_under_another_contract() {
    let other = Other::start("", "", "");
    other.install();
    assert_eq!(other.effects(), EFFECTS);
    let tag = other.bench.lock().present()[0].clone();
    assert_eq!((&tag.banks[3][..8], tag.guarded_by()), (&b"REGISTRO"[..], None));
    assert_eq!((&tag.banks[0][4..], tag.locks & 0x082), (&[0xCA, 0xFE, 0xBA, 0xBE][..], 0x082));
}

#[test]
fn a_query_and_a_safe_repeat_settle_doubts_with_no_person() {
    for faults in ["Ativar:after Associar:after", "Ativar:before Associar:before"] {
        let other = Other::start(faults, "", "");
        other.install();
        assert_eq!(other.effects(), EFFECTS, "{faults}");
    }
}

#[test]
fn already_done_is_no_success_unless_it_names_this_request() {
    let other = Other::start("Ativar:another", "", "");
    for step in ["contract use contract", "config --extra posto=P-17", "tag prepare"] {
        other.desk.ok(step);
    }
    assert_eq!(other.desk.run("queue run").1["requests"][0]["state"], "refused");
}

#[test]
fn what_a_contract_adds_is_asked_for_before_anything_is_queued() {
    let other = Other::start("", "", "");
    other.desk.ok("contract use contract");
    assert_eq!(other.desk.refusal("tag prepare"), "station-value-missing");
    other.desk.ok("config --extra posto=P-17");
    for (fields, field, code) in [
        ("", "rntrc", "required"),
        ("--set rntrc=12345678 --set tipo=CAMINHONETE", "tipo", "not-a-choice"),
        ("--set rntrc=12345678", "protocolo", "grant-value-missing"),
    ] {
        let error = &other.desk.run(&format!("tag bind --tid E2000009 --vehicle truck.json {fields}")).1["error"];
        assert!(error["code"] == code && error.to_string().contains(field), "{error}");
    }
    assert_eq!(other.desk.open().len(), 0);
}

#[test]
fn a_request_that_was_not_sent_moves_to_the_new_contract() {
    let other = Other::start("", r#"value = "posto""#, r#"constant = "FIXO""#);
    other.desk.ok("tag prepare");
    other.desk.ok("contract use contract");
    other.desk.ok("queue run");
    assert_eq!(other.effects(), "Ativar FIXO\n");
}

#[test]
fn a_request_that_was_sent_stays_with_its_contract_after_the_folder_is_gone() {
    let other = Other::start("Associar:after", r#"query = "consulta""#, "");
    let desk = &other.desk;
    std::fs::write(
        desk.path("contract/contract.toml"),
        std::fs::read_to_string(desk.path("contract/contract.toml"))
            .unwrap()
            .split("[operations.consulta]")
            .next()
            .unwrap(),
    )
    .unwrap();
    std::fs::remove_dir_all(desk.path("contract/replies")).unwrap();
    for step in [
        "contract use contract",
        "config --extra posto=P-17",
        "tag prepare",
        "queue run",
        "tag prepare",
        "tag bind --vehicle truck.json --set rntrc=12345678",
    ] {
        desk.ok(step);
    }
    let id = desk.run("queue run").1["requests"][0]["id"].clone();
    let old = std::fs::read_to_string(desk.path("contract/contract.toml")).unwrap();
    desk.write("contract/contract.toml", old.replace("409 =", "410 ="));
    desk.ok("contract use contract");
    std::fs::remove_dir_all(desk.path("contract")).unwrap();
    desk.ok(&format!("queue resend {id} --reason teste"));
    // Only the old contract knows this code.
    assert_eq!(desk.run("queue run").1["requests"][0]["reason"]["args"]["result"], "409");
}

#[test]
fn where_other_equipment_keys_the_tag_nothing_is_written() {
    let other = Other::start("", r#"area = "user""#, "keyed_elsewhere = true");
    let (desk, tid) = (&other.desk, Gen2Tag::blank(1).tid());
    for step in [
        "programmer forget",
        "contract use contract",
        "config --extra posto=P-17",
        &format!("tag prepare --tid {tid}"),
        "queue run",
    ] {
        desk.ok(step);
    }
    desk.ok(&format!("tag bind --tid {tid} --vehicle truck.json --set rntrc=12345678"));
    desk.ok("queue run");
    assert_eq!((desk.ok("tag stock")["by_state"].clone(), other.bench.lock().writes), (json!({"bound": 1}), 0));
}

#[test]
fn check_reads_the_samples_and_names_the_line_at_fault() {
    let desk = Desk::new();
    copy_contract(&desk, "", "");
    let report = desk.ok("contract check contract");
    assert_eq!(
        report["replies"]["recuperaStatusInicializacao.xml"]["values"]["tag_data"],
        hex::encode_upper("REGISTRO")
    );
    desk.ok(&format!("contract check {}", peer("../xsd")));

    for (from, to) in [
        (r#"value = "rntrc""#, r#"value = "rntcr""#),
        (r#"path = "r:Veiculo/c:Placa""#, r#"path = "r:Veiculo/c:Plaqua""#),
        (r#"format = "scale:3""#, r#"format = "tonnes""#),
        (r#"format = "date:%d/%m/%Y""#, r#"format = "date:%Y""#),
        (r#"map = "tipo""#, r#"map = "tipos""#),
        (r#"hash = "sha256""#, "hash = sha256"),
    ] {
        copy_contract(&desk, from, to);
        let text = std::fs::read_to_string(desk.path("contract/contract.toml")).unwrap();
        let line = 1 + text.lines().position(|line| line.contains(to)).unwrap();
        let error = &desk.run("contract check contract").1["error"];
        assert_eq!(error["args"]["line"], line.to_string(), "{to}: {error}");
    }
}

#[test]
fn every_real_wsdl_is_drafted_whole_and_passes_once_its_blanks_are_filled() {
    let Ok(corpus) = std::fs::read_dir(peer("../../shared/data/wsdl")) else {
        return eprintln!("skipped: the WSDLs of ../shared/data/wsdl are not here");
    };
    let desk = Desk::new();
    let wsdls =
        corpus.flatten().map(|entry| entry.path()).filter(|path| path.extension().is_some_and(|it| it == "wsdl"));
    for (number, wsdl) in wsdls.enumerate() {
        desk.ok(&format!("contract init --wsdl {} {number}", wsdl.display()));
        assert_eq!(desk.refusal(&format!("contract check {number}")), "contract-invalid");
        let operations = must(&desk, PYTHON, &format!("{} {} {number}", peer("peers/fill_draft.py"), wsdl.display()));
        let checked = desk.ok(&format!("contract check {number}"))["requests"].as_object().unwrap().len();
        assert_eq!(checked.to_string(), operations.trim(), "{}", wsdl.display());
    }
}
