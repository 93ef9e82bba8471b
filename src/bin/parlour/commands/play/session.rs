//! The dialogue: one game after another, with a running score.

use std::fmt;
use std::io::{self, BufRead, IsTerminal, Read, Write};

use parlour::Turn;
use parlour::game::presentation::{printable, signed};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use serde::Serialize;

use super::record::Recorder;
use super::table::{Offer, Table};
use crate::computer::draw;
use crate::failure::Failure;

/// No move is spelled with more bytes than this.
const LONGEST_LINE: u64 = 4096;

#[derive(Serialize)]
pub struct Score {
    seat: usize,
    seed: u64,
    /// The games that were played to their end.
    games: usize,
    /// Each player's payoffs, summed.
    totals: Vec<f64>,
    #[serde(skip)]
    names: Vec<String>,
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let each = |(name, total): (&String, &f64)| format!("{name} {}", amount(*total));
        let totals: Vec<String> = self.names.iter().zip(&self.totals).map(each).collect();
        let plural = if self.games == 1 { "" } else { "s" };
        write!(f, "{} after {} game{plural}", totals.join(", "), self.games)
    }
}

fn amount(payoff: f64) -> String {
    let digits = signed(payoff, 6);
    match digits.trim_end_matches('0').trim_end_matches('.') {
        _ if digits.contains('e') => digits,
        "+0" | "-0" => "0".into(),
        short => short.into(),
    }
}

pub struct Session<'a> {
    table: &'a mut dyn Table,
    score: Score,
    /// Chance has a generator of its own, so the computer's choices do not change the dice.
    dice: ChaCha8Rng,
    choices: ChaCha8Rng,
    screen: Box<dyn Write>,
    was_asked: bool,
}

impl<'a> Session<'a> {
    /// With `is_json` the dialogue goes to standard error, which leaves standard output to the score.
    pub fn new(table: &'a mut dyn Table, seat: usize, seed: u64, is_json: bool) -> Self {
        let mut names = table.names();
        names[seat] = "You".into();
        let totals = vec![0.0; names.len()];
        let (dice, mut choices) =
            (ChaCha8Rng::seed_from_u64(seed), ChaCha8Rng::seed_from_u64(seed));
        choices.set_stream(1);
        let screen: Box<dyn Write> =
            if is_json { Box::new(io::stderr()) } else { Box::new(io::stdout()) };
        let score = Score { seat, seed, games: 0, totals, names };
        Self { table, score, dice, choices, screen, was_asked: false }
    }

    pub fn say(&mut self, text: &str) -> Result<(), Failure> {
        Ok(text.lines().try_for_each(|line| writeln!(self.screen, "{line}"))?)
    }

    /// Plays so many `games`, or until the person leaves.
    pub fn play(
        mut self,
        games: Option<usize>,
        mut recorder: Option<&mut Recorder<'_>>,
    ) -> Result<Score, Failure> {
        let (name, seed) = (self.table.names().swap_remove(self.score.seat), self.score.seed);
        self.say(&format!("You are {name}, and the seed is {seed}. Type a move, hint or quit."))?;
        while games != Some(self.score.games) {
            self.say(&format!("\nGame {}", self.score.games + 1))?;
            self.was_asked = false;
            if !self.play_one(recorder.take())? {
                break;
            }
            self.say(&format!("Score: {}", self.score))?;
            // If the person never has a turn, the games would otherwise follow each other forever.
            if !self.was_asked && games.is_none() {
                self.say("Press Enter for another game.")?;
                if self.listen()?.is_none() {
                    break;
                }
            }
        }
        Ok(self.score)
    }

    /// Returns whether the game came to its end.
    fn play_one(&mut self, mut recorder: Option<&mut Recorder<'_>>) -> Result<bool, Failure> {
        let seat = self.score.seat;
        self.table.restart();
        loop {
            let choice = match self.table.turn() {
                Turn::Over => break,
                Turn::Chance => draw(&self.table.chances(), &mut self.dice),
                Turn::Player(player) if player != seat => {
                    self.table.choose(player, &mut self.choices)?
                }
                Turn::Player(_) => match self.ask()? {
                    Some(choice) => choice,
                    None => return Ok(false),
                },
            };
            recorder.iter_mut().try_for_each(|recorder| recorder.note(choice))?;
            let told = self.table.take(choice, seat);
            self.say(&told)?;
        }
        self.say(&self.table.ending())?;
        let payoffs = self.table.payoffs();
        self.score.totals.iter_mut().zip(&payoffs).for_each(|(total, payoff)| *total += payoff);
        self.score.games += 1;
        self.say(&format!("You get {}.", amount(payoffs[seat])))?;
        Ok(true)
    }

    /// The person's choice; `None` if they leave.
    fn ask(&mut self) -> Result<Option<usize>, Failure> {
        let Offer { scene, labels, sentence, is_forced } = self.table.offer(self.score.seat);
        if is_forced {
            return Ok(Some(0));
        }
        let (count, is_numbered) = (labels.len(), sentence.is_none());
        let item = |(index, label)| format!("{:>4}  {label}\n", index + 1);
        let options = sentence.unwrap_or_else(|| labels.iter().enumerate().map(item).collect());
        self.was_asked = true;
        self.say(&format!("{scene}\n{options}"))?;
        while let Some(text) = self.listen()? {
            let number = text.parse().ok().filter(|n| is_numbered && (1..=count).contains(n));
            let named = || self.table.understand(&text);
            if let Some(choice) = number.map(|number| number - 1).or_else(named) {
                return Ok(Some(choice));
            }
            match text.to_lowercase().as_str() {
                "hint" | "h" | "?" => self.say(&self.table.hint(self.score.seat)?)?,
                "" | "help" => self.say(&options)?,
                _ => self.say(&format!("{text:?} is not a move you can make here.\n{options}"))?,
            }
        }
        Ok(None)
    }

    /// The next line; `None` at the end of the input, or for a wish to leave.
    fn listen(&mut self) -> Result<Option<String>, Failure> {
        write!(self.screen, "> ")?;
        self.screen.flush()?;
        let unreadable = |error| Failure::Other(format!("cannot read the input: {error}"));
        let (mut input, mut line) = (io::stdin().lock(), Vec::new());
        (&mut input).take(LONGEST_LINE).read_until(b'\n', &mut line).map_err(unreadable)?;
        if line.len() as u64 == LONGEST_LINE && !line.ends_with(b"\n") {
            input.skip_until(b'\n').map_err(unreadable)?;
        }
        let text = String::from_utf8_lossy(&line).replace('\u{feff}', "").trim().to_owned();
        // A terminal has shown the line itself.
        if !input.is_terminal() || line.is_empty() {
            writeln!(self.screen, "{}", printable(&text))?;
        }
        let leaves = line.is_empty() || ["quit", "q", "exit"].contains(&&*text.to_lowercase());
        Ok((!leaves).then_some(text))
    }
}
