//! Our messages, judged by xmlsec1, xmllint, Java, WSS4J and zeep.

use std::sync::Arc;

use backoffice::{Contract, Identity};
use signer::FileKey;

use super::rig::{PYTHON, must, outside, peer};
use crate::{
    messages::{PLAIN, Terms, values},
    support::{Desk, company},
};

const OWNER: &str = "JOSÉ & FILHOS <LTDA> \"'";

fn xmlsec(desk: &Desk, file: &str) -> bool {
    // Without the limit on key data, xmlsec1 would also accept a key that the message brings.
    outside(
        desk,
        "xmlsec1",
        &format!("--verify --enabled-key-data key-name --pubkey-cert-pem certificate.pem --id-attr:Id Body {file}"),
    )
    .0
}

#[test]
fn every_request_of_the_demo_verifies_and_validates_and_a_changed_byte_does_not() {
    let desk = Desk::new();
    desk.ok("demo --installs 2 --keep .");
    let files: Vec<_> = std::fs::read_dir(desk.path("requests")).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert_eq!(files.len(), 6);
    for file in files {
        let name = file.to_str().unwrap();
        assert!(xmlsec(&desk, name), "{name}");
        desk.write("element.xml", must(&desk, "xmllint", &format!("--xpath //*[local-name()='Body']/* {name}")));
        must(&desk, "xmllint", &format!("--noout --schema {} element.xml", peer("../xsd/BackofficeBrasilIdIVCe.xsd")));
        desk.write("changed.xml", std::fs::read_to_string(&file).unwrap().replace(">treinamento<", ">treinamentO<"));
        assert!(!xmlsec(&desk, "changed.xml"), "{name}");
    }
}

#[test]
fn every_form_of_signature_verifies_elsewhere() {
    let (desk, credential) = (Desk::new(), company());
    desk.write("certificate.pem", credential.certificate.to_pem().unwrap());
    let identity =
        Identity::new(Arc::new(FileKey::from_bytes(&credential.to_pem().unwrap(), "").unwrap()), "1001").unwrap();
    let mut values = domain::Vehicle::read(&training::truck(1)).0.values();
    values.extend(
        [("tid", "E2000001"), ("time", "2027-01-04T10:00:00Z"), ("proprietario_nome", OWNER)]
            .map(|(name, text)| (name.into(), text.into())),
    );

    let (mut all, mut ws_security) = (Vec::new(), Vec::new());
    for place in ["header", "body"] {
        for key_info in ["x509-data", "issuer-serial", "binary-token", "none"] {
            for hash in ["sha1", "sha256"] {
                let mut files = Contract::shipped().unwrap().files().clone();
                let spec = files.get_mut("contract.toml").unwrap();
                *spec = spec
                    .replace("\"header\"", &format!("{place:?}"))
                    .replace("\"x509-data\"", &format!("{key_info:?}"))
                    .replace("\"sha1\"", &format!("{hash:?}"));
                let envelope = String::from_utf8(
                    Contract::from_files(files).unwrap().envelope("vinculaIVCe", values.clone(), &identity).unwrap(),
                )
                .unwrap();
                for (verdict, text) in [("good", envelope.clone()), ("bad", envelope.replace("FILHOS", "FILHAS"))] {
                    let name = format!("{verdict}-{place}-{key_info}-{hash}.xml");
                    desk.write(&name, text);
                    assert_eq!(xmlsec(&desk, &name), verdict == "good", "{name}");
                    ws_security.extend(
                        (place == "header" && ["issuer-serial", "binary-token"].contains(&key_info))
                            .then(|| name.clone()),
                    );
                    all.push(name);
                }
            }
        }
    }
    assert_eq!(must(&desk, "xmllint", &format!("--xpath string(//nome) {}", all[0])).trim(), OWNER);

    let jars = ["wss4j", "xmlsec", "commons-logging", "commons-codec", "slf4j-api", "slf4j-nop"]
        .map(|jar| format!("/usr/share/java/{jar}.jar"));
    for (verifier, files) in [("javax", all), ("wss4j", ws_security)] {
        let said = must(
            &desk,
            "java",
            &format!(
                "-cp {} {} {verifier} certificate.pem {}",
                jars.join(":"),
                peer("peers/Verify.java"),
                files.join(" ")
            ),
        );
        for file in files {
            assert!(said.contains(&format!("{file} {}", file.starts_with("good"))), "{verifier}: {said}");
        }
    }
}

