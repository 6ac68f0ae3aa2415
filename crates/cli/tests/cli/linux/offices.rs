//! First contact with back offices on other people's frameworks, written from the manual's prose.

use sandbox::devices::{Bench, Chip, Gen2Tag, Mercury, Pty, Transmitter};
use serde_json::{Value, json};

use super::rig::{PYTHON, peer, serve};
use crate::support::{Desk, company, finding};

const CPF: &str = "52998224725";

/// From the WSDL's URL to a confirmed binding and a mapped refusal. `edit` is all that a person changes in the draft.
fn first_contact(program: &str, arguments: &str, edit: [&str; 2], edited_lines: usize) {
    let desk = Desk::new();
    let (_server, wsdl) = serve(&desk, program, arguments);
    desk.ok(&format!("contract init --wsdl {wsdl} contract"));
    let draft = std::fs::read_to_string(desk.path("contract/contract.toml")).unwrap();
    let edited = draft.replacen(edit[0], edit[1], 1);
    assert_eq!(edited.lines().filter(|line| !draft.lines().any(|old| old == *line)).count(), edited_lines);
    desk.write("contract/contract.toml", edited);
    assert_eq!(desk.ok("contract check contract")["notes"], json!([]));

    let address = wsdl.split_inclusive('/').take(3).collect::<String>();
    let set_up = |environment: &str| {
        desk.in_environment(environment, &address);
        desk.use_key(&company());
        desk.ok("contract use contract");
        assert_eq!(finding(&desk, "", "registration"), "fine");
    };
    set_up("homologacao");
    let told = |rehearsal: &Value| {
        let exchanges = rehearsal["exchanges"].as_array().unwrap().iter();
        exchanges
            .map(|it| format!("{} {}", it["operation"].as_str().unwrap(), it["class"].as_str().unwrap()))
            .collect::<Vec<_>>()
    };
    let rehearsal = desk.ok("contract rehearse");
    let polled =
        ["inicializaIvceTag pending", "recuperaStatusInicializacao pending", "recuperaStatusInicializacao done"];
    assert_eq!(told(&rehearsal), [&polled[..], &["vinculaIVCe done", "cancelaIVCe done"]].concat());
    let (status, refusal) = desk.run("contract rehearse --set placa=ZZZ1A23");
    assert_eq!((status, &refusal["problem"]["code"]), (1, &json!("backoffice-refused")), "{refusal}");
    assert_eq!(refusal["problem"]["args"]["result"], "301");
    desk.ok("config --client-id 7");
    assert_eq!(finding(&desk, "", "registration"), "client-unknown");

    set_up("producao");
    assert_eq!(desk.refusal("contract rehearse"), "only-in-homologation");
    let bench = Bench::shared();
    let pty = Pty::serve(Mercury::new(bench.clone(), Transmitter::default(), true)).unwrap();
    bench.lock().replace(vec![Gen2Tag::blank(1)]);
    desk.write("truck.json", json!(training::truck(1)).to_string());
    let bind = format!(
        "tag bind --vehicle truck.json --set marca_modelo=I/FORD~CARGO~2422 --set proprietario_documento={CPF}"
    );
    for step in [
        &format!("programmer use mercury:{}", pty.path.display()),
        "tag prepare",
        "queue run",
        "tag prepare",
        &bind,
        "queue run",
    ] {
        desk.ok(step);
    }
    let effects = std::fs::read_to_string(desk.path("effects.log")).unwrap();
    assert!(effects.ends_with(&format!("marca=FORD modelo=CARGO 2422 cpf={CPF}\n")), "{effects}");
    let number: u64 = desk.ok("tag list --state bound")[0]["identifier"].as_str().unwrap().parse().unwrap();
    assert_eq!(bench.lock().present()[0].identifier(), [&[0; 4][..], &number.to_be_bytes()].concat());
}

#[test]
fn a_jax_ws_service_with_typed_faults_and_numeric_ids_takes_two_edited_lines() {
    let jars =
        ["jaxws-rt", "jaxws-api", "jws-api", "jaxb-api"].map(|jar| format!("/usr/share/java/{jar}.jar")).join(":");
    let arguments =
        format!("--add-opens java.base/java.lang=ALL-UNNAMED -cp {jars} {}", peer("peers/JaxWsOffice.java"));
    first_contact("java", &arguments, ["# NegocioFault", "101 = { class = \"unknown-client\" }\nNegocioFault"], 2);
}

#[test]
fn a_spyne_service_with_a_header_and_numeric_results_takes_six() {
    let codes = [
        (100, "done"),
        (103, "pending"),
        (105, "pending"),
        (106, "not-found"),
        (203, "unknown-client"),
        (301, "refused"),
    ];
    let codes = codes.map(|(code, class)| format!("{code} = {{ class = \"{class}\" }}")).join("\n");
    first_contact(PYTHON, &peer("peers/spyne_office.py"), [r#""?" = { class = "done" }"#, &codes], 6);
}
