//! Which of the service's operations is which step, and the messages of each.

use std::collections::BTreeSet;

use domain::{Code, Operation, Result, fold, value};

use super::{
    Steps,
    fields::{Drafter, SignaturePlace},
    guess::{self, Side},
    sheet::{Sheet, quoted},
    wsdl::WsdlOperation,
};
use crate::contract::{
    outline::{QName, Schemas},
    spec::BLANK,
};

/// One operation, drafted.
pub(super) struct Entry<'w> {
    pub name: String,
    pub is_used: bool,
    pub wsdl: &'w WsdlOperation,
    pub header: Vec<String>,
    pub request: Vec<String>,
    pub reply: Vec<String>,
    pub signature: Option<SignaturePlace>,
}

/// Refuses a step that the console lacks, or an operation that the service lacks.
pub(super) fn check_names(steps: &Steps, operations: &[WsdlOperation]) -> Result<()> {
    for (step, name) in steps {
        if !is_step(step) {
            return Err(Code::OperationMissing.with("operation", step));
        }
        if operations.iter().all(|operation| operation.name != *name) {
            return Err(Code::OperationMissing.with("operation", name));
        }
    }
    Ok(())
}

fn is_step(name: &str) -> bool {
    guess::steps().any(|step| step == name)
}

pub(super) fn all<'w>(
    sheet: &mut Sheet,
    operations: &'w [WsdlOperation],
    steps: &Steps,
    schemas: &Schemas,
) -> Vec<Entry<'w>> {
    let mut taken = BTreeSet::new();
    let mut entries = Vec::new();
    for operation in operations {
        let theirs = &operation.name;
        let named = steps.iter().find(|(_, name)| *name == theirs).map(|(step, _)| step.as_str());
        let step = named.or_else(|| likely_step(operation, operations, steps)).filter(|step| !taken.contains(*step));
        let name = step.map_or_else(|| spare_name(theirs, &taken), str::to_owned);
        taken.insert(name.clone());
        match step {
            Some(step) if named.is_some() || fold(step) == fold(theirs) => {}
            Some(step) => sheet.leave(format!("{step}: confirm that it is the service's {theirs}")),
            None => sheet.leave(format!("{name}: unused; if it is a step, draft again with --step STEP={name}")),
        }
        entries.push(entry(sheet, name, step, operation, schemas));
    }
    for needed in [Operation::Initialise, Operation::Bind].map(Operation::name) {
        if !taken.contains(needed) {
            sheet.leave(format!("{needed}: no operation is named like it"));
        }
    }
    entries
}

/// A likely name gives way to what a person said, and to the very name.
fn likely_step(operation: &WsdlOperation, all: &[WsdlOperation], steps: &Steps) -> Option<&'static str> {
    let step = guess::step_of(&operation.name)?;
    let has_namesake = all.iter().any(|other| fold(&other.name) == fold(step) && other.name != operation.name);
    (!steps.contains_key(step) && !has_namesake).then_some(step)
}

/// An unused operation keeps the service's name, with a number if that is taken or is a step's.
fn spare_name(name: &str, taken: &BTreeSet<String>) -> String {
    let (mut spare, mut number) = (name.to_owned(), 1);
    while is_step(&spare) || taken.contains(&spare) {
        number += 1;
        spare = format!("{name}_{number}");
    }
    spare
}

fn entry<'w>(
    sheet: &mut Sheet,
    name: String,
    step: Option<&str>,
    wsdl: &'w WsdlOperation,
    schemas: &Schemas,
) -> Entry<'w> {
    sheet.name(&wsdl.input.element);
    let mut draft = |side, elements: Vec<&QName>| {
        let outlines: Vec<_> = elements.into_iter().filter_map(|element| schemas.outline(element)).collect();
        let mut drafter = Drafter::new(sheet, &name, step, side);
        outlines.iter().for_each(|outline| drafter.draft(outline));
        (drafter.lines, drafter.signature)
    };
    let (header, _) = draft(Side::Header, wsdl.headers.iter().map(|header| &header.element).collect());
    let (request, signature) = draft(Side::Request, vec![&wsdl.input.element]);
    let (mut reply, _) = draft(Side::Reply, wsdl.output.iter().map(|output| &output.element).collect());
    if wsdl.output.is_none() {
        sheet.leave(format!("{name}: it gives no reply, so it can be no step"));
    }
    if step.is_some_and(|step| lacks_identifier(step, &reply)) {
        sheet.leave(format!("{name}: the reply's identifier, or its token: give its path"));
        reply.push(format!(r#"{{ path = "{BLANK}", value = "identifier" }},"#));
    }
    Entry { is_used: step.is_some(), name, wsdl, header, request, reply, signature }
}

/// An initialisation gives the identifier, or a token with which its poll gets it.
fn lacks_identifier(step: &str, reply: &[String]) -> bool {
    let reads = |value: &str| reply.iter().any(|line| !line.starts_with('#') && line.contains(&quoted(value)));
    let is_poll = Operation::Initialise.poll() == Some(step);
    let must_give_it = is_poll || (step == Operation::Initialise.name() && !reads(value::TOKEN));
    must_give_it && !reads(value::IDENTIFIER)
}
