//! Reads a document/literal WSDL and its schemas far enough to list each operation's fields.

use std::path::Path;

use domain::Result;
use uppsala::{Document, NodeId, XS_NAMESPACE};

use super::{Files, fault, read_text, schemas};
use crate::xml;

const WSDL: &str = "http://schemas.xmlsoap.org/wsdl/";
/// Bounds the walk of a type that contains itself.
const MAX_DEPTH: usize = 12;
const MAX_LEAVES: usize = 2000;

/// A namespace, empty for none, and a local name.
pub(super) type QName = (String, String);

pub(super) struct Service {
    /// Every schema as a file of its own, the inline ones included.
    pub files: Files,
    pub path: String,
    pub soap12: bool,
    pub operations: Vec<WsdlOperation>,
}

pub(super) struct WsdlOperation {
    pub name: String,
    pub action: String,
    pub input: QName,
    pub output: QName,
}

/// An element or attribute that holds text.
pub(super) struct Leaf {
    /// An attribute's local name starts with `@`.
    pub path: Vec<QName>,
    pub optional: bool,
    pub choices: Vec<String>,
}

fn resolve(document: &Document, node: NodeId, attribute: &str) -> Option<QName> {
    let text = document.get_attribute(node, attribute)?;
    let (prefix, local) = text.split_once(':').unwrap_or(("", text));
    let scopes = [node].into_iter().chain(document.ancestors(node)).filter_map(|node| document.element(node));
    let declared = scopes.flat_map(|element| &element.namespace_declarations).find(|(declared, _)| declared == prefix);
    Some((declared.map(|(_, namespace)| namespace.to_string()).unwrap_or_default(), local.to_owned()))
}

impl Service {
    pub fn read(path: &Path) -> Result<Self> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let text = read_text(path)?;
        let mut document = schemas::parse(&name, &text)?;
        let mut files =
            schemas::gather(path.parent().unwrap_or(Path::new(".")), &schemas::references(&name, &document)?)?;
        files.extend(inline_schemas(&mut document));

        let document = &document;
        let all = |local| document.get_elements_by_tag_name_ns(WSDL, local);
        let named =
            |local, name: &str| all(local).into_iter().find(|node| document.get_attribute(*node, "name") == Some(name));
        let child = |node, local| xml::elements(document, node).find(|child| xml::name(document, *child).1 == local);
        let element = |operation, direction| {
            let message = named("message", &resolve(document, child(operation, direction)?, "message")?.1)?;
            resolve(document, child(message, "part")?, "element")
        };
        let attribute = |name| {
            document
                .descendants(document.root())
                .into_iter()
                .filter_map(move |node| Some((node, document.get_attribute(node, name)?)))
        };
        let mut operations = Vec::new();
        for operation in
            all("portType").into_iter().take(1).flat_map(|port| xml::children(document, port, Some(WSDL), "operation"))
        {
            let name = document.get_attribute(operation, "name").unwrap_or_default();
            let bound =
                |node| document.parent(node).and_then(|parent| document.get_attribute(parent, "name")) == Some(name);
            let action = attribute("soapAction").find(|(node, _)| bound(*node)).map_or("", |(_, action)| action);
            if let Some((input, output)) = element(operation, "input").zip(element(operation, "output")) {
                operations.push(WsdlOperation { name: name.to_owned(), action: action.to_owned(), input, output });
            }
        }
        if operations.is_empty() {
            return Err(fault(&name, 1, "no document/literal operation; give the WSDL file that holds the portType"));
        }
        let address = attribute("location").find(|(node, _)| xml::name(document, *node).1 == "address");
        Ok(Self {
            path: address
                .and_then(|(_, url)| url::Url::parse(url).ok())
                .map(|url| url.path()[1..].to_owned())
                .unwrap_or_default(),
            soap12: address
                .is_some_and(|(node, _)| xml::name(document, node).0.is_some_and(|ns| ns.contains("soap12"))),
            files,
            operations,
        })
    }
}

/// Turns each inline schema into a file, and points their imports of one another at those files.
fn inline_schemas(document: &mut Document) -> Files {
    let mut inline = document.get_elements_by_tag_name_ns(XS_NAMESPACE, "schema");
    inline.retain(|schema| document.get_attribute(*schema, "targetNamespace").is_some());
    let file = |index: usize| format!("inline-{}.xsd", index + 1);
    for import in document.get_elements_by_tag_name_ns(XS_NAMESPACE, "import") {
        let wanted = document.get_attribute(import, "namespace");
        let index = inline.iter().position(|schema| document.get_attribute(*schema, "targetNamespace") == wanted);
        if let (Some(index), Some(element)) = (index, document.element_mut(import)) {
            element.set_attribute(uppsala::QName::local("schemaLocation"), file(index).into());
        }
    }
    for schema in &inline {
        // Type names inside attribute values use prefixes that the WSDL's root declares.
        let outer = document.ancestors(*schema).into_iter().filter_map(|node| document.element(node));
        let inherited: Vec<_> = outer.flat_map(|element| element.namespace_declarations.clone()).collect();
        let Some(own) = document.element_mut(*schema).map(|element| &mut element.namespace_declarations) else {
            continue;
        };
        for declaration in inherited {
            if own.iter().all(|(prefix, _)| *prefix != declaration.0) {
                own.push(declaration);
            }
        }
    }
    let alone = |schema: NodeId| {
        let mut copy = Document::new();
        let root = copy.root();
        copy.import_subtree(document, schema).into_iter().for_each(|node| copy.append_child(root, node));
        copy.to_xml()
    };
    inline.iter().enumerate().map(|(index, schema)| (file(index), alone(*schema))).collect()
}

