//! Making, finding and restoring backups.

use std::path::{Path, PathBuf};

use clap::Subcommand;
use domain::{Code, Environment, Result};
use serde_json::json;
use station::{
    Texts,
    command::{BackUp, ListBackups},
    usecases::{
        backups::{
            restoring::{self, Authority},
            shelf::{self, Backup},
        },
        review::loss_warning,
    },
};

use crate::context::{Context, Output};

#[derive(Subcommand)]
pub enum Command {
    /// Check the data file, and replace today's backup
    Now,
    /// List the backups in the station's backup folder, or in another
    List { dir: Option<PathBuf> },
    /// Replace the data file, keeping the old one and all of it that can still be read
    Restore {
        file: PathBuf,
        /// Use the recovery code, from a prompt or IVCE_RECOVERY_CODE, and not a supervisor's password
        #[arg(long)]
        recovery_code: bool,
    },
    /// Give up a missing data file, and begin a new station in its folder
    StartOver,
}

pub fn run(context: &Context, command: Command) -> Result<Output> {
    match command {
        Command::Now => context.call(BackUp {}).map(|path| Output::record(json!({ "path": path }))),
        Command::List { dir } => {
            let backups = list(context, dir)?;
            Ok(Output::lines(&backups, backups.iter().map(|backup| line(&context.texts, backup))))
        }
        Command::Restore { file, recovery_code } => restore(context, &file, recovery_code),
        Command::StartOver => {
            restoring::start_over(&context.folder()?, context.environment()?).map(|()| context.done())
        }
    }
}

/// Where the station does not open, there is nobody to sign in.
fn list(context: &Context, dir: Option<PathBuf>) -> Result<Vec<Backup>> {
    if dir.is_none() {
        match context.call(ListBackups {}) {
            Err(problem) if matches!(problem.code, Code::DataMissing | Code::DataDamaged | Code::NoAccounts) => {}
            outcome => return outcome,
        }
    }
    if let Some(dir) = dir.as_ref().filter(|dir| !dir.is_dir()) {
        return Err(Code::FileUnreadable.with("path", dir.display()));
    }
    Ok(shelf::look(&context.folder()?, context.environment()?, dir).backups)
}

fn line(texts: &Texts, Backup { path, made_at, label, own, .. }: &Backup) -> String {
    let mut parts = vec![texts.time(*made_at)];
    parts.extend(own.map(|own| texts.get(if own { "this-station" } else { "backup-of-other" })));
    match label {
        Some(label) => {
            parts.extend(label.names.iter().cloned());
            parts.push(texts.with("backup-holds", &[("count", &label.holds.requests), ("open", &label.holds.open)]));
        }
        None => parts.push(texts.get("backup-unreadable")),
    }
    format!("{}\n  {}", parts.join(" · "), path.display())
}

fn restore(context: &Context, file: &Path, by_code: bool) -> Result<Output> {
    let (texts, environment) = (&context.texts, context.environment()?);
    let authority = match environment {
        Environment::Treinamento => Authority::Nobody,
        _ if by_code => {
            Authority::RecoveryCode { code: context.secret("IVCE_RECOVERY_CODE", "ask-recovery-code")?.text }
        }
        _ => Authority::Supervisor(context.credentials()?),
    };
    let restored = restoring::prepare(&context.folder()?, environment, file, &authority)?.restore()?;
    let lines = [
        Some(texts.with("restored-counts", &[("salvaged", &restored.salvaged), ("doubts", &restored.in_doubt)])),
        restored.lost.map(|loss| texts.problem(&loss_warning(loss))),
        (restored.suspect > 0).then(|| texts.with("suspect-tags", &[("count", &restored.suspect)])),
    ];
    Ok(Output::lines(&restored, lines.into_iter().flatten()))
}
