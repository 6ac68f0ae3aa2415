//! A tag's whole life among four clients, and reads through a real RabbitMQ.

use std::{collections::BTreeSet, process::Stdio, sync::Arc};

use domain::{Environment, Event, Operation, Tid, request::Change};
use sandbox::office::{Role, Server};
use serde_json::{Value, json};
use station::{
    Folder, Page, Policy, RequestFilter, Station,
    command::*,
    usecases::{
        bench::tend::Typed,
        errands::Errand,
        install::{bind::Confirmed, tag_source::TagSource},
        passages::Read,
        queue::decide::Decision,
    },
};

use super::rig::{PYTHON, isolated, must, outside, peer};
use crate::support::{Desk, PASSWORD, Running, SUPERVISOR, company, until};

/// A station with its own key, under the shipped contract with tags that other equipment keys.
fn client(server: &Server, id: &str, role: Role) -> Desk {
    let (desk, credential) = (Desk::new(), company());
    desk.in_production(&server.url());
    for (name, text) in backoffice::Contract::shipped().unwrap().files() {
        desk.write(&format!("contract/{name}"), text.replace("area = \"epc\"", "keyed_elsewhere = true"));
    }
    desk.ok("contract use contract --accept-reconstructed");
    desk.ok(&format!("config --client-id {id}"));
    desk.use_key(&credential);
    server.office().register(id, role, &credential.key.public_key_to_pem().unwrap()).unwrap();
    desk
}

fn signed_in(desk: &Desk) -> Station {
    let station = Station::open(Folder::locate(Some(desk.path("data"))).unwrap(), Environment::Producao).unwrap();
    station.call(SignIn { name: SUPERVISOR.into(), password: PASSWORD.into() }).unwrap();
    station
}

/// Does in one process what would take a thousand runs of the command line, then sends it all.
fn in_bulk<T>(desk: &Desk, work: impl FnOnce(&Station) -> T) -> T {
    let station = Arc::new(signed_in(desk));
    station.call(UnlockKey { secret: "".into(), typed: true, last_try: false }).unwrap();
    let outcome = work(&station);
    let _duties = station.start_duties(Policy::default());
    station.settle_requests().unwrap();
    outcome
}

/// The back office's code for a request that it refused with a message of its own.
#[track_caller]
fn refusal(request: &Value) -> &str {
    assert_eq!(request["state"], "refused", "{request}");
    assert!(request["reason"]["args"]["reason"].as_str().unwrap().len() > 10);
    request["reason"]["args"]["result"].as_str().unwrap()
}

#[track_caller]
fn refused(desk: &Desk, arguments: &str, result: &str) {
    let (status, request) = desk.run(arguments);
    assert_eq!((status, refusal(&request)), (1, result), "{arguments}");
}

/// The same, for a command that only queues.
#[track_caller]
fn refused_later(desk: &Desk, arguments: &str, result: &str) {
    desk.ok(arguments);
    desk.run("queue run");
    assert_eq!(refusal(&desk.ok("queue list --all --limit 1")["requests"][0]), result, "{arguments}");
}

fn text(value: &Value) -> String {
    value.as_str().unwrap().to_owned()
}

/// Validates with xmllint the first and the last request and reply of each operation. Gives their elements' names.
fn validated_messages(desk: &Desk) -> BTreeSet<String> {
    let path = Folder::locate(Some(desk.path("data"))).unwrap().file(Environment::Producao, "db");
    let mut messages = std::collections::BTreeMap::<_, Vec<_>>::new();
    let keep = |reader: &store::Reader| {
        for entry in reader.entries_after(0, u32::MAX)? {
            if let Event::Request {
                change: Change::Signed { signed: domain::request::Signed { envelope: bytes, .. }, .. },
                ..
            }
            | Event::Request { reply: Some(bytes), .. } = entry.event
            {
                let xml = String::from_utf8(reader.attachment(&bytes)?).unwrap();
                let element = xml.split(":Body").nth(1).unwrap().split_once('<').unwrap().1;
                messages.entry(element.split([':', ' ']).nth(1).unwrap().to_owned()).or_default().push(xml);
            }
        }
        Ok(())
    };
    store::Store::open(&path, Environment::Producao).unwrap().read(keep).unwrap();
    for xml in messages.values().flat_map(|all| [&all[0], &all[all.len() - 1]]) {
        desk.write("message.xml", xml);
        let element = must(desk, "xmllint", "--xpath //*[local-name()='Body']/* message.xml");
        let schema = if element.split_once(':').unwrap().0 == "<tag"
            || xml.contains("ns=\"http://webservices.brasil-id.org.br/tag/")
        {
            "Tag"
        } else {
            "IVCe"
        };
        desk.write("element.xml", element);
        must(
            desk,
            "xmllint",
            &format!("--noout --schema {}{schema}.xsd element.xml", peer("../xsd/BackofficeBrasilId")),
        );
    }
    messages.into_keys().collect()
}

