//! Text that a person types.

use domain::{Code, Field, Result};

/// Text that will be sent: trimmed, of at most 60 characters, and none if empty.
pub(crate) fn sendable(text: &str) -> Result<Option<String>> {
    Field::ProprietarioNome.read(text)
}

/// As [`sendable`], for a text that cannot be left out.
pub(crate) fn required(text: &str) -> Result<String> {
    Ok(sendable(text)?.ok_or(Code::Required)?)
}

/// One line for a paper, which may be empty.
pub(crate) fn line(text: &str) -> Result<String> {
    const LIMIT: usize = 120;
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    match text.chars().find(|character| character.is_control()) {
        Some(character) => Err(Code::StrayCharacter.with("character", character.escape_debug())),
        None if text.chars().count() > LIMIT => Err(Code::TextTooLong.with("limit", LIMIT)),
        None => Ok(text),
    }
}

/// A person's reason, which must say something and fit on a screen.
pub(crate) fn reason(text: &str) -> Result<String> {
    const LIMIT: usize = 500;
    match text.trim() {
        "" => Err(Code::ReasonRequired.into()),
        text if text.contains('\0') => Err(Code::StrayCharacter.with("character", "\\0")),
        text if text.chars().count() > LIMIT => Err(Code::TextTooLong.with("limit", LIMIT)),
        text => Ok(text.to_owned()),
    }
}
