//! The dialogue: one game after another, with a running score.

use std::fmt;
use std::io::{self, BufRead, IsTerminal, Read, Write};

use parlour::{Game, Turn};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use serde::Serialize;

use super::computer::{Computer, Prompt, draw};
use super::hosts::Host;
use crate::output::{Failure, printable};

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
    let rounded = (payoff * 1e6).round() / 1e6;
    if rounded == 0.0 { "0".into() } else { format!("{rounded:+}") }
}

pub struct Session<'a, G, H, C> {
    game: &'a G,
    host: &'a H,
    computer: &'a C,
    score: Score,
    /// Chance's, apart from the computer's, so that the same dice come whatever is played.
    dice: ChaCha8Rng,
    choices: ChaCha8Rng,
    screen: Box<dyn Write>,
    was_asked: bool,
}

impl<'a, G: Game, H: Host<G>, C: Computer<G>> Session<'a, G, H, C> {
    /// With `is_json` the dialogue goes to standard error, which leaves standard output to the score.
    pub fn new(
        game: &'a G,
        host: &'a H,
        computer: &'a C,
        seat: usize,
        seed: u64,
        is_json: bool,
    ) -> Self {
        let name = |player| if player == seat { "You".into() } else { host.name(player) };
        let (totals, names) = (vec![0.0; game.players()], (0..game.players()).map(name).collect());
        let (dice, mut choices) =
            (ChaCha8Rng::seed_from_u64(seed), ChaCha8Rng::seed_from_u64(seed));
        choices.set_stream(1);
        let screen: Box<dyn Write> =
            if is_json { Box::new(io::stderr()) } else { Box::new(io::stdout()) };
        let score = Score { seat, seed, games: 0, totals, names };
        Self { game, host, computer, score, dice, choices, screen, was_asked: false }
    }

    pub fn say(&mut self, text: &str) -> Result<(), Failure> {
        Ok(text.lines().try_for_each(|line| writeln!(self.screen, "{line}"))?)
    }

    /// Plays so many `games`, or until the person leaves.
    pub fn play(mut self, games: Option<usize>) -> Result<Score, Failure> {
        let (name, seed) = (self.host.name(self.score.seat), self.score.seed);
        self.say(&format!("You are {name}, and the seed is {seed}. Type a move, hint or quit."))?;
        while games != Some(self.score.games) {
            self.say(&format!("\nGame {}", self.score.games + 1))?;
            self.was_asked = false;
            if !self.play_one()? {
                break;
            }
            self.say(&format!("Score: {}", self.score))?;
            // Games in which the person never has a turn would otherwise run by without end.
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
    fn play_one(&mut self) -> Result<bool, Failure> {
        let (game, seat) = (self.game, self.score.seat);
        let (mut state, mut history) = (game.start(), Vec::new());
        loop {
            let choice = match game.turn(&state) {
                Turn::Over => break,
                Turn::Chance => {
                    let chances: Vec<f64> =
                        game.chances(&state).iter().map(|c| c.to_f64()).collect();
                    draw(&chances, &mut self.dice)
                }
                Turn::Player(player) => {
                    let (view, actions) = (game.view(&state), game.actions(&state));
                    let prompt = Prompt { player, view, actions };
                    if player != seat {
                        self.computer.choose(&prompt, &mut self.choices)?
                    } else if let Some(choice) = self.ask(&prompt)? {
                        choice
                    } else {
                        return Ok(false);
                    }
                }
            };
            let action = game.actions(&state).swap_remove(choice);
            self.say(&self.host.tell(&state, &action, seat))?;
            state = game.next(&state, &action);
            history.push(action);
        }
        self.say(&self.host.ending(&state, &history))?;
        for (player, total) in self.score.totals.iter_mut().enumerate() {
            *total += game.payoff(&state, player).to_f64();
        }
        self.score.games += 1;
        self.say(&format!("You get {}.", amount(game.payoff(&state, seat).to_f64())))?;
        Ok(true)
    }

    /// The person's choice; `None` if they leave.
    fn ask(&mut self, prompt: &Prompt<G>) -> Result<Option<usize>, Failure> {
        let (count, options) = (prompt.actions.len(), self.host.options(&prompt.actions));
        if count == 1 && H::SKIPS_FORCED_MOVES {
            return Ok(Some(0));
        }
        let is_numbered = options.is_none();
        let options = options.unwrap_or_else(|| {
            let item = |(index, action): (usize, &G::Action)| {
                format!("{:>4}  {}\n", index + 1, printable(&self.game.action_label(action)))
            };
            prompt.actions.iter().enumerate().map(item).collect()
        });
        self.was_asked = true;
        self.say(&format!("{}\n{options}", self.host.scene(&prompt.view)))?;
        while let Some(text) = self.listen()? {
            let number = text.parse().ok().filter(|n| is_numbered && (1..=count).contains(n));
            let named = || self.computer.understand(&text, &prompt.actions);
            if let Some(choice) = number.map(|number| number - 1).or_else(named) {
                return Ok(Some(choice));
            }
            match text.to_lowercase().as_str() {
                "hint" | "h" | "?" => self.say(&self.computer.hint(prompt)?)?,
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
