//! A server on loopback that answers as a test says, and keeps what it was sent.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    sync::{Arc, Mutex},
    thread,
};

use super::{Desk, company};

pub const SOAP: &str = "http://schemas.xmlsoap.org/soap/envelope/";

#[derive(Clone)]
pub struct Asked {
    pub path: String,
    /// Empty for a GET.
    pub body: String,
}

impl Asked {
    pub fn is_probe(&self) -> bool {
        self.body.is_empty()
    }

    pub fn is_read(&self) -> bool {
        self.body.contains(":recupera")
    }

    pub fn is_change(&self) -> bool {
        !self.is_probe() && !self.is_read()
    }
}

#[derive(Clone)]
pub struct Answer {
    /// Zero drops the connection.
    pub status: u16,
    pub headers: Vec<String>,
    pub body: Vec<u8>,
}

impl Answer {
    pub fn new(status: u16, body: impl Into<Vec<u8>>) -> Self {
        Self { status, headers: Vec::new(), body: body.into() }
    }

    pub fn page(status: u16) -> Self {
        Self::new(status, "<html>Nada aqui</html>")
    }

    pub fn fault(code: &str, words: &str) -> Self {
        Self::new(
            500,
            envelope(&format!("<e:Fault><faultcode>x:{code}</faultcode><faultstring>{words}</faultstring></e:Fault>")),
        )
    }

    /// What a back office under the shipped contract says to a probe, a read or a binding.
    pub fn usual(asked: &Asked) -> Self {
        let (name, result) = if asked.is_read() {
            ("recuperaStatusInicializacao", "TOKEN_DESCONHECIDO")
        } else {
            ("vinculaIVCe", "SUCESSO")
        };
        let namespace = "http://webservices.brasil-id.org.br/ivce/";
        Self::new(
            200,
            envelope(&format!(
                r#"<i:{name}Response xmlns:i="{namespace}"><resultado>{result}</resultado></i:{name}Response>"#
            )),
        )
    }

    pub fn with(mut self, header: &str) -> Self {
        self.headers.push(header.to_owned());
        self
    }
}

pub fn envelope(content: &str) -> String {
    format!(r#"<e:Envelope xmlns:e="{SOAP}"><e:Body>{content}</e:Body></e:Envelope>"#)
}

type Script = Arc<dyn Fn(&Asked) -> Answer + Send + Sync>;

#[derive(Clone)]
pub struct Scripted {
    pub url: String,
    script: Arc<Mutex<Script>>,
    asked: Arc<Mutex<Vec<Asked>>>,
}

impl Scripted {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/", listener.local_addr().unwrap());
        let server = Self { url, script: Arc::new(Mutex::new(Arc::new(Answer::usual))), asked: Arc::default() };
        let own = server.clone();
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let own = own.clone();
                thread::spawn(move || own.serve(&stream));
            }
        });
        server
    }

    /// A station in Produção that sends here, with this many bindings queued.
    pub fn with_station(bindings: u64) -> (Self, Desk) {
        let (server, desk) = (Self::start(), Desk::new());
        desk.in_production(&server.url);
        desk.use_key(&company());
        (1..=bindings).for_each(|number| _ = desk.queue_binding(number));
        (server, desk)
    }

    pub fn answers(&self, script: impl Fn(&Asked) -> Answer + Send + Sync + 'static) {
        *self.script.lock().unwrap() = Arc::new(script);
    }

    /// The requests that `is_wanted` get this answer, and the others the usual one.
    pub fn answers_to(&self, is_wanted: fn(&Asked) -> bool, answer: Answer) {
        self.answers(move |asked| if is_wanted(asked) { answer.clone() } else { Answer::usual(asked) });
    }

    pub fn asked(&self) -> Vec<Asked> {
        self.asked.lock().unwrap().clone()
    }

    pub fn count(&self, is_counted: fn(&Asked) -> bool) -> usize {
        self.asked().iter().filter(|asked| is_counted(asked)).count()
    }

    fn serve(&self, mut stream: &TcpStream) -> Option<()> {
        let mut reader = BufReader::new(stream);
        let head: Vec<_> = (&mut reader).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
        let length = head.iter().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
        let mut asked = Asked { path: head.first()?.split(' ').nth(1)?.to_owned(), body: String::new() };
        reader.take(length.unwrap_or(0)).read_to_string(&mut asked.body).ok()?;
        self.asked.lock().unwrap().push(asked.clone());
        let script = self.script.lock().unwrap().clone();
        let Answer { status, headers, body } = Some(script(&asked)).filter(|answer| answer.status != 0)?;
        let headers: String = headers.iter().map(|header| format!("{header}\r\n")).collect();
        let head =
            format!("HTTP/1.1 {status} -\r\nConnection: close\r\n{headers}Content-Length: {}\r\n\r\n", body.len());
        stream.write_all(&[head.as_bytes(), &body].concat()).ok()
    }
}
