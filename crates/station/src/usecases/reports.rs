//! A period's installations or requests as a spreadsheet, with its totals and the stations that it covers.

use std::{
    collections::{BTreeMap, HashMap},
    ops::Range,
};

use documents::Appendix;
use domain::{Code, Field, Problem, Request, RequestId, Result, Values, pouch::Provenance, same_name};
use hub::{Covered, Fitting, Hub, Standard};
use jiff::{Timestamp, civil::Date};
use progress::Stage;
use serde::{Deserialize, Serialize};
use store::Reader;
use ts_rs::TS;

use crate::{
    files::Destination,
    integrations::hub::{self as link, HubLink},
    peers::Peers,
    text::Texts,
    usecases::{call::Call, health, papers::stationery::punctuated, review},
};

/// The vehicle's columns, in a report.
const REPORTED: [Field; 5] =
    [Field::Renavam, Field::Chassi, Field::MarcaModelo, Field::ProprietarioNome, Field::ProprietarioDocumento];

/// What a report has one row for.
#[derive(Clone, Copy, PartialEq, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ReportRows {
    /// Only this station's own.
    Requests,
    Installations,
    /// Each shop, technician and fleet.
    Totals,
}

#[derive(Serialize, TS)]
pub struct Report {
    /// Its rows.
    pub count: usize,
    pub covers: Vec<Covered>,
    /// Why it covers only this station, where it should cover all.
    pub partial: Option<Problem>,
}

/// A period's installations, as far as this station can know them.
struct Month {
    fittings: Vec<Fitting>,
    /// The bindings of those that this station has, by tag. Only those have an owner's data.
    bindings: HashMap<String, RequestId>,
    covers: Vec<Covered>,
}

fn own_fittings(reader: &Reader, period: &Range<Timestamp>, own_name: &str) -> Result<Vec<(Fitting, RequestId)>> {
    let fitting = |id| {
        let installation = reader.installation(id)?;
        let (shop, fitted_by) = match installation.provenance {
            Some(Provenance::Received { fitter, .. }) => (fitter.station, fitter.person),
            _ => (own_name.to_owned(), installation.fitted_by),
        };
        let fitting = Fitting {
            number: id,
            shop,
            fitted_at: installation.fitted_at,
            fitted_by,
            fleet: installation.fleet.map(|id| reader.fleet_name(id)).transpose()?.flatten(),
            state: installation.state,
            confirmed_at: installation.confirmed_at,
            identifier: reader.known_tag(&installation.tid)?.identifier,
            tid: installation.tid.to_string(),
            replaces: installation.replaces.map(|tid| tid.to_string()),
            placa: Some(installation.vehicle.placa.to_string()),
            renavam: None,
            chassi: None,
            crlv: installation.crlv,
        };
        Ok((fitting, installation.binding))
    };
    progress::over(Stage::Reading, reader.fitted_in(period)?).map(fitting).collect()
}

/// Every member's installations, and the members and their sites.
fn at_hub(hub: &Hub, period: &Range<Timestamp>, standard: &Standard) -> Result<(Vec<Fitting>, Vec<Covered>)> {
    let sites = hub.stations(standard, false)?.into_iter().filter(|station| station.by_pouch);
    let sites = sites.map(|site| Covered { station: site.name, until: site.heard_at });
    progress::begin(Stage::Reading);
    Ok((hub.fittings(period)?, hub.covered(period.start)?.into_iter().chain(sites).collect()))
}

impl Month {
    /// `everywhere` is the hub's word, if there is one.
    fn read(
        reader: &Reader,
        period: &Range<Timestamp>,
        own: Covered,
        everywhere: Option<(Vec<Fitting>, Vec<Covered>)>,
    ) -> Result<Self> {
        let here = own_fittings(reader, period, &own.station)?;
        let bindings = here.iter().map(|(fitting, binding)| (fitting.tid.clone(), *binding)).collect();
        let (fittings, mut covers) =
            everywhere.unwrap_or_else(|| (here.into_iter().map(|(fitting, _)| fitting).collect(), vec![own]));
        for site in health::suppliers(&Peers::read(reader)?) {
            if covers.iter().all(|covered| covered.station != site.name) {
                covers.push(Covered { station: site.name, until: site.word.map(|(at, _)| at) });
            }
        }
        Ok(Self { fittings, bindings, covers })
    }

