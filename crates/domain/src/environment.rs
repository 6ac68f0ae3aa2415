use serde::{Deserialize, Serialize};
use strum::{Display, EnumString};
use ts_rs::TS;

/// Which back office a station talks to. Each has its own data file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS, Display, EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Environment {
    /// The built-in sandbox.
    #[default]
    Treinamento,
    /// The back office's test service.
    Homologacao,
    Producao,
}
