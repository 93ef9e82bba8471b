//! The server: one page, and one address that answers its questions.

use std::convert::Infallible;
use std::fmt;
use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use http_body_util::{BodyExt, Full, Limited};
use hyper::body::{Bytes, Incoming};
use hyper::header::{self, HeaderValue};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Request, Response, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::sync::Semaphore;
use tokio::time::timeout;

use super::gate::Gate;
use super::host::Host;
use super::offer::Offer;
use super::question::{Answer, Refusal};
use super::served::Served;
use super::site::{Opener, Site};
use crate::explore::report::bundle;
use crate::{Error, Result};

/// The most bytes in the head of a request, and in its body. A long match takes a few thousand.
const MOST_BYTES: usize = 32 << 10;
/// How long a client may take over the head of a request, and again over its body.
const LONGEST_REQUEST: Duration = Duration::from_secs(10);
/// How long a client waits for an answer.
const LONGEST_ANSWER: Duration = Duration::from_secs(120);
const MOST_CONNECTIONS: usize = 256;
/// The pause after a connection could not be taken, as when no file handle is left.
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);

const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; \
    img-src data:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/// Serves the live page, and answers no other.
pub struct Server {
    listener: TcpListener,
    /// Where the page is opened.
    place: SocketAddr,
    gate: Gate,
    named: Option<Served>,
    offers: Vec<Offer>,
    opener: Opener,
}

impl Server {
    /// Listens on 127.0.0.1. Port 0 takes a free one.
    pub fn local(port: u16) -> Result<Self> {
        Self::bind(SocketAddr::new(Ipv4Addr::LOCALHOST.into(), port), None)
    }

    /// Listens on `host`, which is 0.0.0.0 for all of this machine's addresses. It answers only
    /// those who know the token in its [`address`](Self::address).
    pub fn shared(host: IpAddr, port: u16) -> Result<Self> {
        Self::bind(SocketAddr::new(host, port), Some(Gate::new_token()?))
    }

    fn bind(wanted: SocketAddr, token: Option<String>) -> Result<Self> {
        let failed =
            |error| Error::option("address", format!("cannot listen on {wanted}: {error}"));
        let listener = TcpListener::bind(wanted).map_err(failed)?;
        listener.set_nonblocking(true).map_err(failed)?;
        let mut place = listener.local_addr().map_err(failed)?;
        if place.ip().is_unspecified() {
            place.set_ip(own_address());
        }
        Ok(Self {
            listener,
            place,
            gate: Gate { port: place.port(), token },
            named: None,
            offers: Vec::new(),
            opener: Box::new(|_| Err("this server has no other games".into())),
        })
    }

    /// The game that the page starts with.
    #[must_use]
    pub fn game(self, game: Served) -> Self {
        Self { named: Some(game), ..self }
    }

    /// Lets the page choose among `offers`. `open` gets words such as `leduc --players 3`, which
    /// whoever has the page can type, and returns the game or says what is wrong.
    #[must_use]
    pub fn offer(
        self,
        offers: Vec<Offer>,
        open: impl Fn(&str) -> Result<Served, String> + Send + Sync + 'static,
    ) -> Self {
        Self { offers, opener: Box::new(open), ..self }
    }

    /// What to open in a browser.
    pub fn address(&self) -> String {
        format!("http://{}/{}", self.place, self.gate.query())
    }

    /// Answers until the process ends. It returns only if it cannot start.
    pub fn run(self) -> Result<()> {
        let Self { listener, gate, named, offers, opener, .. } = self;
        let named = named.map(Host::open).transpose()?.map(Arc::new);
        let site = Site { named, offers, opener, chosen: Mutex::default() };
        let service = Arc::new(Service { gate, site, page: bundle::live().into() });
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let served = runtime.and_then(|runtime| runtime.block_on(listen(listener, service)));
        served.map_err(|error| Error::Threads { reason: error.to_string() })
    }
}

impl fmt::Debug for Server {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Server").field("place", &self.place).finish_non_exhaustive()
    }
}