#[test]
fn a_lot_goes_from_order_to_cancellation_and_no_step_can_be_skipped() {
    // The soak asks for a thousand.
    let size: usize = std::env::var("IVCE_LOT").map_or(120, |size| size.parse().unwrap());
    let office = Desk::new();
    let server = office.office();
    let roles =
        [("fabrica", Role::Factory), ("ccd", Role::Committee), ("posto", Role::Operator), ("sld", Role::Reader)];
    let [factory, committee, shop, reader] = roles.map(|(id, role)| client(&server, id, role));

    refused(&shop, "factory request 5", "PAPEL_NAO_AUTORIZADO");
    refused(&committee, "committee approve 404", "TOKEN_DESCONHECIDO");
    let [order, turned_down, dropped] = [size, 5, 5].map(|count| factory.ok(&format!("factory request {count}")));
    let (token, status) = (text(&order["token"]), format!("factory status {}", order["id"]));
    assert_eq!(factory.run(&status).1["state"], "polling");
    refused(&factory, &format!("committee approve {token}"), "PAPEL_NAO_AUTORIZADO");
    committee.ok(&format!("committee refuse {}", text(&turned_down["token"])));
    refused(&factory, &format!("factory status {}", turned_down["id"]), "REQUISICAO_RECUSADA");
    factory.ok(&format!("factory cancel-request {}", text(&dropped["token"])));
    refused(&committee, &format!("committee approve {}", text(&dropped["token"])), "REQUISICAO_CANCELADA");
    committee.ok(&format!("committee approve {token}"));
    refused(&committee, &format!("committee refuse {token}"), "REQUISICAO_JA_DECIDIDA");
    let tids: Vec<_> = factory.ok(&status)["tids"].as_array().unwrap().iter().map(text).collect();
    assert_eq!(tids.iter().collect::<BTreeSet<_>>().len(), size);

    factory.write("tids.txt", tids.join("\r\n"));
    factory.write("stray.txt", format!("\u{feff}TID;EP\r\nE2000001;{}\r\n", "AB".repeat(16)));
    refused(&factory, "factory register-eps stray.txt", "TID_DESCONHECIDO");
    refused(&factory, "factory sell tids.txt --to posto", "EP_NAO_REGISTRADO");
    assert_eq!(factory.refusal("factory register-eps tids.txt"), "ep-missing");
    factory.ok("factory register-eps tids.txt --generate-into eps.csv");
    assert_eq!(factory.refusal("factory register-eps tids.txt --generate-into eps.csv"), "file-exists");
    refused(&factory, "factory register-eps eps.csv", "EP_JA_REGISTRADO");
    refused(&factory, &format!("factory cancel-request {token}"), "REQUISICAO_EM_USO");
    refused(&factory, "factory sell tids.txt --to sld", "OPERADORA_DESCONHECIDA");

    let unwanted = factory.ok("factory sell tids.txt --to posto");
    refused(&factory, "factory sell tids.txt --to posto", "TAG_JA_VENDIDA");
    refused(&shop, "lot receive 404", "TOKEN_DESCONHECIDO");
    shop.ok(&format!("lot receive {}", text(&unwanted["token"])));
    shop.ok(&format!("lot refuse {} --reason caixa~molhada", text(&unwanted["token"])));
    refused(&factory, &format!("factory status {}", unwanted["id"]), "VENDA_CANCELADA");

    let sold = factory.ok("factory sell tids.txt --to posto");
    let sale = text(&sold["token"]);
    assert_eq!(shop.refusal(&format!("lot confirm {sale}")), "lot-not-open");
    refused(&reader, &format!("lot receive {sale}"), "PAPEL_NAO_AUTORIZADO");
    server.office().faults.lock().once("recuperaDadosVenda", sandbox::office::Fault::ReplyLost);
    shop.ok(&format!("lot receive {sale}"));
    shop.write("box.txt", tids[1..].join("\n") + "\nE2000001");
    let (status, checked) = shop.run(&format!("lot check {sale} --file box.txt"));
    assert_eq!(
        (status, &checked["missing_tids"], &checked["extra_tids"]),
        (1, &json!([tids[0]]), &json!(["E2000001"]))
    );
    assert_eq!(shop.refusal(&format!("tag prepare --tid {}", tids[0])), "tag-outside-lots");
    refused_later(&shop, &format!("tag prepare --tid {} --outside-lots", tids[0]), "TAG_NAO_COMPRADA");
    shop.ok(&format!("lot confirm {sale}"));
    factory.ok(&format!("factory status {}", sold["id"]));
    refused(&factory, &format!("factory cancel-sale {sale} --reason engano"), "VENDA_JA_CONFIRMADA");

    let typed = |tid: &String| Typed { id: tid.clone(), again: tid.clone() };
    refused_later(&reader, &format!("tag prepare --tid {}", tids[1]), "PAPEL_NAO_AUTORIZADO");
    refused(&reader, "passage decode B1D000000000000000000001", "BLOCO_INVALIDO");
    refused(&reader, "passage register B1D000000000000000000001 --site km~250", "TAG_NAO_INICIALIZADA");
    in_bulk(&shop, |station| {
        tids.iter().for_each(|tid| station.call(InitialiseTyped { tag: typed(tid), outside_lots: false }).unwrap())
    });
    let ready = shop.ok("tag list --state ready");
    let identifiers: Vec<_> = ready.as_array().unwrap().iter().map(|tag| text(&tag["identifier"])).collect();
    let passage = format!("passage register {} --site km~250", identifiers[0]);
    refused(&reader, &passage, "TAG_NAO_VINCULADA");
    in_bulk(&shop, |station| {
        for (tid, number) in tids.iter().zip(0..) {
            let (tag, form) = (TagSource::Keyboard { tag: typed(tid), vouched: true }, training::truck(number));
            station.call(BindTag { tag, confirmed: Confirmed { form, ..Confirmed::default() } }).unwrap();
        }
    });
    let lots = shop.ok("lot list");
    assert_eq!((&lots["total"], &lots["lots"][0]["by_state"]), (&json!(2), &json!({"bound": size})));

    assert_eq!(reader.ok(&format!("passage decode {}", identifiers[0]))["tid"], ready[0]["tid"]);
    refused(&shop, &passage, "PAPEL_NAO_AUTORIZADO");
    in_bulk(&reader, |station| {
        for identifier in identifiers.iter().cloned() {
            let read = Read { identifier, site: "BR-116 <km 250>".into(), at: None };
            station.call(SendErrand { errand: Errand::Passage { read } }).unwrap();
        }
    });
    in_bulk(&shop, |station| {
        let cancel = |tid: &String| {
            station.call(CancelTag { tid: tid.parse::<Tid>().unwrap(), reason: "fim".into() }).unwrap().id
        };
        station
            .call(DecideMany { ids: tids.iter().map(cancel).collect(), decision: Decision::Approve, note: None })
            .unwrap();
    });
    refused(&reader, &passage, "TAG_CANCELADA");
    let report = server.office().report().unwrap();
    assert_eq!((report.initialised, report.passages, report.bound), (size as u32, size as u32, 0));
    assert_eq!(shop.ok("tag stock")["by_state"]["cancelled"], size);

    // A refusal that concerns no tag stays open until a supervisor has seen it.
    let open = in_bulk(&committee, |station| {
        station.call(ListRequests { filter: RequestFilter::Open, page: Page::ALL }).unwrap()
    });
    assert_eq!(open.total, 3);
    open.requests.iter().for_each(|request| drop(committee.ok(&format!("queue acknowledge {}", request.id))));
    assert!(committee.open().is_empty());

    let desks = [&factory, &committee, &shop, &reader];
    desks.iter().for_each(|desk| drop(desk.ok("audit verify")));
    let names: BTreeSet<_> =
        Operation::all().flat_map(|operation| [Some(operation.name()), operation.poll()]).flatten().collect();
    let elements: BTreeSet<_> = names.iter().flat_map(|name| [(*name).to_owned(), format!("{name}Response")]).collect();
    assert_eq!((elements.len(), &desks.into_iter().flat_map(validated_messages).collect()), (32, &elements));
    let described =
        ["tag", "ivce"].map(|path| must(&office, PYTHON, &format!("-m zeep {}{path}?wsdl", server.url()))).concat();
    assert!(names.iter().all(|name| described.contains(&format!(" {name}("))), "{described}");
}

