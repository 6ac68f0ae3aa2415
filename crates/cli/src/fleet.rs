//! `ivce fleet` and `ivce search`.

use std::{collections::BTreeMap, path::PathBuf};

use clap::Subcommand;
use domain::{Code, Field, Placa, Result};
use serde_json::json;
use station::{
    Page,
    command::*,
    usecases::{
        fleets::{
            batch::{self, Batch, Choices, Fix, Meaning, RowProblem},
            import::{Lacking, Terms},
            lists,
        },
        install::form::FormSpec,
        vehicles::{RemoteTagView, VehicleView},
    },
};

use crate::{
    context::{Context, Output, assignment},
    crlv::{self, Printed},
    papers,
};

#[derive(Subcommand)]
pub enum Command {
    /// Import one xlsx, xls, ods or CSV list of up to 100,000 rows, CRLV-es (PDFs, pictures, zips, folders), or both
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
        /// Say what a column holds, by its number from 1: 3=chassi, 3=fleet_number, 3=own to keep it, or 3= to ignore it
        #[arg(long = "column", value_name = "N=FIELD", value_parser = meaning)]
        meanings: Vec<(usize, Option<Meaning>)>,
        /// Replace one value: 12:renavam=00639884962, or 12.2:renavam=… for a row's second vehicle
        #[arg(long = "fix", value_name = "ROW:FIELD=TEXT", value_parser = fix)]
        fixes: Vec<Fix>,
        /// The list has a column of tags that a crew has fitted. Each becomes an installation that waits for a supervisor
        #[arg(long)]
        fitted: bool,
        /// Give this field to each vehicle that lacks it, such as uf=PR
        #[arg(long, value_name = "FIELD=TEXT", value_parser = assignment)]
        set: Vec<(String, String)>,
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
    /// Share a list and its progress with a paired station
    Share {
        name: String,
        #[arg(long, value_name = "STATION")]
        with: String,
    },
    /// Record why a listed vehicle was not fitted
    Skip {
        name: String,
        placa: Placa,
        #[arg(long, required_unless_present = "undo")]
        reason: Option<String>,
        /// Take the reason back
        #[arg(long, conflicts_with = "reason")]
        undo: bool,
    },
    /// Save the closing list, as .pdf, .xlsx or .csv. A PDF is signed if the key can be unlocked
    Report {
        name: String,
        file: PathBuf,
        #[command(flatten)]
        signing: papers::Signing,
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
        let (row, unit) = row.split_once('.').unwrap_or((row, "1"));
        Some(Fix {
            row: row.parse().ok()?,
            unit: unit.parse::<usize>().ok()?.checked_sub(1)?,
            field: field.parse().ok()?,
            text: text.to_owned(),
        })
    };
    parse().ok_or("expected ROW:FIELD=TEXT")
}

fn line(context: &Context, VehicleView { form, tags, own, unfitted, fitted_by_station, .. }: &VehicleView) -> String {
    let fields =
        [Field::Placa, Field::MarcaModelo, Field::ProprietarioNome].map(|field| form.get(&field.to_string()).cloned());
    let tags = tags.iter().map(|tag| format!("{} ({})", tag.tid, context.texts.term("tag", tag.state)));
    let own = own.iter().filter(|(_, text)| !text.is_empty()).map(|(name, text)| format!("{name}: {text}"));
    let claim = fitted_by_station.as_ref().map(|name| context.texts.with("fitted-by-station", &[("name", name)]));
    fields
        .into_iter()
        .flatten()
        .chain(own)
        .chain(tags)
        .chain(claim)
        .chain(unfitted.clone())
        .collect::<Vec<_>>()
        .join(" · ")
}

pub fn search(context: &Context, text: String) -> Result<Output> {
    let matches = context.call(Search { text })?;
    if matches.more {
        context.remark(&context.texts.get("more-matches"));
    }
    let tags = matches.tags.iter().map(|tag| format!("{} ({})", tag.tid, context.texts.term("tag", tag.state)));
    let elsewhere = matches.elsewhere.iter().map(|RemoteTagView { station, tid, state, form, .. }| {
        let tag = format!("{tid} ({})", context.texts.term("tag", state));
        let at = context.texts.with("out-at-station", &[("name", station)]);
        form.get(&Field::Placa.to_string()).cloned().into_iter().chain([tag, at]).collect::<Vec<_>>().join(" · ")
    });
    Ok(Output::lines(
        &matches,
        matches.vehicles.iter().map(|vehicle| line(context, vehicle)).chain(tags).chain(elsewhere),
    ))
}

