//! The one writer: console values to an operation's element, checked against its schema.

use std::fmt::Write;

use domain::{Code, Problem, Result, Values, fold};
use quick_xml::escape::escape;
use toml::Spanned;
use uppsala::ValidationError;

use crate::{
    Contract,
    contract::{FieldSpec, Name, OperationSpec},
    xml,
};

type Field<'c> = &'c Spanned<FieldSpec>;

/// Why values make no valid element, and the field at fault if that is known.
pub(crate) struct Flaw<'c> {
    pub problem: Problem,
    pub field: Option<Field<'c>>,
}

impl From<Flaw<'_>> for Problem {
    fn from(flaw: Flaw) -> Self {
        match flaw.field.and_then(|field| field.get_ref().value.as_ref()) {
            Some(name) => flaw.problem.with("field", name),
            None => flaw.problem,
        }
    }
}

struct Element<'c> {
    name: &'c Name,
    /// The field that gave it its text, or else the first that led to it.
    field: Option<Field<'c>>,
    attributes: String,
    text: Option<String>,
    children: Vec<Element<'c>>,
}

impl<'c> Element<'c> {
    fn new(name: &'c Name, field: Option<Field<'c>>) -> Self {
        Self { name, field, attributes: String::new(), text: None, children: Vec::new() }
    }

    /// Fields that follow one another share the elements that their paths have in common.
    ///
    /// The `nth` items of two lists share the `nth` repeated element.
    fn put(&mut self, depth: usize, field: Field<'c>, nth: usize, text: String) {
        let path = &field.get_ref().path;
        let Some(name) = path.elements.get(depth) else {
            match &path.attribute {
                Some(name) => drop(write!(self.attributes, r#" {}="{}""#, name.as_str(), escape(text))),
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

    /// With `lines`, each element starts a line and its field is noted, so that a validator's line names a field.
    fn write(&self, out: &mut String, mut lines: Option<&mut Vec<Option<Field<'c>>>>) {
        let start = out.len();
        out.extend(lines.as_ref().map(|_| '\n'));
        out.extend(["<", self.name.as_str(), &self.attributes, ">", &escape(self.text.as_deref().unwrap_or(""))]);
        if let Some(lines) = lines.as_deref_mut() {
            lines.extend(out[start..].matches('\n').map(|_| self.field));
        }
        self.children.iter().for_each(|child| child.write(out, lines.as_deref_mut()));
        out.extend(["</", self.name.as_str(), ">"]);
    }
}

impl Contract {
    /// Whether `values` make a valid message. A problem's `field` argument names the value at fault.
    pub fn validate(&self, operation: &str, values: &Values) -> Result<()> {
        self.element(self.operation(operation)?, values)?;
        Ok(())
    }

    pub(crate) fn element<'c>(&'c self, spec: &'c OperationSpec, values: &Values) -> Result<String, Flaw<'c>> {
        let mut root = Element::new(&spec.element, None);
        for (prefix, namespace) in &self.spec.namespaces {
            let _ = write!(root.attributes, r#" xmlns:{prefix}="{}""#, escape(namespace));
        }
        for field in &spec.request {
            let texts = self.texts(field.get_ref(), values).map_err(|problem| Flaw { problem, field: Some(field) })?;
            texts.into_iter().enumerate().for_each(|(nth, text)| root.put(0, field, nth, text));
        }
        let mut compact = String::with_capacity(1024);
        root.write(&mut compact, None);
        if self.schema_errors(spec, &compact).is_empty() {
            return Ok(compact);
        }

        let (mut spread, mut lines) = (String::new(), vec![None]);
        root.write(&mut spread, Some(&mut lines));
        let errors = self.schema_errors(spec, &spread);
        // A misnamed element is reported twice: as missing from its parent, and as itself. The second names the field.
        let line = errors
            .iter()
            .find(|error| !error.message.contains(", found 0"))
            .or(errors.first())
            .and_then(|error| error.line);
        let messages: Vec<_> = errors.iter().take(3).map(|error| error.message.as_str()).collect();
        Err(Flaw {
            problem: Code::SchemaViolation.because(messages.join("; ")),
            field: line.and_then(|line| *lines.get(line.checked_sub(1)?)?),
        })
    }

    fn texts(&self, field: &FieldSpec, values: &Values) -> Result<Vec<String>> {
        match field.constant.as_ref().or_else(|| values.get(field.value.as_ref()?)) {
            Some(list) if field.path.repeated.is_some() => list.lines().map(|item| self.text(field, item)).collect(),
            Some(value) => Ok(vec![self.text(field, value)?]),
            None if field.optional => Ok(Vec::new()),
            None => Err(Code::Required.into()),
        }
    }

    fn text(&self, field: &FieldSpec, value: &str) -> Result<String> {
        let value = match self.map(field) {
            Some(map) => {
                let found = map.iter().find(|(text, _)| fold(text) == fold(value));
                found.ok_or_else(|| Code::NotAChoice.because(format!("`{value}` is not in the contract's map")))?.1
            }
            None => value,
        };
        match &field.format {
            Some(format) => format
                .write(value)
                .ok_or_else(|| Code::SchemaViolation.because(format!("`{value}` does not fit the field's format"))),
            None => Ok(value.to_owned()),
        }
    }

    fn schema_errors(&self, spec: &OperationSpec, element: &str) -> Vec<ValidationError> {
        match xml::parse(element) {
            Ok(document) => self.validators[self.resolve(&spec.element).0.unwrap_or_default()].validate(&document),
            Err(error) => vec![ValidationError { message: error.to_string(), line: None, column: None }],
        }
    }
}
