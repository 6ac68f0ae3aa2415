//! A tag's evidence.

use domain::{Event, Result, Tid, request::Change};

use crate::{
    files::Destination,
    usecases::{call::Call, queue::timeline},
};

/// Gives how many messages were saved, each exactly as it was sent or received.
pub(crate) fn evidence(call: &Call, tid: Tid, folder: Destination) -> Result<usize> {
    let texts = call.texts()?;
    call.read(|reader| {
        let history = reader.history(reader.known_tag(&tid)?.tid.as_str())?;
        let mut files = Vec::new();
        for entry in &history {
            let (name, message) = match &entry.event {
                Event::Request { change: Change::Signed { signed, .. }, .. } => ("request", &signed.envelope),
                Event::Request { reply: Some(reply), .. } => ("reply", reply),
                _ => continue,
            };
            files.push((format!("{:08}-{name}.xml", entry.seq), reader.attachment(message)?));
        }
        let count = files.len();
        let lines: String =
            timeline::of(reader, tid.as_str())?.iter().map(|moment| moment.describe(&texts) + "\n").collect();
        files.push(("events.json".to_owned(), format!("{:#}", serde_json::json!(history)).into_bytes()));
        files.push(("timeline.txt".to_owned(), lines.into_bytes()));
        folder.save_all(&files).map(|()| count)
    })
}
