//! What a SOAP fault proves about a request.

use domain::{Code, Problem, Result, Verdict, value};
use toml::Spanned;
use uppsala::NodeId;

use crate::{
    contract::Class,
    reader::{Reading, classify, shortened},
    xml,
};

/// The problem behind a standard fault that is raised before any operation runs, whatever the request is about.
fn of_the_set_up(code: &str) -> Option<Code> {
    Some(match code {
        // WS-Security 1.1, section 12.
        "FailedAuthentication" | "FailedCheck" | "InvalidSecurityToken" | "SecurityTokenUnavailable" => {
            Code::ClientUnknown
        }
        "InvalidSecurity" | "UnsupportedSecurityToken" | "UnsupportedAlgorithm" | "MessageExpired" => {
            Code::SecurityRefused
        }
        // WSS4J gives this in place of all those.
        "SecurityError" => Code::SecurityRefused,
        // SOAP's own.
        "VersionMismatch" | "DataEncodingUnknown" => Code::SoapVersionWrong,
        "MustUnderstand" => Code::HeaderNotUnderstood,
        "ProcedureNotPresent" => Code::ActionUnknown,
        // WS-Addressing, which WCF also uses for services that do not.
        "ActionNotSupported" | "ActionMismatch" => Code::ActionUnknown,
        "DestinationUnreachable" => Code::AddressWrong,
        "InvalidAddressingHeader" | "MessageAddressingHeaderRequired" | "MessageInformationHeaderRequired" => {
            Code::HeaderNotUnderstood
        }
        _ => return None,
    })
}

impl Reading<'_> {
    pub(crate) fn fault(&self, fault: NodeId) -> Result<Verdict> {
        let detail = self.child(fault, &["detail", "Detail"]);
        let in_detail = |name: &str| {
            let mut fields = self.contract.spec.faults.iter().map(Spanned::get_ref).filter(|field| field.is(name));
            fields.find_map(|field| self.value(detail?, 0, field).ok()?)
        };
        let reason = self.child(fault, &["faultstring", "Reason"]);
        let reason = reason.map(|reason| self.child(reason, &["Text"]).unwrap_or(reason));
        let said = in_detail(value::MESSAGE).or(reason.map(|reason| self.words(reason))).unwrap_or_default();
        let (own_code, codes) = (in_detail(value::RESULT), self.codes(fault));
        // A typed fault with no code of its own is known by its element.
        let kind = detail.and_then(|detail| xml::elements(self.document, detail).next());
        let kind = kind.map(|kind| xml::name(self.document, kind).1);

        let most_exact_first = own_code.as_deref().into_iter().chain(kind).chain(codes.iter().map(String::as_str));
        for code in most_exact_first {
            match self.contract.spec.results.get(code).map(Spanned::get_ref) {
                Some(known) if !matches!(known.class, Class::Done | Class::Pending) => {
                    let shown = own_code.as_deref().map_or_else(|| code.to_owned(), shortened);
                    return Ok(classify(known.class, &shown, known.message.as_deref(), Some(said)));
                }
                // Neither the fault's element nor the service's own code can be a standard one.
                _ if !codes.iter().any(|standard| standard == code) => {}
                _ => {
                    if let Some(cause) = of_the_set_up(code) {
                        return Ok(Verdict::TurnedAway(in_its_words(cause, code, &said)));
                    }
                }
            }
        }
        let shown = own_code.as_deref().map(shortened).or(codes.first().cloned()).unwrap_or_default();
        // SOAP: the message is at fault and was not accepted. After a Server fault, anything may have happened.
        let blames_message =
            |code: &String| matches!(code.split('.').next(), Some("Client" | "Sender" | "DeserializationFailed"));
        match self.response.turned_away().filter(|_| self.response.status != 400) {
            Some(cause) if codes.iter().any(blames_message) => Ok(Verdict::TurnedAway(cause)),
            _ if codes.iter().any(blames_message) => {
                Ok(Verdict::Refused(in_its_words(Code::MessageRejected, &shown, &said)))
            }
            _ => Err(in_its_words(Code::ServerFault, &shown, &said)),
        }
    }

    /// SOAP 1.1's one code, or 1.2's subcodes and code, the innermost first.
    fn codes(&self, fault: NodeId) -> Vec<String> {
        let nested = std::iter::successors(self.child(fault, &["Code"]), |code| self.child(*code, &["Subcode"]));
        let values = nested.filter_map(|code| self.child(code, &["Value"])).chain(self.child(fault, &["faultcode"]));
        let mut codes: Vec<_> = values.map(|code| xml::local_part(&self.words(code)).to_owned()).collect();
        codes.reverse();
        codes
    }

    /// Servers disagree on which parts of a fault have a namespace.
    fn child(&self, parent: NodeId, names: &[&str]) -> Option<NodeId> {
        xml::elements(self.document, parent).find(|child| names.contains(&xml::name(self.document, *child).1))
    }

    fn words(&self, node: NodeId) -> String {
        shortened(self.document.text_content_deep(node).trim())
    }
}

fn in_its_words(kind: Code, code: &str, said: &str) -> Problem {
    kind.with("result", code).with("reason", said).because(said)
}
