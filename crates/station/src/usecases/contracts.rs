//! Drafting a contract, and choosing the one in force.

use std::path::{Path, PathBuf};

use backoffice::{
    ClientKey, Connection, Contract, Transport,
    contract::{Draft, Source, Steps},
};
use domain::{Code, Request, Result, request::Change};
use store::Writer;
use url::{Position, Url};

use crate::{
    devices::keys::Keys,
    files::{Destination, read_roots},
    runtime::contact,
    settings::Settings,
    usecases::{call::Call, new_request::validate},
};

/// Saves a contract folder for a WSDL's file or URL, and lists what a person has yet to decide. It needs no station.
pub fn draft(wsdl: &str, steps: &Steps, roots: &[PathBuf], folder: &Destination) -> Result<Vec<String>> {
    let roots = roots.iter().map(|root| read_roots(root)).collect::<Result<Vec<_>>>()?.concat();
    let connection = Connection { roots, ..Connection::default() };
    draft_over(wsdl, steps, connection, |connection| Transport::new(connection, None, ClientKey::Anonymous), folder)
}

/// The same with the station's proxy, roots and key, since some servers show their WSDL only to a client certificate.
pub(crate) fn draft_as_station(
    call: &Call,
    keys: &Keys,
    wsdl: String,
    steps: Steps,
    folder: Destination,
) -> Result<Vec<String>> {
    let settings = call.settings()?;
    keys.watch()?;
    draft_over(
        &wsdl,
        &steps,
        settings.connection.clone(),
        |to| contact::transport(call.data, keys, &settings, to),
        &folder,
    )
}

fn draft_over(
    wsdl: &str,
    steps: &Steps,
    connection: Connection,
    connect: impl FnOnce(&Connection) -> Result<Transport>,
    folder: &Destination,
) -> Result<Vec<String>> {
    let Draft { files, left } = match Url::parse(wsdl).ok().filter(|url| matches!(url.scheme(), "http" | "https")) {
        None => backoffice::contract::draft(&Source::File(Path::new(wsdl)), steps)?,
        Some(url) => {
            // A WSDL names no owner, so it may come in the clear.
            let address = Some(url[..Position::BeforePath].to_owned());
            let transport = connect(&Connection { address, allow_plain_http: true, ..connection })?;
            let network = contact::network_runtime()?;
            let fetch = |url: &Url| network.block_on(transport.fetch(&url[Position::BeforePath..Position::AfterQuery]));
            backoffice::contract::draft(&Source::Web { url, fetch: &fetch }, steps)?
        }
    };
    let files: Vec<_> = files.into_iter().map(|(name, text)| (name, text.into_bytes())).collect();
    folder.save_all(&files).map(|()| left)
}

pub(crate) fn choose(call: &Call, folder: Option<PathBuf>, accept_reconstructed: bool) -> Result<()> {
    call.check_not_training()?;
    let contract = folder.as_deref().map_or_else(Contract::shipped, Contract::load)?;
    contract.check_is_whole()?;
    if call.data.must_confirm(&contract) && !accept_reconstructed {
        return Err(Code::ContractUnconfirmed.into());
    }
    if let Some(folder) = &folder {
        contract.check(folder)?;
    }
    call.change_settings(|settings, writer| {
        settings.accepts_reconstructed = accept_reconstructed;
        put_in_force(writer, settings, &contract, folder.is_none())
    })
}

pub(crate) fn put_in_force(
    writer: &mut Writer,
    settings: &mut Settings,
    contract: &Contract,
    is_shipped: bool,
) -> Result<()> {
    writer.keep_contract(contract.digest(), contract.files())?;
    settings.contract = (!is_shipped).then(|| contract.digest().to_owned());
    // What the back office has not seen goes under the new contract.
    let mut unsent = writer.open_requests()?.into_iter().filter(Request::is_unsent);
    unsent.try_for_each(|request| move_to(writer, &request, contract, settings))
}

/// Leaves the request as it is if that contract cannot express it.
pub(crate) fn move_to(writer: &mut Writer, request: &Request, contract: &Contract, settings: &Settings) -> Result<()> {
    let operation = request.opening.operation;
    if request.opening.contract != contract.digest()
        && validate(contract, operation, &writer.values(request)?, settings).is_ok()
    {
        writer.keep_contract(contract.digest(), contract.files())?;
        let moved = Change::Moved { contract: contract.digest().to_owned(), terms: contract.terms(operation)? };
        writer.change_request(request, moved)?;
    }
    Ok(())
}
