//! Drafting a contract, and choosing the one in force.

use std::path::{Path, PathBuf};

use backoffice::Contract;
use domain::{Code, Result, request::Change};

use crate::{
    files::Destination,
    usecases::{call::Call, new_request::validate},
};

/// Saves a contract folder for a WSDL, and lists what a person has yet to decide. It needs no station.
pub fn draft(wsdl: &Path, folder: &Destination) -> Result<Vec<String>> {
    let (mut files, left) = backoffice::contract::draft(wsdl)?;
    // A draft made beside its WSDL has the schemas in place already.
    files.retain(|name, text| {
        name.ends_with(".toml") || std::fs::read(folder.path.join(name)).ok().as_deref() != Some(text.as_bytes())
    });
    let files: Vec<_> = files.into_iter().map(|(name, text)| (name, text.into_bytes())).collect();
    folder.save_all(&files).map(|()| left)
}

pub(crate) fn choose(call: &Call, folder: Option<PathBuf>, accept_reconstructed: bool) -> Result<()> {
    call.check_not_training()?;
    let contract = folder.as_deref().map_or_else(Contract::shipped, Contract::load)?;
    if call.data.must_confirm(&contract) && !accept_reconstructed {
        return Err(Code::ContractUnconfirmed.into());
    }
    if let Some(folder) = &folder {
        contract.check(folder)?;
    }
    call.change_settings(|settings, writer| {
        writer.keep_contract(contract.digest(), contract.files())?;
        settings.contract = folder.map(|_| contract.digest().to_owned());
        settings.accepts_reconstructed = accept_reconstructed;
        // What the back office has not seen moves to the new contract, if that one can express it.
        for request in writer.open_requests()? {
            let operation = request.opening.operation;
            let movable = request.is_unsent() && request.opening.contract != contract.digest();
            if movable && validate(&contract, operation, &writer.values(&request)?, settings).is_ok() {
                let moved = Change::Moved { contract: contract.digest().to_owned(), terms: contract.terms(operation)? };
                writer.change_request(&request, moved)?;
            }
        }
        Ok(())
    })
}
