//! Messages, personal data and secrets, kept beside the journal.

use domain::{Attachment, Code, Context, Operation, Request, Result, Tag, Values, value};
use openssl::sha::Sha256;
use serde::{Serialize, de::DeserializeOwned};

use crate::{
    Reader, Writer,
    sql::{from_json, to_json},
};

/// Salted, because a name or a four-byte password could be guessed from a bare hash.
fn digest(salt: &[u8], bytes: &[u8]) -> String {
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

    pub fn attach_json(&self, value: &impl Serialize) -> Result<Attachment> {
        self.attach(to_json(value).as_bytes())
    }
}

impl Reader<'_> {
    /// The bytes, checked against the digest that the journal holds. Empty once they have been erased.
    pub fn attachment(&self, attachment: &Attachment) -> Result<Vec<u8>> {
        let row =
            self.rows("SELECT salt, bytes FROM attachments WHERE id = ?1", [attachment.id], |row| row.try_into())?;
        let intact = row.into_iter().find(|(salt, bytes): &(Vec<u8>, Vec<u8>)| {
            (salt.is_empty() && bytes.is_empty()) || digest(salt, bytes) == attachment.digest
        });
        let damaged = || Code::DataDamaged.because(format!("attachment {} is missing or changed", attachment.id));
        intact.map(|(_, bytes)| bytes).ok_or_else(damaged)
    }

    pub fn attached_json<T: DeserializeOwned>(&self, attachment: &Attachment) -> Result<T> {
        parse(&self.attachment(attachment)?)
    }

    /// What a request's replies have said so far.
    pub fn learned(&self, request: &Request) -> Result<Values> {
        request.learned.as_ref().map_or_else(|| Ok(Values::new()), |learned| self.attached_json(learned))
    }

    /// Why a tag or a sale is to be cancelled.
    pub fn cancel_reason(&self, request: &Request) -> Result<Option<String>> {
        let cancels = matches!(request.opening.operation, Operation::Cancel | Operation::CancelSale);
        Ok(cancels.then(|| self.values(request)).transpose()?.and_then(|mut values| values.remove(value::REASON)))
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
        self.packed_values(request)?.unpack()
    }

    pub fn packed_values(&self, request: &Request) -> Result<PackedValues> {
        let parts = request.learned.iter().chain([&request.opening.values]);
        parts.map(|part| self.attachment(part)).collect::<Result<_>>().map(PackedValues)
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
