//! `ivce contract check`: tries a contract on sample values, with no back office.

use std::{collections::BTreeMap, fs, path::Path};

use domain::{Delivery, Derived, Field, Operation, Result, UFS, Values, value};
use serde::Serialize;
use toml::Spanned;

use super::{
    Contract, FieldSpec, OperationSpec, fault,
    outline::{QName, Schemas},
};
use crate::writer::Flaw;

const CPF: &str = "52998224725";

#[derive(Debug, Default, Serialize)]
pub struct Report {
    pub name: String,
    /// A valid sample of each operation's element.
    pub requests: BTreeMap<String, String>,
    /// And of its SOAP header, where it has one.
    pub headers: BTreeMap<String, String>,
    /// How each sample reply was understood, by file name.
    pub replies: BTreeMap<String, ReplyReport>,
    /// What is valid, and may not be what was meant.
    pub notes: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct ReplyReport {
    pub class: &'static str,
    pub values: Values,
}

impl Contract {
    /// Validates samples of each operation, and reads each `replies/OPERATION*.xml` of `folder`.
    pub fn check(&self, folder: &Path) -> Result<Report> {
        let schemas = Schemas::parse(&self.files)?;
        let mut report = Report { name: self.spec.name.clone(), ..Report::default() };
        for (name, operation) in &self.spec.operations {
            let spec = operation.get_ref();
            if self.has_blank(spec) {
                report.notes.push(format!("{name}: not checked, since it is unused and still has a `?`"));
                continue;
            }
            let sample = self.sample(spec);
            let message = self.message(spec, &sample).map_err(|flaw| self.located(operation, &flaw, ""))?;
            report.requests.insert(name.clone(), message.element(""));
            report.headers.extend(Some(message.header()).filter(|it| !it.is_empty()).map(|it| (name.clone(), it)));
            for field in self.written(spec) {
                self.check_values_of(field, operation, &sample, &schemas)?;
            }
            report.notes.extend(self.barest_flaw(spec, sample).map(|what| format!("{name}: {what}")));
        }
        if report.requests.is_empty() {
            return Err(self.fault_at(0, "no operation could be checked; replace each `?`"));
        }
        report.notes.extend(self.gap());
        for path in fs::read_dir(folder.join("replies")).into_iter().flatten().flatten().map(|entry| entry.path()) {
            let file = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            let reply = self.read_sample(&file, &path).map_err(|what| fault(&format!("replies/{file}"), 1, what))?;
            report.replies.insert(file, reply);
        }
        Ok(report)
    }

    fn located(&self, operation: &Spanned<OperationSpec>, flaw: &Flaw, lead: &str) -> domain::Problem {
        let span = flaw.field.map_or(operation.span(), |field| field.span());
        self.fault_at(span.start, format!("{lead}{}", flaw.describe()))
    }

    /// Tries the field with every text that a form can give it, where those can be listed.
    fn check_values_of(
        &self,
        field: &Spanned<FieldSpec>,
        operation: &Spanned<OperationSpec>,
        sample: &Values,
        schemas: &Schemas,
    ) -> Result<()> {
        let (at, field) = (field.span().start, field.get_ref());
        let Some(source) = self.source(field) else { return Ok(()) };
        let map = self.map(field);
        let texts: Vec<&str> = match (self.derived(field), source.parse()) {
            (Some(Derived::Marca | Derived::Modelo), _) if map.is_some() => {
                return Err(self.fault_at(at, "the form takes any make and model, so no map can have them all"));
            }
            (_, Ok(Field::Uf)) => UFS.into(),
            (Some(_), Ok(Field::ProprietarioDocumento)) => vec![CPF],
            _ if source == value::APPROVED => vec!["true", "false"],
            // The form offers only these.
            (None, Ok(_)) if map.is_some() => map.into_iter().flat_map(BTreeMap::keys).map(String::as_str).collect(),
            _ if self.spec.extras.contains_key(&source) && map.is_some() => {
                map.into_iter().flat_map(BTreeMap::keys).map(String::as_str).collect()
            }
            _ if map.is_some() && source == value::REASON => {
                return Err(self.fault_at(at, "a reason is typed freely, so no map can have it; use a `constant`"));
            }
            _ if map.is_none() && self.is_typed(&source) && self.is_enumerated(field, operation.get_ref(), schemas) => {
                return Err(self.fault_at(at, "the schema lists this field's texts, and the form takes any; add a map"));
            }
            _ => Vec::new(),
        };
        texts.into_iter().try_for_each(|text| {
            let mut values = sample.clone();
            values.insert(source.clone(), text.to_owned());
            let lead = format!("the form can give `{text}` for `{source}`: ");
            self.message(operation.get_ref(), &values).map(drop).map_err(|flaw| self.located(operation, &flaw, &lead))
        })
    }

