//! A pouch's pictures and papers.

use super::{
    papers::text_of,
    rig::{PYTHON, must, peer},
};
use crate::support::{
    holds,
    paired::{carry, paired, send},
    stock,
};

const TID: &str = "E20000000001";

#[test]
fn proof_goes_with_its_installation_and_the_sites_receipt_turns_final() {
    let (head, site, _server) = paired();
    stock(&head, 1..=2);
    carry(&head, &site, "obra --tags 2");
    head.ok("pouch packing-list list.pdf --to obra");
    assert!(["Para obra", TID, "E20000000002"].iter().all(|words| text_of(&head, "list.pdf").contains(words)));

    let id = site.queue_binding(1);
    must(&site, PYTHON, &format!("{} 2 800", peer("peers/photos.py")));
    site.ok(&format!("attach {TID} photo0.jpg --position Para-brisa"));
    send(&site, &head, "matriz");
    let mut changed = std::fs::read(head.path("in.malote")).unwrap();
    *changed.last_mut().unwrap() ^= 1;
    head.write("changed.malote", changed);
    assert_eq!(head.refusal("pouch receive changed.malote"), "pouch-changed");
    assert_eq!(must(&head, "find", "data -type f -path *pictures*"), "");
    assert_eq!(head.ok("pouch receive in.malote")["pictures"], 1);
    assert!(!holds(&head.path("in.malote"), "JFIF"));

    let receipt = || {
        site.ok(&format!("receipt {id} receipt.pdf --force"));
        text_of(&site, "receipt.pdf").to_lowercase()
    };
    assert!(receipt().contains("provisório"));
    head.ok("queue run");
    carry(&head, &site, "obra");
    assert!(!receipt().contains("provisório"));

    let proof = site.ok(&format!("attach {TID} photo1.jpg"));
    assert_eq!(send(&site, &head, "matriz")["pictures"], 1, "a photo that has arrived does not go again");
    head.ok("pouch receive in.malote");
    let theirs = head.ok(&format!("attach {TID}"));
    for pointer in ["/pictures/0/sha256", "/pictures/1/sha256", "/remarks/position"] {
        assert_eq!(theirs.pointer(pointer).unwrap(), proof.pointer(pointer).unwrap());
    }
    head.ok(&format!("dossier {TID} dossier.pdf"));
    assert_eq!(must(&head, "pdfimages", "-list dossier.pdf").matches("jpeg").count(), 2);
}
