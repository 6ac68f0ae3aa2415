//! The text of a drafted `contract.toml`. It is written by hand, since it has comments and lines to fill in.

use std::collections::BTreeSet;

use domain::value;
use url::{Position, Url};

use super::{
    entries::Entry,
    fields::{Drafter, SignaturePlace},
    guess::{self, Side},
    sheet::{Sheet, quoted},
    source::Gathered,
};
use crate::contract::{STATUS, Soap, outline::Schemas, spec::BLANK};

pub(super) fn spec(
    sheet: &mut Sheet,
    gathered: &Gathered,
    roots: &[String],
    entries: &[Entry],
    schemas: &Schemas,
) -> String {
    let first = entries.iter().find(|entry| entry.is_used).unwrap_or(&entries[0]);
    let address = |entry: &Entry| entry.wsdl.address.clone().or(gathered.web_address().cloned().map(without_query));
    let shares_header = entries.iter().all(|entry| entry.header == first.header);
    // These come first, since they add prefixes.
    let operations: String =
        entries.iter().map(|entry| operation(sheet, entry, first.wsdl.soap, address(entry), shares_header)).collect();
    let (fault_fields, fault_names) = faults(sheet, entries, schemas);

    let mut text = setting("name", gathered.name().trim_end_matches(".wsdl"));
    text += &format!("schemas = [{}]\n", roots.iter().map(|file| quoted(file)).collect::<Vec<_>>().join(", "));
    text += &soap(first.wsdl.soap);
    text += &setting("probe", &format!("{}?wsdl", path(address(first).map(without_query).as_ref())));
    if shares_header && !first.header.is_empty() {
        text += &list("header", &first.header);
    }
    if !fault_fields.is_empty() {
        text += &list("faults", &fault_fields);
    }

    text += "\n[namespaces]\n";
    for (namespace, prefix) in &sheet.prefixes {
        text += &setting(prefix, namespace);
    }
    let mut alike = entries.iter().filter(|entry| entry.is_used == first.is_used);
    text += &signature(alike.find_map(|entry| entry.signature.as_ref()));
    text += "\n[tag]\nfamilies = [\"gen2\"]\narea = \"epc\"\n";
    text += &codes(sheet, value::RESULT);
    for name in &fault_names {
        text += &format!("# {} = {{ class = \"refused\" }} # this fault, whatever its code\n", key(name));
    }
    text += &codes(sheet, STATUS);
    for (name, map) in &sheet.maps {
        text += &format!("\n[maps.{name}]\n");
        text.extend(map.iter().map(|(word, code)| setting(word, code)));
    }

    sheet.leave("[signature] and [tag]: confirm them with the back office");
    tell_of_addresses(sheet, entries.iter().filter_map(address));
    text + &operations
}

fn signature(place: Option<&SignaturePlace>) -> String {
    let place = match place {
        None => "place = \"header\"\n",
        Some(SignaturePlace { follows: None }) => "place = \"operation\"\n",
        Some(SignaturePlace { follows: Some(_) }) => "place = \"beside\"\ncovers = \"element\"\nc14n = \"inclusive\"\n",
    };
    format!("\n[signature]\n{place}key_info = \"x509-data\"\nhash = \"sha1\"\n")
}

fn operation(sheet: &mut Sheet, entry: &Entry, usual: Soap, address: Option<Url>, shares_header: bool) -> String {
    let Entry { name, wsdl, .. } = entry;
    let mut text = format!("\n[operations.{}]\n", key(name));
    if !entry.is_used {
        text += "unused = true\n";
    }
    text += &setting("path", &path(address.as_ref()));
    text += &setting("action", &wsdl.action);
    if wsdl.soap != usual {
        text += &soap(wsdl.soap);
    }
    text += &setting("element", &sheet.name(&wsdl.input.element));
    if let Some(output) = &wsdl.output {
        text += &setting("reply_element", &sheet.name(&output.element));
    }
    if let Some(SignaturePlace { follows: Some(signed) }) = &entry.signature {
        text += &setting("signed", signed);
    }
    if !shares_header && !entry.header.is_empty() {
        text += &list("header", &entry.header);
    }
    text + &list("request", &entry.request) + &list("reply", &entry.reply)
}

/// The fields of every typed fault, and the names of their elements.
fn faults(sheet: &mut Sheet, entries: &[Entry], schemas: &Schemas) -> (Vec<String>, Vec<String>) {
    let elements: BTreeSet<_> = entries.iter().flat_map(|entry| &entry.wsdl.faults).collect();
    let outlines: Vec<_> = elements.iter().filter_map(|element| schemas.outline(element)).collect();
    let names: Vec<_> = elements.iter().map(|(_, name)| name.clone()).collect();
    for name in &names {
        sheet.leave(format!("[results]: class the fault {name}, or each of its codes"));
    }
    let mut drafter = Drafter::new(sheet, "faults", None, Side::Fault);
    outlines.iter().for_each(|outline| drafter.draft(outline));
    (drafter.lines, names)
}

/// The table of results, or of statuses.
fn codes(sheet: &mut Sheet, value: &'static str) -> String {
    let is_status = value == STATUS;
    let (table, codes) = if is_status { ("statuses", &sheet.statuses) } else { ("results", &sheet.results) };
    let (has_listed, has_unlisted) = (!codes.is_empty(), sheet.unlisted.contains(value));
    if is_status && !has_listed && !has_unlisted {
        return String::new();
    }
    let mut text = format!("\n[{table}]\n");
    for code in codes {
        text += &match guess::class_of(code, is_status) {
            Some("") => format!("# {} proves nothing, so it is not listed\n", key(code).replace(char::is_control, " ")),
            class => format!("{} = {{ class = \"{}\" }}\n", key(code), class.unwrap_or(BLANK)),
        };
    }
    if has_listed {
        sheet.leave(format!("[{table}]: confirm the class of each code"));
    } else {
        text += &format!("\"{BLANK}\" = {{ class = \"done\" }}\n");
    }
    if has_unlisted || !has_listed {
        sheet.leave(format!("[{table}]: add the codes that no schema lists"));
    }
    text
}

/// A contract has paths alone. The address is the station's setting.
fn tell_of_addresses(sheet: &mut Sheet, addresses: impl Iterator<Item = Url>) {
    let origins: BTreeSet<_> = addresses.map(|url| url[..Position::BeforePath].to_owned()).collect();
    if origins.is_empty() {
        sheet.leave("the WSDL has no address: give each operation its path");
    }
    for origin in origins {
        sheet.leave(format!("the paths are under the address {origin}"));
    }
}

fn key(text: &str) -> String {
    let is_bare = !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
    if is_bare { text.to_owned() } else { quoted(text) }
}

fn setting(name: &str, text: &str) -> String {
    format!("{} = {}\n", key(name), quoted(text))
}

fn list(name: &str, lines: &[String]) -> String {
    format!("{name} = [\n{}]\n", lines.iter().map(|line| format!("  {line}\n")).collect::<String>())
}

fn soap(version: Soap) -> String {
    setting("soap", if version == Soap::V12 { "1.2" } else { "1.1" })
}

fn without_query(mut url: Url) -> Url {
    url.set_query(None);
    url
}

fn path(address: Option<&Url>) -> String {
    let Some(url) = address else { return String::new() };
    url[Position::BeforePath..Position::AfterQuery].trim_start_matches('/').to_owned()
}
