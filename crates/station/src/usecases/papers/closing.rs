//! A fleet's closing list: what was fitted, and what was not and why.

use std::collections::BTreeSet;

use documents::paper::{Block, Paper};
use domain::{Code, Field, FleetId, Installation, Result, Vehicle, installation::State};
use progress::Stage;
use store::{Listing, Reader};

use crate::{
    devices::keys::Keys,
    files::Destination,
    text::Texts,
    usecases::{
        call::Call,
        papers::stationery::{self, SavedPaper, punctuated},
    },
};

/// More of the customer's columns than this cannot be read on a page. The spreadsheet has them all.
const MOST_PRINTED_COLUMNS: usize = 6;
const IN_A_SHEET: [Field; 5] =
    [Field::MarcaModelo, Field::Renavam, Field::Chassi, Field::ProprietarioNome, Field::ProprietarioDocumento];

struct Line {
    listing: Listing,
    /// Its live one.
    installation: Option<Installation>,
    identifier: String,
    /// For a vehicle with no live tag.
    why_not: String,
}

struct Closing {
    fleet: String,
    /// The customer's own.
    columns: Vec<String>,
    lines: Vec<Line>,
    texts: Texts,
}

impl Line {
    fn read(reader: &Reader, texts: &Texts, listing: Listing) -> Result<Self> {
        let mut installations = reader.installations_on(&listing.placa.clone().into())?;
        let installation = installations.extract_if(.., |installation| installation.state.is_live()).next();
        let identifier =
            installation.as_ref().map(|it| reader.known_tag(&it.tid)).transpose()?.and_then(|tag| tag.identifier);
        let why_not = match (&installation, &listing.unfitted, installations.first()) {
            (Some(_), ..) => String::new(),
            (None, Some(reason), _) => reason.clone(),
            (None, None, Some(latest)) => texts.term("installation", latest.state),
            (None, None, None) => texts.get("closing-no-reason"),
        };
        Ok(Self { listing, installation, identifier: identifier.unwrap_or_default(), why_not })
    }

    fn field(&self, field: Field) -> String {
        punctuated(field, self.listing.vehicle.get(field).unwrap_or_default())
    }

    /// Its plate, and its cells under the customer's columns.
    fn start(&self, columns: &[String]) -> impl Iterator<Item = String> {
        let cells = &self.listing.own.cells;
        let cell = |column: &String| cells.iter().find(|(name, _)| name == column).map(|(_, text)| text.clone());
        [self.field(Field::Placa)].into_iter().chain(columns.iter().map(move |column| cell(column).unwrap_or_default()))
    }

    /// Its tag, when and by whom it was fitted, and where its binding stands.
    fn work(&self, texts: &Texts) -> [String; 4] {
        let Some(installation) = &self.installation else {
            return [String::new(), String::new(), String::new(), texts.get("closing-unfitted")];
        };
        let standing = if installation.state == State::Bound { "closing-confirmed" } else { "closing-pending" };
        let by = installation.fitted_by.clone().unwrap_or_default();
        [installation.tid.to_string(), texts.time(installation.fitted_at), by, texts.get(standing)]
    }
}

/// Stands in for a list that only the station which fitted its vehicles has.
fn handed_over(reader: &Reader, fleet: FleetId) -> Result<Vec<Listing>> {
    let listing = |installation: Installation| {
        let vehicle = Vehicle::from_values(&reader.legible_values(&reader.request(installation.binding)?));
        Ok(Listing { placa: installation.vehicle.placa, vehicle, own: Default::default(), unfitted: None })
    };
    reader.live_installations_for(fleet)?.into_iter().map(listing).collect()
}

impl Closing {
    fn read(call: &Call, fleet: String) -> Result<Self> {
        let texts = call.texts()?;
        let mut lines = call.data.store.read_aside(|reader| {
            let id = reader.known_fleet(&fleet)?;
            let mut listings = reader.listings_in(id)?;
            if listings.is_empty() {
                listings = handed_over(reader, id)?;
            }
            progress::over(Stage::Reading, listings)
                .map(|listing| Line::read(reader, &texts, listing))
                .collect::<Result<Vec<_>>>()
        })?;
        // By the customer's numbers, with 9 before 10, and then by plate.
        lines.sort_by_cached_key(|line| {
            let number = line.listing.own.number.clone();
            (number.is_none(), number.map(|number| (number.len(), number)))
        });
        let mut seen = BTreeSet::new();
        let cells = lines.iter().flat_map(|line| &line.listing.own.cells);
        let columns = cells.filter(|(name, _)| seen.insert(name)).map(|(name, _)| name.clone()).collect();
        Ok(Self { fleet, columns, lines, texts })
    }

