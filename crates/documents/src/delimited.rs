//! CSV as people save it: with any usual separator, and at times with each row quoted whole.

use csv::{ReaderBuilder, StringRecord};

/// Rows enough to hold a list's title, its header and its first values.
const SAMPLED_ROWS: usize = 40;

/// A row's number, as a spreadsheet program gives it, and its cells.
pub type Row = (usize, StringRecord);

fn split(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    let reader =
        ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let mut number = 0;
    // Text in memory, with rows of any length, leaves the reader nothing to fail on.
    reader.into_records().map_while(Result::ok).map(move |record| {
        // The reader passes over empty lines, which a spreadsheet program numbers.
        let start = record.position().map_or(0, |position| position.byte() as usize);
        let before = &text[start..][..text[start..].find(|c| c != '\r' && c != '\n').unwrap_or(0)];
        let ends_last_line = before.starts_with('\n') && text[..start].ends_with('\r');
        number += 1 + before.replace("\r\n", "\n").len() - usize::from(ends_last_line);
        (number, record)
    })
}

/// A list that was opened under the wrong separator and saved again has each row in one quoted cell.
fn unquoted(row: Row, separator: u8) -> Row {
    let mut filled = row.1.iter().filter(|cell| !cell.is_empty());
    match (filled.next(), filled.next()) {
        (Some(whole), None) if row.1.get(0) == Some(whole) => {
            split(whole, separator).next().map_or_else(|| row.clone(), |(_, cells)| (row.0, cells))
        }
        _ => row,
    }
}

/// The rows of a text, read in the way under which `sense` makes most of the first ones. Of equals, the earliest
/// separator is taken.
pub fn rows<'t, S: Ord>(
    text: &'t str,
    separators: &[u8],
    sense: impl Fn(&mut dyn Iterator<Item = Row>) -> S,
) -> impl Iterator<Item = Row> + 't {
    let read = move |(outer, inner): (u8, Option<u8>)| {
        split(text, outer).map(move |row| if let Some(inner) = inner { unquoted(row, inner) } else { row })
    };
    let plain = separators.iter().map(|separator| (*separator, None));
    let quoted = separators.iter().flat_map(|outer| separators.iter().map(|inner| (*outer, Some(*inner))));
    let best = plain.chain(quoted).rev().max_by_key(|way| sense(&mut read(*way).take(SAMPLED_ROWS)));
    read(best.unwrap_or((b';', None)))
}
