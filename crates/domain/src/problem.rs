use std::{collections::BTreeMap, fmt};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Attachment;

mod code;
pub use code::Code;

pub type Result<T, E = Problem> = std::result::Result<T, E>;

/// Longest detail kept. Details quote other programs, whose output has no bound.
const DETAIL_CHARS: usize = 400;

/// Something that a person should know about, in a form that can be stored and shown in any language.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Problem {
    pub code: Code,
    /// Variables of the code's Fluent message.
    pub args: BTreeMap<String, String>,
    /// The failing call and its raw error, for support. Never translated.
    pub detail: Option<String>,
    /// In the journal, this takes the place of a back office's own words, since those may name an owner.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(skip)]
    pub said: Option<Attachment>,
}

impl Problem {
    #[must_use]
    pub fn with(mut self, name: &str, value: impl fmt::Display) -> Self {
        self.args.insert(name.to_owned(), value.to_string());
        self
    }

    #[must_use]
    pub fn because(mut self, cause: impl fmt::Display) -> Self {
        self.detail = Some(cause.to_string().chars().take(DETAIL_CHARS).collect());
        self
    }
}

impl Code {
    pub fn with(self, name: &str, value: impl fmt::Display) -> Problem {
        Problem::from(self).with(name, value)
    }

    pub fn because(self, cause: impl fmt::Display) -> Problem {
        Problem::from(self).because(cause)
    }
}

impl From<Code> for Problem {
    fn from(code: Code) -> Self {
        Self { code, args: BTreeMap::new(), detail: None, said: None }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.code)?;
        self.args.iter().try_for_each(|(name, value)| write!(f, " {name}={value}"))?;
        self.detail.iter().try_for_each(|detail| write!(f, " ({detail})"))
    }
}

impl std::error::Error for Problem {}

/// Gives a library's error its meaning for the user, and keeps the error itself as the detail.
pub trait Context<T> {
    fn context(self, problem: impl Into<Problem>) -> Result<T>;
}

impl<T, E: fmt::Display> Context<T> for std::result::Result<T, E> {
    fn context(self, problem: impl Into<Problem>) -> Result<T> {
        self.map_err(|cause| problem.into().because(cause))
    }
}
