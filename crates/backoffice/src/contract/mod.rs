//! A contract: schemas plus `contract.toml`, which together say how each operation looks on the wire.

mod check;
mod draft;
mod format;
mod schemas;
mod spec;
mod verify;
mod wsdl;

use std::{collections::BTreeMap, fs, path::Path};

pub use check::Report;
use domain::{Code, Context, Operation, Problem, Result, request::Terms, value};
pub use draft::draft;
pub(crate) use spec::{Class, FieldSpec, Hash, KeyInfo, Name, OperationSpec, Place, Soap, Spec};
pub use spec::{Extra, Per, TagRules};
use uppsala::XsdValidator;

/// A contract folder's text, by path inside it.
pub type Files = BTreeMap<String, String>;

const SPEC_FILE: &str = "contract.toml";
/// Far above any real schema set; it stops a wrong folder from being read whole.
const MAX_BYTES: u64 = 16 << 20;

const SHIPPED: [(&str, &str); 3] = [
    (SPEC_FILE, include_str!("../../../../xsd/contract.toml")),
    ("BackofficeBrasilIdIVCe.xsd", include_str!("../../../../xsd/BackofficeBrasilIdIVCe.xsd")),
    ("BackofficeBrasilIdTag.xsd", include_str!("../../../../xsd/BackofficeBrasilIdTag.xsd")),
];

pub struct Contract {
    files: Files,
    digest: String,
    pub(crate) spec: Spec,
    /// By target namespace.
    pub(crate) validators: BTreeMap<String, XsdValidator>,
}

/// A console value that an operation sends.
#[derive(Clone, Debug)]
pub struct Need {
    pub required: bool,
    /// The only texts that it accepts, where it goes through a value map.
    pub choices: Vec<String>,
}

impl Contract {
    /// The reconstructed contract of `xsd/`.
    pub fn shipped() -> Result<Self> {
        Self::from_files(SHIPPED.iter().map(|(name, text)| ((*name).to_owned(), (*text).to_owned())).collect())
    }

    pub fn load(folder: &Path) -> Result<Self> {
        let spec = read_text(&folder.join(SPEC_FILE))?;
        let mut files = schemas::gather(folder, &Spec::parse(&spec)?.schemas)?;
        files.insert(SPEC_FILE.to_owned(), spec);
        Self::from_files(files)
    }

    pub fn from_files(files: Files) -> Result<Self> {
        let spec = Spec::parse(files.get(SPEC_FILE).map_or("", String::as_str))?;
        let mut hasher = openssl::sha::Sha256::new();
        files.iter().for_each(|(name, text)| hasher.update(format!("{name}\0{text}\0").as_bytes()));
        let validators = schemas::compile(&files, &spec.schemas)?;
        let contract = Self { digest: hex::encode(&hasher.finish()[..16]), files, spec, validators };
        contract.verify()?;
        Ok(contract)
    }

    pub fn files(&self) -> &Files {
        &self.files
    }

    /// The same for equal folders, and different for any others.
    pub fn digest(&self) -> &str {
        &self.digest
    }

    pub fn name(&self) -> &str {
        &self.spec.name
    }

    /// Whether its fields are guesses, not the back office's own.
    pub fn is_reconstructed(&self) -> bool {
        self.spec.reconstructed
    }

    pub fn tag(&self) -> &TagRules {
        &self.spec.tag
    }

    pub fn extras(&self) -> &BTreeMap<String, Extra> {
        &self.spec.extras
    }

    pub(crate) fn operation(&self, name: &str) -> Result<&OperationSpec> {
        let spec = self.spec.operations.get(name).ok_or_else(|| Code::OperationMissing.with("operation", name))?;
        Ok(spec.get_ref())
    }

    pub fn terms(&self, operation: Operation) -> Result<Terms> {
        let doubt = &self.operation(operation.name())?.doubt;
        Ok(Terms {
            query: doubt.query.is_some(),
            safe_repeat: doubt.safe_repeat || operation.is_read(),
            keyed_elsewhere: self.spec.tag.keyed_elsewhere,
        })
    }

    /// The name of the read that settles a doubt about `operation`.
    pub fn query(&self, operation: Operation) -> Option<&str> {
        self.operation(operation.name()).ok()?.doubt.query.as_deref()
    }

    /// Checks a value that a person typed as a reply's own would be checked.
    pub fn read_typed(&self, name: &str, text: &str) -> Result<String> {
        let mut fields =
            self.spec.operations.values().flat_map(|operation| &operation.get_ref().reply).map(toml::Spanned::get_ref);
        match fields.find_map(|field| field.format.as_ref().filter(|_| field.value.as_deref() == Some(name))) {
            Some(format) => Ok(format.read(text).ok_or(Code::SchemaViolation)?),
            None => Ok(text.to_owned()),
        }
    }

    /// The console values that an operation sends, by name.
    pub fn needs(&self, operation: Operation) -> Result<BTreeMap<String, Need>> {
        let mut needs = BTreeMap::<String, Need>::new();
        for field in self.operation(operation.name())?.request.iter().map(toml::Spanned::get_ref) {
            let Some(name) = field.value.as_ref().filter(|name| *name != value::CLIENT_ID) else { continue };
            let need = needs.entry(name.clone()).or_insert(Need { required: false, choices: Vec::new() });
            need.required |= !field.optional;
            need.choices.extend(self.map(field).into_iter().flat_map(BTreeMap::keys).cloned());
        }
        Ok(needs)
    }

    pub(crate) fn map(&self, field: &FieldSpec) -> Option<&BTreeMap<String, String>> {
        self.spec.maps.get(field.map.as_ref()?)
    }

    /// A name's namespace and local part.
    pub(crate) fn resolve<'a>(&'a self, name: &'a Name) -> (Option<&'a str>, &'a str) {
        (name.prefix().and_then(|prefix| self.spec.namespaces.get(prefix)).map(String::as_str), name.local())
    }

    /// Points at the line of `contract.toml` that holds the byte at `offset`.
    pub(crate) fn fault_at(&self, offset: usize, what: impl std::fmt::Display) -> Problem {
        fault(SPEC_FILE, line_at(&self.files[SPEC_FILE], offset), what)
    }
}

fn fault(file: &str, line: usize, what: impl std::fmt::Display) -> Problem {
    Code::ContractInvalid.with("file", file).with("line", line).because(what)
}

fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|byte| *byte == b'\n').count()
}

fn read_text(path: &Path) -> Result<String> {
    let unreadable = || Code::FileUnreadable.with("path", path.display());
    if fs::metadata(path).context(unreadable())?.len() > MAX_BYTES {
        return Err(Code::FileTooLarge.with("path", path.display()).with("megabytes", MAX_BYTES >> 20));
    }
    Ok(crate::reader::decode(&fs::read(path).context(unreadable())?, None))
}
