//! The CRLV's signed code, which SERPRO calls Vio. No specification is published; `docs/crlv.md` has the layout.

use domain::{Code, Field, Result, VehicleForm, crlv::Signing};
use jiff::Timestamp;

use super::{Key, is_blank};

/// Each symbol stands at its number.
const ALPHABET: &str = " ABCÇDEFGHIJKLMNOPQRSTUVWXYZabcçdefghijklmnopqrstuvwxyz0123456789\
    áàéíóúüñÁÀÉÍÓÚÜÑÃãÂâÔôÕõ=+-/\\*_|()[]{}<>#%&@'\".:;,!?$\n~^êÊºª§";
const SYMBOL_BITS: usize = 7;
const FIELD_COUNT: usize = 30;
/// The time of issue, the format and the template.
const HEADER_BYTES: usize = 7;

/// Each field's number, from 1. Numbers 1 and 2 are the owner's secrets, and are never read.
const FIELDS: [(usize, Field); 21] = [
    (3, Field::Uf),
    (4, Field::Renavam),
    (6, Field::Exercicio),
    (7, Field::ProprietarioNome),
    (8, Field::ProprietarioDocumento),
    (9, Field::Placa),
    (10, Field::Chassi),
    (11, Field::Especie),
    (12, Field::Tipo),
    (13, Field::Carroceria),
    (14, Field::Combustivel),
    (15, Field::AnoFabricacao),
    (16, Field::AnoModelo),
    (17, Field::MarcaModelo),
    (21, Field::Categoria),
    (22, Field::Cor),
    (23, Field::Motor),
    (24, Field::CapacidadeKg),
    (25, Field::PbtKg),
    (26, Field::CmtKg),
    (27, Field::Eixos),
];

/// A code that calls itself a CRLV's.
pub struct Claim {
    pub signature: Signature,
    /// Empty where a bad signature comes with fields that cannot be unpacked.
    pub form: VehicleForm,
}

#[derive(Debug, PartialEq)]
pub enum Signature {
    Good(Signing),
    Bad,
    /// It was made after the last day of every key, so nothing can be said of it.
    AfterEveryKey,
}

/// What follows the header.
struct Blocks<'a> {
    signature: &'a [u8],
    /// All that follows the signature.
    signed: &'a [u8],
    fields: &'a [u8],
    /// What follows the fields, which in a real code is nothing.
    rest: &'a [u8],
}

impl<'a> Blocks<'a> {
    fn of(code: &'a [u8]) -> Option<Self> {
        let (signature, signed) = take_block(code.get(HEADER_BYTES..)?)?;
        let (_image, after_image) = take_block(signed)?;
        let (fields, rest) = take_block(after_image)?;
        Some(Self { signature, signed, fields, rest })
    }
}

/// Gives a block that starts with its own length, and what follows it.
fn take_block(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let (length, rest) = bytes.split_first_chunk()?;
    rest.split_at_checked(u16::from_be_bytes(*length).into())
}

/// Reads the raw bytes of a QR code. One that is no CRLV's of a known template is refused for what it is.
pub fn read(code: &[u8], keys: &[Key]) -> Result<Claim> {
    let issued = time_of_issue(code)?;
    let blocks = Blocks::of(code);
    let form = blocks.as_ref().and_then(|blocks| unpack(blocks.fields));

    let in_force: Vec<_> = keys.iter().filter(|key| key.was_in_force(issued)).collect();
    let signer = blocks.and_then(|blocks| {
        let message = [&code[..HEADER_BYTES], blocks.signed].concat();
        in_force.iter().find(|key| key.has_signed(&message, blocks.signature))
    });
    let signature = match signer {
        Some(key) => Signature::Good(Signing { issued, key: key.fingerprint() }),
        None if in_force.is_empty() => Signature::AfterEveryKey,
        None => Signature::Bad,
    };
    if form.is_none() && signature != Signature::Bad {
        return Err(Code::CodeTemplateUnknown.into());
    }
    Ok(Claim { signature, form: form.unwrap_or_default() })
}

/// Whether the code is a CRLV's of a known template, whatever its signature is worth.
pub(super) fn is_a_crlvs(code: &[u8]) -> bool {
    time_of_issue(code).is_ok()
}

