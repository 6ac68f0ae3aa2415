//! Lists of TIDs, as factories send them and scanners save them.

use std::{collections::HashMap, path::Path};

use domain::{Code, Result, Tid};

use crate::files::read_text;

/// One message carries a whole list, and must stay well inside what a back office reads.
const MOST_TAGS: usize = 50_000;
const SEPARATORS: [char; 3] = [',', ';', '\t'];

fn cells(line: &str) -> Vec<String> {
    let cells: Vec<_> =
        if line.contains(SEPARATORS) { line.split(SEPARATORS).collect() } else { line.split_whitespace().collect() };
    cells.into_iter().map(|cell| cell.trim_matches(['"', ' ']).to_uppercase()).collect()
}

/// One tag a line, with a repeated line counted once. A header names the `tid` and `ep` columns among any others.
///
/// With no header, a second column is the EP if `with_eps` expects one. Otherwise it may be another tag.
pub fn read_tag_list(path: &Path, with_eps: bool) -> Result<Vec<(Tid, Option<String>)>> {
    let (text, mut seen, mut tags) = (read_text(path, 16)?.replace("\r\n", "\n"), HashMap::new(), Vec::new());
    let (mut tid_at, mut ep_at, mut width) = (0, with_eps.then_some(1), 1 + usize::from(with_eps));
    for (number, line) in (1..).zip(text.split(['\n', '\r'])) {
        let (cells, fault) = (cells(line), || Code::TagListInvalid.with("line", number).with("path", path.display()));
        let column = |names: &[&str]| cells.iter().position(|cell| names.contains(&cell.as_str()));
        let Some(last) = cells.iter().rposition(|cell| !cell.is_empty() && cell != "SEP=") else { continue };
        if let Some(at) = column(&["TID", "TAG"]) {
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
        assert_eq!(read("tid,tid\nE2000001,E2000002\n").unwrap_err().args["line"], "1");
    }
}
