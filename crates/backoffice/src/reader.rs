//! The one reader: an HTTP response to what it proves about a request. Whatever is not understood proves nothing.

use domain::{Code, Context, Delivery, Field, Placa, Problem, Reply, Result, Values, Verdict, fold, value};
use encoding_rs::{Encoding, UTF_8};
use quick_xml::events::Event;
use uppsala::{Document, NodeId};

use crate::{
    Contract, Response,
    contract::{Class, FieldSpec, OperationSpec},
    xml,
};

/// Longest value taken from a reply. Values go into the journal and onto screens.
const MAX_VALUE_BYTES: usize = 4096;

/// WS-Security's faults, all raised before the Body is processed.
const SECURITY_FAULTS: [&str; 5] =
    ["FailedAuthentication", "FailedCheck", "InvalidSecurity", "InvalidSecurityToken", "SecurityTokenUnavailable"];

/// XML bytes as text, in the encoding that HTTP or the XML declaration states.
pub fn decode(bytes: &[u8], charset: Option<&str>) -> String {
    let declared = || match quick_xml::Reader::from_reader(bytes).read_event() {
        Ok(Event::Decl(declaration)) => declaration.encoder(),
        _ => None,
    };
    let stated = charset.and_then(|label| Encoding::for_label(label.as_bytes())).or_else(declared);
    stated.unwrap_or(UTF_8).decode(bytes).0.into_owned()
}

impl Contract {
    /// `sent` holds the request's values, which the reply must not contradict.
    pub(crate) fn interpret(&self, operation: &str, sent: &Values, response: Response) -> Delivery {
        if let Some(problem) = response.stopped_at_the_door() {
            return Delivery::NotSent(problem);
        }
        let read = self.operation(operation).and_then(|spec| self.read(spec, sent, &response));
        let Response { status, body: bytes, retry_after, .. } = response;
        let http = || Code::HttpStatus.with("status", status);
        let (verdict, values) = match (read, status) {
            (Ok(read), _) => read,
            // HTTP itself defines these as "not carried out".
            (Err(_), 401 | 403) => (Verdict::UnknownClient(Code::AccessDenied.with("status", status)), Values::new()),
            (Err(_), 429) => (Verdict::TryLater(http()), Values::new()),
            (Err(problem), _) => {
                let problem = match status {
                    _ if problem.code == Code::ServerFault => problem,
                    200..300 => problem,
                    300..400 => Code::ReplyRedirect.with("status", status),
                    _ => http(),
                };
                return Delivery::Unknown { problem, bytes, retry_after };
            }
        };
        Delivery::Answered(Reply { verdict, values, bytes, retry_after })
    }

    fn read(&self, spec: &OperationSpec, sent: &Values, response: &Response) -> Result<(Verdict, Values)> {
        let text = decode(&response.body, response.charset.as_deref());
        let document = xml::parse(&text).context(match () {
            () if text.trim().is_empty() => Code::ReplyEmpty,
            () if response.is_web_page() => Code::ReplyWebPage,
            () => Code::ReplyMalformed,
        })?;
        let soap = Some(self.spec.soap.namespace());
        let envelope = document.document_element().filter(|root| xml::name(&document, *root) == (soap, "Envelope"));
        let body = envelope.and_then(|envelope| xml::children(&document, envelope, soap, "Body").next());
        let content = body.and_then(|body| xml::elements(&document, body).next());
        let content = content.ok_or(if response.is_web_page() { Code::ReplyWebPage } else { Code::ReplyNotSoap })?;

        let found = xml::name(&document, content);
        if found == (soap, "Fault") {
            return Ok((self.fault(&document, content)?, Values::new()));
        }
        if found != self.resolve(&spec.reply_element()) {
            return Err(Code::ReplyForAnother.because(format!("the reply is a {}", found.1)));
        }
        let mut values = Values::new();
        for field in spec.reply.iter().map(toml::Spanned::get_ref) {
            values.extend(field.value.clone().zip(self.value(&document, content, 0, field)?));
        }
        let verdict = self.verdict(spec, sent, &mut values)?;
        if matches!(verdict, Verdict::Done | Verdict::Pending) && !(200..300).contains(&response.status) {
            return Err(Code::HttpStatus.with("status", response.status));
        }
        Ok((verdict, values))
    }

