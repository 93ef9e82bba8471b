//! Weighs the actions at one information set, on the equilibrium path and off it.

use super::lines::{Bidding, Lines, Point, place};
use super::{Advice, AdvisedAction};
use crate::game::public::Step;
use crate::game::{Hands, Place};
use crate::tree::normalise;
use crate::{Error, Result, Turn};

/// An action that is taken no more often than this is too rare to draw conclusions from.
const RARE: f64 = 1e-3;
/// Values closer than this share of the largest count as equal.
const TIE: f64 = 1e-9;

/// How the seats of one round stand to the players of the whole game.
pub(super) struct Setting {
    /// The player in each seat.
    pub seats: Vec<usize>,
    /// For each seat, whether nothing is worse than a call that must lose.
    pub dreads_losing: Vec<bool>,
}

impl Setting {
    /// For a round that is the whole game.
    pub fn plain(players: usize) -> Self {
        Self { seats: (0..players).collect(), dreads_losing: vec![true; players] }
    }
}

/// An information set, and how play came to it.
pub(super) struct Situation<'a, G: Bidding> {
    lines: &'a Lines<'a, G>,
    setting: &'a Setting,
    player: usize,
    view: &'a G::View,
    actions: &'a [G::Action],
    /// `None` while the hand is still to be chosen.
    hand: Option<usize>,
    mix: Vec<f64>,
    /// With beliefs that fall back on the prior once a player has made a rare move.
    point: Point,
    /// With beliefs by Bayes' rule, unless the others never play this way.
    exact: Option<Point>,
    /// The first move that leaves the equilibrium path, in words.
    departure: Option<String>,
    /// Whether the player's own strategy leads here with this hand.
    is_own_line: bool,
}

impl<'a, G: Bidding> Situation<'a, G> {
    pub fn new(
        lines: &'a Lines<'a, G>,
        setting: &'a Setting,
        player: usize,
        view: &'a G::View,
        actions: &'a [G::Action],
    ) -> Result<Self> {
        let mix = lines.profile.probabilities(lines.game, player, view, actions)?;
        let point = lines.root()?;
        let mut situation = Self {
            lines,
            setting,
            player,
            view,
            actions,
            hand: None,
            mix,
            exact: Some(point.clone()),
            point,
            departure: None,
            is_own_line: true,
        };
        if let Some(Place::Turn { path, hand }) = lines.game.locate(player, view) {
            situation.hand = Some(hand);
            situation.follow(&path.iter().map(|&step| step as Step).collect::<Vec<_>>(), hand)?;
        }
        Ok(situation)
    }

    /// For one who has not said what they held before a reroll: the mix over all such hands.
    pub fn without_earlier_hands(mut self) -> Result<Self> {
        if let Some(hand) = self.hand {
            let mix = self.lines.mix_at(self.player, &place(&self.point.path, hand))?;
            self.mix = mix.unwrap_or(self.mix);
        }
        Ok(self)
    }

    fn follow(&mut self, path: &[Step], hand: usize) -> Result<()> {
        let (lines, player) = (self.lines, self.player);
        let foreign = || Error::strategy("the view belongs to another game");
        let redeals = |&depth: &usize| {
            let cursor = lines.cursor(&path[..depth]);
            cursor.turn() == Turn::Player(player) && cursor.redeal(path[depth]).is_some()
        };
        let held_since = (0..path.len()).rfind(redeals).map_or(0, |depth| depth + 1);
        let mut own_reach = match lines.game.hands(player) {
            // Among very many hands each is rare, so a pick is measured against an even one.
            Hands::Chosen(all) => (self.point.ranges[player].belief[hand] * all as f64).min(1.0),
            _ => 1.0,
        };
        if own_reach <= RARE {
            self.depart(format!("player {player} {} picks this hand", seldom(own_reach)));
        }
        for (depth, &step) in path.iter().enumerate() {
            let mix = lines.mix(&self.point)?.ok_or_else(foreign)?;
            let (mover, is_own) = (mix.mover, mix.mover == player);
            let mut chance = mix.frequency(&self.point, step);
            if is_own && depth >= held_since {
                chance = own_reach * mix.of(step).map_or(0.0, |row| row[hand]);
            }
            if is_own {
                own_reach = chance.min(own_reach);
            }
            if chance <= RARE {
                let hands = self.point.ranges[mover].belief.len();
                let action = lines.actions(&path[..depth], mover, hands).swap_remove(step.into());
                let action = lines.game.action_label(&action.ok_or_else(foreign)?);
                let holding = if is_own && depth >= held_since { " with this hand" } else { "" };
                self.depart(format!(
                    "player {} {} plays {action}{holding}",
                    self.setting.seats[mover],
                    seldom(chance)
                ));
            }
            self.exact = (self.exact.as_ref().map(|exact| lines.after(exact, &mix, step, 0.0)))
                .filter(|exact| is_own || !exact.ranges[mover].has_strayed);
            self.point = lines.after(&self.point, &mix, step, RARE);
        }
        self.is_own_line = own_reach > RARE;
        Ok(())
    }

