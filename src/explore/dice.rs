//! What advice needs to know of Liar's Dice: how people write it, and the odds of a bid.

use super::StandingBid;
use super::lines::{Allowance, Bidding, Point, look_up};
use crate::game::{Place, PublicGame};
use crate::games::liars_dice::{Action, Bid, Dice, LiarsDice, State, View};
use crate::tree::normalise;
use crate::{Error, Game, Profile, Result, Turn};

/// What a history has made known to all.
pub(super) struct Known {
    /// The number of each player's hidden dice.
    pub hidden: Vec<usize>,
    pub open: Vec<u8>,
    pub standing: Option<Bid>,
    pub mover: usize,
}

impl Known {
    pub fn after(game: &LiarsDice, history: &[Action]) -> Self {
        let mut known =
            Self { hidden: game.dice().to_vec(), open: Vec::new(), standing: None, mover: 0 };
        for action in history {
            match action {
                Action::Bid(bid) => {
                    (known.standing, known.mover) = (Some(*bid), (known.mover + 1) % game.players())
                }
                Action::LayOpen(dice) => {
                    known.hidden[known.mover] -= dice.len();
                    known.open.extend(dice.faces());
                }
                _ => {}
            }
        }
        known
    }

    /// The open dice together with `hand`.
    pub fn seen_with(&self, game: &LiarsDice, hand: &Dice) -> Dice {
        let faces: Vec<u8> = self.open.iter().copied().chain(hand.faces()).collect();
        game.dice_showing(&faces).unwrap_or(*hand)
    }

    /// The chance of each number of `player`'s hidden dice that count as `face`.
    pub fn counts(&self, game: &LiarsDice, point: &Point, player: usize, face: u8) -> Vec<f64> {
        let mut counts = vec![0.0; self.hidden[player] + 1];
        let belief = point.ranges[player].belief.iter();
        for ((hand, _), chance) in game.rolls(self.hidden[player]).zip(belief) {
            counts[usize::from(game.matching(&hand, face))] += chance;
        }
        counts
    }

    /// For each number, the chance that all but the mover hide at least so many of `face`.
    pub fn others_hold(&self, game: &LiarsDice, point: &Point, face: u8) -> Vec<f64> {
        let mut total = vec![1.0];
        for other in (0..game.players()).filter(|&other| other != self.mover) {
            let counts = self.counts(game, point, other, face);
            let mut sums = vec![0.0; total.len() + counts.len() - 1];
            for (count, chance) in counts.iter().enumerate() {
                sums[count..].iter_mut().zip(&total).for_each(|(sum, p)| *sum += chance * p);
            }
            total = sums;
        }
        (1..total.len()).rev().for_each(|count| total[count - 1] += total[count]);
        total
    }
}

/// The chance of `bid` for one who has `seen` these dice, from [`Known::others_hold`].
pub(super) fn chance_of(game: &LiarsDice, bid: Bid, seen: &Dice, others_hold: &[f64]) -> f64 {
    match bid.quantity().saturating_sub(game.matching(seen, bid.face())) {
        0 => 1.0,
        missing => others_hold.get(usize::from(missing)).map_or(0.0, |chance| chance.min(1.0)),
    }
}

impl Bidding for LiarsDice {
    const DEFAULT_PLAY: &'static str = "the next bid is called";

    /// A table on the flat tree may depend on hands that a reroll has replaced. Those no longer
    /// bear on the payoffs, so its mixes are averaged over them.
    fn mix_at(
        &self,
        profile: &Profile<Self>,
        player: usize,
        place: &Place,
        allowance: &Allowance,
    ) -> Result<Option<Vec<f64>>> {
        let Place::Turn { path, hand } = place else { return Ok(None) };
        let mut table = self.public_start();
        let has_rerolled = path.iter().any(|&step| {
            let rerolls = self.public_turn(&table) == Turn::Player(player)
                && self.redeal(&table, step).is_some();
            table = self.public_next(&table, step);
            rerolls
        });
        if !has_rerolled {
            return look_up(self, profile, player, place, allowance);
        }
        let Some((view, actions)) = self.view_at(player, place) else { return Ok(None) };
        let mut mix = vec![0.0; actions.len()];
        let past = Past { game: self, profile, player, hand: *hand, allowance };
        past.add(&self.start(), 0, &self.history(&view), 1.0, &mut mix)?;
        normalise(&mut mix);
        Ok(Some(mix))
    }

    fn standing_bid(&self, view: &View, point: &Point) -> Option<StandingBid> {
        let known = Known::after(self, &self.history(view));
        let (bid, seen) = (known.standing?, known.seen_with(self, &self.hand(view)));
        Some(StandingBid {
            bid: bid.to_string(),
            chance_true: chance_of(self, bid, &seen, &known.others_hold(self, point, bid.face())),
            // An empty sum is -0.
            chance_by_dice: self.odds(bid, &seen).abs(),
        })
    }

    fn blunder(&self, view: &View) -> Option<Action> {
        let known = Known::after(self, &self.history(view));
        let (bid, seen) = (known.standing?, known.seen_with(self, &self.hand(view)));
        (self.matching(&seen, bid.face()) >= bid.quantity()).then_some(Action::Call)
    }
}

