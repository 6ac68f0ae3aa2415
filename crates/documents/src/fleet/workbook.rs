//! The sheets of an xlsx, xls or ods file, as a person sees them.

use std::io::Cursor;

use calamine::{Data, Dimensions, ExcelDateTime, Reader, Sheets};
use domain::{Code, Context, Result};

use super::table::{Cell, Kind, MAX_COLUMNS, Table};

impl From<Data> for Cell {
    fn from(data: Data) -> Self {
        match data {
            Data::String(text) => Self::text(text),
            Data::Int(_) | Data::Float(_) => Self { text: data.to_string(), kind: Kind::Number },
            Data::DateTime(time) => Self { text: shown(time), kind: Kind::Date },
            Data::DateTimeIso(text) => Self { text, kind: Kind::Date },
            other => Self::text(other.to_string()),
        }
    }
}

/// Excel counts days, so a time of day is a fraction of the first.
fn shown(time: ExcelDateTime) -> String {
    let (year, month, day, hour, minute, ..) = time.to_ymd_hms_milli();
    let minutes = (time.as_f64() * 24.0 * 60.0).round() as u64;
    match (hour, minute) {
        _ if time.is_duration() || time.as_f64() < 1.0 => format!("{:02}:{:02}", minutes / 60, minutes % 60),
        (0, 0) => format!("{day:02}/{month:02}/{year}"),
        _ => format!("{day:02}/{month:02}/{year} {hour:02}:{minute:02}"),
    }
}

/// A cell that is merged over several rows holds for each of them, and is stored only in the first.
fn fill_merged(table: &mut Table, merged: &[Dimensions]) {
    for Dimensions { start: (top, column), end: (bottom, _) } in merged {
        let after = |line: u32| table.rows.partition_point(|(number, _)| *number <= line as usize);
        let (rows, column) = (after(*top)..after(bottom.saturating_add(1)), *column as usize);
        let Some(((number, first), others)) = table.rows.get_mut(rows).and_then(<[_]>::split_first_mut) else {
            continue;
        };
        let Some(cell) = first.get(column).filter(|_| *number == *top as usize + 1) else { continue };
        for (_, cells) in others {
            cells.resize(cells.len().max(column + 1), Cell::default());
            cells[column] = cell.clone();
        }
    }
}

pub(super) fn read(bytes: &[u8]) -> Result<Vec<Table>> {
    let mut book = calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).context(Code::FleetUnreadable)?;
    let mut tables = Vec::new();
    for sheet in
        book.sheets_metadata().to_vec().into_iter().filter(|sheet| sheet.visible == calamine::SheetVisible::Visible)
    {
        let mut table = Table::named(sheet.name);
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
        // Finding them takes a second pass over the sheet.
        if table.has_empty_cells() {
            let merged = match &mut book {
                Sheets::Xlsx(xlsx) => xlsx.merge_cells_by_sheet_name(&name).context(Code::FleetUnreadable)?,
                Sheets::Xls(xls) => xls.merge_cells_by_sheet_name(&name).context(Code::FleetUnreadable)?,
                Sheets::Xlsb(xlsb) => xlsb.merge_cells_by_sheet_name(&name).context(Code::FleetUnreadable)?,
                Sheets::Ods(_) => Vec::new(),
            };
            fill_merged(&mut table, &merged);
        }
        tables.push(table);
    }
    Ok(tables)
}
