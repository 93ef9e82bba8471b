//! Compares single showdowns with the base trait, for the hands on random lines of play.
//!
//! A game that deals from one deck weights each combination of hands in its showdowns. So a
//! showdown must give the payoffs times one positive weight. That weight may depend on the deal but
//! not on the play, and it is 1 if the hands are independent.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rustc_hash::FxHashMap;

use super::compare::{CAPABILITY_TOLERANCE, fault_at};
use super::rounds::{grouped, legal_steps, opens_with_decision};
use crate::game::public::{Rules, Step};
use crate::game::stages::Stages;
use crate::game::walk::{Node, play};
use crate::game::{Place, Stage};
use crate::{Budget, Error, Game, Result, Turn};

/// This many lines in a row have the same moves of chance.
const LINES_PER_DEAL: u64 = 4;
/// A node counts as one more history for this many actions or hands.
const WIDE: usize = 50;

/// Follows random lines of about this many `histories` together.
pub(super) fn compare<G: Game>(game: &G, histories: u64, budget: &Budget) -> Result<()> {
    if game.public_form().is_none() && game.staged_form().is_none() {
        return Ok(());
    }
    let mut sampler = Sampler { game, work: 0, weights: Weights::default() };
    for line in 0.. {
        if sampler.work >= histories {
            break;
        }
        sampler.follow(line, budget)?;
    }
    sampler.weights.finish()
}

/// What the decisions on a line have shown of the current round.
#[derive(Default)]
struct Round {
    score: u64,
    path: Vec<usize>,
    /// By seat. A hand is unknown until its seat acts, and again after it is redealt.
    hands: FxHashMap<usize, usize>,
}

struct Sampler<'g, G> {
    game: &'g G,
    work: u64,
    weights: Weights,
}

