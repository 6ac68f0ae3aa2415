//! The program's side of a card. Every call goes to a worker, so a module that crashes or hangs costs only that.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use domain::{Code, Problem, Result, Scheme, SigningKey};
use parking_lot::Mutex;
use secrecy::{ExposeSecret, SecretString};
use serde::de::DeserializeOwned;
use worker::Worker;

use crate::{Token, WORKER_ROLE, module::Request};

/// Some tokens take ten seconds to be read for the first time.
const CALL_LIMIT: Duration = Duration::from_secs(20);
/// A person may be typing on the reader's pad.
const PIN_PAD_LIMIT: Duration = Duration::from_secs(120);

/// A vendor's PKCS#11 module, not logged in.
pub struct Module {
    path: PathBuf,
    worker: Worker,
}

impl Module {
    /// `program` is the executable that serves as the worker.
    pub fn new(program: &Path, path: &Path) -> Self {
        Self { path: path.to_owned(), worker: Worker::new(program, WORKER_ROLE) }
    }

    fn call<T: DeserializeOwned>(&mut self, request: &Request, limit: Duration) -> Result<T> {
        self.worker.call(request, limit).map_err(|problem| match problem.code {
            Code::WorkerCrashed | Code::WorkerHung => {
                Code::ModuleStopped.with("path", self.path.display()).because(problem)
            }
            _ => problem,
        })
    }

    pub fn tokens(&mut self) -> Result<Vec<Token>> {
        self.call(&Request::Tokens { module: self.path.clone() }, CALL_LIMIT)
    }

    /// Lets go of the card in good order. PC/SC resets a card whose client just dies, logging out every other client.
    pub fn close(mut self) {
        if self.worker.is_alive() {
            let _ = self.call::<()>(&Request::Finalize, CALL_LIMIT);
        }
    }

    /// Spends at most one PIN try, on the token that holds `certificate`.
    pub fn login(mut self, token: &Token, certificate: &[u8], pin: &SecretString) -> Result<CardKey> {
        let limit = if token.pin_pad { PIN_PAD_LIMIT } else { CALL_LIMIT };
        let pin = (!token.pin_pad).then(|| pin.expose_secret().to_owned());
        self.call::<()>(&Request::Login { module: self.path.clone(), certificate: certificate.to_vec(), pin }, limit)?;
        let others = token.certificates.iter().filter(|other| *other != certificate).cloned();
        let chain = [certificate.to_vec()].into_iter().chain(others).collect();
        Ok(CardKey { module: Mutex::new(Ok(self)), chain, pss: token.pss, limit })
    }
}

/// A logged-in key. After its first failure it stays locked: only a person logs in again.
pub struct CardKey {
    module: Mutex<Result<Module>>,
    chain: Vec<Vec<u8>>,
    pss: bool,
    limit: Duration,
}

impl CardKey {
    fn call<T: DeserializeOwned>(&self, request: &Request) -> Result<T> {
        let mut module = self.module.lock();
        let outcome = module.as_mut().map_err(|lost| lost.clone())?.call(request, self.limit);
        outcome.inspect_err(|problem| *module = Err(problem.clone()))
    }

    /// Asks the module whether the login still holds.
    pub fn check_session(&self) -> Result<()> {
        self.call(&Request::CheckSession)
    }

    /// Why it is locked again, if it is. This never waits for the card.
    pub fn lost(&self) -> Option<Problem> {
        match &mut *self.module.try_lock()? {
            Ok(module) => (!module.worker.is_alive()).then(|| Code::ModuleStopped.with("path", module.path.display())),
            Err(problem) => Some(problem.clone()),
        }
    }
}

impl SigningKey for CardKey {
    fn chain(&self) -> &[Vec<u8>] {
        &self.chain
    }

    fn supports(&self, scheme: Scheme) -> bool {
        self.pss || scheme != Scheme::PssSha256
    }

    fn sign(&self, scheme: Scheme, message: &[u8]) -> Result<Vec<u8>> {
        self.call(&Request::Sign { scheme, message: message.to_vec() })
    }
}