    /// `start` is the element that the first `depth` steps of the field's path lead to.
    fn value(&self, document: &Document, start: NodeId, depth: usize, field: &FieldSpec) -> Result<Option<String>> {
        let malformed =
            |what: &str| Code::ReplyMalformed.because(format!("{} {what}", field.value.as_deref().unwrap_or_default()));
        let mut node = start;
        for (depth, name) in field.path.elements.iter().enumerate().skip(depth) {
            let (namespace, local) = self.resolve(name);
            if field.path.repeated == Some(depth) {
                let items = xml::children(document, node, namespace, local).map(|item| {
                    let text = self.value(document, item, depth + 1, field)?.filter(|text| !text.contains('\n'));
                    text.ok_or_else(|| malformed("has an item that is empty or of several lines"))
                });
                return Ok(Some(items.collect::<Result<Vec<_>>>()?.join("\n")).filter(|list| !list.is_empty()));
            }
            match xml::children(document, node, namespace, local).take(2).collect::<Vec<_>>()[..] {
                [] => return Ok(None),
                [only] => node = only,
                _ => return Err(malformed("appears more than once")),
            }
        }
        let text = match field.path.attribute.as_ref().map(|name| self.resolve(name)) {
            Some((namespace, local)) => {
                document.get_attribute_exact(node, namespace, local).unwrap_or_default().to_owned()
            }
            None => document.text_content_deep(node),
        };
        let text = text.trim();
        if field.value.as_deref() == Some(value::MESSAGE) {
            return Ok(Some(shortened(text)).filter(|text| !text.is_empty()));
        }
        let mapped = self.map(field).and_then(|map| map.iter().find(|(_, code)| *code == text));
        match &field.format {
            _ if text.is_empty() => Ok(None),
            _ if text.len() > MAX_VALUE_BYTES => Err(malformed("is too long")),
            Some(format) => format.read(text).map(Some).ok_or_else(|| malformed("is not in its format")),
            None => Ok(Some(mapped.map_or(text, |(value, _)| value).to_owned())),
        }
    }

    /// Takes the result and its message out of `values`.
    fn verdict(&self, spec: &OperationSpec, sent: &Values, values: &mut Values) -> Result<Verdict> {
        let result = values.remove(value::RESULT).ok_or(Code::ReplyIncomplete)?;
        let said = values.remove(value::MESSAGE);
        let known = self.spec.results.get(&result).ok_or_else(|| Problem {
            detail: said.clone(),
            ..Code::ResultUnknown.with("result", shortened(&result))
        })?;

        let agrees = |name: &str| Some(same(name, sent.get(name)?, values.get(name)?));
        let names_subject = |name: &&String| {
            [value::REQUEST_ID, value::IDENTIFIER, value::SALE, value::ORDER, "placa", "renavam", "chassi"]
                .contains(&name.as_str())
                || (*name == value::TOKEN && spec.request.iter().any(|f| f.get_ref().value.as_ref() == Some(name)))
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

    fn fault(&self, document: &Document, fault: NodeId) -> Result<Verdict> {
        let inside = document.descendants(fault);
        let text_of = |names: [&str; 2]| {
            let node = inside.iter().find(|node| names.contains(&xml::name(document, **node).1));
            node.map(|node| shortened(document.text_content_deep(*node).trim())).unwrap_or_default()
        };
        let (code, said) = (text_of(["faultcode", "Value"]), text_of(["faultstring", "Text"]));
        let code = xml::local_part(&code);
        let known = self.spec.results.get(code).filter(|known| !matches!(known.class, Class::Done | Class::Pending));
        let in_its_words = |kind: Code| kind.with("result", code).with("reason", &said).because(&said);
        let class = match known {
            Some(known) => known.class,
            None if SECURITY_FAULTS.contains(&code) => Class::UnknownClient,
            // SOAP: the message is at fault and was not accepted. After a Server fault, anything may have happened.
            None if matches!(code.split('.').next(), Some("Client" | "Sender" | "MustUnderstand")) => {
                return Ok(Verdict::Refused(in_its_words(Code::MessageRejected)));
            }
            None => return Err(in_its_words(Code::ServerFault)),
        };
        Ok(classify(class, code, known.and_then(|known| known.message.as_deref()), Some(said)))
    }
}

/// `meaning` is the contract's words for the result, and `said` the server's own.
fn classify(class: Class, result: &str, meaning: Option<&str>, said: Option<String>) -> Verdict {
    let reason = |code: Code| Problem {
        detail: said.clone(),
        ..code.with("result", result).with("reason", meaning.or(said.as_deref()).unwrap_or_default())
    };
    match class {
        Class::Done => Verdict::Done,
        Class::Pending => Verdict::Pending,
        Class::TryLater => Verdict::TryLater(reason(Code::BackofficeBusy)),
        Class::Refused | Class::AlreadyDone => Verdict::Refused(reason(Code::BackofficeRefused)),
        Class::UnknownClient => Verdict::UnknownClient(reason(Code::ClientUnknown)),
        Class::NotFound => Verdict::NotFound(reason(Code::BackofficeRefused)),
    }
}

fn same(name: &str, ours: &str, theirs: &str) -> bool {
    let plate = |text: &str| text.parse::<Placa>().map(|placa| placa.key()).ok();
    match name.parse() {
        Ok(Field::Placa) => plate(ours) == plate(theirs),
        Ok(Field::Renavam) => ours.trim_start_matches('0') == theirs.trim_start_matches('0'),
        _ => fold(ours) == fold(theirs),
    }
}

fn shortened(text: &str) -> String {
    text.chars().take(300).map(|c| if c.is_control() { ' ' } else { c }).collect()
}
