//! `ivce fleet` and `ivce search`.

use std::path::PathBuf;

use clap::Subcommand;
use domain::{Code, Field, Placa, Result};
use serde_json::json;
use station::{
    Page,
    command::*,
    usecases::{
        fleet_import::{self, Batch, Choices, Fix, Meaning, RowProblem},
        fleets,
        vehicles::VehicleView,
    },
};

use crate::{
    context::{Context, Output, assignment},
    crlv::{self, Printed},
};

#[derive(Subcommand)]
pub enum Command {
    /// Import one xlsx, xls, ods or CSV list of up to 100,000 rows, or CRLV-es: PDFs, pictures, and zips and folders of them
    Import {
        #[arg(required = true)]
        files: Vec<PathBuf>,
        /// Only read, and list the vehicles and the problems
        #[arg(long)]
        dry_run: bool,
        /// The fleet's name [default: the file's]
        #[arg(long)]
        name: Option<String>,
        /// The sheet to read, where several hold a list
        #[arg(long)]
        sheet: Option<String>,
        /// Say what a column holds, by its number from 1: 3=chassi, or 3= to ignore it
        #[arg(long = "column", value_name = "N=FIELD", value_parser = meaning)]
        meanings: Vec<(usize, Option<Meaning>)>,
        /// Replace one value: 12:renavam=00639884962
        #[arg(long = "fix", value_name = "ROW:FIELD=TEXT", value_parser = fix)]
        fixes: Vec<Fix>,
        /// Import the good rows even though others have problems
        #[arg(long)]
        skip_problems: bool,
    },
    /// Save an empty list to fill in, as .xlsx or .csv
    Template {
        file: PathBuf,
    },
    /// List the fleets, or one fleet's vehicles that still lack a tag
    List {
        name: Option<String>,
        /// Those that have one instead
        #[arg(long, requires = "name")]
        fitted: bool,
    },
    /// Change a vehicle in one list. An empty text clears its field
    Edit {
        name: String,
        placa: Placa,
        /// Set one field, such as renavam=00639884962
        #[arg(long = "set", value_name = "FIELD=TEXT", value_parser = assignment, required = true)]
        fields: Vec<(String, String)>,
    },
    /// Remove a list, or one vehicle from it. Installations stay
    Remove {
        name: String,
        placa: Option<Placa>,
    },
    Rename {
        name: String,
        new_name: String,
    },
}

fn meaning(text: &str) -> Result<(usize, Option<Meaning>), &'static str> {
    let parse = |(number, name): (&str, &str)| {
        let meaning = if name.is_empty() { None } else { Some(serde_json::from_value(json!(name)).ok()?) };
        Some((number.parse::<usize>().ok()?.checked_sub(1)?, meaning))
    };
    text.split_once('=').and_then(parse).ok_or("expected N=FIELD")
}

fn fix(text: &str) -> Result<Fix, &'static str> {
    let parse = || {
        let ((row, field), text) =
            text.split_once('=').and_then(|(place, text)| Some((place.split_once(':')?, text)))?;
        Some(Fix { row: row.parse().ok()?, field: field.parse().ok()?, text: text.to_owned() })
    };
    parse().ok_or("expected ROW:FIELD=TEXT")
}

fn line(context: &Context, VehicleView { form, tags, .. }: &VehicleView) -> String {
    let fields =
        [Field::Placa, Field::MarcaModelo, Field::ProprietarioNome].map(|field| form.get(&field.to_string()).cloned());
    let tags = tags.iter().map(|tag| format!("{} ({})", tag.tid, context.texts.term("tag", tag.state)));
    fields.into_iter().flatten().chain(tags).collect::<Vec<_>>().join(" · ")
}

pub fn search(context: &Context, text: String) -> Result<Output> {
    let matches = context.call(Search { text })?;
    let tags = matches.tags.iter().map(|tag| format!("{} ({})", tag.tid, context.texts.term("tag", tag.state)));
    Ok(Output::lines(&matches, matches.vehicles.iter().map(|vehicle| line(context, vehicle)).chain(tags)))
}