    /// Whether a person fills it in for each request.
    fn is_typed(&self, name: &str) -> bool {
        let is_extra = self.spec.extras.get(name).is_some_and(|extra| extra.per == super::Per::Vehicle);
        is_extra || name == value::REASON || name.parse::<Field>().is_ok()
    }

    fn is_enumerated(&self, field: &FieldSpec, spec: &OperationSpec, schemas: &Schemas) -> bool {
        let steps = [&spec.element].into_iter().chain(&field.path.elements).chain(&field.path.attribute);
        let steps: Vec<QName> = steps
            .map(|name| self.resolve(name))
            .map(|(namespace, local)| (namespace.unwrap_or_default().to_owned(), local.to_owned()))
            .collect();
        // A header, or a payload under a wildcard, starts at a global element of its own.
        (0..steps.len()).any(|start| {
            let outline = schemas.outline(&steps[start]);
            let found = outline.as_ref().and_then(|outline| outline.find(&steps[start + 1..]));
            found.and_then(|part| part.text.as_ref()).is_some_and(|text| !text.choices.is_empty())
        })
    }

    /// What the schema says against a form with nothing optional filled in.
    fn barest_flaw(&self, spec: &OperationSpec, mut values: Values) -> Option<String> {
        let fields = || self.written(spec).map(Spanned::get_ref);
        let is_optional =
            |name: &str| fields().all(|field| field.optional || self.source(field).as_deref() != Some(name));
        values.retain(|name, _| !(self.is_typed(name) && is_optional(name)) || name == "placa");
        let flaw = self.message(spec, &values).err()?;
        Some(format!("a field marked `optional` is required by the schema: {}", flaw.describe()))
    }

    /// What keeps a station from doing its job under this contract.
    fn gap(&self) -> Option<String> {
        let grants = [Some(Operation::Initialise.name()), Operation::Initialise.poll()];
        let mut grants = grants.into_iter().flatten().filter_map(|name| self.operation(name).ok());
        let gap = match self.check_is_whole() {
            Err(_) => "a station needs both inicializaIvceTag and vinculaIVCe",
            Ok(()) if !grants.any(|spec| spec.replies(value::IDENTIFIER)) => {
                "no reply has the value `identifier`, so no tag can become ready"
            }
            Ok(()) => return None,
        };
        Some(gap.to_owned())
    }

    fn read_sample(&self, file: &str, path: &Path) -> Result<ReplyReport, String> {
        let operation =
            self.spec.operations.keys().filter(|name| file.starts_with(*name)).max_by_key(|name| name.len());
        let operation = operation.ok_or("the file's name must begin with an operation's")?;
        let body = fs::read(path).map_err(|error| error.to_string())?;
        match self.reread(operation, body) {
            Delivery::Answered(reply) => Ok(ReplyReport { class: (&reply.verdict).into(), values: reply.values }),
            Delivery::NotSent(problem) | Delivery::Unknown { problem, .. } => Err(problem.to_string()),
        }
    }
}
