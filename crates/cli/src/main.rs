//! `ivce`: the console in a terminal. It parses arguments and prints; `station` does the work.

mod backup;
mod bar;
mod certificate;
mod context;
mod contract;
mod crlv;
mod desk;
mod errands;
mod fleet;
mod hub;
mod lot;
mod papers;
mod pouch;
mod profile;
mod queue;
mod setup;
mod simulate;
mod tag;

use std::{io::Write, process::ExitCode};

use clap::{CommandFactory, Parser, Subcommand, ValueEnum};
use context::{Context, Options, Output};
use domain::{Chassi, Cnpj, Code, Cpf, Placa, Renavam, Result};
use serde_json::json;
use station::command;

/// Fit Brasil-ID IVC-e tags to trucks.
///
/// Exit status: 0 done, 1 refused or failed, 2 wrong usage. Secrets come from a prompt or from IVCE_PIN,
/// IVCE_PFX_PASSWORD, IVCE_PASSWORD, IVCE_PROXY_PASSWORD and IVCE_HUB_PASSWORD, never from arguments.
#[derive(Parser)]
#[command(name = "ivce", version)]
struct Arguments {
    #[command(flatten)]
    options: Options,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Do the whole job in a scratch training station
    Demo(simulate::DemoOptions),
    /// Show the environment, the queue and the stock
    Status,
    /// Validate an identifier and print it unpunctuated
    Check {
        kind: Identifier,
        #[arg(allow_hyphen_values = true)]
        value: String,
    },
    #[command(flatten)]
    Crlv(crlv::Command),
    /// Import, list and edit fleets
    #[command(subcommand)]
    Fleet(fleet::Command),
    /// Find a plate, RENAVAM, chassi, tag or word of a customer's columns by its start
    Search { text: String },
    /// Read, prepare and bind tags
    #[command(subcommand)]
    Tag(tag::Command),
    /// Receive, check and confirm lots of tags
    #[command(subcommand)]
    Lot(lot::Command),
    /// List, send and settle requests
    Queue {
        /// Show or decide a request of this other station, through the hub
        #[arg(long, global = true, value_name = "NAME")]
        station: Option<String>,
        #[command(subcommand)]
        command: queue::Command,
    },
    /// Pair this station with others, for pouches
    #[command(subcommand)]
    Station(pouch::Station),
    /// Move requests, outcomes and ready tags between paired stations, in a file
    #[command(subcommand)]
    Pouch(pouch::Pouch),
    /// Save, take and publish the set-up that an operator's stations share
    #[command(subcommand)]
    Profile(profile::Command),
    /// Share work among stations through PostgreSQL
    #[command(subcommand)]
    Hub(hub::Command),
    /// Find and choose the signing certificate
    #[command(subcommand)]
    Certificate(certificate::Command),
    #[command(flatten)]
    Setup(setup::Command),
    #[command(flatten)]
    Desk(desk::Command),
    #[command(flatten)]
    Papers(papers::Command),
    /// For a tag factory: order TIDs, register EPs and sell
    #[command(subcommand)]
    Factory(errands::Factory),
    /// For the certifying committee: decide on orders of TIDs
    #[command(subcommand)]
    Committee(errands::Committee),
    /// For a roadside reader: decode tags and register passages
    #[command(subcommand)]
    Passage(errands::Passage),
    /// Check the journal
    #[command(subcommand)]
    Audit(Audit),
    /// Move Treinamento's virtual tags and network
    #[command(subcommand)]
    Training(simulate::Training),
    /// Run the simulated back office
    #[command(subcommand)]
    Sandbox(simulate::Sandbox),
    /// Print a shell's completions
    Completions { shell: clap_complete::Shell },
    /// Print the manual page, in roff
    Manpage,
}

#[derive(Clone, ValueEnum)]
enum Identifier {
    Placa,
    Renavam,
    Chassi,
    Cpf,
    Cnpj,
}

#[derive(Subcommand)]
enum Audit {
    /// Find any event, message or record that was changed or removed
    Verify,
}

