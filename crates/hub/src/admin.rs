//! What the database's administrator does: create the hub, and let stations in and out.

use domain::{Code, Environment, Result};
use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{FORMAT, Hub, SCRIPTS};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, strum::EnumString, strum::VariantNames)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Access {
    /// Shares its own work, and learns of other stations' tags.
    Bench,
    /// Also reads every station's work, and decides on it.
    Supervision,
    /// Reads everything and writes nothing. It is for reporting tools, and no station can use it.
    Reports,
}

#[derive(Deserialize)]
struct Login {
    login: String,
}

#[derive(Deserialize)]
struct Stored {
    format: usize,
}

impl Hub {
    pub fn create(&self, environment: Environment) -> Result<()> {
        // Before version 15, a view cannot apply its reader's row-level security.
        let fit =
            "SELECT WHERE current_setting('server_version_num')::int >= 150000 AND getdatabaseencoding() = 'UTF8'";
        if self.run(fit, &[])? == 0 {
            return Err(Code::HubServerUnfit.into());
        }
        self.script(&format!("SET LOCAL ivce.environment = '{environment}'; {}", SCRIPTS.concat()))
    }

    /// Brings the hub to the latest format, in one transaction. One that is there already is left alone.
    pub fn upgrade(&self) -> Result<()> {
        let Stored { format } = self.row("SELECT format FROM hub", &[])?;
        let scripts =
            SCRIPTS.get(format..).ok_or_else(|| Code::HubFormat.with("found", format).with("known", FORMAT))?;
        self.script(&scripts.concat())
    }

    /// Gives the new role's name.
    pub fn enrol(&self, name: &str, access: Access, password: &SecretString) -> Result<String> {
        // The sign is kept for the names of revoked stations.
        if name.contains('#') {
            return Err(Code::StrayCharacter.with("character", '#'));
        }
        let verifier = postgres_protocol::password::scram_sha_256(password.expose_secret().as_bytes());
        let Login { login } =
            self.row("SELECT enrol($1, $2, $3) AS login", &[json!(name), json!(access), json!(verifier)])?;
        Ok(login)
    }

    pub fn revoke(&self, name: &str) -> Result<()> {
        let Login { login } = self.row("SELECT revoke_station($1) AS login", &[json!(name)])?;
        // After the commit, so that it cannot connect again. An open transaction could still see itself enrolled.
        self.run("SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE usename = $1", &[json!(login)])
            .map(drop)
    }
}
