//! `ivce contract init`: a first `contract.toml` from a WSDL, with names matched where they can be.

mod fields;
mod guess;
mod implied;
mod matching;
mod mending;
mod source;
mod wsdl;

use std::collections::{BTreeMap, BTreeSet};

use domain::{Code, Operation, Result, fold, value};
use fields::{Drafter, SignaturePlace};
use guess::Side;
use source::Gathered;
pub use source::Source;
use url::{Position, Url};
use wsdl::{Body, Definitions, Implied, WsdlOperation};

use super::{
    Files, SPEC_FILE, STATUS, Soap, fault,
    outline::{QName, Schemas},
    spec::BLANK,
};

pub struct Draft {
    pub files: Files,
    /// What a person has yet to decide, or must know was left out.
    pub left: Vec<String>,
}

fn quoted(text: &str) -> String {
    toml::Value::from(text).to_string()
}

/// As a key of a table.
fn key(text: &str) -> String {
    let is_bare = !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
    if is_bare { text.to_owned() } else { quoted(text) }
}

fn list(name: &str, lines: &[String]) -> String {
    format!("{name} = [\n{}]\n", lines.iter().map(|line| format!("  {line}\n")).collect::<String>())
}

/// What the operations of a draft have in common.
#[derive(Default)]
struct Sheet {
    /// By namespace.
    prefixes: BTreeMap<String, String>,
    results: BTreeSet<String>,
    statuses: BTreeSet<String>,
    /// Which of those two have codes that no schema lists.
    unlisted: BTreeSet<&'static str>,
    maps: BTreeMap<String, BTreeMap<String, String>>,
    left: Vec<String>,
}

/// One operation, drafted.
struct Entry<'w> {
    name: String,
    is_used: bool,
    wsdl: &'w WsdlOperation,
    header: Vec<String>,
    request: Vec<String>,
    reply: Vec<String>,
    signature: Option<SignaturePlace>,
}

/// The service's name for each step that a person has named, by the console's.
pub type Steps = BTreeMap<String, String>;

/// The files of a contract folder for a WSDL.
pub fn draft(source: &Source, steps: &Steps) -> Result<Draft> {
    let gathered = Gathered::from(source)?;
    let documents = gathered.documents()?;
    let mut definitions = Definitions::among(&documents);
    let operations = definitions.operations();
    let mut sheet = Sheet::default();
    sheet.left.extend(gathered.missing.iter().cloned().chain(definitions.notes));
    if operations.is_empty() {
        let cause = sheet.left.first().map_or("it is not a WSDL 1.1 with a portType", String::as_str);
        return Err(fault(&gathered.name(), 1, format!("no operation was found; {cause}")));
    }
    for (step, name) in steps {
        let is_known = guess::steps().any(|known| known == step);
        let unknown =
            if is_known { Some(name).filter(|name| operations.iter().all(|it| it.name != **name)) } else { Some(step) };
        if let Some(unknown) = unknown {
            return Err(Code::OperationMissing.with("operation", unknown));
        }
    }

    let (files, mut roots) = gathered.schemas(&documents);
    let (mut files, gaps) = mending::mended(&files)?;
    let bodies = operations.iter().flat_map(|it| [&it.input].into_iter().chain(&it.output).chain(&it.headers));
    let declared = Schemas::parse(&files)?;
    let (implied, missing) = implied::declare(bodies, &declared);
    let undeclared = gaps.iter().chain(missing.iter().map(|(_, name)| name));
    sheet.left.extend(undeclared.map(|name| format!("no schema declares {name}, so it takes any content")));
    for Body { element, implied } in operations.iter().map(|operation| &operation.input) {
        if matches!(implied, Some(Implied::Wrapper(_))) && declared.declares("element", element) {
            sheet
                .left
                .push(format!("{}: its RPC wrapper has the name of a declared element; confirm its fields", element.1));
        }
    }
    for (index, text) in implied.into_iter().enumerate() {
        roots.push(format!("implied-{}.xsd", index + 1));
        files.extend(roots.last().cloned().zip(Some(text)));
    }

    let schemas = Schemas::parse(&files)?;
    let entries = sheet.entries(&operations, steps, &schemas);
    let spec = sheet.write(&gathered, &roots, &entries, &schemas);
    files.insert(SPEC_FILE.to_owned(), spec);
    let mut said = BTreeSet::new();
    sheet.left.retain(|line| said.insert(line.clone()));
    Ok(Draft { files, left: sheet.left })
}

impl Sheet {
    fn name(&mut self, (namespace, local): &QName) -> String {
        if namespace.is_empty() {
            return local.clone();
        }
        let next = format!("n{}", self.prefixes.len() + 1);
        format!("{}:{local}", self.prefixes.entry(namespace.clone()).or_insert(next))
    }

