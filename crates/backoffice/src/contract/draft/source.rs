//! Gathers a WSDL and all that it imports, from its own host or its own folder and from nowhere else.

use std::{collections::BTreeSet, path::Path};

use domain::{Code, Context, Result};
use uppsala::{Document, NodeId, XS_NAMESPACE};
use url::Url;

use super::wsdl::WSDL;
use crate::{
    contract::{Files, MAX_BYTES, fault, read_text, schemas},
    signature::DS,
    xml,
};

const MAX_DOCUMENTS: usize = 200;

/// Where a WSDL is.
pub enum Source<'a> {
    File(&'a Path),
    /// `fetch` is given only URLs with this one's scheme, host and port.
    Web {
        url: Url,
        fetch: &'a dyn Fn(&Url) -> Result<String>,
    },
}

impl Source<'_> {
    fn root(&self) -> Result<Url> {
        match self {
            Self::Web { url, .. } => Ok(url.clone()),
            Self::File(path) => {
                let unreadable = || Code::FileUnreadable.with("path", path.display());
                Url::from_file_path(path.canonicalize().context(unreadable())?).map_err(|()| unreadable())
            }
        }
    }

    fn read(&self, url: &Url) -> Result<String> {
        match self {
            Self::Web { fetch, .. } => fetch(url),
            Self::File(_) => read_text(&url.to_file_path().map_err(|()| Code::FileUnreadable.with("path", url))?),
        }
    }
}

/// Where `location`, written in the document at `from`, is read from. None if it is elsewhere than `root`.
fn within(root: &Url, from: &Url, location: &str) -> Option<Url> {
    let mut url = from.join(location.trim()).ok()?;
    url.set_fragment(None);
    if root.scheme() == "file" {
        return url.as_str().starts_with(root.join(".").ok()?.as_str()).then_some(url);
    }
    // Behind a proxy that ends TLS, a server names itself with its own scheme and port.
    let mut own = Some(root.clone()).filter(|root| root.host() == url.host())?;
    own.set_path(url.path());
    own.set_query(url.query());
    Some(own)
}

/// The nodes of a document that name another, with the attribute that does.
fn references<'d>(document: &'d Document) -> impl Iterator<Item = (NodeId, &'d str)> {
    document.descendants(document.root()).into_iter().filter_map(|node| match xml::name(document, node) {
        (Some(WSDL), "import") => Some((node, document.get_attribute(node, "location")?)),
        (Some(XS_NAMESPACE), _) => Some((node, document.get_attribute(node, "schemaLocation")?)),
        _ => None,
    })
}

pub(super) struct Gathered {
    root: Url,
    /// The first is the one that was named.
    texts: Vec<(Url, String)>,
    /// What a person must know of imports that were not followed.
    pub missing: BTreeSet<String>,
}

impl Gathered {
    pub fn from(source: &Source) -> Result<Self> {
        let root = source.root()?;
        let mut all = Self { texts: vec![(root.clone(), source.read(&root)?)], root, missing: BTreeSet::new() };
        let mut tried = BTreeSet::from([all.root.clone()]);
        let mut next = 0;
        while let Some((from, text)) = all.texts.get(next).cloned() {
            next += 1;
            let document = schemas::parse(&file_name(&from), &text)?;
            // That of XML signatures is not needed.
            let needed =
                references(&document).filter(|(node, _)| document.get_attribute(*node, "namespace") != Some(DS));
            for (_, location) in needed {
                let read = match within(&all.root, &from, location) {
                    Some(url) if !tried.insert(url.clone()) => continue,
                    Some(url) => source.read(&url).map(|text| (url, text)).map_err(|problem| problem.code.to_string()),
                    None => Err("it is not on the WSDL's host or in its folder".to_owned()),
                };
                match read {
                    Ok(found) => all.texts.push(found),
                    Err(why) => drop(all.missing.insert(format!("the import {location} was not read: {why}"))),
                }
                all.check_size()?;
            }
        }
        Ok(all)
    }

    fn check_size(&self) -> Result<()> {
        if self.texts.iter().map(|(_, text)| text.len() as u64).sum::<u64>() > MAX_BYTES {
            return Err(Code::FileTooLarge.with("path", &self.root).with("megabytes", MAX_BYTES >> 20));
        }
        if self.texts.len() + self.missing.len() > MAX_DOCUMENTS {
            return Err(fault(&self.name(), 1, format!("it imports more than {MAX_DOCUMENTS} documents")));
        }
        Ok(())
    }

    pub fn name(&self) -> String {
        file_name(&self.root)
    }

    /// For a WSDL that names no address of its own.
    pub fn web_address(&self) -> Option<&Url> {
        Some(&self.root).filter(|root| root.scheme() != "file")
    }

