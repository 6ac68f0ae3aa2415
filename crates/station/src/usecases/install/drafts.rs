//! A form in hand or parked, with what it is for and where its fields came from.

use std::collections::BTreeMap;

use domain::{Field, Result, Vehicle, VehicleForm};
use serde::{Deserialize, Serialize};
use store::Writer;
use ts_rs::TS;

use crate::{
    crypto::random_bytes,
    usecases::{bench::tend::Typed, call::Call, install::form::Purpose},
};

#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Draft {
    pub id: String,
    pub form: VehicleForm,
    pub purpose: Purpose,
    /// For the fields that were not typed.
    pub sources: BTreeMap<String, FieldSource>,
    /// Its tag, where that is not the one on the programmer.
    pub typed: Option<Typed>,
    /// What a replacement's confirmation offers as its reason.
    pub reason: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum FieldSource {
    Crlv,
    /// What the station knows of the plate.
    Fleet,
    /// The vehicle before, of the same owner.
    Previous,
}

pub(crate) fn list(call: &Call) -> Result<Vec<Draft>> {
    call.read(|reader| reader.forms())
}

/// An empty form removes the draft.
pub(crate) fn save(call: &Call, draft: Draft) -> Result<()> {
    call.write(|writer| put(writer, draft))
}

fn put(writer: &Writer, mut draft: Draft) -> Result<()> {
    draft.form.retain(|_, text| !text.is_empty());
    if draft.form.is_empty() { writer.remove_form(&draft.id) } else { writer.put_form(&draft.id, &draft) }
}

/// Lays a vehicle over the form in hand. A new installation of another plate is parked first, and another is begun.
pub(crate) fn fill(call: &Call, mut draft: Draft, found: VehicleForm, source: FieldSource) -> Result<Draft> {
    let held = Vehicle::read(&draft.form).0;
    let has_other_plate = held.id().is_some() && !held.has_plate_of(&Vehicle::read(&found).0);
    call.write(|writer| {
        if has_other_plate && draft.purpose == Purpose::New {
            put(writer, draft)?;
            draft = Draft { id: hex::encode(random_bytes::<16>()?), ..Draft::default() };
        }
        draft.lay_over(found, source);
        put(writer, draft.clone()).map(|()| draft)
    })
}

/// As [`fill`] lays a CRLV over a form, for one that is not kept.
pub fn laid_over(form: VehicleForm, purpose: Purpose, crlv: VehicleForm) -> VehicleForm {
    let mut draft = Draft { form, purpose, ..Draft::default() };
    draft.lay_over(crlv, FieldSource::Crlv);
    draft.form
}

impl Draft {
    fn lay_over(&mut self, found: VehicleForm, source: FieldSource) {
        let held = Vehicle::read(&self.form).0;
        let vehicle = Vehicle::read(&found).0;
        // A correction's fields were filled in for the refused binding, and not just now.
        let earlier = matches!(self.purpose, Purpose::Correction { .. }).then_some(&FieldSource::Previous);
        self.form
            .retain(|name, text| !text.is_empty() && stays(name, self.sources.get(name).or(earlier), &held, &vehicle));
        self.sources.retain(|name, _| self.form.contains_key(name));
        for (name, text) in found {
            // The driver's phone, typed just now, is better than a list's.
            let is_kept = name == Field::Telefone.to_string() && self.form.contains_key(&name);
            if !text.is_empty() && !is_kept {
                self.sources.insert(name.clone(), source);
                self.form.insert(name, text);
            }
        }
    }
}

/// Whether a field of the form in hand can stand beside those of the vehicle `found`.
fn stays(name: &str, source: Option<&FieldSource>, held: &Vehicle, found: &Vehicle) -> bool {
    match (source, name.parse()) {
        (Some(FieldSource::Crlv | FieldSource::Fleet), _) => false,
        // No document has these: a phone typed just now, and a contract's own values.
        (None, Ok(Field::Telefone)) | (_, Err(_)) => true,
        (_, Ok(field)) if Field::OWNERS.contains(&field) => !held.owner_differs(found),
        _ => !held.numbers_differ(found),
    }
}
