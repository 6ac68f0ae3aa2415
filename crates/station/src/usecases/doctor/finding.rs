//! What the doctor looks at, and what it can find there.

use domain::Problem;
use serde::Serialize;
use ts_rs::TS;

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "DoctorStep")]
pub enum Step {
    Folder,
    Backups,
    Clock,
    Pcsc,
    Programmer,
    Module,
    Certificate,
    Setup,
    Dns,
    Proxy,
    Tls,
    Backoffice,
    /// Whether the back office knows the key and the client id.
    Registration,
    Hub,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(tag = "result", rename_all = "snake_case")]
pub enum Finding {
    Fine,
    /// This station does not use it, or an earlier link kept it from being tried.
    Skipped,
    /// It matters, and could not be tried, for this reason.
    Unseen {
        problem: Problem,
    },
    Broken {
        problem: Problem,
    },
}

impl From<Option<Problem>> for Finding {
    fn from(problem: Option<Problem>) -> Self {
        problem.map_or(Self::Fine, |problem| Self::Broken { problem })
    }
}
