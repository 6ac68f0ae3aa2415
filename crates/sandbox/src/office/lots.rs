//! A tag's life before it is initialised: ordered, approved, given its EP, sold and bought.

use std::collections::HashSet;

use anyhow::Result;

use super::{
    ledger::Open,
    message::{Message, Reply},
    rules::random_hex,
};
use crate::devices::{Chip, Gen2Tag};

/// Whether `client` has bought the tag. Until a factory is registered, a tag that none made belongs to anyone.
pub(super) fn may_use(ledger: &Open, client: &str, tid: &str) -> Result<bool> {
    let bought = "SELECT * FROM media JOIN sales ON token = sale WHERE tid = ?1 AND buyer = ?2 AND state = 'confirmed'";
    let tracked = "SELECT 1 FROM media WHERE tid = ?1 UNION SELECT 1 FROM clients WHERE role = 'factory'";
    Ok(ledger.has(bought, [tid, client])? || !ledger.has(tracked, [tid])?)
}

fn about(message: &Message, result: &str) -> Reply {
    message.reply(result).with("token/valor", message.text("valor"))
}

fn listing(reply: Reply, tids: Vec<String>) -> Reply {
    tids.into_iter().fold(reply, |reply, tid| reply.with("tid", tid))
}

pub(super) fn order(ledger: &Open, message: &Message) -> Result<Reply> {
    let token = random_hex::<5>()?;
    let row = [&token, message.client(), message.text("quantidade")];
    ledger.run("INSERT INTO orders VALUES (?1, ?2, ?3, 'pending')", row)?;
    Ok(message.reply("EM_PROCESSAMENTO").with("token/valor", token))
}

fn own_order(ledger: &Open, message: &Message) -> Result<Option<String>> {
    ledger.get("SELECT state FROM orders WHERE token = ?1 AND factory = ?2", [message.text("valor"), message.client()])
}

pub(super) fn order_status(ledger: &Open, message: &Message) -> Result<Reply> {
    let result = match own_order(ledger, message)?.as_deref() {
        None => "TOKEN_DESCONHECIDO",
        Some("pending") => "EM_PROCESSAMENTO",
        Some("refused") => "REQUISICAO_RECUSADA",
        Some("cancelled") => "REQUISICAO_CANCELADA",
        Some(_) => {
            let tids = ledger.all("SELECT tid FROM media WHERE ordered = ?1", [message.text("valor")])?;
            return Ok(listing(about(message, "SUCESSO"), tids));
        }
    };
    Ok(about(message, result))
}

pub(super) fn decide_order(ledger: &Open, message: &Message) -> Result<Reply> {
    let token = message.text("valor");
    let result = match ledger.get::<String>("SELECT state FROM orders WHERE token = ?1", [token])?.as_deref() {
        None => "TOKEN_DESCONHECIDO",
        Some("cancelled") => "REQUISICAO_CANCELADA",
        Some("pending") => {
            let approved = matches!(message.text("aprovada").trim(), "true" | "1");
            let state = if approved { "approved" } else { "refused" };
            ledger.run("UPDATE orders SET state = ?2 WHERE token = ?1", [token, state])?;
            let quantity = ledger.get::<u32>("SELECT quantity FROM orders WHERE token = ?1", [token])?;
            let first = fastrand::u64(..1 << 47);
            for serial in (first..).take(quantity.filter(|_| approved).unwrap_or(0) as usize) {
                ledger
                    .run("INSERT INTO media (tid, ordered) VALUES (?1, ?2)", [&Gen2Tag::blank(serial).tid(), token])?;
            }
            "SUCESSO"
        }
        Some(_) => "REQUISICAO_JA_DECIDIDA",
    };
    Ok(about(message, result))
}

pub(super) fn cancel_order(ledger: &Open, message: &Message) -> Result<Reply> {
    let token = message.text("valor");
    let result = match own_order(ledger, message)?.as_deref() {
        None => "TOKEN_DESCONHECIDO",
        Some("cancelled") => "REQUISICAO_CANCELADA",
        _ if ledger.has("SELECT * FROM media WHERE ordered = ?1 AND ep IS NOT NULL", [token])? => "REQUISICAO_EM_USO",
        _ => {
            ledger.run("DELETE FROM media WHERE ordered = ?1", [token])?;
            ledger.run("UPDATE orders SET state = 'cancelled' WHERE token = ?1", [token]).map(|_| "SUCESSO")?
        }
    };
    Ok(about(message, result))
}

