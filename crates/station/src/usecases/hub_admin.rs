//! Creating a hub and managing its credentials. It takes the database's administrator, and no station.

use std::path::Path;

use domain::{Environment, Result};
pub use hub::Access;
use hub::Hub;
use secrecy::SecretString;

use crate::{crypto::random_bytes, files::read_roots, input::required, integrations::hub::connect};

pub struct Admin(Hub);

impl Admin {
    pub fn connect(address: &str, password: Option<&SecretString>, root: Option<&Path>) -> Result<Self> {
        connect(address, &root.map(read_roots).transpose()?.unwrap_or_default(), password).map(Self)
    }

    pub fn create(&self, environment: Environment) -> Result<()> {
        self.0.create(environment)
    }

    pub fn upgrade(&self) -> Result<()> {
        self.0.upgrade()
    }

    /// Gives the new role's name, and its password, which is stored nowhere.
    pub fn enrol(&self, name: &str, access: Access) -> Result<(String, SecretString)> {
        let password = hex::encode(random_bytes::<16>()?).into();
        Ok((self.0.enrol(&required(name)?, access, &password)?, password))
    }

    pub fn revoke(&self, name: &str) -> Result<()> {
        self.0.revoke(&required(name)?)
    }
}
