//! Reading people's files, against libraries that only extract their text.

use std::{fs, path::Path};

use sandbox::crlv::{Page, pdf};
use training::truck;

use crate::{Row, ivce, medians, past, peer, seconds};

pub fn crlvs(folder: &Path) -> Vec<Row> {
    fs::create_dir(folder.join("pdfs")).unwrap();
    for number in 0..200 {
        fs::write(folder.join(format!("pdfs/{number}.pdf")), pdf(&[Page::new(truck(number))])).unwrap();
    }
    let import = || ivce(folder, "--data data fleet import pdfs --dry-run");
    let [ours, theirs] = medians(5, || [seconds(import), peer(folder, "pdfs")]);
    vec![Row::at_most("200 synthetic CRLV-e, against pypdfium2", ours, theirs, "s", 1.0)]
}

pub fn fleet(folder: &Path) -> Vec<Row> {
    fs::write(
        folder.join("fleet.json"),
        serde_json::json!(past::trucks(0).take(100_000).collect::<Vec<_>>()).to_string(),
    )
    .unwrap();
    peer(folder, "write_fleet");
    let [ours, theirs] = medians(5, || {
        let _ = fs::remove_dir_all(folder.join("data"));
        // A new training station first makes its keys.
        ivce(folder, "--data data status");
        [seconds(|| ivce(folder, "--data data fleet import fleet.xlsx")), peer(folder, "read_fleet")]
    });
    vec![Row::at_most("Import 100,000 xlsx rows, against openpyxl reading", ours, theirs, "s", 1.0 / 6.0)]
}