/// The refusal for the first tag of a message that is not at this stage. A list is taken whole or not at all.
fn first_misfit(ledger: &Open, message: &Message, wanted: &str) -> Result<Option<Reply>> {
    let sql = "SELECT iif(sale IS NOT NULL, 'TAG_JA_VENDIDA', iif(ep IS NULL, 'EP_NAO_REGISTRADO', 'EP_JA_REGISTRADO'))
               FROM media JOIN orders ON token = ordered WHERE tid = ?1 AND factory = ?2";
    let (client, mut seen) = (message.client(), HashSet::new());
    for tid in message.texts("tid") {
        let stage = ledger.get::<String>(sql, [tid, client])?.filter(|_| seen.insert(tid));
        if stage.as_deref() != Some(wanted) {
            return Ok(Some(message.reply(stage.as_deref().unwrap_or("TID_DESCONHECIDO")).with("mensagem", tid)));
        }
    }
    Ok(None)
}

pub(super) fn protect(ledger: &Open, message: &Message) -> Result<Reply> {
    if let Some(refusal) = first_misfit(ledger, message, "EP_NAO_REGISTRADO")? {
        return Ok(refusal);
    }
    for (tid, ep) in message.texts("tid").zip(message.texts("ep")) {
        ledger.run("UPDATE media SET ep = ?2 WHERE tid = ?1", [tid, ep])?;
    }
    Ok(message.reply("SUCESSO"))
}

pub(super) fn sell(ledger: &Open, message: &Message) -> Result<Reply> {
    let buyer = message.text("operadora");
    let is_operator = ledger.has("SELECT * FROM clients WHERE id = ?1 AND role = 'operator'", [buyer])?;
    if !is_operator && ledger.has("SELECT * FROM clients", [])? {
        return Ok(message.reply("OPERADORA_DESCONHECIDA"));
    }
    if let Some(refusal) = first_misfit(ledger, message, "EP_JA_REGISTRADO")? {
        return Ok(refusal);
    }
    let token = open_sale(ledger, message.client(), buyer, message.texts("tid"))?;
    Ok(message.reply("EM_PROCESSAMENTO").with("token/valor", token))
}

pub(super) fn offer(ledger: &Open, buyer: &str, tids: &[String]) -> Result<String> {
    open_sale(ledger, "", buyer, tids.iter().map(String::as_str))
}

fn open_sale<'t>(ledger: &Open, factory: &str, buyer: &str, tids: impl Iterator<Item = &'t str>) -> Result<String> {
    let token = random_hex::<5>()?;
    ledger.run("INSERT INTO sales VALUES (?1, ?2, ?3, 'pending')", [&token, factory, buyer])?;
    for tid in tids {
        ledger
            .run("INSERT INTO media (tid, sale) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET sale = ?2", [tid, &token])?;
    }
    Ok(token)
}

/// Whether the sale is confirmed, or the result that ends the matter. Only its two parties can see it.
fn standing(ledger: &Open, message: &Message) -> Result<Result<bool, &'static str>> {
    let sql = "SELECT state FROM sales WHERE token = ?1 AND ?2 IN (factory, buyer)";
    Ok(match ledger.get::<String>(sql, [message.text("valor"), message.client()])?.as_deref() {
        None => Err("TOKEN_DESCONHECIDO"),
        Some("cancelled") => Err("VENDA_CANCELADA"),
        Some(state) => Ok(state == "confirmed"),
    })
}

pub(super) fn sale_status(ledger: &Open, message: &Message) -> Result<Reply> {
    let result = standing(ledger, message)?.map(|confirmed| if confirmed { "SUCESSO" } else { "EM_PROCESSAMENTO" });
    Ok(about(message, result.unwrap_or_else(|refusal| refusal)))
}

pub(super) fn sale_contents(ledger: &Open, message: &Message) -> Result<Reply> {
    Ok(match standing(ledger, message)? {
        Err(refusal) => about(message, refusal),
        Ok(confirmed) => {
            let tids = ledger.all("SELECT tid FROM media WHERE sale = ?1", [message.text("valor")])?;
            listing(about(message, "SUCESSO").with("confirmada", confirmed), tids)
        }
    })
}

pub(super) fn confirm_sale(ledger: &Open, message: &Message) -> Result<Reply> {
    close_sale(ledger, message, &["UPDATE sales SET state = 'confirmed' WHERE token = ?1"])
}

pub(super) fn cancel_sale(ledger: &Open, message: &Message) -> Result<Reply> {
    let steps =
        ["UPDATE sales SET state = 'cancelled' WHERE token = ?1", "UPDATE media SET sale = NULL WHERE sale = ?1"];
    close_sale(ledger, message, &steps)
}

fn close_sale(ledger: &Open, message: &Message, steps: &[&str]) -> Result<Reply> {
    let result = match standing(ledger, message)? {
        Err(refusal) => refusal,
        Ok(true) => "VENDA_JA_CONFIRMADA",
        Ok(false) => {
            steps.iter().try_for_each(|sql| ledger.run(sql, [message.text("valor")]).map(drop))?;
            "SUCESSO"
        }
    };
    Ok(about(message, result))
}