fn main() -> ExitCode {
    station::serve_if_worker();
    let arguments = Arguments::parse();
    let context = Context::new(arguments.options);
    let output = context.with_progress(|| run(&context, arguments.command)).unwrap_or_else(|problem| {
        let detail = problem.detail.as_ref().map(|detail| format!(": {detail}")).unwrap_or_default();
        let field = problem.args.get("field").map(|field| format!("{field}: ")).unwrap_or_default();
        let field = problem.args.get("file").map_or(field, |file| format!("{file}: "));
        let _ =
            writeln!(std::io::stderr(), "ivce: {field}{} [{}{detail}]", context.texts.problem(&problem), problem.code);
        Output::new(json!({ "error": context.problem_json(&problem) }), "").failed()
    });
    context.print(&output);
    if output.done { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn run(context: &Context, command: Command) -> Result<Output> {
    match command {
        Command::Demo(options) => simulate::demo(context, options),
        Command::Status => status(context),
        Command::Check { kind, value } => {
            check(&kind, &value).map(|value| Output::new(json!({ "value": value }), value))
        }
        Command::Crlv(command) => crlv::run(context, command),
        Command::Fleet(command) => fleet::run(context, command),
        Command::Search { text } => fleet::search(context, text),
        Command::Tag(command) => tag::run(context, command),
        Command::Lot(command) => lot::run(context, command),
        Command::Factory(command) => errands::factory(context, command),
        Command::Committee(command) => errands::committee(context, command),
        Command::Passage(command) => errands::passage(context, command),
        Command::Queue { station, command } => queue::run(context, station, command),
        Command::Station(command) => pouch::station(context, command),
        Command::Pouch(command) => pouch::pouch(context, command),
        Command::Profile(command) => profile::run(context, command),
        Command::Hub(command) => hub::run(context, command),
        Command::Certificate(command) => certificate::run(context, command),
        Command::Setup(command) => setup::run(context, command),
        Command::Desk(command) => desk::run(context, command),
        Command::Papers(command) => papers::run(context, command),
        Command::Audit(Audit::Verify) => audit(context),
        Command::Training(command) => simulate::training(context, command),
        Command::Completions { shell } => {
            clap_complete::generate(shell, &mut Arguments::command(), "ivce", &mut std::io::stdout());
            Ok(Output::new((), ""))
        }
        Command::Manpage => {
            let written = clap_mangen::Man::new(Arguments::command()).render(&mut std::io::stdout());
            written.map(|()| Output::new((), "")).map_err(|error| Code::DiskFailed.because(error))
        }
        Command::Sandbox(command) => simulate::sandbox(context, command),
    }
}

fn check(kind: &Identifier, text: &str) -> Result<String> {
    Ok(match kind {
        Identifier::Placa => text.parse::<Placa>()?.to_string(),
        Identifier::Renavam => text.parse::<Renavam>()?.to_string(),
        Identifier::Chassi => {
            text.parse().and_then(|chassi: Chassi| chassi.check_standard().map(|()| chassi))?.to_string()
        }
        Identifier::Cpf => text.parse::<Cpf>()?.to_string(),
        Identifier::Cnpj => text.parse::<Cnpj>()?.to_string(),
    })
}

fn status(context: &Context) -> Result<Output> {
    context.call(command::GetKey {})?;
    let (status, texts) = (context.call(command::GetStatus {})?, &context.texts);
    let environment = texts.term("environment", status.environment);
    let args: [(_, &dyn ToString); _] = [
        ("environment", &environment),
        ("open", &status.open),
        ("attention", &status.attention),
        ("ready", &status.stock.ready),
    ];
    let lines = [texts.with("out-status", &args)]
        .into_iter()
        .chain(status.warnings.iter().map(|warning| texts.problem(warning)));
    Ok(Output::lines(&status, lines))
}

fn audit(context: &Context) -> Result<Output> {
    // Opening a mistyped folder would create an empty journal, which verifies.
    let file = context.folder()?.file(context.environment()?, "db");
    if !file.exists() {
        return Err(Code::FileUnreadable.with("path", file.display()));
    }
    let audit = context.call(command::VerifyAudit {})?;
    Ok(Output::new(&audit, context.texts.with("out-audit", &[("count", &audit.events), ("head", &audit.head)])))
}
