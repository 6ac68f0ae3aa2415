//! CRLVs as pictures and scans that other programs made, and from a scanner on a serial port.

use std::{fs::File, io::Write, os::unix::ffi::OsStrExt, process::Stdio};

use sandbox::{
    crlv::{Page, pdf},
    vio::{CRLV, Issuer},
};
use serde_json::{Value, json};
use training::truck;

use super::rig::{PYTHON, must, peer};
use crate::support::{Desk, Running, until};

const ISSUED: u32 = 1_773_140_400;

fn code(seed: u64, template: u16) -> Vec<u8> {
    Issuer::training().unwrap().code(&truck(seed), template, ISSUED).unwrap()
}

fn original(seed: u64) -> Vec<u8> {
    pdf(&[Page::new(truck(seed)).with_code(&code(seed, CRLV)).unwrap()])
}

/// A station in Treinamento, with truck 1's original as `a.pdf`.
fn training() -> Desk {
    let desk = Desk::new();
    desk.ok("status");
    desk.write("a.pdf", original(1));
    desk
}

/// As `ivce` prints it.
fn vehicle(seed: u64, is_signed: bool) -> Value {
    let mut vehicle = json!(domain::Vehicle::read(&truck(seed)).0);
    vehicle["authenticity"] = json!(if is_signed { "verified" } else { "unverified" });
    vehicle["issued"] = json!(is_signed.then_some("2026-03-10T11:00:00Z"));
    vehicle
}

#[test]
fn every_kind_of_scan_and_picture_gives_what_the_original_does() {
    let desk = training();
    let original = desk.ok("crlv a.pdf");
    assert_eq!(original, vehicle(1, true));
    must(&desk, PYTHON, &peer("peers/scans.py"));
    // The fax codings are right by another reader's account.
    for name in ["jbig2", "ccitt"] {
        must(&desk, "pdftoppm", &format!("-r 150 -png -singlefile scans/{name}.pdf scans/{name}"));
    }
    must(&desk, "pdftocairo", "-pdf a.pdf scans/printed-to-pdf.pdf");
    must(&desk, "qpdf", "--rotate=90 --object-streams=generate a.pdf scans/turned.pdf");
    must(&desk, "sh", "-c qpdf~--encrypt~''~owner~256~--~scans/jpeg.pdf~scans/encrypted.pdf");

    let files: Vec<_> = std::fs::read_dir(desk.path("scans")).unwrap().flatten().collect();
    assert_eq!(files.len(), 17);
    for file in files {
        assert_eq!(desk.ok(&format!("crlv {}", file.path().display())), original, "{:?}", file.file_name());
    }
}

#[test]
fn a_scans_own_text_is_not_held_against_its_code() {
    let desk = training();
    let mut misread = truck(1);
    misread.insert("placa".into(), "OOO0O00".into());
    desk.write("text.pdf", pdf(&[Page::new(misread)]));
    must(&desk, "pdftoppm", "-r 150 -gray -tiff -singlefile a.pdf scan");
    must(&desk, "tiff2pdf", "-z -o scan.pdf scan.tif");
    must(&desk, "qpdf", "scan.pdf --underlay text.pdf -- b.pdf");
    assert!(must(&desk, "pdftotext", "b.pdf -").contains("OOO0O00"));
    assert_eq!(desk.ok("crlv b.pdf"), desk.ok("crlv a.pdf"));
}

/// `cargo xtask bench pictures` holds 300 of these against zxing-cpp.
#[test]
fn photos_give_their_own_trucks_or_say_how_to_take_a_better_one() {
    let desk = training();
    for seed in 0..4 {
        desk.write(&format!("sheets/{seed}.pdf"), pdf(&[Page::new(truck(seed))]));
        desk.write(&format!("sheets/{seed}.code"), code(seed, CRLV));
    }
    must(&desk, PYTHON, &format!("{} 12 1", peer("peers/pictures.py")));
    let mut counts = Vec::new();
    for file in std::fs::read_dir(desk.path("pictures")).unwrap().flatten() {
        let name = file.path().file_stem().unwrap().to_str().unwrap().to_owned();
        let shown: Vec<_> = name.split('-').skip(1).map(|seed| vehicle(seed.parse().unwrap(), true)).collect();
        let (_, read) = desk.run(&format!("fleet import {} --dry-run", file.path().display()));
        let vehicles = read["vehicles"].as_array().unwrap();
        assert!(vehicles.iter().all(|vehicle| shown.contains(vehicle)), "{name}");
        assert_eq!(vehicles.len() < shown.len(), read["problems"][0]["code"] == "code-unreadable", "{name}");
        counts.push((vehicles.len(), shown.len()));
    }
    assert!(counts.iter().filter(|(read, shown)| read == shown).count() >= 11, "{counts:?}");
    assert!(counts.iter().any(|(read, _)| *read > 1), "{counts:?}");
}

