//! The vehicles of shared fleets that another station has fitted, and whose bindings are not yet confirmed.

use std::collections::BTreeMap;

use domain::{Placa, Result, Tid};
use serde::{Deserialize, Serialize};
use store::{Note, Reader, Writer};

use crate::peers::Peer;

/// Tags, by their vehicles' plates in Mercosul form.
pub(crate) type Claims = BTreeMap<String, Tid>;

#[derive(Serialize, Deserialize)]
pub(crate) struct Claim {
    pub station: String,
    pub tid: Tid,
}

fn note(plate: &str) -> Note<Option<Claim>> {
    Note::keyed("claim", plate)
}

/// None also where this station has the installation, since its own records then speak.
pub(crate) fn on(reader: &Reader, placa: &Placa) -> Result<Option<Claim>> {
    let Some(claim) = reader.note(&note(&placa.key()))?.flatten() else { return Ok(None) };
    Ok(reader.record_or_unseen(&claim.tid)?.installation.is_none().then_some(claim))
}

/// These take the place of all that the station told before. Gives how many are new.
pub(crate) fn replace(writer: &Writer, peer: &Peer, claims: &Claims) -> Result<usize> {
    let told = Note::<Claims>::keyed("claims", &peer.card.id);
    let before = writer.note(&told)?.unwrap_or_default();
    if before == *claims {
        return Ok(0);
    }
    for plate in before.keys().filter(|plate| !claims.contains_key(*plate)) {
        writer.set_note(&note(plate), &None)?;
    }
    let new: Vec<_> = claims.iter().filter(|(plate, tid)| before.get(*plate) != Some(tid)).collect();
    for (plate, tid) in &new {
        writer.set_note(&note(plate), &Some(Claim { station: peer.name.clone(), tid: (*tid).clone() }))?;
    }
    writer.set_note(&told, claims).map(|()| new.len())
}
