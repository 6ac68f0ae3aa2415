//! Photos, a dossier and a closing list, each by a new `ivce` in Treinamento. The PDFs are signed with a software key.

use std::{fs, path::Path};

use serde_json::{Value, json};

use crate::{Row, ivce, medians, past, python, seconds};

const LISTED: usize = 2000;
const EXCUSED: usize = 100;

/// A list with two columns of the customer's. All but the last of its trucks are fitted.
fn fit_a_fleet(folder: &Path) {
    let trucks: Vec<_> = past::trucks(0).take(LISTED).collect();
    let fields = ["placa", "renavam", "chassi", "marca_modelo"];
    let row = |(number, truck): (usize, &domain::VehicleForm)| {
        format!("F-{number};Filial {};{}\n", number % 12, fields.map(|field| truck[field].as_str()).join(";"))
    };
    let rows: String = trucks.iter().enumerate().map(row).collect();
    fs::write(folder.join("sul.csv"), format!("Frota;Centro de custo;{}\n{rows}", fields.join(";"))).unwrap();
    ivce(folder, "--data data fleet import sul.csv");
    for (number, truck) in trucks.iter().enumerate() {
        if number < LISTED - EXCUSED {
            fs::write(folder.join("truck.json"), json!(truck).to_string()).unwrap();
            ivce(folder, &format!("--data data tag bind --tid E2801190{number:016} --vehicle truck.json"));
        } else {
            ivce(folder, &format!("--data data fleet skip sul {} --reason Viagem", truck["placa"]));
        }
    }
}

pub fn papers(folder: &Path) -> Vec<Row> {
    let run = |arguments: &str| -> Value {
        serde_json::from_str(&ivce(folder, &format!("--data data --json --force {arguments}"))).unwrap()
    };
    for step in ["training present", "tag prepare", "queue run", "tag prepare"] {
        run(step);
    }
    let tid = run(&format!("tag bind --crlv {}", run("training crlv")["path"].as_str().unwrap()))["tid"].clone();
    let tid = tid.as_str().unwrap();
    run("queue run");
    python(folder, "photos.py", "6 4000");
    let photos: Vec<_> = (0..6).map(|number| format!("photo{number}.jpg")).collect();
    let attaching = seconds(|| run(&format!("attach {tid} {}", photos.join(" "))));
    fit_a_fleet(folder);

    let signed = |arguments: &str| seconds(|| assert_eq!(run(arguments)["signed"], true));
    let [dossier, list, sheet] = medians(5, || {
        [
            signed(&format!("dossier {tid} dossier.pdf")),
            signed("fleet report sul list.pdf"),
            seconds(|| run("fleet report sul list.xlsx")),
        ]
    });
    vec![
        Row::at_most("Attach six 12-megapixel photos, against 250 ms each", attaching, 1.5, "s", 1.0),
        Row::at_most("A dossier with six photos and a CRLV", dossier, 0.5, "s", 1.0),
        Row::at_most("A closing list of 2,000 vehicles, as PDF", list, 1.0, "s", 1.0),
        Row::at_most("The same as xlsx", sheet, 1.0, "s", 1.0),
    ]
}
