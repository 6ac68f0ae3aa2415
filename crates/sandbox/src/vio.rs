//! Signed codes for made-up CRLVs, packed as real ones are.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use openssl::{
    bn::{BigNum, BigNumContext},
    ec::{EcGroup, EcKey, EcPoint},
    ecdsa::EcdsaSig,
    nid::Nid,
    pkey::Private,
    sha::sha256,
};

/// The template of today's CRLV.
pub const CRLV: u16 = 70;
/// Every sample has these, in its code and on its page.
pub const CLA_SECURITY_CODE: &str = "86769597308";
pub const CRV_NUMBER: &str = "213456789012";

const FORMAT: u8 = 4;
/// In the order of their numbers.
const SYMBOLS: [&str; 6] = [
    " ABCÇDEFGHIJKLMNOPQRSTUVWXYZ",
    "abcçdefghijklmnopqrstuvwxyz",
    "0123456789",
    "áàéíóúüñÁÀÉÍÓÚÜÑÃãÂâÔôÕõ",
    "=+-/\\*_|()[]{}<>#%&@'\".:;,!?$\n~^",
    "êÊºª§",
];

/// Each field of a code: the console's name for it, and what stands there when the vehicle has none.
const FIELDS: [(&str, &str); 30] = [
    ("", CLA_SECURITY_CODE),
    ("", CRV_NUMBER),
    ("uf", ""),
    ("renavam", ""),
    ("", ""),
    ("exercicio", ""),
    ("proprietario_nome", ""),
    ("proprietario_documento", ""),
    ("placa", ""),
    ("chassi", ""),
    ("especie", ""),
    ("tipo", ""),
    ("carroceria", "NãO APLICAVEL"),
    ("combustivel", ""),
    ("ano_fabricacao", ""),
    ("ano_modelo", ""),
    ("marca_modelo", ""),
    ("", "2"),
    ("", "256"),
    ("", "7200"),
    ("categoria", ""),
    ("cor", ""),
    ("motor", ""),
    ("capacidade_kg", "0.0"),
    ("pbt_kg", "0.0"),
    ("cmt_kg", "0.0"),
    ("eixos", "0"),
    ("", "CIDADE EXEMPLO RS"),
    ("", "04/01/2027"),
    ("", "AMOSTRA SEM VALOR"),
];

/// Stands in for SENATRAN.
pub struct Issuer(EcKey<Private>);

impl Issuer {
    /// The same on every machine, so that a printed sample can be read at any station in training. It is no secret.
    pub fn training() -> Result<Self> {
        Self::named("treinamento")
    }

    /// The same name gives the same key.
    pub fn named(name: &str) -> Result<Self> {
        let curve = EcGroup::from_curve_name(Nid::BRAINPOOL_P256R1)?;
        // One byte short, so that it is below the curve's order.
        let secret = BigNum::from_slice(&sha256(name.as_bytes())[1..])?;
        let mut public = EcPoint::new(&curve)?;
        let mut scratch = BigNumContext::new()?;
        public.mul_generator2(&curve, &secret, &mut scratch)?;
        Ok(Self(EcKey::from_private_components(&curve, &secret, &public)?))
    }

    /// As PEM.
    pub fn public_key(&self) -> Result<Vec<u8>> {
        Ok(self.0.public_key_to_pem()?)
    }

    /// The code of a vehicle, whose fields are as its page prints them. `issued` is a Unix time.
    pub fn code(&self, vehicle: &BTreeMap<String, String>, template: u16, issued: u32) -> Result<Vec<u8>> {
        let value = |(name, absent): (&str, &str)| match vehicle.get(name).filter(|text| !text.is_empty()) {
            None => absent.to_owned(),
            Some(text) if name.ends_with("_kg") => text.replace(',', "."),
            Some(text) if name == "proprietario_documento" => text.replace(['.', '/', '-'], ""),
            Some(text) if name == "carroceria" => text.chars().take(30).collect(),
            Some(text) => text.clone(),
        };
        self.code_of_text(&FIELDS.map(value).join("^"), template, issued)
    }

    pub fn code_of_text(&self, text: &str, template: u16, issued: u32) -> Result<Vec<u8>> {
        let block = |bytes: &[u8]| [&(bytes.len() as u16).to_be_bytes(), bytes].concat();
        let header = [&issued.to_be_bytes()[..], &[FORMAT], &template.to_be_bytes()].concat();
        let body = [block(&[]), block(&pack(text)?)].concat();
        let signature = EcdsaSig::sign(&sha256(&[&header[..], &body].concat()), &self.0)?.to_der()?;
        Ok([header, block(&signature), body].concat())
    }
}

/// Seven bits to a symbol, and then zeros to the end of the byte.
fn pack(text: &str) -> Result<Vec<u8>> {
    let symbols = SYMBOLS.concat();
    let mut bits = String::new();
    for character in text.chars() {
        let number = symbols.chars().position(|symbol| symbol == character);
        bits += &format!("{:07b}", number.with_context(|| format!("a code cannot hold {character:?}"))?);
    }
    let byte = |bits: &[u8]| Ok(u8::from_str_radix(&format!("{:0<8}", str::from_utf8(bits)?), 2)?);
    bits.as_bytes().chunks(8).map(byte).collect()
}
