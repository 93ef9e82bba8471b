//! Compares the public form of a game, or its stages, with the base trait.
//!
//! Each decision is compared on its own. A showdown gives the values of all hands at once, so
//! payoffs are compared by a checksum. Every action of every hand gets a pseudo-random weight, and
//! the weighted payoffs after each public history are summed in both forms. The sums are equal only
//! if the forms agree.

use std::rc::Rc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use super::compare::{CAPABILITY_TOLERANCE, fault_at, mark};
use super::rounds::{legal_steps, opens_with_decision, weighted_payoffs};
use crate::game::stages::{Plan, Stages};
use crate::game::walk::Node;
use crate::game::{Place, PublicForm, Stage, StagedForm};
use crate::{Budget, Error, Game, Result, Turn};

/// The score, which is 0 without stages, and the public actions up to a player's latest one.
type Trail = (u64, Vec<usize>);

enum Form<'g, G: Game> {
    Public(PublicForm<'g, G>),
    Staged(StagedForm<'g, G>),
}

/// An information set in public terms.
struct Decision {
    /// The trail that must lead here.
    trail: Trail,
    seat: usize,
    place: Place,
    /// The public number of each action of the base trait.
    steps: Vec<usize>,
}

/// A node on the line being followed.
struct Stop {
    weight: f64,
    trail: Trail,
    decision: Option<Rc<Decision>>,
    chances: Vec<f64>,
}

/// The weighted payoffs, one for each seat, with which rounds have ended after one trail.
struct Tally {
    sums: Vec<f64>,
    scale: f64,
    witness: Vec<u32>,
}

pub(super) struct Follower<'g, G: Game> {
    game: &'g G,
    form: Form<'g, G>,
    decisions: FxHashMap<(usize, G::View), Rc<Decision>>,
    line: Vec<Stop>,
    /// `None` where the sums would not be whole.
    tallies: Option<IndexMap<Trail, Tally>>,
    /// The weight with which play comes to each score.
    arrivals: FxHashMap<u64, f64>,
    sequels: FxHashMap<u64, Rc<Sequels>>,
}

/// Where the next decision or the end may come after a round.
struct Sequels {
    seats: usize,
    scores: IndexSet<u64>,
    endings: Vec<Vec<f64>>,
}

impl<'g, G: Game> Follower<'g, G> {
    /// One for each form that the game has. Only those that will see every history compare payoffs.
    pub fn all(game: &'g G, sees_all: bool, budget: &Budget) -> Result<Vec<Self>> {
        let staged = game.staged_form();
        match staged.as_ref().map(|form| Plan::within(form.stages, budget)) {
            Some(Err(Error::TooLarge { .. })) | Some(Ok(_)) | None => {}
            Some(Err(fault)) => return Err(fault),
        }
        let forms = [game.public_form().map(Form::Public), staged.map(Form::Staged)];
        let follow = |form| Self {
            game,
            form,
            decisions: FxHashMap::default(),
            line: Vec::new(),
            tallies: sees_all.then(IndexMap::new),
            arrivals: FxHashMap::default(),
            sequels: FxHashMap::default(),
        };
        Ok(forms.into_iter().flatten().map(follow).collect())
    }

    /// Moves to the node after `choices`, whose parent is on the line followed so far.
    pub fn enter(&mut self, choices: &[u32], node: &Node<G>) -> Result<()> {
        self.line.truncate(choices.len());
        let (weight, mut trail) = match self.line.last().zip(choices.last()) {
            Some((parent, &choice)) => parent.after(choice as usize),
            None => (1.0, (self.first_score(), Vec::new())),
        };
        let found = match node.turn {
            Turn::Player(player) if weight > 0.0 => {
                self.decide(player, node, &mut trail, weight, choices).map(Some)
            }
            Turn::Over if weight > 0.0 => self.end(node, &trail, weight, choices).map(|()| None),
            _ => Ok(None),
        };
        let decision = found.map_err(|reason| self.fault(choices, &reason))?;
        self.line.push(Stop { weight, trail, decision, chances: node.floats().collect() });
        Ok(())
    }

