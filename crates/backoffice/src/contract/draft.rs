//! `ivce contract init`: a first `contract.toml` from a WSDL, with names matched where they can be.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use domain::{Field, Operation, Result, fold, value};
use strum::IntoEnumIterator;

use super::{
    SPEC_FILE, fault,
    wsdl::{Leaf, QName, Schemas, Service},
};

/// Stands where a person must choose. No contract loads while one is left.
const OPEN: &str = "?";

/// Ends of paths, folded, that usually mean a console value other than the one of the same name.
const SYNONYMS: [(&str, &str); 16] = [
    ("RESULTADO", value::RESULT),
    ("WSRESULT", value::RESULT),
    ("MENSAGEM", value::MESSAGE),
    ("TOKENVALOR", value::TOKEN),
    ("MOTIVO", value::REASON),
    ("TAGID", value::TID),
    ("IDTAG", value::TID),
    ("IVCE", value::IDENTIFIER),
    ("OBUID", value::IDENTIFIER),
    ("SIGNATURE", value::CLIENT_ID),
    ("DATAINSTALACAO", value::TIME),
    ("DATALEITURA", value::READ_AT),
    ("LOCAL", value::SITE),
    ("BLOCO", value::BLOCK),
    ("CPFCNPJ", "proprietario_documento"),
    ("CHASSIS", "chassi"),
];

fn quoted(text: &str) -> String {
    toml::Value::from(text).to_string()
}

fn guess(leaf: &Leaf) -> Option<String> {
    let names = value::ALL.iter().map(|name| (*name).to_owned()).chain(Field::iter().map(|field| field.to_string()));
    let mut known: Vec<_> = names.map(|name| (fold(&name), name)).collect();
    known.extend(SYNONYMS.map(|(folded, name)| (folded.to_owned(), name.to_owned())));
    let ending = |steps: usize| {
        leaf.path[leaf.path.len().saturating_sub(steps)..].iter().map(|(_, name)| fold(name)).collect::<String>()
    };
    [2, 1]
        .into_iter()
        .find_map(|steps| known.iter().find(|(folded, _)| *folded == ending(steps)))
        .map(|(_, name)| name.clone())
}

#[derive(Default)]
struct Draft {
    prefixes: BTreeMap<String, String>,
    schemas: BTreeSet<String>,
    results: BTreeSet<String>,
    operations: String,
    left: Vec<String>,
}

impl Draft {
    fn name(&mut self, (namespace, local): &QName) -> String {
        let (at, local) = local.strip_prefix('@').map_or(("", local.as_str()), |local| ("@", local));
        if namespace.is_empty() {
            return format!("{at}{local}");
        }
        let next = format!("n{}", self.prefixes.len() + 1);
        format!("{at}{}:{local}", self.prefixes.entry(namespace.clone()).or_insert(next))
    }

    fn fields(&mut self, operation: &str, key: &str, leaves: &[Leaf]) -> String {
        let mut text = format!("{key} = [\n");
        for leaf in leaves {
            let path = leaf.path.iter().map(|step| self.name(step)).collect::<Vec<_>>().join("/");
            let value = guess(leaf);
            if value.as_deref() == Some(value::RESULT) {
                self.results.extend(leaf.choices.iter().cloned());
            }
            // Only a request's required fields must be mapped; the others are offered as comments.
            let needed = key == "request" && !leaf.optional;
            if value.is_none() {
                self.left.push(format!("{operation}: {key} field {path}{}", if needed { "" } else { " (optional)" }));
            }
            let lead = if value.is_some() || needed { "" } else { "# " };
            let optional = if key == "request" && leaf.optional { ", optional = true" } else { "" };
            let choices = if leaf.choices.is_empty() || key == "reply" {
                String::new()
            } else {
                format!(" # one of {:?}", leaf.choices)
            };
            text += &format!(
                "  {lead}{{ path = {}, value = {}{optional} }},{choices}\n",
                quoted(&path),
                quoted(value.as_deref().unwrap_or(OPEN))
            );
        }
        text + "]\n"
    }
}

/// The files of a contract folder for the WSDL at `wsdl`, and what a person has yet to decide.
pub fn draft(wsdl: &Path) -> Result<(super::Files, Vec<String>)> {
    let service = Service::read(wsdl)?;
    let schemas = Schemas::parse(&service.files)?;
    let ours: Vec<_> =
        Operation::all().flat_map(|operation| [Some(operation.name()), operation.poll()]).flatten().collect();
    let mut draft = Draft::default();
    for operation in &service.operations {
        let leaves = |element: &QName| {
            schemas
                .leaves(element)
                .ok_or_else(|| fault(&wsdl.display().to_string(), 1, format!("no schema declares `{}`", element.1)))
        };
        let ((file, request), (_, reply)) = (leaves(&operation.input)?, leaves(&operation.output)?);
        draft.schemas.insert(file.to_owned());
        let name =
            ours.iter().find(|name| fold(name) == fold(&operation.name)).map_or(operation.name.as_str(), |name| name);
        if !ours.contains(&name) {
            draft.left.push(format!(
                "{name}: rename it to one of {}, name it in a doubt.query, or delete it",
                ours.join(", ")
            ));
        }
        let [element, reply_element] =
            [&operation.input, &operation.output].map(|element| quoted(&draft.name(element)));
        let fields = draft.fields(name, "request", &request) + &draft.fields(name, "reply", &reply);
        draft.operations += &format!(
            "\n[operations.{}]\npath = {}\naction = {}\nelement = {element}\nreply_element = {reply_element}\n{fields}",
            quoted(name),
            quoted(&service.path),
            quoted(&operation.action),
        );
    }
    draft.left.push("[results]: give each result code its class".to_owned());
    draft.left.push("[signature] and [tag]: confirm them with the back office".to_owned());

    let namespaces: String =
        draft.prefixes.iter().map(|(namespace, prefix)| format!("{prefix} = {}\n", quoted(namespace))).collect();
    let results: String =
        draft.results.iter().map(|code| format!("{} = {{ class = \"{OPEN}\" }}\n", quoted(code))).collect();
    let spec = format!(
        "name = {}\nschemas = [{}]\nsoap = \"{}\"\nprobe = {}\n\n[namespaces]\n{namespaces}\n\
         [signature]\nplace = \"header\"\nkey_info = \"x509-data\"\nhash = \"sha1\"\n\n\
         [tag]\nfamilies = [\"gen2\"]\narea = \"epc\"\n\n[results]\n{results}{}",
        quoted(&wsdl.file_stem().unwrap_or_default().to_string_lossy()),
        draft.schemas.iter().map(|file| quoted(file)).collect::<Vec<_>>().join(", "),
        if service.soap12 { "1.2" } else { "1.1" },
        quoted(&format!("{}?wsdl", service.path)),
        draft.operations,
    );
    let mut files = service.files.clone();
    files.insert(SPEC_FILE.to_owned(), spec);
    Ok((files, draft.left))
}
