//! Stations that share through Debian's PostgreSQL.

mod access;
mod copies;
mod faults;
mod head_office;
mod pouches;
mod tags;

use std::process::{Command, Stdio};

use serde_json::Value;

use super::rig::{must, outside, peer};
use crate::support::{Desk, Running, until};

const PORT: u16 = 5432;

/// A database with a hub in it, and its administrator's desk.
struct Hub {
    admin: Desk,
    server: Running,
}

/// A station's desk, with its credential.
struct Post {
    desk: Desk,
    role: String,
    password: String,
}

impl std::ops::Deref for Post {
    type Target = Desk;

    fn deref(&self) -> &Desk {
        &self.desk
    }
}

fn postgres(desk: &Desk, options: &str) -> Running {
    let arguments = format!("{} {PORT} {options}", desk.path("postgres").display());
    let server =
        desk.command(peer("peers/postgres.sh"), &arguments).stdout(Stdio::null()).stderr(Stdio::null()).spawn();
    until("its port", || std::net::TcpStream::connect(("127.0.0.1", PORT)).is_ok());
    until("PostgreSQL", || outside(desk, "pg_isready", "--host 127.0.0.1").0);
    Running(server.unwrap())
}

fn admin_variables() -> Vec<(&'static str, String)> {
    vec![("IVCE_HUB_ADMIN", "postgres://admin@127.0.0.1/hub".into()), ("IVCE_HUB_ADMIN_PASSWORD", "admin".into())]
}

fn psql(role: &str, password: &str) -> Command {
    let mut command = Command::new("psql");
    command.args(["-XAtq", "--set=VERBOSITY=sqlstate", &format!("postgres://{role}@127.0.0.1/hub")]);
    command.env("PGPASSWORD", password).env("PGOPTIONS", "-c search_path=ivce");
    command
}

/// What psql prints: the rows, or the error's SQLSTATE.
fn sql(role: &str, password: &str, statement: &str) -> String {
    let output = psql(role, password).args(["-c", statement]).output().unwrap();
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap().trim().to_owned()
}

impl Hub {
    fn start(mut admin: Desk, environment: &str) -> Self {
        let server = postgres(&admin, "");
        admin.env = admin_variables();
        admin.ok(&format!("hub init {environment}"));
        Self { admin, server }
    }

    /// Stops it with no checkpoint, so that it starts as after a crash.
    fn restart(&mut self, options: &str) {
        assert!(outside(&self.admin, "kill", &format!("-QUIT {}", self.server.0.id())).0);
        self.server.0.wait().unwrap();
        self.server = postgres(&self.admin, options);
    }

    fn sql(&self, statement: &str) -> String {
        sql("admin", "admin", statement)
    }

    /// In lower case, as its bytes are.
    fn dump(&self) -> String {
        let arguments = format!("--host {} --username postgres hub", self.admin.path("postgres").display());
        must(&self.admin, "pg_dump", &arguments).to_lowercase()
    }

    fn enrol(&self, mut desk: Desk, name_and_options: &str) -> Post {
        let credential = self.admin.ok(&format!("hub enrol {name_and_options}"));
        let [role, password] = ["role", "password"].map(|name| text(&credential[name]));
        desk.env.push(("IVCE_HUB_PASSWORD", password.clone()));
        Post { desk, role, password }
    }

    fn joined(&self, name_and_options: &str) -> Post {
        self.with_member(Desk::new(), name_and_options)
    }

    fn with_member(&self, desk: Desk, name_and_options: &str) -> Post {
        let post = self.enrol(desk, name_and_options);
        post.ok(&post.join("127.0.0.1"));
        post
    }
}

impl Post {
    fn join(&self, host: &str) -> String {
        format!("hub join postgres://{}@{host}/hub", self.role)
    }

    fn sql(&self, statement: &str) -> String {
        sql(&self.role, &self.password, statement)
    }
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_else(|| panic!("{value} is no text")).to_owned()
}

/// One field of each item.
fn each(list: &Value, pointer: &str) -> Vec<Value> {
    list.as_array().unwrap().iter().map(|item| item.pointer(pointer).cloned().unwrap_or_default()).collect()
}
