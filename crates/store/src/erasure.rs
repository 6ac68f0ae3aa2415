//! Erasing an owner's personal data, as the LGPD lets them ask, while the chain still verifies.

use domain::{Code, Documento, Event, Fact, Field, Operation, Request, Result, VehicleForm, request::Change};

use crate::{Store, Writer, sql::problem};

#[derive(serde::Deserialize)]
struct SavedForm {
    id: String,
    form: VehicleForm,
}

impl Writer<'_> {
    /// Gives how many requests, vehicles and parked forms named the owner.
    pub fn erase_owner(&mut self, owner: &Documento, reason: String) -> Result<usize> {
        let sql = "SELECT r.doc FROM requests r JOIN attachments a ON a.id = r.doc ->> '$.opening.values.id'
                   WHERE operation = ?1 AND length(a.bytes) > 0 AND CAST(a.bytes AS TEXT) ->> 'proprietario_documento' = ?2";
        let bindings: Vec<Request> = self.docs(sql, [Operation::Bind.name(), owner.as_str()])?;
        let mut attachments = Vec::new();
        for request in &bindings {
            if request.is_open() {
                return Err(Code::OwnerHasOpenRequest.with("id", request.id));
            }
            for entry in self.history(&request.story())? {
                match entry.event {
                    Event::Opened(opening) if entry.seq == request.id => attachments.push(opening.values.id),
                    Event::Request { id, change, reply, .. } if id == request.id => {
                        attachments.extend(reply.map(|reply| reply.id));
                        match change {
                            Change::Signed { signed, .. } => attachments.push(signed.envelope.id),
                            Change::Redated { values, .. } => attachments.push(values.id),
                            _ => {}
                        }
                    }
                    _ => {}
                }
            }
            attachments.extend(request.learned.as_ref().map(|learned| learned.id));
        }
        for id in &attachments {
            self.run("UPDATE attachments SET salt = x'', bytes = x'' WHERE id = ?1", [id])?;
        }
        let vehicles = self.run(
            "UPDATE listings SET doc = json_remove(doc, '$.proprietario_nome', '$.proprietario_documento', '$.telefone')
             WHERE doc ->> 'proprietario_documento' = ?1",
            [owner.as_str()],
        )?;
        let mut forms = self.forms::<SavedForm>()?;
        forms.retain(|SavedForm { form, .. }| {
            form.get(&Field::ProprietarioDocumento.to_string()).is_some_and(|text| text.parse().as_ref() == Ok(owner))
        });
        forms.iter().try_for_each(|form| self.remove_form(&form.id))?;
        self.record(Event::Station(Fact::Erased { attachments, reason }))?;
        Ok(bindings.len() + vehicles + forms.len())
    }
}

impl Store {
    /// Empties the write-ahead log, which still holds the pages as they were before an erasure.
    pub fn forget_old_pages(&self) -> Result<()> {
        self.writer.lock().execute_batch("PRAGMA wal_checkpoint(TRUNCATE)").map_err(problem)
    }
}
