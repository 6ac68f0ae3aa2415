//! Rows that hold several vehicles: a tractor unit with its trailers, or two tables side by side.

use domain::{Field, fold};

use super::{
    Column, Meaning,
    headers::{self, Part, UnitName},
};

/// The columns of one vehicle in a row, by their places.
pub(super) struct Unit {
    pub plate: usize,
    /// Those that tell of this vehicle alone.
    pub own: Vec<usize>,
    /// Those that tell of the whole row, such as its owner.
    pub shared: Vec<usize>,
}

fn plates_in(columns: &[Column]) -> Vec<usize> {
    (0..columns.len()).filter(|place| columns[*place].meaning == Some(Meaning::Field(Field::Placa))).collect()
}

/// Whether a column's value can differ between the vehicles of one rig.
fn is_of_one_vehicle(column: &Column) -> bool {
    match column.meaning {
        Some(Meaning::Field(field)) => field != Field::Uf && !Field::OWNERS.contains(&field),
        other => matches!(other, Some(Meaning::Marca | Meaning::Tag)),
    }
}

/// Which of the plates a header names, if exactly one. A plate with no name is the first tractor unit's.
fn plate_named(columns: &[Column], plates: &[usize], header: &str) -> Option<usize> {
    let wanted = UnitName::of(header);
    let names = plates.iter().map(|plate| UnitName::of(&columns[*plate].header));
    let fits = |name: &UnitName| {
        wanted.part.is_none_or(|part| part == name.part.unwrap_or(Part::Tractor))
            && wanted.number.is_none_or(|number| number == name.number.unwrap_or(1))
    };
    let only = |is_it: &dyn Fn(&UnitName) -> bool| {
        let mut found = names.clone().enumerate().filter(|(_, name)| is_it(name));
        found.next().filter(|_| found.next().is_none()).map(|(unit, _)| unit)
    };
    only(&|name| *name == wanted).or_else(|| only(&fits))
}

fn names_a_unit(column: &Column) -> bool {
    UnitName::of(&column.header) != UnitName::default()
}

/// The columns that tell of a vehicle whose plate cannot be told, such as a trailer's axles beside its tractor's plate.
pub(super) fn strays(columns: &[Column]) -> Vec<usize> {
    let plates = plates_in(columns);
    let is_stray = |place: &usize| {
        let column = &columns[*place];
        let is_named_field = is_of_one_vehicle(column) || column.meaning == Some(Meaning::Field(Field::Uf));
        is_named_field && names_a_unit(column) && plate_named(columns, &plates, &column.header).is_none()
    };
    (0..columns.len()).filter(|place| !plates.is_empty() && !plates.contains(place)).filter(is_stray).collect()
}

pub(super) fn of(columns: &[Column]) -> Vec<Unit> {
    let plates = plates_in(columns);
    let Some((&first, others)) = plates.split_first() else { return Vec::new() };
    let keys: Vec<_> = columns.iter().map(|column| fold(&column.header)).collect();
    let stand_together = plates.windows(2).all(|pair| pair[1] == pair[0] + 1);

    let has_gap = |other: &usize| columns[first..*other].iter().any(Column::is_gap);
    let is_repeated = |other: &usize| keys[*other] == keys[first];
    if others.iter().any(|other| has_gap(other) || (is_repeated(other) && !stand_together)) {
        return side_by_side(columns, &plates);
    }
    // Such as a plate in its old form and in its new one.
    let is_another_form = |other: &usize| {
        let (header, first_header) = (&columns[*other].header, &columns[first].header);
        !is_repeated(other) && headers::meaning(header).is_some() && UnitName::of(header) == UnitName::of(first_header)
    };
    if others.iter().all(is_another_form) {
        return vec![Unit { plate: first, own: (0..columns.len()).collect(), shared: Vec::new() }];
    }

    let unit_of = |place: usize| {
        let column = &columns[place];
        let alike: Vec<_> = (0..columns.len()).filter(|other| keys[*other] == keys[place]).collect();
        if let Some(unit) = plates.iter().position(|plate| *plate == place) {
            Some(unit)
        } else if names_a_unit(column)
            && let Some(unit) = plate_named(columns, &plates, &column.header)
        {
            Some(unit)
        } else if alike.len() == plates.len() {
            alike.iter().position(|other| *other == place)
        } else if is_of_one_vehicle(column) || alike.len() > 1 {
            // It follows its plate. Where the plates stand together, it is the first one's.
            Some(plates.iter().rposition(|plate| *plate < place).filter(|_| !stand_together).unwrap_or(0))
        } else {
            None
        }
    };
    let mut units: Vec<_> =
        plates.iter().map(|plate| Unit { plate: *plate, own: Vec::new(), shared: Vec::new() }).collect();
    for place in 0..columns.len() {
        match unit_of(place) {
            Some(unit) => units[unit].own.push(place),
            None => units.iter_mut().for_each(|unit| unit.shared.push(place)),
        }
    }
    units
}

/// Each table starts after the last gap before its plate or, with none, as far before its plate as the first does.
fn side_by_side(columns: &[Column], plates: &[usize]) -> Vec<Unit> {
    let lead = plates[0] - columns.iter().position(|column| !column.is_gap()).unwrap_or(0).min(plates[0]);
    let start_of = |pair: &[usize]| {
        let gap = (pair[0] + 1..pair[1]).rfind(|place| columns[*place].is_gap());
        gap.unwrap_or(pair[1].saturating_sub(lead).max(pair[0] + 1))
    };
    let starts: Vec<_> = [0].into_iter().chain(plates.windows(2).map(start_of)).chain([columns.len()]).collect();
    let unit = |(plate, ends): (&usize, &[usize])| Unit {
        plate: *plate,
        own: (ends[0]..ends[1]).collect(),
        shared: Vec::new(),
    };
    plates.iter().zip(starts.windows(2)).map(unit).collect()
}
