//! `ivce hub`.

use std::path::PathBuf;

use clap::{
    Args, Subcommand,
    builder::{PossibleValuesParser, TypedValueParser},
};
use domain::{Code, Environment, Result};
use secrecy::ExposeSecret;
use serde_json::json;
use station::{
    HUB_PASSWORD_VARIABLE, StationSummary,
    command::*,
    usecases::hub_admin::{Access, Admin},
};
use strum::VariantNames;

use crate::context::{Context, Output};

#[derive(Subcommand)]
pub enum Command {
    /// Create the hub in an empty PostgreSQL database
    Init {
        /// The only environment whose stations it takes: producao, homologacao or treinamento
        #[arg(id = "for", value_name = "ENVIRONMENT")]
        environment: Environment,
        #[command(flatten)]
        server: Server,
    },
    /// Bring a hub of an earlier release to the present format
    Upgrade {
        #[command(flatten)]
        server: Server,
    },
    /// Make a station's credential, and print it once
    Enrol {
        name: String,
        /// bench; supervision, to read and decide for all stations; or reports, to read only
        #[arg(long, default_value = "bench", value_parser = PossibleValuesParser::new(Access::VARIANTS).try_map(|name| name.parse::<Access>()))]
        access: Access,
        #[command(flatten)]
        server: Server,
    },
    /// End a credential and its open connections. The station's history stays
    Revoke {
        name: String,
        #[command(flatten)]
        server: Server,
    },
    /// Share this station's work. The password comes from IVCE_HUB_PASSWORD, or is typed and kept in the keyring
    Join {
        /// postgres://ROLE@HOST/DATABASE
        address: String,
        /// A root certificate to trust beside the system's
        #[arg(long, value_name = "FILE")]
        root: Option<PathBuf>,
    },
    /// Stop sharing, and forget other stations' tags
    Leave,
    /// Send new events, carry out decisions and learn of other stations' tags, now
    Sync,
    /// List the stations, and when each was last heard from
    Stations,
    /// List the tags and vehicles that two stations used
    Conflicts,
    /// Record that a conflict has been dealt with
    CloseConflict {
        id: i32,
        #[arg(long)]
        reason: String,
    },
}

#[derive(Args)]
pub struct Server {
    /// postgres://ADMINISTRATOR@HOST/DATABASE. The password comes from a prompt or IVCE_HUB_ADMIN_PASSWORD
    #[arg(long, value_name = "URL", env = "IVCE_HUB_ADMIN", hide_env_values = true)]
    admin: String,
    /// A root certificate to trust beside the system's
    #[arg(long, value_name = "FILE")]
    root: Option<PathBuf>,
}

impl Server {
    fn connect(&self, context: &Context) -> Result<Admin> {
        // A server on this machine may know its administrator with no password.
        let password = context.secret("IVCE_HUB_ADMIN_PASSWORD", "ask-hub-admin").ok().map(|secret| secret.text);
        Admin::connect(&self.admin, password.as_ref(), self.root.as_deref())
    }
}

pub fn run(context: &Context, command: Command) -> Result<Output> {
    let texts = &context.texts;
    match command {
        Command::Init { environment, server } => server.connect(context)?.create(environment).map(|()| context.done()),
        Command::Upgrade { server } => server.connect(context)?.upgrade().map(|()| context.done()),
        Command::Revoke { name, server } => server.connect(context)?.revoke(&name).map(|()| context.done()),
        Command::Enrol { name, access, server } => {
            let (role, password) = server.connect(context)?.enrol(&name, access)?;
            context.remark(&texts.with("out-enrolled", &[("role", &role)]));
            Ok(Output::record(json!({ "role": role, "password": password.expose_secret() })))
        }
        Command::Join { address, root } => {
            context.sign_in()?;
            let secret = context.secret(HUB_PASSWORD_VARIABLE, "ask-hub-password")?;
            context.call(JoinHub { address, password: secret.typed.then_some(secret.text), root })?;
            sync(context)
        }
        Command::Leave => context.perform(LeaveHub {}),
        Command::Sync => sync(context),
        Command::Stations => {
            let stations = context.call(ListStations {})?;
            Ok(Output::lines(&stations, stations.iter().map(|station| station_line(context, station))))
        }
        Command::Conflicts => {
            let conflicts = context.call(ListConflicts {})?;
            let lines = conflicts.iter().flat_map(|conflict| {
                let kind = if conflict.sides[0].tid == conflict.sides[1].tid { "tag" } else { "vehicle" };
                let sides = conflict.sides.iter().map(|side| {
                    format!(
                        "        {}  {}  {}  {}",
                        side.station,
                        side.placa.as_deref().unwrap_or_default(),
                        side.tid,
                        texts.term("tag", side.state)
                    )
                });
                [format!("{:>6}  {}", conflict.id, texts.term("conflict", kind))].into_iter().chain(sides)
            });
            Ok(Output::lines(&conflicts, lines.chain([texts.with("conflicts", &[("count", &conflicts.len())])])))
        }
        Command::CloseConflict { id, reason } => context.perform(CloseConflict { id, reason }),
    }
}

pub fn station_line(context: &Context, station: &StationSummary) -> String {
    let texts = &context.texts;
    let heard = station.heard_at.map_or_else(|| texts.get("never-heard"), |time| texts.time(time));
    let counts = texts.with("out-station", &[("open", &station.open), ("ready", &station.ready)]);
    let program = station.health.as_ref().map(|health| health.program.clone());
    let alerts = station.alerts.iter().map(|alert| texts.term("alert", alert));
    [station.name.clone(), heard, counts].into_iter().chain(program).chain(alerts).collect::<Vec<_>>().join(" · ")
}

fn sync(context: &Context) -> Result<Output> {
    let moved = context.call(ShareNow {})?;
    let counts: [(_, &dyn ToString); _] =
        [("events", &moved.events), ("decisions", &moved.decisions), ("tags", &moved.tags)];
    let pouches = context.texts.with("out-pouches", &[("received", &moved.pouches_in), ("sent", &moved.pouches_out)]);
    Ok(Output::lines(&moved, [context.texts.with("out-shared", &counts), pouches]))
}

/// For a command whose own work does not depend on the hub. Says whether there is a hub that answers.
pub fn share_in_passing(context: &Context) -> bool {
    let outcome = context.call(ShareNow {});
    if let Some(problem) = outcome.as_ref().err().filter(|problem| problem.code != Code::HubNotJoined) {
        context.warn(problem);
    }
    outcome.is_ok()
}