/// The ways in which `player` can have come to hold the hand with this number.
struct Past<'a> {
    game: &'a LiarsDice,
    profile: &'a Profile<LiarsDice>,
    player: usize,
    hand: usize,
    allowance: &'a Allowance,
}

impl Past<'_> {
    /// Plays the `rest` of a history from `state`, where `roller` would roll next, and adds the
    /// mix at its end by `weight`.
    fn add(
        &self,
        state: &State,
        roller: usize,
        rest: &[Action],
        weight: f64,
        sum: &mut [f64],
    ) -> Result<()> {
        let (game, actions) = (self.game, self.game.actions(state));
        let Turn::Player(mover) = game.turn(state) else {
            let rolls = actions.iter().zip(game.chances(state)).enumerate();
            let is_last = self.is_last_roll(roller, state, rest);
            for (number, (roll, chance)) in rolls.take(self.rolls_to_try(roller)) {
                if !is_last || number == self.hand {
                    let weight = weight * chance.to_f64();
                    self.add(&game.next(state, roll), roller + 1, rest, weight, sum)?;
                }
            }
            return Ok(());
        };
        let mut mix = Vec::new();
        if mover == self.player {
            self.allowance.spend()?;
            mix = self.profile.probabilities(game, mover, &game.view(state), &actions)?;
        }
        let Some((action, rest)) = rest.split_first() else {
            sum.iter_mut().zip(mix).for_each(|(sum, p)| *sum += weight * p);
            return Ok(());
        };
        let chance = match actions.iter().position(|legal| legal == action) {
            _ if mover != self.player => 1.0,
            Some(index) if mix[index] > 0.0 => mix[index],
            _ => return Ok(()),
        };
        self.add(&game.next(state, action), mover, rest, weight * chance, sum)
    }

    /// The others' dice are in no view of the player's, so any one roll serves for them.
    fn rolls_to_try(&self, roller: usize) -> usize {
        if roller == self.player { usize::MAX } else { 1 }
    }

    fn is_last_roll(&self, roller: usize, state: &State, rest: &[Action]) -> bool {
        let history = self.game.history(&self.game.view(state));
        let hidden = |history: &[Action]| Known::after(self.game, history).hidden[self.player];
        roller == self.player && hidden(&history) == hidden(&[&history, rest].concat())
    }
}

/// The player to act after a typed history, with the view and the actions of a typed hand.
pub(super) fn read_situation(
    game: &LiarsDice,
    hand: &str,
    history: &str,
) -> Result<(usize, View, Vec<Action>)> {
    let faces = read_numbers(hand, *game.faces().end()).ok_or_else(|| {
        Error::option("hand", format!("{hand:?} is not a list of faces, such as 3,5"))
    })?;
    game.situation(&game.dice_showing(&faces)?, &read_history(game, history)?)
}

/// The label of the one action that `text` names.
pub(super) fn read_action(game: &LiarsDice, text: &str) -> Option<String> {
    match read_history(game, text).ok()?.as_slice() {
        [action] => Some(action.to_string()),
        _ => None,
    }
}

/// Numbers with anything usual between them. Digits written together are one number each, unless
/// together they are at most `highest`.
pub(super) fn read_numbers(text: &str, highest: u8) -> Option<Vec<u8>> {
    let mut numbers = Vec::new();
    for word in text.split(|c: char| c.is_whitespace() || ",;+[]".contains(c)) {
        match word.parse::<u8>() {
            Ok(number) if (10..=highest).contains(&number) && word.len() == 2 => {
                numbers.push(number)
            }
            _ => {
                for digit in word.chars() {
                    numbers.push(digit.to_digit(10)? as u8);
                }
            }
        }
    }
    Some(numbers)
}

fn read_history(game: &LiarsDice, text: &str) -> Result<Vec<Action>> {
    let mut tidy = text.to_lowercase().replace('×', "x").replace("open", " open ");
    tidy = tidy.split_whitespace().collect::<Vec<_>>().join(" ");
    tidy = tidy.replace(" x", "x").replace("x ", "x");
    let mut words = tidy.split([' ', ',', ';']).filter(|word| !word.is_empty()).peekable();
    let mut history = Vec::new();
    while let Some(word) = words.next() {
        let fault =
            |what: String| Error::option("bids", format!("action {}, {what}", history.len() + 1));
        history.push(match word {
            "call" | "c" | "liar" => Action::Call,
            "open" => {
                let numbers = |word: &&str| read_numbers(word, *game.faces().end());
                let listed = std::iter::from_fn(|| words.next_if(|word| numbers(word).is_some()));
                let faces: Vec<u8> = listed.flat_map(|word| numbers(&word)).flatten().collect();
                let dice = game.dice_showing(&faces);
                Action::LayOpen(dice.map_err(|_| fault(format!("open {faces:?}, is no roll")))?)
            }
            _ => Action::Bid(word.parse().map_err(|_| {
                fault(format!("{word:?}, is not a bid such as 3x6, or a reroll such as open 5 5"))
            })?),
        });
    }
    Ok(history)
}
