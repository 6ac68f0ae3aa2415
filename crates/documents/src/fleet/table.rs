//! A spreadsheet or CSV file as rows of cells under a header.

use std::io::Cursor;

use calamine::{Data, Reader, Sheets};
use domain::{Code, Context, Placa, Result};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{MAX_ROWS, columns};
use crate::delimited::{self, Row};

const MAX_COLUMNS: usize = 256;
/// Titles and notes may fill this many rows before the header.
const MAX_PREAMBLE: usize = 30;
const SEPARATORS: [u8; 4] = [b';', b',', b'\t', b'|'];

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Kind {
    #[default]
    Text,
    /// Its text has a decimal point and no grouping, whatever the sheet showed.
    Number,
    Date,
}

#[derive(Clone, Default, PartialEq)]
pub(super) struct Cell {
    pub text: String,
    pub kind: Kind,
}

/// A worker sends a million of these, so each is one string, with its kind as a digit at the end.
impl Serialize for Cell {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&format_args!("{}{}", self.text, self.kind as u8))
    }
}

impl<'de> Deserialize<'de> for Cell {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut text = String::deserialize(deserializer)?;
        let kind = match text.pop() {
            Some('1') => Kind::Number,
            Some('2') => Kind::Date,
            _ => Kind::Text,
        };
        Ok(Self { text, kind })
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Table {
    pub(super) name: String,
    pub(super) is_text: bool,
    /// It is text whose encoding had to be guessed.
    pub(super) is_of_a_code_page: bool,
    pub(super) header: Vec<Cell>,
    /// The header's columns, unnamed ones at its end included.
    pub(super) width: usize,
    /// The rows that hold anything, with their numbers, and with no empty cells at their ends.
    pub(super) rows: Vec<(usize, Vec<Cell>)>,
    /// Whether any of the first rows has a plate, which makes it a list even with no header.
    has_plates: bool,
}

impl From<Data> for Cell {
    fn from(data: Data) -> Self {
        match data {
            Data::String(text) => Self::text(text),
            Data::Int(_) | Data::Float(_) => Self { text: data.to_string(), kind: Kind::Number },
            Data::DateTime(time) => {
                let (year, month, day, ..) = time.to_ymd_hms_milli();
                Self { text: format!("{day:02}/{month:02}/{year}"), kind: Kind::Date }
            }
            Data::DateTimeIso(text) => Self { text, kind: Kind::Date },
            other => Self::text(other.to_string()),
        }
    }
}

impl Cell {
    /// Exporters guard a number's zeros by writing `="0123"` or `'0123`.
    fn text(text: String) -> Self {
        let bare = text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{FEFF}' | '\u{200B}' | '\u{1A}'));
        let bare = bare.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"')).unwrap_or(bare);
        let bare = bare
            .strip_prefix('\'')
            .filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit() || "=+-@".contains(c)))
            .unwrap_or(bare);
        Self { text: if bare.len() == text.len() { text } else { bare.to_owned() }, kind: Kind::Text }
    }

    pub fn is_a_plate(&self) -> bool {
        self.text.parse::<Placa>().is_ok()
    }
}

impl Table {
    pub(super) fn column(&self, index: usize) -> impl Iterator<Item = &Cell> + Clone {
        self.rows.iter().filter_map(move |(_, cells)| cells.get(index)).filter(|cell| !cell.text.is_empty())
    }

    /// Whether a cell runs over several lines that look like rows, as after a quote that is never closed.
    pub(super) fn swallows_rows(&self, cell: &Cell) -> bool {
        cell.text
            .lines()
            .skip(1)
            .any(|line| line.bytes().filter(|byte| SEPARATORS.contains(byte)).count() + 1 >= self.header.len())
    }

    /// Says whether reading on is worthwhile.
    fn push(&mut self, number: usize, mut cells: Vec<Cell>) -> Result<bool> {
        let width = cells.len();
        cells.truncate(cells.iter().rposition(|cell| !cell.text.is_empty()).map_or(0, |last| last + 1));
        if cells.is_empty() {
            return Ok(true);
        }
        let is_unheaded = self.header.is_empty();
        let may_be_header = self.rows.is_empty() || (is_unheaded && self.rows.len() <= MAX_PREAMBLE);
        // A title such as "Placas" is passed over once a fuller header follows it.
        if may_be_header && columns::recognised(&cells) > columns::recognised(&self.header) {
            (self.header, self.width) = (cells, width);
            self.rows.clear();
            return Ok(true);
        }
        if self.rows.len() == MAX_ROWS {
            return Err(Code::FleetTooLong.with("limit", MAX_ROWS));
        }
        self.has_plates |= may_be_header && cells.iter().any(Cell::is_a_plate);
        self.rows.push((number, cells));
        Ok(!is_unheaded || self.has_plates || self.rows.len() <= MAX_PREAMBLE)
    }

