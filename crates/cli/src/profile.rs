//! `ivce profile`.

use std::path::PathBuf;

use clap::Subcommand;
use domain::Result;
use station::{
    command::*,
    usecases::profile::following::{self, ProfileView},
};

use crate::{
    context::{Context, Output},
    hub::share_in_passing,
};

#[derive(Subcommand)]
pub enum Command {
    /// Show whose profile is in force here, and its version
    Show,
    /// Save the profile in force. A station that follows none begins to publish its own
    Export { file: PathBuf },
    /// Apply a profile, and take later ones only from its publisher. A new PC needs no account for it
    Import { file: PathBuf },
    /// Begin to publish this station's set-up, in pouches and through the hub
    Publish,
    /// Take the profile of a paired station. With no name, follow none and publish none
    Follow { name: Option<String> },
}

fn output(context: &Context, view: &ProfileView) -> Output {
    let texts = &context.texts;
    let whose = match (&view.publisher, &view.fingerprint) {
        (Some(name), Some(fingerprint)) => {
            texts.with("profile-follows", &[("name", name), ("fingerprint", fingerprint)])
        }
        (None, Some(fingerprint)) => texts.with("profile-publishes", &[("fingerprint", fingerprint)]),
        (_, None) => texts.get("profile-none"),
    };
    let version = view.version.map(|time| texts.with("profile-version", &[("when", &texts.time(time))]));
    Output::lines(view, [whose].into_iter().chain(version))
}

pub fn run(context: &Context, command: Command) -> Result<Output> {
    match command {
        Command::Show => {}
        Command::Import { file } if following::is_unclaimed(&context.folder()?) => {
            return Ok(output(context, &following::start_in(&context.folder()?, &file)?));
        }
        Command::Import { file } => _ = context.call(ImportProfile { path: file })?,
        Command::Export { file } => context.call(ExportProfile { file: context.destination(file) })?,
        Command::Publish => {
            context.call(PublishProfile {})?;
            share_in_passing(context);
        }
        Command::Follow { name } => {
            context.call(FollowProfile { name })?;
            share_in_passing(context);
        }
    }
    Ok(output(context, &context.call(GetProfile {})?))
}
