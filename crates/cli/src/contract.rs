//! `ivce contract`.

use std::path::PathBuf;

use clap::Subcommand;
use domain::{Result, Tid};
use serde_json::json;
use station::{
    Contract,
    command::{DraftContract, UseContract},
    usecases::{contracts, rehearsal::Exchange},
};

use crate::{
    certificate,
    context::{Context, Output, assignment},
};

#[derive(Subcommand)]
pub enum Command {
    /// Draft a contract folder from a WSDL, and list what is left to map
    ///
    /// With --user, a URL is fetched with the station's proxy, roots and key.
    Init {
        #[arg(long, value_name = "FILE|URL")]
        wsdl: String,
        #[arg(default_value = "contract")]
        dir: PathBuf,
        /// Say which of the service's operations a step is, such as vinculaIVCe=Associar
        #[arg(long = "step", value_name = "STEP=OPERATION", value_parser = assignment)]
        steps: Vec<(String, String)>,
        /// Fetch the URL with no station, trusting the certificates in this file too
        #[arg(long, value_name = "FILE")]
        root: Vec<PathBuf>,
        /// Unlock the station's key first, for a server that wants a client certificate
        #[arg(long, conflicts_with = "root")]
        unlock: bool,
    },
    /// Build and validate samples of each operation, and read the samples in DIR/replies
    Check { dir: PathBuf },
    /// Make new requests under this contract, or under the shipped one
    Use {
        dir: Option<PathBuf>,
        /// Confirm a reconstructed contract for Produção
        #[arg(long)]
        accept_reconstructed: bool,
    },
    /// In Homologação, initialise, bind and cancel a virtual tag, and show each message and how it was understood
    Rehearse {
        /// The virtual tag's id, for a back office that takes only tags that it sold
        #[arg(long)]
        tid: Option<Tid>,
        /// Set one field of the made-up truck, such as placa=ABC1D23
        #[arg(long = "set", value_name = "FIELD=TEXT", value_parser = assignment)]
        fields: Vec<(String, String)>,
    },
}

pub fn run(context: &Context, command: Command) -> Result<Output> {
    match command {
        Command::Init { wsdl, dir, steps, root, unlock } => {
            if unlock {
                certificate::unlock(context)?;
            }
            let (folder, steps) = (context.destination(dir.clone()), steps.into_iter().collect());
            let as_station = unlock || (context.names_an_account() && root.is_empty() && wsdl.contains("://"));
            let left = match as_station {
                true => context.call(DraftContract { wsdl, steps, folder })?,
                false => contracts::draft(&wsdl, &steps, &root, &folder)?,
            };
            let head = context.texts.with("out-contract-drafted", &[("path", &dir.display())]);
            let items = left.iter().map(|item| format!("- {item}"));
            Ok(Output::lines(json!({ "left": left }), [head].into_iter().chain(items)))
        }
        Command::Check { dir } => {
            let report = Contract::load(&dir)?.check(&dir)?;
            let requests = report.requests.keys().map(|operation| format!("{operation}: ok"));
            let replies =
                report.replies.iter().map(|(file, reply)| format!("{file}: {} {}", reply.class, json!(reply.values)));
            let notes = report.notes.iter().map(|note| format!("- {note}"));
            Ok(Output::lines(&report, requests.chain(replies).chain(notes)))
        }
        Command::Use { dir, accept_reconstructed } => {
            context.perform(UseContract { folder: dir, accept_reconstructed })
        }
        Command::Rehearse { tid, fields } => {
            context.sign_in()?;
            let console = context.console()?;
            console.station.check_can_rehearse()?;
            certificate::unlock(context)?;
            let _working = context.duties()?;
            let rehearsal = console.rehearse(tid, fields.into_iter().collect())?;
            let end = match &rehearsal.problem {
                Some(problem) => format!("{} [{}]", context.texts.problem(problem), problem.code),
                None => context.texts.get("rehearsal-passed"),
            };
            let exchanges = rehearsal.exchanges.iter().map(|exchange| describe(context, exchange));
            Ok(Output::lines(&rehearsal, exchanges.chain([end])).done_if(rehearsal.problem.is_none()))
        }
    }
}

fn describe(context: &Context, exchange: &Exchange) -> String {
    let texts = &context.texts;
    let class = exchange.class.as_deref().unwrap_or("unexplained");
    let values = exchange.values.iter().map(|(name, text)| format!("{name} = {text}"));
    let problem = exchange.problem.iter().map(|problem| texts.problem(problem));
    let understood: Vec<_> = [texts.get(&format!("class-{class}"))].into_iter().chain(values).chain(problem).collect();
    let reply = exchange.reply.as_deref().unwrap_or_default().trim();
    format!("{}\n  > {}\n  < {reply}\n  = {}\n", exchange.operation, exchange.sent, understood.join(" · "))
}
