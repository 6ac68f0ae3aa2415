//! What every command needs: the station, secrets and a way to print.

use std::{
    cell::OnceCell,
    io::{IsTerminal, Write},
    path::PathBuf,
    sync::Arc,
};

use domain::{Code, Context as _, Environment, Problem, Result};
use secrecy::{ExposeSecret, SecretString};
use serde::Serialize;
use serde_json::{Value, json};
use station::{
    Destination, Duties, Folder, Language, Policy, Station, Texts,
    command::{GetStatus, SignIn, UseCase},
    usecases::accounts::{Access, Credentials},
};
use training::Console;

use crate::bar::Bar;

/// The options that every command takes.
#[derive(clap::Args)]
pub struct Options {
    /// The data folder [default: this user's]
    #[arg(long, global = true, value_name = "DIR", env = "IVCE_DATA")]
    data: Option<PathBuf>,
    /// treinamento, homologacao or producao, for this command only
    #[arg(long, global = true, value_name = "NAME")]
    environment: Option<Environment>,
    /// The account to act as, outside Treinamento
    #[arg(long, global = true, value_name = "NAME", env = "IVCE_USER")]
    user: Option<String>,
    /// Print one JSON value on standard output
    #[arg(long, global = true)]
    json: bool,
    /// The language of messages: pt-BR or en
    #[arg(long, global = true, default_value_t, env = "IVCE_LANG")]
    lang: Language,
    /// Replace a file that the command would save, if it exists
    #[arg(long, global = true)]
    force: bool,
}

pub struct Context {
    options: Options,
    pub texts: Arc<Texts>,
    bar: Bar,
    console: OnceCell<Console>,
    credentials: OnceCell<Credentials>,
}

/// A station at work. Dropping it waits for the replies that are out, so that ending a command makes no doubt.
pub struct Working {
    station: Arc<Station>,
    _duties: Duties,
}

impl Drop for Working {
    fn drop(&mut self) {
        self.station.finish_sending();
    }
}

/// A command's result, for scripts and for people.
pub struct Output {
    json: String,
    text: String,
    pub done: bool,
}

impl Output {
    pub fn new(json: impl Serialize, text: impl Into<String>) -> Self {
        Self { json: serde_json::to_string(&json).unwrap_or_default(), text: text.into(), done: true }
    }

    pub fn lines(json: impl Serialize, lines: impl IntoIterator<Item = String>) -> Self {
        Self::new(json, lines.into_iter().collect::<Vec<_>>().join("\n"))
    }

    /// Shows a record to people as `name: value` lines.
    pub fn record(json: impl Serialize) -> Self {
        let json = json!(json);
        let line = |(name, value): (&String, &Value)| {
            format!("{name}: {}", value.as_str().map_or_else(|| value.to_string(), str::to_owned))
        };
        Self::lines(&json, json.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null()).map(line))
    }

    pub fn failed(self) -> Self {
        self.done_if(false)
    }

    pub fn done_if(self, done: bool) -> Self {
        Self { done, ..self }
    }
}

/// A secret, and whether a person typed it just now.
pub struct Secret {
    pub text: SecretString,
    pub typed: bool,
}

impl Context {
    pub fn new(options: Options) -> Self {
        Self {
            texts: Arc::new(Texts::new(options.lang)),
            bar: Bar::default(),
            options,
            console: OnceCell::new(),
            credentials: OnceCell::new(),
        }
    }

    pub fn with_progress<T>(&self, job: impl FnOnce() -> T) -> T {
        self.bar.during(self.texts.clone(), job)
    }

    pub fn folder(&self) -> Result<Folder> {
        Folder::locate(self.options.data.clone())
    }

    pub fn environment(&self) -> Result<Environment> {
        self.options.environment.map_or_else(|| self.folder()?.environment(), Ok)
    }

    pub fn destination(&self, path: PathBuf) -> Destination {
        Destination { path, replace: self.options.force }
    }

    /// Opened on first use, so that commands with no need of a data folder make none.
    pub fn console(&self) -> Result<&Console> {
        if self.console.get().is_none() && self.options.user.is_some() {
            self.check_station_exists()?;
        }
        self.new_or_open_console()
    }

    /// Whoever names an account means a station that has one, so a folder with none is a mistyped one.
    fn check_station_exists(&self) -> Result<()> {
        let folder = self.folder()?;
        let wants_training = self.options.environment == Some(Environment::Treinamento);
        if folder.is_new() && !wants_training && !folder.file(self.environment()?, "db").exists() {
            return Err(Code::NoStationHere.with("path", folder.path().display()));
        }
        Ok(())
    }

    /// Whether the folder holds a station that opens. It makes none.
    pub fn has_station(&self) -> bool {
        let file = self.folder().and_then(|folder| Ok(folder.file(self.environment()?, "db")));
        file.is_ok_and(|file| file.exists()) && self.console().is_ok()
    }

