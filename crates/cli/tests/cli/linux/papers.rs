//! Receipts, dossiers and closing lists, as poppler, qpdf and pyHanko read them.

use sandbox::{certificates::Credential, devices::PivCard};
use serde_json::json;
use training::truck;

use super::{
    cards::{PIN, use_card},
    rig::{PYTHON, isolated, must, outside, pcscd, peer},
};
use crate::{
    support::{Desk, shop},
    yard::import_trucks,
};

const TID: &str = "E20000000001";
const PAPERS: [&str; 2] = ["dossier E20000000001 paper.pdf --force", "fleet report sul paper.pdf --force"];

/// With its lines joined, so that it does not matter where they break.
pub fn text_of(desk: &Desk, file: &str) -> String {
    must(desk, "qpdf", &format!("--check {file}"));
    must(desk, "pdftotext", &format!("-raw {file} -")).split_whitespace().collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_says(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(text.contains(phrase), "{phrase} is not in {text}");
    }
}

/// Whether pdfsig and pyHanko accept it.
fn verdicts(desk: &Desk, file: &str) -> [bool; 2] {
    let poppler = outside(desk, "pdfsig", &format!("-nssdir sql:nss {file}")).1;
    let accepted = ["Signature is Valid", "Total document signed", "Certificate is Trusted", "ETSI.CAdES.detached"];
    let libraries = concat!("PYTHONPATH=", env!("CARGO_TARGET_TMPDIR"), "/pyhanko");
    let (is_valid, said) =
        outside(desk, "env", &format!("{libraries} {PYTHON} {} {file} authority.pem", peer("peers/signed_pdf.py")));
    assert!(said.contains("ETSI.CAdES.detached"), "{said}");
    assert!(poppler.contains("Signature Validation"), "{poppler}");
    [accepted.iter().all(|words| poppler.contains(words)), is_valid]
}

fn check_both_are_signed(desk: &Desk, authority: &Credential) {
    desk.write("authority.pem", authority.certificate.to_pem().unwrap());
    desk.write("nss/.keep", "");
    must(desk, "certutil", "-N -d sql:nss --empty-password");
    must(desk, "certutil", "-A -d sql:nss -n authority -t C,C,C -i authority.pem");
    for paper in PAPERS {
        assert_eq!(desk.ok(paper), json!({"signed": true}));
        assert_says(&text_of(desk, "paper.pdf"), &["Assinado digitalmente", "POSTO EXEMPLO LTDA"]);
        assert_eq!(verdicts(desk, "paper.pdf"), [true, true], "{paper}");

        let mut bytes = std::fs::read(desk.path("paper.pdf")).unwrap();
        let page_width = bytes.windows(5).position(|window| window == b"595.2").unwrap();
        bytes[page_width + 2] ^= 1;
        desk.write("changed.pdf", bytes);
        assert_eq!(verdicts(desk, "changed.pdf"), [false, false], "{paper}");
    }
}

fn check_neither_is_signed(desk: &Desk) {
    for paper in PAPERS {
        assert_eq!(desk.ok(paper), json!({"signed": false}));
        assert_says(&text_of(desk, "paper.pdf"), &["Sem assinatura digital"]);
    }
}

fn with_one_fitted(desk: &Desk) -> (Credential, Credential) {
    desk.in_production("http://127.0.0.1:1/");
    import_trucks(desk, "sul", 1..=2);
    desk.queue_binding(1);
    let authority = Credential::authority().unwrap();
    let company = authority.company("POSTO EXEMPLO LTDA", "11222333000181", 300).unwrap();
    (authority, company)
}

#[test]
fn a_file_key_signs_both_papers_once_it_is_unlocked() {
    let mut desk = Desk::new();
    let (authority, company) = with_one_fitted(&desk);
    check_neither_is_signed(&desk);
    desk.write("a1.pfx", company.to_pfx("segredo").unwrap());
    desk.env.push(("IVCE_PFX_PASSWORD", "segredo".into()));
    desk.ok("certificate use --pfx a1.pfx");
    check_both_are_signed(&desk, &authority);
    desk.env.clear();
    check_neither_is_signed(&desk);
}

