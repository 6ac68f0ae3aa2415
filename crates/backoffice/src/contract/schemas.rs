//! Finding and compiling a contract's XML schemas.

use std::{
    collections::{BTreeMap, btree_map::Entry},
    fs,
    path::{Component, Path},
};

use domain::{Code, Context, Problem, Result};
use uppsala::{Document, XmlError, XsdValidator};

use super::{Files, fault, read_text};
use crate::xml;

/// Reads the named schemas and all that they import or include.
pub(super) fn gather(folder: &Path, roots: &[String]) -> Result<Files> {
    let (mut files, mut wanted) = (Files::new(), Vec::new());
    for root in roots {
        wanted.push(inside("", root).ok_or_else(|| fault(super::SPEC_FILE, 1, outside(root)))?);
    }
    while let Some(name) = wanted.pop() {
        if let Entry::Vacant(file) = files.entry(name) {
            let text = read_text(&folder.join(file.key()))?;
            wanted.extend(references(file.key(), &parse(file.key(), &text)?)?);
            file.insert(text);
        }
    }
    Ok(files)
}

/// The files that a schema or a WSDL names, by path inside the folder.
pub(super) fn references(name: &str, document: &Document) -> Result<Vec<String>> {
    let located = document.descendants(document.root()).into_iter().filter_map(|node| {
        let location = document.get_attribute(node, "schemaLocation");
        Some((node, location.filter(|_| xml::name(document, node).0 == Some(uppsala::XS_NAMESPACE))?))
    });
    located
        .map(|(node, to)| inside(name, to).ok_or_else(|| fault(name, document.node_line(node), outside(to))))
        .collect()
}

fn outside(location: &str) -> String {
    format!("`{location}` is not a file inside the contract folder; save it there and use a relative path")
}

/// Where `location`, written in the file `from`, points. None if that is a URL or outside the folder.
fn inside(from: &str, location: &str) -> Option<String> {
    let mut parts: Vec<_> = from.split('/').collect();
    parts.pop();
    for component in Path::new(location).components() {
        match component {
            Component::Normal(part) => parts.push(part.to_str().filter(|part| !part.contains([':', '?']))?),
            Component::ParentDir => drop(parts.pop()?),
            Component::CurDir => {}
            Component::RootDir | Component::Prefix(_) => return None,
        }
    }
    Some(parts.join("/"))
}

/// The standard schemas of XML signatures open with a DTD, so one is allowed here. Its entities are bounded.
pub(super) fn parse<'a>(name: &str, text: &'a str) -> Result<Document<'a>> {
    uppsala::parse(text).map_err(|error| xml_fault(name, &error))
}

fn xml_fault(name: &str, error: &XmlError) -> Problem {
    let line = match error {
        XmlError::Parse(error) => error.line,
        XmlError::WellFormedness(error) => error.line,
        XmlError::Namespace(error) => error.line,
        XmlError::Validation(error) => error.line.unwrap_or(1),
        _ => 1,
    };
    fault(name, line, error)
}

pub(super) fn compile(files: &Files, roots: &[String]) -> Result<BTreeMap<String, XsdValidator>> {
    let mut validators = BTreeMap::new();
    for root in roots {
        let name = inside("", root).unwrap_or_default();
        let text = files.get(&name).ok_or_else(|| Code::FileUnreadable.with("path", root))?;
        let document = parse(&name, text)?;
        // uppsala follows imports only on disk.
        let folder = (!references(&name, &document)?.is_empty()).then(|| unpack(files)).transpose()?;
        let path = folder.as_ref().map(|folder| folder.path().join(&name));
        let validator = XsdValidator::from_schema_with_base_path(&document, path.as_deref());
        let namespace =
            document.document_element().and_then(|schema| document.get_attribute(schema, "targetNamespace"));
        validators
            .insert(namespace.unwrap_or_default().to_owned(), validator.map_err(|error| xml_fault(&name, &error))?);
    }
    Ok(validators)
}

fn unpack(files: &Files) -> Result<tempfile::TempDir> {
    let folder = tempfile::tempdir().context(Code::DiskFailed)?;
    write_all(files, folder.path())?;
    Ok(folder)
}

fn write_all(files: &Files, folder: &Path) -> Result<()> {
    for (name, text) in files {
        let path = folder.join(name);
        let written = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&path, text));
        written.context(Code::FileUnwritable.with("path", path.display()))?;
    }
    Ok(())
}