    pub fn documents(&self) -> Result<Vec<Document<'_>>> {
        self.texts.iter().map(|(url, text)| schemas::parse(&file_name(url), text)).collect()
    }

    /// Each schema as a file of its own, with its imports pointed at the others, and the files that reach them all.
    pub fn schemas(&self, documents: &[Document]) -> (Files, Vec<String>) {
        let mut found = Vec::new();
        for ((url, _), document) in self.texts.iter().zip(documents) {
            for node in document.get_elements_by_tag_name_ns(XS_NAMESPACE, "schema") {
                let is_file = Some(node) == document.document_element();
                let schema = standing_alone(document, node);
                found.push(Schema { name: format!("schema-{}.xsd", found.len() + 1), url, is_file, document: schema });
            }
        }
        let links: Vec<_> = found.iter().map(|schema| self.links(schema, &found)).collect();
        let names: Vec<_> = found.iter().map(|schema| schema.name.clone()).collect();
        for (includer, links) in links.iter().enumerate() {
            for (node, included) in links {
                let schema = &found[includer].document;
                let namespace = schemas::target_namespace(schema).to_owned();
                if let Some(included) = included.filter(|_| xml::name(schema, *node).1 == "include") {
                    lend_namespace(&mut found[included].document, namespace);
                }
            }
        }
        let mut files = Files::new();
        for (schema, links) in found.iter_mut().zip(&links) {
            for (node, target) in links {
                match (target, schema.document.element_mut(*node)) {
                    (Some(target), Some(element)) => {
                        element.set_attribute(uppsala::QName::local("schemaLocation"), names[*target].clone().into());
                    }
                    _ => schema.document.detach(*node),
                }
            }
            files.insert(schema.name.clone(), schema.document.to_xml());
        }
        let (mut reached, mut roots) = (BTreeSet::new(), Vec::new());
        for (root, name) in names.iter().enumerate() {
            roots.extend((!reached.contains(&root)).then(|| name.clone()));
            let mut waiting = vec![root];
            while let Some(next) = waiting.pop() {
                if reached.insert(next) {
                    waiting.extend(links[next].iter().filter_map(|(_, target)| *target));
                }
            }
        }
        (files, roots)
    }

    /// Which of `all` each import or include of a schema stands for: by its location, or else by its namespace.
    fn links(&self, schema: &Schema, all: &[Schema]) -> Vec<(NodeId, Option<usize>)> {
        let document = &schema.document;
        let nodes = document.document_element().into_iter().flat_map(|root| xml::elements(document, root));
        let nodes = nodes.filter(|node| ["import", "include", "redefine"].contains(&xml::name(document, *node).1));
        let target = |node| {
            let url = document.get_attribute(node, "schemaLocation").and_then(|to| within(&self.root, schema.url, to));
            let namespace = document.get_attribute(node, "namespace");
            let is_located = |other: &Schema| other.is_file && Some(other.url) == url.as_ref();
            let is_named = |other: &Schema| Some(schemas::target_namespace(&other.document)) == namespace;
            all.iter().position(is_located).or_else(|| all.iter().position(is_named))
        };
        let links = nodes.map(|node| (node, target(node)));
        // An import with no location is valid, and shows a reader what is missing.
        links
            .filter(|(node, target)| target.is_some() || document.get_attribute(*node, "schemaLocation").is_some())
            .collect()
    }
}

struct Schema<'g> {
    name: String,
    url: &'g Url,
    /// Whether it is the whole document at that URL.
    is_file: bool,
    document: Document<'static>,
}

/// A schema with no namespace takes that of the one that includes it.
fn lend_namespace(schema: &mut Document, namespace: String) {
    let lacks_one = schemas::target_namespace(schema).is_empty() && !namespace.is_empty();
    if let Some(root) = schema.document_element().filter(|_| lacks_one).and_then(|root| schema.element_mut(root)) {
        if root.namespace_declarations.iter().all(|(prefix, _)| !prefix.is_empty()) {
            root.namespace_declarations.push(("".into(), namespace.clone().into()));
        }
        root.set_attribute(uppsala::QName::local("targetNamespace"), namespace.into());
    }
}

fn standing_alone(document: &Document, schema: NodeId) -> Document<'static> {
    let mut copy = Document::new();
    let root = copy.root();
    let Some(node) = copy.import_subtree(document, schema) else { return copy };
    copy.append_child(root, node);
    // Type names inside attribute values use prefixes that the WSDL's root declares.
    let outer = document.ancestors(schema).into_iter().filter_map(|node| document.element(node));
    for (prefix, namespace) in outer.flat_map(|element| &element.namespace_declarations) {
        if let Some(own) = copy.element_mut(node).map(|element| &mut element.namespace_declarations)
            && own.iter().all(|(declared, _)| declared != prefix)
        {
            own.push((prefix.to_string().into(), namespace.to_string().into()));
        }
    }
    copy
}

fn file_name(url: &Url) -> String {
    let last = url.path_segments().and_then(|mut steps| steps.rfind(|step| !step.is_empty())).unwrap_or("wsdl");
    percent_encoding::percent_decode_str(last).decode_utf8_lossy().into_owned()
}
