//! An installation's photos, remarks and CRLV, through backup, loss and erasure.

use std::{fs, path::PathBuf};

use serde_json::{Value, json};
use training::truck;

use super::{
    papers::text_of,
    rig::{PYTHON, must, peer},
};
use crate::support::{Desk, copy_folder, holds, shop};

const TID: &str = "E20000000001";

fn take_photos(desk: &Desk, count: usize, side: usize) {
    must(desk, PYTHON, &format!("{} {count} {side}", peer("peers/photos.py")));
}

fn hashes(proof: &Value) -> Vec<&str> {
    proof["pictures"].as_array().unwrap().iter().map(|picture| picture["sha256"].as_str().unwrap()).collect()
}

/// The JPEGs in a tag's dossier, as files.
fn pictures_in_dossier(desk: &Desk, tid: &str) -> Vec<PathBuf> {
    desk.ok(&format!("dossier {tid} d.pdf --force"));
    let _ = fs::remove_dir_all(desk.path("out"));
    fs::create_dir(desk.path("out")).unwrap();
    must(desk, "pdfimages", "-j d.pdf out/picture");
    files_under(desk, "out")
}

fn files_under(desk: &Desk, folder: &str) -> Vec<PathBuf> {
    let mut files: Vec<_> =
        must(desk, "find", &format!("{folder} -type f")).lines().map(|line| desk.path(line)).collect();
    files.sort();
    files
}

#[test]
fn a_photo_is_kept_upright_smaller_and_without_its_place_under_the_hash_that_is_shown() {
    let (desk, _server) = shop();
    desk.queue_binding(1);
    take_photos(&desk, 1, 2400);
    assert!(holds(&desk.path("photo0.jpg"), "Exif") && holds(&desk.path("photo0.jpg"), "30S 51W"));
    let proof = desk.ok(&format!("attach {TID} photo0.jpg"));

    let [kept] = &pictures_in_dossier(&desk, TID)[..] else { panic!("not one picture") };
    assert_eq!(hashes(&proof), [hex::encode(openssl::sha::sha256(&fs::read(kept).unwrap()))]);
    assert!(!["Exif", "Celular", "30S 51W"].iter().any(|text| holds(kept, text)));
    let look = "from~PIL~import~Image;p=Image.open('out/picture-000.jpg');print(p.size,max(p.getpixel((600,50)))<90)";
    assert_eq!(must(&desk, PYTHON, &format!("-c {look}")).trim(), "(1200, 1600) True");
    assert!(!holds(&desk.path("data"), "JFIF"));
    desk.ok("audit verify");
}

#[test]
fn photos_are_added_all_or_none_and_once_and_a_required_one_is_listed_until_it_is_there() {
    let (desk, _server) = shop();
    desk.queue_binding(2);
    desk.ok("config --require-photo true");
    desk.queue_binding(1);
    let undone = desk.queue_binding(3);
    desk.ok(&format!("queue withdraw {undone}"));
    let missing = || desk.ok("attach --missing")["installations"].as_array().unwrap().clone();
    assert_eq!(missing().iter().map(|fitted| &fitted["tid"]).collect::<Vec<_>>(), [TID]);

    take_photos(&desk, 2, 400);
    desk.write("notes.jpg", "not a picture");
    assert_eq!(desk.refusal(&format!("attach {TID} photo0.jpg notes.jpg")), "not-a-picture");
    assert_eq!(desk.refusal("attach E20000000003 photo0.jpg"), "tag-not-fitted");
    assert_eq!(missing().len(), 1);

    desk.ok(&format!("attach {TID} photo0.jpg --position Para-brisa --note Vidro~trincado"));
    let proof = desk.ok(&format!("attach {TID} photo0.jpg photo1.jpg --receiver Motorista"));
    assert_eq!(proof["remarks"], json!({"position": "Para-brisa", "receiver": "Motorista", "note": "Vidro trincado"}));
    assert_eq!((hashes(&proof).len(), missing().len(), files_under(&desk, "data/producao.pictures").len()), (2, 0, 2));

    for hash in hashes(&proof) {
        desk.ok(&format!("attach {TID} --remove {hash}"));
    }
    assert_eq!(missing().len(), 1);
    desk.ok("audit verify");
}

#[test]
fn photos_are_backed_up_once_come_back_on_another_pc_and_a_changed_one_is_named() {
    let (desk, _server) = shop();
    desk.ok("config --backup-folder copias");
    desk.queue_binding(1);
    take_photos(&desk, 2, 400);
    let mut made = Vec::new();
    for photo in ["photo0.jpg", "photo1.jpg"] {
        desk.ok(&format!("attach {TID} {photo}"));
        let backup = PathBuf::from(desk.ok("backup now")["path"].as_str().unwrap());
        let copies = files_under(&desk, "copias").into_iter().filter(|path| path.extension().is_none());
        let copies = copies.filter(|path| !path.ends_with(".ivce-backups"));
        made.push((
            backup,
            copies.map(|path| (fs::metadata(&path).unwrap().modified().unwrap(), path)).collect::<Vec<_>>(),
        ));
    }
    assert!(made[1].1.len() == 2 && made[1].1.contains(&made[0].1[0]), "{made:?}");
    assert!(!holds(&desk.path("copias"), "JFIF"));

    let other = Desk::new();
    copy_folder(&desk.path("copias"), &other.path("drive"));
    other.ok("environment producao");
    other.ok(&format!("backup restore drive/{}", made[1].0.file_name().unwrap().display()));
    assert_eq!(pictures_in_dossier(&other, TID).len(), 2);

    let file = &files_under(&other, "data/producao.pictures")[0];
    fs::write(file, &fs::read(file).unwrap()[1..]).unwrap();
    assert_eq!(pictures_in_dossier(&other, TID).len(), 1);
    assert!(text_of(&other, "d.pdf").contains("não foi encontrada, ou está danificada"));
}

#[test]
fn a_crlv_is_kept_with_its_installation_and_erasing_the_owner_takes_it_and_the_photos() {
    let desk = Desk::new();
    for step in ["training present", "tag prepare", "queue run", "tag prepare"] {
        desk.ok(step);
    }
    let crlv = desk.ok("training crlv")["path"].as_str().unwrap().to_owned();
    let vehicle = desk.ok(&format!("crlv {crlv}"));
    let tid = desk.ok(&format!("tag bind --crlv {crlv}"))["tid"].as_str().unwrap().to_owned();
    desk.ok("queue run");
    take_photos(&desk, 1, 400);
    desk.ok(&format!("attach {tid} photo0.jpg --receiver DONA~APAGADA"));
    desk.queue_binding(1);
    desk.ok(&format!("attach {TID} photo0.jpg"));

    let pictures = pictures_in_dossier(&desk, &tid);
    assert_eq!(pictures.len(), 2);
    let kept = desk.ok(&format!("crlv {}", pictures[1].display()));
    assert_eq!([&kept["chassi"], &kept["authenticity"]], [&vehicle["chassi"], &json!("verified")]);

    assert_ne!(vehicle["proprietario_documento"], truck(1)["proprietario_documento"]);
    desk.ok(&format!("erase-owner {} --reason pedido", vehicle["proprietario_documento"].as_str().unwrap()));
    assert_eq!((pictures_in_dossier(&desk, &tid).len(), pictures_in_dossier(&desk, TID).len()), (0, 1));
    assert_eq!(files_under(&desk, "data/treinamento.pictures data/treinamento.crlvs").len(), 1);
    assert!(!holds(&desk.path("data"), "DONA APAGADA"));
    desk.ok("audit verify");
}
