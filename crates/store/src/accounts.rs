//! Local accounts. Their password hashes stay out of the journal.

use domain::{Result, Role};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{Reader, Writer, sql::to_json};

#[derive(Clone, Serialize, Deserialize)]
pub struct Account {
    pub name: String,
    /// None for an account that is disabled.
    pub role: Option<Role>,
    /// In PHC string form. Empty for a person who has been given no password at this station.
    pub hash: String,
    /// Wrong passwords in a row, and when the last was tried.
    pub failures: Option<(u32, Timestamp)>,
}

impl Account {
    pub fn has_password(&self) -> bool {
        !self.hash.is_empty()
    }

    pub fn can_supervise(&self) -> bool {
        self.role == Some(Role::Supervisor) && self.has_password()
    }
}

impl Reader<'_> {
    pub fn accounts(&self) -> Result<Vec<Account>> {
        self.sealed_docs("SELECT name, doc, seal FROM accounts ORDER BY name", [])
    }

    /// Whether anyone has ever been given a password here. It reads a file of any format.
    pub fn has_accounts(&self) -> Result<bool> {
        let sql = r#"SELECT EXISTS (SELECT * FROM accounts WHERE doc NOT LIKE '%"hash":""%')
                         OR EXISTS (SELECT * FROM notes WHERE name = 'recovery-code')"#;
        Ok(self.count(sql, [])? == 1)
    }

    /// Whatever the case of its letters. Of two that differ only in that, the one spelled so.
    pub fn account(&self, name: &str) -> Result<Option<Account>> {
        let mut accounts = self.accounts()?;
        accounts.retain(|account| domain::same_name(&account.name, name));
        Ok(accounts.into_iter().max_by_key(|account| account.name == name))
    }
}

impl Writer<'_> {
    pub fn put_account(&self, account: &Account) -> Result<()> {
        self.put_sealed("REPLACE INTO accounts VALUES (?1, ?2, ?3)", &account.name, &to_json(account))
    }
}