/// The parsed schemas of a service, by file name.
pub(super) struct Schemas<'a>(Vec<(&'a str, Document<'a>)>);

/// A node, with the schema that holds it.
type At<'s> = (&'s Document<'s>, NodeId);

fn schema_attribute<'s>(document: &'s Document, name: &str) -> &'s str {
    document.document_element().and_then(|schema| document.get_attribute(schema, name)).unwrap_or_default()
}

impl<'a> Schemas<'a> {
    pub fn parse(files: &'a Files) -> Result<Self> {
        files
            .iter()
            .map(|(name, text)| Ok((name.as_str(), schemas::parse(name, text)?)))
            .collect::<Result<_>>()
            .map(Self)
    }

    fn global(&self, kinds: &[&str], (namespace, name): &QName) -> Option<(&'a str, At<'_>)> {
        self.0.iter().filter(|(_, document)| schema_attribute(document, "targetNamespace") == namespace).find_map(
            |(file, document)| {
                let wanted = |node: &NodeId| {
                    kinds.contains(&xml::name(document, *node).1) && document.get_attribute(*node, "name") == Some(name)
                };
                Some((*file, (document, xml::elements(document, document.document_element()?).find(wanted)?)))
            },
        )
    }

    /// The file that declares a global element, and the element's leaves in order.
    pub fn leaves(&self, element: &QName) -> Option<(&'a str, Vec<Leaf>)> {
        let (file, at) = self.global(&["element"], element)?;
        let mut leaves = Vec::new();
        self.content(at, &Leaf { path: Vec::new(), optional: false, choices: Vec::new() }, &mut leaves, 0);
        Some((file, leaves))
    }

    /// Walks what a node refers to by name, then what it holds.
    fn content(&self, (document, node): At, parent: &Leaf, leaves: &mut Vec<Leaf>, depth: usize) {
        if depth > MAX_DEPTH * 4 || parent.path.len() > MAX_DEPTH || leaves.len() > MAX_LEAVES {
            return;
        }
        let kinds = ["complexType", "simpleType", "group", "attributeGroup"];
        let referred =
            ["type", "base", "ref"].into_iter().filter_map(|name| self.global(&kinds, &resolve(document, node, name)?));
        referred.for_each(|(_, at)| self.content(at, parent, leaves, depth + 1));
        for child in xml::elements(document, node) {
            let get = |name| document.get_attribute(child, name);
            let optional = parent.optional || get("minOccurs") == Some("0") || xml::name(document, node).1 == "choice";
            match xml::name(document, child).1 {
                "element" => self.member((document, child), "element", parent, optional, leaves, depth),
                "attribute" => self.member(
                    (document, child),
                    "attribute",
                    parent,
                    optional || get("use") != Some("required"),
                    leaves,
                    depth,
                ),
                "enumeration" => leaves
                    .iter_mut()
                    .last()
                    .into_iter()
                    .for_each(|leaf| leaf.choices.extend(get("value").map(str::to_owned))),
                _ => self.content(
                    (document, child),
                    &Leaf { path: parent.path.clone(), optional, choices: Vec::new() },
                    leaves,
                    depth + 1,
                ),
            }
        }
    }

    fn member(&self, at: At, kind: &str, parent: &Leaf, optional: bool, leaves: &mut Vec<Leaf>, depth: usize) {
        let global = resolve(at.0, at.1, "ref").and_then(|name| self.global(&[kind], &name)).map(|(_, at)| at);
        let (document, node) = global.unwrap_or(at);
        let form = document
            .get_attribute(node, "form")
            .unwrap_or_else(|| schema_attribute(document, &format!("{kind}FormDefault")));
        let namespace =
            if global.is_some() || form == "qualified" { schema_attribute(document, "targetNamespace") } else { "" };
        let name = format!(
            "{}{}",
            if kind == "attribute" { "@" } else { "" },
            document.get_attribute(node, "name").unwrap_or("any")
        );
        let path: Vec<_> = parent.path.iter().cloned().chain([(namespace.to_owned(), name)]).collect();
        let index = leaves.len();
        leaves.push(Leaf { path: path.clone(), optional, choices: Vec::new() });
        self.content((document, node), &Leaf { path, optional, choices: Vec::new() }, leaves, depth + 1);
        // An element that turned out to hold elements is not itself a leaf.
        if leaves[index + 1..]
            .iter()
            .any(|inner| inner.path.get(parent.path.len() + 1).is_some_and(|(_, name)| !name.starts_with('@')))
        {
            leaves.remove(index);
        }
    }
}