#[test]
fn a_picture_of_something_else_says_what_it_is() {
    let desk = training();
    let advertisement = b"https://loja.example/aplicativo".to_vec();
    for (content, expected) in [
        (code(1, 17), "code-is-plate"),
        (code(1, 43), "pdf-is-atpv"),
        (code(1, 83), "code-is-licence"),
        (code(1, 12), "code-template-unknown"),
        (advertisement, "code-is-advertisement"),
    ] {
        desk.write("code", content);
        must(&desk, "qrencode", "-8 -r code -o code.png");
        assert_eq!(desk.refusal("crlv code.png"), expected);
    }
    must(&desk, "pdftoppm", "-r 30 -jpeg -singlefile a.pdf small");
    assert_eq!(desk.refusal("crlv small.jpg"), "code-unreadable");

    let png = std::fs::read(desk.path("code.png")).unwrap();
    let draw = |size| format!("-c from~PIL.Image~import~new;new('1',{size}).save('b.png')");
    for (size, expected) in
        [("(1,1)", "code-unreadable"), ("(30000,2)", "code-unreadable"), ("(12000,11000)", "picture-too-large")]
    {
        must(&desk, PYTHON, &draw(size));
        assert_eq!(desk.refusal("crlv b.png"), expected, "{size}");
    }
    for (bytes, expected) in [
        (&png[..png.len() / 2], "picture-damaged"),
        (b"\0\0\0\x18ftypheic\0\0\0\0mif1heic and so on", "picture-format"),
        (b"", "not-a-pdf"),
        (b"PK\x03\x04 and no more of a zip", "zip-damaged"),
    ] {
        desk.write("b.jpg", bytes);
        assert_eq!(desk.refusal("crlv b.jpg"), expected);
    }
}

#[test]
fn a_zip_gives_what_its_folder_does_and_each_file_is_accounted_for() {
    let desk = training();
    desk.write("frota/1.pdf", original(1));
    desk.write("b.pdf", original(2));
    desk.write("frota/3.pdf", pdf(&[Page::new(truck(3))]));
    for (name, bytes) in [("leia-me.txt", "texto"), ("._1.pdf", "de um Mac")] {
        desk.write(&format!("frota/{name}"), bytes);
    }
    must(&desk, "pdftoppm", "-r 120 -jpeg -singlefile a.pdf frota/1-de-novo");
    must(&desk, "pdftoppm", "-r 120 -png -singlefile b.pdf frota/2");
    must(&desk, "pdftoppm", "-r 30 -jpeg -singlefile b.pdf frota/ruim");
    must(&desk, PYTHON, "-m zipfile -c frota.zip frota");
    // As an old Windows names it.
    std::fs::rename(
        desk.path("frota/2.png"),
        desk.path("frota").join(std::ffi::OsStr::from_bytes(b"2 caminh\xE3o.png")),
    )
    .unwrap();

    for (source, folder) in [("frota", ""), ("frota.zip", "frota/")] {
        let (status, read) = desk.run(&format!("fleet import {source} --dry-run"));
        assert_eq!((status, &read["vehicles"]), (1, &json!([vehicle(1, true), vehicle(2, true), vehicle(3, false)])));
        assert_eq!(read["skipped"], json!([format!("{folder}._1.pdf"), format!("{folder}leia-me.txt")]));
        let [problem] = &read["problems"].as_array().unwrap()[..] else { panic!("{read}") };
        assert_eq!([&problem["column"], &problem["code"]], [&format!("{folder}ruim.jpg"), "code-unreadable"]);
    }
    assert_eq!(desk.ok("fleet import frota.zip --skip-problems")["added"], 3);
    for (seed, expected) in [(2, "verified"), (3, "unverified")] {
        desk.write(
            "truck.json",
            desk.ok(&format!("search {}", truck(seed)["placa"]))["vehicles"][0]["form"].to_string(),
        );
        assert_eq!(desk.ok(&format!("tag bind --tid E200000{seed} --vehicle truck.json"))["crlv"]["is"], expected);
    }
    must(&desk, PYTHON, "-m zipfile -c outer.zip frota.zip");
    assert_eq!(desk.refusal("crlv outer.zip"), "zip-in-zip");
}

#[test]
fn a_scanner_on_a_serial_port_fills_a_binding() {
    let desk = training();
    assert_eq!(desk.refusal("crlv --scan"), "scanner-not-chosen");
    desk.ok("scanner use no-such-port");
    assert_eq!(desk.refusal("crlv --scan"), "scanner-absent");

    let line = nix::pty::openpty(None, None).unwrap();
    desk.ok(&format!("scanner use {}", nix::unistd::ttyname(&line.slave).unwrap().display()));
    let mut scanner = File::from(line.master);
    let mut scan = |command: &str, code: &[u8]| -> Value {
        let said = File::create(desk.path("said")).unwrap();
        let mut waiting = Running(desk.ivce(command).stdout(Stdio::piped()).stderr(said).spawn().unwrap());
        until("the prompt", || std::fs::read_to_string(desk.path("said")).unwrap().contains("Leia o QR code"));
        scanner.write_all(&[b"]Q1", code, b"\r\n"].concat()).unwrap();
        serde_json::from_reader(waiting.0.stdout.take().unwrap()).unwrap()
    };
    assert_eq!(scan("crlv --scan", &code(1, CRLV)[..200])["error"]["code"], "scan-garbled");
    assert_eq!(scan("crlv --scan", &code(1, 11))["error"]["code"], "code-is-plate");
    let binding = scan("tag bind --tid E2000001 --scan", &code(1, CRLV));
    assert_eq!([&binding["placa"], &binding["crlv"]["is"]], [&truck(1)["placa"], "verified"]);
}
