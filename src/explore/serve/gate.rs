//! Which requests come from the server's own page.

use std::net::IpAddr;

use hyper::header::{HOST, ORIGIN};
use hyper::http::request::Parts;
use hyper::http::uri::Authority;
use hyper::{HeaderMap, Method};

use crate::{Error, Result};

pub(super) struct Gate {
    pub port: u16,
    /// What every request must bring, if other machines can connect.
    pub token: Option<String>,
}

impl Gate {
    pub fn new_token() -> Result<String> {
        let draw = || getrandom::u64().map_err(|it| Error::unsupported(format!("no token: {it}")));
        Ok(format!("{:016x}{:016x}", draw()?, draw()?))
    }

    /// The query of an address that is let in.
    pub fn query(&self) -> String {
        self.token.as_ref().map(|token| format!("?token={token}")).unwrap_or_default()
    }

    /// Why the request is refused, if it is.
    pub fn objection(&self, request: &Parts) -> Option<&'static str> {
        let Some(host) = header(&request.headers, HOST).filter(|host| self.is_own(host)) else {
            return Some("this server answers only at the address that it printed");
        };
        // Browsers name the origin of every request but a plain GET.
        let needs_origin = request.method != Method::GET || request.headers.contains_key(ORIGIN);
        if needs_origin && header(&request.headers, ORIGIN) != Some(&format!("http://{host}")) {
            return Some("this server answers only its own page");
        }
        let mut pairs = request.uri.query().unwrap_or_default().split('&');
        let given = pairs.find_map(|pair| pair.strip_prefix("token=")).unwrap_or_default();
        let is_wrong = self.token.as_ref().is_some_and(|token| !is_same(token, given));
        is_wrong.then_some("open the whole address that the server printed, with its token")
    }

    /// Another site can point a name of its own at this machine, but not a number.
    fn is_own(&self, host: &str) -> bool {
        let Ok(authority) = host.parse::<Authority>() else { return false };
        let is_own_name = match authority.host().trim_matches(['[', ']']).parse::<IpAddr>() {
            Ok(number) => number.is_loopback() || self.token.is_some(),
            Err(_) => authority.host() == "localhost",
        };
        is_own_name && !host.contains('@') && authority.port_u16().unwrap_or(80) == self.port
    }
}

/// The value of a header that comes once.
fn header(headers: &HeaderMap, name: hyper::header::HeaderName) -> Option<&str> {
    let mut values = headers.get_all(name).iter();
    values.next().filter(|_| values.next().is_none())?.to_str().ok()
}

/// It takes as long wherever the two differ.
fn is_same(a: &str, b: &str) -> bool {
    a.len() == b.len() && a.bytes().zip(b.bytes()).fold(0, |all, (a, b)| all | (a ^ b)) == 0
}
