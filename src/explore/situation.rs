//! Weighs the actions at one information set, on the equilibrium path and off it.

use super::decisions::Origin;
use super::lines::{Lines, RARE};
use super::point::Point;
use super::{Advice, AdvisedAction, Source};
use crate::eval::public::dot;
use crate::game::public::Step;
use crate::game::{Hands, Place};
use crate::{Error, Result, Turn};

/// A hand that is no likelier than this is not one that the advice brings here.
const ABSENT: f64 = 1e-12;
/// Such a hand leaves the stored mix if that costs this share of the payoffs' range.
const COSTLY: f64 = 0.02;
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
    /// Whether the game has two players and a constant sum, so that a re-solve can be safe.
    pub has_bound: bool,
}

/// An information set, and how play came to it.
pub(super) struct Situation<'a> {
    lines: &'a Lines<'a>,
    seat: usize,
    actions: Vec<String>,
    has_bound: bool,
    /// `None` while the hand is still to be chosen.
    hand: Option<usize>,
    mix: Vec<f64>,
    /// With beliefs that fall back on the prior once a player has made a rare move.
    point: Point,
    /// With beliefs by Bayes' rule, unless the others never play this way.
    exact: Option<Point>,
    /// The first move that leaves the equilibrium path, in words.
    departure: Option<String>,
}

/// The advised mix, with what there is to say about it.
struct Verdict {
    mix: Vec<f64>,
    source: Source,
    keeps_bound: bool,
}

/// The value of each action.
struct Values {
    /// If all then keep to the saved strategies.
    exact: Option<Vec<f64>>,
    /// If the others then take default actions.
    fallback: Option<Vec<f64>>,
    is_estimate: bool,
}

