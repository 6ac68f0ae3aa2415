//! A list in which a crew has written down the tag that it put on each vehicle.

use documents::fleet::{Listed, RowProblem};
use domain::{Code, Field, Result, Tid, Vehicle, fold, known};
use progress::Stage;
use store::{Reader, Writer};

use crate::usecases::{call::Call, install::bind, new_request::Setup};

/// The digits of a tag that screens and packing lists stress.
const SHORT_NUMBER: usize = 6;

/// A whole TID, or the ending of exactly one tag that is in stock or on this vehicle.
fn tag_numbered(reader: &Reader, text: &str, vehicle: &Vehicle) -> Result<Tid> {
    let digits = fold(text);
    if digits.len() != SHORT_NUMBER {
        return text.parse();
    }
    let mut candidates = Vec::new();
    for tag in reader.find_tags(&digits, u32::MAX)?.into_iter().filter(|tag| tag.tid.as_str().ends_with(&digits)) {
        let record = reader.record_of(tag)?;
        let is_on_it = record.vehicle().zip(vehicle.id()).is_some_and(|(its, own)| its.matches(&own));
        candidates.extend((record.tag.state.is_unused() || is_on_it).then_some(record.tag.tid));
    }
    <[Tid; 1]>::try_from(candidates).map(|[tid]| tid).map_err(|_| Code::TagUnknown.with("tid", digits))
}

/// Begins an installation for each listed vehicle that has a tag beside it. Gives how many were new, and the problems.
pub(super) fn install(
    call: &Call,
    writer: &mut Writer,
    setup: &Setup,
    vehicles: &[Listed],
) -> Result<(usize, Vec<RowProblem>)> {
    let (mut begun, mut problems) = (0, Vec::new());
    for listed in progress::over(Stage::Recording, vehicles) {
        let Some((column, text)) = &listed.tag else { continue };
        let outcome = writer.attempt(|writer| {
            let tid = tag_numbered(writer, text, &listed.vehicle)?;
            let mut sources = writer.listings_of(&listed.vehicle)?;
            sources.retain(|known| known.vehicle.has_plate_of(&listed.vehicle));
            bind::bind_reported(call, writer, setup, tid, known::merged(&sources).form())
        })?;
        match outcome {
            Ok(is_new) => begun += usize::from(is_new),
            Err(problem) => problems.push(match problem.args.get("field").and_then(|name| name.parse().ok()) {
                Some(field) => listed.problem(field, problem),
                None => RowProblem {
                    column: column.clone(),
                    field: None,
                    text: text.clone(),
                    ..listed.problem(Field::Placa, problem)
                },
            }),
        }
    }
    Ok((begun, problems))
}
