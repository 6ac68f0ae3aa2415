//! Identifiers that cannot exist in an invalid form. Each is text, so leading zeros survive.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Code, Problem, Result};

macro_rules! identifier {
    ($(#[$doc:meta])* $name:ident, $check:ident) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
        #[serde(try_from = "String")]
        pub struct $name(String);

        impl $name {
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl FromStr for $name {
            type Err = Problem;

            fn from_str(text: &str) -> Result<Self> {
                $check(unpunctuated(text)?).map(Self)
            }
        }

        impl TryFrom<String> for $name {
            type Error = Problem;

            fn try_from(text: String) -> Result<Self> {
                text.parse()
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(&self.0)
            }
        }
    };
}

identifier!(
    /// A plate as registered, in the old form (`ABC1234`) or Mercosul's (`ABC1C34`).
    Placa,
    placa
);
identifier!(
    /// Eleven digits. Shorter numbers are old or lost their zeros, and are padded on the left.
    Renavam,
    renavam
);
identifier!(
    /// Any chassis number that the national register allows; see [`Chassi::check_standard`].
    Chassi,
    chassi
);
identifier!(Cpf, cpf);
identifier!(
    /// Numeric, or alphanumeric as issued since July 2026.
    Cnpj,
    cnpj
);
identifier!(
    /// A CPF or a CNPJ.
    Documento,
    documento
);
identifier!(
    /// The serial number that the factory fixed in a tag's chip, in upper-case hex.
    Tid,
    tid
);

impl Placa {
    /// The Mercosul form, which is the same for a vehicle before and after it changes plates.
    pub fn key(&self) -> String {
        Self::key_of(&self.0)
    }

    /// The same for the start of a plate, as in a search.
    pub fn key_of(start: &str) -> String {
        let convert = |(i, c): (usize, u8)| if i == 4 && c.is_ascii_digit() { c - b'0' + b'A' } else { c };
        start.bytes().enumerate().map(convert).map(char::from).collect()
    }
}

impl Chassi {
    /// Whether it has the 17-character form of ABNT NBR 6066. Older vehicles lawfully do not.
    ///
    /// The check digit in position 9 is a North American rule that Brazilian numbers fail.
    pub fn check_standard(&self) -> Result<()> {
        if self.0.len() != 17 {
            return Err(Code::ChassiLength.with("length", self.0.len()));
        }
        require(!self.0.contains(['I', 'O', 'Q']), Code::ChassiLetters)
    }
}

impl Tid {
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        tid(hex::encode_upper(bytes)).map(Self)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        hex::decode(&self.0).expect("a Tid is valid hex")
    }
}

/// Drops the usual punctuation. Any other stray character is an error: deleting it could make junk valid.
fn unpunctuated(text: &str) -> Result<String> {
    let kept = text.chars().filter(|c| !c.is_whitespace() && !matches!(c, '.' | '-' | '/'));
    kept.map(|c| match c.is_ascii_alphanumeric() {
        true => Ok(c.to_ascii_uppercase()),
        false => Err(Code::StrayCharacter.with("character", c.escape_debug())),
    })
    .collect()
}

fn require(holds: bool, code: Code) -> Result<()> {
    if holds { Ok(()) } else { Err(code.into()) }
}

fn digits(text: &str) -> bool {
    text.bytes().all(|c| c.is_ascii_digit())
}

/// `00000000000` and its like pass the arithmetic, and are never issued.
fn one_repeated_character(text: &str) -> bool {
    text.as_bytes().windows(2).all(|pair| pair[0] == pair[1])
}

/// Whether the last character is the modulo 11 digit of the others, with weights from 2 to `top` from the right.
fn ends_in_check_digit(text: &str, top: u32) -> bool {
    let mut values = text.bytes().rev().map(|c| u32::from(c - b'0'));
    let last = values.next();
    let rest = values.zip((2..=top).cycle()).map(|(value, weight)| value * weight).sum::<u32>() % 11;
    last == Some(if rest < 2 { 0 } else { 11 - rest })
}

fn ends_in_two_check_digits(text: &str, top: u32) -> bool {
    !one_repeated_character(text) && ends_in_check_digit(&text[..text.len() - 1], top) && ends_in_check_digit(text, top)
}

fn placa(text: String) -> Result<String> {
    let fits =
        matches!(text.as_bytes(), [b'A'..=b'Z', b'A'..=b'Z', b'A'..=b'Z', b'0'..=b'9', _, b'0'..=b'9', b'0'..=b'9']);
    require(fits, Code::PlacaFormat).map(|()| text)
}

fn renavam(text: String) -> Result<String> {
    require((9..=11).contains(&text.len()) && digits(&text), Code::RenavamFormat)?;
    let padded = format!("{text:0>11}");
    require(!one_repeated_character(&padded) && ends_in_check_digit(&padded, 9), Code::RenavamDigit).map(|()| padded)
}

fn chassi(text: String) -> Result<String> {
    require((4..=21).contains(&text.len()) && !one_repeated_character(&text), Code::ChassiFormat).map(|()| text)
}

fn cpf(text: String) -> Result<String> {
    require(text.len() == 11 && digits(&text), Code::CpfFormat)?;
    require(ends_in_two_check_digits(&text, 11), Code::CpfDigit).map(|()| text)
}

fn cnpj(text: String) -> Result<String> {
    require(text.len() == 14 && digits(&text[12..]), Code::CnpjFormat)?;
    require(ends_in_two_check_digits(&text, 9), Code::CnpjDigit).map(|()| text)
}

fn documento(text: String) -> Result<String> {
    match text.len() {
        11 => cpf(text),
        14 => cnpj(text),
        _ => Err(Code::DocumentoFormat.into()),
    }
}

fn tid(text: String) -> Result<String> {
    let fits = (8..=64).contains(&text.len()) && text.len().is_multiple_of(2);
    require(fits && text.bytes().all(|c| c.is_ascii_hexdigit()), Code::TidFormat).map(|()| text)
}
