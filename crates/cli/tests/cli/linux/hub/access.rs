//! What each credential can do when it is handed straight to psql, and what never reaches the hub.

use std::{
    io::{BufRead, BufReader, Write},
    process::Stdio,
};

use sandbox::devices::{Bench, Chip, Gen2Tag, M100, Pty, Transmitter};
use serde_json::json;

use super::{Hub, Post, psql};
use crate::{
    linux::rig::{isolated, must},
    support::{Desk, Running},
};

const DENIED: &str = "ERROR:  42501";
const TABLES: [&str; 7] = ["stations", "events", "requests", "tags", "stock", "decisions", "conflicts"];
const VIEWS: [&str; 7] = ["stations", "events", "requests", "installations", "tags", "decisions", "conflicts"];

/// Stations 1 to 3, of which the first has a row in every table.
fn three(hub: &Hub) -> [Post; 3] {
    let posts = ["norte", "sul", "matriz --access supervision"].map(|name| hub.joined(name));
    let id = posts[0].queue_binding(1);
    posts[2].queue_binding(1);
    posts[0].ok("hub sync");
    posts[2].ok(&format!("queue acknowledge {id} --station norte"));
    posts
}

fn counts(ask: impl Fn(&str) -> String) -> Vec<String> {
    let names =
        TABLES.map(|table| format!("ivce.{table}")).into_iter().chain(VIEWS.map(|view| format!("ivce_reports.{view}")));
    names.map(|name| ask(&format!("SELECT count(*) FROM {name}"))).collect()
}

#[test]
fn a_credential_adds_only_its_own_events_and_only_supervision_reads_or_decides() {
    isolated(|admin| {
        let hub = Hub::start(admin, "treinamento");
        let ([norte, sul, matriz], reports) = (three(&hub), hub.enrol(Desk::new(), "painel --access reports"));
        let everything = counts(|statement| hub.sql(statement));
        assert!(everything.iter().all(|count| count.parse::<u32>().unwrap() > 0), "{everything:?}");
        assert_eq!(
            [&matriz, &reports].map(|post| counts(|statement| post.sql(statement))),
            [everything.clone(), everything.clone()]
        );
        // Its own row among the stations, and the event of its joining.
        assert_eq!(counts(|statement| sul.sql(statement)).concat(), "11000001100000");

        let event =
            |station, seq| format!("INSERT INTO events VALUES ({station}, {seq}, 'j', 0, NULL, 1, '{{}}', '', NULL)");
        let decision = "INSERT INTO decisions (station, request, seen, decision) VALUES (1, 99, now(), '{}')";
        let for_nobody = [
            &event(1, 99),
            "SELECT push('[{\"station\": 1, \"seq\": 99, \"hash\": \"\"}]', '[]', '[]', '[]')",
            "UPDATE events SET body = ''",
            "DELETE FROM events",
            "TRUNCATE events",
            "DELETE FROM requests",
            "DELETE FROM decisions",
            "DELETE FROM conflicts",
            "UPDATE decisions SET decision = '{}'",
            "UPDATE stations SET access = 'supervision'",
            "INSERT INTO stock VALUES (1, 0, 5)",
            "INSERT INTO decisions (station, request, seen, decision, posted_from) VALUES (1, 99, now(), '{}', 1)",
            "SELECT enrol('outro', 'supervision', 'x')",
            "SELECT revoke_station('norte')",
        ];
        for post in [&sul, &matriz, &reports] {
            for_nobody.iter().for_each(|statement| assert_eq!(post.sql(statement), DENIED, "{statement}"));
            for change in ["requests SET open = false", "tags SET shared = NULL", "decisions SET answered_at = now()"] {
                assert_eq!(post.sql(&format!("UPDATE {change} WHERE station = 1 RETURNING 1")), "", "{change}");
            }
        }
        for post in [&norte, &sul, &reports] {
            assert_eq!(post.sql(decision), DENIED);
            post.sql("UPDATE conflicts SET closed_at = now()");
        }
        assert_eq!(norte.sql("UPDATE tags SET station = 2"), DENIED);
        assert_eq!(sul.sql(&event(2, 2)), "ERROR:  IV001", "its own event, which breaks its chain");
        assert_eq!(
            (counts(|statement| hub.sql(statement)), hub.sql("SELECT count(closed_at) FROM conflicts")),
            (everything, "0".into())
        );
        assert_eq!(matriz.sql(decision), "");
        assert_eq!(reports.refusal(&reports.join("127.0.0.1")), "hub-denied");
    });
}

/// A psql that stays connected. It answers each statement with one line, and with none once it has been thrown out.
fn session(post: &Post) -> impl FnMut(&str) -> String {
    let (reader, writer) = std::io::pipe().unwrap();
    let mut command = psql(&post.role, &post.password);
    let mut psql =
        Running(command.stdin(Stdio::piped()).stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap());
    let mut lines = BufReader::new(reader).lines();
    move |statement| {
        let _ = writeln!(psql.0.stdin.as_mut().unwrap(), "{statement};");
        lines.next().map(Result::unwrap).unwrap_or_default()
    }
}

