//! Finding and compiling a contract's XML schemas.

use std::{
    collections::{BTreeMap, btree_map::Entry},
    fs,
    path::{Component, Path},
    sync::Arc,
};

use domain::{Code, Context, Problem, Result};
use uppsala::{Document, NodeId, ValidationError, XS_NAMESPACE, XmlError, XsdValidator};

use super::{Files, fault, read_text};
use crate::{signature::DS, xml};

/// Reads the named schemas and all that they import or include.
pub(super) fn gather(folder: &Path, roots: &[String]) -> Result<Files> {
    let (mut files, mut wanted) = (Files::new(), Vec::new());
    for root in roots {
        wanted.push(inside("", root).ok_or_else(|| fault(super::SPEC_FILE, 1, outside(root)))?);
    }
    while let Some(name) = wanted.pop() {
        if let Entry::Vacant(file) = files.entry(name) {
            let text = read_text(&folder.join(file.key()))?;
            wanted.extend(references(file.key(), &parse(file.key(), &text)?)?.into_iter().map(|(_, name)| name));
            file.insert(text);
        }
    }
    Ok(files)
}

/// The files that a schema names, by path inside the folder, each with the node that names it.
fn references(name: &str, document: &Document) -> Result<Vec<(NodeId, String)>> {
    let located = document.descendants(document.root()).into_iter().filter_map(|node| {
        let location = document.get_attribute(node, "schemaLocation");
        Some((node, location.filter(|_| xml::name(document, node).0 == Some(XS_NAMESPACE))?))
    });
    let outside_at = |node, location| fault(name, document.node_line(node), outside(location));
    located.map(|(node, to)| Ok((node, inside(name, to).ok_or_else(|| outside_at(node, to))?))).collect()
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

pub(super) fn target_namespace<'d>(schema: &'d Document) -> &'d str {
    schema.document_element().and_then(|root| schema.get_attribute(root, "targetNamespace")).unwrap_or_default()
}

/// By target namespace.
pub(crate) struct Validators(BTreeMap<String, Arc<XsdValidator>>);

impl Validators {
    pub(super) fn compile(files: &Files, roots: &[String]) -> Result<Self> {
        let roots: Vec<_> = roots.iter().map(|root| inside("", root).unwrap_or_default()).collect();
        if let Some(missing) = roots.iter().find(|root| !files.contains_key(*root)) {
            return Err(Code::FileUnreadable.with("path", missing));
        }
        let schemas = files.iter().filter(|(name, _)| *name != super::SPEC_FILE);
        let schemas = schemas.map(|(name, text)| Ok((name, parse(name, text)?))).collect::<Result<Vec<_>>>()?;
        let by_namespace: BTreeMap<_, _> = schemas.iter().map(|schema| (target_namespace(&schema.1), schema)).collect();
        let looks_elsewhere = |schema: &Document| {
            let has = |name| !schema.get_elements_by_tag_name_ns(XS_NAMESPACE, name).is_empty();
            ["import", "include", "redefine", "any"].into_iter().any(has)
        };
        // Schemas that stand alone, as the shipped ones do, need no disk.
        let names_signature = files.values().any(|text| text.contains(DS));
        let stand_alone =
            by_namespace.len() == schemas.len() && !names_signature && !schemas.iter().any(|it| looks_elsewhere(&it.1));
        let joint = (!stand_alone).then(|| compile_together(files, &roots)).transpose()?.map(Arc::new);
        let validators = by_namespace.into_iter().map(|(namespace, (name, schema))| {
            let own = || XsdValidator::from_schema(schema).map(Arc::new).map_err(|error| xml_fault(name, &error));
            Ok((namespace.to_owned(), joint.clone().map_or_else(own, Ok)?))
        });
        validators.collect::<Result<_>>().map(Self)
    }

    pub fn has(&self, namespace: Option<&str>) -> bool {
        self.0.contains_key(namespace.unwrap_or_default())
    }

