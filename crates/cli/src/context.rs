//! What every command needs: the station, secrets and a way to print.

use std::{
    cell::OnceCell,
    io::{IsTerminal, Write},
    path::PathBuf,
};

use domain::{Code, Context as _, Environment, Problem, Result};
use secrecy::{ExposeSecret, SecretString};
use serde::Serialize;
use serde_json::{Value, json};
use station::{
    Duties, Folder, Language, Policy, Texts,
    accounts::Access,
    command::{GetStatus, SignIn, UseCase},
};
use training::Console;

pub struct Context {
    data: Option<PathBuf>,
    environment: Option<Environment>,
    json: bool,
    pub texts: Texts,
    console: OnceCell<Console>,
    user: Option<String>,
    credentials: OnceCell<(String, SecretString)>,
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
    pub fn new(
        data: Option<PathBuf>,
        environment: Option<Environment>,
        user: Option<String>,
        language: Language,
        json: bool,
    ) -> Self {
        Self {
            data,
            environment,
            json,
            texts: Texts::new(language),
            console: OnceCell::new(),
            user,
            credentials: OnceCell::new(),
        }
    }

    pub fn folder(&self) -> Result<Folder> {
        Folder::locate(self.data.clone())
    }

    pub fn environment(&self) -> Result<Environment> {
        self.environment.map_or_else(|| self.folder()?.environment(), Ok)
    }

    /// Opened on first use, so that commands with no need of a data folder make none.
    pub fn console(&self) -> Result<&Console> {
        if let Some(console) = self.console.get() {
            return Ok(console);
        }
        let console = Console::open(self.folder()?, self.environment()?)?;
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
            let (name, password) = self.credentials()?.clone();
            station.call(SignIn { name, password })?;
        }
        Ok(())
    }

    pub fn credentials(&self) -> Result<&(String, SecretString)> {
        if let Some(credentials) = self.credentials.get() {
            return Ok(credentials);
        }
        let credentials =
            (self.user.clone().ok_or(Code::SignInRequired)?, self.secret("IVCE_PASSWORD", "ask-password")?.text);
        Ok(self.credentials.get_or_init(|| credentials))
    }

    /// Starts the station's own work, which goes on until the value is dropped.
    pub fn duties(&self) -> Result<Duties> {
        Ok(Duties::start(&self.console()?.station, Policy::default()))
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
        let text = rpassword::prompt_password(format!("{} ", self.texts.get(prompt))).context(missing())?;
        Ok(Secret { text: text.into(), typed: true })
    }

    /// Progress and warnings, kept apart from the result.
    pub fn remark(&self, text: &str) {
        let _ = writeln!(std::io::stderr(), "{}", printable(text));
    }

    pub fn warn(&self, problem: &Problem) {
        self.remark(&format!("{} [{}]", self.texts.problem(problem), problem.code));
    }

    pub fn problem_json(&self, problem: &Problem) -> Value {
        json!({ "code": problem.code, "message": self.texts.problem(problem), "args": problem.args, "detail": problem.detail })
    }

    pub fn print(&self, output: &Output) {
        let text = if self.json { output.json.clone() } else { printable(&output.text) };
        if !text.is_empty() {
            // A reader that has stopped listening, such as `head`, is no error.
            let _ = writeln!(std::io::stdout(), "{text}");
        }
    }
}

/// Text from a file or a server must not be able to command the terminal.
fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n', " ")
}
