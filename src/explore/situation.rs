//! Weighs the actions at one information set, on the equilibrium path and off it.

use super::lines::{Lines, Point};
use super::{Advice, AdvisedAction};
use crate::game::public::Step;
use crate::game::{Hands, Place};
use crate::tree::normalise;
use crate::{Error, Result, Turn};

/// An action that is taken no more often than this is too rare to draw conclusions from.
const RARE: f64 = 1e-3;
/// Values closer than this share of the largest count as equal.
const TIE: f64 = 1e-9;

/// An information set, without the game's own types.
pub(super) struct Question {
    pub seat: usize,
    pub place: Place,
    /// The labels of the legal actions.
    pub actions: Vec<String>,
    /// The strategy's probability of each.
    pub mix: Vec<f64>,
    /// False if the mix is uniform only because no solver came here.
    pub was_visited: bool,
}

/// An information set, and how play came to it.
pub(super) struct Situation<'a> {
    lines: &'a Lines<'a>,
    seat: usize,
    actions: Vec<String>,
    was_visited: bool,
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

impl<'a> Situation<'a> {
    pub fn new(lines: &'a Lines<'a>, question: Question) -> Result<Self> {
        let Question { seat, place, actions, mix, was_visited } = question;
        let point = lines.root()?;
        let mut situation = Self {
            lines,
            seat,
            actions,
            was_visited,
            hand: None,
            mix,
            exact: Some(point.clone()),
            point,
            departure: None,
            is_own_line: true,
        };
        if let Place::Turn { path, hand } = place {
            situation.hand = Some(hand);
            situation.follow(&path.iter().map(|&step| step as Step).collect::<Vec<_>>(), hand)?;
        }
        Ok(situation)
    }

    /// Moves both points along `path`, and notes the first departure from the strategies.
    fn follow(&mut self, path: &[Step], hand: usize) -> Result<()> {
        let (lines, seat) = (self.lines, self.seat);
        let foreign = || Error::strategy("the view belongs to another game");
        let redeals = |&depth: &usize| {
            let cursor = lines.cursor(&path[..depth]);
            cursor.turn() == Turn::Player(seat) && cursor.redeal(path[depth]).is_some()
        };
        let held_since = (0..path.len()).rfind(redeals).map_or(0, |depth| depth + 1);
        let mut own_reach = match lines.rules.hands(seat) {
            // Among very many hands each is rare, so a pick is measured against a uniform one.
            Hands::Chosen(all) => (self.point.ranges[seat].belief[hand] * all as f64).min(1.0),
            _ => 1.0,
        };
        if own_reach <= RARE {
            let player = lines.players[seat];
            self.depart(format!("player {player} {} picks this hand", seldom(own_reach)));
        }
        for (depth, &step) in path.iter().enumerate() {
            let held = (depth >= held_since).then_some(hand);
            let weight = |point: &Point| lines.deal_weight(point, seat, held);
            if lines.cursor(&path[..depth]).turn() == Turn::Chance {
                self.exact = self.exact.as_ref().map(|exact| lines.advance(exact, step));
                self.exact.take_if(|exact| weight(exact) <= 0.0);
                self.point = lines.advance(&self.point, step);
                if weight(&self.point) <= RARE {
                    self.depart(
                        "the others play this way only with hands that chance rules out".into(),
                    );
                    self.point.forget_actions();
                }
                continue;
            }
            let mix = lines.mix(&self.point)?.ok_or_else(foreign)?;
            let (mover, is_own) = (mix.mover, mix.mover == seat);
            // How often the action is taken, as far as the player can tell with this hand.
            let frequency = mix.frequency(&self.point, step)
                * weight(&lines.after(&self.point, &mix, step, false))
                / weight(&self.point);
            let knows_hand = is_own && held.is_some();
            let chance = match knows_hand {
                true => own_reach * mix.of(step).map_or(0.0, |row| row[hand]),
                false => frequency,
            };
            if is_own {
                own_reach = chance.min(own_reach);
            }
            if chance <= RARE {
                let hands = self.point.ranges[mover].belief.len();
                let mut labels = lines.action_labels(&path[..depth], mover, hands);
                let action = labels.swap_remove(step.into()).ok_or_else(foreign)?;
                let holding = if knows_hand { " with this hand" } else { "" };
                let (player, seldom) = (lines.players[mover], seldom(chance));
                self.depart(format!("player {player} {seldom} plays {action}{holding}"));
            }
            self.exact = (self.exact.as_ref().map(|exact| lines.after(exact, &mix, step, false)))
                .filter(|exact| {
                    is_own || (!exact.ranges[mover].has_strayed && weight(exact) > 0.0)
                });
            self.point = lines.after(&self.point, &mix, step, frequency <= RARE);
        }
        self.is_own_line = own_reach > RARE;
        Ok(())
    }

