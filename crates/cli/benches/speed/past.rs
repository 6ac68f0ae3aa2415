//! A station's past, written straight into its journal: 100 installations a day, each as the real program records it.

use std::{collections::HashSet, ops::Range, path::Path};

use backoffice::Contract;
use domain::{
    Environment, Event, Operation, RequestId, Result, Subject, Tid, Values, Vehicle,
    request::{Change, Opening, Part, Signed},
    tag,
};
use jiff::{SignedDuration, Timestamp};
use store::{Store, Writer};

use crate::sending::{binding, identity, tid};

pub const EVENTS_A_TAG: u64 = 12;
const A_DAY: u64 = 100;

struct Scribe {
    contract: Contract,
    /// A real envelope, which stands for every message so that the file has its true size.
    message: Vec<u8>,
}

impl Scribe {
    fn open(&self, writer: &mut Writer, operation: Operation, tid: &Tid, vehicle: &Vehicle) -> Result<RequestId> {
        writer.record(Event::Opened(Box::new(Opening {
            operation,
            subject: Subject::Tag(tid.clone()),
            vehicle: vehicle.id(),
            values: writer.attach_json(&vehicle.values())?,
            contract: self.contract.digest().to_owned(),
            terms: self.contract.terms(operation)?,
            held_until: None,
            needs_approval: false,
            replaces: None,
            unverified: false,
            overridden: Default::default(),
            fleet: None,
            crlv: None,
            wants_photo: false,
            provenance: None,
        })))
    }

    fn install(&self, writer: &mut Writer, number: u64, vehicle: &Vehicle) -> Result<()> {
        let tid: Tid = tid(number).parse()?;
        let (identifier, due) = (format!("B1D0{number:020X}"), writer.now());
        let signed = |writer: &Writer, part| {
            let signed = Signed { envelope: writer.attach(&self.message)?, signer: "0".repeat(64) };
            Ok::<_, domain::Problem>(Change::Signed { part, signed })
        };
        let learned = writer.attach_json(&Values::from([("identifier".into(), identifier.clone())]))?;
        let walk = |writer: &mut Writer, id, changes: Vec<Change>| {
            changes.into_iter().try_for_each(|change| writer.change_request(&writer.request(id)?, change).map(drop))
        };

        let (id, changes) = (
            self.open(writer, Operation::Initialise, &tid, &Vehicle::default())?,
            vec![
                signed(writer, Part::Change)?,
                Change::Sent,
                Change::Accepted { token: format!("{number:010X}"), learned: learned.clone(), due },
                signed(writer, Part::Question)?,
                Change::Done { identifier: Some(identifier.clone()), learned: learned.clone() },
            ],
        );
        walk(writer, id, changes)?;
        let image = tag::Image { area: tag::Area::Epc, data: hex::decode(identifier).unwrap() };
        for change in [tag::Change::WriteBegun { image, password: None }, tag::Change::Written] {
            writer.change_tag(&writer.known_tag(&tid)?, change)?;
        }
        let (id, changes) = (
            self.open(writer, Operation::Bind, &tid, vehicle)?,
            vec![signed(writer, Part::Change)?, Change::Sent, Change::Done { identifier: None, learned }],
        );
        walk(writer, id, changes)
    }
}

/// Made-up trucks of which no two share a number.
pub fn trucks(first_seed: u64) -> impl Iterator<Item = domain::VehicleForm> {
    let mut seen = HashSet::new();
    let is_new = move |form: &domain::VehicleForm| {
        ["placa", "renavam", "chassi"].iter().all(|key| seen.insert(form[*key].clone()))
    };
    (first_seed..).map(training::truck).filter(is_new)
}

/// Those that [`write`] fits with these numbers, and then others.
pub fn trucks_from(numbers: &Range<u64>) -> impl Iterator<Item = domain::VehicleForm> + use<> {
    trucks(numbers.start << 8)
}

/// Adds bound tags to a training folder, over as many days up to today as they take. Other numbers give other tags.
pub fn write(folder: &Path, numbers: Range<u64>) {
    let folder = station::Folder::locate(Some(folder.to_owned())).unwrap();
    station::usecases::environments::choose_for(&folder, Environment::Treinamento, || unreachable!()).unwrap();
    let store = Store::open(&folder.file(Environment::Treinamento, "db"), Environment::Treinamento).unwrap();
    let (contract, identity) = (Contract::shipped().unwrap(), identity());
    let scribe = Scribe { message: contract.envelope("vinculaIVCe", binding(0), &identity).unwrap(), contract };
    let (mut trucks, days) =
        (numbers.clone().zip(trucks_from(&numbers)), (numbers.end - numbers.start).div_ceil(A_DAY) as i64);
    for ago in (0..days).rev() {
        let day = |writer: &mut Writer| {
            writer.keep_contract(scribe.contract.digest(), scribe.contract.files())?;
            let mut today = trucks.by_ref().take(A_DAY as usize);
            today.try_for_each(|(number, form)| scribe.install(writer, number, &Vehicle::read(&form).0))
        };
        store.write(Some("bancada"), Timestamp::now() - SignedDuration::from_hours(24 * ago), day).unwrap();
    }
}
