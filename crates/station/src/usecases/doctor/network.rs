//! The links from the station's set-up to the back office's knowing its key.

use domain::{Code, Problem, Result};
use outbox::{Acquaintance, LINK_NOTE, LinkStatus, Trial};

use crate::{
    devices::keys::Keys,
    runtime::{
        contact::{self, SetUp},
        postbox::Message,
    },
    settings::Settings,
    usecases::{
        call::Call,
        doctor::finding::{Finding, Step},
    },
};

const STEPS: [Step; 6] = [Step::Setup, Step::Dns, Step::Proxy, Step::Tls, Step::Backoffice, Step::Registration];

/// How far a request got.
enum Reach {
    /// A signed read was answered as the contract says.
    Whole,
    /// The server is there, and did not show that it knows the key, for this reason.
    Unproven(Problem),
}

/// One probe and one signed read go through every link in order, so a failure shows which were fine.
pub(super) fn check(call: &Call, keys: &Keys, settings: &Settings) -> Vec<(Step, Finding)> {
    let typed_proxy =
        matches!(settings.connection.proxy, backoffice::Proxy::Manual { .. }) && !settings.connection.is_loopback();
    let https = settings.connection.checked_address().is_ok_and(|address| address.scheme() == "https");
    let outcome = reach(call, keys, settings).map_err(|problem| (step_of(&problem, typed_proxy), problem));
    let finding = |step: Step| match &outcome {
        Err((broken, problem)) if *broken == step => Finding::Broken { problem: problem.clone() },
        Err((broken, problem)) if *broken < step || (step == Step::Tls && problem.code == Code::Offline) => {
            Finding::Skipped
        }
        Ok(Reach::Unproven(problem)) if step == Step::Registration => Finding::Unseen { problem: problem.clone() },
        _ if (step == Step::Tls && !https) || (step == Step::Proxy && !typed_proxy) => Finding::Skipped,
        _ => Finding::Fine,
    };
    STEPS.map(|step| (step, finding(step))).into()
}

fn reach(call: &Call, keys: &Keys, settings: &Settings) -> Result<Reach> {
    let data = call.data;
    data.usable_contract(settings)?;
    settings.connection.checked_address()?;
    settings.client_id.as_ref().ok_or(Code::ClientIdMissing)?;
    let set_up = SetUp::of(data, keys, settings)?;
    let (transport, network) =
        (contact::transport(data, keys, settings, &settings.connection)?, contact::network_runtime()?);
    let probed =
        network.block_on(contact::probe(data, &transport, &set_up.contract)).map_err(|outage| outage.problem)?;
    let (acquaintance, link) = call.read(|reader| Ok((Acquaintance::read(reader), reader.note(&LINK_NOTE)?)))?;
    let is_current = acquaintance.is_of(&set_up.id);

    let reach = match network.block_on(set_up.try_out(data, &transport)) {
        Trial::Passed => Reach::Whole,
        Trial::Refused(problem) => Reach::Unproven(Problem { code: Code::TrialRefused, ..problem }),
        Trial::Unexplained(problem) => return Err(Code::TrialUnexplained.because(problem)),
        Trial::Failed(outage) if matches!(outage.problem.code, Code::KeyLocked | Code::NoTrial) => match link {
            _ if !(200..300).contains(&probed.status) => {
                return Err(probed.refusal().unwrap_or_else(|| Code::HttpStatus.with("status", probed.status)));
            }
            Some(LinkStatus::Paused { problem, .. }) if is_current => return Err(problem),
            _ => Reach::Unproven(outage.problem),
        },
        Trial::Failed(outage) => return Err(outage.problem),
        Trial::TurnedAway(problem) => return Err(problem),
    };
    match (acquaintance.stop().filter(|_| is_current), &reach) {
        (Some((problem, _)), _) => return Err(problem.clone()),
        // A sender that is paused need not wait to find the same.
        (None, Reach::Whole) => data.sender.tell(Message::Recheck),
        (None, Reach::Unproven(_)) => {}
    }
    Ok(reach)
}

fn step_of(problem: &Problem, typed_proxy: bool) -> Step {
    use Code::*;
    match problem.code {
        ContractUnconfirmed | AddressMissing | AddressInvalid | PlainHttp | ClientIdMissing | SchemaViolation => {
            Step::Setup
        }
        DnsFailed => Step::Dns,
        ProxyRefused | CaptivePortal => Step::Proxy,
        Offline if typed_proxy => Step::Proxy,
        ServerUntrusted | ServerChainIncomplete | ClientCertificateRefused | TlsFailed | KeyLocked => Step::Tls,
        ClientUnknown | SecurityRefused => Step::Registration,
        _ => Step::Backoffice,
    }
}
