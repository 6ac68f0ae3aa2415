//! The life of a tag, as the back office enforces it.

use std::time::Duration;

use anyhow::{Result, bail};
use jiff::Timestamp;

use super::{
    ledger::Open,
    message::{Message, Reply},
};

/// A plate that starts so is refused, which lets a trainee see a refusal.
const IRREGULAR_PLATES: &str = "ZZZ";

pub(super) fn apply(ledger: &Open, message: &Message, grant_after: Duration) -> Result<Reply> {
    if !message.operation.starts_with("recupera") {
        ledger.run("INSERT INTO changes VALUES (?1, ?2)", (message.operation, message.text("tid")))?;
    }
    match message.operation {
        "inicializaIvceTag" => initialise(ledger, message, grant_after),
        "recuperaStatusInicializacao" => initialisation_status(ledger, message),
        "vinculaIVCe" => bind(ledger, message),
        other => bail!("no such operation: {other}"),
    }
}

fn random_hex<const BYTES: usize>() -> Result<String> {
    let mut bytes = [0; BYTES];
    openssl::rand::rand_bytes(&mut bytes)?;
    Ok(hex::encode_upper(bytes))
}

fn initialise(ledger: &Open, message: &Message, grant_after: Duration) -> Result<Reply> {
    let (tid, token, ivce) = (message.text("tid"), random_hex::<8>()?, format!("B1D0{}", random_hex::<10>()?));
    let granted_at = (Timestamp::now() + grant_after).as_millisecond();
    let sql = "INSERT OR IGNORE INTO tags (tid, token, ivce, granted_at) VALUES (?1, ?2, ?3, ?4)";
    Ok(match ledger.run(sql, (tid, &token, ivce, granted_at))? {
        0 => message.reply("TAG_JA_INICIALIZADA").with("tid", tid),
        _ => message.reply("EM_PROCESSAMENTO").with("tid", tid).with("token/valor", token),
    })
}

fn granted(ledger: &Open, tid: &str) -> Result<Option<String>> {
    ledger.get("SELECT ivce FROM tags WHERE tid = ?1 AND granted_at <= ?2", (tid, Timestamp::now().as_millisecond()))
}

fn initialisation_status(ledger: &Open, message: &Message) -> Result<Reply> {
    let Some(tid) = ledger.get::<String>("SELECT tid FROM tags WHERE token = ?1", [message.text("valor")])? else {
        return Ok(message.reply("TOKEN_DESCONHECIDO"));
    };
    Ok(match granted(ledger, &tid)? {
        Some(ivce) => message.reply("SUCESSO").with("tid", tid).with("ivce", ivce),
        None => message.reply("EM_PROCESSAMENTO").with("tid", tid),
    })
}

fn bind(ledger: &Open, message: &Message) -> Result<Reply> {
    let [tid, placa, renavam, chassi] = ["tid", "placa", "renavam", "chassi"].map(|name| message.text(name));
    let result = if granted(ledger, tid)?.is_none() {
        "TAG_NAO_INICIALIZADA"
    } else if ledger.has("SELECT * FROM tags WHERE tid = ?1 AND placa IS NOT NULL", [tid])? {
        "TAG_JA_VINCULADA"
    } else if ledger
        .has("SELECT * FROM tags WHERE placa = ?1 OR renavam = ?2 OR chassi = ?3", [placa, renavam, chassi])?
    {
        "VEICULO_JA_VINCULADO"
    } else if placa.starts_with(IRREGULAR_PLATES) {
        "VEICULO_IRREGULAR"
    } else {
        ledger.run(
            "UPDATE tags SET placa = ?2, renavam = ?3, chassi = ?4 WHERE tid = ?1",
            [tid, placa, renavam, chassi],
        )?;
        "SUCESSO"
    };
    Ok(message.reply(result).with("tid", tid))
}
