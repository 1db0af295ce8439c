//! A tracker on loopback, with faults to order.

use std::collections::{HashMap, VecDeque};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard};

use jiff::Timestamp;
use reqwest::Url;
use serde_json::Value;

use crate::apis::{self, Flavour};

#[derive(Clone)]
pub struct Issue {
    pub number: u64,
    pub title: String,
    pub labels: Vec<String>,
    pub comments: Vec<String>,
    pub updated: Timestamp,
    pub duplicate_of: Option<u64>,
    pub is_confidential: bool,
}

impl Issue {
    pub fn is_fixed(&self) -> bool {
        self.number == 5
    }

    pub fn is_open(&self) -> bool {
        !self.is_fixed() && self.duplicate_of.is_none()
    }

    pub fn version(&self) -> Option<&str> {
        self.is_fixed().then_some("2.4")
    }

    pub fn closed(&self) -> Option<Timestamp> {
        (!self.is_open()).then(|| apis::created(100))
    }
}

#[derive(Clone)]
pub struct Request {
    pub url: Url,
    pub headers: HashMap<String, String>,
    pub json: Value,
}

impl Request {
    /// Whether its address or its body has this text.
    pub fn mentions(&self, text: &str) -> bool {
        self.url.as_str().contains(text) || self.json.to_string().contains(text)
    }

    pub fn parameter(&self, name: &str) -> Option<String> {
        self.url.query_pairs().find(|pair| pair.0 == name).map(|pair| pair.1.into_owned())
    }
}

#[derive(Clone)]
pub struct Response {
    pub status: u16,
    pub headers: Vec<(&'static str, String)>,
    pub body: String,
}

impl Response {
    pub fn new(status: u16, json: Value) -> Self {
        Self { status, headers: Vec::new(), body: json.to_string() }
    }

    pub fn with(mut self, name: &'static str, value: impl ToString) -> Self {
        self.headers.push((name, value.to_string()));
        self
    }
}

#[derive(Clone)]
pub enum Fault {
    Answer(Response),
    HangUp,
    /// The right answer, of which only half is sent.
    HalfAnAnswer,
}

/// Changes the JSON of a right answer, or the tracker just after it.
pub type Tamper = Box<dyn FnMut(&Request, &mut Value, &mut Vec<Issue>) + Send>;

pub struct State {
    pub flavour: Flavour,
    pub now: Timestamp,
    pub issues: Vec<Issue>,
    pub is_private: bool,
    /// The most that a page holds, whatever is asked for.
    pub page_limit: usize,
    /// What becomes of the next requests.
    pub faults: VecDeque<Option<Fault>>,
    pub tamper: Option<Tamper>,
    pub requests: Vec<Request>,
}

pub struct Server {
    pub origin: String,
    state: Arc<Mutex<State>>,
}

impl Server {
    /// Of its issues the second duplicates the first, and the third is confidential. The fourth has
    /// more comments than fit a page, and the fifth was fixed in 2.4.
    pub fn start(flavour: Flavour, count: u64) -> Self {
        let issue = |number| Issue {
            number,
            title: format!("Fault {number}"),
            labels: vec!["editor".to_owned()],
            comments: if number == 4 {
                (1..=7).map(|it| format!("Me too {it}")).collect()
            } else {
                Vec::new()
            },
            updated: apis::created(number),
            duplicate_of: (number == 2).then_some(1),
            is_confidential: number == 3,
        };
        let state = Arc::new(Mutex::new(State {
            flavour,
            now: "2025-01-01T00:00:00Z".parse().unwrap(),
            issues: (1..=count).map(issue).collect(),
            is_private: false,
            page_limit: 3,
            faults: VecDeque::new(),
            tamper: None,
            requests: Vec::new(),
        }));
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let (origin, shared) = (format!("http://{}", listener.local_addr().unwrap()), state.clone());
        std::thread::spawn(move || {
            listener.incoming().for_each(|stream| answer(stream.unwrap(), &mut shared.lock().unwrap()))
        });
        Self { origin, state }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }
}

fn answer(mut stream: TcpStream, state: &mut State) {
    let request = read(&stream);
    state.requests.push(request.clone());
    let (Response { status, headers, mut body }, share) = match state.faults.pop_front().flatten() {
        Some(Fault::HangUp) => return,
        Some(Fault::Answer(response)) => (response, 1),
        Some(Fault::HalfAnAnswer) => (apis::respond(state, &request), 2),
        None => (apis::respond(state, &request), 1),
    };
    if let (Some(tamper), Ok(mut json)) = (&mut state.tamper, serde_json::from_str(&body)) {
        tamper(&request, &mut json, &mut state.issues);
        body = json.to_string();
    }
    let headers: String = headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
    let (date, length) = (state.now.strftime("%a, %d %b %Y %T GMT"), body.len());
    let head = format!(
        "HTTP/1.1 {status} X\r\nconnection: close\r\ndate: {date}\r\ncontent-length: {length}\r\n{headers}\r\n"
    );
    stream.write_all(&[head.as_bytes(), &body.as_bytes()[..length / share]].concat()).unwrap();
}

fn read(stream: &TcpStream) -> Request {
    let mut reader = BufReader::new(stream);
    let head: Vec<String> =
        reader.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
    let header =
        |line: &String| line.split_once(": ").map(|(name, value)| (name.to_lowercase(), value.to_owned()));
    let headers: HashMap<String, String> = head[1..].iter().filter_map(header).collect();
    let mut body = vec![0; headers.get("content-length").map_or(0, |it| it.parse().unwrap())];
    reader.read_exact(&mut body).unwrap();
    let url =
        Url::parse(&format!("http://{}{}", headers["host"], head[0].split(' ').nth(1).unwrap())).unwrap();
    Request { url, headers, json: serde_json::from_slice(&body).unwrap_or_default() }
}