#[test]
fn a_signature_in_the_operation_or_over_an_inner_element_verifies_elsewhere_in_the_envelope_and_out_of_it() {
    const ESCAPED: &str = "w:texto!/d:pedido/d:inf";
    let (desk, credential) = (Desk::new(), company());
    desk.write("certificate.pem", credential.certificate.to_pem().unwrap());
    let key = FileKey::from_bytes(&credential.to_pem().unwrap(), "").unwrap();
    let identity = Identity::new(Arc::new(key), "1001").unwrap();
    // Each with the element that holds the signature, and what a server takes out of the envelope to verify.
    let forms = [
        ("place = 'operation'\nid = 'client_id'", PLAIN.holder, "", "Enviar", None),
        ("place = 'operation'\ncovers = 'element'", PLAIN.holder, "", "Enviar", None),
        ("place = 'header'\ncovers = 'document'", PLAIN.holder, "", "Security", None),
        ("place = 'body'", PLAIN.holder, "", "Body", None),
        ("place = 'beside'\ncovers = 'element'", PLAIN.holder, "signed = 'w:carga/d:pedido/d:inf'", "pedido", None),
        (
            "place = 'beside'\ncovers = 'element'",
            ESCAPED,
            "signed = 'w:texto!/d:pedido/d:inf'",
            "pedido",
            Some("texto"),
        ),
        ("place = 'inside'\ncovers = 'document'", ESCAPED, "signed = 'w:texto!/d:pedido'", "pedido", Some("texto")),
    ];
    let xpath = |file: &str, path: &str| must(&desk, "xmllint", &format!("--xpath {path} {file}"));
    let mut files = Vec::new();
    for c14n in ["exclusive", "inclusive"] {
        for (signature, holder, operation, parent, escaped_in) in forms {
            let signature = format!("{signature}\nc14n = '{c14n}'").leak();
            let contract = Terms { signature, holder, operation, ..PLAIN }.contract();
            let sent = values(&[("proprietario_nome", OWNER), ("request_id", "7")]);
            desk.write("sent.xml", contract.envelope("vinculaIVCe", sent, &identity).unwrap());
            let mut documents = vec![match escaped_in {
                Some(holder) => xpath("sent.xml", &format!("string(//*[local-name()='{holder}'])")),
                None => std::fs::read_to_string(desk.path("sent.xml")).unwrap(),
            }];
            if (c14n, parent, escaped_in) == ("inclusive", "pedido", None) {
                documents.push(xpath("sent.xml", "//*[local-name()='pedido']"));
            }
            for document in documents {
                let name = format!("good-{}.xml", files.len());
                desk.write(&name, &document);
                assert_eq!(xpath(&name, "local-name(//*[local-name()='Signature']/..)").trim(), parent);
                assert_eq!(xpath(&name, "string(//*[local-name()='nome'])").trim(), OWNER);
                assert_eq!(document.contains(r#" Id="1001""#), signature.contains("client_id"));
                desk.write(&name.replace("good", "bad"), document.replace("FILHOS", "FILHAS"));
                files.extend([name.replace("good", "bad"), name]);
            }
        }
    }
    let said = must(
        &desk,
        "java",
        &format!(
            "-cp /usr/share/java/wss4j.jar {} javax certificate.pem {}",
            peer("peers/Verify.java"),
            files.join(" ")
        ),
    );
    for file in files {
        let is_good = file.starts_with("good");
        assert!(said.contains(&format!("{file} {is_good}")), "{said}");
        assert_eq!(xmlsec(&desk, &format!("--id-attr:Id inf --id-attr:Id Enviar {file}")), is_good, "{file}");
    }
}

#[test]
fn a_client_that_zeep_makes_from_the_served_wsdl_is_understood() {
    let (desk, credential) = (Desk::new(), company());
    desk.write("key.pem", credential.to_pem().unwrap());
    desk.write("certificate.pem", credential.certificate.to_pem().unwrap());
    let client = |stage| {
        let server = desk.office();
        must(&desk, PYTHON, &format!("{} {} {stage}", peer("peers/zeep_client.py"), server.url())).replace('\n', " ")
    };

    assert_eq!(
        client("initialise"),
        "ASSINATURA_INVALIDA TAG_NAO_INICIALIZADA TOKEN_DESCONHECIDO EM_PROCESSAMENTO SUCESSO "
    );
    // This is a second server on the same state.
    assert_eq!(client("bind"), "TAG_JA_INICIALIZADA SUCESSO TAG_JA_VINCULADA Fault ");
}
