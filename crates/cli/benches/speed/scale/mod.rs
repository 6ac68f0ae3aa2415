//! The command line and the window on a station with 100,000 tags and 1,200,000 events, and on one with a tenth of that.

mod inputs;
mod jobs;
mod queries;

use std::{collections::BTreeMap, fs, path::Path};

use inputs::Inputs;

use crate::{Row, past, window};

const TAGS: u64 = 100_000;
const SIZES: [u64; 2] = [TAGS, TAGS / 10];
/// How many times as long a long job may take, with ten times the data.
const GROWTH: f64 = 12.0;

/// Milliseconds with all the data and with a tenth, by the name of the work.
type Times = BTreeMap<String, [f64; 2]>;

fn side_by_side([large, small]: [BTreeMap<String, f64>; 2]) -> Times {
    large.into_iter().map(|(work, large)| (work.clone(), [large, small[&work]])).collect()
}

fn in_window(folder: &Path, part: &str, inputs: &[Inputs; 2]) -> Times {
    side_by_side(inputs.each_ref().map(|inputs| {
        fs::write(folder.join("inputs.json"), serde_json::json!(inputs).to_string()).unwrap();
        window::script(folder, part, &inputs.station)
    }))
}

fn against_a_tenth(work: &str, [large, small]: [f64; 2], ratio: f64) -> Row {
    Row::at_most(&format!("{work}, against a tenth"), large, small, "ms", ratio)
}

fn query_rows((work, times): (String, [f64; 2])) -> [Row; 2] {
    [Row::at_most(&format!("{work}, 95th percentile"), times[0], 50.0, "ms", 1.0), against_a_tenth(&work, times, 2.0)]
}

/// What the window notes beside its jobs has limits of its own.
fn job_row((work, times): (String, [f64; 2])) -> Row {
    match work.as_str() {
        "search" => Row::at_most("Window: a search during long jobs, 95th percentile", times[0], 50.0, "ms", 1.0),
        "silence" => Row::at_most("Window: the longest that a job shows no progress", times[0], 1000.0, "ms", 1.0),
        _ => against_a_tenth(&work, times, GROWTH),
    }
}

pub fn stations(folder: &Path) -> Vec<Row> {
    for tags in SIZES {
        past::write(&folder.join(tags.to_string()), inputs::past_numbers(tags));
    }
    let mut rows = window::start(folder, &TAGS.to_string());

    // The first round of jobs leaves the fleets and the pending work that the queries need.
    let first = SIZES.map(|tags| Inputs::make(folder, tags, 0));
    let mut job_times = side_by_side(first.each_ref().map(|inputs| jobs::command_line(folder, inputs)));
    let mut query_times = queries::command_line(folder, &first);
    query_times.extend(in_window(folder, "queries", &first));
    job_times.extend(in_window(folder, "jobs", &SIZES.map(|tags| Inputs::make(folder, tags, 1))));

    rows.extend(query_times.into_iter().flat_map(query_rows));
    rows.extend(job_times.into_iter().map(job_row));
    rows
}
