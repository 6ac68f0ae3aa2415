//! TLS as government servers have it, served by Java, with the card as the key.

use sandbox::{certificates::Credential, devices::PivCard};
use serde_json::Value;

use super::{
    cards::{PIN, use_card},
    rig::{isolated, must, pcscd, peer, serve},
};
use crate::support::{Desk, Running, company, finding, states};

#[test]
fn a_card_reaches_servers_that_renegotiate_have_only_cbc_or_want_its_whole_chain() {
    isolated(|mut desk| {
        let (_pcscd, office, root) = (pcscd(&desk), desk.office(), Credential::authority().unwrap());
        let [of_servers, of_cards] = ["AC Servidores", "AC Cartoes"].map(|name| root.intermediate(name).unwrap());
        for (name, authority) in [("root", &root), ("servers", &of_servers), ("cards", &of_cards)] {
            desk.write(&format!("{name}.pem"), authority.certificate.to_pem().unwrap());
        }
        must(
            &desk,
            "openssl",
            "crl2pkcs7 -nocrl -certfile root.pem -certfile servers.pem -outform DER -out servers.p7b",
        );
        must(&desk, "openssl", "crl2pkcs7 -nocrl -certfile cards.pem -certfile root.pem -out cards.p7b");
        // Neither the server nor the card has its intermediate.
        desk.write("server.p12", of_servers.localhost().unwrap().to_pfx("segredo").unwrap());
        let card = PivCard::new(of_cards.company("POSTO", "11222333000181", 300).unwrap(), PIN);
        let (_front, ports) = front(&desk, &office.url());
        let address = |mode: &str| format!("https://localhost:{}", ports[mode]);

        desk.in_production(&address("chain"));
        let _card = use_card(&desk, &card);
        desk.env.push(("IVCE_PIN", PIN.into()));
        assert_eq!(finding(&desk, "--unlock", "tls"), "server-untrusted");
        desk.ok("config --add-root root.pem");
        assert_eq!(finding(&desk, "--unlock", "tls"), "server-chain-incomplete");
        desk.ok("config --add-root servers.p7b");
        for mode in ["chain", "renegotiate"] {
            desk.ok(&format!("config --address {}", address(mode)));
            assert_eq!(finding(&desk, "--unlock", "tls"), "client-certificate-refused", "{mode}");
        }
        desk.ok("config --add-root cards.p7b");
        // The read is signed by now, so only the renegotiation can miss the key.
        assert_eq!(finding(&desk, "", "registration"), "unseen");

        for (number, (mode, seen)) in (1..).zip([
            ("renegotiate", "TLSv1.2"),
            ("cbc", "TLSv1.2 TLS_ECDHE_RSA_WITH_AES_256_CBC_SHA384"),
            ("static_rsa", "TLSv1.2 TLS_RSA_WITH_AES_128_CBC_SHA"),
            ("chain", "TLSv1.3"),
        ]) {
            desk.ok(&format!("config --address {}", address(mode)));
            (0..2).for_each(|each| _ = desk.queue_binding(number * 10 + each));
            desk.run("queue run");
            let log = std::fs::read_to_string(desk.path("tls.log")).unwrap();
            assert_eq!(log.matches(&format!("{mode} POST {seen}")).count(), 3, "{log}");
        }
        // These tags were never initialised, so a refusal shows that the back office had the message.
        assert_eq!((states(&desk), office.office().report().unwrap().changes), (vec!["refused".into(); 8], 8));

        desk.ok(&format!("contract init --unlock --wsdl {}/ivce?wsdl drafted", address("cbc")));
        assert!(crate::support::holds(&desk.path("drafted/contract.toml"), "veiculo/placa"));
        desk.ok(&format!("config --address https://127.0.0.1:{}", ports["cbc"]));
        assert_eq!(finding(&desk, "--unlock", "registration"), "fine");
    });
}

fn front(desk: &Desk, upstream: &str) -> (Running, Value) {
    let (front, line) = serve(desk, "java", &format!("{} server.p12 root.pem {upstream}", peer("peers/TlsFront.java")));
    (front, serde_json::from_str(&line).unwrap())
}

#[test]
fn a_certificate_for_another_name_is_refused() {
    isolated(|desk| {
        let (office, request) = (desk.office(), "req -x509 -newkey rsa:2048 -nodes");
        must(&desk, "openssl", &format!("{request} -subj /CN=raiz -keyout root.key -out root.pem"));
        let names = "-subj /CN=outro -addext subjectAltName=DNS:outro.invalid -addext basicConstraints=CA:false";
        must(&desk, "openssl", &format!("{request} {names} -CA root.pem -CAkey root.key -keyout s.pem -out s.pem"));
        must(&desk, "openssl", "pkcs12 -export -in s.pem -out server.p12 -passout pass:segredo");
        let (_front, ports) = front(&desk, &office.url());
        desk.in_production("https://localhost");
        desk.use_key(&company());
        for host in ["localhost", "127.0.0.1"] {
            desk.ok(&format!("config --add-root root.pem --address https://{host}:{}", ports["chain"]));
            assert_eq!(finding(&desk, "", "tls"), "server-untrusted");
        }
    });
}
