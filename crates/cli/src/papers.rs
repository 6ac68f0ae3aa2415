//! `ivce attach`, `ivce dossier` and `ivce fleet report`.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use domain::{Result, Tid};
use station::{
    Page,
    command::*,
    usecases::{crlvs::reading::Source, install::proof::RemarkChanges, papers::stationery::SavedPaper},
};

use crate::{
    certificate,
    context::{Context, Output},
};

#[derive(Subcommand)]
pub enum Command {
    /// Add photos and remarks to a tag's installation, and show all that it has
    Attach {
        #[arg(required_unless_present = "missing")]
        tid: Option<Tid>,
        /// JPEG, PNG or WebP
        photos: Vec<PathBuf>,
        /// Where on the vehicle the tag was put
        #[arg(long)]
        position: Option<String>,
        /// Who received the vehicle
        #[arg(long)]
        receiver: Option<String>,
        #[arg(long)]
        note: Option<String>,
        /// Take off the photo with this hash
        #[arg(long, value_name = "SHA256")]
        remove: Vec<String>,
        /// List the installations that lack the photo that the station requires
        #[arg(long, conflicts_with_all = ["tid", "position", "receiver", "note", "remove"])]
        missing: bool,
    },
    /// Save all that proves a tag's installation as one PDF, which is signed if the key can be unlocked
    Dossier {
        tid: Tid,
        file: PathBuf,
        #[command(flatten)]
        signing: Signing,
    },
}

#[derive(Args)]
pub struct Signing {
    /// Ask for the PIN or the key file's password if no variable has it
    #[arg(long)]
    unlock: bool,
}

pub fn run(context: &Context, command: Command) -> Result<Output> {
    match command {
        Command::Attach { tid: None, .. } => {
            let missing = context.call(ListMissingPhotos { page: Page::ALL })?;
            Ok(Output::lines(&missing, missing.installations.iter().map(|it| format!("{} {}", it.tid, it.placa))))
        }
        Command::Attach { tid: Some(tid), photos, position, receiver, note, remove, .. } => {
            if !photos.is_empty() {
                context.call(AddPhotos { tid: tid.clone(), photos: photos.into_iter().map(Source::Path).collect() })?;
            }
            for sha256 in remove {
                context.call(RemovePhoto { tid: tid.clone(), sha256 })?;
            }
            if [&position, &receiver, &note].iter().any(|change| change.is_some()) {
                context.call(SetRemarks { tid: tid.clone(), changes: RemarkChanges { position, receiver, note } })?;
            }
            let proof = context.call(GetProof { tid })?;
            let pictures =
                proof.pictures.iter().map(|it| format!("{} {}", it.sha256, context.texts.term("exhibit", it.kind)));
            let remarks = [&proof.remarks.position, &proof.remarks.receiver, &proof.remarks.note];
            Ok(Output::lines(&proof, pictures.chain(remarks.into_iter().filter(|text| !text.is_empty()).cloned())))
        }
        Command::Dossier { tid, file, signing } => {
            signing.prepare(context)?;
            Ok(outcome(context, &context.call(SaveDossier { tid, file: context.destination(file) })?))
        }
    }
}

pub fn closing_list(context: &Context, fleet: String, file: PathBuf, signing: &Signing) -> Result<Output> {
    let is_pdf = file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("pdf"));
    if is_pdf {
        signing.prepare(context)?;
    }
    let saved = context.call(SaveClosingList { fleet, file: context.destination(file) })?;
    Ok(if is_pdf { outcome(context, &saved) } else { Output::new(&saved, context.texts.get("out-done")) })
}

impl Signing {
    fn prepare(&self, context: &Context) -> Result<()> {
        context.sign_in()?;
        if self.unlock || certificate::has_secret_at_hand(context)? { certificate::unlock(context) } else { Ok(()) }
    }
}

fn outcome(context: &Context, saved: &SavedPaper) -> Output {
    Output::new(saved, context.texts.get(if saved.signed { "saved-signed" } else { "saved-unsigned" }))
}
