//! Which console value each field of one message gets. A value goes to one field, the likeliest.

use domain::{Derived, Field, value};

use super::guess::{self, Evidence, Place, Side};
use crate::contract::{STATUS, outline::Part};

pub(super) fn is_list(value: &str) -> bool {
    [value::TIDS, value::EPS].contains(&value)
}

/// Whether the console has it as words, which a field for a code cannot take.
fn is_words(value: &str) -> bool {
    use Field::*;
    let field = value.parse().or_else(|_| value.parse().map(Derived::source));
    let is_name = matches!(field, Ok(MarcaModelo | Especie | Tipo | Categoria | Carroceria | Cor | Combustivel | Uf));
    is_name || field == Ok(ProprietarioNome) || value == value::REASON
}

struct Candidate<'p> {
    part: &'p Part,
    evidence: Evidence,
    value: String,
}

#[derive(Default)]
pub(super) struct Matches<'p>(Vec<Candidate<'p>>);

impl<'p> Matches<'p> {
    /// `parents` has the message's own element if its name tells what is in it, as a header's does.
    pub fn of(root: &'p Part, parents: &[&str], step: Option<&str>, side: Side) -> Self {
        let mut search = Search { step, side, found: Vec::new() };
        if let Some((_, name)) = root.name() {
            search.field(root, &Place { name, parents: &[], siblings: &[] }, false);
        }
        search.inside(root, parents, false);
        search.found.sort_by_key(|candidate| candidate.evidence);

        let mut matches = Self::default();
        for mut candidate in search.found {
            // A second code that is named as an outcome tells how the work stands.
            if candidate.value == value::RESULT && matches.has(value::RESULT) && candidate.evidence != Evidence::Custom
            {
                STATUS.clone_into(&mut candidate.value);
            }
            if !matches.has(&candidate.value) {
                matches.0.push(candidate);
            }
        }
        // A status that stands alone is the result, and a fault has only a result.
        if !matches.has(value::RESULT) {
            matches.0.iter_mut().filter(|it| it.value == STATUS).for_each(|it| value::RESULT.clone_into(&mut it.value));
        }
        matches.0.retain(|it| side != Side::Fault || it.value != STATUS);
        matches
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has(&self, value: &str) -> bool {
        self.0.iter().any(|it| it.value == value)
    }

    pub fn value_of(&self, part: &Part) -> Option<&str> {
        self.0.iter().find(|it| std::ptr::eq(it.part, part)).map(|it| it.value.as_str())
    }
}

struct Search<'s, 'p> {
    step: Option<&'s str>,
    side: Side,
    found: Vec<Candidate<'p>>,
}

impl<'p> Search<'_, 'p> {
    fn inside(&mut self, element: &'p Part, parents: &[&str], repeats: bool) {
        let members = element.members();
        let siblings: Vec<_> = members.iter().filter_map(|member| Some(member.name()?.1.as_str())).collect();
        for member in members {
            if let Some((_, name)) = member.name() {
                self.field(member, &Place { name, parents, siblings: &siblings }, repeats || member.repeats);
                self.inside(member, &[parents, &[name]].concat(), repeats || member.repeats);
            }
        }
    }

    fn field(&mut self, part: &'p Part, place: &Place, repeats: bool) {
        let Some(text) = part.text.as_ref().filter(|text| text.base != "ID") else { return };
        let Some((evidence, value)) = guess::value_of(self.step, self.side, place) else { return };
        let fits_repetition = match self.side {
            // Only a list or a message can be read from what repeats.
            Side::Reply | Side::Fault => is_list(&value) == repeats || value == value::MESSAGE,
            Side::Header | Side::Request => repeats || !is_list(&value),
        };
        let wants_code = text.is_whole_number() || guess::is_code(place.name);
        let has_map = !text.choices.is_empty() && value.parse::<Field>().is_ok();
        if fits_repetition && !(is_words(&value) && wants_code && !has_map) {
            self.found.push(Candidate { part, evidence, value });
        }
    }
}
