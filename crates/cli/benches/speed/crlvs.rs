//! Reading and verifying CRLVs, against Python scripts on pypdfium2, zxing-cpp and cryptography.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use documents::{
    crlv::Key,
    intake::{Intake, Source},
};
use sandbox::{
    crlv::{Page, pdf},
    vio::{CRLV, Issuer},
};
use serde_json::Value;
use training::truck;

use crate::{Row, ivce, medians, python, seconds, try_ivce};

/// Another than the one that the search was tuned on.
const SEED: u32 = 2027;
const ISSUED: u32 = 1_773_140_400;

fn write(folder: &Path, name: &str, bytes: &[u8]) {
    let path = folder.join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
}

fn files_in(folder: &Path, name: &str) -> Vec<PathBuf> {
    let mut files: Vec<_> = fs::read_dir(folder.join(name)).unwrap().map(|file| file.unwrap().path()).collect();
    files.sort();
    files
}

/// Makes a station in Treinamento, which trusts the codes, and `count` pictures of twenty trucks.
fn make_pictures(folder: &Path, count: usize) {
    let issuer = Issuer::training().unwrap();
    for seed in 100..120 {
        write(folder, &format!("sheets/{seed}.pdf"), &pdf(&[Page::new(truck(seed))]));
        write(folder, &format!("sheets/{seed}.code"), &issuer.code(&truck(seed), CRLV, ISSUED).unwrap());
    }
    write(folder, "key.pem", &issuer.public_key().unwrap());
    python(folder, "pictures.py", &format!("{count} {SEED}"));
    ivce(folder, "--data data status");
}

/// It may have problems, and then exits with 1.
fn dry_run(folder: &Path, source: &Path) -> Value {
    let line = format!("--data data --json fleet import --dry-run {}", source.display());
    serde_json::from_slice(&try_ivce(folder, &line)).unwrap()
}

fn count_verified(answer: &Value) -> usize {
    answer["vehicles"].as_array().unwrap().iter().filter(|vehicle| vehicle["authenticity"] == "verified").count()
}

fn is_same(printed: &Value, truck: &domain::Vehicle) -> bool {
    serde_json::json!(truck).as_object().unwrap().iter().all(|(name, value)| printed[name] == *value)
}

/// The seconds that a script took, and the plates that it verified in each file.
fn script(folder: &Path, arguments: &str) -> (f64, BTreeMap<String, Vec<String>>) {
    serde_json::from_str(&python(folder, "crlvs.py", arguments)).unwrap()
}

pub fn pictures(folder: &Path) -> Vec<Row> {
    make_pictures(folder, 300);
    let theirs = script(folder, "plain pictures").1;
    let (mut shown, mut read, mut wrong, mut theirs_alone) = (0, 0, 0, 0);
    for path in files_in(folder, "pictures") {
        let seeds = path.file_stem().unwrap().to_str().unwrap().split('-').skip(1);
        let trucks: Vec<_> = seeds.map(|seed| domain::Vehicle::read(&truck(seed.parse().unwrap())).0).collect();
        let answer = dry_run(folder, &path);
        let vehicles = answer["vehicles"].as_array().unwrap();
        let disputed =
            answer["problems"].as_array().unwrap().iter().filter(|problem| problem["code"] == "crlv-altered");
        shown += trucks.len();
        read += count_verified(&answer);
        wrong += vehicles.iter().filter(|vehicle| !trucks.iter().any(|truck| is_same(vehicle, truck))).count()
            + disputed.count();
        let is_ours = |placa: &&String| vehicles.iter().any(|vehicle| vehicle["placa"] == **placa);
        theirs_alone +=
            theirs[path.file_name().unwrap().to_str().unwrap()].iter().filter(|placa| !is_ours(placa)).count();
    }
    let work = format!("CRLVs read of {shown} in 300 pictures, against zxing-cpp, which alone read {theirs_alone}");
    vec![
        Row::at_least(&work, read as f64, theirs.values().flatten().count() as f64, "CRLVs", 1.0),
        Row::at_most("CRLVs read wrongly, or disputed", wrong as f64, shown as f64, "CRLVs", 0.0),
    ]
}

/// The median and the slowest of some files, in milliseconds, each read five times.
fn one_at_a_time<T>(files: &[PathBuf], read: impl Fn(&Path) -> T) -> [f64; 2] {
    let time = |path: &PathBuf| medians(5, || [1000.0 * seconds(|| read(path))])[0];
    let mut times: Vec<_> = files.iter().map(time).collect();
    times.sort_by(f64::total_cmp);
    [times[times.len() / 2], times[times.len() - 1]]
}

pub fn speed(folder: &Path) -> Vec<Row> {
    make_pictures(folder, 100);
    for seed in 0..80 {
        write(folder, &format!("signed/{seed}.pdf"), &pdf(&[Page::signed(truck(seed)).unwrap()]));
    }
    python(folder, "crlvs.py", "make_files");
    let [originals, scans, photos] = ["originals", "scans", "pictures"].map(|kind| files_in(folder, kind));
    assert_eq!(["originals", "scans"].map(|kind| count_verified(&dry_run(folder, kind.as_ref()))), [80, 20]);
    for (number, path) in [&originals[..], &scans, &photos].concat().iter().enumerate() {
        let name = format!("mixed/{}-{}", number * 37 % 200, path.file_name().unwrap().display());
        write(folder, &name, &fs::read(path).unwrap());
    }
    let is_of_12_megapixels = |path: &PathBuf| {
        path.extension().unwrap() == "jpg" && crate::output(folder, "file", path.to_str().unwrap()).contains("4000")
    };
    let large: Vec<_> = photos.into_iter().filter(is_of_12_megapixels).collect();

    // As the window does it: in a worker that is already running.
    let intake = Intake::new(env!("CARGO_BIN_EXE_ivce").into());
    let keys = [Key::parse(&fs::read(folder.join("key.pem")).unwrap(), None).unwrap()];
    let in_the_window = |path: &Path| intake.read(&[Source::Path(path.into())], &keys, drop).unwrap();
    assert!(in_the_window(&originals[0])[0].findings()[0].as_ref().unwrap().signing().is_some());

    let mut rows = Vec::new();
    for (kind, files, limit) in [
        ("original PDF", &originals[..20], 15.0),
        ("300 dpi scan", &scans, 250.0),
        ("12-megapixel photo", &large, 250.0),
    ] {
        let [median, slowest] = one_at_a_time(files, in_the_window);
        let [anew, _] = one_at_a_time(files, |path| dry_run(folder, path));
        rows.push(Row::at_most(&format!("One {kind}, median of {}", files.len()), median, limit, "ms", 1.0));
        rows.push(Row::at_most(&format!("One {kind}, the slowest"), slowest, limit, "ms", 1.0));
        rows.push(Row::at_most(&format!("One {kind}, median, with a new ivce each time"), anew, limit, "ms", 1.0));
    }
    for (work, files) in [("200 mixed files", "mixed"), ("80 original PDFs", "originals")] {
        let ours = || seconds(|| dry_run(folder, files.as_ref()));
        let [ours, theirs] = medians(5, || [ours(), script(folder, &format!("tuned {files}")).0]);
        rows.push(Row::at_most(&format!("{work}, against a script that is tuned alike"), ours, theirs, "s", 0.5));
    }
    rows
}
