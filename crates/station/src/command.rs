//! Every use case, with what it takes and what it answers. The UI's types are generated from this table.

use std::path::PathBuf;

use domain::{RequestId, Result, Tid, VehicleForm, tag};
use secrecy::SecretString;
use serde::{Deserialize, Serialize};
use store::{Audit, Page, RequestFilter};
use ts_rs::TS;

use crate::{Call, Station, bench, clock, contracts, doctor, install, keys, queue, settings, status, stock, vehicles};

pub trait UseCase {
    type Answer: Serialize;

    fn run(self, call: &Call) -> Result<Self::Answer>;
}

impl Station {
    pub fn call<U: UseCase>(&self, use_case: U) -> Result<U::Answer> {
        use_case.run(&Call { station: self, by: None })
    }
}

macro_rules! commands {
    ($(
        $(#[$doc:meta])*
        $name:ident { $($(#[$attribute:meta])* $field:ident: $type:ty),* $(,)? } -> $answer:ty = $handler:path;
    )*) => {
        $(
            $(#[$doc])*
            #[derive(Deserialize, TS)]
            pub struct $name { $($(#[$attribute])* pub $field: $type),* }

            impl UseCase for $name {
                type Answer = $answer;

                fn run(self, call: &Call) -> Result<$answer> {
                    $handler(call, $(self.$field),*)
                }
            }
        )*

        /// Any use case, as JSON carries it.
        #[derive(Deserialize, TS)]
        #[serde(tag = "name", content = "with")]
        pub enum Command { $($name($name)),* }

        /// What each command answers. It exists for its TypeScript form.
        #[derive(TS)]
        #[allow(non_snake_case, dead_code)]
        pub struct Answers { $($name: $answer),* }

        impl Station {
            pub fn dispatch(&self, command: Command) -> Result<serde_json::Value> {
                match command { $(Command::$name(use_case) => self.call(use_case).map(|answer| serde_json::json!(answer))),* }
            }
        }
    };
}

commands! {
    /// Programmer, card, back office, queue and stock.
    GetStatus {} -> status::Status = status::view;
    ConfirmClock {} -> () = clock::confirm;

    /// Sets what is done with tags as they are presented.
    WatchBench { mode: bench::Mode } -> () = bench::set_mode;
    /// What lay on the programmer at the last look.
    GetBench {} -> bench::BenchView = bench::view;
    /// Looks now, and changes nothing.
    ReadTag {} -> bench::Reading = bench::read_now;
    /// Looks now, and finishes a tag whose grant has come. With `initialise`, also queues a blank one.
    TendBench { initialise: bool } -> bench::BenchView = bench::tend_now;
    /// Queues the tag on the programmer for initialisation. `overwrite` gives up what it holds.
    InitialiseTag { tid: Tid, overwrite: bool } -> () = bench::initialise;
    /// Queues a tag that other equipment keys, by its scanned or typed id.
    InitialiseTyped { tag: install::Typed } -> () = bench::initialise_typed;
    /// Reads a fitted tag, and records whether it answered as it should.
    TestRead { tid: Tid } -> bool = bench::test_read;

    GetForm {} -> install::FormSpec = install::form_spec;
    /// What is wrong, or unusual, in a form. It changes nothing.
    CheckForm { form: VehicleForm, tid: Option<Tid> } -> install::FormCheck = install::check;
    CheckTypedTag { tag: install::Typed } -> Tid = install::check_typed;
    /// Queues a binding. `accepted` names the fields whose warnings the person confirmed.
    BindTag { tag: install::TagSource, form: VehicleForm, accepted: Vec<String>, undoable: bool } -> queue::RequestView = install::bind;

    /// Every CRLV in a PDF, with its fields as printed.
    ReadCrlv { path: PathBuf } -> Vec<VehicleForm> = vehicles::crlv;
    ListDrafts {} -> Vec<vehicles::Draft> = vehicles::drafts;
    SaveDraft { draft: vehicles::Draft } -> () = vehicles::save_draft;
    PreviewFleet { paths: Vec<PathBuf>, choices: vehicles::Choices } -> vehicles::FleetPreview = vehicles::preview;
    ImportFleet { paths: Vec<PathBuf>, choices: vehicles::Choices, name: String, skip_problems: bool } -> vehicles::Imported = vehicles::import;
    SaveFleetTemplate { path: PathBuf } -> () = vehicles::template;
    ListFleets {} -> Vec<store::FleetSummary> = vehicles::fleets;
    ListVehicles { fleet: String, fitted: bool, page: Page } -> Vec<vehicles::VehicleView> = vehicles::list;
    /// Finds any plate, RENAVAM, chassi or tag by its start.
    Search { text: String } -> vehicles::Matches = vehicles::search;

    ListRequests { filter: RequestFilter, page: Page } -> queue::RequestList = queue::list;
    GetRequest { id: RequestId } -> queue::RequestDetail = queue::detail;
    /// `seen` is the request's `since` as the person saw it, so that a stale or repeated click does nothing.
    Decide { id: RequestId, seen: Option<String>, decision: queue::Decision, note: Option<String> } -> queue::RequestView = queue::decide;
    /// Tries the back office now, however long the pause was to be.
    RetryLink {} -> () = queue::retry_link;
    /// Saves every request in doubt as one sheet. Gives their number.
    ExportDoubts { path: PathBuf } -> usize = queue::export_doubts;
    /// Saves every signed envelope that is stored. Gives their number.
    ExportEnvelopes { folder: PathBuf } -> usize = queue::export_envelopes;

    GetStock {} -> stock::Stock = stock::view;
    ListTags { state: tag::State, page: Page } -> Vec<stock::TagView> = stock::list;
    GetTag { tid: Tid } -> stock::TagView = stock::get;
    ScrapTag { tid: Tid, reason: String } -> () = stock::scrap;
    /// Saves a list of up to `count` ready tags for another station, and takes them out of this one's stock.
    ExportReadyTags { path: PathBuf, count: Option<u32> } -> usize = stock::export;
    ImportReadyTags { path: PathBuf } -> usize = stock::import;

    GetSettings {} -> settings::SettingsView = settings::view;
    SetPreferences { preferences: settings::Preferences } -> () = settings::set_preferences;
    SetConnection {
        client_id: Option<String>,
        connection: backoffice::Connection,
        #[ts(type = "string | null")] proxy_password: Option<SecretString>,
    } -> () = settings::set_connection;
    /// Trusts the certificates in a PEM or DER file as roots.
    AddRoot { path: PathBuf } -> () = settings::add_root;
    ListConnectors {} -> Vec<programmer::Connector> = settings::connectors;
    ChooseProgrammer { choice: Option<programmer::Choice> } -> () = settings::choose_programmer;
    /// With no folder, the shipped contract, which Produção takes only with `accept_reconstructed`.
    UseContract { folder: Option<PathBuf>, accept_reconstructed: bool } -> () = contracts::choose;

    /// The certificates of every installed module, or of the one given.
    ListCertificates { module: Option<PathBuf> } -> keys::Survey = keys::survey;
    ChooseCard { module: PathBuf, fingerprint: String } -> () = keys::choose_card;
    ChooseKeyFile { path: PathBuf, #[ts(type = "string")] password: SecretString, remember: bool } -> () = keys::choose_file;
    /// Looks at the card now, and says what unlocking would need.
    GetKey {} -> keys::KeyStatus = keys::refresh;
    /// `typed` is false for a secret from the environment. `last_try` confirms that a wrong PIN will block the card.
    UnlockKey { #[ts(type = "string")] secret: SecretString, typed: bool, last_try: bool } -> () = keys::unlock;
    LockKey {} -> () = keys::lock;
    /// Saves the public key and the certificate as PEM, for the back office to register.
    ExportPublicKey { path: PathBuf } -> () = keys::export_public;

    /// Walks the chain from data folder to back office, and saves the report if given a path.
    Diagnose { report: Option<PathBuf> } -> doctor::Diagnosis = doctor::diagnose;
    VerifyAudit {} -> Audit = status::audit;
}
