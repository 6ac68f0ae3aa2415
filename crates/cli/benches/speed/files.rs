//! Reading people's files, against libraries that only extract their text.

use std::{fs, path::Path};

use sandbox::crlv::{Page, pdf};
use training::truck;

use crate::{Row, ivce, median, past, peer, seconds};

pub fn crlvs(folder: &Path) -> Vec<Row> {
    fs::create_dir(folder.join("pdfs")).unwrap();
    for number in 0..200 {
        fs::write(folder.join(format!("pdfs/{number}.pdf")), pdf(&[Page::new(truck(number))])).unwrap();
    }
    let ours = median(|| seconds(|| ivce(folder, "--data data fleet import pdfs --dry-run")));
    vec![Row::at_most("200 synthetic CRLV-e, against pypdfium2", ours, median(|| peer(folder, "pdfs")), "s", 1.0)]
}

pub fn fleet(folder: &Path) -> Vec<Row> {
    fs::write(
        folder.join("fleet.json"),
        serde_json::json!(past::trucks(0).take(100_000).collect::<Vec<_>>()).to_string(),
    )
    .unwrap();
    peer(folder, "write_fleet");
    let mut run = 0;
    let ours = median(|| {
        run += 1;
        // A new training station first makes its keys.
        ivce(folder, &format!("--data data{run} status"));
        seconds(|| ivce(folder, &format!("--data data{run} fleet import fleet.xlsx")))
    });
    vec![Row::at_most(
        "Import 100,000 xlsx rows, against openpyxl reading",
        ours,
        median(|| peer(folder, "read_fleet")),
        "s",
        0.167,
    )]
}
