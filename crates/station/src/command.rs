//! Every use case, with who may call it, what it takes and what it answers. The UI's types are generated from this table.

use std::path::PathBuf;

use domain::{Code, Environment, RequestId, Result, Role, Tid, Values, VehicleForm, request::Concern, tag};
use jiff::{Timestamp, civil::Date};
use secrecy::SecretString;
use serde::{Deserialize, Serialize};
use store::{Audit, Page, RequestFilter};
use ts_rs::TS;

use crate::{
    Call, Station, accounts, backups, bench, clock, contracts, doctor, errands, install, keys, lots, passages, queue,
    records, review, settings, sharing, status, stock, vehicles, webhook,
};

pub trait UseCase {
    type Answer: Serialize;
    const NAME: &str;
    /// The least role that may call it, or none where nobody need be signed in.
    const NEEDS: Option<Role>;

    fn run(self, call: &Call) -> Result<Self::Answer>;
}

impl Station {
    pub fn call<U: UseCase>(&self, use_case: U) -> Result<U::Answer> {
        let outcome = self.as_signed_in(U::NEEDS).and_then(|call| use_case.run(&call));
        outcome.inspect_err(|problem| crate::log::refusal(U::NAME, problem))
    }

    /// Calls as someone else and at another time, to give Treinamento a past.
    pub fn rehearse<U: UseCase>(&self, by: &str, at: Timestamp, use_case: U) -> Result<U::Answer> {
        if self.environment != Environment::Treinamento {
            return Err(Code::OnlyInTraining.into());
        }
        use_case.run(&Call { station: self, by: Some(by.to_owned()), role: Some(Role::Supervisor), at: Some(at) })
    }
}

macro_rules! role {
    (Anyone) => {
        None
    };
    ($role:ident) => {
        Some(Role::$role)
    };
}

