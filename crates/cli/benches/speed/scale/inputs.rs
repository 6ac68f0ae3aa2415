//! What people bring to a station, in proportion to its size. Other vehicles are picked on each run.

use std::{fs, ops::Range, path::Path, time::Duration};

use domain::VehicleForm;
use serde::Serialize;

use crate::{ivce, past, pouch, sending::tid};

/// Files are named from the group's folder.
#[derive(Serialize)]
pub struct Inputs {
    pub station: String,
    /// A fifth as many vehicles as the station has fitted. Half of them have a tag.
    pub fleet: String,
    pub list: String,
    /// A quarter of the fleet, with tags from the stock.
    pub crew_sheet: String,
    /// A paired site, whose pouch has as many installations as the crew's sheet.
    pub site: String,
    pub pouch: String,
    /// A tenth as many tags as the station has fitted.
    pub sale: String,
    pub lot: Vec<String>,
    /// The number of an owner whose truck was fitted long ago.
    pub owner: String,
    /// Some of the fleet's plates, and of the station's bound tags.
    pub plates: Vec<String>,
    pub tids: Vec<String>,
}

pub fn past_numbers(tags: u64) -> Range<u64> {
    1 << 32..(1 << 32) + tags
}

fn write_list(path: &Path, header: &str, rows: impl Iterator<Item = String>) {
    fs::write(path, format!("{header}\n{}", rows.map(|row| row + "\n").collect::<String>())).unwrap();
}

fn write_fleet(path: &Path, trucks: &[&VehicleForm]) {
    let fields: Vec<_> = trucks[0].keys().cloned().collect();
    let row = |(number, truck): (usize, &&VehicleForm)| {
        let cells: Vec<_> = fields.iter().map(|field| truck.get(field).map_or("", String::as_str)).collect();
        format!("F-{number};Filial {};{}", number % 12, cells.join(";"))
    };
    // The weights are in tonnes.
    let header = format!("Frota;Centro de custo;{}", fields.join(";").replace("_kg", ""));
    write_list(path, &header, trucks.iter().enumerate().map(row));
}

fn pair(folder: &Path, site: &str, station: &str) {
    for (from, to) in [(site, station), (station, site)] {
        ivce(folder, &format!("--data {from} --force station card card.json"));
        ivce(folder, &format!("--data {to} station trust card.json --name {from}"));
    }
}

fn offer(folder: &Path, station: &str, lot: &[String]) -> String {
    let office = sandbox::office::Office::open(&folder.join(station).join("treinamento.sandbox.db"), Duration::ZERO);
    office.unwrap().offer("treinamento", lot).unwrap()
}

impl Inputs {
    /// Each `round` has its own vehicles and tags.
    pub fn make(folder: &Path, tags: u64, round: u64) -> Self {
        let (station, site) = (tags.to_string(), format!("site-{tags}-{round}"));
        let [list, crew_sheet, pouch] = ["list.csv", "crew.csv", "pouch.malote"].map(|name| format!("{site}-{name}"));
        let numbers = past_numbers(tags);
        let (tenth, twentieth) = (tags as usize / 10, tags / 20);

        let mut trucks = past::trucks_from(&numbers);
        let mut fitted: Vec<_> = numbers.map(tid).zip(trucks.by_ref()).collect();
        fastrand::shuffle(&mut fitted);
        let (_, long_ago) = fitted.pop().unwrap();
        fitted.truncate(tenth);
        let new: Vec<_> = trucks.skip(2 * tenth * round as usize).take(2 * tenth).collect();
        let (unfitted, elsewhere) = new.split_at(tenth);
        let mut listed: Vec<_> = fitted.iter().map(|(_, truck)| truck).chain(unfitted).collect();
        fastrand::shuffle(&mut listed);
        write_fleet(&folder.join(&list), &listed);

        pair(folder, &site, &station);
        let first = round * tags;
        // A hundred more stay in stock.
        let stock = pouch::stock(folder, &station, &station, first..first + twentieth + 100);
        let rows = unfitted.iter().zip(&stock[100..]).map(|(truck, tid)| format!("{};{tid}", truck["placa"]));
        write_list(&folder.join(&crew_sheet), "Placa;Tag", rows);

        let first = first + tags / 2;
        let stock = pouch::stock(folder, &site, &station, first..first + twentieth);
        pouch::fit(&folder.join(&site), &stock, elsewhere.iter().cloned());
        ivce(folder, &format!("--data {site} pouch send {pouch} --to {station}"));

        let lot: Vec<_> = (0..tenth).map(|_| format!("E2801190{:016X}", fastrand::u64(..))).collect();
        Self {
            fleet: ["Rodosul", "Transnorte"][round as usize].to_owned(),
            sale: offer(folder, &station, &lot),
            owner: long_ago["proprietario_documento"].clone(),
            plates: unfitted.iter().rev().take(100).map(|truck| truck["placa"].clone()).collect(),
            tids: fitted.into_iter().take(100).map(|(tid, _)| tid).collect(),
            station,
            list,
            crew_sheet,
            site,
            pouch,
            lot,
        }
    }
}
