//! Messages, personal data and secrets, kept beside the journal.

use domain::{Attachment, Code, Context, Operation, Problem, Request, Result, Tag, Values, value};
use openssl::sha::Sha256;
use serde::{Serialize, de::DeserializeOwned};

use crate::{
    Reader, Writer,
    sql::{from_json, to_json},
};

/// The argument of a problem that says why the back office refused.
const REASON: &str = "reason";
/// What that argument holds in the journal, where the contract has no words for the result.
pub const WITHHELD: &str = "…";

/// Salted, because a name or a four-byte password could be guessed from a bare hash.
pub(crate) fn digest(salt: &[u8], bytes: &[u8]) -> String {
    let mut hasher = Sha256::new();
    hasher.update(salt);
    hasher.update(bytes);
    hex::encode(hasher.finish())
}

impl Writer<'_> {
    pub fn attach(&self, bytes: &[u8]) -> Result<Attachment> {
        let mut salt = [0; 16];
        openssl::rand::rand_bytes(&mut salt).context(Code::CryptoFailed)?;
        self.run("INSERT INTO attachments (salt, bytes) VALUES (?1, ?2)", (salt, bytes))?;
        Ok(Attachment { id: self.0.last_insert_rowid(), digest: digest(&salt, bytes) })
    }

    /// Moves a back office's words out of a problem that is about to enter the journal.
    pub fn withhold_words(&self, problem: &mut Problem) -> Result<()> {
        if let Some(words) = problem.detail.take() {
            if let Some(reason) = problem.args.get_mut(REASON).filter(|reason| **reason == words) {
                WITHHELD.clone_into(reason);
            }
            problem.said = Some(self.attach(words.as_bytes())?);
        }
        Ok(())
    }

    pub fn attach_json(&self, value: &impl Serialize) -> Result<Attachment> {
        self.attach(to_json(value).as_bytes())
    }
}

impl Reader<'_> {
    /// The bytes, checked against the digest that the journal holds. Empty once they have been erased.
    pub fn attachment(&self, attachment: &Attachment) -> Result<Vec<u8>> {
        let intact = self.salted(attachment)?;
        let damaged = || Code::DataDamaged.because(format!("attachment {} is missing or changed", attachment.id));
        intact.map(|(_, bytes)| bytes).ok_or_else(damaged)
    }

    /// Its salt and bytes, which are both empty if it was erased. None if they are missing or changed.
    pub(crate) fn salted(&self, attachment: &Attachment) -> Result<Option<(Vec<u8>, Vec<u8>)>> {
        let row =
            self.rows("SELECT salt, bytes FROM attachments WHERE id = ?1", [attachment.id], |row| row.try_into())?;
        Ok(row.into_iter().find(|(salt, bytes): &(Vec<u8>, Vec<u8>)| {
            (salt.is_empty() && bytes.is_empty()) || digest(salt, bytes) == attachment.digest
        }))
    }

    /// For showing: None where they are damaged.
    pub fn legible(&self, attachment: &Attachment) -> Option<Vec<u8>> {
        self.attachment(attachment).ok()
    }

    /// For sending, which neither damaged nor erased bytes are fit for.
    pub fn sendable(&self, attachment: &Attachment) -> Result<Vec<u8>> {
        let bytes = self.attachment(attachment)?;
        let emptied = || Code::DataDamaged.because(format!("attachment {} is empty", attachment.id));
        if bytes.is_empty() { Err(emptied()) } else { Ok(bytes) }
    }

    /// The problem with the back office's words back in it, unless they were erased.
    pub fn with_words(&self, mut problem: Problem) -> Problem {
        let bytes = problem.said.take().and_then(|said| self.legible(&said)).filter(|bytes| !bytes.is_empty());
        if let Some(words) = bytes.and_then(|bytes| String::from_utf8(bytes).ok()) {
            if let Some(reason) = problem.args.get_mut(REASON).filter(|reason| *reason == WITHHELD) {
                reason.clone_from(&words);
            }
            problem.detail = Some(words);
        }
        problem
    }

    pub fn attached_json<T: DeserializeOwned>(&self, attachment: &Attachment) -> Result<T> {
        parse(&self.attachment(attachment)?)
    }

    /// What a request's replies have said so far.
    pub fn learned(&self, request: &Request) -> Result<Values> {
        request.learned.as_ref().map_or_else(|| Ok(Values::new()), |learned| self.attached_json(learned))
    }

    /// Why a tag or a sale is to be cancelled.
    pub fn cancel_reason(&self, request: &Request) -> Option<String> {
        let cancels = matches!(request.opening.operation, Operation::Cancel | Operation::CancelSale);
        cancels.then(|| self.legible_values(request))?.remove(value::REASON)
    }

    /// The values of a tag's grant that later requests about it may send.
    pub fn carried(&self, tag: &Tag) -> Result<Values> {
        let mut values: Values =
            tag.grant.as_ref().map(|grant| self.attached_json(grant)).transpose()?.unwrap_or_default();
        values.retain(|name, _| !value::ALL.contains(&name.as_str()));
        values.extend(tag.identifier.clone().map(|identifier| (value::IDENTIFIER.to_owned(), identifier)));
        Ok(values)
    }

    /// All that is known of a request: what it says, and what its replies added.
    pub fn values(&self, request: &Request) -> Result<Values> {
        self.pack(request, Self::attachment)?.unpack()
    }

    /// For showing a request, even one that was set aside as damaged.
    pub fn legible_values(&self, request: &Request) -> Values {
        self.values(request).unwrap_or_default()
    }

    /// For sending it.
    pub fn packed_values(&self, request: &Request) -> Result<PackedValues> {
        self.pack(request, Self::sendable)
    }

    fn pack(&self, request: &Request, read: fn(&Self, &Attachment) -> Result<Vec<u8>>) -> Result<PackedValues> {
        let parts = request.learned.iter().chain([&request.opening.values]);
        parts.map(|part| read(self, part)).collect::<Result<_>>().map(PackedValues)
    }
}

/// A request's values as they are stored, so that another thread can parse them, outside the transaction.
#[derive(Clone, Debug)]
pub struct PackedValues(Vec<Vec<u8>>);

impl PackedValues {
    pub fn unpack(&self) -> Result<Values> {
        self.0.iter().try_fold(Values::new(), |mut values, part| {
            values.append(&mut parse(part)?);
            Ok(values)
        })
    }
}

/// Erased bytes read as an empty object.
fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    from_json(if bytes.is_empty() { "{}" } else { str::from_utf8(bytes).context(Code::DataDamaged)? })
}
