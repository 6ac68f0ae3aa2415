//! Commands on a station with a long past, and on one with a tenth of it. IVCE_BENCH_TAGS sets the larger.

use std::path::Path;

use crate::{Row, ivce, percentile, seconds};

const QUERIES: [&str; 7] =
    ["status", "search ABC", "queue list --all --limit 50", "queue show 1", "tag stock", "review", "figures"];
/// These read everything, so they may take ten times as long.
const SWEEPS: [&str; 3] = ["audit verify", "backup now", "report all.xlsx --from 2000-01-01 --to 2099-01-01"];

pub fn queries(folder: &Path) -> Vec<Row> {
    let tags: usize = std::env::var("IVCE_BENCH_TAGS").map_or(100_000, |count| count.parse().unwrap());
    let [large, small] = [tags, tags / 10].map(|count| {
        let data = station::Folder::locate(Some(folder.join(count.to_string()))).unwrap();
        let filling = seconds(|| training::Demo::open(data, None).unwrap().run(count, |_| ()).unwrap());
        let run = move |line: &str| seconds(|| ivce(folder, &format!("--data {count} --json {line}")));
        (filling, run)
    });
    let mut rows = vec![Row::at_most(&format!("Fit {tags} tags, against a tenth"), large.0, small.0, "s", 12.0)];
    for line in QUERIES {
        let [large, small] = [large.1, small.1].map(|run| 1000.0 * percentile(0.95, 20, || run(line)));
        rows.push(Row::at_most(&format!("ivce {line}, 95th percentile"), large, 50.0, "ms", 1.0));
        rows.push(Row::at_most(&format!("ivce {line}, against a tenth"), large, small, "ms", 2.0));
    }
    let sweep = |line| Row::at_most(&format!("ivce {line}, against a tenth"), large.1(line), small.1(line), "s", 12.0);
    rows.into_iter().chain(SWEEPS.map(sweep)).collect()
}
