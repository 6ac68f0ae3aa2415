//! What a PDF prints, held against what its code says.

use domain::{Code, Field, Problem, VehicleForm, fold};

/// The fields that say which vehicle it is and whose, by their labels on the page.
const COMPARED: [(Field, &str); 5] = [
    (Field::Placa, "PLACA"),
    (Field::Renavam, "RENAVAM"),
    (Field::Chassi, "CHASSI"),
    (Field::ProprietarioNome, "NOME"),
    (Field::ProprietarioDocumento, "CPF/CNPJ"),
];

/// A value this long may have been cut short. The code cuts a carroceria at 30 characters, of which the last may be a
/// space, and no name of more than 39 has been seen.
const CUT_FROM: [(Field, usize); 2] = [(Field::Carroceria, 29), (Field::ProprietarioNome, 39)];

fn is_cut_from(field: Field, short: &str, whole: &str) -> bool {
    let is_long_enough = CUT_FROM.iter().any(|(cut, length)| *cut == field && short.chars().count() >= *length);
    is_long_enough && fold(whole).starts_with(&fold(short))
}

fn agree(field: Field, printed: &str, signed: &str) -> bool {
    fold(printed) == fold(signed)
        || field.read(printed).is_ok_and(|value| field.read(signed) == Ok(value))
        || is_cut_from(field, signed, printed)
        || is_cut_from(field, printed, signed)
}

pub(super) fn contradiction(printed: &VehicleForm, signed: &VehicleForm) -> Option<Problem> {
    let (mut on_page, mut in_code) = (Vec::new(), Vec::new());
    for (field, label) in COMPARED {
        let name = field.to_string();
        if let Some((printed, signed)) = printed.get(&name).zip(signed.get(&name))
            && !agree(field, printed, signed)
        {
            on_page.push(format!("{label} {printed}"));
            in_code.push(format!("{label} {signed}"));
        }
    }
    let problem = Code::CrlvAltered.with("cause", "print");
    (!on_page.is_empty()).then(|| problem.with("printed", on_page.join("; ")).with("signed", in_code.join("; ")))
}

/// Takes from the page the end of each value that the code cut short.
pub(super) fn complete(signed: &mut VehicleForm, printed: &VehicleForm) {
    for (field, _) in CUT_FROM {
        let name = field.to_string();
        if let Some((short, whole)) = signed.get_mut(&name).zip(printed.get(&name))
            && is_cut_from(field, short, whole)
            && field.read(whole).is_ok()
        {
            short.clone_from(whole);
        }
    }
}