    /// Compares the payoffs, once every history has been entered.
    pub fn finish(&self, budget: &Budget) -> Result<()> {
        for ((score, path), Tally { sums, scale, witness }) in self.tallies.iter().flatten() {
            budget.check()?;
            let (found, what) = match &self.form {
                Form::Public(form) => (weighted_payoffs(form.rules, path), "payoffs"),
                Form::Staged(form) => (marked_outcomes(form.stages, *score, path), "outcomes"),
            };
            let found = found.map_err(|reason| self.fault(witness, &reason))?;
            let arrival = self.arrivals.get(score).unwrap_or(&1.0);
            let agrees = |(sum, found): (&f64, &f64)| {
                (sum - found * arrival).abs() <= CAPABILITY_TOLERANCE * scale
            };
            if sums.len() != found.len() || !sums.iter().zip(&found).all(agrees) {
                let found: Vec<f64> = found.iter().map(|sum| sum * arrival).collect();
                let reason = format!(
                    "for some hands, the public actions {path:?} have other {what} or another \
                     probability than in the base trait (checksums {found:.6?} and {sums:.6?})"
                );
                return Err(self.fault(witness, &reason));
            }
        }
        Ok(())
    }

    fn fault(&self, choices: &[u32], reason: &str) -> Error {
        let form = if let Form::Public(_) = self.form { "the public form" } else { "stages" };
        fault_at(self.game, choices, format!("in {form}, {reason}"))
    }

    fn first_score(&self) -> u64 {
        if let Form::Staged(form) = &self.form { form.stages.first_score() } else { 0 }
    }

    fn decide(
        &mut self,
        player: usize,
        node: &Node<G>,
        trail: &mut Trail,
        weight: f64,
        choices: &[u32],
    ) -> Result<Rc<Decision>, String> {
        let set = (player, self.game.view(&node.state));
        let decision = match self.decisions.get(&set) {
            Some(known) => known.clone(),
            None => {
                let located = Rc::new(self.locate(player, &set.1, &node.actions)?);
                self.decisions.entry(set).or_insert(located).clone()
            }
        };
        let score = decision.trail.0;
        if let Form::Staged(StagedForm { stages, .. }) = self.form
            && score != trail.0
        {
            let sequels = self.sequels(stages, trail.0);
            if !sequels.scores.contains(&score) {
                let [from, to] = [trail.0, score].map(|score| stages.score_label(score));
                return Err(format!("the score {to} cannot follow {from}"));
            }
            self.tally(trail, weight, by_seat(sequels.seats, mark(score)), choices);
            *self.arrivals.entry(score).or_default() += weight;
            *trail = (score, Vec::new());
        }
        if decision.trail != *trail {
            let (located, played) = (&decision.trail.1, &trail.1);
            return Err(format!(
                "locate puts the view after {located:?}, but play is at {played:?}"
            ));
        }
        Ok(decision)
    }

    fn locate(
        &self,
        player: usize,
        view: &G::View,
        actions: &[G::Action],
    ) -> Result<Decision, String> {
        let game = self.game;
        let lost = || format!("locate does not find the view {}", game.view_label(view));
        let (score, seat, place, legal, inverse) = match &self.form {
            Form::Public(form) => {
                let place = (form.locate)(game, player, view).ok_or_else(lost)?;
                let legal = legal_steps(form.rules, player, &place)?;
                let inverse = legal.has_first_hand.then(|| {
                    (form.view_at)(game, player, &place).filter(|(found, _)| found == view)
                });
                (0, player, place, legal, inverse)
            }
            Form::Staged(form) => {
                let at = (form.locate)(game, player, view).ok_or_else(lost)?;
                let legal = legal_steps(&*at.round, at.seat, &at.place)?;
                let inverse = legal.has_first_hand.then(|| {
                    (form.viewer)(game, at.score)(at.seat, &at.place).filter(|(found, _)| {
                        (form.locate)(game, player, found)
                            .is_some_and(|back| back.score == at.score && back.place == at.place)
                    })
                });
                (at.score, at.seat, at.place, legal, inverse)
            }
        };
        if legal.steps.len() != actions.len() {
            let (public, base) = (legal.steps.len(), actions.len());
            return Err(format!(
                "the hand has {public} legal actions, but {base} in the base trait"
            ));
        } else if inverse.is_some_and(|found| found.is_none_or(|(_, found)| found != actions)) {
            let view = game.view_label(view);
            return Err(format!("{place:?} does not lead back to the view {view} and its actions"));
        }
        Ok(Decision { trail: (score, legal.trail), seat, place, steps: legal.steps })
    }

