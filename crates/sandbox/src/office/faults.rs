//! What can go wrong between a station and the back office.

use std::collections::VecDeque;

use strum::{Display, EnumIter, EnumString, IntoEnumIterator};

use super::message::Answer;

/// Except for the first four, the back office acts on the request and only its reply suffers.
#[derive(Clone, Copy, Debug, PartialEq, Display, EnumIter, EnumString)]
#[strum(serialize_all = "kebab-case")]
pub enum Fault {
    /// The connection drops before the request is processed.
    RequestLost,
    /// "Try later".
    Busy,
    /// "Try later", with a Retry-After of one second.
    BusyForASecond,
    /// The message is turned away as not understood.
    ClientFault,
    ReplyLost,
    Gateway,
    WebPage,
    Empty,
    CutShort,
    ServerFault,
    Redirect,
    UnknownResult,
    OtherTag,
    Dtd,
    Oversize,
    /// A good reply in ISO-8859-1.
    Latin1,
    /// A good reply under other namespace prefixes.
    OtherPrefixes,
}

/// Decides which requests suffer which fault.
#[derive(Default)]
pub struct Faults {
    scripted: VecDeque<(String, Fault)>,
    random: Option<(fastrand::Rng, f64)>,
}

impl Faults {
    /// From now on, each request suffers some fault with this probability.
    pub fn at_random(&mut self, seed: u64, rate: f64) {
        self.random = Some((fastrand::Rng::with_seed(seed), rate));
    }

    /// The next request that holds `text`, such as an operation's name, suffers `fault`.
    pub fn once(&mut self, text: &str, fault: Fault) {
        self.scripted.push_back((text.to_owned(), fault));
    }

    pub(super) fn draw(&mut self, request: &[u8]) -> Option<Fault> {
        let scripted = self.scripted.iter().position(|(text, _)| String::from_utf8_lossy(request).contains(text));
        if let Some((_, fault)) = scripted.and_then(|index| self.scripted.remove(index)) {
            return Some(fault);
        }
        let (random, rate) = self.random.as_mut()?;
        (random.f64() < *rate).then(|| random.choice(Fault::iter()))?
    }
}

/// An HTTP response, and whether the connection breaks halfway through its body.
pub(super) struct Wire {
    pub status: u16,
    pub headers: Vec<(&'static str, &'static str)>,
    pub body: Vec<u8>,
    pub breaks: bool,
}

impl Wire {
    pub fn new(status: u16, content_type: &'static str, body: impl Into<Vec<u8>>) -> Self {
        Self { status, headers: vec![("content-type", content_type)], body: body.into(), breaks: false }
    }

    pub fn xml(status: u16, body: impl Into<Vec<u8>>) -> Self {
        Self::new(status, "text/xml; charset=utf-8", body)
    }

    fn header(mut self, name: &'static str, value: &'static str) -> Self {
        self.headers.push((name, value));
        self
    }

    /// What reaches the station of `answer`. None where the connection drops.
    pub fn after(fault: Option<Fault>, Answer { status, xml }: Answer) -> Option<Self> {
        let page =
            |status| Self::new(status, "text/html", "<!DOCTYPE html><html><body><p>Serviço indisponível</body></html>");
        let said = |text: &str| xml.replace("</resultado>", &format!("</resultado><mensagem>{text}</mensagem>"));
        Some(match fault {
            None | Some(Fault::Busy) => Self::xml(status, xml),
            Some(Fault::RequestLost | Fault::ReplyLost) => return None,
            Some(Fault::BusyForASecond) => Self::xml(status, xml).header("retry-after", "1"),
            Some(Fault::Gateway) => page(502),
            Some(Fault::WebPage) => page(200),
            Some(Fault::Empty) => Self::xml(200, ""),
            Some(Fault::CutShort) => Self { breaks: true, ..Self::xml(status, xml) },
            Some(Fault::ServerFault) => Self::xml(500, Answer::fault("Server", "Erro interno").xml),
            Some(Fault::ClientFault) => Self::xml(500, Answer::fault("Client", "Método desconhecido").xml),
            Some(Fault::Redirect) => Self::xml(307, "").header("location", "/ivce"),
            Some(Fault::UnknownResult) => Self::xml(status, xml.replace("<resultado>", "<resultado>NOVO_")),
            Some(Fault::OtherTag) => Self::xml(status, xml.replace("<tid>", "<tid>00")),
            Some(Fault::Dtd) => {
                Self::xml(status, said("&a;").replacen("?>", r#"?><!DOCTYPE S:Envelope [<!ENTITY a "b">]>"#, 1))
            }
            Some(Fault::Oversize) => Self::xml(status, said(&" ".repeat(17 << 20))),
            Some(Fault::Latin1) => {
                let text = said("Operação concluída").replace("UTF-8", "ISO-8859-1");
                Self::new(status, "text/xml", encoding_rs::WINDOWS_1252.encode(&text).0)
            }
            Some(Fault::OtherPrefixes) => {
                let renamed = [
                    ("<S:", "<env:"),
                    ("</S:", "</env:"),
                    (":S=", ":env="),
                    ("<ns:", "<a:"),
                    ("</ns:", "</a:"),
                    (":ns=", ":a="),
                ];
                Self::xml(status, renamed.iter().fold(xml, |xml, (from, to)| xml.replace(from, to)))
            }
        })
    }
}
