//! What a CRLV proves of the vehicle in a form.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;
use ts_rs::TS;

use crate::{
    Field, Vehicle,
    known::{Known, Source},
};

/// A CRLV's good signature.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Signing {
    #[ts(type = "string")]
    pub issued: Timestamp,
    /// The fingerprint of the key that it was made under.
    pub key: String,
}

/// What the vehicle's CRLV showed when a form was confirmed. A vehicle whose CRLV was never read has none.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, IntoStaticStr)]
#[serde(tag = "is", rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Authenticity {
    /// Every value that SENATRAN signed stands in the form.
    Verified {
        #[ts(type = "string")]
        issued: Timestamp,
    },
    /// The signature is good, and the form departs from it in these fields.
    Edited { fields: Vec<Field> },
    /// The document had no signature that could be checked.
    Unverified,
    /// A document of this vehicle failed its signature, or its print contradicted its code.
    Disputed,
}

/// How a form stands to the CRLV of its vehicle.
#[derive(Debug, Default, PartialEq)]
pub struct Comparison {
    pub authenticity: Option<Authenticity>,
    /// The signed value of each field in which the form departs from it, as the CRLV prints it.
    pub signed: BTreeMap<Field, String>,
}

/// Only a good signature over the form's own values outweighs a dispute.
pub fn compare(vehicle: &Vehicle, known: &[Known], is_disputed: bool) -> Comparison {
    let documents = known.iter().filter_map(|known| match &known.source {
        Source::Crlv(signing) => Some((known, signing.as_ref().map(|signing| signing.issued))),
        _ => None,
    });
    // A form whose plate was edited is still known by its other numbers.
    let closest = documents.max_by_key(|(known, _)| (known.vehicle.has_plate_of(vehicle), known.as_of));
    let mut signed = BTreeMap::new();
    let mut authenticity = None;
    match closest {
        Some((document, Some(issued))) => {
            signed = departures(vehicle, &document.vehicle);
            if signed.is_empty() {
                return Comparison { authenticity: Some(Authenticity::Verified { issued }), signed };
            }
            authenticity = Some(Authenticity::Edited { fields: signed.keys().copied().collect() });
        }
        Some((_, None)) => authenticity = Some(Authenticity::Unverified),
        None => {}
    }
    Comparison { authenticity: if is_disputed { Some(Authenticity::Disputed) } else { authenticity }, signed }
}

/// A field that the CRLV leaves empty is free to be filled in.
fn departures(vehicle: &Vehicle, signed: &Vehicle) -> BTreeMap<Field, String> {
    let differing = signed.fields().iter().filter(|(field, value)| vehicle.get(**field) != Some(value));
    differing.map(|(field, value)| (*field, field.show(value))).collect()
}