#[test]
fn a_card_signs_both_papers_and_is_never_asked_without_its_pin() {
    isolated(|mut desk| {
        let _pcscd = pcscd(&desk);
        let (authority, company) = with_one_fitted(&desk);
        let card = PivCard::new(company, PIN);
        let _slot = use_card(&desk, &card);
        check_neither_is_signed(&desk);
        assert_eq!(card.counters.lock().signatures, 0);
        desk.env.push(("IVCE_PIN", PIN.into()));
        check_both_are_signed(&desk, &authority);
    });
}

#[test]
fn a_receipt_carries_the_letterhead_the_verdict_and_any_latin_name_and_says_whether_it_is_confirmed() {
    let desk = Desk::new();
    for step in ["training present", "tag prepare", "queue run", "tag prepare"] {
        desk.ok(step);
    }
    desk.ok("config --company Posto~Três~Irmãos --company-document 11222333000181 --company-address BR-116,~km~12");
    desk.ok("config --shop Pátio~Sul");
    let crlv = desk.ok("training crlv")["path"].as_str().unwrap().to_owned();
    let bound = desk.ok(&format!("tag bind --crlv {crlv}"));
    desk.ok(&format!("attach {} --receiver ŁUKASZ~ŞAHİN~NGUYỄN~&~(FILHOS)", bound["tid"].as_str().unwrap()));

    for (paper, width, standing) in [("roll", "226.77", "Provisório"), ("a4", "595.28", "Vínculo confirmado")] {
        desk.ok(&format!("receipt {} r.pdf --paper {paper} --force", bound["id"]));
        let text = text_of(&desk, "r.pdf");
        assert_says(&text, &["Posto Três Irmãos", "11.222.333/0001-81", "BR-116, km 12", "Pátio Sul"]);
        assert_says(&text, &[standing, "ŁUKASZ ŞAHİN NGUYỄN & (FILHOS)", "sem valor", "Teste de leitura"]);
        assert_says(&text, &["Assinatura da SENATRAN conferida"]);
        assert!(must(&desk, "pdfinfo", "r.pdf").contains(width));
        desk.ok("queue run");
    }
}

#[test]
fn a_dossier_encloses_the_signed_binding_and_its_answer_and_no_other_message() {
    let (desk, _server) = shop();
    desk.queue_binding(1);
    desk.queue_binding(2);
    desk.ok("queue run");
    desk.ok(&format!("dossier {TID} d.pdf"));
    let first = truck(1);
    assert_says(&text_of(&desk, "d.pdf"), &[&first["placa"], &first["chassi"], TID, "Vínculo confirmado", "chefia"]);

    desk.write("enclosed/.keep", "");
    must(&desk, "pdfdetach", "-saveall -o enclosed d.pdf");
    desk.ok(&format!("evidence {TID} evidence"));
    let messages = |folder: &str| {
        let paths = std::fs::read_dir(desk.path(folder)).unwrap().map(|entry| entry.unwrap().path());
        let messages = paths.filter(|path| path.extension().is_some_and(|extension| extension == "xml"));
        messages.map(|path| std::fs::read_to_string(path).unwrap()).collect::<std::collections::BTreeSet<_>>()
    };
    assert_eq!((messages("enclosed").len(), messages("enclosed")), (2, messages("evidence")));
    assert_eq!(desk.refusal("dossier E20000000003 e.pdf"), "tag-unknown");
}

#[test]
fn a_closing_list_of_many_pages_has_each_vehicle_once_under_a_header_on_each_page() {
    let (desk, _server) = shop();
    import_trucks(&desk, "sul", 1..=120);
    desk.queue_binding(1);
    desk.ok(&format!("fleet skip sul {} --reason Em~viagem", truck(2)["placa"]));
    desk.ok("fleet report sul list.pdf");
    let text = text_of(&desk, "list.pdf");
    for number in 1..=120 {
        assert_eq!(text.matches(&format!("{} F-{number} ", truck(number)["placa"])).count(), 1, "{number}: {text}");
    }
    assert_says(&text, &[TID, "Em viagem"]);
    let pages = must(&desk, "pdftotext", "-raw list.pdf -");
    let with_rows: Vec<_> = pages.split('\u{c}').filter(|page| page.contains(" F-")).collect();
    assert!(with_rows.len() > 2 && with_rows.iter().all(|page| page.contains("Centro de custo")), "{pages}");
}
