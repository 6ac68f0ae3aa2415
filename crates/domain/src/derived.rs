//! Values that the form has as one field, and that some back offices want apart.

use strum::{Display, EnumString};

use crate::Field;

/// The CRLV writes these before the slash in place of the make: imports, trailers and semi-trailers.
const NOT_MAKES: [&str; 5] = ["I", "IMP", "R", "REB", "SR"];
const CPF_LENGTH: usize = 11;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Derived {
    Marca,
    Modelo,
    ProprietarioCpf,
    ProprietarioCnpj,
    /// `CPF` or `CNPJ`.
    ProprietarioTipo,
}

impl Derived {
    pub fn source(self) -> Field {
        match self {
            Self::Marca | Self::Modelo => Field::MarcaModelo,
            Self::ProprietarioCpf | Self::ProprietarioCnpj | Self::ProprietarioTipo => Field::ProprietarioDocumento,
        }
    }

    /// Whether a good source may well lack it, as a company lacks a CPF.
    pub fn is_alternative(self) -> bool {
        matches!(self, Self::ProprietarioCpf | Self::ProprietarioCnpj)
    }

    /// `source` is its source field, in stored form.
    pub fn of(self, source: &str) -> Option<&str> {
        let is_cpf = source.len() == CPF_LENGTH;
        let part = match self {
            Self::Marca => make_and_model(source).0,
            Self::Modelo => make_and_model(source).1,
            Self::ProprietarioCpf if is_cpf => source,
            Self::ProprietarioCnpj if !is_cpf => source,
            Self::ProprietarioCpf | Self::ProprietarioCnpj => "",
            Self::ProprietarioTipo if is_cpf => "CPF",
            Self::ProprietarioTipo => "CNPJ",
        };
        Some(part.trim()).filter(|part| !part.is_empty())
    }
}

fn make_and_model(text: &str) -> (&str, &str) {
    match text.split_once('/') {
        Some((kind, rest)) if NOT_MAKES.iter().any(|not| not.eq_ignore_ascii_case(kind.trim())) => {
            rest.trim().split_once([' ', '/']).unwrap_or((rest, ""))
        }
        Some(both) => both,
        None => text.split_once(' ').unwrap_or((text, "")),
    }
}
