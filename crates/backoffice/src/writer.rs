//! The one writer: console values to an operation's header and element, checked against their schemas.

use domain::{Code, Problem, Result, Values, fold, value};
use uppsala::ValidationError;

use crate::{
    Contract,
    contract::{Covers, FieldPath, FieldSpec, Fields, OperationSpec, Place},
    element::{Element, Field, Pen, Slot},
    signature,
};

/// Why values make no valid message, and the field at fault if that is known.
pub(crate) struct Flaw<'c> {
    pub problem: Problem,
    pub field: Option<Field<'c>>,
}

impl Flaw<'_> {
    pub fn describe(&self) -> String {
        self.problem.detail.clone().unwrap_or_else(|| self.problem.to_string())
    }
}

/// A valid message that lacks only its signature.
pub(crate) struct Message<'c> {
    contract: &'c Contract,
    /// Stands for the SOAP header. Only its children are written.
    header: Element<'c>,
    operation: Element<'c>,
    signed: Option<&'c FieldPath>,
    /// The `Id` of the signed element, where the signature refers to that.
    pub signed_id: Option<String>,
}

impl Message<'_> {
    pub fn header(&self) -> String {
        Pen::new(self.contract, "").write(&self.header.children).out
    }

    /// `signature` goes in it if its place is there.
    pub fn element(&self, signature: &str) -> String {
        Pen::new(self.contract, signature).write([&self.operation]).out
    }

    /// The escaped document that the signature goes in, if it goes in one.
    pub fn signed_payload(&self, signature: &str) -> Option<String> {
        let path = self.signed?;
        let mut steps = path.elements[..=path.escapes?].iter();
        let holder =
            steps.try_fold(&self.operation, |parent, name| parent.children.iter().find(|it| it.name == name))?;
        Some(Pen::new(self.contract, signature).write(&holder.children).out)
    }
}

impl Contract {
    /// Whether `values` make a valid message. A problem's `field` argument names the value at fault.
    pub fn validate(&self, operation: &str, values: &Values) -> Result<()> {
        self.message(self.operation(operation)?, values).map(drop).map_err(|flaw| self.blame(flaw))
    }

    pub(crate) fn blame(&self, flaw: Flaw) -> Problem {
        match flaw.field.and_then(|field| self.source(field.get_ref())) {
            Some(name) => flaw.problem.with("field", name),
            None => flaw.problem,
        }
    }

    pub(crate) fn message<'c>(&'c self, spec: &'c OperationSpec, values: &Values) -> Result<Message<'c>, Flaw<'c>> {
        let header = self.filled(spec, self.header(spec), values)?;
        let mut operation = self.filled(spec, &spec.request, values)?;
        let form = &self.spec.signature;
        let path = spec.signed.as_ref().map_or(&[][..], |path| &path.elements);
        let unwritten =
            || Flaw { problem: Code::SchemaViolation.because("no field writes the `signed` element"), field: None };
        match form.place {
            Place::Header | Place::Body => {}
            Place::Operation => operation.slot = Some(Slot::Inside),
            Place::Inside => operation.descendant(path).ok_or_else(unwritten)?.slot = Some(Slot::Inside),
            Place::Beside => match path.split_last().and_then(|(_, above)| operation.descendant(above)) {
                Some(parent) if !parent.escapes => parent.slot = Some(Slot::Inside),
                _ => operation.descendant(path).ok_or_else(unwritten)?.slot = Some(Slot::After),
            },
        }

        let mut documents: Vec<_> = header.children.iter().chain([&operation]).collect();
        for part in [&header, &operation] {
            part.visit(&mut |element| documents.extend(element.children.iter().filter(|_| element.escapes)));
        }
        documents.into_iter().try_for_each(|root| self.check_against_schema(root))?;

        let signed_id = match form.covers {
            Covers::Element => Some(identify(operation.descendant(path).ok_or_else(unwritten)?, values)),
            Covers::Body | Covers::Document => None,
        };
        Ok(Message { contract: self, header, operation, signed: spec.signed.as_ref(), signed_id })
    }

    fn filled<'c>(
        &self,
        spec: &'c OperationSpec,
        fields: &'c Fields,
        values: &Values,
    ) -> Result<Element<'c>, Flaw<'c>> {
        let mut root = Element::new(&spec.element, None);
        for field in fields {
            let texts = self.texts(field.get_ref(), values).map_err(|problem| Flaw { problem, field: Some(field) })?;
            texts.into_iter().enumerate().for_each(|(nth, text)| root.put(0, field, nth, text));
        }
        Ok(root)
    }

    fn check_against_schema<'c>(&'c self, root: &Element<'c>) -> Result<(), Flaw<'c>> {
        let mut unknown = Vec::new();
        root.visit(&mut |element| {
            let (namespace, local) = self.resolve(element.name);
            unknown.extend((!self.validators.has(namespace)).then_some(local));
        });
        let errors = |pen: &Pen| self.validators.errors(&pen.out, &unknown);
        // A schema may require the signature in its place, or know nothing of it.
        let is_in_element = !matches!(self.spec.signature.place, Place::Header | Place::Body);
        let mut signatures = [Some(""), is_in_element.then_some(signature::SHAPE.as_str())].into_iter().flatten();
        if signatures.clone().any(|signature| errors(&Pen::new(self, signature).write([root])).is_empty()) {
            return Ok(());
        }
        let spread = |signature| {
            let mut pen = Pen::new(self, signature);
            pen.lines = Some(vec![None]);
            let pen = pen.write([root]);
            (errors(&pen), pen.lines.unwrap_or_default())
        };
        let (errors, lines) =
            signatures.by_ref().map(spread).min_by_key(|(errors, _)| errors.len()).unwrap_or_default();
        Err(flaw(&errors, &lines))
    }

    fn texts(&self, field: &FieldSpec, values: &Values) -> Result<Vec<String>> {
        let given = match self.derived(field) {
            Some(derived) => match values.get(&derived.source().to_string()).map(|source| derived.of(source)) {
                Some(None) if derived.is_alternative() => return Ok(field.otherwise.iter().cloned().collect()),
                part => part.flatten(),
            },
            None => field.constant.as_ref().or_else(|| values.get(field.value.as_ref()?)).map(String::as_str),
        };
        match given {
            Some(list) if field.path.repeated.is_some() => list.lines().map(|item| self.text(field, item)).collect(),
            Some(value) => Ok(vec![self.text(field, value)?]),
            None if field.optional => Ok(field.otherwise.iter().cloned().collect()),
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
}

/// The element's own `Id`, or else one that is added to it.
fn identify(element: &mut Element, values: &Values) -> String {
    match element.attributes.iter().find(|(name, _)| name.local().eq_ignore_ascii_case("id")) {
        Some((_, id)) => id.clone(),
        None => {
            element.added_id.insert(format!("ID{}", values.get(value::REQUEST_ID).map_or("", String::as_str))).clone()
        }
    }
}

/// `lines` has the field behind each line of the document.
fn flaw<'c>(errors: &[ValidationError], lines: &[Option<Field<'c>>]) -> Flaw<'c> {
    // A misnamed element is reported twice: as missing from its parent, and as itself. The second names the field.
    let culprit = errors.iter().find(|error| !error.message.contains(", found 0")).or(errors.first());
    let messages: Vec<_> = errors.iter().take(3).map(|error| error.message.as_str()).collect();
    Flaw {
        problem: Code::SchemaViolation.because(messages.join("; ")),
        field: culprit.and_then(|error| *lines.get(error.line?.checked_sub(1)?)?),
    }
}