pub fn run(context: &Context, command: Command) -> Result<Output> {
    let texts = &context.texts;
    match command {
        Command::Template { file } => fleets::save_template(texts, &context.destination(file)).map(|()| context.done()),
        Command::Edit { name, placa, fields } => context
            .call(EditListedVehicle { fleet: name, placa, changes: fields.into_iter().collect() })
            .map(Output::record),
        Command::Remove { name, placa } => {
            Ok(context.counted("vehicles-removed", context.call(RemoveFromFleet { fleet: name, placa })?))
        }
        Command::Rename { name, new_name } => context.perform(RenameFleet { fleet: name, name: new_name }),
        Command::List { name: Some(fleet), fitted } => {
            let vehicles = context.call(ListVehicles { fleet, fitted, page: Page::ALL })?;
            Ok(Output::lines(&vehicles, vehicles.iter().map(|vehicle| line(context, vehicle))))
        }
        Command::List { name: None, .. } => {
            let fleets = context.call(ListFleets {})?;
            Ok(Output::lines(
                &fleets,
                fleets.iter().map(|fleet| format!("{}/{} {}", fleet.fitted, fleet.vehicles, fleet.name)),
            ))
        }
        Command::Import { files, dry_run, name, sheet, meanings, fixes, skip_problems } => {
            let choices = Choices { sheet, meanings: meanings.into_iter().collect(), fixes };
            if dry_run {
                return try_import(context, &files, choices);
            }
            let name = name.unwrap_or_else(|| fleet_import::fleet_name(&files));
            import(context, ImportFleet { paths: files, choices, name, skip_problems })
        }
    }
}

fn describe(context: &Context, at: &RowProblem) -> String {
    let row = context.texts.with("row", &[("row", &at.row)]);
    format!("{row}, {} “{}”: {}", at.column, at.text, context.texts.problem(&at.problem))
}

fn skipped_line(context: &Context, name: &str) -> String {
    context.texts.with("out-skipped", &[("name", &name)])
}

/// Tells which rows are at fault, since only the station can see that one contradicts what it knows.
fn import(context: &Context, order: ImportFleet) -> Result<Output> {
    let preview =
        PreviewFleet { paths: order.paths.clone(), choices: order.choices.clone(), name: Some(order.name.clone()) };
    let outcome = context.call(order);
    if outcome.as_ref().map_or_else(|problem| problem.code == Code::FleetHasProblems, |done| done.problems > 0) {
        context.call(preview)?.first_problems.iter().for_each(|at| context.remark(&describe(context, at)));
    }
    let imported = outcome?;
    imported.skipped.iter().for_each(|name| context.remark(&skipped_line(context, name)));
    let text = context.texts.with("fleet-imported", &[("added", &imported.added), ("updated", &imported.updated)]);
    Ok(Output::new(&imported, text))
}

#[derive(serde::Serialize)]
struct DryRun<'a> {
    vehicles: Vec<Printed<'a>>,
    problems: Vec<serde_json::Value>,
    skipped: &'a [String],
}

fn try_import(context: &Context, files: &[PathBuf], choices: Choices) -> Result<Output> {
    let (texts, sheet_chosen) = (&context.texts, choices.sheet.is_some());
    let batch = Batch::read_without_station(files, choices, &crlv::trusted_keys(context)?)?;
    let Batch { fleet, skipped, .. } = &batch;
    fleet_import::check_sheet_chosen(fleet, sheet_chosen)?;
    let mut lines: Vec<_> = fleet
        .columns
        .iter()
        .map(|column| format!("{} → {}", column.header, json!(column.meaning).as_str().unwrap_or("-")))
        .collect();
    let mut problems = Vec::new();
    for at in &fleet.problems {
        let message = texts.problem(&at.problem);
        lines.push(describe(context, at));
        problems.push(json!({ "row": at.row, "column": at.column, "message": message, "code": at.problem.code, "value": at.text }));
    }
    lines.extend(skipped.iter().map(|name| skipped_line(context, name)));
    lines.push(texts.with("fleet-counts", &[("vehicles", &fleet.vehicles.len()), ("problems", &problems.len())]));
    let mut signings = batch.signings().into_iter().flatten();
    let vehicles =
        fleet.vehicles.iter().map(|(_, vehicle)| Printed { vehicle, proof: signings.next().map(Into::into) }).collect();
    Ok(Output::lines(DryRun { vehicles, problems, skipped }, lines).done_if(fleet.problems.is_empty()))
}
