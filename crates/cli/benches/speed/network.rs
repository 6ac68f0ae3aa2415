//! A server that does nothing but agree, and a link with a round trip. Both are on loopback.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::{Shutdown, TcpListener, TcpStream},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc,
    },
    thread,
    time::{Duration, Instant},
};

const SUCCESS: &str = r#"<S:Envelope xmlns:S="http://schemas.xmlsoap.org/soap/envelope/"><S:Body><n:vinculaIVCeResponse xmlns:n="http://webservices.brasil-id.org.br/ivce/"><resultado>SUCESSO</resultado></n:vinculaIVCeResponse></S:Body></S:Envelope>"#;

/// Gives the address.
fn serve(handle: impl Fn(TcpStream) + Clone + Send + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let handle = handle.clone();
            stream.set_nodelay(true).unwrap();
            thread::spawn(move || handle(stream));
        }
    });
    address
}

pub fn agreeable_server() -> String {
    serve(|stream| {
        let reply =
            format!("HTTP/1.1 200 OK\r\ncontent-type: text/xml\r\ncontent-length: {}\r\n\r\n{SUCCESS}", SUCCESS.len());
        let (mut reader, mut line, mut length) = (BufReader::new(&stream), String::new(), 0);
        while reader.read_line(&mut line).is_ok_and(|read| read > 0) {
            if let Some(stated) = line.to_lowercase().strip_prefix("content-length:") {
                length = stated.trim().parse().unwrap();
            } else if line == "\r\n" {
                let _ = reader.read_exact(&mut vec![0; std::mem::take(&mut length)]);
                let _ = (&stream).write_all(reply.as_bytes());
            }
            line.clear();
        }
    })
}

/// Relays to `server` while the flag is set. Connecting costs one round trip, and so does each request.
pub fn slow_link(server: String, round_trip: Duration) -> (String, Arc<AtomicBool>) {
    let up = Arc::new(AtomicBool::new(true));
    let is_up = up.clone();
    let address = serve(move |near| {
        if !is_up.load(Ordering::Relaxed) {
            return;
        }
        thread::sleep(round_trip);
        let (far, (post, in_flight)) = (TcpStream::connect(&server).unwrap(), mpsc::channel::<(Instant, Vec<u8>)>());
        let (mut near, mut far) = (&near, &far);
        far.set_nodelay(true).unwrap();
        thread::scope(|scope| {
            scope.spawn(move || std::io::copy(&mut far, &mut near));
            scope.spawn(move || {
                for (due, bytes) in in_flight {
                    thread::sleep(due.saturating_duration_since(Instant::now()));
                    let _ = far.write_all(&bytes);
                }
                far.shutdown(Shutdown::Both)
            });
            let mut buffer = [0; 16 << 10];
            while let Ok(read @ 1..) = near.read(&mut buffer) {
                let _ = post.send((Instant::now() + round_trip, buffer[..read].to_vec()));
            }
            drop(post);
        });
    });
    (address, up)
}
