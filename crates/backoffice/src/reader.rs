//! The one reader: an HTTP response to what it proves about a request. Whatever is not understood proves nothing.

use std::collections::BTreeMap;

use base64::{Engine, prelude::BASE64_STANDARD};
use domain::{Code, Context, Delivery, Field, Placa, Problem, Reply, Result, Values, Verdict, fold, value};
use encoding_rs::{Encoding, UTF_8};
use quick_xml::events::Event;
use toml::Spanned;
use uppsala::{Document, NodeId};

use crate::{
    Contract, Response,
    contract::{Class, FieldSpec, OperationSpec, ResultSpec, STATUS, Soap},
    xml,
};

/// Longest value taken from a reply. Values go into the journal and onto screens.
const MAX_VALUE_BYTES: usize = 4096;

const XOP: &str = "http://www.w3.org/2004/08/xop/include";

/// XML bytes as text, in the encoding that HTTP or the XML declaration states.
pub fn decode(bytes: &[u8], charset: Option<&str>) -> String {
    // PHP often sends a blank line before the declaration.
    let bytes = bytes.trim_ascii_start();
    let declared = || match quick_xml::Reader::from_reader(bytes).read_event() {
        // .NET declares UTF-16 whatever it writes, and a declaration that can be read like this is not in UTF-16.
        Ok(Event::Decl(declaration)) => declaration.encoder().map(Encoding::output_encoding),
        _ => None,
    };
    let stated = charset.and_then(|label| Encoding::for_label(label.as_bytes())).or_else(declared);
    stated.unwrap_or(UTF_8).decode(bytes).0.into_owned()
}

/// One response, parsed.
pub(crate) struct Reading<'r> {
    pub contract: &'r Contract,
    pub document: &'r Document<'r>,
    pub response: &'r Response,
}

impl Reading<'_> {
    /// `start` is the element that the first `depth` steps of the field's path lead to.
    pub fn value(&self, start: NodeId, depth: usize, field: &FieldSpec) -> Result<Option<String>> {
        let Self { contract, document, .. } = *self;
        let mut node = start;
        for (depth, name) in field.path.elements.iter().enumerate().skip(depth) {
            if let Some(payload) = self.escaped_payload(node) {
                let inner = xml::parse(&payload).context(Code::ReplyMalformed)?;
                return Reading { document: &inner, ..*self }.value(inner.root(), depth, field);
            }
            let (namespace, local) = contract.resolve(name);
            let mut found = xml::children(document, node, namespace, local);
            if field.path.repeated == Some(depth) {
                let items = found.map(|item| {
                    let text = self.value(item, depth + 1, field)?.filter(|text| !text.contains('\n'));
                    text.ok_or_else(|| malformed(field, "has an item that is empty or of several lines"))
                });
                return Ok(Some(items.collect::<Result<Vec<_>>>()?.join("\n")).filter(|list| !list.is_empty()));
            }
            match (found.next(), found.next()) {
                (None, _) => return Ok(None),
                // Nothing is decided by a message, so the first of several will do.
                (_, Some(_)) if !field.is(value::MESSAGE) => return Err(malformed(field, "appears more than once")),
                (Some(first), _) => node = first,
            }
        }
        let text = match field.path.attribute.as_ref().map(|name| contract.resolve(name)) {
            Some((namespace, local)) => {
                document.get_attribute_exact(node, namespace, local).unwrap_or_default().to_owned()
            }
            None => self.text(node)?,
        };
        self.converted(text.trim(), field)
    }

    /// The text of an element that holds a document in place of children.
    fn escaped_payload(&self, node: NodeId) -> Option<String> {
        if xml::elements(self.document, node).next().is_some() {
            return None;
        }
        let text = self.document.text_content_deep(node);
        Some(text.trim_start_matches('\u{FEFF}').trim().to_owned()).filter(|text| text.starts_with('<'))
    }

    /// MTOM moves an element's bytes to another part of the reply, and XOP defines its text as their Base64.
    fn text(&self, node: NodeId) -> Result<String> {
        let Some(include) = xml::children(self.document, node, Some(XOP), "Include").next() else {
            return Ok(self.document.text_content_deep(node));
        };
        let link = self.document.get_attribute(include, "href").unwrap_or_default().trim_start_matches("cid:");
        let id = percent_encoding::percent_decode_str(link).decode_utf8_lossy();
        let part = self.response.parts.iter().find(|part| part.id == id);
        Ok(BASE64_STANDARD.encode(&part.ok_or_else(|| Code::ReplyMalformed.because("a part is missing"))?.bytes))
    }

    fn converted(&self, text: &str, field: &FieldSpec) -> Result<Option<String>> {
        let mapped = self.contract.map(field).and_then(|map| map.iter().find(|(_, code)| *code == text));
        // A server whose ids are numbers sends zero for one that it does not have.
        let is_id = [value::IDENTIFIER, value::TAG_DATA, value::TID, value::TOKEN].iter().any(|name| field.is(name));
        match &field.format {
            _ if text.is_empty() || (is_id && text.bytes().all(|byte| byte == b'0')) => Ok(None),
            _ if field.is(value::MESSAGE) => Ok(Some(shortened(text))),
            _ if text.len() > MAX_VALUE_BYTES => Err(malformed(field, "is too long")),
            Some(format) => format.read(text).map(Some).ok_or_else(|| malformed(field, "is not in its format")),
            None => Ok(Some(mapped.map_or(text, |(value, _)| value).to_owned())),
        }
    }
}

