//! `ivce crlv`, `ivce crlv-key` and `ivce scanner`.

use std::path::PathBuf;

use clap::Subcommand;
use domain::{Result, Vehicle, crlv::Signing};
use jiff::{Timestamp, civil::Date};
use serde::Serialize;
use station::{
    ScannerChoice,
    command::*,
    usecases::crlvs::{
        keys::Key,
        reading::{self, Crlv, CrlvsFound, Proof, Source},
    },
};

use crate::context::{Context, Output};

#[derive(Subcommand)]
pub enum Command {
    /// Print the vehicle in a CRLV-e, and whether SENATRAN's signature on it is good
    Crlv {
        /// A PDF, or a JPEG, PNG or WebP picture
        #[arg(required_unless_present = "scan")]
        file: Option<PathBuf>,
        /// Wait for the 2D scanner instead
        #[arg(long, conflicts_with = "file")]
        scan: bool,
    },
    /// List and add the keys that CRLVs are signed under
    #[command(subcommand)]
    CrlvKey(Keys),
    /// Choose the 2D scanner that reads CRLVs
    #[command(subcommand)]
    Scanner(Scanner),
}

#[derive(Subcommand)]
pub enum Keys {
    List,
    /// Trust a public key, or a certificate's, in PEM or DER
    Add {
        file: PathBuf,
        /// Only for CRLVs issued up to this day
        #[arg(long, value_name = "DATE")]
        until: Option<Date>,
    },
    /// Stop trusting a key that was added
    Remove {
        fingerprint: String,
    },
}

#[derive(Subcommand)]
pub enum Scanner {
    /// Remember the scanner on this serial port
    Use {
        port: String,
        #[arg(long, default_value_t = 9600)]
        baud: u32,
    },
    Forget,
}

pub fn run(context: &Context, command: Command) -> Result<Output> {
    match command {
        Command::Crlv { file: Some(path), .. } => print(only(context, inspect(context, Source::Path(path))?)?),
        Command::Crlv { file: None, .. } => print(scan(context)?),
        Command::CrlvKey(Keys::List) => {
            let keys = context.call(ListCrlvKeys {})?;
            let lines = keys.iter().map(|key| {
                let last_day = key.last_day.map_or("-".to_owned(), |day| day.to_string());
                format!("{} {last_day} {}", key.fingerprint, context.texts.term("crlv-key", key.origin))
            });
            Ok(Output::lines(&keys, lines))
        }
        Command::CrlvKey(Keys::Add { file, until }) => context.perform(AddCrlvKey { path: file, last_day: until }),
        Command::CrlvKey(Keys::Remove { fingerprint }) => context.perform(RemoveCrlvKey { fingerprint }),
        Command::Scanner(Scanner::Use { port, baud }) => {
            context.perform(ChooseScanner { choice: Some(ScannerChoice { port, baud, usb: None }) })
        }
        Command::Scanner(Scanner::Forget) => context.perform(ChooseScanner { choice: None }),
    }
}

/// Reading a CRLV needs no station. Where there is one, it may know more keys, and must hear of a doubtful document.
fn inspect(context: &Context, source: Source) -> Result<CrlvsFound> {
    match context.has_station() {
        true => context.call(InspectCrlv { document: source }),
        false => reading::inspect_without_station(source),
    }
}

pub fn trusted_keys(context: &Context) -> Result<Vec<Key>> {
    match context.has_station() {
        true => Ok(context.call(ListCrlvKeys {})?.into_iter().map(|listed| listed.key).collect()),
        false => Ok(vec![Key::senatran()]),
    }
}

/// The one CRLV that was found. What else a person should know of it is printed.
pub fn only(context: &Context, found: CrlvsFound) -> Result<Crlv> {
    let problems = found.problems.clone();
    let crlv = found.only()?;
    problems.iter().for_each(|problem| context.remark(&context.texts.problem(problem)));
    if crlv.proof == Proof::NoKey {
        context.remark(&context.texts.get("crlv-no-key"));
    }
    Ok(crlv)
}

pub fn scan(context: &Context) -> Result<Crlv> {
    let mut found = context.call(AwaitScan {})?;
    if found.is_none() {
        context.remark(&context.texts.get("out-scan-now"));
    }
    loop {
        match found {
            Some(found) => return only(context, found),
            None => found = context.call(AwaitScan {})?,
        }
    }
}

fn print(crlv: Crlv) -> Result<Output> {
    let (vehicle, problems) = Vehicle::read(&crlv.form);
    if let Some((field, problem)) = problems.into_iter().next() {
        return Err(problem.with("field", field));
    }
    Ok(Output::record(Printed { vehicle: &vehicle, proof: Some(crlv.signing().into()) }))
}

/// A vehicle as scripts get it.
#[derive(Serialize)]
pub struct Printed<'a> {
    #[serde(flatten)]
    pub vehicle: &'a Vehicle,
    /// None for a spreadsheet's row.
    #[serde(flatten)]
    pub proof: Option<PrintedProof>,
}

#[derive(Serialize)]
pub struct PrintedProof {
    authenticity: &'static str,
    issued: Option<Timestamp>,
}

impl PrintedProof {
    /// A vehicle file may have these, and they prove nothing there.
    pub const NAMES: [&str; 2] = ["authenticity", "issued"];
}

impl From<Option<&Signing>> for PrintedProof {
    fn from(signing: Option<&Signing>) -> Self {
        let authenticity = if signing.is_some() { "verified" } else { "unverified" };
        Self { authenticity, issued: signing.map(|signing| signing.issued) }
    }
}
