//! A table for a spreadsheet program, in which every text stays text.

use std::path::Path;

use domain::{Code, Context, Result};
use rust_xlsxwriter::{Format, Workbook, XlsxError};

/// The rows that decide how wide the columns are.
const MEASURED: usize = 200;

/// A short table, each of whose rows has texts and then counts.
pub struct Appendix {
    pub name: String,
    pub header: Vec<String>,
    pub rows: Vec<(Vec<String>, Vec<u32>)>,
}

fn is_csv(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("csv"))
}

impl Appendix {
    /// As a file of its own.
    pub fn alone(&self, path: &Path) -> Result<Vec<u8>> {
        let unwritable = || Code::FileUnwritable.with("path", path.display());
        if is_csv(path) {
            let row = |(texts, counts): &(Vec<String>, Vec<u32>)| {
                texts.iter().cloned().chain(counts.iter().map(u32::to_string)).collect()
            };
            return csv(&self.header, self.rows.iter().map(row)).context(unwritable());
        }
        let mut workbook = Workbook::new();
        self.add_to(&mut workbook).and_then(|()| workbook.save_to_buffer()).context(unwritable())
    }

    fn add_to(&self, workbook: &mut Workbook) -> Result<(), XlsxError> {
        let sheet = workbook.add_worksheet().set_name(&self.name)?;
        sheet.write_row_with_format(0, 0, &self.header, &Format::new().set_bold())?.set_freeze_panes(1, 0)?;
        for (row, (texts, counts)) in (1..).zip(&self.rows) {
            sheet.write_row(row, 0, texts)?.write_row(row, texts.len() as u16, counts.iter().copied())?;
        }
        sheet.autofit();
        Ok(())
    }
}

/// A file's bytes, and how many rows it has: CSV for a path that ends in `.csv`, and xlsx otherwise.
///
/// It holds few rows at a time. Only xlsx has room for the appendices.
pub fn sheet(
    path: &Path,
    header: &[String],
    rows: impl Iterator<Item = Result<Vec<String>>>,
    appendices: &[Appendix],
) -> Result<(Vec<u8>, usize)> {
    let (mut count, mut failure) = (0, None);
    let rows = rows.map_while(|row| row.map_err(|problem| failure = Some(problem)).ok()).fuse().inspect(|_| count += 1);
    let unwritable = || Code::FileUnwritable.with("path", path.display());
    let bytes = match is_csv(path) {
        true => csv(header, rows).context(unwritable())?,
        false => xlsx(header, rows, appendices).context(unwritable())?,
    };
    failure.map_or(Ok((bytes, count)), Err)
}

/// As Excel reads it in Brazil: a byte-order mark and semicolons.
fn csv(header: &[String], rows: impl Iterator<Item = Vec<String>>) -> std::io::Result<Vec<u8>> {
    let mut writer = csv::WriterBuilder::new()
        .delimiter(b';')
        .terminator(csv::Terminator::CRLF)
        .from_writer("\u{FEFF}".as_bytes().to_vec());
    // CSV has no cell types, and only this apostrophe keeps a cell from being run as a formula.
    let inert =
        |cell: String| if cell.starts_with(['=', '+', '-', '@', '\t', '\r']) { format!("'{cell}") } else { cell };
    for row in [header.to_vec()].into_iter().chain(rows) {
        writer.write_record(row.into_iter().map(inert))?;
    }
    writer.into_inner().map_err(csv::IntoInnerError::into_error)
}

fn xlsx(
    header: &[String],
    mut rows: impl Iterator<Item = Vec<String>>,
    appendices: &[Appendix],
) -> Result<Vec<u8>, XlsxError> {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet_with_constant_memory()?;
    let first: Vec<_> = rows.by_ref().take(MEASURED).collect();
    // Cells take their column's format. Text also keeps the zeros of what is typed into them later.
    let text = Format::new().set_num_format("@");
    for (column, title) in (0..).zip(header) {
        let cells = first.iter().map(|row| &row[usize::from(column)]).chain([title]);
        let widest = cells.map(|cell| cell.chars().count()).max().unwrap_or(0);
        sheet.set_column_format(column, &text)?.set_column_width(column, widest.clamp(10, 60) as f64 + 3.0)?;
    }
    sheet.write_row_with_format(0, 0, header, &text.set_bold())?.set_freeze_panes(1, 0)?;
    for (row, cells) in (1..).zip(first.into_iter().chain(rows)) {
        sheet.write_row(row, 0, cells)?;
    }
    appendices.iter().try_for_each(|appendix| appendix.add_to(&mut workbook))?;
    workbook.save_to_buffer()
}
