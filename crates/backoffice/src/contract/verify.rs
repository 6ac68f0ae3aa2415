//! The rules of `contract.toml` that its syntax cannot express.

use domain::{Field, Operation, Result, value};

use super::{Contract, FieldSpec, Name, OperationSpec};

impl Contract {
    pub(super) fn verify(&self) -> Result<()> {
        for (name, operation) in &self.spec.operations {
            let spec = operation.get_ref();
            self.verify_operation(name, spec).map_err(|what| self.fault_at(operation.span().start, what))?;
            let request = spec.request.iter().map(|field| (field, false));
            for (field, in_reply) in request.chain(spec.reply.iter().map(|field| (field, true))) {
                self.verify_field(field.get_ref(), in_reply).map_err(|what| self.fault_at(field.span().start, what))?;
            }
        }
        if let Some(name) = self.spec.extras.keys().find(|name| is_built_in(name)) {
            return Err(self.fault_at(0, format!("the extra `{name}` has the name of a console value")));
        }
        [Operation::Initialise, Operation::Bind]
            .iter()
            .try_for_each(|operation| self.operation(operation.name()).map(drop))
    }

    fn verify_operation(&self, name: &str, spec: &OperationSpec) -> Result<(), String> {
        let has = |name: &str| self.spec.operations.contains_key(name);
        let replies = |name: &str| spec.reply.iter().any(|field| field.get_ref().value.as_deref() == Some(name));
        let change = Operation::all().find(|operation| operation.name() == name);
        let is_poll = Operation::all().any(|operation| operation.poll() == Some(name));
        let sends = |name: &str| spec.request.iter().any(|field| field.get_ref().value.as_deref() == Some(name));
        let missing_poll = change.and_then(Operation::poll).filter(|poll| replies(value::TOKEN) && !has(poll));
        self.verify_name(&spec.element)?;
        self.verify_name(&spec.reply_element())?;
        if change.is_none() && !is_poll && !spec.is_query {
            Err(format!("`{name}` is neither an operation of the manual nor the `doubt.query` of one"))
        } else if !self.validators.contains_key(self.resolve(&spec.element).0.unwrap_or_default()) {
            Err(format!("no file in `schemas` has the namespace of `{}`", spec.element.as_str()))
        } else if !replies(value::RESULT) {
            Err("no reply field has the value `result`".to_owned())
        } else if let Some(poll) = missing_poll {
            Err(format!("the reply has a token, so the operation `{poll}` is needed"))
        } else if let Some(query) = spec.doubt.query.as_ref().filter(|query| !has(query)) {
            Err(format!("the query `{query}` is not in [operations]"))
        } else if Operation::all().any(|other| !other.is_read() && spec.doubt.query.as_deref() == Some(other.name())) {
            Err("a query is repeated freely, so it cannot be an operation that changes something".to_owned())
        } else if let Some(proof) = spec.doubt.proof.iter().find(|proof| !replies(proof)) {
            Err(format!("the proof `{proof}` is not a value of the reply"))
        } else if spec.is_query && !sends(value::REQUEST_ID) && spec.doubt.proof.is_empty() {
            Err("a query must ask by `request_id`, or list in `doubt.proof` what its answer must repeat".to_owned())
        } else if !spec.action.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'"') {
            Err("the action must be a URI".to_owned())
        } else {
            Ok(())
        }
    }

    fn verify_field(&self, field: &FieldSpec, in_reply: bool) -> Result<(), String> {
        field.path.elements.iter().chain(&field.path.attribute).try_for_each(|name| self.verify_name(name))?;
        match (&field.value, &field.constant) {
            (Some(name), None) if !is_built_in(name) && !self.spec.extras.contains_key(name) => {
                Err(format!("`{name}` is not a console value; correct it, or declare it in [extras]"))
            }
            (Some(name), None)
                if [value::TIDS, value::EPS].contains(&name.as_str()) != field.path.repeated.is_some() =>
            {
                Err("the lists `tids` and `eps`, and only they, need a `*` after the element that repeats".to_owned())
            }
            (Some(_), None) if field.map.is_some() && self.map(field).is_none() => {
                Err("that map is not in [maps]".to_owned())
            }
            (Some(_), None) if in_reply && field.format.as_ref().is_some_and(|format| !format.reads_replies()) => {
                Err("a reply field takes only the formats hex and base64".to_owned())
            }
            (Some(_), None) => Ok(()),
            (None, Some(_)) if !in_reply => Ok(()),
            _ if in_reply => Err("a reply field needs a `value`".to_owned()),
            _ => Err("a request field needs either a `value` or a `constant`".to_owned()),
        }
    }

    fn verify_name(&self, name: &Name) -> Result<(), String> {
        match name.prefix() {
            Some(prefix) if !self.spec.namespaces.contains_key(prefix) => {
                Err(format!("the prefix `{prefix}` is not in [namespaces]"))
            }
            _ => Ok(()),
        }
    }
}

fn is_built_in(name: &str) -> bool {
    value::ALL.contains(&name) || name.parse::<Field>().is_ok()
}
