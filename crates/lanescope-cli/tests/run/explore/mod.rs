//! The explorer's server, through its socket. The browser tests do the rest.

mod jobs;
mod listings;
mod page;
mod safety;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command};

use serde_json::{Value, json};

use crate::Folder;

const STAGES: [&str; 6] = ["ast", "spirv", "glslang", "mlir", "ir", "agx"];

struct Explorer {
    process: Child,
    /// Such as `127.0.0.1:7411`.
    host: String,
}

impl Explorer {
    fn start(folder: &Folder, arguments: &str) -> Self {
        Self::watch(&mut folder.command(&format!("explore --no-open --port 0 {arguments}")))
    }

    fn watch(command: &mut Command) -> Self {
        let mut process = command.spawn().unwrap();
        let mut address = String::new();
        BufReader::new(process.stdout.take().unwrap()).read_line(&mut address).unwrap();
        let host = address.strip_prefix("http://").and_then(|rest| rest.strip_suffix("/\n"));
        Self { host: host.unwrap_or_else(|| panic!("`{address}` is no address")).to_owned(), process }
    }

    /// Sends a request, and does not wait for the answer.
    fn send(&self, start: &str, headers: &str, body: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        write!(stream, "{start} HTTP/1.1\r\n{headers}Connection: close\r\n\r\n{body}").unwrap();
        stream
    }

    fn post(&self, route: &str, body: &Value) -> TcpStream {
        let (host, body) = (&self.host, body.to_string());
        let headers = format!("Host: {host}\r\nContent-Type: application/json\r\nContent-Length: {}\r\n", body.len());
        self.send(&format!("POST /api/{route}"), &headers, &body)
    }

    fn get(&self, path: &str) -> Answer {
        Answer::read(self.send(&format!("GET {path}"), &format!("Host: {}\r\n", self.host), ""))
    }

    fn job(&self, job: &Value) -> Value {
        Answer::read(self.post("job", job)).json()
    }

    fn compile(&self, program: &Value) -> Value {
        self.job(&json!({ "job": "compile", "program": program, "wanted": { "stages": STAGES } }))
    }

    /// With the data that the form suggests.
    fn run(&self, program: &Value, launch: &Value) -> Value {
        let form = self.job(&json!({ "job": "form", "program": program, "launch": launch }));
        let mut launch = launch.clone();
        (launch["groups"], launch["local"]) = (form["groups"].clone(), form["local"].clone());
        for slot in list(&form["slots"]) {
            let data = &mut launch["data"][text(&slot["name"])];
            if data.is_null() {
                *data = slot["data"].clone();
            }
        }
        self.job(&json!({ "job": "run", "program": program, "launch": launch }))
    }

    fn examples(&self) -> Vec<Value> {
        list(&self.get("/api/start").json()["examples"]).to_vec()
    }
}

impl Drop for Explorer {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

struct Answer {
    status: u16,
    head: String,
    body: String,
}

impl Answer {
    fn read(mut stream: TcpStream) -> Self {
        let mut whole = String::new();
        stream.read_to_string(&mut whole).unwrap();
        let (head, body) = whole.split_once("\r\n\r\n").unwrap();
        Self { status: head[9..12].parse().unwrap(), head: head.to_owned(), body: body.to_owned() }
    }

    fn json(&self) -> Value {
        assert_eq!(self.status, 200, "{}", self.body);
        serde_json::from_str(&self.body).unwrap()
    }
}

fn program(name: &str, text: &str) -> Value {
    json!({ "tabs": [{ "name": name, "text": text }] })
}

#[track_caller]
fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is no text"))
}

#[track_caller]
fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("{value} is no list"))
}
