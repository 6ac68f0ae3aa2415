//! Reads schemas far enough to lay out what an element holds.

use std::collections::BTreeMap;

use domain::Result;
use uppsala::{Document, NodeId, XS_NAMESPACE};

use super::{Files, SPEC_FILE, schemas};
use crate::{signature::DS, xml};

/// Past these, the rest of an outline is [`Kind::Cut`].
const MAX_DEPTH: usize = 120;
const MAX_PARTS: usize = 5000;
const LIMITS: [&str; 7] =
    ["length", "minLength", "maxLength", "pattern", "minInclusive", "maxInclusive", "totalDigits"];

/// A namespace, empty for none, and a local name.
pub(super) type QName = (String, String);

#[derive(PartialEq)]
pub(super) enum Kind {
    Element(QName),
    Attribute(QName),
    Sequence,
    Choice,
    /// A wildcard, or the content of an element of any type. It has the first namespace, if it lists those that it takes.
    Any(Option<String>),
    /// What a type holds of itself, or what lies past the limits.
    Cut,
}

pub(super) struct Part {
    pub kind: Kind,
    pub optional: bool,
    pub repeats: bool,
    pub text: Option<Text>,
    /// Where its type is abstract, the first type derived from that, whose content it has.
    pub instead: Option<QName>,
    pub parts: Vec<Part>,
}

#[derive(Default)]
pub(super) struct Text {
    /// The built-in type that it comes from.
    pub base: String,
    pub choices: Vec<String>,
    /// Its other facets, in words.
    pub limits: Vec<String>,
    pub fixed: Option<String>,
}

impl Text {
    pub fn is_whole_number(&self) -> bool {
        let base = self.base.to_lowercase();
        ["integer", "long", "int", "short"].iter().any(|kind| base.ends_with(kind))
    }
}

impl Part {
    fn new(kind: Kind) -> Self {
        Self { kind, optional: false, repeats: false, text: None, instead: None, parts: Vec::new() }
    }

    pub fn name(&self) -> Option<&QName> {
        if let Kind::Element(name) | Kind::Attribute(name) = &self.kind { Some(name) } else { None }
    }

    pub fn is_signature(&self) -> bool {
        self.name().is_some_and(|(namespace, local)| namespace == DS && local == "Signature")
    }

    /// Its elements, attributes and wildcards, whatever groups they are in.
    pub fn members(&self) -> Vec<&Self> {
        let is_group = |part: &Self| matches!(part.kind, Kind::Sequence | Kind::Choice);
        self.parts.iter().flat_map(|part| if is_group(part) { part.members() } else { vec![part] }).collect()
    }

    pub fn find(&self, path: &[QName]) -> Option<&Self> {
        path.iter().try_fold(self, |parent, name| parent.members().into_iter().find(|part| part.name() == Some(name)))
    }
}

/// A schema, by its place in the set, and a node of it.
type At = (usize, NodeId);

pub(super) struct Schemas<'a> {
    documents: Vec<Document<'a>>,
    /// By what they declare: `element`, `attribute`, `type`, `group` or `attributeGroup`.
    globals: BTreeMap<(&'static str, QName), At>,
}

impl<'a> Schemas<'a> {
    pub fn parse(files: &'a Files) -> Result<Self> {
        let files = files.iter().filter(|(name, _)| *name != SPEC_FILE);
        let documents: Vec<_> = files.map(|(name, text)| schemas::parse(name, text)).collect::<Result<_>>()?;
        let mut globals = BTreeMap::new();
        for (index, document) in documents.iter().enumerate() {
            for node in document.document_element().into_iter().flat_map(|schema| xml::elements(document, schema)) {
                let class = match xml::name(document, node).1 {
                    "complexType" | "simpleType" => Some("type"),
                    kind => ["element", "attribute", "group", "attributeGroup"].into_iter().find(|it| *it == kind),
                };
                if let Some((class, name)) = class.zip(document.get_attribute(node, "name")) {
                    let name = (schemas::target_namespace(document).to_owned(), name.to_owned());
                    globals.entry((class, name)).or_insert((index, node));
                }
            }
        }
        Ok(Self { documents, globals })
    }

