//! `ivce station` and `ivce pouch`.

use std::path::PathBuf;

use clap::Subcommand;
use domain::{Result, Tid};
use serde_json::json;
use station::{
    command::*,
    usecases::{pouch::pairing::PeerView, stock::TagChoice},
};

use crate::context::{Context, Output};

#[derive(Subcommand)]
pub enum Station {
    /// Save this station's public card, for another station to pair with
    Card { file: PathBuf },
    /// Pair with the station whose card this is. Check with someone there that the fingerprint is theirs
    Trust {
        file: PathBuf,
        #[arg(long)]
        name: String,
    },
    /// Take no more pouches from a station, and send it none
    Revoke { name: String },
    /// List the paired stations, and what waits for each
    List,
    /// Choose the station that sends this one's work. With no name, this one decides by itself again
    HandTo { name: Option<String> },
}

#[derive(Subcommand)]
pub enum Pouch {
    /// Hand over all unsent work on tags, the outcomes that are owed and some ready tags
    Send {
        file: PathBuf,
        /// A paired station
        #[arg(long, value_name = "NAME")]
        to: String,
        /// Send so many ready tags, of those prepared last
        #[arg(long, value_name = "N", default_value_t = 0)]
        tags: u32,
        /// Send this ready tag
        #[arg(long = "tid", value_name = "TID")]
        tids: Vec<Tid>,
    },
    /// Take in a pouch. Doing so again changes nothing
    Receive { file: PathBuf },
    /// Save the list of the tags that are on their way to a station, as a PDF
    PackingList {
        file: PathBuf,
        #[arg(long, value_name = "NAME")]
        to: String,
    },
}

fn fingerprint(context: &Context, fingerprint: &str) -> Output {
    let text = context.texts.with("fingerprint-is", &[("fingerprint", &fingerprint)]);
    Output::new(json!({ "fingerprint": fingerprint }), text)
}

fn peer_line(context: &Context, peer: &PeerView) -> String {
    let texts = &context.texts;
    let heard = peer.heard_at.map_or_else(|| texts.get("never-heard"), |time| texts.time(time));
    let waiting = texts.with("peer-waiting", &[("handed", &peer.handed), ("tags", &peer.tags_in_transit)]);
    let receiver = peer.is_receiver.then(|| texts.get("peer-is-receiver"));
    [peer.name.clone(), peer.fingerprint.clone(), heard, waiting]
        .into_iter()
        .chain(receiver)
        .collect::<Vec<_>>()
        .join(" · ")
}

pub fn station(context: &Context, command: Station) -> Result<Output> {
    match command {
        Station::Card { file } => {
            Ok(fingerprint(context, &context.call(SaveStationCard { file: context.destination(file) })?))
        }
        Station::Trust { file, name } => Ok(fingerprint(context, &context.call(TrustStation { path: file, name })?)),
        Station::Revoke { name } => context.perform(RevokeStation { name }),
        Station::HandTo { name } => context.perform(ChooseReceiver { name }),
        Station::List => {
            let pairings = context.call(ListPeers {})?;
            Ok(Output::lines(&pairings, pairings.stations.iter().map(|peer| peer_line(context, peer))))
        }
    }
}

/// A line for each count that is not zero.
fn counted(context: &Context, counts: &[(&str, usize)]) -> Vec<String> {
    let line = |(name, count): &(&str, usize)| context.texts.with(&format!("pouch-{name}"), &[("count", count)]);
    let lines: Vec<_> = counts.iter().filter(|(_, count)| *count > 0).map(line).collect();
    if lines.is_empty() { vec![context.texts.get("pouch-nothing")] } else { lines }
}

pub fn pouch(context: &Context, command: Pouch) -> Result<Output> {
    let texts = &context.texts;
    match command {
        Pouch::Send { file, to, tags, tids } => {
            let tags = TagChoice { tids, count: tags };
            let sent = context.call(SendPouch { to, file: context.destination(file), tags })?;
            let counts = [
                ("requests", sent.requests),
                ("repeated", sent.repeated),
                ("outcomes", sent.outcomes),
                ("tags", sent.tags),
                ("pictures", sent.pictures),
                ("vehicles", sent.vehicles),
                ("kept", sent.kept),
            ];
            let head = texts.with("pouch-sent-to", &[("name", &sent.to)]);
            let more = sent.has_more.then(|| texts.get("pouch-has-more"));
            Ok(Output::lines(&sent, [head].into_iter().chain(counted(context, &counts)).chain(more)))
        }
        Pouch::Receive { file } => {
            let received = context.call(ReceivePouch { path: file })?;
            let counts = [
                ("requests", received.requests),
                ("in_doubt", received.in_doubt),
                ("outcomes", received.outcomes),
                ("tags", received.tags),
                ("pictures", received.pictures),
                ("vehicles", received.vehicles),
                ("profile", received.profile.into()),
                ("already", received.already),
                ("declined", received.declined.len()),
            ];
            let declined = received.declined.iter().map(|declined| {
                format!(
                    "  {} {}: {}",
                    declined.placa.as_deref().unwrap_or_default(),
                    declined.tid,
                    texts.problem(&declined.problem)
                )
            });
            received.profile_problem.iter().for_each(|problem| context.warn(problem));
            let head = texts.with("pouch-received-from", &[("name", &received.from)]);
            Ok(Output::lines(&received, [head].into_iter().chain(counted(context, &counts)).chain(declined)))
        }
        Pouch::PackingList { file, to } => {
            Ok(context.counted("pouch-tags", context.call(SavePackingList { to, file: context.destination(file) })?))
        }
    }
}