#[test]
fn mistakes_around_a_lot_order_nothing_twice_and_lose_no_tag() {
    let office = Desk::new();
    let server = office.office();
    let roles = [("fabrica", Role::Factory), ("ccd", Role::Committee), ("posto", Role::Operator)];
    let [factory, committee, shop] = roles.map(|(id, role)| client(&server, id, role));
    let order =
        |station: &Station| station.call(SendErrand { errand: Errand::RequestTids { quantity: 2 } }).unwrap().id;
    let queued = order(&signed_in(&factory));
    let sent = factory.ok("factory request 2");
    assert_eq!(sent["id"], queued);
    committee.ok(&format!("committee approve {}", text(&sent["token"])));
    let tids = factory.ok(&format!("factory status {queued}"))["tids"].clone();
    let (first, second) = (text(&tids[0]), text(&tids[1]));

    for separator in [",", " "] {
        factory.write("wide.txt", format!("\n\n{first}{separator}{second}"));
        assert_eq!(factory.run("factory sell wide.txt --to posto").1["error"]["args"]["line"], "3");
    }
    factory.write("short.txt", format!("{first},ABCD"));
    assert_eq!(factory.refusal("factory register-eps short.txt --generate-into eps.csv"), "schema-violation");
    factory.write("scanned.txt", format!("{first}\n{second}\n{first}"));
    let id = factory.ok("factory register-eps scanned.txt --generate-into eps.csv")["id"].clone();
    let eps = std::fs::read_to_string(factory.path("eps.csv")).unwrap();
    factory.ok("user add bancada");
    let shows_ep = |user: &str| {
        factory.ok(&format!("--user {user} queue show {id}")).to_string().contains(&eps.trim()[eps.len() - 33..])
    };
    assert_eq!([SUPERVISOR, "bancada"].map(shows_ep), [true, false]);

    let state = |sale: &str| shop.ok(&format!("lot show {sale}"))["state"].clone();
    let sale = text(&factory.ok("factory sell eps.csv --to posto")["token"]);
    shop.ok(&format!("lot receive {sale}"));
    factory.ok(&format!("factory cancel-sale {sale} --reason engano"));
    refused(&shop, &format!("lot receive {sale}"), "VENDA_CANCELADA");
    assert_eq!(state(&sale), "cancelled");

    let sale = text(&factory.ok("factory sell eps.csv --to posto")["token"]);
    shop.ok(&format!("lot receive {sale}"));
    server.office().faults.lock().once("confirmaCompra", sandbox::office::Fault::ReplyLost);
    let doubt = shop.run(&format!("lot confirm {sale}")).1;
    shop.ok(&format!("lot receive {sale}"));
    assert_eq!((state(&sale), &doubt["state"]), (json!("confirmed"), &json!("in_doubt")));
    assert_eq!(shop.run(&format!("lot confirm {sale}")).1["id"], doubt["id"]);
    shop.ok("audit verify");

    for identifier in ["zz", "B1D0"] {
        shop.write("reads.jsonl", json!({"identifier": identifier, "site": "km 1"}).to_string());
        assert_eq!(shop.refusal("passage store reads.jsonl"), "read-invalid");
    }
    assert!(backoffice::Contract::shipped().unwrap().read_typed("identifier", "b1d0 xyz").is_err());
}

