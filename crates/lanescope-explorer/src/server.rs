//! The routes.

use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;

use axum::Router;
use axum::body::{Body, Bytes, to_bytes};
use axum::extract::State as Shared;
use axum::http::{HeaderMap, StatusCode, Uri, header};
use axum::middleware::from_fn_with_state;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use lanescope::Diagnostic;
use lanescope_source::io_cause;
use serde_json::{Value, json};

use crate::files::Permit;
use crate::jobs::failure;
use crate::state::{Flags, Program};
use crate::worker::Workers;
use crate::{assets, glossary, guard, limits};

/// A share link has the port in it, so everyone's is the same where it can be.
pub const DEFAULT_PORT: u16 = 7411;

pub struct Server {
    listener: TcpListener,
    context: Context,
}

struct Context {
    port: u16,
    flags: Flags,
    permit: Permit,
    workers: Workers,
}

impl Server {
    /// Refuses files that cannot be read. With no port it takes the default, or any other if that is busy.
    ///
    /// The program must call [`work`](crate::work) when it is started with [`WORKER_ARGUMENT`](crate::WORKER_ARGUMENT).
    pub fn bind(files: Vec<String>, flags: Flags, port: Option<u16>) -> Result<Self, Diagnostic> {
        let permit = Permit::new(files, &flags.include);
        let tabs: Vec<_> = permit.named.iter().map(|name| permit.open_tab(name)).collect::<Result<_, _>>()?;
        if !tabs.is_empty() {
            Program { tabs, ..Program::default() }.check()?;
        }
        let listen = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let listener = match port {
            None => listen(DEFAULT_PORT).or_else(|_| listen(0)),
            Some(port) => listen(port),
        };
        let bound = listener.and_then(|listener| Ok((listener.local_addr()?.port(), listener)));
        let (port, listener) = bound.map_err(|error| unavailable(port.unwrap_or(0), &error))?;
        let workers = Workers::new(&permit).map_err(|error| Diagnostic::error(io_cause(&error)))?;
        Ok(Self { listener, context: Context { port, flags, permit, workers } })
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/", self.context.port)
    }

    /// Returns only if it fails.
    pub fn serve(self) -> Result<(), Diagnostic> {
        let port = self.context.port;
        let routes = Router::new()
            .route("/api/start", get(start))
            .route("/api/glossary", get(async || json(glossary::all().to_string())))
            .route("/api/stamps", post(stamps))
            .route("/api/job", post(job))
            .fallback(get(asset))
            .with_state(Arc::new(self.context))
            .layer(from_fn_with_state(port, guard::guard));
        let serve = async {
            self.listener.set_nonblocking(true)?;
            // A small answer must not wait for the acknowledgement of its header.
            let listener =
                axum::serve::ListenerExt::tap_io(tokio::net::TcpListener::from_std(self.listener)?, |stream| {
                    let _ = stream.set_nodelay(true);
                });
            axum::serve(listener, routes).await
        };
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        runtime.and_then(|runtime| runtime.block_on(serve)).map_err(|error| unavailable(port, &error))
    }
}

fn unavailable(port: u16, error: &io::Error) -> Diagnostic {
    let cause =
        if error.kind() == ErrorKind::AddrInUse { "another program is using it".to_owned() } else { io_cause(error) };
    Diagnostic::error(format!("cannot listen on port {port}: {cause}"))
        .with_note("give another with --port, or leave that out to get a free one")
}

fn json(body: impl Into<Body>) -> Response {
    ([(header::CONTENT_TYPE, "application/json")], body.into()).into_response()
}

/// What the page starts from. A file that has gone since the start is left out.
async fn start(Shared(context): Shared<Arc<Context>>) -> Response {
    let Context { permit, flags, .. } = &*context;
    let file = |name: &String| Some(json!({ "stamp": permit.stamp(name), "tab": permit.open_tab(name).ok()? }));
    let files: Vec<_> = permit.named.iter().filter_map(file).collect();
    let limits = json!({ "sourceBytes": limits::SOURCE_BYTES });
    json(json!({ "files": files, "flags": flags, "examples": assets::examples(), "limits": limits }).to_string())
}

/// The page asks this twice a second, which also tells it when the server has gone.
async fn stamps(Shared(context): Shared<Arc<Context>>, headers: HeaderMap, body: Body) -> Result<Response, Response> {
    const MOST_BYTES: usize = 1 << 20;
    let names: Vec<String> = serde_json::from_slice(&read(&headers, body, MOST_BYTES).await?)
        .map_err(|error| (StatusCode::BAD_REQUEST, error.to_string()).into_response())?;
    Ok(json(names.iter().map(|name| context.permit.stamp(name)).collect::<Value>().to_string()))
}

async fn job(Shared(context): Shared<Arc<Context>>, headers: HeaderMap, body: Body) -> Result<Response, Response> {
    let request = read(&headers, body, limits::REQUEST_BYTES).await?;
    Ok(json(context.workers.answer(&request).await.unwrap_or_else(|error| failure(&error))))
}

async fn read(headers: &HeaderMap, body: Body, most: usize) -> Result<Bytes, Response> {
    let refusal =
        || (StatusCode::PAYLOAD_TOO_LARGE, format!("a request may have {} MiB\n", most >> 20)).into_response();
    let stated = headers.get(header::CONTENT_LENGTH).and_then(|length| length.to_str().ok()?.parse::<u64>().ok());
    if stated.is_some_and(|length| length > most as u64) {
        return Err(refusal());
    }
    to_bytes(body, most).await.map_err(|_| refusal())
}

async fn asset(uri: Uri) -> Response {
    match assets::find(uri.path()) {
        Some((media_type, text)) => ([(header::CONTENT_TYPE, media_type)], text).into_response(),
        None => (StatusCode::NOT_FOUND, "there is no such page\n").into_response(),
    }
}