    /// What is wrong in a document. `unknown` has the local names of its elements whose namespace no schema has.
    pub fn errors(&self, text: &str, unknown: &[&str]) -> Vec<ValidationError> {
        let mut errors = self.validate(text);
        if !text.is_ascii() {
            // uppsala counts bytes where XSD counts characters, so lengths are judged on a copy of one-byte ones.
            let is_length = |error: &ValidationError| error.message.starts_with("Value length");
            errors.retain(|error| !is_length(error));
            let narrow = text.replace(|c: char| !c.is_ascii(), "x");
            errors.extend(self.validate(&narrow).into_iter().filter(is_length));
        }
        // A payload under `xs:any` need not come with a schema.
        let undeclared = |name: &&str| format!("No global element declaration found for '{name}' (strict wildcard)");
        errors.retain(|error| !unknown.iter().map(undeclared).any(|message| message == error.message));
        errors
    }

    fn validate(&self, text: &str) -> Vec<ValidationError> {
        let document = match xml::parse(text) {
            Ok(document) => document,
            Err(error) => return vec![ValidationError { message: error.to_string(), line: None, column: None }],
        };
        let namespace = document.document_element().and_then(|root| xml::name(&document, root).0);
        self.0.get(namespace.unwrap_or_default()).map(|validator| validator.validate(&document)).unwrap_or_default()
    }
}

/// One validator that knows every schema, so that a payload of one is found under a wildcard of another.
fn compile_together(files: &Files, roots: &[String]) -> Result<XsdValidator> {
    let mut copies =
        Copies { files, folder: tempfile::tempdir().context(Code::DiskFailed)?, latest: BTreeMap::new(), made: 0 };
    let schema =
        |attributes: &str, content: &str| format!(r#"<schema xmlns="{XS_NAMESPACE}" {attributes}>{content}</schema>"#);
    let mut imports = roots.iter().map(|root| copies.of(root, &[])).collect::<Result<Vec<_>>>()?;
    // Schemas often name `ds:Signature` and leave its own schema out. An earlier declaration of it wins over this one.
    let signature = schema(&format!(r#"targetNamespace="{DS}""#), r#"<element name="Signature" type="anyType"/>"#);
    copies.write("signature.xsd", &signature)?;
    imports.push("signature.xsd".to_owned());
    let imports: String = imports.iter().map(|file| format!(r#"<import schemaLocation="{file}"/>"#)).collect();
    let (name, all) = (roots.join(", "), schema("", &imports));
    XsdValidator::from_schema_with_base_path(&parse(&name, &all)?, Some(copies.folder.path()))
        .map_err(|error| xml_fault(&name, &error))
}

/// The schemas, laid out for uppsala.
///
/// It follows imports only on disk, and only downwards. It also reads a file for its first importer alone, and any other
/// then misses that file's groups and attributes. So all go in one folder, and such a file goes there once for each.
struct Copies<'f> {
    files: &'f Files,
    folder: tempfile::TempDir,
    /// The name of each file's latest copy.
    latest: BTreeMap<String, String>,
    made: usize,
}

impl Copies<'_> {
    /// Past this many copies, importers share them.
    const MOST: usize = 128;

    /// Gives the name to import `name` by. `importers` are the files that led to it.
    fn of(&mut self, name: &str, importers: &[&str]) -> Result<String> {
        let text = self.files.get(name).ok_or_else(|| Code::FileUnreadable.with("path", name))?;
        let mut document = parse(name, text)?;
        let is_used_at_once =
            |node| ["group", "attributeGroup", "attribute", "include"].contains(&xml::name(&document, node).1);
        let needs_own =
            document.document_element().is_some_and(|root| xml::elements(&document, root).any(is_used_at_once));
        if let Some(copy) = self.latest.get(name)
            && (!needs_own || importers.contains(&name) || self.made >= Self::MOST)
        {
            return Ok(copy.clone());
        }
        self.made += 1;
        let copy = format!("{}.xsd", self.made);
        self.latest.insert(name.to_owned(), copy.clone());
        for (node, imported) in references(name, &document)? {
            let location = self.of(&imported, &[importers, &[name]].concat())?;
            if let Some(element) = document.element_mut(node) {
                element.set_attribute(uppsala::QName::local("schemaLocation"), location.into());
            }
        }
        self.write(&copy, &document.to_xml()).map(|()| copy)
    }

    fn write(&self, name: &str, text: &str) -> Result<()> {
        let path = self.folder.path().join(name);
        fs::write(&path, text).context(Code::FileUnwritable.with("path", path.display()))
    }
}
