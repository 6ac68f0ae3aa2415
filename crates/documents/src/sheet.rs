//! A table for a spreadsheet program, in which every cell stays text.

use std::path::Path;

use domain::{Code, Context, Result};
use rust_xlsxwriter::{Format, Workbook, XlsxError};

pub struct Sheet {
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

impl Sheet {
    /// Writes CSV if the path ends in `.csv`, and xlsx otherwise.
    pub fn save(&self, path: &Path) -> Result<()> {
        let unwritable = || Code::FileUnwritable.with("path", path.display());
        let bytes = match path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("csv")) {
            true => self.csv().context(unwritable())?,
            false => self.xlsx().context(unwritable())?,
        };
        std::fs::write(path, bytes).context(unwritable())
    }

    /// As Excel reads it in Brazil: a byte-order mark and semicolons.
    fn csv(&self) -> std::io::Result<Vec<u8>> {
        let mut writer = csv::WriterBuilder::new()
            .delimiter(b';')
            .terminator(csv::Terminator::CRLF)
            .from_writer("\u{FEFF}".as_bytes().to_vec());
        // CSV has no cell types, and only this apostrophe keeps a cell from being run as a formula.
        let inert = |cell: &String| {
            if cell.starts_with(['=', '+', '-', '@', '\t', '\r']) { format!("'{cell}") } else { cell.clone() }
        };
        for row in [&self.header].into_iter().chain(&self.rows) {
            writer.write_record(row.iter().map(inert))?;
        }
        writer.into_inner().map_err(csv::IntoInnerError::into_error)
    }

    fn xlsx(&self) -> Result<Vec<u8>, XlsxError> {
        let mut workbook = Workbook::new();
        let sheet = workbook.add_worksheet();
        // Text columns also keep the zeros of what is typed into them later.
        let text = Format::new().set_num_format("@");
        for (column, title) in (0..).zip(&self.header) {
            let widest = self
                .rows
                .iter()
                .take(200)
                .map(|row| &row[usize::from(column)])
                .chain([title])
                .map(|cell| cell.chars().count())
                .max();
            sheet
                .set_column_format(column, &text)?
                .set_column_width(column, widest.unwrap_or(0).clamp(10, 60) as f64 + 3.0)?;
        }
        sheet.write_row_with_format(0, 0, &self.header, &text.clone().set_bold())?.set_freeze_panes(1, 0)?;
        for (row, cells) in (1..).zip(&self.rows) {
            sheet.write_row_with_format(row, 0, cells, &text)?;
        }
        workbook.save_to_buffer()
    }
}