    /// None unless a schema declares that global element.
    pub fn outline(&self, element: &QName) -> Option<Part> {
        let at = *self.globals.get(&("element", element.clone()))?;
        Some(Walk { schemas: self, trail: Vec::new(), parts: 0 }.declared(at, Kind::Element(element.clone())))
    }

    pub fn declares(&self, class: &'static str, name: &QName) -> bool {
        self.globals.contains_key(&(class, name.clone()))
    }

    /// For an abstract type or element, the first one that can stand for it.
    fn in_place_of(&self, class: &'static str, name: &QName) -> Option<QName> {
        let is_abstract = |(index, node): At| self.documents[index].get_attribute(node, "abstract") == Some("true");
        self.global(class, name.clone()).filter(|at| is_abstract(*at))?;
        let stands_for_it = |(index, node): At| {
            let document = &self.documents[index];
            let derivations = xml::elements(document, node).flat_map(|content| xml::elements(document, content));
            let mut bases = derivations.filter_map(|derivation| xml::name_in(document, derivation, "base"));
            bases.any(|base| base == *name) || xml::name_in(document, node, "substitutionGroup").as_ref() == Some(name)
        };
        let mut others = self.globals.iter().filter(|((kind, _), at)| *kind == class && stands_for_it(**at));
        others.find(|(_, at)| !is_abstract(**at)).map(|((_, other), _)| other.clone())
    }

    /// A schema with no namespace takes that of the one that includes it.
    fn global(&self, class: &'static str, (namespace, local): QName) -> Option<At> {
        [namespace, String::new()]
            .into_iter()
            .find_map(|namespace| self.globals.get(&(class, (namespace, local.clone()))).copied())
    }
}

struct Walk<'s> {
    schemas: &'s Schemas<'s>,
    /// The nodes that it is inside of.
    trail: Vec<At>,
    parts: usize,
}