impl<G: Game> Sampler<'_, G> {
    fn follow(&mut self, line: u64, budget: &Budget) -> Result<()> {
        let game = self.game;
        let mut chance = ChaCha8Rng::seed_from_u64(line / LINES_PER_DEAL);
        let mut random = ChaCha8Rng::seed_from_u64(!line);
        let (mut round, mut choices) = (None::<Round>, Vec::new());
        let (_, ending) = play(game, |node| {
            budget.check()?;
            let actions = node.actions.len();
            self.work += 1 + (actions / WIDE) as u64;
            let choice = match node.turn {
                Turn::Player(player) => {
                    // The first actions tend to keep play going, until every seat has shown its
                    // hand.
                    let is_early = line % 2 == 1 && random.random_ratio(4, 5);
                    let choice = random
                        .random_range(0..if is_early { actions.div_ceil(8) } else { actions });
                    self.decide(&mut round, player, node, choice, &choices)?;
                    choice
                }
                _ => {
                    let possible: Vec<usize> =
                        (0..actions).filter(|&a| node.numbers[a].to_f64() > 0.0).collect();
                    possible[chance.random_range(0..possible.len())]
                }
            };
            choices.push(choice as u32);
            Ok(choice)
        })?;
        self.work += 1;
        let payoffs: Vec<f64> = ending.floats().collect();
        match (round, game.public_form(), game.staged_form()) {
            (Some(round), Some(form), _) => {
                self.compare(form.rules, &round, &payoffs, "pays", &choices)
            }
            (Some(round), _, Some(form)) => {
                let is_near =
                    |(a, b): (&f64, &f64)| (a - b).abs() <= CAPABILITY_TOLERANCE * a.abs();
                let is_reached = |next| matches!(form.stages.stage(next), Stage::Over(paid) if paid.iter().zip(&payoffs).all(is_near));
                self.compare_outcome(form.stages, &round, is_reached, &choices)
            }
            _ => Ok(()),
        }
    }

    /// Notes a decision. The first one of a round shows how the round before it ended.
    fn decide(
        &mut self,
        round: &mut Option<Round>,
        player: usize,
        node: &Node<G>,
        choice: usize,
        choices: &[u32],
    ) -> Result<()> {
        let (game, view) = (self.game, self.game.view(&node.state));
        let lost = || {
            fault_at(
                game,
                choices,
                format!("locate does not find the view {}", game.view_label(&view)),
            )
        };
        let note = |round: &mut Option<Round>, rules: &dyn Rules, score, seat, place: Place| {
            let round = round.get_or_insert_with(|| Round { score, ..Round::default() });
            round
                .note(rules, seat, &place, choice)
                .map_err(|reason| fault_at(game, choices, reason))
        };
        if let Some(form) = game.public_form() {
            return note(
                round,
                form.rules,
                0,
                player,
                (form.locate)(game, player, &view).ok_or_else(lost)?,
            );
        }
        let Some(form) = game.staged_form() else { return Ok(()) };
        let at = (form.locate)(game, player, &view).ok_or_else(lost)?;
        if let Some(over) = round.take_if(|round| round.score != at.score) {
            self.compare_outcome(form.stages, &over, |next| next == at.score, choices)?;
        }
        self.work += 4;
        note(round, &*at.round, at.score, at.seat, at.place)
    }

    /// The round that pays 1 for the outcomes that lead where play went must pay 1 to these hands.
    fn compare_outcome(
        &mut self,
        stages: &dyn Stages,
        round: &Round,
        is_reached: impl Fn(u64) -> bool,
        choices: &[u32],
    ) -> Result<()> {
        let Stage::Round { kind, seats, next } = stages.stage(round.score) else { return Ok(()) };
        let paying =
            |kind, seats: usize, payoffs: Vec<f64>| stages.round(kind, &vec![payoffs; seats], None);
        // A round in which nobody decides can lie between two that are seen.
        let is_seen = |&next: &u64| match stages.stage(next) {
            Stage::Round { kind, seats, next } => {
                opens_with_decision(&*paying(kind, seats.len(), vec![0.0; next.len()]))
            }
            Stage::Over(_) => true,
        };
        self.work += 4 * next.len() as u64;
        if round.hands.len() < seats.len() || !next.iter().all(is_seen) {
            return Ok(());
        }
        let rules = paying(
            kind,
            seats.len(),
            next.iter().map(|&next| f64::from(is_reached(next))).collect(),
        );
        let what = "gives the outcome that follows a probability, by seat, of";
        self.compare(&*rules, round, &vec![1.0; seats.len()], what, choices)
    }

    fn compare(
        &mut self,
        rules: &dyn Rules,
        round: &Round,
        payoffs: &[f64],
        what: &str,
        choices: &[u32],
    ) -> Result<()> {
        let found = round.showdown(rules).map_err(|reason| fault_at(self.game, choices, reason))?;
        let Some(showdown) = found else { return Ok(()) };
        self.work += (rules.hands(0).count() / WIDE) as u64;
        let fault = || {
            let Showdown { hands, values, .. } = &showdown;
            let reason = format!(
                "with the hands {hands:?}, the showdown after the public actions {:?} {what} \
                 {values:?}, but the base trait says {payoffs:?}",
                round.path
            );
            fault_at(self.game, choices, reason)
        };
        self.weights.note(round.score, &showdown, payoffs, fault)
    }
}

/// What a public form says of one combination of hands.
struct Showdown {
    hands: Vec<usize>,
    /// The public actions of chance.
    chances: Vec<usize>,
    values: Vec<f64>,
    /// Whether some other hand gets nothing, as one does that shares a card with an opponent.
    has_zero: bool,
    is_redealt: bool,
}

impl Round {
    /// The error is the rule that is broken.
    fn note(
        &mut self,
        rules: &dyn Rules,
        seat: usize,
        place: &Place,
        choice: usize,
    ) -> Result<(), String> {
        let steps = legal_steps(rules, seat, place)?.steps;
        let step =
            *steps.get(choice).ok_or("the hand has fewer legal actions than in the base trait")?;
        let Place::Turn { path, hand } = place else {
            self.hands.insert(seat, step);
            return Ok(());
        };
        let mut cursor = rules.cursor();
        path.iter().for_each(|&step| cursor.push(step as Step));
        match cursor.redeal(step as Step) {
            Some(_) => self.hands.remove(&seat),
            None => self.hands.insert(seat, *hand),
        };
        self.path = [path.as_slice(), &[step]].concat();
        Ok(())
    }