    /// For a list whose header is not recognised: it is the row above the first plate, or else the columns' numbers.
    fn assume_header(&mut self) {
        let first = self.rows.iter().position(|(_, cells)| cells.iter().any(Cell::is_a_plate)).unwrap_or(0);
        let above = self.rows.drain(..first).next_back().map(|(_, cells)| cells).unwrap_or_default();
        self.width = self.rows.iter().map(|(_, cells)| cells.len()).fold(above.len(), usize::max);
        let name = |place: usize| above.get(place).filter(|cell| !cell.text.is_empty()).cloned();
        let number = |place: usize| Cell::text((place + 1).to_string());
        self.header = (0..self.width).map(|place| name(place).unwrap_or_else(|| number(place))).collect();
    }
}

/// Whether these are the first bytes of a zip, or of Office's older container.
pub fn is_a_workbook(bytes: &[u8]) -> bool {
    matches!(bytes, [b'P', b'K', 3, 4, ..] | [0xD0, 0xCF, 0x11, 0xE0, ..])
}

/// Every sheet that has a column of plates. A workbook can exhaust memory, so read one only in a worker.
pub fn read(bytes: &[u8]) -> Result<Vec<Table>> {
    let mut tables = if is_a_workbook(bytes) { workbook(bytes)? } else { vec![text(bytes)?] };
    if tables.iter().all(|table| table.header.is_empty()) {
        tables.iter_mut().filter(|table| table.has_plates).for_each(Table::assume_header);
    }
    tables.retain(|table| !table.header.is_empty());
    Ok(tables)
}

fn text(bytes: &[u8]) -> Result<Table> {
    let (text, encoding) = crate::decode_with_name(bytes);
    // Web systems often name an HTML or XML page `.xls`.
    if text.trim_start().starts_with('<') {
        return Err(Code::FleetIsWebPage.into());
    }
    let table = |rows: &mut dyn Iterator<Item = Row>| {
        let mut table = Table { is_text: true, is_of_a_code_page: encoding.is_single_byte(), ..Table::default() };
        for (number, cells) in rows {
            if !table.push(number, cells.iter().take(MAX_COLUMNS).map(|cell| Cell::text(cell.to_owned())).collect())? {
                break;
            }
        }
        Ok(table)
    };
    let sense = |rows: &mut dyn Iterator<Item = Row>| {
        table(rows).map_or((0, false), |table: Table| (columns::recognised(&table.header), table.has_plates))
    };
    table(&mut delimited::rows(&text, &SEPARATORS, sense))
}

fn workbook(bytes: &[u8]) -> Result<Vec<Table>> {
    let mut book = calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).context(Code::FleetUnreadable)?;
    let mut tables = Vec::new();
    for sheet in
        book.sheets_metadata().to_vec().into_iter().filter(|sheet| sheet.visible == calamine::SheetVisible::Visible)
    {
        let mut table = Table { name: sheet.name, ..Table::default() };
        let (name, mut row) = (table.name.clone(), (0, Vec::new()));
        // Takes cells in reading order, and none to end the sheet. Says whether to go on.
        let mut take = |cell: Option<((u32, u32), Data)>| {
            let line = cell.as_ref().map_or(usize::MAX, |((line, _), _)| *line as usize + 1);
            if line != row.0 {
                let (number, cells) = std::mem::replace(&mut row, (line, Vec::new()));
                if !table.push(number, cells)? {
                    return Ok(false);
                }
            }
            let Some(((_, column), data)) = cell else { return Ok(false) };
            if (column as usize) < MAX_COLUMNS && data != Data::Empty {
                row.1.resize(column as usize, Cell::default());
                row.1.push(data.into());
            }
            Ok::<_, domain::Problem>(true)
        };
        if let Sheets::Xlsx(xlsx) = &mut book {
            // Streamed, because a whole sheet is held as a rectangle, and one stray far cell makes that enormous.
            let Ok(mut cells) = xlsx.worksheet_cells_reader(&name) else { continue };
            while take(
                cells
                    .next_cell()
                    .context(Code::FleetUnreadable)?
                    .map(|cell| (cell.get_position(), cell.get_value().clone().into())),
            )? {}
        } else {
            let range = book.worksheet_range(&name).context(Code::FleetUnreadable)?;
            let (top, left) = range.start().unwrap_or_default();
            let mut cells = range
                .used_cells()
                .map(|(line, column, data)| ((top + line as u32, left + column as u32), data.clone()));
            while take(cells.next())? {}
        }
        tables.push(table);
    }
    Ok(tables)
}
