//! A contract: schemas plus `contract.toml`, which together say how each operation looks on the wire.

mod check;
mod draft;
mod format;
mod outline;
mod samples;
mod schemas;
mod spec;
mod verify;

use std::{collections::BTreeMap, fs, path::Path};

pub use check::Report;
use domain::{Code, Context, Derived, Operation, Problem, Result, request::Terms, value};
pub use draft::{Draft, Source, Steps, draft};
use schemas::Validators;
pub(crate) use spec::{
    C14n, Class, Covers, FieldPath, FieldSpec, Fields, Hash, KeyInfo, Name, OperationSpec, Place, ResultSpec,
    SignatureForm, Soap, Spec,
};
pub use spec::{Extra, Per, TagRules};

/// A contract folder's text, by path inside it.
pub type Files = BTreeMap<String, String>;

/// The value of a reply that says how the work stands, where its result only says that the call went well.
pub(crate) const STATUS: &str = "status";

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
    pub(crate) validators: Validators,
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
        let validators = Validators::compile(&files, &spec.schemas)?;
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
        let spec = self.spec.operations.get(name).map(toml::Spanned::get_ref).filter(|spec| !spec.unused);
        spec.ok_or_else(|| Code::OperationMissing.with("operation", name))
    }

    /// Refuses a contract that no station could work under.
    pub fn check_is_whole(&self) -> Result<()> {
        [Operation::Initialise, Operation::Bind].iter().try_for_each(|step| self.operation(step.name()).map(drop))
    }

    pub(crate) fn soap(&self, spec: &OperationSpec) -> Soap {
        spec.soap.unwrap_or(self.spec.soap)
    }

    pub(crate) fn header<'c>(&'c self, spec: &'c OperationSpec) -> &'c Fields {
        spec.header.as_ref().unwrap_or(&self.spec.header)
    }

    /// All that an operation writes: its header's fields, then its own.
    fn written<'c>(&'c self, spec: &'c OperationSpec) -> impl Iterator<Item = &'c toml::Spanned<FieldSpec>> {
        self.header(spec).iter().chain(&spec.request)
    }

    /// An extra may take the name of a derived value, or of `status`.
    pub(crate) fn derived(&self, field: &FieldSpec) -> Option<Derived> {
        field.value.as_ref().filter(|name| !self.spec.extras.contains_key(*name))?.parse().ok()
    }

    /// The console value that a field is made from.
    pub(crate) fn source(&self, field: &FieldSpec) -> Option<String> {
        self.derived(field).map(|derived| derived.source().to_string()).or_else(|| field.value.clone())
    }

    pub(crate) fn status_field<'c>(&self, spec: &'c OperationSpec) -> Option<&'c FieldSpec> {
        let mut fields = spec.reply.iter().map(toml::Spanned::get_ref);
        fields.find(|field| field.is(STATUS)).filter(|_| !self.spec.extras.contains_key(STATUS))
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

    fn reply_fields(&self) -> impl Iterator<Item = &FieldSpec> {
        let used = self.spec.operations.values().map(toml::Spanned::get_ref).filter(|operation| !operation.unused);
        used.flat_map(|operation| &operation.reply).map(toml::Spanned::get_ref)
    }

    /// Checks a value that a person typed as a reply's own would be checked.
    pub fn read_typed(&self, name: &str, text: &str) -> Result<String> {
        match self.reply_fields().find_map(|field| field.format.as_ref().filter(|_| field.is(name))) {
            Some(format) => Ok(format.read(text).ok_or(Code::SchemaViolation)?),
            None => Ok(text.to_owned()),
        }
    }

    /// The bytes for the tag, where the contract reads them from the very field that has the identifier.
    pub fn tag_data_of(&self, identifier: &str) -> Result<Option<String>> {
        let names_identifier = |data: &&FieldSpec| {
            self.reply_fields()
                .any(|field| field.is(value::IDENTIFIER) && field.path == data.path && field.format.is_none())
        };
        let data = self.reply_fields().filter(|field| field.is(value::TAG_DATA)).find(names_identifier);
        data.map(|_| self.read_typed(value::TAG_DATA, identifier)).transpose()
    }

    /// The console values that an operation sends, by name.
    pub fn needs(&self, operation: Operation) -> Result<BTreeMap<String, Need>> {
        let mut needs = BTreeMap::<String, Need>::new();
        for field in self.written(self.operation(operation.name())?).map(toml::Spanned::get_ref) {
            let Some(name) = self.source(field).filter(|name| name != value::CLIENT_ID) else { continue };
            let need = needs.entry(name).or_insert(Need { required: false, choices: Vec::new() });
            need.required |= !field.optional;
            let map = self.map(field).filter(|_| self.derived(field).is_none());
            need.choices.extend(map.into_iter().flat_map(BTreeMap::keys).cloned());
        }
        Ok(needs)
    }

    pub(crate) fn map(&self, field: &FieldSpec) -> Option<&BTreeMap<String, String>> {
        self.spec.maps.get(field.map.as_ref()?).map(toml::Spanned::get_ref)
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