    fn end(
        &mut self,
        node: &Node<G>,
        trail: &Trail,
        weight: f64,
        choices: &[u32],
    ) -> Result<(), String> {
        let mut payoffs: Vec<f64> = node.floats().collect();
        if let Form::Staged(StagedForm { stages, .. }) = self.form {
            let sequels = self.sequels(stages, trail.0);
            let is_near = |(a, b): (&f64, &f64)| (a - b).abs() <= CAPABILITY_TOLERANCE * a.abs();
            if !sequels.endings.iter().any(|ending| ending.iter().zip(&payoffs).all(is_near)) {
                let score = stages.score_label(trail.0);
                return Err(format!("no outcome at the score {score} ends with {payoffs:?}"));
            }
            payoffs = by_seat(sequels.seats, mark_payoffs(&payoffs));
        }
        self.tally(trail, weight, payoffs, choices);
        Ok(())
    }

    fn tally(&mut self, trail: &Trail, weight: f64, payoffs: Vec<f64>, choices: &[u32]) {
        let Some(tallies) = &mut self.tallies else { return };
        let tally = tallies.entry(trail.clone()).or_insert_with(|| Tally {
            sums: vec![0.0; payoffs.len()],
            scale: 0.0,
            witness: choices.to_vec(),
        });
        for (sum, payoff) in tally.sums.iter_mut().zip(payoffs) {
            *sum += weight * payoff;
            tally.scale += weight * payoff.abs().max(1.0);
        }
    }

    fn sequels(&mut self, stages: &dyn Stages, score: u64) -> Rc<Sequels> {
        if let Some(known) = self.sequels.get(&score) {
            return known.clone();
        }
        let mut found = Sequels { seats: 0, scores: IndexSet::from([score]), endings: Vec::new() };
        let mut index = 0;
        while let Some(&reached) = found.scores.get_index(index) {
            match stages.stage(reached) {
                Stage::Over(payoffs) => found.endings.push(payoffs),
                Stage::Round { kind, seats, next } => {
                    let round = stages.round(kind, &vec![vec![0.0; next.len()]; seats.len()], None);
                    // A round in which nobody decides leaves no trail to keep a tally by.
                    let may_pass_unseen = !opens_with_decision(&*round);
                    self.tallies.take_if(|_| may_pass_unseen);
                    if index == 0 {
                        found.seats = seats.len();
                    }
                    if index == 0 || may_pass_unseen {
                        found.scores.extend(next);
                    }
                }
            }
            index += 1;
        }
        self.sequels.entry(score).or_insert(Rc::new(found)).clone()
    }
}

impl Stop {
    /// The weight and the trail after an action.
    fn after(&self, choice: usize) -> (f64, Trail) {
        let Some(Decision { trail, seat, place, steps }) = self.decision.as_deref() else {
            return (self.weight * self.chances.get(choice).unwrap_or(&0.0), self.trail.clone());
        };
        match place {
            Place::Choice => (self.weight * mark((*seat, choice)), trail.clone()),
            Place::Turn { path, hand } => {
                let weight = self.weight * mark((path.len(), *hand, steps[choice]));
                (weight, (trail.0, [path.as_slice(), &[steps[choice]]].concat()))
            }
        }
    }
}

/// The weighted payoffs of the round at `score`, if each outcome pays the mark of what it leads to.
fn marked_outcomes(stages: &dyn Stages, score: u64, path: &[usize]) -> Result<Vec<f64>, String> {
    let Stage::Round { kind, seats, next } = stages.stage(score) else { return Ok(Vec::new()) };
    let mark_score = |&next: &u64| match stages.stage(next) {
        Stage::Over(payoffs) => by_seat(seats.len(), mark_payoffs(&payoffs)),
        Stage::Round { .. } => by_seat(seats.len(), mark(next)),
    };
    let marks: Vec<Vec<f64>> = next.iter().map(mark_score).collect();
    let of_seat = |seat: usize| marks.iter().map(|outcome| outcome[seat]).collect();
    let payoffs: Vec<Vec<f64>> = (0..seats.len()).map(of_seat).collect();
    weighted_payoffs(&*stages.round(kind, &payoffs, None), path)
}

fn by_seat(seats: usize, mark: f64) -> Vec<f64> {
    (1..=seats).map(|seat| seat as f64 * mark).collect()
}

fn mark_payoffs(payoffs: &[f64]) -> f64 {
    payoffs.iter().enumerate().map(|(player, payoff)| mark(player) * payoff).sum()
}
