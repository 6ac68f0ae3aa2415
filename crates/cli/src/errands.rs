//! `ivce factory`, `ivce committee` and `ivce passage`.

use std::{path::PathBuf, time::Duration};

use clap::Subcommand;
use domain::{Code, Context as _, Operation, RequestId, Result, request::State, rules::Action, value};
use jiff::Timestamp;
use serde_json::json;
use station::{
    command::*,
    usecases::{errands::Errand, passages::Read, queue::decide::Decision},
};

use crate::{
    context::{Context, Output},
    queue,
};

#[derive(Subcommand)]
pub enum Factory {
    /// Ask for new TIDs, and print the order's token for the committee
    Request { quantity: u32 },
    /// Ask now about an order or a sale, by its request's id. An approved order prints its TIDs, one a line
    Status { id: RequestId },
    /// Cancel an order, by its token
    CancelRequest { order: String },
    /// Register the EPs in a file of `TID,EP` lines
    RegisterEps {
        list: PathBuf,
        /// Draw the EPs that the list lacks, and save them in this new file
        #[arg(long, value_name = "FILE")]
        generate_into: Option<PathBuf>,
    },
    /// Sell the tags in a file to an operator, and print the sale's token
    Sell {
        list: PathBuf,
        /// The operator's client id
        #[arg(long)]
        to: String,
    },
    /// Cancel a sale that is not confirmed, by its token
    CancelSale {
        sale: String,
        #[arg(long)]
        reason: String,
    },
}

#[derive(Subcommand)]
pub enum Committee {
    /// Approve an order, by its token
    Approve { order: String },
    /// Refuse an order, by its token
    Refuse { order: String },
}

#[derive(Subcommand)]
pub enum Passage {
    /// Ask which tag gave this block, in hex
    Decode { block: String },
    /// Register one passage through the web service
    Register {
        identifier: String,
        #[arg(long)]
        site: String,
        /// In RFC 3339 [default: now]
        #[arg(long)]
        at: Option<Timestamp>,
    },
    /// Store reads for the broker, from a file with one {"identifier", "site", "at"} a line
    Store { file: PathBuf },
    /// Publish stored reads to the RabbitMQ broker that IVCE_AMQP_URL names
    Publish {
        #[arg(long, default_value = "ivce.leituras")]
        queue: String,
        /// Keep running: outlast the broker's outages, and publish what other processes store
        #[arg(long)]
        watch: bool,
    },
}

/// Sends a queued request, and tells where it stands. It counts as done once the back office has taken it.
pub fn outcome(context: &Context, id: RequestId) -> Result<Output> {
    let request = queue::follow(context, id)?;
    let mut json = json!(request);
    let mut lines = vec![queue::line(context, &request)];
    lines.extend(request.token.iter().map(|token| format!("token: {token}")));
    match request.operation {
        Operation::RequestTids if request.state == State::Done => {
            let tids = context.call(GetAnswer { id })?.remove(value::TIDS).unwrap_or_default();
            lines = tids.lines().map(str::to_owned).collect();
            json[value::TIDS] = json!(lines);
        }
        Operation::Decode => {
            for (name, text) in context.call(GetAnswer { id })? {
                lines.push(format!("{name}: {text}"));
                json[name] = text.into();
            }
        }
        _ => {}
    }
    Ok(Output::lines(json, lines).done_if(matches!(request.state, State::Done | State::Polling)))
}

fn send(context: &Context, errand: Errand) -> Result<Output> {
    outcome(context, context.call(SendErrand { errand })?.id)
}

pub fn factory(context: &Context, command: Factory) -> Result<Output> {
    let errand = match command {
        Factory::Request { quantity } => Errand::RequestTids { quantity },
        Factory::CancelRequest { order } => Errand::CancelTids { order },
        Factory::RegisterEps { list, generate_into } => Errand::RegisterEps { list, generate_into },
        Factory::Sell { list, to } => Errand::RegisterSale { buyer: to, list },
        Factory::CancelSale { sale, reason } => Errand::CancelSale { sale, reason },
        Factory::Status { id } => {
            let request = context.call(GetRequest { id })?.request;
            if request.state == State::Polling && request.actions.contains(&Action::SendNow) {
                context.call(Decide { id, seen: None, decision: Decision::SendNow, note: None })?;
            }
            // A script that saves the TIDs must not take "still pending" for them.
            let output = outcome(context, id)?;
            return Ok(output.done_if(context.call(GetRequest { id })?.request.state == State::Done));
        }
    };
    send(context, errand)
}

pub fn committee(context: &Context, command: Committee) -> Result<Output> {
    let approved = matches!(command, Committee::Approve { .. });
    let (Committee::Approve { order } | Committee::Refuse { order }) = command;
    send(context, Errand::DecideTids { order, approved })
}

pub fn passage(context: &Context, command: Passage) -> Result<Output> {
    match command {
        Passage::Decode { block } => send(context, Errand::Decode { block }),
        Passage::Register { identifier, site, at } => {
            send(context, Errand::Passage { read: Read { identifier, site, at } })
        }
        Passage::Store { file } => {
            let text = station::read_text(&file, 64)?;
            let reads = (1..).zip(serde_json::Deserializer::from_str(&text).into_iter());
            let reads = reads.map(|(row, read)| read.context(Code::ReadInvalid.with("row", row)));
            let count = context.call(StoreReads { reads: reads.collect::<Result<_>>()? })?;
            Ok(context.counted("out-reads-stored", count))
        }
        Passage::Publish { queue, watch } => {
            let (url, mut said) = (context.secret("IVCE_AMQP_URL", "ask-broker")?.text, false);
            loop {
                match context.call(PublishReads { url: url.clone(), queue: queue.clone() }) {
                    Ok(_) if watch => said = false,
                    Err(problem) if watch && problem.code == Code::BrokerFailing => {
                        if !std::mem::replace(&mut said, true) {
                            context.remark(&context.texts.problem(&problem));
                        }
                    }
                    outcome => {
                        return outcome.map(|count| {
                            Output::new(
                                json!({ "done": true, "count": count }),
                                context.texts.with("out-reads-published", &[("count", &count)]),
                            )
                        });
                    }
                }
                std::thread::sleep(Duration::from_secs(1));
            }
        }
    }
}
