pub mod paired;
pub mod scripted;

use std::{
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    sync::LazyLock,
    time::{Duration, Instant},
};

use argon2::{Argon2, Params, password_hash::PasswordHasher};
use domain::Environment;
use sandbox::{
    certificates::Credential,
    office::{Office, Server},
};
use serde_json::{Value, json};
use store::{Account, Store, Writer};

pub const IVCE: &str = env!("CARGO_BIN_EXE_ivce");

pub const SUPERVISOR: &str = "chefia";
pub const PASSWORD: &str = "senha de teste 8841";

/// A scratch folder, and `ivce` working in it.
pub struct Desk {
    folder: tempfile::TempDir,
    pub env: Vec<(&'static str, String)>,
    /// The words that start `ivce`.
    pub program: Vec<String>,
}

/// A process that ends with the test.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

impl Desk {
    pub fn new() -> Self {
        Self { folder: tempfile::tempdir().unwrap(), env: Vec::new(), program: vec![IVCE.into()] }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// For a station opened in the test's own process.
    pub fn data_folder(&self) -> station::Folder {
        station::Folder::locate(Some(self.path("data"))).unwrap().with_marks_in(self.path("state/ivce-console-marks"))
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
    }

    /// Arguments are split at spaces, and `~` stands for a space inside one.
    pub fn command(&self, program: impl AsRef<Path>, arguments: &str) -> Command {
        let mut command = Command::new(program.as_ref());
        command.args(arguments.split_whitespace().map(|argument| argument.replace('~', " ")));
        command.envs([("IVCE_PASSWORD", PASSWORD), ("IVCE_NEW_PASSWORD", PASSWORD)]);
        command.env("XDG_STATE_HOME", self.path("state"));
        // Treinamento has no accounts, and a folder with no environment chosen is in Treinamento.
        if self.path("data/environment").exists() {
            command.env("IVCE_USER", SUPERVISOR);
        }
        command.current_dir(self.folder.path()).envs(self.env.iter().cloned()).stdin(Stdio::null());
        command
    }

    pub fn ivce(&self, arguments: &str) -> Command {
        let rest: String = self.program[1..].iter().map(|word| word.replace(' ', "~") + " ").collect();
        self.command(&self.program[0], &format!("{rest}--data data --json {arguments}"))
    }

    /// The exit status and the JSON.
    pub fn run(&self, arguments: &str) -> (i32, Value) {
        let output = self.ivce(arguments).output().unwrap();
        let json = serde_json::from_slice(&output.stdout);
        (
            output.status.code().unwrap_or_else(|| panic!("{arguments}: {}", output.status)),
            json.unwrap_or_else(|_| panic!("{arguments}: {}", String::from_utf8_lossy(&output.stderr))),
        )
    }

    #[track_caller]
    pub fn ok(&self, arguments: &str) -> Value {
        let (status, json) = self.run(arguments);
        assert_eq!(status, 0, "{arguments}: {json}");
        json
    }

    /// The code of the problem that stops a command.
    #[track_caller]
    pub fn refusal(&self, arguments: &str) -> String {
        let (status, json) = self.run(arguments);
        assert_eq!(status, 1, "{arguments}: {json}");
        json["error"]["code"].as_str().unwrap_or_else(|| panic!("{arguments}: {json}")).to_owned()
    }

    pub fn spawn(&self, arguments: &str) -> Running {
        Running(self.ivce(arguments).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap())
    }

    pub fn office(&self) -> Server {
        let office = Office::open(&self.path("office.db"), Duration::ZERO).unwrap();
        let server = Server::bind(office, "127.0.0.1:0".parse().unwrap()).unwrap();
        server.set_online(true).unwrap();
        server
    }

    /// Sets Produção up for `address` under the shipped contract, with no key yet.
    pub fn in_production(&self, address: &str) {
        self.in_environment("producao", address);
    }

    pub fn in_environment(&self, environment: &str, address: &str) {
        self.ok(&format!("environment {environment}"));
        self.ok(&format!("user init {SUPERVISOR}"));
        self.cheapen_password(environment.parse().unwrap());
        self.ok(&format!("config --client-id 1001 --address {address}"));
        self.ok("contract use --accept-reconstructed");
    }

    /// Every command signs in, which took a fifth of the tests' time. A stored hash states its own cost.
    fn cheapen_password(&self, environment: Environment) {
        let cheapest = Argon2::from(Params::new(Params::MIN_M_COST, 1, 1, None).unwrap());
        let hash = cheapest.hash_password(PASSWORD.as_bytes()).unwrap().to_string();
        let store = Store::open(&self.data_folder().file(environment, "db"), environment).unwrap();
        let replace =
            |writer: &mut Writer| writer.put_account(&Account { hash, ..writer.account(SUPERVISOR)?.unwrap() });
        store.write(None, jiff::Timestamp::now(), replace).unwrap();
    }

    pub fn use_key(&self, credential: &Credential) {
        self.write("key.pem", credential.to_pem().unwrap());
        self.ok("certificate use --pfx key.pem");
    }

    /// Queues the binding of a tag initialised elsewhere to a made-up truck. Gives the request's id.
    pub fn queue_binding(&self, number: u64) -> i64 {
        self.write("truck.json", serde_json::json!(training::truck(number)).to_string());
        self.ok(&format!("tag bind --tid E200{number:08} --vehicle truck.json"))["id"].as_i64().unwrap()
    }

    /// Open requests, oldest first.
    pub fn open(&self) -> Vec<Value> {
        self.ok("queue list")["requests"].as_array().unwrap().clone()
    }
}

/// Has a back office know the first so many of the tags that [`Desk::queue_binding`] names.
pub fn grant(office: &Path, count: u32) {
    let tags = "WITH n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n WHERE i < ?1)
                INSERT OR IGNORE INTO tags (tid, ivce, granted_at) SELECT printf('E200%08d', i), i, 0 FROM n";
    rusqlite::Connection::open(office).unwrap().execute(tags, [count]).unwrap();
}

/// Produção, where the back office already knows the tags that [`Desk::queue_binding`] names.
pub fn shop() -> (Desk, Server) {
    let desk = Desk::new();
    let server = desk.office();
    grant(&desk.path("office.db"), 9);
    desk.in_production(&server.url());
    // Making a key takes longer than most tests do.
    static SHARED: LazyLock<Credential> = LazyLock::new(company);
    desk.use_key(&SHARED);
    (desk, server)
}

/// Puts tags that another station prepared into the stock.
pub fn stock(desk: &Desk, numbers: impl IntoIterator<Item = u64>) {
    let tag = |number| json!({"tid": format!("E200{number:08}"), "identifier": format!("{number}"), "image": null, "carried": {}});
    let tags: Vec<_> = numbers.into_iter().map(tag).collect();
    let list = json!({"format": "ivce-ready-tags/1", "id": tags[0]["tid"], "environment": "producao", "tags": tags});
    desk.write("list.json", list.to_string());
    desk.ok("tag import list.json");
}

/// How many tags the back office has bound, and how many changes it has had twice.
pub fn bound_and_repeated(server: &Server) -> (i64, i64) {
    let report = json!(server.office().report().unwrap());
    (report["bound"].as_i64().unwrap(), report["repeated"].as_i64().unwrap())
}

pub fn company() -> Credential {
    Credential::quick_authority().unwrap().company("POSTO EXEMPLO LTDA", "11222333000181", 300).unwrap()
}

#[track_caller]
pub fn until(what: &str, mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(150);
    while !holds() {
        assert!(Instant::now() < deadline, "timed out waiting for {what}");
        std::thread::sleep(Duration::from_millis(25));
    }
}

/// Of every request, oldest first.
pub fn states(desk: &Desk) -> Vec<Value> {
    desk.ok("queue list --all")["requests"]
        .as_array()
        .unwrap()
        .iter()
        .rev()
        .map(|request| request["state"].clone())
        .collect()
}

/// Whether any file under `path` holds `text`.
pub fn holds(path: &Path, text: &str) -> bool {
    match std::fs::read_dir(path) {
        Ok(entries) => entries.flatten().any(|entry| holds(&entry.path(), text)),
        Err(_) => std::fs::read(path).unwrap().windows(text.len()).any(|window| window == text.as_bytes()),
    }
}

/// Makes a backup, and moves it to a place that the station knows nothing of.
pub fn back_up_to(desk: &Desk, name: &str) {
    desk.write(name, "");
    let path = desk.ok("backup now")["path"].as_str().unwrap().to_owned();
    // Under Wine, drive Z is the root.
    let path = if cfg!(unix) { path.trim_start_matches("Z:").replace('\\', "/") } else { path };
    std::fs::rename(desk.path(&path), desk.path(name)).unwrap();
}

/// Flips one bit of the data file, in the last place that has this text.
pub fn flip(desk: &Desk, text: &str) {
    let mut bytes = std::fs::read(desk.path("data/producao.db")).unwrap();
    let place = bytes.windows(text.len()).rposition(|window| window == text.as_bytes()).unwrap();
    bytes[place + text.len() - 1] ^= 1;
    desk.write("data/producao.db", bytes);
}

pub fn copy_folder(from: &Path, to: &Path) {
    std::fs::create_dir_all(to).unwrap();
    for entry in std::fs::read_dir(from).unwrap().flatten() {
        if entry.path().is_dir() {
            copy_folder(&entry.path(), &to.join(entry.file_name()));
        } else {
            std::fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
        }
    }
}

/// The problem that the doctor finds at a step.
pub fn finding(desk: &Desk, arguments: &str, step: &str) -> Value {
    let checks = desk.run(&format!("doctor {arguments}")).1["checks"].clone();
    let check = checks.as_array().unwrap().iter().find(|check| check["step"] == step).unwrap();
    if check["result"] == "broken" { check["problem"]["code"].clone() } else { check["result"].clone() }
}

/// Requests go as their signatures are ready, which is in no fixed order.
pub fn sorted_states(desk: &Desk) -> Vec<Value> {
    let mut states = states(desk);
    states.sort_by_key(Value::to_string);
    states
}