macro_rules! commands {
    ($(
        $(#[$doc:meta])*
        $role:ident: $name:ident { $($(#[$attribute:meta])* $field:ident: $type:ty),* $(,)? } -> $answer:ty = $handler:path;
    )*) => {
        $(
            $(#[$doc])*
            #[derive(Deserialize, TS)]
            pub struct $name { $($(#[$attribute])* pub $field: $type),* }

            impl UseCase for $name {
                type Answer = $answer;
                const NAME: &str = stringify!($name);
                const NEEDS: Option<Role> = role!($role);

                fn run(self, call: &Call) -> Result<$answer> {
                    $handler(call, $(self.$field),*)
                }
            }
        )*

        /// Any use case, as JSON carries it.
        #[derive(Deserialize, TS)]
        #[serde(tag = "name", content = "with")]
        pub enum Command { $($name($name)),* }

        pub const NAMES: &[&str] = &[$(stringify!($name)),*];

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
    Anyone: GetStatus {} -> status::Status = status::view;
    Technician: ConfirmClock {} -> () = clock::confirm;

    /// Sets what is done with tags as they are presented.
    Anyone: WatchBench { mode: bench::Mode } -> () = bench::set_mode;
    /// What lay on the programmer at the last look.
    Technician: GetBench {} -> bench::BenchView = bench::view;
    /// Looks now, and changes nothing.
    Technician: ReadTag {} -> bench::Reading = bench::read_now;
    /// Looks now, and finishes a tag whose grant has come. With `initialise`, also queues a blank one.
    Technician: TendBench { initialise: bool } -> bench::BenchView = bench::tend_now;
    /// Queues the tag on the programmer for initialisation. `overwrite` gives up what it holds, and
    /// `outside_lots` accepts that no confirmed lot lists it.
    Technician: InitialiseTag { tid: Tid, overwrite: bool, outside_lots: bool } -> () = bench::initialise;
    /// Queues a tag that other equipment keys, by its scanned or typed id.
    Technician: InitialiseTyped { tag: install::Typed, outside_lots: bool } -> () = bench::initialise_typed;
    /// Reads a fitted tag, and records whether it answered as it should.
    Technician: TestRead { tid: Tid } -> bool = bench::test_read;

    Technician: GetForm {} -> install::FormSpec = install::form_spec;
    /// What is wrong, or unusual, in a form. It changes nothing.
    Technician: CheckForm { form: VehicleForm, tid: Option<Tid> } -> install::FormCheck = install::check;
    Technician: CheckTypedTag { tag: install::Typed } -> Tid = install::check_typed;
    /// Queues a binding. `accepted` names the fields whose warnings the person confirmed.
    /// `replacing` is the reason for cancelling the vehicle's bound tag, if it has one.
    Technician: BindTag { tag: install::TagSource, form: VehicleForm, accepted: Vec<String>, undoable: bool, replacing: Option<String> } -> queue::RequestView = install::bind;
    /// Queues the cancellation of a bound tag, which waits for a supervisor.
    Technician: CancelTag { tid: Tid, reason: String } -> queue::RequestView = install::cancel;

    /// Every CRLV in a PDF, with its fields as printed.
    Technician: ReadCrlv { path: PathBuf } -> Vec<VehicleForm> = vehicles::crlv;
    Technician: ListDrafts {} -> Vec<vehicles::Draft> = vehicles::drafts;
    Technician: SaveDraft { draft: vehicles::Draft } -> () = vehicles::save_draft;
    Technician: PreviewFleet { paths: Vec<PathBuf>, choices: vehicles::Choices } -> vehicles::FleetPreview = vehicles::preview;
    Technician: ImportFleet { paths: Vec<PathBuf>, choices: vehicles::Choices, name: String, skip_problems: bool } -> vehicles::Imported = vehicles::import;
    Technician: SaveFleetTemplate { path: PathBuf } -> () = vehicles::template;
    Technician: ListFleets {} -> Vec<store::FleetSummary> = vehicles::fleets;
    Technician: ListVehicles { fleet: String, fitted: bool, page: Page } -> Vec<vehicles::VehicleView> = vehicles::list;
    /// Finds any plate, RENAVAM, chassi or tag by its start.
    Technician: Search { text: String } -> vehicles::Matches = vehicles::search;

    Technician: ListRequests { filter: RequestFilter, page: Page } -> queue::RequestList = queue::list;
    Technician: GetRequest { id: RequestId } -> queue::RequestDetail = queue::detail;
    /// `seen` is the request's `since` as the person saw it, so that a stale or repeated click does nothing.
    Technician: Decide { id: RequestId, #[ts(type = "string | null")] seen: Option<Timestamp>, decision: queue::Decision, note: Option<String> } -> queue::RequestView = queue::decide;
    Supervisor: DecideMany { ids: Vec<RequestId>, decision: queue::Decision, note: Option<String> } -> usize = queue::decide_many;
    /// Tries the back office now, however long the pause was to be.
    Anyone: RetryLink {} -> () = queue::retry_link;
    /// Saves every request in doubt as one sheet. Gives their number.
    Supervisor: ExportDoubts { path: PathBuf } -> usize = queue::export_doubts;
    /// Saves every signed envelope that is stored. Gives their number.
    Supervisor: ExportEnvelopes { folder: PathBuf } -> usize = queue::export_envelopes;

    Technician: GetStock {} -> stock::Stock = stock::view;
    Technician: ListTags { state: tag::State, page: Page } -> Vec<stock::TagView> = stock::list;
    Technician: GetTag { tid: Tid } -> stock::TagView = stock::get;
    Technician: ScrapTag { tid: Tid, reason: String } -> () = stock::scrap;
    /// Saves a list of up to `count` ready tags for another station, and takes them out of this one's stock.
    Technician: ExportReadyTags { path: PathBuf, count: Option<u32> } -> usize = stock::export;
    Supervisor: ImportReadyTags { path: PathBuf } -> usize = stock::import;

    /// Asks the back office what a sale holds.
    Technician: ReceiveLot { sale: String } -> queue::RequestView = lots::receive;
    Technician: ListLots { page: Page } -> lots::LotList = lots::list;
    /// With up to `limit` of its missing tags, and as many of its extra ones.
    Technician: GetLot { sale: String, limit: u32 } -> lots::LotDetail = lots::detail;
    /// Records tags found in a lot's delivery. Gives those that it does not list.
    Technician: CheckLotTags { sale: String, tids: Vec<Tid> } -> Vec<Tid> = lots::check;
    /// Confirms the purchase or, given a reason, cancels the sale.
    Supervisor: DecideLot { sale: String, refusal: Option<String> } -> queue::RequestView = lots::decide;

    /// Queues a request of the factory, the committee or a reader.
    Supervisor: SendErrand { errand: errands::Errand } -> queue::RequestView = errands::send;
    /// What the back office has answered to an errand.
    Supervisor: GetAnswer { id: RequestId } -> Values = errands::answer;
    /// Stores reads for the broker. Gives their number.
    Supervisor: StoreReads { reads: Vec<passages::Read> } -> usize = passages::store;
    /// Publishes every stored read that the broker has not confirmed. Gives their number.
    Supervisor: PublishReads { #[ts(type = "string")] url: SecretString, queue: String } -> usize = passages::publish;

    Technician: GetSettings {} -> settings::SettingsView = settings::view;
    Supervisor: SetPreferences { preferences: settings::Preferences } -> () = settings::set_preferences;
    Supervisor: SetConnection {
        client_id: Option<String>,
        connection: backoffice::Connection,
        #[ts(type = "string | null")] proxy_password: Option<SecretString>,
    } -> () = settings::set_connection;
    /// Trusts the certificates in a PEM or DER file as roots.
    Supervisor: AddRoot { path: PathBuf } -> () = settings::add_root;
    Technician: ListConnectors {} -> Vec<programmer::Connector> = settings::connectors;
    Technician: ChooseProgrammer { choice: Option<programmer::Choice> } -> () = settings::choose_programmer;
    /// With no folder, the shipped contract, which Produção takes only with `accept_reconstructed`.
    Supervisor: UseContract { folder: Option<PathBuf>, accept_reconstructed: bool } -> () = contracts::choose;

    /// The certificates of every installed module, or of the one given.
    Supervisor: ListCertificates { module: Option<PathBuf> } -> keys::Survey = keys::survey;
    Supervisor: ChooseCard { module: PathBuf, fingerprint: String } -> () = keys::choose_card;
    Supervisor: ChooseKeyFile { path: PathBuf, #[ts(type = "string")] password: SecretString, remember: bool } -> () = keys::choose_file;
    /// Looks at the card now, and says what unlocking would need.
    Anyone: GetKey {} -> keys::KeyStatus = keys::refresh;
    /// `typed` is false for a secret from the environment. `last_try` confirms that a wrong PIN will block the card.
    Technician: UnlockKey { #[ts(type = "string")] secret: SecretString, typed: bool, last_try: bool } -> () = keys::unlock;
    Anyone: LockKey {} -> () = keys::lock;
    /// Saves the public key and the certificate as PEM, for the back office to register.
    Supervisor: ExportPublicKey { path: PathBuf } -> () = keys::export_public;

    /// Walks the chain from data folder to back office, and saves the report if given a path.
    Technician: Diagnose { report: Option<PathBuf> } -> doctor::Diagnosis = doctor::diagnose;
    Supervisor: VerifyAudit {} -> Audit = status::audit;

    Anyone: ListAccounts {} -> Vec<accounts::Person> = accounts::list;
    /// Works only while there is no account. Gives the recovery code.
    Anyone: CreateFirstSupervisor { name: String, #[ts(type = "string")] password: SecretString } -> String = accounts::create_first;
    Anyone: SignIn { name: String, #[ts(type = "string")] password: SecretString } -> () = accounts::sign_in;
    /// The card stays unlocked, and the sender goes on.
    Anyone: SignOut {} -> () = accounts::sign_out;
    /// Sets a supervisor's password with the recovery code. Gives the next code.
    Anyone: RecoverAccess { #[ts(type = "string")] code: SecretString, name: String, #[ts(type = "string")] password: SecretString } -> String = accounts::recover;
    /// Tells that a person is still there.
    Technician: StaySignedIn {} -> () = accounts::stay;
    Technician: ChangePassword { #[ts(type = "string")] current: SecretString, #[ts(type = "string")] password: SecretString } -> () = accounts::change_password;
    /// Adds an account, changes its role or password, or with no role disables it.
    Supervisor: SaveAccount { name: String, role: Option<Role>, #[ts(type = "string | null")] password: Option<SecretString> } -> () = accounts::save;

    Supervisor: ListReview { concern: Option<Concern>, page: Page } -> review::Review = review::list;
    Supervisor: GetFigures {} -> review::Figures = review::figures;
    Technician: SaveReceipt { id: RequestId, paper: records::Paper, path: PathBuf } -> () = records::receipt;
    /// Saves the requests opened from one day to another, both included. Gives their number.
    Supervisor: SaveReport { #[ts(type = "string")] from: Date, #[ts(type = "string")] to: Date, path: PathBuf } -> usize = records::report;
    /// Saves a tag's signed requests, replies and timeline in a new folder.
    Supervisor: ExportEvidence { tid: Tid, folder: PathBuf } -> usize = records::evidence;
    /// Erases an owner's name, number and phone wherever they are stored. Gives how many records held them.
    Supervisor: EraseOwner { document: String, reason: String } -> usize = records::erase_owner;
    Supervisor: BackUp {} -> PathBuf = backups::now;
    Supervisor: ListBackups {} -> Vec<backups::Backup> = backups::list;
    /// With no address, turns webhooks off. Gives the new signing secret.
    Supervisor: SetWebhook { address: Option<String>, allow_plain_http: bool } -> Option<String> = webhook::set;

    /// `root` is a file of certificates to trust beside the system's.
    Supervisor: JoinHub { address: String, #[ts(type = "string | null")] password: Option<SecretString>, root: Option<PathBuf> } -> () = sharing::join;
    Supervisor: LeaveHub {} -> () = sharing::leave;
    /// Exchanges with the hub now, as a running station does by itself.
    Anyone: ShareNow {} -> sharing::Exchange = sharing::share_now;
    Supervisor: ListStations {} -> Vec<hub::StationSummary> = sharing::oversight::stations;
    Supervisor: ListConflicts {} -> Vec<hub::Conflict> = sharing::oversight::conflicts;
    Supervisor: CloseConflict { id: i32, reason: String } -> () = sharing::oversight::close_conflict;
    Supervisor: GetRemoteRequest { station: String, id: RequestId } -> queue::RequestDetail = queue::remote_detail;
    /// Posts a decision for other stations to carry out. Gives how many requests it fits.
    Supervisor: DecideRemote { requests: Vec<hub::Target>, decision: queue::Decision, note: Option<String> } -> usize = queue::decide_remote;
}
