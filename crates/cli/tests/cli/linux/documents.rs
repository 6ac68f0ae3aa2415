//! PDFs and spreadsheets that other programs have handled.

use sandbox::crlv::{Page, pdf};
use serde_json::json;

use super::rig::{PYTHON, must, peer};
use crate::support::Desk;

fn crlv(seed: u64) -> Vec<u8> {
    pdf(&[Page::new(training::truck(seed))])
}

#[test]
fn a_crlv_reads_the_same_after_other_programs_rewrite_it_and_scans_and_passwords_are_named() {
    let desk = Desk::new();
    desk.write("a.pdf", crlv(1));
    let original = desk.ok("crlv a.pdf");
    assert_eq!([&original["placa"], &original["authenticity"]], [&training::truck(1)["placa"], "unverified"]);
    assert!(must(&desk, "pdftotext", "a.pdf -").contains(&training::truck(1)["chassi"]));

    for options in
        ["--object-streams=generate --linearize", "--rotate=90 --flatten-rotation", "--encrypt  owner 256 --"]
    {
        must(&desk, "sh", &format!("-c qpdf~{}~a.pdf~b.pdf", options.replace("  ", "~''~").replace(' ', "~")));
        assert_eq!(desk.ok("crlv b.pdf"), original, "{options}");
    }
    must(&desk, "qpdf", "--encrypt senha senha 256 -- a.pdf b.pdf");
    assert_eq!(desk.refusal("crlv b.pdf"), "pdf-protected");
    must(&desk, "pdftoppm", "-r 40 -tiff -singlefile a.pdf scan");
    must(&desk, "tiff2pdf", "-o b.pdf scan.tif");
    assert_eq!(desk.refusal("crlv b.pdf"), "pdf-scan");
    desk.write("b.pdf", [&b"%PDF-1.7"[..], &vec![0; 100 << 20]].concat());
    assert_eq!(desk.refusal("crlv b.pdf"), "file-too-large");
}

#[test]
fn a_folder_of_pdfs_becomes_a_fleet_once_and_a_pdf_that_breaks_the_parser_costs_only_its_row() {
    let desk = Desk::new();
    let mut last_year = training::truck(1);
    last_year.extend([("exercicio".into(), "2025".into()), ("proprietario_nome".into(), "DONO ANTERIOR".into())]);
    desk.write("frota/1.pdf", crlv(1));
    desk.write("frota/antigos/1.PDF", pdf(&[Page::new(last_year)]));
    desk.write("frota/2.pdf", pdf(&[2, 3].map(|seed| Page::new(training::truck(seed)))));
    // The page draws with a font that it does not have.
    let broken = crlv(4);
    let at = broken.windows(7).position(|window| window == b"/L 1 Tf").unwrap();
    desk.write("frota/4.pdf", [&broken[..at], b"/X", &broken[at + 2..]].concat());

    let (status, dry) = desk.run("fleet import frota --dry-run");
    assert_eq!(
        (status, &dry["problems"][0]["column"], &dry["problems"][0]["code"]),
        (1, &json!("4.pdf"), &json!("pdf-damaged"))
    );
    assert_eq!(dry["vehicles"][0], desk.ok("crlv frota/1.pdf"));
    assert_eq!(desk.refusal("fleet import frota"), "fleet-has-problems");
    assert_eq!(desk.ok("fleet list"), json!([]));
    assert_eq!(
        desk.ok("fleet import frota --skip-problems"),
        json!({"added": 3, "updated": 0, "lacking": [], "skipped": []})
    );
    assert_eq!(
        desk.ok("fleet import frota --skip-problems"),
        json!({"added": 0, "updated": 3, "lacking": [], "skipped": []})
    );

    desk.ok("tag bind --tid E2000001 --crlv frota/1.pdf");
    assert_eq!(desk.ok("fleet list"), json!([{"name": "frota", "vehicles": 3, "fitted": 1}]));
    let truck = training::truck(1);
    for text in [&truck["placa"][..3], &truck["renavam"], &truck["chassi"][..9]] {
        assert_eq!(desk.ok(&format!("search {text}"))["vehicles"][0]["tags"][0]["tid"], "E2000001", "{text}");
    }
    assert_eq!(desk.ok("search 000001")["tags"][0]["placa"], truck["placa"]);
}

#[test]
fn the_template_is_understood_in_both_languages_and_as_ods_and_xls() {
    let desk = Desk::new();
    for language in ["pt-BR", "en"] {
        desk.ok(&format!("--lang {language} fleet template list.csv --force"));
        let truck = training::truck(1);
        let row: Vec<_> = <domain::Field as strum::IntoEnumIterator>::iter()
            .map(|field| truck.get(&field.to_string()).cloned().unwrap_or_default())
            .collect();
        desk.write("list.csv", std::fs::read_to_string(desk.path("list.csv")).unwrap() + &row.join(";"));
        let expected = json!([domain::Vehicle::read(&truck).0]);
        assert_eq!(desk.ok("fleet import list.csv --dry-run")["vehicles"], expected);

        must(&desk, PYTHON, &format!("{} list.csv", peer("peers/workbooks.py")));
        for file in ["list.ods", "list.xls"] {
            assert_eq!(desk.ok(&format!("fleet import {file} --dry-run"))["vehicles"], expected, "{file}");
        }
    }
}

#[test]
fn a_small_workbook_that_would_fill_the_memory_is_refused() {
    let desk = Desk::new();
    must(&desk, PYTHON, &peer("peers/far_cell.py"));
    assert!(std::fs::metadata(desk.path("far.ods")).unwrap().len() < 2000);
    assert_eq!(desk.refusal("fleet import far.ods --dry-run"), "fleet-unreadable");
}
