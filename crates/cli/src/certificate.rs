//! `ivce certificate`.

use std::{
    io::IsTerminal,
    path::{Path, PathBuf},
};

use clap::Subcommand;
use domain::{Code, Result};
use secrecy::SecretString;
use station::{
    KeyState, PinState,
    command::*,
    usecases::keys::{self, FoundCertificate},
};

use crate::context::{Context, Output, Secret};

const PIN: &str = "IVCE_PIN";
const FILE_PASSWORD: &str = "IVCE_PFX_PASSWORD";

#[derive(Subcommand)]
pub enum Command {
    /// Describe a .pfx or PEM file, or else the station's certificate
    Show {
        #[arg(long, value_name = "FILE")]
        pfx: Option<PathBuf>,
    },
    /// List the certificates on cards and tokens. It needs no PIN
    List {
        /// A PKCS#11 module [default: every installed one]
        #[arg(long, value_name = "FILE")]
        module: Option<PathBuf>,
    },
    /// Choose the certificate that signs requests
    Use {
        /// A .pfx or PEM file
        #[arg(long, value_name = "FILE", required_unless_present = "module", conflicts_with = "module")]
        pfx: Option<PathBuf>,
        /// Keep the file's password in the system's keyring
        #[arg(long, requires = "pfx")]
        remember: bool,
        /// The PKCS#11 module of a card or token
        #[arg(long, value_name = "FILE")]
        module: Option<PathBuf>,
        /// The start of the certificate's fingerprint, if the card has several
        #[arg(long, requires = "module")]
        fingerprint: Option<String>,
    },
    /// Try the PIN or password once. A typed PIN that works lets scripts use IVCE_PIN again
    Unlock,
    /// Save the public key and the certificate as PEM, for the back office to register
    Export { file: PathBuf },
}

fn line(context: &Context, found: &FoundCertificate) -> String {
    let (certificate, texts) = (&found.certificate, &context.texts);
    let parts =
        [
            Some(certificate.holder.clone()),
            certificate.document.as_ref().map(ToString::to_string),
            certificate.kind.clone(),
            Some(found.problem.as_ref().map_or_else(
                || texts.with("days-left", &[("days", &found.days_left)]),
                |problem| texts.problem(problem),
            )),
            Some(format!("{:.12} {}", certificate.fingerprint, found.path.display())),
        ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

/// A file's password, asked for only if it has one.
fn file_password(context: &Context, path: &Path) -> Result<SecretString> {
    match keys::show_file(path, &SecretString::default()) {
        Err(problem) if problem.code == Code::PasswordWrong => {
            Ok(context.secret(FILE_PASSWORD, "ask-file-password")?.text)
        }
        opened => opened.map(|_| SecretString::default()),
    }
}

pub fn run(context: &Context, command: Command) -> Result<Output> {
    match command {
        Command::Show { pfx: Some(path) } => {
            let found = keys::show_file(&path, &file_password(context, &path)?)?;
            Ok(Output::new(&found, line(context, &found)))
        }
        Command::Show { pfx: None } => {
            Ok(Output::record(context.call(GetKey {})?.certificate.ok_or(Code::KeyNotChosen)?))
        }
        Command::List { module } => {
            let survey = context.call(ListCertificates { module })?;
            let problems = survey.problems.iter().map(|problem| context.texts.problem(problem));
            Ok(Output::lines(&survey, survey.certificates.iter().map(|found| line(context, found)).chain(problems)))
        }
        Command::Use { pfx: Some(path), remember, .. } => {
            context.perform(ChooseKeyFile { password: file_password(context, &path)?, path, remember })
        }
        Command::Use { module, fingerprint, .. } => context
            .perform(ChooseCard { module: module.unwrap_or_default(), fingerprint: fingerprint.unwrap_or_default() }),
        Command::Unlock => unlock(context).map(|()| context.done()),
        Command::Export { file } => context.perform(ExportPublicKey { file: context.destination(file) }),
    }
}

/// Unlocks the key with the environment's secret or, where that is missing or barred, a typed one.
pub fn unlock(context: &Context) -> Result<()> {
    match unlock_with(context, |variable, prompt| context.secret(variable, prompt)) {
        Err(problem) if problem.code == Code::PinMustBeTyped && std::io::stdin().is_terminal() => {
            unlock_by_hand(context)
        }
        outcome => outcome,
    }
}

/// Whether the key is locked, and a variable holds what unlocks it.
pub fn has_secret_at_hand(context: &Context) -> Result<bool> {
    let variable = match context.call(GetKey {})?.state {
        KeyState::NeedsPassword => FILE_PASSWORD,
        KeyState::NeedsPin { pin_pad: false, .. } => PIN,
        _ => return Ok(false),
    };
    Ok(std::env::var_os(variable).is_some_and(|secret| !secret.is_empty()))
}

pub fn unlock_by_hand(context: &Context) -> Result<()> {
    unlock_with(context, |variable, prompt| context.ask(variable, prompt))
}

fn unlock_with(context: &Context, obtain: impl Fn(&str, &str) -> Result<Secret>) -> Result<()> {
    let (secret, last_try) = match context.call(GetKey {})?.state {
        KeyState::Unlocked | KeyState::Unknown => return Ok(()),
        KeyState::Unavailable { problem } => return Err(problem),
        KeyState::NeedsPassword => (obtain(FILE_PASSWORD, "ask-file-password")?, false),
        KeyState::NeedsPin { pin, pin_pad } => {
            // The warning comes before the prompt, so typing a PIN after it is the confirmation.
            let last_try = pin == PinState::FinalTry;
            if last_try {
                context.remark(&context.texts.problem(&Code::PinLastTry.into()));
            }
            // With a PIN pad, a person starts each try by pressing Enter.
            (if pin_pad { context.ask(PIN, "ask-pin-pad")? } else { obtain(PIN, "ask-pin")? }, last_try)
        }
    };
    context.call(UnlockKey { secret: secret.text, typed: secret.typed, last_try })
}
