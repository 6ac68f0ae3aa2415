//! The named conversions between a console value and its text on the wire.

use base64::{Engine, prelude::BASE64_STANDARD};
use jiff::{Timestamp, fmt::strtime, tz::Offset};
use openssl::bn::BigNum;
use serde::Deserialize;

#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
pub(crate) enum Format {
    /// The console keeps bytes as upper-case hex. These two check a reply's bytes and bring them to that form.
    Hex,
    Base64,
    /// A `strftime` pattern, in Brasília time.
    Date(String),
    /// Moves a whole number's decimal point this many places left: 3 turns kilograms into tonnes.
    Scale(usize),
    /// Bytes as a whole number. One that is read fills this many.
    Number(u8),
    /// Puts this text first, as an `xs:ID` needs a letter to start with.
    Prefix(String),
}

impl TryFrom<String> for Format {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let format = match text.split_once(':') {
            None if text == "hex" => Some(Self::Hex),
            None if text == "base64" => Some(Self::Base64),
            Some(("date", pattern)) => Some(Self::Date(pattern.to_owned())),
            Some(("scale", places)) => places.parse().ok().filter(|n| (1..=9).contains(n)).map(Self::Scale),
            Some(("number", bytes)) => bytes.parse().ok().filter(|n| (1..=32).contains(n)).map(Self::Number),
            Some(("prefix", prefix)) => Some(Self::Prefix(prefix.to_owned())),
            _ => None,
        };
        let known = "hex, base64, number:BYTES, date:PATTERN, scale:PLACES or prefix:TEXT";
        format.ok_or_else(|| format!("unknown format `{text}`; use {known}"))
    }
}

impl Format {
    pub fn write(&self, value: &str) -> Option<String> {
        match self {
            Self::Hex => hex::decode(value).ok().map(hex::encode_upper),
            Self::Base64 => hex::decode(value).ok().map(|bytes| BASE64_STANDARD.encode(bytes)),
            Self::Date(pattern) => {
                // Brasília has had no summer time since 2019.
                let time = value.parse::<Timestamp>().ok()?.to_zoned_datetime(Offset::constant(-3).to_time_zone());
                strtime::format(pattern, &time).ok()
            }
            Self::Scale(places) => {
                let digits = format!("{:0>1$}", value.parse::<u64>().ok()?, places + 1);
                let (whole, fraction) = digits.split_at(digits.len() - places);
                Some(format!("{whole}.{fraction}"))
            }
            Self::Number(_) => Some(BigNum::from_slice(&hex::decode(value).ok()?).ok()?.to_dec_str().ok()?.to_string()),
            Self::Prefix(prefix) => Some(format!("{prefix}{value}")),
        }
    }

    pub fn reads_replies(&self) -> bool {
        matches!(self, Self::Hex | Self::Base64 | Self::Number(_))
    }

    pub fn read(&self, text: &str) -> Option<String> {
        match self {
            Self::Base64 => BASE64_STANDARD.decode(text.replace(char::is_whitespace, "")).ok().map(hex::encode_upper),
            Self::Number(bytes) => {
                let digits = Some(text).filter(|text| text.bytes().all(|byte| byte.is_ascii_digit()))?;
                BigNum::from_dec_str(digits).ok()?.to_vec_padded((*bytes).into()).ok().map(hex::encode_upper)
            }
            _ => Self::Hex.write(text),
        }
    }
}