    /// For the command that sets a station up.
    pub fn new_or_open_console(&self) -> Result<&Console> {
        if let Some(console) = self.console.get() {
            return Ok(console);
        }
        let environment = self.environment()?;
        let console = Console::open(self.folder()?, environment)?;
        if environment == Environment::Treinamento {
            self.remark(&self.texts.get("out-training"));
        }
        Ok(self.console.get_or_init(|| console))
    }

    /// Signs in first, if the use case needs that.
    pub fn call<U: UseCase>(&self, use_case: U) -> Result<U::Answer> {
        if U::NEEDS.is_some() {
            self.sign_in()?;
        }
        self.console()?.station.call(use_case)
    }

    pub fn sign_in(&self) -> Result<()> {
        let station = &self.console()?.station;
        if matches!(station.call(GetStatus {})?.access, Access::SignedOut) {
            let Credentials { name, password } = self.credentials()?;
            station.call(SignIn { name, password })?;
        }
        Ok(())
    }

    pub fn credentials(&self) -> Result<Credentials> {
        if let Some(credentials) = self.credentials.get() {
            return Ok(credentials.clone());
        }
        let name = self.options.user.clone().ok_or(Code::SignInRequired)?;
        let password = self.secret("IVCE_PASSWORD", "ask-password")?.text;
        Ok(self.credentials.get_or_init(|| Credentials { name, password }).clone())
    }

    /// Starts the station's own work, which goes on until the value is dropped.
    pub fn duties(&self) -> Result<Working> {
        let station = self.console()?.station.clone();
        stop_sending_first(&station)?;
        Ok(Working { _duties: station.start_duties(Policy::default()), station })
    }

    pub fn names_an_account(&self) -> bool {
        self.options.user.is_some()
    }

    /// A password to be set. A typed one is asked for twice.
    pub fn new_secret(&self, variable: &str) -> Result<SecretString> {
        let Secret { text, typed } = self.secret(variable, "ask-new-password")?;
        if typed && self.ask(variable, "ask-again")?.text.expose_secret() != text.expose_secret() {
            return Err(Code::PasswordsDiffer.into());
        }
        Ok(text)
    }

    /// For a use case that answers nothing.
    pub fn perform<U: UseCase<Answer = ()>>(&self, use_case: U) -> Result<Output> {
        self.call(use_case).map(|()| self.done())
    }

    pub fn done(&self) -> Output {
        Output::new(json!({ "done": true }), self.texts.get("out-done"))
    }

    pub fn counted(&self, message: &str, count: usize) -> Output {
        Output::new(json!({ "count": count }), self.texts.with(message, &[("count", &count)]))
    }

    /// The secret in an environment variable, or else typed at a prompt.
    pub fn secret(&self, variable: &str, prompt: &str) -> Result<Secret> {
        match std::env::var(variable) {
            Ok(text) => Ok(Secret { text: text.into(), typed: false }),
            Err(_) => self.ask(variable, prompt),
        }
    }

    /// `variable` is what a script should have set, for the message given where nobody can be asked.
    pub fn ask(&self, variable: &str, prompt: &str) -> Result<Secret> {
        let missing = || Code::SecretMissing.with("variable", variable);
        if !std::io::stdin().is_terminal() {
            return Err(missing());
        }
        let prompt = format!("{} ", self.texts.get(prompt));
        let text = self.bar.aside(|| rpassword::prompt_password(prompt)).context(missing())?;
        Ok(Secret { text: text.into(), typed: true })
    }

    /// Progress and warnings, kept apart from the result.
    pub fn remark(&self, text: &str) {
        let _ = self.bar.aside(|| writeln!(std::io::stderr(), "{}", printable(text)));
    }

    pub fn warn(&self, problem: &Problem) {
        self.remark(&format!("{} [{}]", self.texts.problem(problem), problem.code));
    }

    pub fn problem_json(&self, problem: &Problem) -> Value {
        json!({ "code": problem.code, "message": self.texts.problem(problem), "args": problem.args, "detail": problem.detail })
    }

    pub fn print(&self, output: &Output) {
        let text = if self.options.json { output.json.clone() } else { printable(&output.text) };
        if !text.is_empty() {
            // A reader that has stopped listening, such as `head`, is no error.
            let _ = self.bar.aside(|| writeln!(std::io::stdout(), "{text}"));
        }
    }
}

/// From here on, Ctrl-C and its like end the process only once the replies that are out have had a moment to come.
pub fn stop_sending_first(station: &Arc<Station>) -> Result<()> {
    let station = Arc::downgrade(station);
    let end = move |status| {
        if let Some(station) = station.upgrade() {
            station.stop_sending();
        }
        std::process::exit(status)
    };
    station::when_asked_to_end(end).context(Code::Unexpected)
}

/// Text from a file or a server must not be able to command the terminal.
fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n', " ")
}

pub fn assignment(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(name, value)| (name.to_owned(), value.to_owned())).ok_or("expected NAME=TEXT")
}