    fn keep_only(&mut self, shop: &str) -> Result<()> {
        self.covers.retain(|covered| same_name(&covered.station, shop));
        self.fittings.retain(|fitting| same_name(&fitting.shop, shop));
        if self.covers.is_empty() && self.fittings.is_empty() {
            Err(Code::StationUnknown.with("name", shop))
        } else {
            Ok(())
        }
    }

    /// Every station that is covered has a row, even with nothing in it.
    fn totals(&self, texts: &Texts) -> Appendix {
        let mut sums = BTreeMap::<(usize, &str), [u32; 4]>::new();
        sums.extend(self.covers.iter().map(|covered| ((1, covered.station.as_str()), [0; 4])));
        for fitting in &self.fittings {
            let names = [
                "",
                &fitting.shop,
                fitting.fitted_by.as_deref().unwrap_or_default(),
                fitting.fleet.as_deref().unwrap_or_default(),
            ];
            let counts = [true, fitting.replaces.is_none(), fitting.replaces.is_some(), fitting.confirmed_at.is_some()];
            for key in names.into_iter().enumerate() {
                sums.entry(key).or_default().iter_mut().zip(counts).for_each(|(sum, counts)| *sum += u32::from(counts));
            }
        }
        let until = self.until(texts);
        let row = |((group, name), sums): ((usize, &str), [u32; 4])| {
            let kind = texts.get(["total-all", "column-shop", "column-by", "column-fleet"][group]);
            let until = until.get(name).filter(|_| group == 1).cloned().unwrap_or_default();
            (vec![kind, name.to_owned(), until], sums.to_vec())
        };
        Appendix {
            name: texts.get("report-totals"),
            header: columns(
                texts,
                &["total-by", "name", "until", "installations", "new", "replacements", "confirmations"],
            ),
            rows: sums.into_iter().map(row).collect(),
        }
    }

    fn until(&self, texts: &Texts) -> HashMap<&str, String> {
        self.covers.iter().map(|covered| (covered.station.as_str(), until(texts, covered))).collect()
    }

    fn save(&self, reader: &Reader, texts: &Texts, file: &Destination) -> Result<usize> {
        let first = [
            "installation",
            "fitted",
            "by",
            "fleet",
            "state",
            "confirmed",
            "tid",
            "identifier",
            "replaces",
            "placa",
            "reason",
        ];
        let header = [with_vehicle_columns(texts, &first), columns(texts, &["shop", "kind", "until"])].concat();
        let (until, kinds) = (self.until(texts), [texts.get("kind-new"), texts.get("kind-replacement")]);
        let row = |fitting: &Fitting| {
            let binding = self.bindings.get(&fitting.tid).map(|id| reader.request(*id)).transpose()?;
            let values = match &binding {
                Some(binding) => reader.attached_json(&binding.opening.values)?,
                None => numbers(fitting),
            };
            let text = |text: &Option<String>| text.clone().unwrap_or_default();
            let mut row = vec![
                fitting.number.to_string(),
                texts.time(fitting.fitted_at),
                text(&fitting.fitted_by),
                text(&fitting.fleet),
                texts.term("installation", fitting.state),
                fitting.confirmed_at.map(|time| texts.time(time)).unwrap_or_default(),
                fitting.tid.clone(),
                text(&fitting.identifier),
                text(&fitting.replaces),
                text(&fitting.placa),
                binding.map(|binding| remark(reader, texts, &binding)).unwrap_or_default(),
            ];
            row.extend(vehicle_cells(&values));
            row.extend([
                fitting.crlv.as_ref().map(|crlv| texts.authenticity(crlv)).unwrap_or_default(),
                fitting.shop.clone(),
                kinds[usize::from(fitting.replaces.is_some())].clone(),
                until.get(fitting.shop.as_str()).cloned().unwrap_or_default(),
            ]);
            Ok(row)
        };
        let rows = progress::over(Stage::Saving, &self.fittings).map(row);
        file.save_book(&header, rows, &[self.totals(texts), coverage(texts, &self.covers)])
    }
}

