//! Taking in the rows of a shared fleet.

use domain::{Event, Fact, Result};
use store::{Erasure, Writer};

use crate::{
    peers::{Peer, SharedFleet},
    runtime::data::Data,
    usecases::pouch::contents::Fleet,
};

/// Gives the list as the two share it, and how many of its rows were news.
pub(super) fn take(
    data: &Data,
    writer: &mut Writer,
    from: &Peer,
    Fleet { name, rows }: Fleet,
) -> Result<(SharedFleet, usize)> {
    let known = from.fleets.iter().find(|fleet| fleet.name == name);
    let fleet = match known {
        Some(fleet) if writer.fleet_name(fleet.id)?.is_some() => fleet.clone(),
        _ => {
            // A list of this station's own may go by that name, and nobody here has shared it.
            let is_taken = writer
                .fleet_id(&name)?
                .map(|id| writer.listings_in(id))
                .transpose()?
                .is_some_and(|rows| !rows.is_empty());
            let own_name = if is_taken { format!("{name} ({})", from.name) } else { name.clone() };
            SharedFleet { id: writer.put_fleet(&own_name)?, name, since: writer.last_seq()? + 1 }
        }
    };
    let erasures = Erasure::all_at(&data.folder.site(data.environment), &writer.origin()?);
    let mut news = Vec::new();
    for mut row in rows {
        let told = [&mut row.vehicle].into_iter().chain(row.crlv.as_mut().map(|(values, _)| values));
        told.for_each(|values| erasures.iter().for_each(|erasure| erasure.strike_from(values)));
        news.extend(writer.is_news(fleet.id, &row)?.then_some(row));
    }
    let count = news.len();
    if count > 0 || known != Some(&fleet) {
        writer.record(Event::Station(Fact::FleetEdited { fleet: Some(fleet.id) }))?;
        writer.put_shared(fleet.id, news)?;
    }
    Ok((fleet, count))
}