fn rabbitmq(desk: &Desk) -> Running {
    let folder = desk.path("rabbit").display().to_string();
    desk.write("rabbit/plugins", "[].");
    let mut command = desk.command("/usr/lib/rabbitmq/bin/rabbitmq-server", "");
    command.envs(["HOME", "RABBITMQ_MNESIA_BASE", "RABBITMQ_LOG_BASE"].map(|name| (name, &folder)));
    command
        .env("RABBITMQ_ENABLED_PLUGINS_FILE", desk.path("rabbit/plugins"))
        .env("RABBITMQ_NODENAME", "test@localhost");
    let server = Running(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
    until("RabbitMQ", || std::net::TcpStream::connect("127.0.0.1:5672").is_ok());
    server
}

#[test]
fn no_read_is_lost_when_the_broker_is_killed_midway() {
    const READS: usize = 6000;
    isolated(|mut desk| {
        let read =
            |number| json!({"identifier": format!("{number:024X}"), "site": "Pedágio 1", "at": "2027-01-04T10:00:00Z"});
        for (file, numbers) in [("first.jsonl", 0..READS / 2), ("second.jsonl", READS / 2..READS)] {
            desk.write(file, numbers.map(|number| format!("{}\n", read(number))).collect::<String>());
        }
        assert_eq!(desk.ok("passage store first.jsonl")["count"], READS / 2);
        desk.env = vec![("IVCE_AMQP_URL", "amqp://guest:guest@broker.invalid".into())];
        assert_eq!(desk.refusal("passage publish"), "broker-address");
        desk.env = vec![("IVCE_AMQP_URL", "amqp://guest:guest@127.0.0.1".into())];
        assert_eq!(desk.refusal("passage publish"), "broker-failing");

        let _first = rabbitmq(&desk);
        let publisher = desk.spawn("passage publish --watch");
        let path = Folder::locate(Some(desk.path("data"))).unwrap().file(Environment::Treinamento, "db");
        let store = store::Store::open(&path, Environment::Treinamento).unwrap();
        let confirmed = || store.read(|reader| reader.note(&store::Note::<usize>::named("broker"))).unwrap().unwrap();
        until("the first confirmations", || confirmed() >= 500);
        assert!(outside(&desk, "pkill", "-KILL beam.smp").0);
        until("the broker's end", || !outside(&desk, "pgrep", "--runstates R,S,D beam.smp").0);
        desk.ok("passage store second.jsonl");
        assert!(confirmed() < READS);
        let _second = rabbitmq(&desk);
        until("the last confirmation", || confirmed() >= READS);
        drop(publisher);

        let script = format!("{} ivce.leituras {}", peer("peers/drain_queue.py"), peer("../xsd"));
        let decoded = must(&desk, PYTHON, &script);
        let distinct =
            |field: &str| decoded.lines().filter(|line| line.trim().starts_with(field)).collect::<BTreeSet<_>>();
        assert_eq!((distinct("ivce:").len(), distinct("id:").len()), (READS, READS));
        assert_eq!(distinct("instante_ms:"), ["  instante_ms: 1799056800000"].into());
        assert_eq!(distinct("cliente:"), ["  cliente: \"treinamento\""].into());

        let home =
            format!("HOME={} /usr/lib/rabbitmq/bin/rabbitmqctl -n test@localhost", desk.path("rabbit").display());
        must(&desk, "env", &format!("{home} set_permissions guest ^ivce .* ^$"));
        desk.write("last.jsonl", read(0).to_string());
        desk.ok("passage store last.jsonl");
        assert_eq!(desk.ok("passage publish")["count"], 1, "an account that may not bind");
    });
}

#[test]
fn reads_reach_a_quorum_queue_over_tls_with_an_added_root_and_an_account_that_may_not_configure() {
    isolated(|mut desk| {
        let authority = sandbox::certificates::Credential::authority().unwrap();
        desk.write("root.pem", authority.certificate.to_pem().unwrap());
        desk.write("server.pem", authority.localhost().unwrap().to_pem().unwrap());
        let definitions = json!({
            "vhosts": [{"name": "/"}],
            "users": [{"name": "guest", "password": "guest", "tags": ""}],
            "permissions": [{"user": "guest", "vhost": "/", "configure": "^$", "write": ".*", "read": ".*"}],
            "queues": [{"name": "ivce.leituras", "vhost": "/", "durable": true, "auto_delete": false, "arguments": {"x-queue-type": "quorum"}}],
        });
        desk.write("definitions.json", definitions.to_string());
        let [key, definitions] = ["server.pem", "definitions.json"].map(|name| desk.path(name).display().to_string());
        let tls = format!("listeners.ssl.default = 5671\nssl_options.certfile = {key}\nssl_options.keyfile = {key}");
        desk.write("rabbit.conf", format!("{tls}\nload_definitions = {definitions}\n"));
        desk.env.push(("RABBITMQ_CONFIG_FILE", desk.path("rabbit.conf").display().to_string()));
        let _broker = rabbitmq(&desk);
        until("its TLS port", || std::net::TcpStream::connect("127.0.0.1:5671").is_ok());

        desk.in_production("http://127.0.0.1:1/");
        desk.write("reads.jsonl", json!({"identifier": "B1D000000000000000000001", "site": "km 1"}).to_string());
        desk.ok("passage store reads.jsonl");
        desk.env.push(("IVCE_AMQP_URL", "amqps://guest:guest@localhost".into()));
        assert_eq!(desk.refusal("passage publish"), "broker-failing");
        desk.ok("config --add-root root.pem");
        assert_eq!(desk.ok("passage publish")["count"], 1);
        let script = format!("{} ivce.leituras {}", peer("peers/drain_queue.py"), peer("../xsd"));
        assert!(must(&desk, PYTHON, &script).contains("km 1"));
    });
}
