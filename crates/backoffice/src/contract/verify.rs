//! The rules of `contract.toml` that its syntax cannot express.

use domain::{Field, Operation, Result, value};
use toml::Spanned;

use super::{Class, Contract, Covers, FieldSpec, Name, OperationSpec, Place, STATUS, samples::NO_TRIAL, spec::BLANK};

const FILL_IN: &str = "replace the `?`";

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Written,
    Read,
}

impl Contract {
    pub(super) fn verify(&self) -> Result<()> {
        for (name, operation) in &self.spec.operations {
            let spec = operation.get_ref();
            if spec.unused && self.has_blank(spec) {
                continue;
            }
            self.verify_fields(self.written(spec), Side::Written)?;
            self.verify_fields(&spec.reply, Side::Read)?;
            let verdict = self.verify_wire(spec).and_then(|()| self.verify_role(name, spec));
            verdict.map_err(|what| self.fault_at(operation.span().start, what))?;
        }
        self.verify_fields(&self.spec.faults, Side::Read)?;
        if let Some(stray) =
            self.spec.faults.iter().find(|it| ![value::RESULT, value::MESSAGE].iter().any(|name| it.get_ref().is(name)))
        {
            return Err(self.fault_at(stray.span().start, "a fault has only the values `result` and `message`"));
        }
        let is_blank = |(code, known): &(&String, &Spanned<super::ResultSpec>)| {
            *code == BLANK || known.get_ref().class == Class::Blank
        };
        if let Some((_, blank)) = self.spec.results.iter().chain(&self.spec.statuses).find(is_blank) {
            return Err(self.fault_at(blank.span().start, FILL_IN));
        }
        if let Some(name) = self.spec.extras.keys().find(|name| is_built_in(name)) {
            return Err(self.fault_at(0, format!("the extra `{name}` has the name of a console value")));
        }
        if let Some(id) =
            self.spec.signature.id.as_ref().filter(|id| ![value::CLIENT_ID, value::REQUEST_ID].contains(&id.as_str()))
        {
            return Err(self.fault_at(0, format!("the signature's `id` is `client_id` or `request_id`, not `{id}`")));
        }
        match self.spec.trial.as_deref() {
            Some(trial) if trial != NO_TRIAL && !self.reads().any(|read| read == trial) => {
                Err(self.fault_at(0, format!("the trial `{trial}` is not a read of this contract")))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn has_blank(&self, spec: &OperationSpec) -> bool {
        let has_blank_key =
            |field: &FieldSpec| self.map(field).is_some_and(|map| map.keys().any(|key| key.starts_with(BLANK)));
        self.written(spec)
            .chain(&spec.reply)
            .map(Spanned::get_ref)
            .any(|field| field.has_blank() || has_blank_key(field))
    }

    /// What any operation needs, to be written and read.
    fn verify_wire(&self, spec: &OperationSpec) -> Result<(), String> {
        let form = &self.spec.signature;
        let signed = spec.signed.iter().flat_map(|path| &path.elements);
        [&spec.element, &spec.reply_element()].into_iter().chain(signed).try_for_each(|name| self.verify_name(name))?;
        let is_escaped = spec.signed.as_ref().is_some_and(|path| path.escapes.is_some());
        let stays_in_payload = matches!(form.place, Place::Inside | Place::Beside) && form.covers != Covers::Body;
        if !self.validators.has(self.resolve(&spec.element).0) {
            Err(format!("no file in `schemas` has the namespace of `{}`", spec.element.as_str()))
        } else if spec.action.contains(|c: char| c.is_control() || c == '"') {
            Err("the action must be a URI".to_owned())
        } else if self.header(spec).iter().any(|field| field.get_ref().path.elements.is_empty()) {
            Err("a header's path starts with the header's own element".to_owned())
        } else if is_escaped && !stays_in_payload {
            Err("an escaped payload is signed `inside` or `beside`, over an `element` or the `document`".to_owned())
        } else {
            Ok(())
        }
    }

    /// What an operation needs, for the part that the console gives it.
    fn verify_role(&self, name: &str, spec: &OperationSpec) -> Result<(), String> {
        let has = |name: &str| self.operation(name).is_ok();
        let change = Operation::all().find(|operation| operation.name() == name);
        let is_poll = Operation::all().any(|operation| operation.poll() == Some(name));
        let missing_poll = change.and_then(Operation::poll).filter(|poll| spec.replies(value::TOKEN) && !has(poll));
        if spec.unused {
            Ok(())
        } else if change.is_none() && !is_poll && !spec.is_query {
            Err(format!("`{name}` is neither an operation of the manual nor the `doubt.query` of one, nor `unused`"))
        } else if !spec.replies(value::RESULT) {
            Err("no reply field has the value `result`".to_owned())
        } else if self.status_field(spec).is_some() && self.spec.statuses.is_empty() {
            Err("the reply has a `status`, so [statuses] is needed".to_owned())
        } else if let Some(poll) = missing_poll {
            Err(format!("the reply has a token, so the operation `{poll}` is needed"))
        } else if let Some(query) = spec.doubt.query.as_ref().filter(|query| !has(query)) {
            Err(format!("the query `{query}` is not in [operations]"))
        } else if Operation::all().any(|other| !other.is_read() && spec.doubt.query.as_deref() == Some(other.name())) {
            Err("a query is repeated freely, so it cannot be an operation that changes something".to_owned())
        } else if let Some(proof) = spec.doubt.proof.iter().find(|proof| !spec.replies(proof)) {
            Err(format!("the proof `{proof}` is not a value of the reply"))
        } else if spec.is_query && !spec.sends(value::REQUEST_ID) && spec.doubt.proof.is_empty() {
            Err("a query must ask by `request_id`, or list in `doubt.proof` what its answer must repeat".to_owned())
        } else {
            Ok(())
        }
    }

    fn verify_fields<'c>(&self, fields: impl IntoIterator<Item = &'c Spanned<FieldSpec>>, side: Side) -> Result<()> {
        fields.into_iter().try_for_each(|field| {
            self.verify_field(field.get_ref(), side).map_err(|what| self.fault_at(field.span().start, what))
        })
    }

    fn verify_field(&self, field: &FieldSpec, side: Side) -> Result<(), String> {
        if field.has_blank() {
            return Err(FILL_IN.to_owned());
        }
        field.path.elements.iter().chain(&field.path.attribute).try_for_each(|name| self.verify_name(name))?;
        let name = match (&field.value, &field.constant, side) {
            (Some(name), None, _) => name.as_str(),
            (None, Some(_), Side::Written) => return Ok(()),
            (.., Side::Read) => return Err("a reply field needs a `value`".to_owned()),
            (.., Side::Written) => return Err("a request field needs either a `value` or a `constant`".to_owned()),
        };
        let suits_side = if side == Side::Read { name == STATUS } else { self.derived(field).is_some() };
        if !is_built_in(name) && !self.spec.extras.contains_key(name) && !suits_side {
            Err(format!("`{name}` is not a console value; correct it, or declare it in [extras]"))
        } else if [value::TIDS, value::EPS].contains(&name) != field.path.repeated.is_some() {
            Err("the lists `tids` and `eps`, and only they, need a `*` after the element that repeats".to_owned())
        } else if field.map.is_some() && self.map(field).is_none() {
            Err("that map is not in [maps]".to_owned())
        } else if self.map(field).is_some_and(|map| map.keys().any(|key| key.starts_with(BLANK))) {
            Err(format!("{FILL_IN} in its map"))
        } else if side == Side::Read && field.format.as_ref().is_some_and(|format| !format.reads_replies()) {
            Err("a reply field takes only the formats hex, base64 and number".to_owned())
        } else {
            Ok(())
        }
    }

    fn verify_name(&self, name: &Name) -> Result<(), String> {
        match name.prefix() {
            _ if name.as_str() == BLANK => Err(FILL_IN.to_owned()),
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
