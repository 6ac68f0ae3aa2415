//! An XML element under construction, which remembers the contract's field behind each of its parts.

use std::fmt::Write;

use quick_xml::escape::escape;
use toml::Spanned;

use crate::{
    Contract,
    contract::{C14n, FieldSpec, Name},
};

pub(crate) type Field<'c> = &'c Spanned<FieldSpec>;

#[derive(Clone, Copy)]
pub(crate) enum Slot {
    Inside,
    After,
}

pub(crate) struct Element<'c> {
    pub name: &'c Name,
    /// The field that gave it its text, or else the first that led to it.
    field: Option<Field<'c>>,
    pub attributes: Vec<(&'c Name, String)>,
    /// An `Id` that is the signature's own, and so is not shown to the schema.
    pub added_id: Option<String>,
    text: Option<String>,
    pub children: Vec<Element<'c>>,
    /// Its children are a document of their own, written as its text.
    pub escapes: bool,
    /// Where the signature goes, if it goes here.
    pub slot: Option<Slot>,
}

impl<'c> Element<'c> {
    pub fn new(name: &'c Name, field: Option<Field<'c>>) -> Self {
        let (attributes, children) = (Vec::new(), Vec::new());
        Self { name, field, attributes, added_id: None, text: None, children, escapes: false, slot: None }
    }

    /// Fields that follow one another share the elements that their paths have in common.
    ///
    /// The `nth` items of two lists share the `nth` repeated element.
    pub fn put(&mut self, depth: usize, field: Field<'c>, nth: usize, text: String) {
        let path = &field.get_ref().path;
        self.escapes |= path.escapes.is_some_and(|at| at + 1 == depth);
        let Some(name) = path.elements.get(depth) else {
            match &path.attribute {
                Some(name) => self.attributes.push((name, text)),
                None => (self.text, self.field) = (Some(text), Some(field)),
            }
            return;
        };
        let is_text = depth + 1 == path.elements.len() && path.attribute.is_none();
        let shared = if path.repeated == Some(depth) {
            let first = self.children.iter().position(|child| child.name == name);
            first.and_then(|first| self.children.get_mut(first + nth))
        } else {
            self.children.last_mut()
        };
        match shared.filter(|shared| shared.name == name && !(is_text && shared.text.is_some())) {
            Some(shared) => shared.put(depth + 1, field, nth, text),
            None => {
                let mut child = Element::new(name, Some(field));
                child.put(depth + 1, field, nth, text);
                self.children.push(child);
            }
        }
    }

    pub fn descendant(&mut self, path: &[Name]) -> Option<&mut Self> {
        path.iter().try_fold(self, |parent, name| parent.children.iter_mut().find(|child| child.name == name))
    }

    /// Itself and all below it.
    pub fn visit<'e>(&'e self, visitor: &mut impl FnMut(&'e Self)) {
        visitor(self);
        self.children.iter().for_each(|child| child.visit(visitor));
    }
}

/// Writes elements as documents.
pub(crate) struct Pen<'c, 's> {
    contract: &'c Contract,
    signature: &'s str,
    /// When kept, each element starts a line and its field is noted, so that a validator's line names a field.
    pub lines: Option<Vec<Option<Field<'c>>>>,
    pub out: String,
}

impl<'c, 's> Pen<'c, 's> {
    pub fn new(contract: &'c Contract, signature: &'s str) -> Self {
        Self { contract, signature, lines: None, out: String::with_capacity(1024) }
    }

    pub fn write<'e>(mut self, roots: impl IntoIterator<Item = &'e Element<'c>>) -> Self
    where
        'c: 'e,
    {
        roots.into_iter().for_each(|root| self.element(root, None));
        self
    }

    fn element(&mut self, element: &Element<'c>, parent: Option<&Name>) {
        let is_bare = self.contract.spec.signature.c14n == C14n::Inclusive;
        let name = if is_bare { element.name.local() } else { element.name.as_str() };
        let start = self.out.len();
        self.out.extend(self.lines.as_ref().map(|_| '\n'));
        self.out.extend(["<", name]);
        if is_bare {
            self.declare_own(element, parent);
        } else if parent.is_none() {
            self.contract.spec.namespaces.iter().for_each(|(prefix, namespace)| self.declare(prefix, namespace));
        }
        let added_id = element.added_id.as_ref().map(|id| ("Id", id));
        for (name, text) in element.attributes.iter().map(|(name, text)| (name.as_str(), text)).chain(added_id) {
            let _ = write!(self.out, r#" {name}="{}""#, escape(text));
        }
        self.out.extend([">", &escape(element.text.as_deref().unwrap_or(""))]);
        if element.escapes {
            let payload = Pen::new(self.contract, self.signature).write(&element.children).out;
            self.out.push_str(&escape(payload));
        }
        if let Some(lines) = &mut self.lines {
            lines.extend(self.out[start..].matches('\n').map(|_| element.field));
        }
        if !element.escapes {
            element.children.iter().for_each(|child| self.element(child, Some(element.name)));
        }
        match element.slot {
            Some(Slot::Inside) => self.out.extend([self.signature, "</", name, ">"]),
            Some(Slot::After) => self.out.extend(["</", name, ">", self.signature]),
            None => self.out.extend(["</", name, ">"]),
        }
    }

    fn declare(&mut self, prefix: &str, namespace: &str) {
        let _ = write!(self.out, r#" xmlns:{prefix}="{}""#, escape(namespace));
    }

    /// Its namespace as the default one, and only the prefixes that its attributes use.
    fn declare_own(&mut self, element: &Element<'c>, parent: Option<&Name>) {
        let contract = self.contract;
        let namespace = contract.resolve(element.name).0;
        if parent.is_none_or(|parent| contract.resolve(parent).0 != namespace) {
            let _ = write!(self.out, r#" xmlns="{}""#, escape(namespace.unwrap_or_default()));
        }
        let is_used = |prefix: &str| element.attributes.iter().any(|(name, _)| name.prefix() == Some(prefix));
        for (prefix, namespace) in contract.spec.namespaces.iter().filter(|(prefix, _)| is_used(prefix)) {
            self.declare(prefix, namespace);
        }
    }
}