pub fn run(context: &Context, command: Command) -> Result<Output> {
    let texts = &context.texts;
    match command {
        Command::Template { file } => lists::save_template(texts, &context.destination(file)).map(|()| context.done()),
        Command::Edit { name, placa, fields } => context
            .call(EditListedVehicle { fleet: name, placa, changes: fields.into_iter().collect() })
            .map(Output::record),
        Command::Remove { name, placa } => {
            Ok(context.counted("vehicles-removed", context.call(RemoveFromFleet { fleet: name, placa })?))
        }
        Command::Skip { name, placa, reason, .. } => context.perform(ExcuseVehicle { fleet: name, placa, reason }),
        Command::Share { name, with } => context.perform(ShareFleet { fleet: name, with }),
        Command::Report { name, file, signing } => papers::closing_list(context, name, file, &signing),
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
        Command::Import { files, dry_run, name, sheet, meanings, fixes, set, fitted, skip_problems } => {
            let choices = Choices {
                sheet,
                meanings: meanings.into_iter().collect(),
                fixes,
                set: set.into_iter().collect(),
                fitted,
            };
            if dry_run && fitted {
                return try_installations(context, PreviewFleet { paths: files, choices, name });
            }
            if dry_run {
                return try_import(context, &files, choices);
            }
            let name = name.unwrap_or_else(|| batch::fleet_name(&files));
            import(context, ImportFleet { paths: files, choices, name, skip_problems })
        }
    }
}

fn describe(context: &Context, at: &RowProblem) -> String {
    let row = context.texts.with("row", &[("row", &at.place.row)]);
    let placa = at.placa.as_ref().map(|placa| format!(" ({placa})")).unwrap_or_default();
    format!("{row}{placa}, {} “{}”: {}", at.column, at.text, context.texts.problem(&at.problem))
}

fn skipped_line(context: &Context, name: &str) -> String {
    context.texts.with("out-skipped", &[("name", &name)])
}

/// One for each field, with how many vehicles lack it.
fn lacking_lines(context: &Context, lacking: &[Lacking]) -> impl Iterator<Item = String> {
    let mut counts = BTreeMap::<&str, usize>::new();
    lacking.iter().flat_map(|vehicle| &vehicle.fields).for_each(|field| *counts.entry(field).or_default() += 1);
    counts.into_iter().map(|(field, count)| context.texts.with("out-lacking", &[("name", &field), ("count", &count)]))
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
    lacking_lines(context, &imported.lacking).for_each(|line| context.remark(&line));
    let text = context.texts.with("fleet-imported", &[("added", &imported.added), ("updated", &imported.updated)]);
    let begun = imported.installations.map(|count| context.texts.with("crew-installations", &[("count", &count)]));
    Ok(Output::lines(&imported, [text].into_iter().chain(begun)))
}

fn problem_json(
    context: &Context,
    RowProblem { place, placa, column, text, problem, .. }: &RowProblem,
) -> serde_json::Value {
    let message = context.texts.problem(problem);
    json!({ "row": place.row, "placa": placa, "column": column, "message": message, "code": problem.code, "value": text })
}

/// Unlike a list's own dry run, this needs the station and its tags.
fn try_installations(context: &Context, order: PreviewFleet) -> Result<Output> {
    let preview = context.call(order)?;
    let problems: Vec<_> = preview.first_problems.iter().map(|at| problem_json(context, at)).collect();
    let counts = [
        context.texts.with("fleet-counts", &[("vehicles", &preview.vehicles), ("problems", &preview.problems)]),
        context.texts.with("crew-installations", &[("count", &preview.installations)]),
    ];
    let lines = preview.first_problems.iter().map(|at| describe(context, at)).chain(counts);
    let json = json!({ "installations": preview.installations, "problems": problems });
    Ok(Output::lines(json, lines).done_if(preview.problems == 0))
}

#[derive(serde::Serialize)]
struct DryRun<'a> {
    vehicles: Vec<Printed<'a>>,
    problems: Vec<serde_json::Value>,
    lacking: Vec<Lacking>,
    skipped: &'a [String],
}

fn try_import(context: &Context, files: &[PathBuf], choices: Choices) -> Result<Output> {
    let texts = &context.texts;
    let spec = if context.has_station() { context.call(GetForm {})? } else { FormSpec::shipped()? };
    let terms = Terms::new(spec, &choices.set)?;
    let mut batch = Batch::read_without_station(files, &choices, &crlv::trusted_keys(context)?)?;
    batch.check_is_understood(&choices)?;
    let mut lacking = Vec::new();
    for listed in &mut batch.fleet.vehicles {
        let fields = terms.complete(&mut listed.vehicle, "", &[]);
        lacking.extend(Lacking::of(&listed.vehicle, fields));
    }
    let Batch { fleet, skipped, .. } = &batch;
    let mut lines: Vec<_> = fleet
        .columns
        .iter()
        .map(|column| format!("{} → {}", column.header, json!(column.meaning).as_str().unwrap_or("-")))
        .collect();
    let problems: Vec<_> = fleet.problems.iter().map(|at| problem_json(context, at)).collect();
    lines.extend(fleet.problems.iter().map(|at| describe(context, at)));
    lines.extend(skipped.iter().map(|name| skipped_line(context, name)));
    lines.push(texts.with("fleet-counts", &[("vehicles", &fleet.vehicles.len()), ("problems", &problems.len())]));
    lines.extend(lacking_lines(context, &lacking));
    let vehicles = fleet.vehicles.iter().map(|listed| &listed.vehicle);
    let vehicles =
        vehicles.map(|vehicle| Printed { vehicle, proof: batch.signing_of(vehicle).map(Into::into) }).collect();
    Ok(Output::lines(DryRun { vehicles, problems, lacking, skipped }, lines).done_if(fleet.problems.is_empty()))
}
