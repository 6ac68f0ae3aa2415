//! Erasing an owner's personal data, as the LGPD lets them ask, while the chain still verifies.

use std::{collections::BTreeSet, fs, io::Write, path::PathBuf};

use domain::{
    Code, Context, Documento, Event, Fact, Field, Operation, Request, RequestId, Result, Values, VehicleForm,
    exhibit::Attached, fold,
};
use serde::Deserialize;

use crate::{Note, Reader, Site, Store, Writer, attachments::digest, file, marks::short_digest, sql::problem};

/// An owner who asked to be erased. It holds only a salted hash of their number.
pub struct Erasure {
    salt: String,
    digest: String,
}

#[derive(Deserialize)]
struct SavedForm {
    id: String,
    form: VehicleForm,
}

/// What an erasure reached in one file.
#[derive(Default)]
pub struct Struck {
    /// Requests, vehicles and forms that named the owner.
    pub records: usize,
    /// The pictures whose keys are gone.
    pub files: Vec<String>,
    attachments: Vec<i64>,
    open: Option<RequestId>,
}

impl Struck {
    pub fn is_empty(&self) -> bool {
        self.records == 0 && self.attachments.is_empty()
    }
}

impl Erasure {
    pub fn of(owner: &Documento) -> Result<Self> {
        let mut salt = [0; 16];
        openssl::rand::rand_bytes(&mut salt).context(Code::CryptoFailed)?;
        let salt = hex::encode(salt);
        Ok(Self { digest: digest(salt.as_bytes(), owner.as_str().as_bytes()), salt })
    }

    fn is_of(&self, document: &str) -> bool {
        digest(self.salt.as_bytes(), fold(document).as_bytes()) == self.digest
    }

    /// Takes the owner out of a vehicle's values, if it is this one.
    pub fn strike_from(&self, values: &mut Values) {
        if values.get(&Field::ProprietarioDocumento.to_string()).is_some_and(|document| self.is_of(document)) {
            for field in Field::OWNERS {
                values.remove(&field.to_string());
            }
        }
    }

    /// Set in a file that it has been carried out in.
    fn note(&self) -> Note<bool> {
        Note::keyed("erased", &self.salt)
    }

    fn lists(site: &Site, origin: &str) -> impl Iterator<Item = PathBuf> {
        let outer = site.outside.as_ref().map(|folder| folder.join(format!("{}.erased", short_digest(origin))));
        [Some(site.file.with_extension("erased")), outer].into_iter().flatten()
    }

    /// Keeps it beside the marks, for a restore from a backup that was out of reach.
    pub fn remember(&self, site: &Site, origin: &str) -> Result<()> {
        Self::lists(site, origin).try_for_each(|path| {
            path.parent().map(file::create_private_folder).transpose()?;
            file::create_private(&path)?;
            let mut list = fs::File::options().append(true).open(&path).context(Code::MarkUnwritable)?;
            writeln!(list, "\n{} {}", self.salt, self.digest)
                .and_then(|()| list.sync_all())
                .context(Code::MarkUnwritable)
        })
    }

    pub fn all_at(site: &Site, origin: &str) -> Vec<Self> {
        let text = Self::lists(site, origin).flat_map(fs::read).collect::<Vec<_>>().concat();
        let parse =
            |line: &str| line.split_once(' ').map(|(salt, digest)| Self { salt: salt.into(), digest: digest.into() });
        String::from_utf8_lossy(&text).lines().filter_map(parse).collect()
    }
}

impl Reader<'_> {
    pub(crate) fn has_had(&self, erasure: &Erasure) -> Result<bool> {
        Ok(self.note(&erasure.note())?.is_some())
    }
}

