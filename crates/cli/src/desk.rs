//! The supervisor's commands: accounts, review, records and backups.

use std::path::PathBuf;

use clap::Subcommand;
use domain::{Problem, RequestId, Result, Role, Tid, request::Concern};
use jiff::civil::Date;
use secrecy::SecretString;
use serde_json::json;
use station::{Page, command::*, records::Paper};

use crate::{
    context::{Context, Output},
    queue,
};

const NEW_PASSWORD: &str = "IVCE_NEW_PASSWORD";

#[derive(Subcommand)]
pub enum Command {
    /// Manage accounts. A new password comes from a prompt or from IVCE_NEW_PASSWORD
    #[command(subcommand)]
    User(User),
    /// List all that needs a supervisor, oldest first
    Review {
        /// approval, in_doubt, refused, exhausted, overdue, unwritten, unverified or overridden
        #[arg(long)]
        only: Option<Concern>,
    },
    /// Print the last two weeks' figures as JSON
    Figures,
    /// Save a binding's receipt as a PDF
    Receipt {
        id: RequestId,
        file: PathBuf,
        /// a4, or roll for 80 mm
        #[arg(long, default_value = "a4")]
        paper: Paper,
    },
    /// Save the requests of a period as .xlsx or .csv
    Report {
        file: PathBuf,
        #[arg(long, value_name = "YYYY-MM-DD")]
        from: Date,
        #[arg(long, value_name = "YYYY-MM-DD")]
        to: Date,
    },
    /// Save a tag's signed requests, replies and timeline in a folder
    Evidence { tid: Tid, dir: PathBuf },
    /// Erase an owner's personal data (LGPD)
    EraseOwner {
        /// CPF or CNPJ
        document: String,
        #[arg(long)]
        reason: String,
    },
    /// Make, list and restore backups
    #[command(subcommand)]
    Backup(Backup),
    /// Send bindings, refusals and cancellations to this address, and print the signing secret. With none, show it
    Webhook {
        url: Option<String>,
        #[arg(long)]
        allow_plain_http: bool,
        /// Stop sending them
        #[arg(long, conflicts_with = "url")]
        off: bool,
    },
}

#[derive(Subcommand)]
pub enum User {
    List,
    /// Create the first supervisor, and print the recovery code
    Init {
        name: String,
    },
    /// Add an account, or set its role and password
    Add {
        name: String,
        /// technician or supervisor [default: the account's present role, or technician]
        #[arg(long)]
        role: Option<Role>,
    },
    Disable {
        name: String,
    },
    /// Change your own password
    Password,
    /// Set a supervisor's password with the recovery code, from a prompt or IVCE_RECOVERY_CODE
    Recover {
        name: String,
    },
}

#[derive(Subcommand)]
pub enum Backup {
    Now,
    List,
    /// Replace the data file, keeping the old one and all of it that can still be read
    Restore {
        file: PathBuf,
    },
}

fn user(context: &Context, command: User) -> Result<Output> {
    let new_password = || context.new_secret(NEW_PASSWORD);
    let recovery = |code: String| {
        Output::new(json!({ "recovery_code": code }), format!("{}\n{code}", context.texts.get("recovery-code-advice")))
    };
    match command {
        User::List => {
            let people = context.call(ListAccounts {})?;
            Ok(Output::lines(
                &people,
                people.iter().map(|person| format!("{} ({})", person.name, context.texts.term("role", person.role))),
            ))
        }
        User::Init { name } => context.call(CreateFirstSupervisor { name, password: new_password()? }).map(recovery),
        User::Add { name, role } => {
            context.sign_in()?;
            let known =
                context.call(ListAccounts {})?.into_iter().find(|known| known.name.eq_ignore_ascii_case(name.trim()));
            let role = role.or(known.and_then(|known| known.role)).unwrap_or(Role::Technician);
            context.perform(SaveAccount { name, role: Some(role), password: Some(new_password()?) })
        }
        User::Disable { name } => context.perform(SaveAccount { name, role: None, password: None }),
        User::Password => {
            context.perform(ChangePassword { current: context.credentials()?.1.clone(), password: new_password()? })
        }
        User::Recover { name } => {
            let code = context.secret("IVCE_RECOVERY_CODE", "ask-recovery-code")?.text;
            context.call(RecoverAccess { code, name, password: new_password()? }).map(recovery)
        }
    }
}

/// A script must not take one station's figures for all of them.
fn whole_unless(context: &Context, partial: Option<&Problem>, output: Output) -> Output {
    partial.inspect(|problem| context.warn(problem));
    output.done_if(partial.is_none())
}

pub fn run(context: &Context, command: Command) -> Result<Output> {
    let texts = &context.texts;
    match command {
        Command::User(command) => user(context, command),
        Command::Review { only } => {
            let review = context.call(ListReview { concern: only, page: Page::ALL })?;
            let items = review.items.iter().map(|item| {
                format!("{}\n{}", texts.term("concern", item.concern), queue::line(context, &item.request))
            });
            let output =
                Output::lines(&review, items.chain([texts.with("out-requests", &[("count", &review.items.len())])]));
            Ok(whole_unless(context, review.partial.as_ref(), output))
        }
        Command::Figures => {
            let figures = context.call(GetFigures {})?;
            Ok(whole_unless(context, figures.partial.as_ref(), Output::new(&figures, format!("{:#}", json!(figures)))))
        }
        Command::Receipt { id, file, paper } => context.perform(SaveReceipt { id, paper, path: file }),
        Command::Report { file, from, to } => {
            Ok(context.counted("out-requests", context.call(SaveReport { from, to, path: file })?))
        }
        Command::Evidence { tid, dir } => {
            Ok(context.counted("messages-saved", context.call(ExportEvidence { tid, folder: dir })?))
        }
        Command::EraseOwner { document, reason } => {
            Ok(context.counted("records-erased", context.call(EraseOwner { document, reason })?))
        }
        Command::Backup(Backup::Now) => context.call(BackUp {}).map(|path| Output::record(json!({ "path": path }))),
        Command::Backup(Backup::List) => {
            let backups = context.call(ListBackups {})?;
            Ok(Output::lines(
                &backups,
                backups.iter().map(|backup| format!("{}  {}", texts.time(backup.made_at), backup.path.display())),
            ))
        }
        Command::Backup(Backup::Restore { file }) => {
            let (environment, nobody) = (context.environment()?, (String::new(), SecretString::default()));
            let (name, password) =
                if environment == domain::Environment::Treinamento { &nobody } else { context.credentials()? };
            let restored = station::backups::restore(&context.folder()?, environment, &file, name, password)?;
            Ok(Output::new(
                &restored,
                texts.with("restored-counts", &[("salvaged", &restored.salvaged), ("doubts", &restored.in_doubt)]),
            ))
        }
        Command::Webhook { url: None, off: false, .. } => {
            Ok(Output::record(json!({ "url": context.call(GetSettings {})?.webhook })))
        }
        Command::Webhook { url, allow_plain_http, .. } => context
            .call(SetWebhook { address: url, allow_plain_http })
            .map(|secret| Output::record(json!({ "secret": secret }))),
    }
}