    fn totals(&self) -> Vec<(String, usize)> {
        let count =
            |state| self.lines.iter().filter(|line| line.installation.as_ref().map(|it| it.state) == state).count();
        let (bound, pending) = (count(Some(State::Bound)), count(Some(State::Pending)));
        let totals = [
            ("closing-vehicles", self.lines.len()),
            ("closing-fitted", bound + pending),
            ("closing-of-those-pending", pending),
            ("closing-not-fitted", count(None)),
        ];
        totals.map(|(label, count)| (self.texts.get(label), count)).into()
    }

    fn header(&self, own: &[String], fields: &[Field], others: &[&str]) -> Vec<String> {
        let fields = fields.iter().map(|field| self.texts.term("field", field));
        let others = others.iter().map(|name| self.texts.get(&format!("column-{name}")));
        [self.texts.get("column-placa")].into_iter().chain(own.to_vec()).chain(fields).chain(others).collect()
    }

    fn signers(&self) -> Vec<String> {
        vec![self.texts.get("paper-sign-shop"), self.texts.get("paper-sign-customer")]
    }

    fn save_sheet(&self, file: &Destination) -> Result<()> {
        let header =
            self.header(&self.columns, &IN_A_SHEET, &["tid", "fitted", "by", "state", "identifier", "why-not"]);
        let row = |line: &Line| {
            let start = line.start(&self.columns).chain(IN_A_SHEET.map(|field| line.field(field)));
            start.chain(line.work(&self.texts)).chain([line.identifier.clone(), line.why_not.clone()]).collect()
        };
        let totals = self.totals().into_iter().map(|(label, count)| vec![label, count.to_string()]);
        let signers = self.signers().into_iter().flat_map(|signer| [Vec::new(), vec![signer, "_".repeat(30)]]);
        let rows = progress::over(Stage::Saving, &self.lines).map(row).chain([Vec::new()]).chain(totals).chain(signers);
        let filled_out = |mut row: Vec<String>| {
            row.resize(header.len(), String::new());
            Ok(row)
        };
        file.save_sheet(&header, rows.map(filled_out)).map(drop)
    }

    fn blocks(&self) -> Vec<Block> {
        let texts = &self.texts;
        let (own, left_out) = self.columns.split_at(self.columns.len().min(MOST_PRINTED_COLUMNS));
        let start = |line: &Line| line.start(own).chain([line.field(Field::MarcaModelo)]).collect::<Vec<_>>();
        let (fitted, unfitted): (Vec<_>, Vec<_>) = self.lines.iter().partition(|line| line.installation.is_some());
        let unfitted = unfitted.into_iter().map(|line| [start(line), vec![line.why_not.clone()]].concat());
        let fitted = fitted.into_iter().map(|line| [start(line), line.work(texts).into()].concat());
        let tables: [(_, &[&str], Vec<_>); 2] = [
            ("closing-fitted", &["tid", "fitted", "by", "state"], fitted.collect()),
            ("closing-not-fitted", &["why-not"], unfitted.collect()),
        ];

        let mut blocks = vec![Block::Heading(self.fleet.clone()), Block::Totals(self.totals())];
        for (title, others, rows) in tables.into_iter().filter(|(.., rows)| !rows.is_empty()) {
            let header = self.header(own, &[Field::MarcaModelo], others);
            blocks.extend([Block::Heading(texts.get(title)), Block::Table { header, rows }]);
        }
        if !left_out.is_empty() {
            blocks.push(Block::Text(texts.with("closing-left-out", &[("names", &left_out.join(", "))])));
        }
        blocks.extend([Block::Text(texts.get("closing-statement")), Block::Signatures(self.signers())]);
        blocks
    }
}

/// As a PDF, or as a spreadsheet, by the file's name.
pub(crate) fn save(call: &Call, keys: &Keys, fleet: String, file: Destination) -> Result<SavedPaper> {
    let extension = file.path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    match extension.as_str() {
        "xlsx" | "csv" => Closing::read(call, fleet)?.save_sheet(&file).map(|()| SavedPaper { signed: false }),
        "pdf" => {
            let closing = Closing::read(call, fleet)?;
            progress::begin(Stage::Saving);
            let blocks = closing.blocks();
            let document =
                stationery::document(call, &closing.texts, Paper::Wide, "closing-title", closing.fleet, blocks)?;
            stationery::sign_and_save(call, keys, document, &file)
        }
        _ => Err(Code::ReportFormat.with("path", file.path.display())),
    }
}