impl<'s> Walk<'s> {
    fn get(&self, (index, node): At, attribute: &str) -> Option<&'s str> {
        self.schemas.documents[index].get_attribute(node, attribute)
    }

    fn name_in(&self, (index, node): At, attribute: &str) -> Option<QName> {
        xml::name_in(&self.schemas.documents[index], node, attribute)
    }

    /// The part that a declaration of an element or an attribute stands for.
    fn declared(&mut self, at: At, kind: Kind) -> Part {
        let mut part = Part::new(kind);
        self.parts += 1;
        if part.is_signature() {
            return part;
        }
        let document = &self.schemas.documents[at.0];
        let has_own_type = xml::elements(document, at.1).any(|child| xml::name(document, child).1.ends_with("Type"));
        match self.name_in(at, "type") {
            Some(name) => {
                part.instead = self.schemas.in_place_of("type", &name);
                self.of_type(part.instead.clone().unwrap_or(name), &mut part);
            }
            None if has_own_type => self.content(at, &mut part),
            None => self.of_type((XS_NAMESPACE.to_owned(), "anyType".to_owned()), &mut part),
        }
        if let Some(text) = &mut part.text {
            text.fixed = self.get(at, "fixed").map(str::to_owned);
        }
        part
    }

    fn of_type(&mut self, name: QName, part: &mut Part) {
        let is_built_in = name.0 == XS_NAMESPACE;
        match self.schemas.global("type", name.clone()).filter(|_| !is_built_in) {
            Some(at) => self.content(at, part),
            None if name.1 == "anyType" && matches!(part.kind, Kind::Element(_)) => {
                part.parts.push(Part { optional: true, ..Part::new(Kind::Any(None)) });
            }
            None => part.text = Some(Text { base: name.1, ..Text::default() }),
        }
    }

    /// Adds to `part` what the children of a node say.
    fn content(&mut self, at: At, part: &mut Part) {
        if self.trail.contains(&at) || self.trail.len() > MAX_DEPTH || self.parts > MAX_PARTS {
            return part.parts.push(Part::new(Kind::Cut));
        }
        self.trail.push(at);
        let document = &self.schemas.documents[at.0];
        let is_complex = xml::name(document, at.1).1 == "complexContent";
        let mut choices = Vec::new();
        for node in xml::elements(document, at.1) {
            let (child, value) = ((at.0, node), document.get_attribute(node, "value").unwrap_or_default());
            match xml::name(document, node).1 {
                class @ ("element" | "attribute") => {
                    let member = self.member(child, if class == "element" { "element" } else { "attribute" });
                    part.parts.extend(member);
                }
                kind @ ("sequence" | "all" | "choice" | "group" | "any") => {
                    let group = self.group(child, kind);
                    part.parts.push(group);
                }
                "attributeGroup" => self.referred(child, "attributeGroup", part),
                kind @ ("extension" | "restriction") => {
                    // A restriction of a complex type repeats all that it keeps.
                    let inherits = kind == "extension" || !is_complex;
                    self.name_in(child, "base")
                        .filter(|_| inherits)
                        .into_iter()
                        .for_each(|base| self.of_type(base, part));
                    self.content(child, part);
                }
                "complexType" | "simpleType" | "complexContent" | "simpleContent" => self.content(child, part),
                "list" | "union" => part.text = Some(Text { base: "string".to_owned(), ..Text::default() }),
                "enumeration" => choices.push(value.to_owned()),
                facet if LIMITS.contains(&facet) => {
                    part.text.get_or_insert_default().limits.push(format!("{facet} {value}"))
                }
                _ => {}
            }
        }
        if !choices.is_empty() {
            part.text.get_or_insert_default().choices = choices;
        }
        self.trail.pop();
    }

    fn referred(&mut self, at: At, class: &'static str, part: &mut Part) {
        if let Some(global) = self.name_in(at, "ref").and_then(|name| self.schemas.global(class, name)) {
            self.content(global, part);
        }
    }

    fn group(&mut self, at: At, kind: &str) -> Part {
        let mut group = Part::new(match kind {
            "choice" => Kind::Choice,
            "any" => Kind::Any(self.first_namespace(at)),
            _ => Kind::Sequence,
        });
        self.referred(at, "group", &mut group);
        self.content(at, &mut group);
        self.occurring(at, group)
    }

    fn first_namespace(&self, wildcard: At) -> Option<String> {
        match self.get(wildcard, "namespace")?.split_whitespace().next()? {
            "##any" | "##other" => None,
            "##local" => Some(String::new()),
            "##targetNamespace" => Some(schemas::target_namespace(&self.schemas.documents[wildcard.0]).to_owned()),
            namespace => Some(namespace.to_owned()),
        }
    }

    fn member(&mut self, at: At, class: &'static str) -> Option<Part> {
        let kind = if class == "element" { Kind::Element } else { Kind::Attribute };
        let referred = self.name_in(at, "ref").map(|name| self.schemas.in_place_of(class, &name).unwrap_or(name));
        let mut part = match referred {
            Some(name) => match self.schemas.global(class, name.clone()) {
                Some(global) => self.declared(global, kind(name)),
                None => self.declared(at, kind(name)),
            },
            None => {
                let document = &self.schemas.documents[at.0];
                let default = self.get((at.0, document.document_element()?), &format!("{class}FormDefault"));
                let is_qualified = self.get(at, "form").or(default) == Some("qualified");
                let namespace = if is_qualified { schemas::target_namespace(document) } else { "" };
                self.declared(at, kind((namespace.to_owned(), self.get(at, "name")?.to_owned())))
            }
        };
        part.optional = class == "attribute" && self.get(at, "use") != Some("required");
        let is_barred = self.get(at, "use") == Some("prohibited") || self.get(at, "maxOccurs") == Some("0");
        (!is_barred).then(|| self.occurring(at, part))
    }

    fn occurring(&self, at: At, part: Part) -> Part {
        let optional = part.optional || self.get(at, "minOccurs") == Some("0");
        Part { optional, repeats: self.get(at, "maxOccurs").is_some_and(|most| most != "1"), ..part }
    }
}