    fn entries<'w>(&mut self, operations: &'w [WsdlOperation], steps: &Steps, schemas: &Schemas) -> Vec<Entry<'w>> {
        let mut taken = BTreeSet::new();
        let mut entries = Vec::new();
        for operation in operations {
            // A likely name gives way to the very name.
            let has_namesake =
                |step: &str| operations.iter().any(|it| fold(&it.name) == fold(step) && it.name != operation.name);
            let named = steps.iter().find(|(_, name)| **name == operation.name).map(|(step, _)| step.as_str());
            let likely =
                guess::step_of(&operation.name).filter(|step| !steps.contains_key(*step) && !has_namesake(step));
            let step = named.or(likely).filter(|step| !taken.contains(*step));
            let numbered = (2..).map(|number| format!("{}_{number}", operation.name));
            let mut names = [step.unwrap_or(&operation.name).to_owned()].into_iter().chain(numbered);
            let is_free = |name: &String| step.is_some() || guess::steps().all(|step| step != name);
            let name = names.find(|name| is_free(name) && taken.insert(name.clone())).unwrap_or_default();
            match step {
                Some(step) if named.is_some() || fold(step) == fold(&operation.name) => {}
                Some(step) => self.left.push(format!("{step}: confirm that it is the service's {}", operation.name)),
                None => self.left.push(format!("{name}: unused; if it is a step, draft again with --step STEP={name}")),
            }
            entries.push(self.entry(name, step, operation, schemas));
        }
        for needed in [Operation::Initialise, Operation::Bind].map(Operation::name) {
            self.left.extend((!taken.contains(needed)).then(|| format!("{needed}: no operation is named like it")));
        }
        entries
    }

    fn entry<'w>(&mut self, name: String, step: Option<&str>, wsdl: &'w WsdlOperation, schemas: &Schemas) -> Entry<'w> {
        self.name(&wsdl.input.element);
        let mut draft = |side, elements: Vec<&QName>| {
            let outlines: Vec<_> = elements.into_iter().filter_map(|element| schemas.outline(element)).collect();
            let mut drafter = Drafter::new(self, &name, step, side);
            outlines.iter().for_each(|outline| drafter.draft(outline));
            (drafter.lines, drafter.signature)
        };
        let (header, _) = draft(Side::Header, wsdl.headers.iter().map(|header| &header.element).collect());
        let (request, signature) = draft(Side::Request, vec![&wsdl.input.element]);
        let (reply, _) = draft(Side::Reply, wsdl.output.iter().map(|output| &output.element).collect());
        self.left.extend(wsdl.output.is_none().then(|| format!("{name}: it gives no reply, so it can be no step")));
        let grants =
            [Some(Operation::Initialise.name()), Operation::Initialise.poll()].contains(&step) && step.is_some();
        let reads = |value: &str| reply.iter().any(|line| !line.starts_with('#') && line.contains(&quoted(value)));
        let mut blanks = Vec::new();
        if grants && !reads(value::IDENTIFIER) && (step == Operation::Initialise.poll() || !reads(value::TOKEN)) {
            self.left.push(format!("{name}: the reply's identifier, or its token: give its path"));
            blanks.push(format!(r#"{{ path = "{BLANK}", value = "identifier" }},"#));
        }
        Entry { is_used: step.is_some(), name, wsdl, header, request, reply: [reply, blanks].concat(), signature }
    }

    fn write(&mut self, gathered: &Gathered, roots: &[String], entries: &[Entry], schemas: &Schemas) -> String {
        let first = entries.iter().find(|entry| entry.is_used).unwrap_or(&entries[0]);
        let address = |entry: &Entry| entry.wsdl.address.clone().or(gathered.web_address().cloned().map(without_query));
        let shares_header = entries.iter().all(|entry| entry.header == first.header);
        let signature =
            entries.iter().filter(|entry| entry.is_used == first.is_used).find_map(|entry| entry.signature.clone());
        let operations: String =
            entries.iter().map(|entry| self.operation(entry, first.wsdl.soap, address(entry), shares_header)).collect();
        let (faults, kinds) = self.faults(entries, schemas);

        let mut text = format!(
            "name = {}\nschemas = [{}]\nsoap = {}\nprobe = {}\n",
            quoted(gathered.name().trim_end_matches(".wsdl")),
            roots.iter().map(|file| quoted(file)).collect::<Vec<_>>().join(", "),
            version(first.wsdl.soap),
            quoted(&format!("{}?wsdl", path(address(first).map(without_query).as_ref()))),
        );
        text.extend((shares_header && !first.header.is_empty()).then(|| list("header", &first.header)));
        text.extend((!faults.is_empty()).then(|| list("faults", &faults)));
        text += "\n[namespaces]\n";
        text.extend(self.prefixes.iter().map(|(namespace, prefix)| format!("{prefix} = {}\n", quoted(namespace))));
        text += "\n[signature]\n";
        text += match signature {
            None => "place = \"header\"\n",
            Some(SignaturePlace { follows: None }) => "place = \"operation\"\n",
            Some(SignaturePlace { follows: Some(_) }) => {
                "place = \"beside\"\ncovers = \"element\"\nc14n = \"inclusive\"\n"
            }
        };
        text += "key_info = \"x509-data\"\nhash = \"sha1\"\n\n[tag]\nfamilies = [\"gen2\"]\narea = \"epc\"\n";
        text += &self.codes(value::RESULT);
        text.extend(
            kinds
                .iter()
                .map(|kind| format!("# {} = {{ class = \"refused\" }} # this fault, whatever its code\n", key(kind))),
        );
        text += &self.codes(STATUS);
        for (name, map) in &self.maps {
            text += &format!("\n[maps.{name}]\n");
            text.extend(map.iter().map(|(text, code)| format!("{} = {}\n", key(text), quoted(code))));
        }
        self.left.push("[signature] and [tag]: confirm them with the back office".to_owned());
        let origins: BTreeSet<_> =
            entries.iter().filter_map(address).map(|url| url[..Position::BeforePath].to_owned()).collect();
        self.left.extend(origins.iter().map(|origin| format!("the paths are under the address {origin}")));
        self.left
            .extend(origins.is_empty().then(|| "the WSDL has no address: give each operation its path".to_owned()));
        text + &operations
    }

    fn operation(&mut self, entry: &Entry, usual: Soap, address: Option<Url>, shares_header: bool) -> String {
        let Entry { name, wsdl, .. } = entry;
        let mut text = format!("\n[operations.{}]\n", key(name));
        text.extend((!entry.is_used).then_some("unused = true\n"));
        text += &format!("path = {}\naction = {}\n", quoted(&path(address.as_ref())), quoted(&wsdl.action));
        text.extend((wsdl.soap != usual).then(|| format!("soap = {}\n", version(wsdl.soap))));
        text += &format!("element = {}\n", quoted(&self.name(&wsdl.input.element)));
        text.extend(
            wsdl.output.as_ref().map(|output| format!("reply_element = {}\n", quoted(&self.name(&output.element)))),
        );
        let signed = entry.signature.as_ref().and_then(|place| place.follows.as_ref());
        text.extend(signed.map(|path| format!("signed = {}\n", quoted(path))));
        text.extend((!shares_header && !entry.header.is_empty()).then(|| list("header", &entry.header)));
        text + &list("request", &entry.request) + &list("reply", &entry.reply)
    }

    /// The fields of every typed fault, and the names of their elements.
    fn faults(&mut self, entries: &[Entry], schemas: &Schemas) -> (Vec<String>, Vec<String>) {
        let elements: BTreeSet<_> = entries.iter().flat_map(|entry| &entry.wsdl.faults).collect();
        let outlines: Vec<_> = elements.iter().filter_map(|element| schemas.outline(element)).collect();
        let kinds: Vec<_> = elements.iter().map(|(_, name)| name.clone()).collect();
        self.left.extend(kinds.iter().map(|kind| format!("[results]: class the fault {kind}, or each of its codes")));
        let mut drafter = Drafter::new(self, "faults", None, Side::Fault);
        outlines.iter().for_each(|outline| drafter.draft(outline));
        (drafter.lines, kinds)
    }

    /// The table of results, or of statuses.
    fn codes(&mut self, value: &'static str) -> String {
        let (table, codes) = if value == STATUS { ("statuses", &self.statuses) } else { ("results", &self.results) };
        let is_unlisted = self.unlisted.contains(value);
        if codes.is_empty() && !is_unlisted && value == STATUS {
            return String::new();
        }
        let mut text = format!("\n[{table}]\n");
        text.extend(codes.iter().map(|code| match guess::class_of(code, value == STATUS) {
            Some("") => format!("# {} proves nothing, so it is not listed\n", key(code).replace(char::is_control, " ")),
            class => format!("{} = {{ class = \"{}\" }}\n", key(code), class.unwrap_or(BLANK)),
        }));
        text.extend(codes.is_empty().then(|| format!("\"{BLANK}\" = {{ class = \"done\" }}\n")));
        self.left.extend((!codes.is_empty()).then(|| format!("[{table}]: confirm the class of each code")));
        self.left.extend(
            (is_unlisted || codes.is_empty()).then(|| format!("[{table}]: add the codes that no schema lists")),
        );
        text
    }
}

fn version(soap: Soap) -> &'static str {
    if soap == Soap::V12 { "\"1.2\"" } else { "\"1.1\"" }
}

fn without_query(mut url: Url) -> Url {
    url.set_query(None);
    url
}

fn path(address: Option<&Url>) -> String {
    address
        .map(|url| url[Position::BeforePath..Position::AfterQuery].trim_start_matches('/').to_owned())
        .unwrap_or_default()
}
