// Generated from Rust by crates/training/tests/types.rs. Do not edit.
export type Access = { "state": "open" } | { "state": "no_accounts", 
/**
 * The environment whose supervisor must vouch for the first account here.
 */
voucher: Environment | null, } | { "state": "signed_out" } | { "state": "signed_in" } & Person;
export type Action = "approve" | "reject" | "acknowledge" | "retry" | "withdraw" | "take_back" | "write_off" | "send_now" | "confirm_done" | "enter_identifier" | "enter_token" | "confirm_refused" | "resend" | "abandon" | "correct" | "resubmit" | "keep" | "reclaim" | "scrap" | "initialise" | "bind" | "test_read" | "attach" | "cancel" | "restock" | "check_lot" | "confirm_lot" | "refuse_lot";
export type AddAccount = { name: string, role: Role, password: string | null, };
export type AddCrlvKey = { path: string, last_day: string | null, };
export type AddPhotos = { tid: Tid, photos: Array<DocumentSource>, };
export type AddRoot = { path: string, };
export type Alert = "silent" | "copy_seen" | "old_program" | "other_contract" | "certificate_expiring" | "no_backup" | "low_stock" | "old_unsent";
export type Answers = { GetStatus: Status, ConfirmClock: null, WatchBench: null, GetBench: BenchView, ReadTag: Reading, TendBench: BenchView, InitialiseTag: null, InitialiseTyped: null, ReadTray: Array<TrayTag>, ConfirmTray: null, TendTray: Array<TrayTag>, TestRead: boolean, GetForm: FormSpec, CheckForm: FormCheck, CheckTypedTag: TypedTagCheck, BindTag: RequestView, CorrectBinding: RequestView, CancelTag: RequestView, PauseUndo: null, ResumeUndo: null, ListDrafts: Array<Draft>, SaveDraft: null, FillDraft: Draft, GetDay: Workday, GetFleetInHand: string, TakeFleet: null, GetProof: ProofView, GetPicture: string, AddPhotos: number, RemovePhoto: null, SetRemarks: null, ListMissingPhotos: MissingPhotos, ReadCrlv: CrlvsFound, InspectCrlv: CrlvsFound, ShowDocument: string, AwaitScan: CrlvsFound | null, StopScanning: null, ListCrlvKeys: Array<CrlvKey>, AddCrlvKey: null, RemoveCrlvKey: null, ListVehicles: Array<VehicleView>, FindVehicle: VehicleView | null, Search: Matches, PreviewFleet: FleetPreview, ImportFleet: Imported, SaveFleetTemplate: null, ListFleets: Array<FleetSummary>, GetListedVehicle: { [key in string]: string }, EditListedVehicle: { [key in string]: string }, RemoveFromFleet: number, ExcuseVehicle: null, SaveClosingList: SavedPaper, RenameFleet: null, ListRequests: RequestList, FindRequests: RequestList, GetRequest: RequestDetail, Decide: RequestView, DecideMany: number, RetryLink: null, ResumeQueue: Struck, ExportDoubts: number, ExportEnvelopes: number, GetStock: Stock, ListTags: Array<TagView>, GetTag: TagView, ScrapTag: null, RestockTag: null, ExportReadyTags: number, ImportReadyTags: number, ListPeers: Pairings, SaveStationCard: string, TrustStation: string, RevokeStation: null, ChooseReceiver: null, ShareFleet: null, SendPouch: PouchSent, ReceivePouch: PouchReceived, SavePackingList: number, ReceiveLot: RequestView, ListLots: LotList, GetLot: LotDetail, CheckLotTags: Array<Tid>, CheckLotTray: TrayCheck, UncheckLotTags: null, ConfirmLot: RequestView, RefuseLot: RequestView, SendErrand: RequestView, GetAnswer: { [key in string]: string }, StoreReads: number, PublishReads: number, ChooseEnvironment: null, GetSettings: SettingsView, SetPreferences: null, SetConnection: null, GetLogo: string | null, SetLogo: null, AddRoot: null, ListConnectors: Array<Connector>, ChooseProgrammer: null, ChooseScanner: null, DraftContract: Array<string>, UseContract: null, ListCertificates: Survey, RevealCertificates: Survey, ChooseCard: null, ChooseKeyFile: null, GetKey: KeyStatus, UnlockKey: null, LockKey: null, ExportPublicKey: null, Diagnose: Diagnosis, VerifyAudit: Audit, ListAccounts: Array<Person>, CreateFirstSupervisor: string, SignIn: null, SignOut: null, RecoverAccess: string, StaySignedIn: null, ChangePassword: null, AddAccount: null, ChangeAccount: null, ListReview: Review, ListAlerts: Array<StationSummary>, CloseLoss: null, GetFigures: Figures, SaveReceipt: null, DrawReceipt: string, SaveDossier: SavedPaper, SaveReport: Report, ExportEvidence: number, EraseOwner: number, BackUp: string, ListBackups: Array<Backup>, SetWebhook: string | null, GetProfile: ProfileView, StartFromProfile: ProfileView, ImportProfile: ProfileView, FollowProfile: null, PublishProfile: null, ExportProfile: null, JoinHub: null, LeaveHub: null, ShareNow: Exchange, ListStations: Array<StationSummary>, ListConflicts: Array<Conflict>, CloseConflict: null, GetRemoteRequest: RequestDetail, DecideRemote: number, };
export type Audit = { events: number, 
/**
 * The last event's hash. Kept elsewhere, it proves later that no event up to it was rewritten.
 */
head: string, };
export type Authenticity = { "is": "verified", issued: string, } | { "is": "edited", fields: Array<Field>, } | { "is": "unverified" } | { "is": "disputed" };
export type Authority = { "by": "supervisor" } & Credentials | { "by": "recovery_code", code: string, } | { "by": "nobody" };
export type AwaitScan = Record<symbol, never>;
export type BackUp = Record<symbol, never>;
export type Backup = { path: string, made_at: string, bytes: number, 
/**
 * None for a file that cannot be read as a backup.
 */
label: BackupLabel | null, 
/**
 * Whether it is of the station in this data folder. None where the folder has had no station's work.
 */
own: boolean | null, };
export type BackupLabel = { made_at: string, 
/**
 * The computer's name, the station's at its hub, and the holder of its certificate: all of those that it has.
 */
names: Array<string>, 
/**
 * See [`Locks::recipes`]. None for a backup that is not encrypted.
 */
recipes: Array<string> | null, environment: string, station: string, 
/**
 * See [`Reader::origin`].
 */
origin: string, events: number, requests: number, 
/**
 * Requests that were not settled.
 */
open: number, };
export type BackupShelf = { folder: string, 
/**
 * The station's own first, and the latest first among those.
 */
backups: Array<Backup>, };
export type BenchMode = "off" | "watch" | "batch" | "count";
export type BenchView = { tag: TagOnBench | null, 
/**
 * The tags that lie there together, and those of them that left unfinished.
 */
tray: Array<TrayTag>, 
/**
 * What is wrong with the programmer or the field, or what interrupted the last write.
 */
problem: Problem | null, 
/**
 * Whether ids come from a scanner or the keyboard, with nothing written.
 */
keyed_elsewhere: boolean, };
export type BindTag = { tag: TagSource, confirmed: ConfirmedForm, };
export type CancelTag = { tid: Tid, reason: string, };
export type Certificate = { holder: string, 
/**
 * The holder's CPF or CNPJ.
 */
document: Documento | null, 
/**
 * ICP-Brasil's name for its type, such as A3.
 */
kind: string | null, issuer: string, not_before: string, not_after: string, 
/**
 * It was made up for a key that came with none, so its dates mean nothing.
 */
is_bare_key: boolean, 
/**
 * SHA-256, in hex.
 */
fingerprint: string, };
export type ChangeAccount = { name: string, role: Role | null, password: string | null, };
export type ChangePassword = { current: string, password: string, };
export type Check = { step: DoctorStep, } & ({ "result": "fine" } | { "result": "skipped" } | { "result": "unseen", problem: Problem, } | { "result": "broken", problem: Problem, });
export type CheckForm = { form: { [key in string]: string }, purpose: Purpose, };
export type CheckLotTags = { sale: string, tids: Array<Tid>, };
export type CheckLotTray = { sale: string, };
export type CheckTypedTag = { tag: TypedTag, };
export type Chip = { name: string, 
/**
 * The longest EPC that it can be given.
 */
epc_bits: number, user_bits: number, 
/**
 * Without one it can be locked only for good, which the console never does.
 */
has_password: boolean, };
export type ChooseCard = { module: string | null, fingerprint: string, };
export type ChooseEnvironment = { environment: Environment, supervisor: Credentials | null, };
export type ChooseKeyFile = { path: string, password: string, remember: boolean, };
export type ChooseProgrammer = { choice: ProgrammerChoice | null, };
export type ChooseReceiver = { name: string | null, };
export type ChooseScanner = { choice: ScannerChoice | null, };
export type CloseConflict = { id: number, reason: string, };
export type CloseLoss = { reason: string, tags_found: boolean, };
export type Code = "chassi-format" | "chassi-length" | "chassi-letters" | "cnpj-digit" | "cnpj-format" | "cpf-digit" | "cpf-format" | "documento-format" | "eixos-format" | "exercicio-stale" | "not-for-cargo" | "number-differs" | "placa-format" | "renavam-digit" | "renavam-format" | "request-moved-on" | "restored" | "stray-character" | "tag-moved-on" | "telefone-format" | "text-too-long" | "tid-format" | "uf-unknown" | "weight-format" | "weight-implausible" | "year-format" | "year-implausible" | "backoffice-refused" | "crypto-failed" | "data-busy" | "data-damaged" | "data-newer" | "data-read-only" | "disk-failed" | "disk-full" | "file-unreadable" | "file-unwritable" | "identifier-taken" | "journal-broken" | "other-environment" | "owner-has-open-request" | "request-unknown" | "state-differs" | "tag-unknown" | "vehicle-has-tag" | "common-fault" | "common-fault-left" | "interrupted" | "message-rejected" | "reply-incomplete" | "resend-refused" | "token-unknown" | "access-denied" | "action-unknown" | "address-invalid" | "address-missing" | "address-redirects" | "address-wrong" | "backoffice-busy" | "broker-address" | "broker-failing" | "captive-portal" | "certificate-unreadable" | "client-certificate-refused" | "client-unknown" | "contract-invalid" | "dns-failed" | "file-exists" | "file-too-large" | "gateway-down" | "header-not-understood" | "http-status" | "key-locked" | "not-a-choice" | "not-a-wsdl" | "offline" | "operation-missing" | "plain-http" | "proxy-refused" | "reply-empty" | "reply-for-another" | "reply-lost" | "reply-malformed" | "reply-not-soap" | "reply-redirect" | "reply-timeout" | "reply-too-large" | "reply-web-page" | "request-not-taken" | "required" | "result-unknown" | "schema-violation" | "security-refused" | "server-chain-incomplete" | "server-fault" | "server-untrusted" | "signature-wrong" | "soap-version-wrong" | "tls-failed" | "worker-crashed" | "worker-hung" | "card-absent" | "card-failed" | "card-removed" | "card-sealed" | "card-unrecognised" | "certificate-expired" | "certificate-expiring" | "certificate-not-yet-valid" | "certificate-usage" | "driver-missing" | "key-missing" | "key-too-weak" | "keyring-unavailable" | "login-failed" | "module-other-bits" | "module-stopped" | "module-unusable" | "not-a-key-file" | "not-in-store" | "password-wrong" | "pcsc-unavailable" | "pin-blocked" | "pin-cancelled" | "pin-expired" | "pin-wrong" | "reader-absent" | "several-sealed-cards" | "store-only-on-windows" | "antenna-fault" | "band-refused" | "chip-has-no-password" | "chip-too-small" | "command-refused" | "kernel-has-reader" | "other-tag-answered" | "pcsc-denied" | "port-absent" | "port-busy" | "port-denied" | "port-taken-by-brltty" | "programmer-absent" | "programmer-busy" | "programmer-silent" | "programmer-syntax" | "reader-unsupported" | "several-tags" | "tag-locked" | "tag-silent" | "tag-too-small" | "tag-unsupported" | "write-failed" | "write-interrupted" | "camera-unavailable" | "cell-is-date" | "cell-is-error" | "cell-lost-digits" | "code-is-advertisement" | "code-is-licence" | "code-is-plate" | "code-template-unknown" | "code-unreadable" | "code-unrelated" | "columns-disagree" | "crlv-altered" | "crlv-key-unknown" | "crlv-layout" | "documento-ambiguous" | "field-not-common" | "fleet-has-no-header" | "fleet-is-web-page" | "fleet-too-long" | "fleet-unreadable" | "not-a-crlv-key" | "not-a-pdf" | "not-a-picture" | "pdf-damaged" | "pdf-is-atpv" | "pdf-protected" | "pdf-scan" | "pdf-too-long" | "pdf-unrelated" | "picture-damaged" | "picture-format" | "picture-missing" | "picture-too-large" | "report-format" | "row-misaligned" | "row-repeats" | "scan-garbled" | "scanner-absent" | "scanner-not-chosen" | "several-lists" | "no-tag-column" | "not-a-pouch" | "pouch-newer" | "pouch-too-large" | "pouch-cut-short" | "pouch-changed" | "pouch-for-another" | "pouch-unpaired" | "pouch-revoked" | "pouch-other-keys" | "not-a-station-card" | "own-station-card" | "peer-unknown" | "peer-name-taken" | "too-few-tags" | "taken-back" | "answered-before" | "handed-wrong-way" | "corrected-elsewhere" | "receiver-revoked" | "not-a-profile" | "profile-newer" | "profile-changed" | "profile-older" | "profile-of-another" | "profile-own" | "profile-followed" | "role-by-profile" | "profile-paused" | "no-supervisor-here" | "period-too-long" | "sheet-unknown" | "column-has-plates" | "choice-unknown" | "tag-not-fitted" | "text-garbled" | "too-many-photos" | "weight-unit-unclear" | "zip-damaged" | "zip-in-zip" | "zip-protected" | "conflict-not-open" | "hub-address" | "hub-copy" | "hub-credential-taken" | "hub-denied" | "hub-environment" | "hub-exists" | "hub-failed" | "hub-format" | "hub-missing" | "hub-server-unfit" | "hub-twin" | "hub-unreachable" | "hub-untrusted" | "station-exists" | "station-unknown" | "account-exists" | "account-unknown" | "accounts-exist" | "backup-damaged" | "backup-failed" | "backup-folder-missing" | "backup-locked" | "backup-of-another" | "certificate-not-found" | "client-id-missing" | "clock-wrong" | "contract-unconfirmed" | "data-in-use" | "data-missing" | "data-not-missing" | "data-went-back" | "erasure-incomplete" | "mark-unwritable" | "no-loss" | "request-damaged" | "tag-may-be-fitted" | "work-lost" | "decision-waiting" | "ep-missing" | "field-unknown" | "fleet-exists" | "fleet-has-problems" | "fleet-unknown" | "grant-empty" | "grant-value-missing" | "hub-not-joined" | "hub-not-supervising" | "hub-password-missing" | "key-not-chosen" | "last-supervisor" | "login-under-way" | "lot-busy" | "lot-not-open" | "lot-refused" | "lot-unknown" | "module-missing" | "no-accounts" | "no-pdfs" | "no-receipt" | "no-trial" | "not-a-tag-list" | "not-in-training" | "not-that-vehicle" | "corrects-another" | "frees-no-tag" | "number-of-another" | "old-tag-stays" | "one-at-a-time" | "only-at-own-station" | "only-in-homologation" | "only-in-training" | "other-card" | "out-of-range" | "own-request" | "password-short" | "period-invalid" | "pin-last-try" | "pin-must-be-typed" | "programmer-not-chosen" | "read-invalid" | "reason-required" | "recovery-code-wrong" | "refusal-reported" | "rehearsal-stalled" | "rejected" | "remote-unknown" | "several-sheets" | "sign-in-delayed" | "sign-in-failed" | "sign-in-required" | "station-value-missing" | "supervisor-must-vouch" | "supervisor-only" | "tag-absent" | "tag-altered" | "tag-elsewhere" | "tag-foreign" | "tag-holds-data" | "tag-list-invalid" | "tag-list-size" | "tag-must-be-read" | "tag-never-initialised" | "tag-not-allowed" | "tag-not-ready" | "tag-outside-lots" | "tag-swapped" | "tag-unvouched" | "tray-count-differs" | "tids-differ" | "trial-refused" | "trial-unexplained" | "vehicle-fitted-elsewhere" | "vehicle-has-refused-tag" | "vehicle-listed" | "vehicle-unknown" | "warning-unconfirmed" | "webhook-failing" | "loopback-only" | "sandbox-failed" | "stock-empty" | "extra-unknown" | "no-station-here" | "not-a-vehicle-file" | "passwords-differ" | "secret-missing" | "several-crlvs" | "unexpected";
export type ColumnMeaning = "marca" | "fleet_number" | "tag" | "own" | Field;
export type Command = { "name": "GetStatus", "with": GetStatus } | { "name": "ConfirmClock", "with": ConfirmClock } | { "name": "WatchBench", "with": WatchBench } | { "name": "GetBench", "with": GetBench } | { "name": "ReadTag", "with": ReadTag } | { "name": "TendBench", "with": TendBench } | { "name": "InitialiseTag", "with": InitialiseTag } | { "name": "InitialiseTyped", "with": InitialiseTyped } | { "name": "ReadTray", "with": ReadTray } | { "name": "ConfirmTray", "with": ConfirmTray } | { "name": "TendTray", "with": TendTray } | { "name": "TestRead", "with": TestRead } | { "name": "GetForm", "with": GetForm } | { "name": "CheckForm", "with": CheckForm } | { "name": "CheckTypedTag", "with": CheckTypedTag } | { "name": "BindTag", "with": BindTag } | { "name": "CorrectBinding", "with": CorrectBinding } | { "name": "CancelTag", "with": CancelTag } | { "name": "PauseUndo", "with": PauseUndo } | { "name": "ResumeUndo", "with": ResumeUndo } | { "name": "ListDrafts", "with": ListDrafts } | { "name": "SaveDraft", "with": SaveDraft } | { "name": "FillDraft", "with": FillDraft } | { "name": "GetDay", "with": GetDay } | { "name": "GetFleetInHand", "with": GetFleetInHand } | { "name": "TakeFleet", "with": TakeFleet } | { "name": "GetProof", "with": GetProof } | { "name": "GetPicture", "with": GetPicture } | { "name": "AddPhotos", "with": AddPhotos } | { "name": "RemovePhoto", "with": RemovePhoto } | { "name": "SetRemarks", "with": SetRemarks } | { "name": "ListMissingPhotos", "with": ListMissingPhotos } | { "name": "ReadCrlv", "with": ReadCrlv } | { "name": "InspectCrlv", "with": InspectCrlv } | { "name": "ShowDocument", "with": ShowDocument } | { "name": "AwaitScan", "with": AwaitScan } | { "name": "StopScanning", "with": StopScanning } | { "name": "ListCrlvKeys", "with": ListCrlvKeys } | { "name": "AddCrlvKey", "with": AddCrlvKey } | { "name": "RemoveCrlvKey", "with": RemoveCrlvKey } | { "name": "ListVehicles", "with": ListVehicles } | { "name": "FindVehicle", "with": FindVehicle } | { "name": "Search", "with": Search } | { "name": "PreviewFleet", "with": PreviewFleet } | { "name": "ImportFleet", "with": ImportFleet } | { "name": "SaveFleetTemplate", "with": SaveFleetTemplate } | { "name": "ListFleets", "with": ListFleets } | { "name": "GetListedVehicle", "with": GetListedVehicle } | { "name": "EditListedVehicle", "with": EditListedVehicle } | { "name": "RemoveFromFleet", "with": RemoveFromFleet } | { "name": "ExcuseVehicle", "with": ExcuseVehicle } | { "name": "SaveClosingList", "with": SaveClosingList } | { "name": "RenameFleet", "with": RenameFleet } | { "name": "ListRequests", "with": ListRequests } | { "name": "FindRequests", "with": FindRequests } | { "name": "GetRequest", "with": GetRequest } | { "name": "Decide", "with": Decide } | { "name": "DecideMany", "with": DecideMany } | { "name": "RetryLink", "with": RetryLink } | { "name": "ResumeQueue", "with": ResumeQueue } | { "name": "ExportDoubts", "with": ExportDoubts } | { "name": "ExportEnvelopes", "with": ExportEnvelopes } | { "name": "GetStock", "with": GetStock } | { "name": "ListTags", "with": ListTags } | { "name": "GetTag", "with": GetTag } | { "name": "ScrapTag", "with": ScrapTag } | { "name": "RestockTag", "with": RestockTag } | { "name": "ExportReadyTags", "with": ExportReadyTags } | { "name": "ImportReadyTags", "with": ImportReadyTags } | { "name": "ListPeers", "with": ListPeers } | { "name": "SaveStationCard", "with": SaveStationCard } | { "name": "TrustStation", "with": TrustStation } | { "name": "RevokeStation", "with": RevokeStation } | { "name": "ChooseReceiver", "with": ChooseReceiver } | { "name": "ShareFleet", "with": ShareFleet } | { "name": "SendPouch", "with": SendPouch } | { "name": "ReceivePouch", "with": ReceivePouch } | { "name": "SavePackingList", "with": SavePackingList } | { "name": "ReceiveLot", "with": ReceiveLot } | { "name": "ListLots", "with": ListLots } | { "name": "GetLot", "with": GetLot } | { "name": "CheckLotTags", "with": CheckLotTags } | { "name": "CheckLotTray", "with": CheckLotTray } | { "name": "UncheckLotTags", "with": UncheckLotTags } | { "name": "ConfirmLot", "with": ConfirmLot } | { "name": "RefuseLot", "with": RefuseLot } | { "name": "SendErrand", "with": SendErrand } | { "name": "GetAnswer", "with": GetAnswer } | { "name": "StoreReads", "with": StoreReads } | { "name": "PublishReads", "with": PublishReads } | { "name": "ChooseEnvironment", "with": ChooseEnvironment } | { "name": "GetSettings", "with": GetSettings } | { "name": "SetPreferences", "with": SetPreferences } | { "name": "SetConnection", "with": SetConnection } | { "name": "GetLogo", "with": GetLogo } | { "name": "SetLogo", "with": SetLogo } | { "name": "AddRoot", "with": AddRoot } | { "name": "ListConnectors", "with": ListConnectors } | { "name": "ChooseProgrammer", "with": ChooseProgrammer } | { "name": "ChooseScanner", "with": ChooseScanner } | { "name": "DraftContract", "with": DraftContract } | { "name": "UseContract", "with": UseContract } | { "name": "ListCertificates", "with": ListCertificates } | { "name": "RevealCertificates", "with": RevealCertificates } | { "name": "ChooseCard", "with": ChooseCard } | { "name": "ChooseKeyFile", "with": ChooseKeyFile } | { "name": "GetKey", "with": GetKey } | { "name": "UnlockKey", "with": UnlockKey } | { "name": "LockKey", "with": LockKey } | { "name": "ExportPublicKey", "with": ExportPublicKey } | { "name": "Diagnose", "with": Diagnose } | { "name": "VerifyAudit", "with": VerifyAudit } | { "name": "ListAccounts", "with": ListAccounts } | { "name": "CreateFirstSupervisor", "with": CreateFirstSupervisor } | { "name": "SignIn", "with": SignIn } | { "name": "SignOut", "with": SignOut } | { "name": "RecoverAccess", "with": RecoverAccess } | { "name": "StaySignedIn", "with": StaySignedIn } | { "name": "ChangePassword", "with": ChangePassword } | { "name": "AddAccount", "with": AddAccount } | { "name": "ChangeAccount", "with": ChangeAccount } | { "name": "ListReview", "with": ListReview } | { "name": "ListAlerts", "with": ListAlerts } | { "name": "CloseLoss", "with": CloseLoss } | { "name": "GetFigures", "with": GetFigures } | { "name": "SaveReceipt", "with": SaveReceipt } | { "name": "DrawReceipt", "with": DrawReceipt } | { "name": "SaveDossier", "with": SaveDossier } | { "name": "SaveReport", "with": SaveReport } | { "name": "ExportEvidence", "with": ExportEvidence } | { "name": "EraseOwner", "with": EraseOwner } | { "name": "BackUp", "with": BackUp } | { "name": "ListBackups", "with": ListBackups } | { "name": "SetWebhook", "with": SetWebhook } | { "name": "GetProfile", "with": GetProfile } | { "name": "StartFromProfile", "with": StartFromProfile } | { "name": "ImportProfile", "with": ImportProfile } | { "name": "FollowProfile", "with": FollowProfile } | { "name": "PublishProfile", "with": PublishProfile } | { "name": "ExportProfile", "with": ExportProfile } | { "name": "JoinHub", "with": JoinHub } | { "name": "LeaveHub", "with": LeaveHub } | { "name": "ShareNow", "with": ShareNow } | { "name": "ListStations", "with": ListStations } | { "name": "ListConflicts", "with": ListConflicts } | { "name": "CloseConflict", "with": CloseConflict } | { "name": "GetRemoteRequest", "with": GetRemoteRequest } | { "name": "DecideRemote", "with": DecideRemote };
export type Concern = "approval" | "in_doubt" | "refused" | "exhausted" | "overdue" | "stranded" | "unwritten" | "unverified" | "overridden";
export type ConfirmClock = Record<symbol, never>;
export type ConfirmLot = { sale: string, };
export type ConfirmTray = { count: number, };
export type ConfirmedForm = { form: { [key in string]: string }, 
/**
 * The fields whose warnings they accepted.
 */
accepted: Array<string>, 
/**
 * Whether it waits for the time to undo.
 */
undoable: boolean, 
/**
 * The old tag that they were shown, or chose. With none, it is the one bound to the plate.
 */
replaces: Tid | null, 
/**
 * Why the vehicle's old tag is to be cancelled.
 */
replace_reason: string | null, };
export type Conflict = { id: number, raised_at: string, sides: [ConflictSide, ConflictSide], };
export type ConflictSide = { station: string, own: boolean, tid: string, placa: string | null, request: number | null, 
/**
 * The tag's state at that station now.
 */
state: TagState, };
export type Connection = { address: string | null, 
/**
 * The manual names plain HTTP, which shows owners' data to the network. Loopback needs no such choice.
 */
allow_plain_http: boolean, proxy: Proxy, 
/**
 * PEM certificates trusted beside the system's.
 */
roots: Array<string>, 
/**
 * How long to wait for a reply.
 */
timeout_s: number, };
export type ConnectionChanges = { client_id?: string, address?: string, allow_plain_http?: boolean, proxy?: Proxy, timeout_s?: number, 
/**
 * Roots to stop trusting, as PEM.
 */
remove_roots?: Array<string>, };
export type Connector = { name: string, is_pcsc: boolean, product: string | null, 
/**
 * Vendor, product and serial number.
 */
usb: string | null, };
export type Contact = { name: string | null, phone: string | null, };
export type ContractView = { name: string, reconstructed: boolean, shipped: boolean, station_fields: Array<FieldSpec>, };
export type Control = { "control": "look" } | { "control": "present_blank" } | { "control": "present_from_stock" } | { "control": "present", tid: Tid, } | { "control": "present_tray", tids: Array<Tid>, } | { "control": "remove" } | { "control": "network", online: boolean, } | { "control": "lose_next_reply" } | { "control": "make_crlv" } | { "control": "sample_week" } | { "control": "sample_lot" };
export type CorrectBinding = { request: number, confirmed: ConfirmedForm, };
export type Cover = { ready: number, 
/**
 * None where nothing was fitted lately.
 */
days: number | null, low: boolean, };
export type Covered = { station: string, 
/**
 * None for one that has never been heard from.
 */
until: string | null, };
export type CreateFirstSupervisor = { name: string, password: string, vouched_by: Credentials | null, };
export type Credentials = { name: string, password: string, };
export type Crlv = { 
/**
 * As the page prints them.
 */
form: { [key in string]: string }, proof: Proof, 
/**
 * Of its file, from 1.
 */
page: number, };
export type CrlvCounts = { read: number, verified: number, 
/**
 * With a spreadsheet, how many found their row.
 */
matched: number | null, };
export type CrlvKey = { fingerprint: string, last_day: string | null, origin: CrlvKeyOrigin, };
export type CrlvKeyOrigin = "shipped" | "training" | "added";
export type CrlvsFound = { crlvs: Array<Crlv>, 
/**
 * Those of documents that may have been altered are first.
 */
problems: Array<Problem>, };
export type Day = { date: string, 
/**
 * By technician or, over all stations, by station.
 */
installations: Array<[string | null, number]>, 
/**
 * At the day's end.
 */
ready: number, };
export type Decide = { id: number, seen: string | null, decision: Decision, note: string | null, };
export type DecideMany = { ids: Array<number>, decision: Decision, note: string | null, };
export type DecideRemote = { requests: Array<RemoteRequest>, decision: Decision, note: string | null, };
export type Decision = { "action": "approve" } | { "action": "reject" } | { "action": "acknowledge" } | { "action": "send_now" } | { "action": "withdraw", glued: boolean, } | { "action": "take_back" } | { "action": "write_off" } | { "action": "retry" } | { "action": "resend" } | { "action": "confirm_done" } | { "action": "enter_identifier", identifier: string, } | { "action": "enter_token", token: string, } | { "action": "confirm_refused" } | { "action": "abandon" } | { "action": "resubmit" } | { "action": "keep" } | { "action": "reclaim" } | { "action": "scrap" };
export type Declined = { tid: Tid, placa: string | null, problem: Problem, };
export type Destination = { path: string, 
/**
 * The person has agreed to replace what is there.
 */
replace: boolean, };
export type Diagnose = { report: Destination | null, trace: boolean, };
export type Diagnosis = { checks: Array<Check>, first_broken: DoctorStep | null, };
export type DoctorStep = "folder" | "backups" | "clock" | "pcsc" | "programmer" | "module" | "certificate" | "setup" | "dns" | "proxy" | "tls" | "backoffice" | "registration" | "hub";
export type DocumentSource = { "path": string } | { "base64": string };
export type Documento = string;
export type Draft = { id: string, form: { [key in string]: string }, purpose: Purpose, 
/**
 * For the fields that were not typed.
 */
sources: { [key in string]: FieldSource }, 
/**
 * Its tag, where that is not the one on the programmer.
 */
typed: TypedTag | null, 
/**
 * What a replacement's confirmation offers as its reason.
 */
reason: string, };
export type DraftContract = { wsdl: string, steps: { [key in string]: string }, folder: Destination, };
export type DrawReceipt = { id: number, paper: Paper, };
export type EditListedVehicle = { fleet: string, placa: Placa, changes: { [key in string]: string }, };
export type Environment = "treinamento" | "homologacao" | "producao";
export type EraseOwner = { document: string, reason: string, };
export type Errand = { "errand": "request_tids", quantity: number, } | { "errand": "decide_tids", order: string, approved: boolean, } | { "errand": "cancel_tids", order: string, } | { "errand": "register_eps", list: string, generate_into: string | null, } | { "errand": "register_sale", buyer: string, list: string, } | { "errand": "cancel_sale", sale: string, reason: string, } | { "errand": "passage", read: Read, } | { "errand": "decode", block: string, };
export type Exchange = { events: number, decisions: number, tags: number, pouches_in: number, pouches_out: number, };
export type ExcuseVehicle = { fleet: string, placa: Placa, reason: string | null, };
export type ExhibitKind = "photo" | "crlv" | "remarks";
export type ExportDoubts = { file: Destination, };
export type ExportEnvelopes = { folder: Destination, };
export type ExportEvidence = { tid: Tid, folder: Destination, };
export type ExportProfile = { file: Destination, };
export type ExportPublicKey = { file: Destination, };
export type ExportReadyTags = { path: string, count: number | null, };
export type Family = "gen2" | "ntag";
export type Field = "placa" | "renavam" | "chassi" | "uf" | "exercicio" | "ano_fabricacao" | "ano_modelo" | "marca_modelo" | "especie" | "tipo" | "categoria" | "carroceria" | "cor" | "combustivel" | "motor" | "eixos" | "pbt_kg" | "cmt_kg" | "capacidade_kg" | "proprietario_nome" | "proprietario_documento" | "telefone";
export type FieldSource = "crlv" | "fleet" | "previous";
export type FieldSpec = { name: string, required: boolean, 
/**
 * The only texts that it accepts, if it is so limited.
 */
choices: Array<string>, 
/**
 * Set for a contract's extra value; the console has its own words for the others.
 */
label: string | null, example: string | null, };
export type Figures = { days: Array<Day>, 
/**
 * Open requests by age: under an hour, a day, a week, and older.
 */
ages: Array<number>, refusals: Array<[string | null, number]>, 
/**
 * Whether they cover every station of the hub.
 */
all_stations: boolean, 
/**
 * Those that can be asked for alone.
 */
stations: Array<string>, 
/**
 * Why they do not, where they should.
 */
partial: Problem | null, };
export type FillDraft = { draft: Draft, found: { [key in string]: string }, source: FieldSource, };
export type FindRequests = { text: string, page: Page, };
export type FindVehicle = { text: string, fleet: string, };
export type Fitted = { request: number, tid: Tid, placa: Placa, state: InstallationState, lacks_photo: boolean, };
export type FleetChoices = { sheet: string | null, 
/**
 * By column number, from 0.
 */
meanings: { [key in number]: ColumnMeaning | null }, fixes: Array<FleetFix>, 
/**
 * For each vehicle that has no such field, such as the owner, the UF and the phone.
 */
set: { [key in string]: string }, 
/**
 * The tags in the list are on their vehicles already.
 */
fitted: boolean, };
export type FleetColumn = { header: string, meaning: ColumnMeaning | null, 
/**
 * Its first value.
 */
sample: string, };
export type FleetFix = { row: number, unit: number, field: Field, text: string, };
export type FleetPreview = { name: string, columns: Array<FleetColumn>, sheets: Array<string>, 
/**
 * A problem past this row of the spreadsheet is a CRLV's.
 */
last_row: number, 
/**
 * A person must say which column has the plates.
 */
lacks_plate_column: boolean, vehicles: number, 
/**
 * How many of them have all that the contract in force asks for.
 */
ready: number, 
/**
 * Each field that some vehicle lacks, and how many do.
 */
lacks: Array<[string, number]>, 
/**
 * Those that lack something are first.
 */
first_vehicles: Array<PreviewedVehicle>, problems: number, first_problems: Array<RowProblem>, 
/**
 * None where there are no CRLVs.
 */
crlvs: CrlvCounts | null, skipped: Array<string>, 
/**
 * Whether a column has tags, so that the rows can be taken as installations.
 */
has_tags: boolean, 
/**
 * How many that would begin, if they are so taken.
 */
installations: number, };
export type FleetProgress = { vehicles: number, fitted: number, 
/**
 * Not fitted, for a reason that was given.
 */
excused: number, };
export type FleetSummary = { 
/**
 * Empty for vehicles that came in no list.
 */
name: string, vehicles: number, fitted: number, };
export type FollowProfile = { name: string | null, };
export type FormCheck = { 
/**
 * The valid fields, as they will be sent.
 */
clean: { [key in string]: string }, errors: { [key in string]: Problem }, 
/**
 * Unusual, and allowed once the person confirms it.
 */
warnings: { [key in string]: Problem }, replaces: OldTag | null, crlv: Authenticity | null, 
/**
 * The signed value of each field in which the form departs from its CRLV.
 */
signed: { [key in Field]?: string }, };
export type FormSpec = { fields: Array<FieldSpec>, };
export type FoundCertificate = { 
/**
 * The module or file that has it, or none for Windows' store.
 */
path: string | null, days_left: number, 
/**
 * Why it cannot sign requests.
 */
problem: Problem | null, holder: string, 
/**
 * The holder's CPF or CNPJ.
 */
document: Documento | null, 
/**
 * ICP-Brasil's name for its type, such as A3.
 */
kind: string | null, issuer: string, not_before: string, not_after: string, 
/**
 * It was made up for a key that came with none, so its dates mean nothing.
 */
is_bare_key: boolean, 
/**
 * SHA-256, in hex.
 */
fingerprint: string, };
export type GetAnswer = { id: number, };
export type GetBench = Record<symbol, never>;
export type GetDay = { fleet: string, };
export type GetFigures = { from: string | null, to: string | null, station: string | null, };
export type GetFleetInHand = Record<symbol, never>;
export type GetForm = Record<symbol, never>;
export type GetKey = Record<symbol, never>;
export type GetListedVehicle = { fleet: string, placa: Placa, };
export type GetLogo = Record<symbol, never>;
export type GetLot = { sale: string, limit: number, };
export type GetPicture = { tid: Tid, sha256: string, };
export type GetProfile = Record<symbol, never>;
export type GetProof = { tid: Tid, };
export type GetRemoteRequest = { station: string, id: number, };
export type GetRequest = { id: number, };
export type GetSettings = Record<symbol, never>;
export type GetStatus = Record<symbol, never>;
export type GetStock = Record<symbol, never>;
export type GetTag = { tid: Tid, };
export type Health = { program: string, contract: string, contract_digest: string, certificate_until: string | null, 
/**
 * False in Treinamento.
 */
needs_backups: boolean, backed_up_at: string | null, open: number, ready: number, 
/**
 * None where nothing was fitted lately.
 */
days_of_cover: number | null, is_stock_low: boolean, 
/**
 * When the oldest installation that has not reached the back office was made.
 */
oldest_unsent: string | null, };
export type HubStatus = { supervises: boolean, in_step: boolean, problem: Problem | null, conflicts: number, };
export type ImportFleet = { paths: Array<string>, choices: FleetChoices, name: string, skip_problems: boolean, };
export type ImportProfile = { path: string, };
export type ImportReadyTags = { path: string, };
export type Imported = { added: number, 
/**
 * Already in this list, and brought up to date.
 */
updated: number, lacking: Array<Lacking>, 
/**
 * Those that were begun, and wait for a supervisor.
 */
installations: number | null, 
/**
 * Files that are neither the spreadsheet nor PDFs or pictures.
 */
skipped: Array<string>, };
export type InitialiseTag = { tid: Tid, overwrite: boolean, outside_lots: boolean, };
export type InitialiseTyped = { tag: TypedTag, outside_lots: boolean, };
export type InspectCrlv = { document: DocumentSource, };
export type InstallationState = "pending" | "refused" | "bound" | "cancelling" | "cancellation_refused" | "cancelled" | "scrapped" | "undone";
export type InstallationView = { id: number, state: InstallationState, fitted_at: string, fitted_by: string | null, fleet: string | null, replaces: Tid | null, 
/**
 * The binding that stands.
 */
binding: number, has_receipt: boolean, lacks_photo: boolean, };
export type JobProgress = { stage: JobStage, done: number, 
/**
 * None where only the end will tell. Then `done` counts rows or files.
 */
total: number | null, };
export type JobStage = "reading" | "checking" | "copying" | "recording" | "saving";
export type JoinHub = { address: string, password: string | null, root: string | null, };
export type KeyStatus = { certificate: Certificate | null, is_card: boolean, } & ({ "state": "unknown" } | { "state": "unavailable", problem: Problem, } | { "state": "needs_pin", pin: PinState, entry: PinEntry, } | { "state": "needs_password" } | { "state": "unlocked" });
export type Lacking = { placa: string, fields: Array<string>, };
export type Language = "pt-BR" | "en";
export type LeaveHub = Record<symbol, never>;
export type LinkStatus = { "state": "unknown" } | { "state": "online" } | { "state": "offline", problem: Problem, since: string, } | { "state": "paused", problem: Problem, since: string, };
export type ListAccounts = Record<symbol, never>;
export type ListAlerts = Record<symbol, never>;
export type ListBackups = Record<symbol, never>;
export type ListCertificates = { module: string | null, };
export type ListConflicts = Record<symbol, never>;
export type ListConnectors = Record<symbol, never>;
export type ListCrlvKeys = Record<symbol, never>;
export type ListDrafts = Record<symbol, never>;
export type ListFleets = Record<symbol, never>;
export type ListLots = { page: Page, };
export type ListMissingPhotos = { page: Page, };
export type ListPeers = Record<symbol, never>;
export type ListRequests = { filter: RequestFilter, page: Page, };
export type ListReview = { concern: Concern | null, text: string, page: Page, pending: Page, };
export type ListStations = Record<symbol, never>;
export type ListTags = { state: TagState, page: Page, };
export type ListVehicles = { fleet: string, fitted: boolean, page: Page, };
export type LockKey = Record<symbol, never>;
export type Loss = { from: string, until: string, };
export type LotDetail = { missing_tids: Array<string>, extra_tids: Array<string>, 
/**
 * Its latest request, while that is open.
 */
request: RequestView | null, actions: Array<Action>, sale: string, state: LotState, listed: number, 
/**
 * Listed, and not yet read.
 */
missing: number, 
/**
 * Read, and not listed.
 */
extra: number, 
/**
 * Its listed tags that are no longer blank.
 */
by_state: { [key in TagState]?: number }, };
export type LotList = { total: number, lots: Array<LotView>, };
export type LotState = "asked" | "received" | "confirmed" | "cancelled";
export type LotView = { 
/**
 * Its latest request, while that is open.
 */
request: RequestView | null, actions: Array<Action>, sale: string, state: LotState, listed: number, 
/**
 * Listed, and not yet read.
 */
missing: number, 
/**
 * Read, and not listed.
 */
extra: number, 
/**
 * Its listed tags that are no longer blank.
 */
by_state: { [key in TagState]?: number }, };
export type Matches = { vehicles: Array<VehicleView>, 
/**
 * With those of a plate that is otherwise forgotten.
 */
tags: Array<TagView>, 
/**
 * Those that only other stations of the hub know.
 */
elsewhere: Array<RemoteTagView>, 
/**
 * Whether more match than are given.
 */
more: boolean, };
export type Membership = { address: string, 
/**
 * PEM certificates trusted beside the system's.
 */
roots: Array<string>, name: string, supervises: boolean, };
export type MissingPhotos = { total: number, 
/**
 * The oldest first.
 */
installations: Array<Fitted>, };
export type Moment = { at: string, by: string | null, request: number | null, 
/**
 * Names the Fluent message `moment-WHAT`.
 */
what: string, 
/**
 * For a decision at the hub, names the Fluent message `action-ACTION`.
 */
action: string | null, reason: Problem | null, note: string | null, 
/**
 * The envelope that was signed, or the reply that came.
 */
message: string | null, };
export type OldTag = { tid: Tid, 
/**
 * False for one that was given up with its binding in doubt, which the back office may or may not hold.
 */
must_go: boolean, };
export type Operation = "initialise" | "bind" | "cancel" | "request_tids" | "confirm_tids" | "cancel_tids" | "register_eps" | "register_sale" | "fetch_sale" | "confirm_purchase" | "cancel_sale" | "passage" | "decode";
export type Origin = "here" | "imported" | "unverified";
export type OwningStation = { name: string, heard_at: string | null, };
export type Page = { offset: number, limit: number, };
export type Pairings = { 
/**
 * This station's own, once it has keys.
 */
fingerprint: string | null, stations: Array<PeerView>, };
export type Paper = "a4" | "roll";
export type Partner = { id: number, tid: Tid | null, 
/**
 * Whether it has left, or may have.
 */
was_sent: boolean, };
export type PauseUndo = { id: number, };
export type PeerView = { name: string, fingerprint: string, at_hub: boolean, 
/**
 * This station's work is meant for it.
 */
is_receiver: boolean, 
/**
 * And that is so by a supervisor's choice.
 */
is_chosen: boolean, 
/**
 * When its latest pouch was taken in.
 */
heard_at: string | null, 
/**
 * Requests that wait for its answer.
 */
handed: number, tags_in_transit: number, fleets: Array<string>, };
export type Permit = { needs_reason: boolean, 
/**
 * It may be done to many at once.
 */
in_bulk: boolean, 
/**
 * A tag is lost to it, for good.
 */
costs_tag: boolean, 
/**
 * It ends an installation, so the person must say whether the tag was glued.
 */
asks_glued: boolean, };
export type Person = { name: string, 
/**
 * None for an account that is disabled.
 */
role: Role | null, 
/**
 * Without one, a supervisor here must give them one before they can sign in.
 */
has_password: boolean, };
export type PictureView = { kind: ExhibitKind, 
/**
 * The SHA-256 of the picture as it is kept.
 */
sha256: string, at: string, by: string | null, };
export type PinEntry = "console" | "pad" | "system";
export type PinState = "fine" | "count_low" | "final_try" | "blocked";
export type Placa = string;
export type PouchReceived = { from: string, 
/**
 * Those that joined the queue.
 */
requests: number, 
/**
 * How many of them may have been sent before.
 */
in_doubt: number, 
/**
 * Those that this station's rules turned down. They go back as refusals.
 */
declined: Array<Declined>, 
/**
 * Requests that ended, and installations that were made or ended elsewhere.
 */
outcomes: number, 
/**
 * Ready tags that joined the stock.
 */
tags: number, pictures: number, 
/**
 * Rows of shared fleets.
 */
vehicles: number, 
/**
 * Tags of which it told nothing new.
 */
already: number, 
/**
 * Whether it brought a later profile, or why that could not be taken.
 */
profile: boolean, profile_problem: Problem | null, };
export type PouchSent = { to: string, 
/**
 * Those that this station has just let go of.
 */
requests: number, 
/**
 * Those of earlier pouches, whose arrival is not yet known.
 */
repeated: number, outcomes: number, 
/**
 * Ready tags, with those of earlier pouches whose arrival is not yet known.
 */
tags: number, pictures: number, 
/**
 * Rows of shared fleets.
 */
vehicles: number, 
/**
 * Unsent requests that stay here, since that station is not the one to send them.
 */
kept: number, 
/**
 * It is full, and the rest follows once the other station has answered it.
 */
has_more: boolean, };
export type PreferenceChanges = { language?: Language, undo_s?: number, overdue_h?: number, stock_days?: number, approve_initialisations?: boolean, approve_bindings?: boolean, require_photo?: boolean, company?: string, company_document?: string, company_address?: string, shop?: string, lock_min?: number, backup_folder?: string, backups_kept?: number, extras?: { [key in string]: string }, supervises_only?: boolean, };
export type Preferences = { language: Language, 
/**
 * How long the window holds a binding, for undoing it.
 */
undo_s: number, 
/**
 * The age at which an open request needs a person.
 */
overdue_h: number, 
/**
 * Ready tags should cover this many days offline.
 */
stock_days: number, approve_initialisations: boolean, approve_bindings: boolean, 
/**
 * An installation with no photo is then listed until it has one.
 */
require_photo: boolean, 
/**
 * These four head every paper. With no company named, it is the certificate's holder.
 */
company: string, company_document: string, company_address: string, shop: string, 
/**
 * Minutes with no activity after which the window locks.
 */
lock_min: number, 
/**
 * With none, `backups` in the data folder.
 */
backup_folder: string | null, backups_kept: number, 
/**
 * The contract's extra values that are the same for the whole station.
 */
extras: { [key in string]: string }, 
/**
 * The window then hides what needs a programmer. With none, the station decides.
 */
supervises_only: boolean | null, };
export type PreviewFleet = { paths: Array<string>, choices: FleetChoices, name: string | null, };
export type PreviewedVehicle = { form: { [key in string]: string }, own: Array<[string, string]>, lacks: Array<string>, };
export type Problem = { code: Code, 
/**
 * Variables of the code's Fluent message.
 */
args: { [key in string]: string }, 
/**
 * The failing call and its raw error, for support. Never translated.
 */
detail: string | null, };
export type ProfileView = { environment: Environment, 
/**
 * Whether this station makes it.
 */
publishes: boolean, 
/**
 * The station that this one follows.
 */
publisher: string | null, 
/**
 * Of the keys that sign it.
 */
fingerprint: string | null, version: string | null, };
export type ProgrammerChoice = { kind: ProgrammerKind, 
/**
 * The serial port, or the PC/SC reader.
 */
name: string | null, 
/**
 * The port's USB identity, by which it is found again under another name.
 */
usb: string | null, };
export type ProgrammerKind = "pcsc" | "m100" | "mercury";
export type ProgrammerStatus = { 
/**
 * None for Treinamento's own.
 */
choice: ProgrammerChoice | null, checked: boolean, problem: Problem | null, };
export type Proof = { "is": "signed" } & Signing | { "is": "no_code" } | { "is": "no_key" };
export type ProofView = { 
/**
 * The photos, oldest first, and then the CRLV.
 */
pictures: Array<PictureView>, remarks: Remarks, 
/**
 * The station asked for a photo when the tag was fitted, and there is none.
 */
lacks_photo: boolean, };
export type Proxy = { "kind": "system" } | { "kind": "direct" } | { "kind": "manual", url: string, user: string | null, };
export type PublishProfile = Record<symbol, never>;
export type PublishReads = { url: string, queue: string, };
export type Purpose = { "is": "new" } | { "is": "correction", request: number, } | { "is": "replacement", tid: Tid, };
export type Read = { identifier: string, site: string, 
/**
 * Now, unless given.
 */
at: string | null, };
export type ReadCrlv = { document: DocumentSource, };
export type ReadTag = Record<symbol, never>;
export type ReadTray = Record<symbol, never>;
export type Reading = { tid: Tid, family: Family, 
/**
 * The EPC or user data, in hex.
 */
data: string, blank: boolean, locked: boolean, practice: boolean, 
/**
 * For a UHF chip that is known by its TID.
 */
chip: Chip | null, 
/**
 * It has a password, by which it can be locked.
 */
protectable: boolean, };
export type ReceiveLot = { sale: string, };
export type ReceivePouch = { path: string, };
export type RecoverAccess = { code: string, name: string, password: string, };
export type RefuseLot = { sale: string, reason: string, };
export type Rehearsal = { tid: Tid, exchanges: Array<RehearsedExchange>, 
/**
 * Why it did not reach the end.
 */
problem: Problem | null, };
export type RehearsedExchange = { request: number, 
/**
 * The contract's name for it.
 */
operation: string, sent: string, reply: string | null, 
/**
 * The class that the contract gives the reply. None where it explains nothing.
 */
class: string | null, 
/**
 * All that its replies have given so far.
 */
values: { [key in string]: string }, problem: Problem | null, };
export type RemarkChanges = { position?: string, receiver?: string, note?: string, };
export type Remarks = { 
/**
 * Where on the vehicle the tag was put.
 */
position: string, 
/**
 * Who received the truck.
 */
receiver: string, note: string, };
export type RemoteRequest = { station: string, id: number, 
/**
 * Its `since` as the person saw it. With none, as the hub has it now.
 */
seen: string | null, };
export type RemoteTagView = { station: string, tid: string, state: TagState, 
/**
 * The plate, RENAVAM and chassi of the vehicle that it is on.
 */
form: { [key in string]: string }, 
/**
 * Whether it can be cancelled or replaced from here.
 */
is_bound: boolean, };
export type RemoveCrlvKey = { fingerprint: string, };
export type RemoveFromFleet = { fleet: string, placa: Placa | null, };
export type RemovePhoto = { tid: Tid, sha256: string, };
export type RenameFleet = { fleet: string, name: string, };
export type Report = { 
/**
 * Its rows.
 */
count: number, covers: Array<Covered>, 
/**
 * Why it covers only this station, where it should cover all.
 */
partial: Problem | null, };
export type ReportRows = "requests" | "installations" | "totals";
export type RequestDetail = { tag: TagView | null, installation: InstallationView | null, 
/**
 * What was typed, ready to be corrected.
 */
form: { [key in string]: string }, 
/**
 * Everything that happened to the tag, oldest first.
 */
timeline: Array<Moment>, id: number, 
/**
 * Set for a request of another station, whose numbering `id` follows.
 */
station: OwningStation | null, 
/**
 * The station that it was handed to, and the one that handed it here.
 */
handed_to: string | null, received_from: string | null, operation: Operation, state: RequestState, tid: Tid | null, 
/**
 * The TID, the lot's number, or whatever else it is about.
 */
subject: string, placa: Placa | null, 
/**
 * In a list: the vehicle's fleet, or else its owner.
 */
customer: string | null, opened_at: string, opened_by: string | null, since: string, next_try: string | null, 
/**
 * None once nothing more is to happen.
 */
waits_for: Wait | null, reason: Problem | null, overdue: boolean, token: string | null, overridden: { [key in string]: Problem }, 
/**
 * What the vehicle's CRLV showed, for a binding or the cancellation that is decided with one.
 */
crlv: Authenticity | null, 
/**
 * Why the tag or the sale is to be cancelled.
 */
cancel_reason: string | null, 
/**
 * Whom to call about a refused binding.
 */
contact: Contact | null, 
/**
 * Its outcome is what a person entered, and not a reply.
 */
by_hand: boolean, 
/**
 * The refusal that it is another try at.
 */
corrects: number | null, 
/**
 * The other half of its replacement, which is decided along with it.
 */
partner: Partner | null, actions: Array<Action>, permits: { [key in Action]?: Permit }, };
export type RequestFilter = "open" | "attention" | "all";
export type RequestList = { total: number, requests: Array<RequestView>, };
export type RequestState = "held" | "queued" | "handed" | "sending" | "polling" | "done" | "refused" | "in_doubt" | "exhausted" | "withdrawn" | "abandoned";
export type RequestView = { id: number, 
/**
 * Set for a request of another station, whose numbering `id` follows.
 */
station: OwningStation | null, 
/**
 * The station that it was handed to, and the one that handed it here.
 */
handed_to: string | null, received_from: string | null, operation: Operation, state: RequestState, tid: Tid | null, 
/**
 * The TID, the lot's number, or whatever else it is about.
 */
subject: string, placa: Placa | null, 
/**
 * In a list: the vehicle's fleet, or else its owner.
 */
customer: string | null, opened_at: string, opened_by: string | null, since: string, next_try: string | null, 
/**
 * None once nothing more is to happen.
 */
waits_for: Wait | null, reason: Problem | null, overdue: boolean, token: string | null, overridden: { [key in string]: Problem }, 
/**
 * What the vehicle's CRLV showed, for a binding or the cancellation that is decided with one.
 */
crlv: Authenticity | null, 
/**
 * Why the tag or the sale is to be cancelled.
 */
cancel_reason: string | null, 
/**
 * Whom to call about a refused binding.
 */
contact: Contact | null, 
/**
 * Its outcome is what a person entered, and not a reply.
 */
by_hand: boolean, 
/**
 * The refusal that it is another try at.
 */
corrects: number | null, 
/**
 * The other half of its replacement, which is decided along with it.
 */
partner: Partner | null, actions: Array<Action>, permits: { [key in Action]?: Permit }, };
export type RestockTag = { tid: Tid, };
export type Restored = { 
/**
 * Events after the backup that were recovered from the replaced file.
 */
salvaged: number, 
/**
 * The period of which some work is gone, or may be.
 */
lost: Loss | null, 
/**
 * Changes that may have been sent in it.
 */
in_doubt: number, 
/**
 * Ready tags that may have been fitted in it.
 */
suspect: number, 
/**
 * Where the replaced file was put.
 */
replaced: string | null, };
export type ResumeQueue = { reason: string | null, };
export type ResumeUndo = { id: number, };
export type RetryLink = Record<symbol, never>;
export type RevealCertificates = { module: string, token: string, secret: string, typed: boolean, last_try: boolean, };
export type Review = { 
/**
 * This station's lost work, until a supervisor has dealt with it.
 */
loss: Loss | null, 
/**
 * Its tags that may have been fitted in such a period.
 */
suspect_tags: number, counts: { [key in Concern]?: number }, items: Array<ReviewItem>, 
/**
 * A page of the initialisations that wait for the back office, and how many do.
 */
pending: Array<RequestView>, pending_total: number, 
/**
 * Why it covers only this station, where it should cover all.
 */
partial: Problem | null, };
export type ReviewItem = { concern: Concern, id: number, 
/**
 * Set for a request of another station, whose numbering `id` follows.
 */
station: OwningStation | null, 
/**
 * The station that it was handed to, and the one that handed it here.
 */
handed_to: string | null, received_from: string | null, operation: Operation, state: RequestState, tid: Tid | null, 
/**
 * The TID, the lot's number, or whatever else it is about.
 */
subject: string, placa: Placa | null, 
/**
 * In a list: the vehicle's fleet, or else its owner.
 */
customer: string | null, opened_at: string, opened_by: string | null, since: string, next_try: string | null, 
/**
 * None once nothing more is to happen.
 */
waits_for: Wait | null, reason: Problem | null, overdue: boolean, token: string | null, overridden: { [key in string]: Problem }, 
/**
 * What the vehicle's CRLV showed, for a binding or the cancellation that is decided with one.
 */
crlv: Authenticity | null, 
/**
 * Why the tag or the sale is to be cancelled.
 */
cancel_reason: string | null, 
/**
 * Whom to call about a refused binding.
 */
contact: Contact | null, 
/**
 * Its outcome is what a person entered, and not a reply.
 */
by_hand: boolean, 
/**
 * The refusal that it is another try at.
 */
corrects: number | null, 
/**
 * The other half of its replacement, which is decided along with it.
 */
partner: Partner | null, actions: Array<Action>, permits: { [key in Action]?: Permit }, };
export type RevokeStation = { name: string, };
export type Role = "technician" | "supervisor";
export type RowProblem = { 
/**
 * As it is written there, right or wrong.
 */
placa: string | null, 
/**
 * The column's header, or the CRLV's file.
 */
column: string, 
/**
 * Set where a [`Fix`] can mend it.
 */
field: Field | null, text: string, problem: Problem, 
/**
 * As the spreadsheet program numbers it. CRLVs are numbered on from its last row.
 */
row: number, 
/**
 * Which of the row's vehicles it is, from 0.
 */
unit: number, };
export type SaveClosingList = { fleet: string, file: Destination, };
export type SaveDossier = { tid: Tid, file: Destination, };
export type SaveDraft = { draft: Draft, };
export type SaveFleetTemplate = { file: Destination, };
export type SavePackingList = { to: string, file: Destination, };
export type SaveReceipt = { id: number, paper: Paper, file: Destination, };
export type SaveReport = { from: string, to: string, rows: ReportRows, station: string | null, file: Destination, };
export type SaveStationCard = { file: Destination, };
export type SavedPaper = { 
/**
 * False if the station's key was locked, or the file is a spreadsheet.
 */
signed: boolean, };
export type ScannerChoice = { port: string, baud: number, 
/**
 * The port's USB identity, by which it is found again under another name.
 */
usb: string | null, };
export type Scene = { online: boolean, 
/**
 * Those on the programmer.
 */
tags: Array<Tid>, 
/**
 * A made-up truck, different each time.
 */
truck: { [key in string]: string }, crlv: string, };
export type ScrapTag = { tid: Tid, reason: string, };
export type SealedToken = { module: string, id: string, label: string, pin: PinState, entry: PinEntry, };
export type Search = { text: string, };
export type SendErrand = { errand: Errand, };
export type SendPouch = { to: string, file: Destination, tags: TagChoice, };
export type SetConnection = { changes: ConnectionChanges, proxy_password: string | null, };
export type SetLogo = { path: string | null, };
export type SetPreferences = { changes: PreferenceChanges, };
export type SetRemarks = { tid: Tid, changes: RemarkChanges, };
export type SetWebhook = { address: string | null, allow_plain_http: boolean, };
export type SettingsView = { environment: Environment, folder: string, client_id: string | null, connection: Connection, 
/**
 * The subject of each added root, in the order of `connection.roots`.
 */
root_names: Array<string>, contract: ContractView, 
/**
 * The module's or the key file's path.
 */
key_path: string | null, programmer: ProgrammerChoice | null, scanner: ScannerChoice | null, preferences: Preferences, webhook: string | null, hub: Membership | null, 
/**
 * For want of a keyring, the hub's password is in a file of the data folder.
 */
hub_password_in_folder: boolean, };
export type SetupStep = "certificate" | "contract" | "connection" | "programmer" | "doctor";
export type ShareFleet = { fleet: string, with: string, };
export type ShareNow = Record<symbol, never>;
export type ShowDocument = { document: DocumentSource, number: number, };
export type SignIn = { name: string, password: string, };
export type SignOut = Record<symbol, never>;
export type Signing = { issued: string, 
/**
 * The fingerprint of the key that it was made under.
 */
key: string, };
export type Standing = "blank" | "foreign" | "not_allowed" | "requested" | "granted" | "ready" | "dispatched" | "suspect" | "altered" | "fitted" | "bound" | "cancelling" | "cancelled" | "refused" | "scrapped" | "elsewhere";
export type StartFromProfile = { path: string, };
export type StationSummary = { name: string, supervises: boolean, 
/**
 * It is no member of the hub, and is known from its pouches.
 */
by_pouch: boolean, heard_at: string | null, 
/**
 * When a copied or restored data folder last came with its credential.
 */
copy_seen_at: string | null, events: number, open: number, ready: number, 
/**
 * None from a release that tells none.
 */
health: Health | null, alerts: Array<Alert>, };
export type Status = { environment: Environment, language: Language, first_run: boolean, 
/**
 * What a real environment still lacks, in the order in which it is set up.
 */
to_set_up: Array<SetupStep>, access: Access, 
/**
 * Whether changing the environment needs a supervisor's password.
 */
must_vouch_to_leave: boolean, 
/**
 * None at a station that has none, under a contract that needs none.
 */
programmer: ProgrammerStatus | null, key: KeyStatus, link: LinkStatus, struck: Struck, hub: HubStatus | null, 
/**
 * Whether any other station is paired with this one.
 */
has_peers: boolean, 
/**
 * The one that sends this station's work.
 */
hands_to: string | null, 
/**
 * It has no use for a programmer.
 */
supervises_only: boolean, 
/**
 * Whether it has other stations to watch, and how many of them need a person.
 */
has_stations: boolean, station_alerts: number, 
/**
 * Requests that are not settled, and those of them that need a person.
 */
open: number, attention: number, 
/**
 * All that Supervisão lists.
 */
to_review: number, waits_for_key: boolean, stock: Cover, 
/**
 * What is wrong with the station itself: its disk, clock, certificate or set-up.
 */
warnings: Array<Problem>, };
export type StaySignedIn = Record<symbol, never>;
export type Stock = { cover: Cover, by_state: { [key in TagState]?: number }, };
export type StopScanning = Record<symbol, never>;
export type StoreReads = { reads: Array<Read>, };
export type Struck = { refused: number, in_doubt: number, };
export type Survey = { certificates: Array<FoundCertificate>, sealed: Array<SealedToken>, 
/**
 * Each module that failed, or why there is nothing to list.
 */
problems: Array<Problem>, };
export type TagChoice = { tids: Array<Tid>, count: number, };
export type TagOnBench = { standing: Standing, 
/**
 * Why its chip cannot be used, for a tag that is not allowed.
 */
objection: Problem | null, can_initialise: boolean, 
/**
 * Initialising it would destroy what it holds.
 */
must_overwrite: boolean, 
/**
 * No confirmed lot lists it.
 */
outside_lots: boolean, can_bind: boolean, known: TagView | null, 
/**
 * The other station whose word its standing rests on.
 */
elsewhere: Whereabouts | null, request: RequestView | null, tid: Tid, family: Family, 
/**
 * The EPC or user data, in hex.
 */
data: string, blank: boolean, locked: boolean, practice: boolean, 
/**
 * For a UHF chip that is known by its TID.
 */
chip: Chip | null, 
/**
 * It has a password, by which it can be locked.
 */
protectable: boolean, };
export type TagSource = { "from": "programmer", tid: Tid, } | { "from": "keyboard", tag: TypedTag, vouched: boolean, };
export type TagState = "blank" | "requested" | "granted" | "ready" | "in_transit" | "dispatched" | "suspect" | "fitted" | "bound" | "cancelling" | "cancelled" | "refused" | "scrapped";
export type TagView = { tid: Tid, state: TagState, since: string, origin: Origin, identifier: string | null, placa: Placa | null, request: number | null, read_test: boolean | null, 
/**
 * The station that it was sent to in a pouch. It is set in lists of tags.
 */
sent_to: string | null, actions: Array<Action>, };
export type TakeFleet = { fleet: string, };
export type TendBench = { initialise: boolean, };
export type TendTray = Record<symbol, never>;
export type TestRead = { tid: Tid, };
export type Tid = string;
export type TrayCheck = { 
/**
 * How many of the tags on the programmer the lot lists.
 */
listed: number, 
/**
 * How many of those had not been read before.
 */
new: number, 
/**
 * The others, unless they were already recorded as extra.
 */
unlisted: Array<Tid>, };
export type TrayState = "heard" | "stray" | "taken" | "requested" | "granted" | "ready" | "failed";
export type TrayTag = { tid: Tid, state: TrayState, 
/**
 * One that has left is listed while it is unfinished, and one that failed until other tags come.
 */
present: boolean, problem: Problem | null, 
/**
 * Whether it has an identifier, or is waiting for one, and must come back to be written.
 */
unfinished: boolean, };
export type TrustStation = { path: string, name: string, };
export type TypedTag = { id: string, again: string, };
export type TypedTagCheck = { tid: Tid, 
/**
 * Nothing shows that it was initialised, or that it is here.
 */
needs_vouching: boolean, };
export type UncheckLotTags = { sale: string, tids: Array<Tid>, };
export type UnlockKey = { secret: string, typed: boolean, last_try: boolean, };
export type UseContract = { folder: string | null, accept_reconstructed: boolean, };
export type VehicleView = { form: { [key in string]: string }, 
/**
 * Its live tag first, then its earlier ones.
 */
tags: Array<TagView>, 
/**
 * The lists that have it. The empty name stands for a CRLV that is in none.
 */
fleets: Array<string>, 
/**
 * What a form for it would be for. None while its binding is open.
 */
next: Purpose | null, 
/**
 * The customer's own columns, in the list that is shown or else the latest.
 */
own: Array<[string, string]>, 
/**
 * Why that list has it as not fitted.
 */
unfitted: string | null, 
/**
 * The station that has fitted it, while that waits for its confirmation.
 */
fitted_by_station: string | null, };
export type VerifyAudit = Record<symbol, never>;
export type Wait = "undo" | "approval" | "cancellation" | "sender" | "key" | "link" | "turn" | "retry" | "reply" | "grant" | "query" | "person" | "station" | "delivery" | "pouch" | "arrival" | "receiver" | "receivers_approval" | "receivers_doubt";
export type WatchBench = { mode: BenchMode, };
export type Whereabouts = { station: string, state: TagState, placa: Placa | null, };
export type Workday = { 
/**
 * None if there is no such fleet.
 */
fleet: FleetProgress | null, 
/**
 * How many were fitted today, in any fleet or none.
 */
fitted: number, 
/**
 * The last of those, the latest first.
 */
latest: Array<Fitted>, };
