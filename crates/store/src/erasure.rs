//! Erasing an owner's personal data, as the LGPD lets them ask, while the chain still verifies.

use domain::{Code, Documento, Event, Fact, Field, Operation, Request, Result, VehicleForm, request::Change};

use crate::{Store, Writer, sql::problem};

impl Writer<'_> {
    /// Gives how many requests, vehicles and parked forms named the owner.
    pub fn erase_owner(&mut self, owner: &Documento, reason: String) -> Result<usize> {
        let sql = "SELECT r.doc, r.open FROM requests r JOIN attachments a ON a.id = r.doc ->> '$.opening.values.id'
                   WHERE operation = ?1 AND length(a.bytes) > 0 AND CAST(a.bytes AS TEXT) ->> 'proprietario_documento' = ?2";
        let rows = self.rows(sql, [Operation::Bind.name(), owner.as_str()], |row| row.try_into())?;
        let mut attachments = Vec::new();
        for (doc, open) in &rows as &Vec<(String, bool)> {
            let request: Request = crate::sql::from_json(doc)?;
            if *open {
                return Err(Code::OwnerHasOpenRequest.with("id", request.id));
            }
            attachments.push(request.opening.values.id);
            for entry in self.history(&request.story())? {
                match entry.event {
                    Event::Request { id, change: Change::Signed { signed, .. }, .. } if id == request.id => {
                        attachments.push(signed.envelope.id)
                    }
                    Event::Request { id, reply: Some(reply), .. } if id == request.id => attachments.push(reply.id),
                    _ => {}
                }
            }
            attachments.extend(request.learned.map(|learned| learned.id));
        }
        for id in &attachments {
            self.run("UPDATE attachments SET salt = x'', bytes = x'' WHERE id = ?1", [id])?;
        }
        let vehicles = self.run(
            "UPDATE vehicles SET doc = json_remove(doc, '$.proprietario_nome', '$.proprietario_documento', '$.telefone')
             WHERE doc ->> 'proprietario_documento' = ?1",
            [owner.as_str()],
        )?;
        let mut drafts = self.drafts::<VehicleForm>()?;
        drafts.retain(|(_, form)| {
            form.get(&Field::ProprietarioDocumento.to_string()).is_some_and(|text| text.parse().as_ref() == Ok(owner))
        });
        drafts.iter().try_for_each(|(id, _)| self.put_draft(id, None::<&VehicleForm>))?;
        self.record(Event::Station(Fact::Erased { attachments, reason }))?;
        Ok(rows.len() + vehicles + drafts.len())
    }
}

impl Store {
    /// Empties the write-ahead log, which still holds the pages as they were before an erasure.
    pub fn forget_old_pages(&self) -> Result<()> {
        self.writer.lock().execute_batch("PRAGMA wal_checkpoint(TRUNCATE)").map_err(problem)
    }
}
