//! What every use case is given: the data, and who is asking.

use domain::{
    Code, Environment, Result, Role,
    rules::{self, Action, Asker, Permit, Subject},
};
use jiff::Timestamp;
use store::{Reader, Writer};

use crate::{
    runtime::{data::Data, postbox::Message, session::Session},
    settings::Settings,
    text::Texts,
};

pub(crate) struct Call<'a> {
    pub data: &'a Data,
    pub by: Option<String>,
    /// None for nobody.
    pub role: Option<Role>,
    /// Set for a person at this station.
    session: Option<&'a Session>,
    /// Set only for Treinamento's made-up past.
    at: Option<Timestamp>,
}

impl<'a> Call<'a> {
    /// As whoever is signed in, if they have at least this role. In Treinamento, anyone may do anything.
    pub fn signed_in(data: &'a Data, session: &'a Session, needs: Option<Role>) -> Result<Self> {
        let (by, role) = match data.environment {
            Environment::Treinamento => (None, Some(Role::Supervisor)),
            _ => session.person()?.unzip(),
        };
        match role {
            _ if role >= needs => Ok(Self { data, by, role, session: Some(session), at: None }),
            Some(_) => Err(Code::SupervisorOnly.into()),
            None if !data.read(|reader| reader.has_accounts())? => Err(Code::NoAccounts.into()),
            None => Err(Code::SignInRequired.into()),
        }
    }

    /// For work that the station does by itself.
    pub fn unattended(data: &'a Data) -> Self {
        Self { data, by: None, role: None, session: None, at: None }
    }

    /// For a person who is not at this station.
    pub fn on_behalf(data: &'a Data, by: String, role: Role, at: Option<Timestamp>) -> Self {
        Self { data, by: Some(by), role: Some(role), session: None, at }
    }

    pub fn read<T>(&self, look: impl FnOnce(&Reader) -> Result<T>) -> Result<T> {
        self.data.read(look)
    }

    pub fn write<T>(&self, change: impl FnOnce(&mut Writer) -> Result<T>) -> Result<T> {
        let outcome = self.data.write_as(self.by.as_deref(), self.at.unwrap_or_else(|| self.data.now()), change)?;
        // Hands-free work keeps its technician signed in.
        if let Some(session) = self.session {
            session.note_activity();
        }
        Ok(outcome)
    }

    pub fn settings(&self) -> Result<Settings> {
        self.data.settings()
    }

    /// `change` sees the settings as they are in its own transaction, so changes made side by side all hold.
    pub fn change_settings(&self, change: impl FnOnce(&mut Settings, &mut Writer) -> Result<()>) -> Result<()> {
        self.write(|writer| {
            let mut settings = writer.settings()?;
            change(&mut settings, writer)?;
            writer.set_settings(&settings)
        })?;
        self.data.sender.tell(Message::Recheck);
        Ok(())
    }

    /// In the language of the station's documents.
    pub fn texts(&self) -> Result<Texts> {
        Ok(Texts::new(self.settings()?.preferences.language))
    }

    pub fn check_not_training(&self) -> Result<()> {
        if self.data.environment == Environment::Treinamento { Err(Code::NotInTraining.into()) } else { Ok(()) }
    }

    pub fn asker(&self, reader: &Reader) -> Result<Asker<'_>> {
        let is_peer = |account: &store::Account| account.can_supervise() && Some(&account.name) != self.by.as_ref();
        Ok(Asker {
            role: self.role.ok_or(Code::SignInRequired)?,
            name: self.by.as_deref(),
            has_peer: reader.accounts()?.iter().any(is_peer),
        })
    }

    /// Asks the rules whether this person may do this now.
    pub fn permit(&self, reader: &Reader, subject: Subject, action: Action) -> Result<Permit> {
        Ok(rules::ask(subject, action, self.asker(reader)?)?)
    }
}