#[test]
fn a_revoked_credential_can_do_nothing_even_on_a_connection_that_was_open() {
    isolated(|admin| {
        let hub = Hub::start(admin, "treinamento");
        let [norte, _, matriz] = three(&hub);
        let mut open = session(&matriz);
        assert_eq!(open("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT count(*) FROM stations"), "3");
        hub.admin.ok("hub revoke matriz");
        assert_eq!(open("SELECT count(*) FROM stations"), "FATAL:  57P01");
        assert_eq!(matriz.refusal("hub sync"), "hub-denied");
        assert_eq!(
            [&matriz, &norte].map(|post| post.run("doctor").1["first_broken"].clone()),
            [json!("hub"), json!(null)]
        );
        assert_eq!(norte.ok("hub sync")["decisions"], 0, "a revoked supervisor's decision lapses");
        assert_eq!(hub.admin.refusal("hub revoke matriz"), "station-unknown");
        assert_eq!(hub.admin.refusal("hub enrol norte"), "station-exists");
        assert_eq!(hub.admin.refusal("hub init producao"), "hub-exists");

        // The policies hold by themselves too, for a connection that is somehow neither ended nor stripped of its grants.
        let mut open = session(&norte);
        assert_eq!(open("SELECT count(*) FROM news(0, 9)"), "1");
        hub.sql("UPDATE stations SET revoked_at = now() WHERE name = 'norte'");
        for source in TABLES.into_iter().chain(["news(0, 9)"]) {
            assert_eq!(open(&format!("SELECT count(*) FROM {source}")), "0", "{source}");
        }
        assert_eq!(open("INSERT INTO stock VALUES (1, 0, 5)"), DENIED);
        assert_eq!(open("SELECT check_in(1, 'treinamento', 'j', 'j')"), DENIED);
    });
}

#[test]
fn any_address_but_loopback_needs_a_certificate_that_is_trusted_and_names_it() {
    isolated(|admin| {
        must(&admin, "sh", "-c PATH=$PATH:/sbin;ip~address~add~192.0.2.1~dev~lo~&&~ip~address~add~192.0.2.2~dev~lo");
        let key = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes";
        must(&admin, "openssl", &format!("{key} -subj /CN=root -keyout root.key -out root.pem"));
        let names = "-addext subjectAltName=IP:192.0.2.1 -addext basicConstraints=CA:false";
        must(
            &admin,
            "openssl",
            &format!("{key} -subj /CN=hub {names} -CA root.pem -CAkey root.key -keyout hub.key -out hub.pem"),
        );
        let mut hub = Hub::start(admin, "treinamento");
        let (post, root) =
            (hub.enrol(Desk::new(), "norte"), format!("--root {}", hub.admin.path("root.pem").display()));

        hub.restart("-h 0.0.0.0");
        for options in ["", "?sslmode=disable", "?sslmode=prefer"] {
            assert_eq!(post.refusal(&format!("{}{options} {root}", post.join("192.0.2.1"))), "hub-untrusted");
        }
        assert_eq!(post.refusal(&format!("{}?hostaddr=192.0.2.1", post.join("localhost"))), "hub-untrusted");
        hub.restart("-h 0.0.0.0 -c ssl=on -c ssl_cert_file=../hub.pem -c ssl_key_file=../hub.key");
        assert_eq!(post.refusal(&post.join("192.0.2.1")), "hub-untrusted");
        assert_eq!(post.refusal(&format!("{} {root}", post.join("192.0.2.2"))), "hub-untrusted");
        assert_eq!(post.refusal(&post.join("127.0.0.1:1")), "hub-unreachable");
        assert_eq!(
            post.refusal(&format!("hub join postgres://{}:{}@127.0.0.1/hub", post.role, post.password)),
            "hub-address"
        );
        assert_eq!(hub.sql("SELECT count(heard_at) FROM stations"), "0");
        assert_eq!(post.refusal(&format!("{}?sslmode=verify-ca {root}", post.join("192.0.2.2"))), "hub-untrusted");
        post.ok(&format!("{}?sslmode=verify-full {root}", post.join("192.0.2.1")));
        assert_eq!(post.ok("hub sync")["events"], 0);
    });
}

#[test]
fn no_secret_and_no_owner_leaves_the_station() {
    isolated(|admin| {
        let (hub, office) = (Hub::start(admin, "producao"), Desk::new());
        let (post, server) = (hub.enrol(Desk::new(), "norte"), office.office());
        assert_eq!(post.refusal(&post.join("127.0.0.1")), "hub-environment");
        post.in_production(&server.url());
        post.use_key(&crate::support::company());
        let bench = Bench::shared();
        bench.lock().replace(vec![Gen2Tag::blank(1)]);
        let port = Pty::serve(M100::new(bench, Transmitter::default(), false)).unwrap();
        for line in [&format!("programmer use m100:{}", port.path.display()), "tag prepare", "queue run", "tag prepare"]
        {
            post.ok(line);
        }
        post.queue_binding(7);
        post.write("tids.txt", "E2000001");
        post.run("factory register-eps tids.txt --generate-into eps.csv");
        post.ok(&post.join("127.0.0.1"));

        let ask = |select: &str| {
            must(&post, "sqlite3", &format!("data/producao.db {}", select.replace(' ', "~"))).trim().to_owned()
        };
        let tag_password = ask("SELECT bytes FROM tags JOIN attachments ON id = doc ->> '$.password.id'");
        let in_hex = hex::encode(serde_json::from_str::<[u8; 4]>(&tag_password).unwrap());
        let ep = std::fs::read_to_string(post.path("eps.csv")).unwrap().trim().rsplit(',').next().unwrap().to_owned();
        let (hash, truck) = (ask("SELECT doc ->> 'hash' FROM accounts"), training::truck(7));
        let dump = hub.dump();
        assert!(dump.contains(&truck["placa"].to_lowercase()) && dump.contains("write_begun"));
        for secret in [
            &tag_password,
            &in_hex,
            &ep,
            &hash,
            &post.password,
            &truck["proprietario_nome"],
            &truck["proprietario_documento"],
        ] {
            assert!(secret.len() >= 8 && !dump.contains(&secret.to_lowercase()), "{secret}");
        }
        assert!(!ask(".dump").contains(&post.password));
    });
}
