//! A game against the computer. It is played again from its seed and its moves for each question.

use std::time::{Duration, Instant};

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

use super::question::Played;
use super::searcher::Searcher;
use super::table::{Position, Table, legal};
use crate::game::walk::pick;
use crate::{Error, Result, Turn};

/// The computer makes moves that the person cannot see for so long before it answers.
const LONGEST_SILENCE: Duration = Duration::from_millis(500);

/// Each use of the seed has a stream of its own, so that no move changes the dice.
const DICE: u64 = 0;
const MASKS: u64 = 1;
const FIRST_CHOICE: u64 = 2;

/// Is shown each of the person's decisions in the round, before it is made.
type Witness<'w> = &'w mut dyn FnMut(&dyn Position, usize) -> Result<()>;

pub(super) struct Replay<'a, 'g> {
    played: &'a Played,
    searcher: Option<&'a Searcher<'g>>,
    position: Box<dyn Position + 'a>,
    dice: ChaCha8Rng,
    /// A number from here is added to each of the computer's moves, or the address would show what
    /// it has picked in secret.
    masks: ChaCha8Rng,
    moves: Vec<usize>,
    /// Every action, those of chance and the forced ones included.
    path: Vec<usize>,
    rounds_ended: usize,
    /// What the person has seen of the round.
    log: Vec<String>,
}

impl<'a, 'g> Replay<'a, 'g> {
    pub fn new(
        table: &'a dyn Table,
        searcher: Option<&'a Searcher<'g>>,
        played: &'a Played,
        witness: Witness,
    ) -> Result<Self> {
        if played.seat >= table.names().len() {
            return Err(Error::option("seat", format!("this game has no player {}", played.seat)));
        }
        let mut replay = Self {
            played,
            searcher,
            position: table.start(),
            dice: random(played.seed, DICE),
            masks: random(played.seed, MASKS),
            moves: Vec::new(),
            path: Vec::new(),
            rounds_ended: 0,
            log: Vec::new(),
        };
        replay.settle();
        for (earlier, &written) in played.moves.iter().enumerate() {
            let count = if replay.is_over() { 0 } else { replay.position.count() };
            let mut action = legal(written, count, earlier)?;
            if !replay.is_own_turn() {
                action = (action + count - replay.masks.random_range(0..count)) % count;
            } else if replay.rounds_ended == played.round && count > 1 {
                witness(&*replay.position, action)?;
            }
            replay.make(action, written);
        }
        if replay.rounds_ended < played.round {
            return Err(Error::option("address", "the moves end before that round"));
        }
        Ok(replay)
    }

    /// Whether the round, or the whole game, has come to its end.
    fn is_over(&self) -> bool {
        self.rounds_ended > self.played.round || self.position.turn() == Turn::Over
    }

    fn is_own_turn(&self) -> bool {
        !self.is_over() && self.position.turn() == Turn::Player(self.played.seat)
    }

    fn make(&mut self, action: usize, written: usize) {
        self.moves.push(written);
        self.take(action);
        self.settle();
    }

    /// Takes the actions that nobody is asked about.
    fn settle(&mut self) {
        while !self.is_over() {
            let action = match self.position.turn() {
                Turn::Chance => pick(self.position.chances().into_iter(), self.dice.random()),
                _ if self.position.is_forced() => 0,
                _ => return,
            };
            self.take(action);
        }
    }

    fn take(&mut self, action: usize) {
        if self.rounds_ended == self.played.round {
            let told = self.position.tell(action, self.played.seat);
            // Where moves are taken without asking, the game tells all that matter.
            if told.is_empty() && self.is_own_turn() && self.searcher.is_none() {
                self.log.push(format!("You: {}", self.position.labels()[action]));
            }
            self.log.extend(told.lines().filter(|line| !line.is_empty()).map(String::from));
        }
        self.position.take(action);
        self.path.push(action);
        self.rounds_ended += usize::from(self.position.has_ended_round());
    }

    /// Lets the computer move until there is something to tell, or it is the person's turn.
    pub fn advance(mut self) -> Result<Self> {
        let (started, told) = (Instant::now(), self.log.len());
        while !self.is_over() && !self.is_own_turn() {
            let mut random = random(self.played.seed, FIRST_CHOICE + self.path.len() as u64);
            let action = match self.searcher {
                Some(searcher) => searcher.choose(&self.path, random.random())?.0,
                None => pick(self.position.mix()?.into_iter(), random.random()),
            };
            let count = self.position.count();
            let written = (action + self.masks.random_range(0..count)) % count;
            self.make(action, written);
            if self.log.len() > told || started.elapsed() > LONGEST_SILENCE {
                break;
            }
        }
        Ok(self)
    }

    /// What the person sees. It holds nothing that the rules hide from them.
    pub fn sight(&self) -> Value {
        let (position, is_own) = (&self.position, self.is_own_turn());
        let has_ended = position.turn() == Turn::Over;
        json!({
            "moves": self.moves,
            "log": self.log,
            "mover": match position.turn() {
                Turn::Player(player) if !self.is_over() => Some(player),
                _ => None,
            },
            "actions": if is_own { position.labels() } else { Vec::new() },
            "scene": is_own.then(|| position.scene()),
            "picture": match self.is_over() {
                true => position.last_picture(),
                false => position.picture(Some(self.played.seat)),
            },
            "ending": has_ended.then(|| position.ending()),
            "payoffs": has_ended.then(|| position.payoffs()),
        })
    }

    pub fn judge(&self, seconds: u8) -> Result<Value> {
        let searcher = self.searcher.ok_or_else(|| Error::unsupported("this game is not searched"));
        searcher?.review(&self.path, seconds)
    }

    pub fn hint(&self) -> Result<Value> {
        match self.searcher {
            _ if !self.is_own_turn() => Err(Error::option("address", "it is not your turn")),
            Some(searcher) => Ok(json!(searcher.hint(&self.path)?)),
            None => Ok(json!(self.position.hint()?)),
        }
    }
}

/// The advice at each of the person's decisions in the round, with the action that they took.
pub(super) fn review(table: &dyn Table, played: &Played) -> Result<Value> {
    let mut decisions = Vec::new();
    Replay::new(table, None, played, &mut |position, taken| {
        let (scene, hint) = (position.scene(), position.hint()?);
        decisions.push(json!({ "scene": scene, "hint": hint, "taken": taken }));
        Ok(())
    })?;
    Ok(json!({ "decisions": decisions }))
}

fn random(seed: u64, stream: u64) -> ChaCha8Rng {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    random.set_stream(stream);
    random
}
