//! What all papers share: the letterhead, the footer and the signature.

use std::path::PathBuf;

use documents::{
    intake::{Intake, Rendition, Source},
    paper::{Block, Document, Letterhead, Paper},
};
use domain::{Code, Context, Environment, Field, Result};
use serde::Serialize;
use signer::Certificate;
use store::Note;
use ts_rs::TS;

use crate::{
    devices::keys::{KeyState, Keys},
    files::Destination,
    runtime::contact::KeyHolder,
    text::Texts,
    usecases::call::Call,
};

/// A JPEG in base64. It is not among the settings, which every command reads.
pub(crate) const LOGO: Note<Option<String>> = Note::named("logo");

#[derive(Serialize, TS)]
pub struct SavedPaper {
    /// False if the station's key was locked, or the file is a spreadsheet.
    pub signed: bool,
}

/// With its punctuation, which also keeps a spreadsheet from taking it for a number and dropping its zeros.
pub(crate) fn punctuated(field: Field, text: &str) -> String {
    let mask = match (field, text.len()) {
        (Field::Renavam, 11) => "##########-#",
        (Field::ProprietarioDocumento, 11) => "###.###.###-##",
        (Field::ProprietarioDocumento, 14) => "##.###.###/####-##",
        _ => return text.to_owned(),
    };
    let mut characters = text.chars();
    mask.chars().filter_map(|mark| if mark == '#' { characters.next() } else { Some(mark) }).collect()
}

pub(crate) fn logo(call: &Call) -> Result<Option<String>> {
    Ok(call.read(|reader| reader.note(&LOGO))?.flatten())
}

pub(crate) fn set_logo(call: &Call, intake: &Intake, path: Option<PathBuf>) -> Result<()> {
    let sources: Vec<_> = path.into_iter().map(Source::Path).collect();
    let logo = intake.renditions(&sources, Rendition::Logo)?.pop().map(|jpeg| openssl::base64::encode_block(&jpeg));
    call.change_settings(|_, writer| writer.set_note(&LOGO, &logo))
}

/// Until a supervisor names the company, it is the certificate's holder.
fn letterhead(call: &Call, texts: &Texts) -> Result<Letterhead> {
    let settings = call.settings()?;
    let certificate = settings.key.as_ref().and_then(|key| key.certificate().ok());
    let chosen = settings.preferences;
    let (company, number) = match certificate {
        Some(certificate) if chosen.company.is_empty() && chosen.company_document.is_empty() => {
            // A person's number does not belong on every receipt.
            let number = certificate.document.map(|number| number.to_string()).filter(|number| number.len() == 14);
            (certificate.holder, number.unwrap_or_default())
        }
        _ => (chosen.company, chosen.company_document),
    };
    let number = Some(number).filter(|number| !number.is_empty()).map(|number| {
        format!(
            "{} {}",
            if number.len() == 11 { "CPF" } else { "CNPJ" },
            punctuated(Field::ProprietarioDocumento, &number)
        )
    });
    let shop =
        Some(chosen.shop).filter(|shop| !shop.is_empty()).map(|name| texts.with("paper-shop", &[("name", &name)]));
    let lines = [number, Some(chosen.company_address), shop].into_iter().flatten().filter(|line| !line.is_empty());
    let logo = logo(call)?.map(|logo| openssl::base64::decode_block(&logo)).transpose().context(Code::DataDamaged)?;
    Ok(Letterhead { company, lines: lines.collect(), logo })
}

/// `title` names a Fluent message.
pub(crate) fn document(
    call: &Call,
    texts: &Texts,
    paper: Paper,
    title: &str,
    subject: String,
    blocks: Vec<Block>,
) -> Result<Document> {
    let environment = texts.term("environment", call.data.environment);
    Ok(Document {
        paper,
        title: texts.get(title),
        subject,
        letterhead: letterhead(call, texts)?,
        banner: (call.data.environment != Environment::Producao)
            .then(|| texts.with("paper-banner", &[("environment", &environment)])),
        blocks,
        footer: texts.with("paper-footer", &[("time", &texts.time(call.data.now()))]),
        enclosures: Vec::new(),
    })
}

/// Signs it if the key is unlocked, and has its footer say whether it is signed. It never asks for a PIN.
pub(super) fn sign_and_save(
    call: &Call,
    keys: &Keys,
    mut document: Document,
    file: &Destination,
) -> Result<SavedPaper> {
    let texts = call.texts()?;
    keys.watch()?;
    let Some(key) = keys.unlocked_key().filter(|_| keys.status().state == KeyState::Unlocked) else {
        document.footer += &format!(" {}", texts.get("paper-unsigned"));
        return file.save(document.pdf()?).map(|()| SavedPaper { signed: false });
    };
    let holder = Certificate::parse(key.chain().first().ok_or(Code::CertificateUnreadable)?)?.holder;
    document.footer += &format!(" {}", texts.with("paper-signed", &[("name", &holder)]));
    file.save(document.signed_pdf(&*key, call.data.now())?).map(|()| SavedPaper { signed: true })
}