impl Writer<'_> {
    /// Carries out those that this file is older than.
    pub(crate) fn catch_up_on(&self, erasures: &[Erasure]) -> Result<()> {
        for erasure in erasures {
            if !self.has_had(erasure)? {
                self.strike(erasure)?;
            }
        }
        Ok(())
    }

    /// Tells the journal of every attachment that is empty, so that the audit expects it.
    pub(crate) fn account_for_emptied(&mut self) -> Result<()> {
        let attachments: Vec<_> = self.emptied()?.into_iter().collect();
        if !attachments.is_empty() {
            self.record(Event::Station(Fact::Emptied { attachments }))?;
        }
        Ok(())
    }

    pub fn erase_owner(&mut self, erasure: &Erasure, reason: String) -> Result<Struck> {
        let struck = self.strike(erasure)?;
        if let Some(id) = struck.open {
            return Err(Code::OwnerHasOpenRequest.with("id", id));
        }
        self.record(Event::Station(Fact::Erased { attachments: struck.attachments.clone(), reason })).map(|_| struck)
    }

    /// Erases with no event, as a backup needs: its journal must stay a part of the station's.
    pub fn strike(&self, erasure: &Erasure) -> Result<Struck> {
        let mut struck = Struck::default();
        self.set_note(&erasure.note(), &true)?;
        // The ways in which the owner is written, folded.
        let mut words = BTreeSet::new();
        let mut plates = BTreeSet::new();
        for request in self.bindings_of(erasure, &mut words)? {
            plates.extend(request.opening.vehicle.as_ref().map(|vehicle| vehicle.placa.key()));
            struck.records += 1;
            self.strike_request(&request, &mut struck)?;
            let installation = request.installation.map(|id| self.installation(id)).transpose()?;
            for Attached { exhibit, .. } in installation.into_iter().flat_map(|installation| installation.attached) {
                struck.attachments.push(exhibit.stored.id);
                struck.files.extend(exhibit.file);
            }
            for other in self.requests_of(&request.story())? {
                if other.opening.operation == Operation::Cancel && other.installation == request.installation {
                    self.strike_request(&other, &mut struck)?;
                }
            }
        }
        struck.records += self.strike_listings(erasure, plates, &mut words, &mut struck.files)?
            + self.strike_forms(erasure, &words)?;
        words.remove("");
        self.strike_refusals(&words, &mut struck)?;
        struck.attachments.sort_unstable();
        struck.attachments.dedup();
        self.empty_attachments(&struck.attachments).map(|()| struck)
    }

    pub(crate) fn empty_attachments(&self, ids: &[i64]) -> Result<()> {
        ids.iter()
            .try_for_each(|id| self.run("UPDATE attachments SET salt = x'', bytes = x'' WHERE id = ?1", [id]).map(drop))
    }

    /// Gives the keys of the rows that are the owner's. `sql` selects a key, a number and a name.
    fn owned(&self, sql: &str, erasure: &Erasure, words: &mut BTreeSet<String>) -> Result<Vec<i64>> {
        let mut rows: Vec<(i64, Option<String>, Option<String>)> = self.rows(sql, [], |row| row.try_into())?;
        rows.retain(|(_, document, _)| document.as_ref().is_some_and(|document| erasure.is_of(document)));
        words.extend(rows.iter().flat_map(|(_, document, name)| [document, name]).flatten().map(|text| fold(text)));
        Ok(rows.into_iter().map(|(key, ..)| key).collect())
    }

    fn bindings_of(&self, erasure: &Erasure, words: &mut BTreeSet<String>) -> Result<Vec<Request>> {
        let sql = "SELECT r.id, CAST(a.bytes AS TEXT) ->> 'proprietario_documento', CAST(a.bytes AS TEXT) ->> 'proprietario_nome'
                   FROM requests r JOIN attachments a ON a.id = r.doc ->> '$.opening.values.id' WHERE length(a.bytes) > 0";
        self.owned(sql, erasure, words)?.into_iter().map(|id| self.request(id)).collect()
    }

    fn strike_request(&self, request: &Request, struck: &mut Struck) -> Result<()> {
        struck.open = struck.open.or(request.is_open().then_some(request.id));
        for mut entry in self.history(&request.story())? {
            if entry.seq == request.id || matches!(entry.event, Event::Request { id, .. } if id == request.id) {
                struck.attachments.extend(entry.event.attachments().into_iter().map(|attachment| attachment.id));
            }
        }
        Ok(())
    }

    fn strike_listings(
        &self,
        erasure: &Erasure,
        mut plates: BTreeSet<String>,
        words: &mut BTreeSet<String>,
        files: &mut Vec<String>,
    ) -> Result<usize> {
        let sql = "SELECT rowid, doc ->> 'proprietario_documento', doc ->> 'proprietario_nome' FROM listings";
        let mut rows = self.owned(sql, erasure, words)?;
        for row in &rows {
            plates.extend(
                self.rows("SELECT placa FROM listings WHERE rowid = ?1", [row], |row| row.get::<_, String>(0))?,
            );
        }
        // A list that names no owner can still say much about the owner's vehicle.
        let sql = "SELECT rowid FROM listings WHERE placa = ?1 AND doc ->> 'proprietario_documento' IS NULL
                   AND coalesce(own, unfitted, doc ->> 'proprietario_nome', doc ->> 'telefone') IS NOT NULL";
        for plate in plates {
            rows.extend(self.rows(sql, [plate], |row| row.get::<_, i64>(0))?);
        }
        for row in &rows {
            let sql = "SELECT picture ->> 'file' FROM listings WHERE rowid = ?1 AND json_valid(picture)";
            files.extend(self.rows(sql, [row], |row| row.get::<_, Option<String>>(0))?.pop().flatten());
        }
        // What is left of a signed CRLV would vouch for any owner, and the customer's own columns may name anyone.
        let sql = "UPDATE listings SET doc = json_remove(doc, '$.proprietario_nome', '$.proprietario_documento', '$.telefone'),
                   signing = NULL, picture = NULL, own = NULL, words = NULL, unfitted = NULL WHERE rowid = ?1";
        rows.iter().map(|row| self.run(sql, [row])).sum()
    }

    /// A form that is half filled in may have the name and not yet the number.
    fn strike_forms(&self, erasure: &Erasure, words: &BTreeSet<String>) -> Result<usize> {
        let mut forms = self.forms::<SavedForm>()?;
        forms.retain(|SavedForm { form, .. }| {
            let text = |field: Field| form.get(&field.to_string()).map_or("", String::as_str);
            let name = fold(text(Field::ProprietarioNome));
            match text(Field::ProprietarioDocumento).parse::<Documento>() {
                Ok(document) => erasure.is_of(document.as_str()),
                Err(_) => !name.is_empty() && words.contains(&name),
            }
        });
        forms.iter().try_for_each(|form| self.remove_form(&form.id)).map(|()| forms.len())
    }

    /// The back office may name the owner in turning down someone else's request.
    fn strike_refusals(&self, words: &BTreeSet<String>, struck: &mut Struck) -> Result<()> {
        let sql = "SELECT body FROM events WHERE request IS NOT NULL AND instr(body, '\"reason\":{') AND instr(body, '\"reply\":')";
        for mut event in self.docs::<Event>(sql, [])? {
            let attachments = event.attachments();
            let texts = attachments.iter().filter_map(|attachment| self.legible(attachment));
            let text = fold(&String::from_utf8_lossy(&texts.collect::<Vec<_>>().concat()));
            if words.iter().any(|word| text.contains(word)) {
                struck.attachments.extend(attachments.iter().map(|attachment| attachment.id));
            }
        }
        Ok(())
    }
}

impl Store {
    /// Empties the write-ahead log, which still holds the pages as they were before an erasure.
    pub fn forget_old_pages(&self) -> Result<()> {
        self.writer.lock().execute_batch("PRAGMA wal_checkpoint(TRUNCATE)").map_err(problem)
    }
}
