//! Compiled contracts. Compiling is slow and a digest names its content, so one cache serves the whole process.

use std::{collections::BTreeMap, sync::Arc};

use backoffice::Contract;
use domain::Result;
use parking_lot::Mutex;
use store::Store;

/// The shipped contract is also kept under no digest.
static COMPILED: Mutex<BTreeMap<Option<String>, Arc<Contract>>> = Mutex::new(BTreeMap::new());

/// A stored contract or, with no digest, the shipped one.
pub(crate) fn get(store: &Store, digest: Option<&str>) -> Result<Arc<Contract>> {
    let key = digest.map(str::to_owned);
    if let Some(contract) = COMPILED.lock().get(&key) {
        return Ok(contract.clone());
    }
    let contract = Arc::new(match digest {
        Some(digest) => Contract::from_files(store.read(|reader| reader.contract(digest))?)?,
        None => Contract::shipped()?,
    });
    COMPILED.lock().extend([(key, contract.clone()), (Some(contract.digest().to_owned()), contract.clone())]);
    Ok(contract)
}