fn malformed(field: &FieldSpec, what: &str) -> Problem {
    Code::ReplyMalformed.because(format!("{} {what}", field.value.as_deref().unwrap_or_default()))
}

/// The first element in the Body, of either version: a server answers a wrong version in its own.
fn content(document: &Document) -> Option<(Soap, NodeId)> {
    let envelope = document.document_element()?;
    let is_its = |soap: &Soap| xml::name(document, envelope) == (Some(soap.namespace()), "Envelope");
    let soap = [Soap::V11, Soap::V12].into_iter().find(is_its)?;
    let body = xml::children(document, envelope, Some(soap.namespace()), "Body").next()?;
    Some((soap, xml::elements(document, body).next()?))
}

impl Contract {
    /// `sent` holds the request's values, which the reply must not contradict.
    pub(crate) fn interpret(&self, operation: &str, sent: &Values, response: Response) -> Delivery {
        if let Some(problem) = response.stopped_at_the_door() {
            return Delivery::NotSent(problem);
        }
        let read = self.operation(operation).and_then(|spec| self.read(spec, sent, &response));
        let outcome = read.or_else(|problem| by_status(problem, &response).map(|verdict| (verdict, Values::new())));
        let Response { body: bytes, retry_after, .. } = response;
        match outcome {
            Ok((verdict, values)) => Delivery::Answered(Reply { verdict, values, bytes, retry_after }),
            Err(problem) => Delivery::Unknown { problem, bytes, retry_after },
        }
    }

    /// What a stored reply says, read as if it had come with HTTP 200.
    pub fn reread(&self, operation: &str, body: Vec<u8>) -> Delivery {
        self.interpret(operation, &Values::new(), Response { status: 200, body, ..Response::default() })
    }

    fn read(&self, spec: &OperationSpec, sent: &Values, response: &Response) -> Result<(Verdict, Values)> {
        let text = response.text();
        let document = xml::parse(&text).context(match () {
            () if text.trim().is_empty() => Code::ReplyEmpty,
            () if response.is_web_page() => Code::ReplyWebPage,
            () => Code::ReplyMalformed,
        })?;
        let not_soap = || if response.is_web_page() { Code::ReplyWebPage } else { Code::ReplyNotSoap };
        let (soap, content) = content(&document).ok_or_else(not_soap)?;
        let reading = Reading { contract: self, document: &document, response };
        let found = xml::name(&document, content);
        if found == (Some(soap.namespace()), "Fault") {
            return Ok((reading.fault(content)?, Values::new()));
        }
        if found != self.resolve(&spec.reply_element()) {
            return Err(Code::ReplyForAnother.because(format!("the reply is a {}", found.1)));
        }
        let mut values = Values::new();
        for field in spec.reply.iter().map(Spanned::get_ref) {
            values.extend(field.value.clone().zip(reading.value(content, 0, field)?));
        }
        let verdict = self.verdict(spec, sent, &mut values)?;
        if matches!(verdict, Verdict::Done | Verdict::Pending) && !(200..300).contains(&response.status) {
            return Err(Code::HttpStatus.with("status", response.status));
        }
        Ok((verdict, values))
    }

