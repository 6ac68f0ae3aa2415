//! Reads CRLV-es from their signed codes and their printed text, and weighs the one against the other.

mod key;
mod layout;
mod page;
mod pdf;
mod print;
pub mod vio;

use domain::{Code, Field, Problem, Result, Vehicle, VehicleForm, crlv::Signing, fold};
pub use key::Key;
pub use pdf::in_pdf;
use pictures::qr::{self, Codes};
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use vio::{Claim, Signature};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Crlv {
    /// As the page prints them.
    pub form: VehicleForm,
    pub proof: Proof,
    /// Of its file, from 1.
    pub page: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "is", rename_all = "snake_case")]
pub enum Proof {
    Signed(Signing),
    /// It was read from a PDF's text.
    NoCode,
    /// Its code is from after the last day of every key.
    NoKey,
}

impl Crlv {
    pub fn signing(&self) -> Option<&Signing> {
        if let Proof::Signed(signing) = &self.proof { Some(signing) } else { None }
    }

    /// Whether the two are copies of one document.
    pub fn is_copy_of(&self, other: &Self) -> bool {
        let placa = Field::Placa.to_string();
        (self.form == other.form && self.proof == other.proof)
            || (self.signing().is_some()
                && self.proof == other.proof
                && self.form.get(&placa) == other.form.get(&placa))
    }
}

/// Why something that was handed in gives no vehicle.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Refusal {
    pub problem: Problem,
    /// For a document that may have been altered: the plates, RENAVAMs and chassis that it names.
    pub disputed: Vec<String>,
}

impl<P: Into<Problem>> From<P> for Refusal {
    fn from(problem: P) -> Self {
        Self { problem: problem.into(), disputed: Vec::new() }
    }
}

/// One document, or one thing that should have been one.
pub type Finding = Result<Crlv, Refusal>;

/// Whether a value only says that there is none.
fn is_blank(field: Field, text: &str) -> bool {
    matches!((field, fold(text).as_str()), (_, "" | "NAOAPLICAVEL") | (Field::Eixos, "0"))
}

/// Every CRLV in a JPEG, PNG or WebP file. Call this only in a worker.
pub fn in_picture(bytes: &[u8], keys: &[Key]) -> Result<Vec<Finding>> {
    let codes = qr::find(&pictures::photo::grey(bytes)?);
    let findings = in_codes(&codes, keys, None);
    if findings.is_empty() { Err(what_else(&codes, keys).unwrap_or(Code::CodeUnreadable.into())) } else { Ok(findings) }
}

/// The CRLV in what a serial scanner sent.
pub fn in_scan(sent: &[u8], keys: &[Key]) -> Finding {
    judge(vio::read_scan(sent, keys)?, None)
}

/// Nothing, unless at least one code is a CRLV's.
fn in_codes(codes: &Codes, keys: &[Key], printed: Option<&VehicleForm>) -> Vec<Finding> {
    let claims = codes.read.iter().filter_map(|code| vio::read(code, keys).ok());
    let mut findings: Vec<_> = claims.map(|claim| judge(claim, printed)).collect();
    if codes.has_unread && !findings.is_empty() {
        findings.push(Err(Code::CodeUnreadable.into()));
    }
    findings
}

/// What the codes are, where none is a CRLV's. An advertisement's tells least, since every CRLV has two.
fn what_else(codes: &Codes, keys: &[Key]) -> Option<Problem> {
    let problems = codes.read.iter().filter_map(|code| vio::read(code, keys).err());
    let telling = problems.min_by_key(tells_little)?;
    (!(codes.has_unread && tells_little(&telling))).then_some(telling)
}

fn tells_little(problem: &Problem) -> bool {
    matches!(problem.code, Code::CodeIsAdvertisement | Code::CodeUnrelated)
}

fn judge(Claim { signature, mut form }: Claim, printed: Option<&VehicleForm>) -> Finding {
    let objection = match (&signature, printed) {
        (Signature::Bad, _) => Some(Code::CrlvAltered.with("cause", "signature")),
        (_, Some(printed)) => print::contradiction(printed, &form),
        (_, None) => None,
    };
    if let Some(problem) = objection {
        let numbers = [&form].into_iter().chain(printed).flat_map(|form| Vehicle::read(form).0.keys());
        let mut disputed: Vec<_> = numbers.map(|(_, number)| number).collect();
        disputed.sort();
        disputed.dedup();
        return Err(Refusal { problem, disputed });
    }
    if let Some(printed) = printed {
        print::complete(&mut form, printed);
    }
    let proof = if let Signature::Good(signing) = signature { Proof::Signed(signing) } else { Proof::NoKey };
    Ok(Crlv { form, proof, page: 1 })
}
