//! `ivce contract init`: a first `contract.toml` from a WSDL, with names matched where they can be.

mod entries;
mod fields;
mod guess;
mod implied;
mod matching;
mod mending;
mod sheet;
mod source;
mod writing;
mod wsdl;

use std::collections::BTreeMap;

use domain::Result;
use sheet::Sheet;
use source::Gathered;
pub use source::Source;
use wsdl::{Body, Definitions, Implied, WsdlOperation};

use super::{Files, SPEC_FILE, fault, outline::Schemas};

pub struct Draft {
    pub files: Files,
    /// What a person has yet to decide, or must know was left out.
    pub left: Vec<String>,
}

/// The service's name for each step that a person has named, by the console's.
pub type Steps = BTreeMap<String, String>;

/// The files of a contract folder for a WSDL.
pub fn draft(source: &Source, steps: &Steps) -> Result<Draft> {
    let gathered = Gathered::from(source)?;
    let documents = gathered.documents()?;
    let mut definitions = Definitions::among(&documents);
    let operations = definitions.operations();
    let mut sheet = Sheet::default();
    sheet.left.extend(gathered.missing.iter().cloned().chain(definitions.notes));
    if operations.is_empty() {
        let cause = sheet.left.first().map_or("it is not a WSDL 1.1 with a portType", String::as_str);
        return Err(fault(&gathered.name(), 1, format!("no operation was found; {cause}")));
    }
    entries::check_names(steps, &operations)?;

    let (found, mut roots) = gathered.schemas(&documents);
    let (mut files, implied) = complete(&found, &operations, &mut sheet)?;
    for (index, text) in implied.into_iter().enumerate() {
        let name = format!("implied-{}.xsd", index + 1);
        roots.push(name.clone());
        files.insert(name, text);
    }

    let schemas = Schemas::parse(&files)?;
    let entries = entries::all(&mut sheet, &operations, steps, &schemas);
    files.insert(SPEC_FILE.to_owned(), writing::spec(&mut sheet, &gathered, &roots, &entries, &schemas));
    Ok(Draft { files, left: sheet.left_once_each() })
}

/// The schemas that were found, mended, and further ones for what the messages use and none declares.
fn complete(found: &Files, operations: &[WsdlOperation], sheet: &mut Sheet) -> Result<(Files, Vec<String>)> {
    let (files, gaps) = mending::mended(found)?;
    let declared = Schemas::parse(&files)?;
    let bodies = operations.iter().flat_map(|it| [&it.input].into_iter().chain(&it.output).chain(&it.headers));
    let (implied, missing) = implied::declare(bodies, &declared);
    for name in gaps.iter().chain(missing.iter().map(|(_, name)| name)) {
        sheet.leave(format!("no schema declares {name}, so it takes any content"));
    }
    for Body { element, implied } in operations.iter().map(|operation| &operation.input) {
        if matches!(implied, Some(Implied::Wrapper(_))) && declared.declares("element", element) {
            let (_, name) = element;
            sheet.leave(format!("{name}: its RPC wrapper has the name of a declared element; confirm its fields"));
        }
    }
    Ok((files, implied))
}
