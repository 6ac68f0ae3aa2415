//! What this station says of itself to others, and how the others are doing.

use domain::{Code, Environment, Result};
use hub::{Health, Standard, StationSummary};
use store::RequestFilter;

use crate::{
    integrations::hub::{self as link, HubLink},
    peers::{Peer, Peers},
    runtime::data::Data,
    usecases::{backups::shelf, call::Call, stock::Cover},
};

pub(crate) fn own(data: &Data) -> Result<Health> {
    let (settings, now) = (data.settings()?, data.now());
    let contract = data.chosen_contract(&settings)?;
    data.read(|reader| {
        let cover = Cover::of(reader, &settings, now)?;
        Ok(Health {
            program: link::PROGRAM.to_owned(),
            contract: contract.name().to_owned(),
            contract_digest: contract.digest().to_owned(),
            certificate_until: settings.key.as_ref().and_then(|key| key.certificate().ok()).map(|it| it.not_after),
            needs_backups: data.environment != Environment::Treinamento,
            backed_up_at: shelf::last_made(&data.folder, data.environment),
            open: reader.count_requests(RequestFilter::Open, now)?,
            ready: cover.ready,
            days_of_cover: cover.days,
            is_stock_low: cover.low,
            oldest_unsent: reader.oldest_unsent_binding()?,
        })
    })
}

/// The paired stations that are at no hub, by their latest pouches. The one that sends for this station is left out.
pub(crate) fn sites(data: &Data, peers: &Peers) -> Result<Vec<StationSummary>> {
    let settings = data.settings()?;
    let receiver = peers.receiver(data.environment, &settings);
    let sites: Vec<_> = peers.trusted().filter(|peer| peer.at_hub.is_none() && Some(*peer) != receiver).collect();
    if sites.is_empty() {
        return Ok(Vec::new());
    }
    let standard = link::standard(data)?;
    Ok(sites.into_iter().map(|peer| summary(peer, &standard)).collect())
}

fn summary(peer: &Peer, standard: &Standard) -> StationSummary {
    let (heard_at, health) = peer.word.clone().unzip();
    let (open, ready) = health.as_ref().map_or((0, 0), |health| (health.open, health.ready));
    let mut summary = StationSummary {
        name: peer.name.clone(),
        supervises: false,
        by_pouch: true,
        heard_at,
        copy_seen_at: None,
        events: 0,
        open,
        ready,
        health,
        alerts: Vec::new(),
    };
    summary.assess(standard);
    summary
}

/// The hub's members, and then the sites.
pub(crate) fn stations(call: &Call, link: &HubLink) -> Result<Vec<StationSummary>> {
    let (sites, standard) = (sites(call.data, &call.read(Peers::read)?)?, link::standard(call.data)?);
    match link.oversee(|hub| hub.stations(&standard, true)) {
        Err(problem) if matches!(problem.code, Code::HubNotJoined | Code::HubNotSupervising) && !sites.is_empty() => {
            Ok(sites)
        }
        members => Ok(members?.into_iter().chain(sites).collect()),
    }
}
