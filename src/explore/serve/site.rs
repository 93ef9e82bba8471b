//! The games that are open, and the way to open another.

use std::sync::{Arc, Mutex, PoisonError};

use indexmap::IndexMap;
use serde_json::json;

use super::host::Host;
use super::offer::Offer;
use super::question::{Answer, Question, Refusal, Reply, Request};
use super::served::Served;

/// The most games that stay open. Each remembers up to some hundred MB of its advice.
const MOST_GAMES: usize = 12;

pub(super) type Opener = Box<dyn Fn(&str) -> Result<Served, String> + Send + Sync>;

pub(super) struct Site {
    /// The game that the server was started with.
    pub named: Option<Arc<Host>>,
    pub offers: Vec<Offer>,
    pub opener: Opener,
    /// By their words. The one that was asked about last comes last.
    pub chosen: Mutex<IndexMap<String, Arc<Host>>>,
}

impl Site {
    /// It returns when the answer is ready, however long that takes.
    pub fn answer(&self, body: &[u8]) -> Reply {
        let Request { game, question } = serde_json::from_slice(body)
            .map_err(|error| Refusal::Invalid(format!("this is no question: {error}")))?;
        if let Question::Offers = question {
            let figures = json!({ "offers": self.offers, "hasGame": self.named.is_some() });
            return Ok(Answer::Figures(figures));
        }
        self.host(game)?.answer(question)
    }

    fn host(&self, words: String) -> Result<Arc<Host>, Refusal> {
        if words.is_empty() {
            return self.named.clone().ok_or_else(|| Refusal::Invalid("choose a game".into()));
        }
        let chosen = || self.chosen.lock().unwrap_or_else(PoisonError::into_inner);
        let known = chosen().get(&words).cloned();
        let host = match known {
            Some(host) => host,
            None => Arc::new(Host::open((self.opener)(&words).map_err(Refusal::Invalid)?)?),
        };
        let mut chosen = chosen();
        let host = chosen.shift_remove(&words).unwrap_or(host);
        if chosen.len() >= MOST_GAMES {
            let spare = chosen.values().position(|host| !host.holds_solve());
            let full = "too many solved games are open; save them, and start the server again";
            chosen.shift_remove_index(spare.ok_or(Refusal::Busy(full))?);
        }
        chosen.insert(words, host.clone());
        Ok(host)
    }
}