fn time_of_issue(code: &[u8]) -> Result<Timestamp> {
    match (code.first_chunk(), format_and_template(code)) {
        (Some(time), Some((4, 62 | 70))) if !has_text_header(code) => {
            Ok(Timestamp::from_second(u32::from_be_bytes(*time).into()).unwrap_or_default())
        }
        (_, Some((_, 24 | 43))) => Err(Code::PdfIsAtpv.into()),
        (_, Some((_, 11 | 17))) => Err(Code::CodeIsPlate.into()),
        (_, Some((_, 2 | 4 | 83))) => Err(Code::CodeIsLicence.into()),
        (_, Some(_)) => Err(Code::CodeTemplateUnknown.into()),
        (_, None) if code.get(..4).is_some_and(|start| start.eq_ignore_ascii_case(b"http")) => {
            Err(Code::CodeIsAdvertisement.into())
        }
        (_, None) => Err(Code::CodeUnrelated.into()),
    }
}

/// Older formats, such as a driving licence's, spell their time and their number in ten hexadecimal digits.
fn has_text_header(code: &[u8]) -> bool {
    code.get(..10).is_some_and(|header| header.iter().all(u8::is_ascii_hexdigit))
}

fn format_and_template(code: &[u8]) -> Option<(u8, u16)> {
    let (format, rest) = match has_text_header(code) {
        true => (u8::from_str_radix(str::from_utf8(&code[8..10]).ok()?, 16).ok()?, &code[10..]),
        false => (*code.get(4)?, &code[5..]),
    };
    let template = u16::from_be_bytes(*rest.first_chunk()?);
    // No text has the bytes of such small numbers, so a code of any other kind is not taken for one of these.
    ((1..=8).contains(&format) && template < 0x900).then_some((format, template))
}

fn unpack(packed: &[u8]) -> Option<VehicleForm> {
    let alphabet: Vec<char> = ALPHABET.chars().collect();
    let bit = |index: usize| usize::from(packed[index / 8] >> (7 - index % 8) & 1);
    let symbol = |place: usize| {
        let bits = place * SYMBOL_BITS..(place + 1) * SYMBOL_BITS;
        alphabet.get(bits.fold(0, |number, index| number << 1 | bit(index)))
    };
    let text: String = (0..packed.len() * 8 / SYMBOL_BITS).map(symbol).collect::<Option<_>>()?;
    let values: [&str; FIELD_COUNT] = text.split('^').collect::<Vec<_>>().try_into().ok()?;

    let mut form = VehicleForm::new();
    for (number, field) in FIELDS {
        let value = values[number - 1].trim();
        // The code has a weight of zero where the page has none.
        let is_absent = is_blank(field, value) || (field.is_weight() && value.parse() == Ok(0.0));
        if !is_absent {
            form.insert(field.to_string(), value.to_owned());
        }
    }
    Some(form)
}

/// As [`read`], for what a serial scanner sent, which may be wrapped in marks of the scanner's own.
///
/// A line can drop bytes or their eighth bits, and a scanner can rewrite them as text. None of that is the document's
/// fault.
pub(super) fn read_scan(sent: &[u8], keys: &[Key]) -> Result<Claim> {
    let is_end_mark = |byte: &u8| b"\r\n\t\x03".contains(byte);
    let sent = sent.strip_prefix(b"\x02").unwrap_or(sent);
    // The symbology's identifier, of ISO/IEC 15424.
    let sent = if let [b']', b'Q', b'0'..=b'6', rest @ ..] = sent { rest } else { sent };
    match time_of_issue(sent) {
        Err(problem) if problem.code != Code::CodeUnrelated || sent.is_ascii() => return Err(problem),
        Ok(_) if !sent.is_ascii() => {}
        _ => return Err(Code::ScanGarbled.into()),
    }
    let blocks = Blocks::of(sent).filter(|blocks| blocks.rest.iter().all(is_end_mark)).ok_or(Code::ScanGarbled)?;
    let code = &sent[..sent.len() - blocks.rest.len()];
    let claim = read(code, keys)?;
    // An end mark has then most likely made up for a lost byte.
    if claim.signature == Signature::Bad && code.last().is_some_and(is_end_mark) {
        return Err(Code::ScanGarbled.into());
    }
    Ok(claim)
}