    /// `None` if a hand is unknown, or if chance acts after the last decision.
    fn showdown(&self, rules: &dyn Rules) -> Result<Option<Showdown>, String> {
        let seats = 0..rules.players();
        let Some(hands) =
            seats.clone().map(|seat| self.hands.get(&seat).copied()).collect::<Option<Vec<_>>>()
        else {
            return Ok(None);
        };
        let mut counts: Vec<usize> = seats.clone().map(|seat| rules.hands(seat).count()).collect();
        let (mut cursor, mut chances, mut is_redealt) = (rules.cursor(), Vec::new(), false);
        for &step in &self.path {
            if let Turn::Player(seat) = cursor.turn() {
                if let Some(prior) = cursor.redeal(step as Step) {
                    (counts[seat], is_redealt) = (prior.len(), true);
                }
            } else {
                chances.push(step);
            }
            cursor.push(step as Step);
        }
        if cursor.turn() != Turn::Over {
            return Ok(None);
        }
        let certain = |seat: usize| {
            let reach: Vec<f64> =
                (0..counts[seat]).map(|hand| f64::from(hand == hands[seat])).collect();
            grouped(&*cursor, seat, &reach)
        };
        let reaches = seats.clone().map(certain).collect::<Result<Vec<_>, _>>()?;
        let reaches: Vec<&[f64]> = reaches.iter().map(Vec::as_slice).collect();
        let mut found =
            Showdown { hands, chances, values: Vec::new(), has_zero: false, is_redealt };
        for seat in seats {
            let mut values = vec![0.0; reaches[seat].len()];
            cursor.showdown(seat, &reaches, &mut values);
            found.has_zero |= values.contains(&0.0);
            found
                .values
                .push(values.iter().zip(reaches[seat]).map(|(value, reach)| value * reach).sum());
        }
        Ok(Some(found))
    }
}

/// The weights that the showdowns so far have given to their deals.
#[derive(Default)]
struct Weights {
    /// By the score, the hands and the public actions of chance.
    by_deal: FxHashMap<(u64, Vec<usize>, Vec<usize>), f64>,
    /// The first weight, and the error to give if it is not 1 although the hands are independent.
    first: Option<(f64, Error)>,
    /// Whether the hands may depend on each other: weights differ, or a deal may be impossible.
    may_depend: bool,
}

impl Weights {
    fn note(
        &mut self,
        score: u64,
        found: &Showdown,
        payoffs: &[f64],
        fault: impl Fn() -> Error,
    ) -> Result<()> {
        let largest =
            (0..payoffs.len()).max_by(|&a, &b| payoffs[a].abs().total_cmp(&payoffs[b].abs()));
        let Some(seat) = largest.filter(|&seat| payoffs[seat] != 0.0) else {
            return if found.values.iter().all(|value| value.abs() < 1e-12) {
                Ok(())
            } else {
                Err(fault())
            };
        };
        let mut weight = found.values[seat] / payoffs[seat];
        if !found.is_redealt {
            weight = *self
                .by_deal
                .entry((score, found.hands.clone(), found.chances.clone()))
                .or_insert(weight);
        }
        let tolerance = CAPABILITY_TOLERANCE * (weight * payoffs[seat]).abs();
        let agrees = |(value, payoff): (&f64, &f64)| (value - weight * payoff).abs() <= tolerance;
        if !(weight > 0.0 && found.values.iter().zip(payoffs).all(agrees)) {
            return Err(fault());
        }
        let (first, _) = self.first.get_or_insert_with(|| (weight, fault()));
        self.may_depend |= found.has_zero || (weight - *first).abs() > CAPABILITY_TOLERANCE;
        Ok(())
    }

    fn finish(self) -> Result<()> {
        match self.first {
            Some((weight, fault))
                if !self.may_depend && (weight - 1.0).abs() > CAPABILITY_TOLERANCE =>
            {
                Err(fault)
            }
            _ => Ok(()),
        }
    }
}
