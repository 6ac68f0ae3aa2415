//! Importing a spreadsheet, against a library that only reads it.

use std::{fs, path::Path};

use crate::{Row, ivce, medians, past, peer, seconds};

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
