//! The life of a tag, as the back office enforces it.

use std::time::Duration;

use anyhow::{Result, bail};
use jiff::Timestamp;

use super::{
    ledger::Open,
    lots,
    message::{Message, Reply},
};

/// A plate that starts so is refused, which lets a trainee see a refusal.
const IRREGULAR_PLATES: &str = "ZZZ";

/// A tag whose id ends so waits a week for its grant.
const SLOW_TAGS: &str = "0000FFFF";

#[derive(Clone, Copy, Debug, PartialEq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Role {
    Operator,
    Factory,
    Committee,
    Reader,
}

type Rule<'a> = &'a dyn Fn(&Open, &Message) -> Result<Reply>;

pub(super) fn apply(ledger: &Open, message: &Message, grant_after: Duration) -> Result<Reply> {
    use Role::*;
    if !message.operation.starts_with("recupera") && message.operation != "decodificaIVCe" {
        let subject = ["tid", "valor", "quantidade", "ivce", "dataLeitura"].map(|name| message.text(name)).concat();
        ledger.run("INSERT INTO changes VALUES (?1, ?2)", (message.operation, subject))?;
    }
    let (roles, rule): (&[Role], Rule) = match message.operation {
        "requisitaTIDs" => (&[Factory], &lots::order),
        "recuperaTIDs" => (&[Factory], &lots::order_status),
        "confirmaRequisicaoTIDs" => (&[Committee], &lots::decide_order),
        "cancelaRequisicaoTIDs" => (&[Factory], &lots::cancel_order),
        "registraEP" => (&[Factory], &lots::protect),
        "registraVenda" => (&[Factory], &lots::sell),
        "recuperaStatusVenda" => (&[Factory], &lots::sale_status),
        "recuperaDadosVenda" => (&[Operator], &lots::sale_contents),
        "confirmaCompra" => (&[Operator], &lots::confirm_sale),
        "cancelaVenda" => (&[Factory, Operator], &lots::cancel_sale),
        "inicializaIvceTag" => (&[Operator], &|ledger, message| initialise(ledger, message, grant_after)),
        "recuperaStatusInicializacao" => (&[Operator], &initialisation_status),
        "vinculaIVCe" => (&[Operator], &bind),
        "cancelaIVCe" => (&[Operator], &cancel),
        "passagem" => (&[Reader], &passage),
        "decodificaIVCe" => (&[Reader], &decode),
        other => bail!("no such operation: {other}"),
    };
    match ledger.get::<String>("SELECT role FROM clients WHERE id = ?1", [message.client()])? {
        Some(role) if !roles.contains(&role.parse()?) => Ok(message.reply("PAPEL_NAO_AUTORIZADO")),
        _ => rule(ledger, message),
    }
}

pub(super) fn random_hex<const BYTES: usize>() -> Result<String> {
    let mut bytes = [0; BYTES];
    openssl::rand::rand_bytes(&mut bytes)?;
    Ok(hex::encode_upper(bytes))
}

fn initialise(ledger: &Open, message: &Message, grant_after: Duration) -> Result<Reply> {
    let (tid, token, ivce) = (message.text("tid"), random_hex::<8>()?, format!("B1D0{}", random_hex::<10>()?));
    if !lots::may_use(ledger, message.client(), tid)? {
        return Ok(message.reply("TAG_NAO_COMPRADA").with("tid", tid));
    }
    let grant_after = if tid.ends_with(SLOW_TAGS) { Duration::from_secs(7 * 86_400) } else { grant_after };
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
    } else if !lots::may_use(ledger, message.client(), tid)? {
        "TAG_NAO_COMPRADA"
    } else if is_cancelled(ledger, tid)? {
        "TAG_CANCELADA"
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

fn is_cancelled(ledger: &Open, tid: &str) -> Result<bool> {
    ledger.has("SELECT * FROM tags WHERE tid = ?1 AND cancelled", [tid])
}

fn cancel(ledger: &Open, message: &Message) -> Result<Reply> {
    let tid = message.text("tid");
    if !lots::may_use(ledger, message.client(), tid)? {
        return Ok(message.reply("TAG_NAO_COMPRADA").with("tid", tid));
    }
    let sql = "UPDATE tags SET cancelled = 1, placa = NULL, renavam = NULL, chassi = NULL WHERE tid = ?1 AND placa IS NOT NULL";
    let result = match ledger.run(sql, [tid])? {
        0 if is_cancelled(ledger, tid)? => "TAG_CANCELADA",
        0 => "TAG_NAO_VINCULADA",
        _ => "SUCESSO",
    };
    Ok(message.reply(result).with("tid", tid))
}

fn passage(ledger: &Open, message: &Message) -> Result<Reply> {
    let ivce = message.text("ivce");
    let result = match ledger.get::<String>("SELECT tid FROM tags WHERE ivce = ?1", [ivce])? {
        None => "TAG_NAO_INICIALIZADA",
        Some(tid) if is_cancelled(ledger, &tid)? => "TAG_CANCELADA",
        Some(tid) if ledger.has("SELECT * FROM tags WHERE tid = ?1 AND placa IS NULL", [&tid])? => "TAG_NAO_VINCULADA",
        Some(_) => {
            let row = [ivce, message.text("local"), message.text("dataLeitura")];
            ledger.run("INSERT INTO passages VALUES (?1, ?2, ?3)", row).map(|_| "SUCESSO")?
        }
    };
    Ok(message.reply(result).with("ivce", ivce))
}

/// An official tag's block is enciphered. Here it is the identifier itself.
fn decode(ledger: &Open, message: &Message) -> Result<Reply> {
    let ivce = message.text("bloco").to_uppercase();
    Ok(match ledger.get::<String>("SELECT tid FROM tags WHERE ivce = ?1", [&ivce])? {
        None => message.reply("BLOCO_INVALIDO"),
        Some(tid) if is_cancelled(ledger, &tid)? => message.reply("TAG_CANCELADA"),
        Some(tid) => message.reply("SUCESSO").with("tid", tid).with("ivce", ivce),
    })
}
