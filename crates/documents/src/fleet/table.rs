//! A spreadsheet or CSV file as rows of cells under a header.

use domain::{Code, Placa, Result};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{MAX_ROWS, columns, workbook};
use crate::delimited::{self, Row};

pub(super) const MAX_COLUMNS: usize = 256;
/// Titles and notes may fill this many rows before the header.
const MAX_PREAMBLE: usize = 30;
const SEPARATORS: [u8; 4] = *b";,\t|";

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
    /// The row above it, where that has headings for groups of columns.
    headings: Vec<Cell>,
    /// The header's columns, unnamed ones at its end included.
    pub(super) width: usize,
    /// The rows that hold anything, with their numbers, and with no empty cells at their ends.
    pub(super) rows: Vec<(usize, Vec<Cell>)>,
    /// Whether any of the first rows has a plate, which makes it a list even with no header.
    has_plates: bool,
}

impl Cell {
    /// Exporters guard a number's zeros by writing `="0123"` or `'0123`.
    pub fn text(text: String) -> Self {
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

    /// One or more, as in `ABC1D23 / DEF4G56`.
    pub fn has_only_plates(&self) -> bool {
        let words = self.text.split(|c: char| c.is_whitespace() || "/,;+&".contains(c));
        let mut words = words.filter(|word| word.len() > 1).peekable();
        self.is_a_plate() || (words.peek().is_some() && words.all(|word| word.parse::<Placa>().is_ok()))
    }

    /// Whether it only says that there is nothing.
    pub fn is_blank(&self) -> bool {
        ["", "-", "–", "—", "N/A", "NA", "N/D", "NULL"].iter().any(|blank| blank.eq_ignore_ascii_case(&self.text))
    }
}

impl Table {
    pub(super) fn named(name: String) -> Self {
        Self { name, ..Self::default() }
    }

    pub(super) fn heading_over(&self, place: usize) -> &str {
        self.headings.iter().take(place + 1).rfind(|cell| !cell.text.is_empty()).map_or("", |cell| &cell.text)
    }

    pub(super) fn has_empty_cells(&self) -> bool {
        let is_full = |cells: &[Cell]| cells.len() >= self.width && cells.iter().all(|cell| !cell.text.is_empty());
        !self.rows.iter().all(|(_, cells)| is_full(cells))
    }

    pub(super) fn column(&self, index: usize) -> impl Iterator<Item = &Cell> + Clone {
        self.rows.iter().filter_map(move |(_, cells)| cells.get(index)).filter(|cell| !cell.is_blank())
    }

    /// Whether a cell runs over several lines that look like rows, as after a quote that is never closed.
    pub(super) fn swallows_rows(&self, cell: &Cell) -> bool {
        let is_a_row = |line: &str| {
            let cells: Vec<_> = line.split(SEPARATORS.map(char::from)).collect();
            cells.len() >= self.header.len()
                || (cells.len() > 1 && cells.iter().any(|cell| cell.parse::<Placa>().is_ok()))
        };
        cell.text.lines().skip(1).any(is_a_row)
    }

    /// Says whether reading on is worthwhile.
    pub(super) fn push(&mut self, number: usize, mut cells: Vec<Cell>) -> Result<bool> {
        let width = cells.len();
        cells.truncate(cells.iter().rposition(|cell| !cell.text.is_empty()).map_or(0, |last| last + 1));
        if cells.is_empty() {
            return Ok(true);
        }
        let is_unheaded = self.header.is_empty();
        let may_be_header = self.rows.is_empty() || (is_unheaded && self.rows.len() <= MAX_PREAMBLE);
        // A title such as "Placas" is passed over once a fuller header follows it.
        let fullness =
            |cells: &[Cell]| Some(columns::recognised(cells)).filter(|known| *known > 0).zip(Some(cells.len() > 1));
        if may_be_header && fullness(&cells) > fullness(&self.header) {
            let above = self.rows.pop().map_or_else(|| self.header.clone(), |(_, cells)| cells);
            // A title is one cell, at the left.
            let is_of_headings = above.len() > 1;
            self.headings = if is_of_headings { above } else { Vec::new() };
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

    /// Gives every column that holds anything a place in the header. A CSV's row that is too long is a fault instead.
    fn complete_header(&mut self) {
        if self.header.is_empty() {
            return self.assume_header();
        }
        let widest = self.rows.iter().map(|(_, cells)| cells.len()).max().unwrap_or(0);
        let width = if self.is_text { widest.min(self.width) } else { widest };
        self.header.resize(self.header.len().max(width), Cell::default());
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

/// Every sheet that has plates, those with a known header first. A workbook can exhaust memory, so read one only in a worker.
pub fn read(bytes: &[u8]) -> Result<Vec<Table>> {
    let mut tables = if is_a_workbook(bytes) { workbook::read(bytes)? } else { vec![text(bytes)?] };
    tables.retain(|table| !table.header.is_empty() || table.has_plates);
    tables.sort_by_key(|table| table.header.is_empty());
    tables.iter_mut().for_each(Table::complete_header);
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
