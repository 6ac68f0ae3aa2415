//! Erasing an owner, from all that the station keeps.

use std::{
    fs,
    io::{BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    path::Path,
};

use sandbox::office::Server;
use serde_json::{Value, json};

use crate::support::{Desk, back_up_to, holds, shop};

const NAME: &str = "DONA APAGADA";
const ERASE: &str = "erase-owner 012.345.678-90 --reason pedido~do~titular";

fn bind_hers(desk: &Desk, number: u64) -> Value {
    desk.write("truck.json", json!(training::truck(number)).to_string());
    let owner = "--set proprietario_nome==DONA~APAGADA --set proprietario_documento=01234567890";
    desk.ok(&format!("tag bind --tid E200{number:08} --vehicle truck.json {owner}"))["id"].clone()
}

fn names_her(path: &Path) -> bool {
    holds(path, NAME) || holds(path, "01234567890")
}

/// Whether a backup names her, once it is opened on another PC.
fn backup_names_her(backup: &Path) -> bool {
    let other = Desk::new();
    other.ok("environment producao");
    other.ok(&format!("backup restore {}", backup.display()));
    other.ok("audit verify");
    assert!(holds(&other.path("data"), &training::truck(2)["proprietario_documento"]));
    names_her(&other.path("data"))
}

fn with_her_binding() -> (Desk, Server, Value) {
    let (desk, server) = shop();
    desk.queue_binding(2);
    let id = bind_hers(&desk, 1);
    (desk, server, id)
}

#[test]
fn an_erased_owner_is_in_no_file_and_the_chain_still_verifies() {
    let (desk, _server, id) = with_her_binding();
    assert_eq!(desk.refusal(ERASE), "owner-has-open-request");
    desk.ok("queue run");
    assert_eq!(desk.ok("evidence E20000000001 prova")["count"], 2);
    desk.ok("report r.csv --from 2020-01-01 --to 2099-01-01");
    let report = fs::read_to_string(desk.path("r.csv")).unwrap();
    assert!(holds(&desk.path("prova"), NAME) && report.contains(";'=DONA APAGADA;012.345.678-90"), "{report}");
    assert!(names_her(&desk.path("data")) && !names_her(&desk.path("data/logs")));

    // Backups under two ids and in two folders, a plain one, a damaged one, and what a restore kept.
    let back_up = || desk.ok("backup now")["path"].as_str().unwrap().to_owned();
    let first = back_up();
    let [plain, damaged] = [".db", "-2.db"].map(|ending| first.replace(".backup", ending));
    fs::copy(desk.path("data/producao.db"), &plain).unwrap();
    fs::write(&damaged, &fs::read(&plain).unwrap()[100..]).unwrap();
    let kept = desk.ok(&format!("backup restore {first}"))["replaced"].as_str().unwrap().to_owned();
    desk.ok("config --backup-folder copias");
    let copies = [first, back_up(), plain, kept];
    assert!(backup_names_her(Path::new(&copies[1])));

    assert_eq!(desk.ok(ERASE)["count"], 1);
    assert!(["data", "copias", "state"].iter().all(|folder| !names_her(&desk.path(folder))));
    assert!(copies.iter().all(|copy| !backup_names_her(Path::new(copy))));
    assert_eq!(desk.ok(&format!("queue show {id}"))["placa"], training::truck(1)["placa"]);
    desk.ok("audit verify");
    assert!(desk.ok(&format!("backup restore {}", copies[0]))["lost"].is_null());
}

#[test]
fn a_backup_that_was_out_of_reach_does_not_bring_her_back() {
    for lost in [None, Some("data/producao.db"), Some("data")] {
        let (desk, _server, _) = with_her_binding();
        back_up_to(&desk, "away/backup");
        desk.ok("queue run");
        desk.ok(ERASE);
        match lost {
            Some("data") => fs::remove_dir_all(desk.path("data")).unwrap(),
            Some(file) => fs::remove_file(desk.path(file)).unwrap(),
            None => {}
        }
        desk.ok("environment producao");
        desk.ok("backup restore away/backup");
        assert!(!names_her(&desk.path("data")), "{lost:?}");
        desk.ok("audit verify");
    }
}

#[test]
fn an_owner_who_comes_back_keeps_her_later_binding_through_a_restore() {
    let (desk, server, _) = with_her_binding();
    back_up_to(&desk, "away/backup");
    desk.ok("queue run");
    desk.ok(ERASE);
    bind_hers(&desk, 3);
    desk.ok("backup restore away/backup");
    desk.ok("queue run");
    assert_eq!(server.office().report().unwrap().bound, 3);
}

#[test]
fn an_erasure_that_cannot_reach_the_backups_says_so_and_can_be_repeated() {
    let (mut desk, _server, _) = with_her_binding();
    desk.ok("config --backup-folder copias");
    desk.ok("queue run");
    let backup = desk.ok("backup now")["path"].as_str().unwrap().to_owned();
    fs::rename(desk.path("copias"), desk.path("unplugged")).unwrap();
    assert_eq!(desk.refusal(ERASE), "erasure-incomplete");
    fs::rename(desk.path("unplugged"), desk.path("copias")).unwrap();
    // The backup still opens to the password of its own day.
    desk.env = vec![("IVCE_NEW_PASSWORD", "outra senha".into())];
    desk.ok("user password");
    desk.env = vec![("IVCE_PASSWORD", "outra senha".into())];
    desk.ok(ERASE);
    assert!(!backup_names_her(Path::new(&backup)));
}

/// A back office that turns every request away in these words. Gives its address.
fn refusing_office(words: &'static str) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}/", listener.local_addr().unwrap());
    let answer = move |stream: TcpStream| {
        let mut stream = BufReader::new(stream);
        let head: Vec<_> = stream.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
        let length = head.iter().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
        stream.read_exact(&mut vec![0; length.unwrap_or(0)])?;
        let fault = format!(
            "<e:Envelope xmlns:e='http://schemas.xmlsoap.org/soap/envelope/'><e:Body><e:Fault>\
             <faultcode>e:Client</faultcode><faultstring>{words}</faultstring></e:Fault></e:Body></e:Envelope>"
        );
        let (status, body) = if length.is_some() { (500, fault.as_str()) } else { (200, "<definitions/>") };
        let headers = format!("Connection: close\r\nContent-Type: text/xml\r\nContent-Length: {}", body.len());
        write!(stream.get_mut(), "HTTP/1.1 {status} X\r\n{headers}\r\n\r\n{body}")
    };
    std::thread::spawn(move || listener.incoming().flatten().for_each(|stream| drop(answer(stream))));
    address
}

#[test]
fn a_back_offices_words_are_shown_stay_out_of_the_journal_and_are_erased() {
    let (desk, _server, hers) = with_her_binding();
    desk.ok(&format!("config --address {}", refusing_office("Pertence a DONA APAGADA")));
    desk.run("queue run");
    let reasons = || desk.open().iter().map(|request| request["reason"]["args"]["reason"].clone()).collect::<Vec<_>>();
    assert_eq!(reasons(), ["Pertence a DONA APAGADA"; 2]);
    // These two are what a hub is sent.
    let shared =
        "SELECT count(*) FROM (SELECT body FROM events UNION ALL SELECT doc FROM requests) WHERE body LIKE '%APAGADA%'";
    let file = rusqlite::Connection::open(desk.path("data/producao.db")).unwrap();
    assert_eq!(file.query_one(shared, [], |row| row.get(0)), Ok(0));
    drop(file);

    desk.ok(&format!("queue scrap {hers} --reason recusada"));
    desk.ok(ERASE);
    assert!(!names_her(&desk.path("data")) && reasons() == ["…"]);
    desk.ok("audit verify");
}

#[test]
fn an_older_file_put_back_does_not_bring_her_back() {
    for next in ["status", "backup restore away/backup"] {
        let (desk, _server) = shop();
        back_up_to(&desk, "away/backup");
        bind_hers(&desk, 1);
        desk.ok("queue run");
        let older = fs::read(desk.path("data/producao.db")).unwrap();
        desk.ok(ERASE);
        desk.write("data/producao.db", older);
        desk.run(next);
        assert!(!names_her(&desk.path("data")), "{next}");
        desk.ok("audit verify");
    }
}
