//! A spreadsheet or CSV file as rows of cells under a header.

use std::{io::Cursor, path::Path};

use calamine::{Data, Reader, Sheets};
use domain::{Code, Context, Result};

use super::{MAX_ROWS, columns};

const MAX_MEGABYTES: u64 = 100;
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

#[derive(Default)]
pub(super) struct Table {
    pub name: String,
    pub is_text: bool,
    pub header: Vec<Cell>,
    /// The header's columns, unnamed ones at its end included.
    pub width: usize,
    /// The rows that hold anything, with their numbers, and with no empty cells at their ends.
    pub rows: Vec<(usize, Vec<Cell>)>,
    skipped: usize,
}

impl From<Data> for Cell {
    fn from(data: Data) -> Self {
        match data {
            Data::String(text) => Self::text(text),
            Data::Int(_) | Data::Float(_) => Self { text: data.to_string(), kind: Kind::Number },
            Data::DateTime(_) | Data::DateTimeIso(_) => Self { text: data.to_string(), kind: Kind::Date },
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
}

impl Table {
    pub fn column(&self, index: usize) -> impl Iterator<Item = &Cell> + Clone {
        self.rows.iter().filter_map(move |(_, cells)| cells.get(index)).filter(|cell| !cell.text.is_empty())
    }

    /// Whether a cell runs over several lines that look like rows, as after a quote that is never closed.
    pub fn swallows_rows(&self, cell: &Cell) -> bool {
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
        // A title such as "Placas" is passed over once a fuller header follows it.
        if self.rows.is_empty() && columns::recognised(&cells) > columns::recognised(&self.header) {
            (self.header, self.width) = (cells, width);
        } else if self.header.is_empty() {
            self.skipped += 1;
        } else if self.rows.len() == MAX_ROWS {
            return Err(Code::FleetTooLong.with("limit", MAX_ROWS));
        } else {
            self.rows.push((number, cells));
        }
        Ok(self.skipped <= MAX_PREAMBLE || !self.header.is_empty())
    }
}

/// Every sheet that has a column of plates.
pub(super) fn read(path: &Path, tick: impl Fn(usize)) -> Result<Vec<Table>> {
    let bytes = crate::read_file(path, MAX_MEGABYTES)?;
    let mut tables = match bytes[..] {
        // A zip, or Office's older container.
        [b'P', b'K', 3, 4, ..] | [0xD0, 0xCF, 0x11, 0xE0, ..] => workbook(&bytes, tick)?,
        _ => vec![delimited(&crate::decode(&bytes), tick)?],
    };
    tables.retain(|table| !table.header.is_empty());
    Ok(tables)
}

fn delimited(text: &str, tick: impl Fn(usize)) -> Result<Table> {
    // Web systems often name an HTML or XML page `.xls`.
    if text.trim_start().starts_with('<') {
        return Err(Code::FleetIsWebPage.into());
    }
    let split = |separator, rows: usize| {
        let mut table = Table { is_text: true, ..Table::default() };
        let mut reader = csv::ReaderBuilder::new()
            .delimiter(separator)
            .has_headers(false)
            .flexible(true)
            .from_reader(text.as_bytes());
        let (mut row, mut record) = (0, csv::StringRecord::new());
        while table.rows.len() < rows && reader.read_record(&mut record).context(Code::FleetUnreadable)? {
            // The reader passes over empty lines, which a spreadsheet program numbers.
            let start = record.position().map_or(0, |position| position.byte() as usize);
            let before = &text[start..][..text[start..].find(|c| c != '\r' && c != '\n').unwrap_or(0)];
            let ends_last_line = before.starts_with('\n') && text[..start].ends_with('\r');
            row += 1 + before.replace("\r\n", "\n").len() - usize::from(ends_last_line);
            if !table.push(row, record.iter().take(MAX_COLUMNS).map(|cell| Cell::text(cell.to_owned())).collect())? {
                break;
            }
            tick(table.rows.len());
        }
        Ok(table)
    };
    // The separator is the one under which the header makes most sense.
    let sense = |separator: &u8| split(*separator, 1).map_or(0, |table: Table| columns::recognised(&table.header));
    split(SEPARATORS.into_iter().rev().max_by_key(sense).unwrap_or(b';'), usize::MAX)
}

fn workbook(bytes: &[u8], tick: impl Fn(usize)) -> Result<Vec<Table>> {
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
                tick(table.rows.len());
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
