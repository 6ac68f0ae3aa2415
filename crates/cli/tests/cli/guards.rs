//! What nobody may do by a slip or behind a supervisor's back: environments, accounts, settings and files.

use serde_json::json;

use crate::support::{Desk, shop};

#[test]
fn an_environment_with_accounts_is_left_only_by_a_supervisor_who_is_told_what_stops() {
    let (desk, _server) = shop();
    desk.ok("user add bancada");
    desk.queue_binding(1);
    for other in ["", "--environment treinamento"] {
        assert_eq!(desk.refusal(&format!("--user bancada {other} environment homologacao")), "supervisor-only");
    }
    desk.ok("--user bancada environment producao");
    let output = desk.ivce("environment treinamento").output().unwrap();
    assert!(output.status.success() && String::from_utf8_lossy(&output.stderr).contains("1 pedido aberto fica parado"));
}

#[test]
fn a_technician_cannot_make_herself_the_supervisor_of_the_other_environment() {
    let desk = Desk::new();
    desk.in_environment("homologacao", "http://127.0.0.1:1/");
    desk.ok("user add bancada");
    assert_eq!(desk.refusal("--user bancada --environment producao user init bancada"), "supervisor-only");
    desk.ok("environment treinamento");
    desk.ok("--user bancada environment producao");
    assert_eq!(desk.refusal("--user bancada user init bancada"), "supervisor-only");
    desk.ok("user init gerencia");
}

#[test]
fn a_name_is_one_account_however_its_letters_are_cased_or_composed() {
    let (desk, _server) = shop();
    desk.ok("user add João~Müller");
    for name in ["JOÃO~MÜLLER", "joa\u{303}o~mu\u{308}ller"] {
        desk.ok(&format!("--user {name} queue list"));
        desk.ok(&format!("user add {name}"));
    }
    assert_eq!(desk.ok("user list")[1], json!({"name": "João Müller", "role": "technician", "has_password": true}));
    assert_eq!(desk.ok("user list")[2], json!(null));
}

#[test]
fn right_passwords_and_changes_of_settings_all_hold_side_by_side() {
    let (desk, _server) = shop();
    let changes = ["--undo 11", "--overdue 12", "--stock-days 13", "--lock-after 14", "--timeout 15", "--client-id 16"];
    for mut change in changes.map(|change| desk.spawn(&format!("config {change}"))) {
        assert!(change.0.wait().unwrap().success());
    }
    let settings = desk.ok("config");
    let preferences =
        ["undo_s", "overdue_h", "stock_days", "lock_min"].map(|name| settings["preferences"][name].clone());
    assert_eq!(preferences, [11, 12, 13, 14]);
    assert_eq!((&settings["connection"]["timeout_s"], &settings["client_id"]), (&json!(15), &json!("16")));
}

#[test]
fn a_named_user_gets_no_new_station_from_a_mistyped_folder_and_treinamento_says_what_it_is() {
    let desk = Desk::new();
    for command in ["status", "tag stock", "--environment producao queue list"] {
        assert_eq!(desk.refusal(&format!("--user chefia {command}")), "no-station-here");
    }
    assert!(!desk.path("data").exists());
    let said = |command| String::from_utf8(desk.ivce(command).output().unwrap().stderr).unwrap();
    assert!(said("tag stock").starts_with("Treinamento"));
    desk.ok("environment producao");
    assert_eq!(said("status"), "");
}

#[test]
fn no_command_replaces_a_file_unasked_and_what_it_saves_is_private() {
    let (desk, _server) = shop();
    let id = desk.queue_binding(1);
    desk.write("inline.wsdl", include_str!("../../../../tests/contracts/inline.wsdl"));
    for (command, file) in [
        ("certificate export out.pem", "out.pem"),
        (&format!("receipt {id} out.pdf"), "out.pdf"),
        ("report out.csv --from 2020-01-01 --to 2099-01-01", "out.csv"),
        ("queue export-doubts out.xlsx", "out.xlsx"),
        ("fleet template list.csv", "list.csv"),
        ("doctor --report out.txt", "out.txt"),
        ("evidence E20000000001 prova", "prova/timeline.txt"),
        ("contract init --wsdl inline.wsdl rascunho", "rascunho/contract.toml"),
        ("demo --installs 0 --keep ensaio", "ensaio/certificate.pem"),
    ] {
        desk.write(file, "mine");
        let is_intact = || std::fs::read(desk.path(file)).unwrap() == b"mine";
        assert_eq!(desk.refusal(command), "file-exists", "{command}");
        assert!(is_intact(), "{command}");
        desk.run(&format!("{command} --force"));
        assert!(!is_intact(), "{command}");
        #[cfg(unix)]
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&desk.path(file).metadata().unwrap()) & 0o077, 0, "{command}");
    }
}