    fn depart(&mut self, reason: String) {
        self.departure.get_or_insert(reason);
    }

    fn is_considered(&self) -> bool {
        self.hand.is_none() || self.lines.is_considered(&self.point, self.player, self.view)
    }

    fn blunder(&self) -> Option<usize> {
        let blunder = self
            .lines
            .game
            .blunder(self.view)
            .filter(|_| self.actions.len() > 1 && self.setting.dreads_losing[self.player])?;
        self.actions.iter().position(|action| *action == blunder)
    }

    /// The strategy's mix without a sure loss, unless that leaves next to nothing.
    fn sound_mix(&self) -> Option<Vec<f64>> {
        let mut mix = self.mix.clone();
        if let Some(blunder) = self.blunder().filter(|&blunder| mix[blunder] > 0.0) {
            if std::mem::take(&mut mix[blunder]) > 0.5 {
                return None;
            }
            normalise(&mut mix);
        }
        Some(mix)
    }

    /// The action of the highest value. Of equals, the one that the strategy plays most.
    fn best(&self, values: &[f64]) -> Vec<f64> {
        let blunder = self.blunder();
        let sound = (0..values.len()).filter(|&action| Some(action) != blunder);
        let highest = sound.clone().map(|action| values[action]).fold(f64::MIN, f64::max);
        let margin = TIE * values.iter().fold(0.0, |most, value| value.abs().max(most));
        let best = sound
            .filter(|&action| values[action] >= highest - margin)
            .reduce(|best, action| if self.mix[action] > self.mix[best] { action } else { best });
        (0..values.len()).map(|action| f64::from(Some(action) == best)).collect()
    }

    /// What to play in a game. The strategy keeps its guarantee when others stray, so it is
    /// followed wherever it has an answer of its own.
    pub fn play(&self) -> Result<Vec<f64>> {
        match self.sound_mix().filter(|_| self.is_own_line && self.is_considered()) {
            Some(mix) => Ok(mix),
            None => Ok(self.advice()?.actions.iter().map(|action| action.advised).collect()),
        }
    }

    pub fn advice(&self) -> Result<Advice> {
        let (lines, player) = (self.lines, self.player);
        let values = match &self.exact {
            Some(exact) => lines.values(exact, player, self.hand)?,
            None => None,
        };
        let on_path = self.departure.is_none();
        let (fallback, is_estimate) = (!on_path || values.is_none())
            .then(|| lines.values_by_default(&self.point, player, self.hand))
            .unzip();
        let advised = match self.sound_mix().filter(|_| on_path && self.is_considered()) {
            Some(mix) => mix,
            None => self.best(fallback.as_deref().or(values.as_deref()).unwrap_or_default()),
        };
        let describe = |(index, action)| AdvisedAction {
            action: lines.game.action_label(action),
            probability: self.mix[index],
            advised: advised[index],
            value: values.as_ref().map(|values| values[index]),
            fallback_value: fallback.as_ref().map(|values| values[index]),
        };
        Ok(Advice {
            player: self.setting.seats[player],
            view: lines.game.view_label(self.view),
            on_path,
            note: self.note(&advised, fallback.is_some()).map(|note| match is_estimate {
                Some(true) => note + " The values are estimates from sampled hands.",
                _ => note,
            }),
            actions: self.actions.iter().enumerate().map(describe).collect(),
            standing_bid: lines.game.standing_bid(self.view, &self.point),
        })
    }

    fn note(&self, advised: &[f64], falls_back: bool) -> Option<String> {
        let then = G::DEFAULT_PLAY;
        let differs = advised.iter().zip(&self.mix).any(|(a, b)| (a - b).abs() > RARE);
        if let Some(reason) = &self.departure {
            return Some(format!(
                "Off the equilibrium path: {reason}. The advice is the action that does best if \
                 such moves say nothing about a hand, and {then}."
            ));
        }
        let change = differs.then_some(match self.is_considered() {
            true => "The advice leaves out a call that must lose.",
            false => "The solver stored no answer here, so the advice goes by the values.",
        });
        let basis = falls_back.then(|| {
            format!("The strategy plays too many lines to follow, so the values hold if {then}.")
        });
        change
            .map(String::from)
            .into_iter()
            .chain(basis)
            .reduce(|first, second| first + " " + &second)
    }
}

fn seldom(chance: f64) -> &'static str {
    if chance > 0.0 { "hardly ever" } else { "never" }
}
