//! Taking in the proof that comes with a request.

use domain::{Result, exhibit::Kind};
use store::Writer;

use crate::{
    peers::Peer,
    usecases::{
        install::proof,
        pouch::{
            contents::{Exhibit, Shows, Story},
            story,
        },
    },
    vault::Vault,
};

/// Says whether it was news, and adds to the count of `pictures`.
pub(super) fn take(
    writer: &mut Writer,
    vault: &Vault,
    from: &Peer,
    story: &Story,
    pictures: &mut usize,
) -> Result<bool> {
    let (tid, before) = (&story.tag.tid, writer.last_seq()?);
    // Proof is taken only for a request that this station has taken on.
    if story::shared_requests(writer, &from.card.id, tid)?.is_empty() {
        return Ok(false);
    }
    let Some(installation) = writer.known_record(tid)?.installation else { return Ok(false) };
    for Exhibit { at, by, shows } in &story.exhibits {
        writer.as_of(from.person(by.as_deref()), *at, |writer| match shows {
            Shows::Remarks(remarks) if installation.exhibits(Kind::Remarks).all(|own| own.at < *at) => {
                proof::attach(writer, tid, Kind::Remarks, None, remarks)
            }
            Shows::Remarks(_) => Ok(()),
            Shows::Picture { kind, key, removed } => {
                match installation.attached.iter().find(|own| own.exhibit.file.as_ref() == Some(&key.file)) {
                    Some(own) if *removed && !own.removed => proof::detach(writer, tid, own),
                    None if !removed && vault.has(&key.file) => {
                        *pictures += 1;
                        proof::attach(writer, tid, *kind, Some(key.file.clone()), key)
                    }
                    _ => Ok(()),
                }
            }
        })?;
    }
    Ok(writer.last_seq()? > before)
}