fn numbers(fitting: &Fitting) -> Values {
    let numbers = [(Field::Renavam, &fitting.renavam), (Field::Chassi, &fitting.chassi)];
    numbers.into_iter().filter_map(|(field, text)| Some((field.to_string(), text.clone()?))).collect()
}

fn until(texts: &Texts, covered: &Covered) -> String {
    covered.until.map_or_else(|| texts.get("never-heard"), |time| texts.time(time))
}

fn coverage(texts: &Texts, covers: &[Covered]) -> Appendix {
    let rows =
        covers.iter().map(|covered| (vec![covered.station.clone(), until(texts, covered)], Vec::new())).collect();
    Appendix { name: texts.get("report-covers"), header: columns(texts, &["shop", "until"]), rows }
}

fn columns(texts: &Texts, names: &[&str]) -> Vec<String> {
    names.iter().map(|name| texts.get(&format!("column-{name}"))).collect()
}

fn with_vehicle_columns(texts: &Texts, names: &[&str]) -> Vec<String> {
    [columns(texts, names), REPORTED.map(|field| texts.term("field", field)).into(), columns(texts, &["crlv"])].concat()
}

fn vehicle_cells(values: &Values) -> [String; 5] {
    REPORTED.map(|field| punctuated(field, values.get(&field.to_string()).map_or("", String::as_str)))
}

/// Why it stands as it does, and whose word that is where it is not the back office's own reply.
fn remark(reader: &Reader, texts: &Texts, request: &Request) -> String {
    match &request.reason {
        Some(reason) => texts.problem(&reader.with_words(reason.clone())),
        None if request.by_hand => texts.get("by-hand"),
        None => String::new(),
    }
}

fn save_requests(
    reader: &Reader,
    texts: &Texts,
    period: &Range<Timestamp>,
    own: Covered,
    file: &Destination,
) -> Result<Report> {
    let first = ["request", "opened", "by", "operation", "state", "tid", "placa", "reason"];
    let header = [with_vehicle_columns(texts, &first), columns(texts, &["shop", "until"])].concat();
    let last = [own.station.clone(), until(texts, &own)];
    let row = |id: RequestId| {
        let request = reader.request(id)?;
        let mut row = vec![
            id.to_string(),
            texts.time(request.opened_at),
            request.opened_by.clone().unwrap_or_default(),
            texts.term("operation", request.opening.operation),
            texts.term("state", request.state),
            request.opening.subject.to_string(),
            request.opening.vehicle.as_ref().map(|vehicle| vehicle.placa.to_string()).unwrap_or_default(),
            remark(reader, texts, &request),
        ];
        row.extend(vehicle_cells(&reader.attached_json(&request.opening.values)?));
        row.push(request.opening.crlv.as_ref().map(|crlv| texts.authenticity(crlv)).unwrap_or_default());
        row.extend(last.clone());
        Ok(row)
    };
    let covers = vec![own];
    let rows = progress::over(Stage::Saving, reader.opened_in(period)?).map(row);
    let count = file.save_book(&header, rows, &[coverage(texts, &covers)])?;
    Ok(Report { count, covers, partial: None })
}

pub(crate) fn save(
    call: &Call,
    link: &HubLink,
    from: Date,
    to: Date,
    rows: ReportRows,
    station: Option<String>,
    file: Destination,
) -> Result<Report> {
    let (texts, period) = (call.texts()?, review::period(from, to)?);
    let own_name = call.settings()?.own_name().cloned().unwrap_or_else(|| texts.get("this-station"));
    let own = Covered { station: own_name, until: Some(call.data.now()) };
    if rows == ReportRows::Requests {
        return call.data.store.read_aside(|reader| save_requests(reader, &texts, &period, own, &file));
    }
    let (everywhere, partial) = link.try_overseeing(|hub| at_hub(hub, &period, &link::standard(call.data)?));
    call.data.store.read_aside(|reader| {
        let mut month = Month::read(reader, &period, own, everywhere)?;
        station.map(|shop| month.keep_only(&shop)).transpose()?;
        let count = match rows {
            ReportRows::Totals => file.save_table(&month.totals(&texts))?,
            _ => month.save(reader, &texts, &file)?,
        };
        Ok(Report { count, covers: month.covers, partial })
    })
}