    /// The code that decides: the result or, where that is good, the status.
    fn deciding_code(
        &self,
        spec: &OperationSpec,
        values: &mut Values,
        said: Option<&String>,
    ) -> Result<(String, &ResultSpec)> {
        fn look_up<'c>(
            table: &'c BTreeMap<String, Spanned<ResultSpec>>,
            code: String,
            said: Option<&String>,
        ) -> Result<(String, &'c ResultSpec)> {
            match table.get(&code) {
                Some(known) => Ok((code, known.get_ref())),
                None => Err(Problem { detail: said.cloned(), ..Code::ResultUnknown.with("result", shortened(&code)) }),
            }
        }
        let result = look_up(&self.spec.results, values.remove(value::RESULT).ok_or(Code::ReplyIncomplete)?, said)?;
        let Some(field) = self.status_field(spec) else { return Ok(result) };
        let status = match values.remove(STATUS) {
            _ if !matches!(result.1.class, Class::Done | Class::Pending) => return Ok(result),
            Some(status) => look_up(&self.spec.statuses, status, said)?,
            None if field.optional || result.1.class == Class::Pending => return Ok(result),
            None => return Err(Code::ReplyIncomplete.because("it has no status")),
        };
        Ok(if status.1.class == Class::Done { result } else { status })
    }

    /// Takes the result and its message out of `values`.
    fn verdict(&self, spec: &OperationSpec, sent: &Values, values: &mut Values) -> Result<Verdict> {
        let said = values.remove(value::MESSAGE);
        let (result, known) = self.deciding_code(spec, values, said.as_ref())?;

        let is_number =
            |name: &str| spec.reply.iter().map(Spanned::get_ref).any(|field| field.is(name) && field.is_number());
        let agrees = |name: &str| Some(same(name, sent.get(name)?, values.get(name)?, is_number(name)));
        let names_subject = |name: &&String| {
            [value::REQUEST_ID, value::IDENTIFIER, value::SALE, value::ORDER, "placa", "renavam", "chassi"]
                .contains(&name.as_str())
                || (*name == value::TOKEN && spec.sends(name))
        };
        // A refusal may well name the other vehicle that has the tag. A success may not.
        let contradicted = matches!(known.class, Class::Done | Class::Pending)
            && values.keys().filter(names_subject).any(|name| agrees(name) == Some(false));
        if contradicted || agrees(value::TID) == Some(false) {
            return Err(Code::ReplyForAnother.into());
        }
        let proof = &spec.doubt.proof;
        let proven = !proof.is_empty() && proof.iter().all(|name| agrees(name) == Some(true));
        if known.class == Class::Done && spec.is_query && !proof.is_empty() && !proven {
            return Err(Code::ReplyIncomplete.because("the query's answer does not name this request"));
        }
        let class = if known.class == Class::AlreadyDone && proven { Class::Done } else { known.class };
        Ok(classify(class, &result, known.message.as_deref(), said))
    }
}

/// What HTTP's own status proves of a response that the contract does not explain.
fn by_status(problem: Problem, response: &Response) -> Result<Verdict> {
    let status = response.status;
    let is_soap =
        !matches!(problem.code, Code::ReplyEmpty | Code::ReplyWebPage | Code::ReplyMalformed | Code::ReplyNotSoap);
    // A SOAP reply under any other status shows that the service had the request.
    let turned_away = response.turned_away().filter(|_| !is_soap || matches!(status, 401 | 403));
    match (turned_away, status) {
        (Some(cause), _) => Ok(Verdict::TurnedAway(cause)),
        (_, 408 | 429) => Ok(Verdict::TryLater(Code::HttpStatus.with("status", status))),
        (_, 200..300) => Err(problem),
        _ if problem.code == Code::ServerFault => Err(problem),
        (_, 300..400) => Err(Code::ReplyRedirect.with("status", status)),
        _ => Err(Code::HttpStatus.with("status", status)),
    }
}

/// `meaning` is the contract's words for the result, and `said` the server's own.
pub(crate) fn classify(class: Class, result: &str, meaning: Option<&str>, said: Option<String>) -> Verdict {
    let reason = |code: Code| Problem {
        detail: said.clone(),
        ..code.with("result", result).with("reason", meaning.or(said.as_deref()).unwrap_or_default())
    };
    match class {
        Class::Done => Verdict::Done,
        Class::Pending => Verdict::Pending,
        Class::TryLater => Verdict::TryLater(reason(Code::BackofficeBusy)),
        // No contract with a blank is loaded.
        Class::Refused | Class::AlreadyDone | Class::Blank => Verdict::Refused(reason(Code::BackofficeRefused)),
        Class::UnknownClient => Verdict::TurnedAway(reason(Code::ClientUnknown)),
        Class::NotFound => Verdict::NotFound(reason(Code::BackofficeRefused)),
    }
}

fn same(name: &str, ours: &str, theirs: &str, is_number: bool) -> bool {
    let plate = |text: &str| text.parse::<Placa>().map(|placa| placa.key()).ok();
    match name.parse() {
        Ok(Field::Placa) => plate(ours) == plate(theirs),
        // A server that keeps a number drops its leading zeros.
        field if is_number || field == Ok(Field::Renavam) => {
            ours.trim_start_matches('0') == theirs.trim_start_matches('0')
        }
        _ => fold(ours) == fold(theirs),
    }
}

pub(crate) fn shortened(text: &str) -> String {
    text.chars().take(300).map(|c| if c.is_control() { ' ' } else { c }).collect()
}
