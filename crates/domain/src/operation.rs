//! The manual's operations, and what a request can be about.

use std::fmt;

use serde::{Deserialize, Serialize};
use strum::{Display, EnumIter, IntoEnumIterator};
use ts_rs::TS;

use crate::{Tid, value};

/// What a request asks. With their two polls, these are the manual's sixteen operations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS, Display, EnumIter)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Operation {
    Initialise,
    Bind,
    Cancel,
    RequestTids,
    ConfirmTids,
    CancelTids,
    RegisterEps,
    RegisterSale,
    FetchSale,
    ConfirmPurchase,
    CancelSale,
    Passage,
    Decode,
}

impl Operation {
    pub fn all() -> impl Iterator<Item = Self> {
        Self::iter()
    }

    /// Its name in the manual, and so in a contract.
    pub fn name(self) -> &'static str {
        match self {
            Self::Initialise => "inicializaIvceTag",
            Self::Bind => "vinculaIVCe",
            Self::Cancel => "cancelaIVCe",
            Self::RequestTids => "requisitaTIDs",
            Self::ConfirmTids => "confirmaRequisicaoTIDs",
            Self::CancelTids => "cancelaRequisicaoTIDs",
            Self::RegisterEps => "registraEP",
            Self::RegisterSale => "registraVenda",
            Self::FetchSale => "recuperaDadosVenda",
            Self::ConfirmPurchase => "confirmaCompra",
            Self::CancelSale => "cancelaVenda",
            Self::Passage => "passagem",
            Self::Decode => "decodificaIVCe",
        }
    }

    /// The read that turns this operation's token into its result, if it is asynchronous.
    pub fn poll(self) -> Option<&'static str> {
        match self {
            Self::Initialise => Some("recuperaStatusInicializacao"),
            Self::RequestTids => Some("recuperaTIDs"),
            Self::RegisterSale => Some("recuperaStatusVenda"),
            _ => None,
        }
    }

    /// Whether it changes nothing at the back office, and so can be sent any number of times.
    pub fn is_read(self) -> bool {
        matches!(self, Self::FetchSale | Self::Decode)
    }

    /// The value without which a success is of no use.
    pub fn answer(self) -> Option<&'static str> {
        match self {
            Self::Initialise | Self::Decode => Some(value::IDENTIFIER),
            Self::RequestTids | Self::FetchSale => Some(value::TIDS),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Subject {
    /// The request moves this tag through its states.
    Tag(Tid),
    /// A sale, by the back office's number for it.
    Lot(String),
    /// Something that this station does not follow, in words that let a person recognise it.
    Other(String),
}

impl Subject {
    pub fn tid(&self) -> Option<&Tid> {
        if let Self::Tag(tid) = self { Some(tid) } else { None }
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Tag(tid) => tid.fmt(formatter),
            Self::Lot(text) | Self::Other(text) => text.fmt(formatter),
        }
    }
}