impl<'a> Situation<'a> {
    pub fn new(lines: &'a Lines<'a>, question: Question) -> Result<Self> {
        let Question { seat, place, actions, mix, has_bound } = question;
        let point = lines.root()?;
        let mut situation = Self {
            lines,
            seat,
            actions,
            has_bound,
            hand: None,
            mix,
            exact: Some(point.clone()),
            point,
            departure: None,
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
        Ok(())
    }

    fn depart(&mut self, reason: String) {
        self.departure.get_or_insert(reason);
    }

    fn blunder(&self) -> Option<usize> {
        let is_avoidable = self.actions.len() > 1 && self.lines.minds_losing[self.seat];
        let hand = self.hand.filter(|_| is_avoidable)?;
        let blunder = self.lines.presenter.blunder(&self.point.numbers(), hand)?;
        self.actions.iter().position(|action| *action == blunder)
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

    fn values(&self) -> Result<Values> {
        let (lines, seat) = (self.lines, self.seat);
        let exact = match &self.exact {
            Some(exact) => lines.values(exact, seat, self.hand)?,
            None => None,
        };
        let (fallback, is_estimate) = match self.departure.is_some() || exact.is_none() {
            true => lines.values_by_default(&self.point, seat, self.hand)?.unzip(),
            false => (None, None),
        };
        Ok(Values { exact, fallback, is_estimate: is_estimate == Some(true) })
    }

    /// `known` has the values, if they have been found already. Most verdicts need none.
    fn verdict(&self, known: Option<&Values>) -> Result<Verdict> {
        let saved = Verdict { mix: self.mix.clone(), source: Source::Saved, keeps_bound: true };
        let Some(hand) = self.hand else { return Ok(saved) };
        let decision = self.lines.decision(self.seat, &self.point.path)?;
        let cursor = self.lines.cursor(&self.point.path);
        let legal =
            (0..cursor.actions()).filter(|&a| cursor.legal_hands(a).is_none_or(|l| l[hand]));
        let mix: Vec<f64> = legal.map(|action| decision.mix.chance(action, hand)).collect();
        let verdict = match decision.origin {
            Origin::Resolved { is_guarded } => {
                let keeps_bound = is_guarded && self.has_bound;
                return Ok(Verdict { mix, source: Source::Resolved, keeps_bound });
            }
            Origin::Unsolved { .. } => Verdict { mix, source: Source::Default, keeps_bound: true },
            // To take out a blunder that rounding alone has left is no change to speak of.
            Origin::Saved if decision.repaired[hand] && is_same_mix(&mix, &self.mix) => {
                Verdict { mix, ..saved }
            }
            Origin::Saved if decision.repaired[hand] => {
                Verdict { mix, source: Source::Repaired, keeps_bound: self.has_bound }
            }
            Origin::Saved | Origin::Player => saved,
        };
        // What a hand does where it never gets changes no bound, and may be all but random.
        let is_absent = decision.range[hand] <= ABSENT;
        if !is_absent && decision.origin != (Origin::Unsolved { is_guarded: false }) {
            return Ok(verdict);
        }
        let found = known.is_none().then(|| self.values()).transpose()?;
        let values = known.or(found.as_ref());
        let Some(values) = values.and_then(|all| all.exact.as_ref().or(all.fallback.as_ref()))
        else {
            return Ok(verdict);
        };
        let mix = self.best(values);
        let is_costly =
            dot(&mix, values) - dot(&verdict.mix, values) > COSTLY * (self.lines.stake)()?;
        Ok(match is_costly || verdict.source == Source::Default {
            true => Verdict { mix, source: Source::Values, keeps_bound: is_absent },
            false => verdict,
        })
    }

    /// The advised mix.
    pub fn play(&self) -> Result<Vec<f64>> {
        Ok(self.verdict(None)?.mix)
    }

    /// The advice, without the label of the view.
    pub fn advice(&self) -> Result<Advice> {
        let (lines, values) = (self.lines, self.values()?);
        let mut verdict = self.verdict(Some(&values))?;
        verdict.keeps_bound |= is_same_mix(&verdict.mix, &self.mix);
        let describe = |(index, action): (usize, &String)| AdvisedAction {
            action: action.clone(),
            probability: self.mix[index],
            advised: verdict.mix[index],
            value: values.exact.as_ref().map(|values| values[index]),
            fallback_value: values.fallback.as_ref().map(|values| values[index]),
        };
        Ok(Advice {
            player: lines.players[self.seat],
            view: String::new(),
            on_path: self.departure.is_none(),
            source: verdict.source,
            keeps_bound: verdict.keeps_bound,
            note: self.note(&verdict, &values),
            actions: self.actions.iter().enumerate().map(describe).collect(),
            standing_bid: self.hand.and_then(|hand| {
                lines.presenter.standing_bid(&self.point.numbers(), hand, &self.point.beliefs())
            }),
        })
    }

    fn note(&self, verdict: &Verdict, values: &Values) -> Option<String> {
        let mut sentences: Vec<String> = Vec::new();
        let mut say = |sentence: &str| sentences.push(sentence.into());
        if let Some(reason) = &self.departure {
            say(&format!("Off the equilibrium path: {reason}."));
        }
        let differs = verdict.mix.iter().zip(&self.mix).any(|(a, b)| (a - b).abs() > RARE);
        match verdict.source {
            Source::Saved if self.departure.is_some() => say("The saved strategy has an answer."),
            Source::Repaired if differs => {
                say("The advice leaves out a blunder of the saved strategy.")
            }
            Source::Saved | Source::Repaired | Source::Player => {}
            Source::Resolved if verdict.keeps_bound => {
                say("Nothing is stored here, so the subgame was solved, within the saved bound.");
            }
            Source::Resolved => say("Nothing is stored here, so the subgame was solved."),
            Source::Values => {
                say("The strategy has no good answer, so the advice goes by the values.")
            }
            Source::Default => say(
                "Nothing is stored here, and no other play was proven to keep the saved bound. \
                 This default may be bad.",
            ),
        }
        if differs && !verdict.keeps_bound {
            say(match self.has_bound {
                true => "No exact best response is affordable, so the change has no guarantee.",
                false => "Without two players and a constant sum, such a change has no guarantee.",
            });
        }
        let shows_values = verdict.source == Source::Values
            || (self.departure.is_none()
                && matches!(verdict.source, Source::Saved | Source::Repaired));
        if shows_values && values.exact.is_none() {
            let then = self.lines.presenter.default_play();
            say(&match (&values.fallback, &self.departure) {
                (None, _) => "The values take too long to find.".into(),
                (_, Some(_)) => format!("The values hold if rare moves say nothing, and {then}."),
                (_, None) => format!(
                    "The strategy plays too many lines to follow, so the values hold if {then}."
                ),
            });
            if values.is_estimate {
                say("The values are estimates from sampled hands.");
            }
        }
        (!sentences.is_empty()).then(|| sentences.join(" "))
    }
}

/// Whether two mixes differ by rounding alone.
pub(super) fn is_same_mix(a: &[f64], b: &[f64]) -> bool {
    a.iter().zip(b).all(|(a, b)| (a - b).abs() <= TIE)
}

fn seldom(chance: f64) -> &'static str {
    if chance > 0.0 { "hardly ever" } else { "never" }
}
