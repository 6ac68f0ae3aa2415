//! An HTTP response, out of its wrappings.

use std::{convert::Infallible, io::Read, time::Duration};

use domain::{Code, Problem};
use flate2::read::{MultiGzDecoder, ZlibDecoder};
use futures_util::stream;
use http_body_util::{BodyExt, LengthLimitError, Limited};
use hyper::{
    body::{Body, Bytes, Incoming},
    header,
};
use jiff::Timestamp;
use mime::Mime;

use super::failure::Failure;
use crate::reader::decode;

/// Both as sent and once decompressed.
const MAX_BYTES: usize = 16 << 20;

#[derive(Debug, Default)]
pub struct Response {
    pub status: u16,
    /// Decompressed, and otherwise as it came.
    pub body: Vec<u8>,
    pub charset: Option<String>,
    pub retry_after: Option<Duration>,
    /// The server's clock.
    pub date: Option<Timestamp>,
    /// Of an MTOM reply. The envelope is first.
    pub(crate) parts: Vec<Part>,
}

#[derive(Debug)]
pub(crate) struct Part {
    pub id: String,
    pub bytes: Bytes,
    charset: Option<String>,
}

fn parameter(media: Option<&Mime>, name: &str) -> Option<String> {
    Some(media?.get_param(name)?.to_string())
}

fn too_large() -> Failure {
    Failure::Lost(Code::ReplyTooLarge.with("megabytes", MAX_BYTES >> 20))
}

impl Response {
    pub(super) async fn read(incoming: hyper::Response<Incoming>) -> Result<Self, Failure> {
        let (head, body) = incoming.into_parts();
        if body.size_hint().lower() > MAX_BYTES as u64 {
            return Err(too_large());
        }
        let sent = match Limited::new(body, MAX_BYTES).collect().await {
            Ok(collected) => collected.to_bytes(),
            Err(error) if error.is::<LengthLimitError>() => return Err(too_large()),
            Err(error) => return Err(Failure::Lost(Failure::of_exchange(&*error).into())),
        };
        let text = |name| head.headers.get(name).and_then(|value| value.to_str().ok());
        let time = |name| jiff::fmt::rfc2822::DateTimeParser::new().parse_timestamp(text(name)?).ok();
        let date = time(header::DATE);
        let seconds = text(header::RETRY_AFTER).and_then(|text| text.trim().parse().ok()).map(Duration::from_secs);
        // Measured against the server's own clock, since this machine's may be wrong.
        let until = || time(header::RETRY_AFTER)?.duration_since(date.unwrap_or_else(Timestamp::now)).try_into().ok();
        let media = text(header::CONTENT_TYPE).and_then(|text| text.parse().ok());
        let body = decompressed(sent, text(header::CONTENT_ENCODING))?;
        Ok(Self {
            status: head.status.as_u16(),
            charset: parameter(media.as_ref(), "charset"),
            retry_after: seconds.or_else(until),
            date,
            parts: parts(&body, media.as_ref()).await.unwrap_or_default(),
            body,
        })
    }

    /// The XML that it carries.
    pub(crate) fn text(&self) -> String {
        match self.parts.first() {
            Some(root) => decode(&root.bytes, root.charset.as_deref()),
            None => decode(&self.body, self.charset.as_deref()),
        }
    }

    pub(crate) fn is_web_page(&self) -> bool {
        let start = String::from_utf8_lossy(&self.body[..self.body.len().min(512)]).to_lowercase();
        start.contains("<html") || start.contains("<!doctype html")
    }

    /// Why a proxy or the server's front end turned the request away without passing it on.
    pub(crate) fn stopped_at_the_door(&self) -> Option<Problem> {
        // nginx finishes the handshake whatever the client certificate, and objects afterwards with this page.
        let names_certificate =
            || self.is_web_page() && String::from_utf8_lossy(&self.body).contains("SSL certificate");
        match self.status {
            407 => Some(Code::ProxyRefused.into()),
            511 => Some(Code::CaptivePortal.into()),
            400 if names_certificate() => Some(Code::ClientCertificateRefused.because("HTTP 400")),
            _ => None,
        }
    }

    /// What its status says is wrong, if that is a matter of set-up.
    pub fn refusal(&self) -> Option<Problem> {
        let moved = (300..400).contains(&self.status).then(|| Code::AddressRedirects.with("status", self.status));
        self.stopped_at_the_door().or(moved).or_else(|| self.turned_away())
    }

    /// The setting to mend, where HTTP defines the status as "not carried out" and trying again would change nothing.
    pub(crate) fn turned_away(&self) -> Option<Problem> {
        let code = match self.status {
            401 | 403 => Code::AccessDenied,
            301 | 308 => Code::AddressRedirects,
            404 | 405 | 410 | 421 | 426 | 501 | 505 => Code::AddressWrong,
            406 | 415 => Code::SoapVersionWrong,
            400 | 411 | 413 | 414 | 417 | 431 => Code::RequestNotTaken,
            _ => return None,
        };
        Some(code.with("status", self.status).because(format!("HTTP {}", self.status)))
    }
}

fn decompressed(sent: Bytes, encoding: Option<&str>) -> Result<Vec<u8>, Failure> {
    let decoder: Box<dyn Read> = match encoding.map(str::to_ascii_lowercase).as_deref() {
        _ if sent.is_empty() => return Ok(Vec::new()),
        Some("gzip" | "x-gzip") => Box::new(MultiGzDecoder::new(&sent[..])),
        Some("deflate") => Box::new(ZlibDecoder::new(&sent[..])),
        _ => return Ok(sent.into()),
    };
    let mut body = Vec::new();
    match decoder.take(MAX_BYTES as u64 + 1).read_to_end(&mut body) {
        Ok(length) if length > MAX_BYTES => Err(too_large()),
        Ok(_) => Ok(body),
        Err(error) => Err(Failure::Lost(Code::ReplyMalformed.because(error))),
    }
}

/// None unless the body is a whole multipart.
async fn parts(body: &[u8], media: Option<&Mime>) -> Option<Vec<Part>> {
    let boundary = parameter(media, "boundary")?;
    let bare = |id: &str| id.trim().trim_matches(['<', '>']).to_owned();
    let mut multipart = multer::Multipart::new(stream::iter([Ok::<_, Infallible>(body.to_vec())]), boundary);
    let mut parts = Vec::new();
    while let Some(part) = multipart.next_field().await.ok()? {
        let id = bare(part.headers().get("content-id").and_then(|id| id.to_str().ok()).unwrap_or_default());
        let charset = parameter(part.content_type(), "charset");
        parts.push(Part { id, charset, bytes: part.bytes().await.ok()? });
    }
    let start = parameter(media, "start").map(|id| bare(&id));
    parts.sort_by_key(|part| Some(&part.id) != start.as_ref());
    Some(parts)
}
