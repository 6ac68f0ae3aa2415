//! Lists of TIDs, as factories send them and scanners save them.

use std::{collections::HashMap, path::Path};

use documents::delimited::{self, Row};
use domain::{Code, Result, Tid};

use crate::files::read_text;

/// One message carries a whole list, and must stay well inside what a back office reads.
const MOST_TAGS: usize = 50_000;
const SEPARATORS: [u8; 4] = *b",;\t ";
const TID_HEADERS: [&str; 2] = ["TID", "TAG"];

fn cells((_, cells): &Row) -> Vec<String> {
    cells.iter().map(|cell| cell.trim().to_uppercase()).collect()
}

/// A separator makes sense if it sets the header of the TIDs apart or, with no header, the TIDs themselves.
fn sense(rows: &mut dyn Iterator<Item = Row>) -> (bool, usize) {
    let rows: Vec<_> = rows.map(|row| cells(&row)).collect();
    let has_header = rows.iter().flatten().any(|cell| TID_HEADERS.contains(&cell.as_str()));
    (
        has_header,
        rows.iter().flatten().filter(|cell| !cell.contains([' ', '\t']) && cell.parse::<Tid>().is_ok()).count(),
    )
}

/// One tag a line, with a repeated line counted once. A header names the `tid` and `ep` columns among any others.
///
/// With no header, a second column is the EP if `with_eps` expects one. Otherwise it may be another tag.
pub fn read_tag_list(path: &Path, with_eps: bool) -> Result<Vec<(Tid, Option<String>)>> {
    let (text, mut seen, mut tags) = (read_text(path, 16)?, HashMap::new(), Vec::new());
    let (mut tid_at, mut ep_at, mut width) = (0, with_eps.then_some(1), 1 + usize::from(with_eps));
    // Columns that are lined up with spaces have any number of them.
    let is_spaced = !text.contains([',', ';', '\t']);
    for row in delimited::rows(&text, &SEPARATORS[if is_spaced { 3..4 } else { 0..3 }], sense) {
        let mut cells = cells(&row);
        cells.retain(|cell| !(is_spaced && cell.is_empty()));
        let fault = || Code::TagListInvalid.with("line", row.0).with("path", path.display());
        let column = |names: &[&str]| cells.iter().position(|cell| names.contains(&cell.as_str()));
        let Some(last) = cells.iter().rposition(|cell| !cell.is_empty() && !cell.starts_with("SEP=")) else { continue };
        if let Some(at) = column(&TID_HEADERS) {
            if cells[at + 1..].contains(&cells[at]) {
                return Err(fault());
            }
            (tid_at, ep_at, width) = (at, column(&["EP"]), last + 1);
            continue;
        }
        let ep = ep_at.and_then(|at| cells.get(at)).filter(|ep| !ep.is_empty()).cloned();
        if last >= width || ep.as_ref().is_some_and(|ep| hex::decode(ep).is_err()) {
            return Err(fault());
        }
        let tid = cells.get(tid_at).ok_or_else(fault)?.parse::<Tid>().map_err(|problem| fault().because(problem))?;
        match seen.insert(tid.to_string(), ep.clone()) {
            None => tags.push((tid, ep)),
            Some(earlier) if earlier == ep => {}
            Some(_) => return Err(fault()),
        }
    }
    if (1..=MOST_TAGS).contains(&tags.len()) { Ok(tags) } else { Err(Code::TagListSize.with("limit", MOST_TAGS)) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<String> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        let (tid, ep) = read_tag_list(file.path(), false)?.remove(0);
        Ok(format!("{tid} {}", ep.unwrap_or_default()))
    }

    #[test]
    fn a_header_places_the_columns_and_an_ep_is_never_taken_for_a_tid() {
        assert_eq!(read("sep=;\nCaixa;EP;TID\n7;abcd;e2000001\n").unwrap(), "E2000001 ABCD");
        assert_eq!(read("tid,ep\n,00112233445566778899AABB\n").unwrap_err().args["line"], "2");
        assert_eq!(read("Caixa;Lote;TID;Obs\n1,2;20270104;e2000001;\n").unwrap(), "E2000001 ");
        assert_eq!(read("caixa,tid\n\"Caixa 1, lote 2\",e2000001\n").unwrap(), "E2000001 ");
        assert_eq!(read("TID        EP\ne2000001   abcd\n").unwrap(), "E2000001 ABCD");
        assert_eq!(read("tid,tid\nE2000001,E2000002\n").unwrap_err().args["line"], "1");
    }
}