/// The address at which a phone is likeliest to find this machine. Home networks mostly begin with
/// 192.168, and those of containers with 172.
fn own_address() -> IpAddr {
    let cards = if_addrs::get_if_addrs().unwrap_or_default();
    let numbers = cards.iter().filter_map(|card| match card.ip() {
        IpAddr::V4(number) if !number.is_loopback() && !number.is_link_local() => Some(number),
        _ => None,
    });
    let rank = |it: &Ipv4Addr| (!it.is_private(), it.octets()[0] != 192, it.octets()[0] == 172);
    numbers.min_by_key(rank).unwrap_or(Ipv4Addr::LOCALHOST).into()
}

async fn listen(listener: TcpListener, service: Arc<Service>) -> std::io::Result<()> {
    let listener = tokio::net::TcpListener::from_std(listener)?;
    let room = Arc::new(Semaphore::new(MOST_CONNECTIONS));
    while let Ok(permit) = room.clone().acquire_owned().await {
        let Ok((stream, _)) = listener.accept().await else {
            tokio::time::sleep(ACCEPT_PAUSE).await;
            continue;
        };
        let service = service.clone();
        let respond = service_fn(move |request| service.clone().respond(request));
        tokio::spawn(async move {
            let mut builder = http1::Builder::new();
            builder.timer(TokioTimer::new()).header_read_timeout(LONGEST_REQUEST);
            builder.max_buf_size(MOST_BYTES);
            // A connection that fails concerns only its own client.
            drop(builder.serve_connection(TokioIo::new(stream), respond).await);
            drop(permit);
        });
    }
    Ok(())
}

struct Service {
    gate: Gate,
    site: Site,
    page: Bytes,
}

/// A media type and a body, or a status and its cause.
type Outcome = Result<(&'static str, Bytes), (StatusCode, String)>;

impl Service {
    async fn respond(
        self: Arc<Self>,
        request: Request<Incoming>,
    ) -> Result<Response<Full<Bytes>>, Infallible> {
        let (status, (kind, body)) = match self.route(request).await {
            Ok(content) => (StatusCode::OK, content),
            Err((status, cause)) => (status, ("text/plain; charset=utf-8", cause.into())),
        };
        let mut response = Response::new(Full::new(body));
        *response.status_mut() = status;
        let headers = [
            (header::CONTENT_TYPE, kind),
            (header::CONTENT_SECURITY_POLICY, POLICY),
            (header::CACHE_CONTROL, "no-store"),
            (header::REFERRER_POLICY, "same-origin"),
            (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        ];
        response.headers_mut().extend(headers.map(|(key, it)| (key, HeaderValue::from_static(it))));
        Ok(response)
    }

    async fn route(self: Arc<Self>, request: Request<Incoming>) -> Outcome {
        let (head, body) = request.into_parts();
        if let Some(objection) = self.gate.objection(&head) {
            return Err((StatusCode::FORBIDDEN, objection.into()));
        }
        match (head.method, head.uri.path()) {
            (Method::GET, "/") => Ok(("text/html; charset=utf-8", self.page.clone())),
            (Method::POST, "/ask") => self.answer(body).await,
            _ => Err((StatusCode::NOT_FOUND, "there is only the page at /".into())),
        }
    }

    async fn answer(self: Arc<Self>, body: Incoming) -> Outcome {
        let body = match timeout(LONGEST_REQUEST, Limited::new(body, MOST_BYTES).collect()).await {
            Ok(Ok(body)) => body.to_bytes(),
            Ok(Err(error)) => return Err((StatusCode::PAYLOAD_TOO_LARGE, error.to_string())),
            Err(_) => return Err((StatusCode::REQUEST_TIMEOUT, "the request is too slow".into())),
        };
        let work = tokio::task::spawn_blocking(move || self.site.answer(&body));
        let Ok(ended) = timeout(LONGEST_ANSWER, work).await else {
            return Err((StatusCode::SERVICE_UNAVAILABLE, "the answer takes too long".into()));
        };
        match ended.unwrap_or(Err(Refusal::Failed)) {
            Ok(Answer::Figures(figures)) => Ok(("application/json", figures.to_string().into())),
            Ok(Answer::File(bytes)) => Ok(("application/octet-stream", bytes.into())),
            Err(Refusal::Invalid(cause)) => Err((StatusCode::BAD_REQUEST, cause)),
            Err(Refusal::Busy(cause)) => Err((StatusCode::SERVICE_UNAVAILABLE, cause.into())),
            Err(Refusal::Failed) => {
                Err((StatusCode::INTERNAL_SERVER_ERROR, "the game could not be opened".into()))
            }
        }
    }
}
