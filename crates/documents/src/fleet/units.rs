//! Rows that hold several vehicles: a tractor unit with its trailers, or two tables side by side.

use domain::Field;

use super::{Column, Meaning, columns};

/// The columns of one vehicle in a row, by their places.
pub(super) struct Unit {
    pub plate: usize,
    /// Those that tell of this vehicle alone.
    pub own: Vec<usize>,
    /// Those that tell of the whole row, such as its owner.
    pub shared: Vec<usize>,
}

pub(super) fn of(columns: &[Column]) -> Vec<Unit> {
    let is_plate = |place: &usize| columns[*place].meaning == Some(Meaning::Field(Field::Placa));
    let plates: Vec<_> = (0..columns.len()).filter(is_plate).collect();
    let Some((&first, others)) = plates.split_first() else { return Vec::new() };
    let names: Vec<_> = columns.iter().map(|column| columns::unit_name(&column.header)).collect();

    let has_gap = |other: &usize| columns[first..*other].iter().any(Column::is_gap);
    let is_repeated = |other: &usize| domain::fold(&columns[*other].header) == domain::fold(&columns[first].header);
    if others.iter().any(|other| has_gap(other) || is_repeated(other)) {
        return side_by_side(columns, &plates);
    }
    // Such as a plate in its old form and in its new one.
    if others.iter().all(|other| names[*other] == names[first]) {
        return vec![Unit { plate: first, own: (0..columns.len()).collect(), shared: Vec::new() }];
    }

    let mut units: Vec<_> =
        plates.iter().map(|plate| Unit { plate: *plate, own: Vec::new(), shared: Vec::new() }).collect();
    for (place, column) in columns.iter().enumerate() {
        let named = plates.iter().position(|plate| *plate == place);
        let named =
            named.or_else(|| plates.iter().position(|plate| names[place].is_some() && names[*plate] == names[place]));
        let is_of_a_vehicle = matches!(column.meaning, Some(Meaning::Marca))
            || matches!(column.meaning, Some(Meaning::Field(field)) if field != Field::Uf && !Field::OWNERS.contains(&field));
        // With no name to go by, a column follows its plate. Where the plates stand together, it is the first one's.
        let last_plate = plates.iter().rposition(|plate| *plate < place).unwrap_or(0);
        let follows = if plates.windows(2).all(|pair| pair[1] == pair[0] + 1) { 0 } else { last_plate };
        match named.or(is_of_a_vehicle.then_some(follows)) {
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