    fn depart(&mut self, reason: String) {
        self.departure.get_or_insert(reason);
    }

    /// Whether a solver has stored an answer for this information set.
    fn is_considered(&self) -> bool {
        self.hand.is_none()
            || (self.was_visited && !self.lines.takes_default(&self.point, self.seat))
    }

    fn blunder(&self) -> Option<usize> {
        let is_avoidable = self.actions.len() > 1 && self.lines.minds_losing[self.seat];
        let hand = self.hand.filter(|_| is_avoidable)?;
        let blunder = self.lines.presenter.blunder(&self.point.numbers(), hand)?;
        self.actions.iter().position(|action| *action == blunder)
    }

    /// The strategy's mix without a sure loss, unless the strategy mostly takes that loss.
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

    /// What to play in a game. The strategy keeps its guarantee whatever the others do, so it is
    /// followed wherever it has an answer of its own.
    pub fn play(&self) -> Result<Vec<f64>> {
        match self.sound_mix().filter(|_| self.is_own_line && self.is_considered()) {
            Some(mix) => Ok(mix),
            None => Ok(self.advice()?.actions.iter().map(|action| action.advised).collect()),
        }
    }

    /// The advice, without the label of the view.
    pub fn advice(&self) -> Result<Advice> {
        let (lines, player) = (self.lines, self.seat);
        let values = match &self.exact {
            Some(exact) => lines.values(exact, player, self.hand)?,
            None => None,
        };
        let on_path = self.departure.is_none();
        let (fallback, is_estimate) = match !on_path || values.is_none() {
            true => lines.values_by_default(&self.point, player, self.hand)?.unzip(),
            false => (None, None),
        };
        let guide = fallback.as_deref().or(values.as_deref());
        let advised = match (self.sound_mix(), guide) {
            (Some(mix), _) if on_path && self.is_considered() => mix,
            (_, Some(values)) => self.best(values),
            (mix, None) => mix.unwrap_or_else(|| self.best(&vec![0.0; self.actions.len()])),
        };
        let note = match (guide, is_estimate) {
            (None, _) => {
                Some("The values take too long to find, so the advice goes by the strategy.".into())
            }
            (_, Some(true)) => (self.note(&advised, true))
                .map(|note| note + " The values are estimates from sampled hands."),
            _ => self.note(&advised, fallback.is_some()),
        };
        let describe = |(index, action): (usize, &String)| AdvisedAction {
            action: action.clone(),
            probability: self.mix[index],
            advised: advised[index],
            value: values.as_ref().map(|values| values[index]),
            fallback_value: fallback.as_ref().map(|values| values[index]),
        };
        Ok(Advice {
            player: lines.players[player],
            view: String::new(),
            on_path,
            note,
            actions: self.actions.iter().enumerate().map(describe).collect(),
            standing_bid: self.hand.and_then(|hand| {
                lines.presenter.standing_bid(&self.point.numbers(), hand, &self.point.beliefs())
            }),
        })
    }

    fn note(&self, advised: &[f64], falls_back: bool) -> Option<String> {
        let then = self.lines.presenter.default_play();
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
