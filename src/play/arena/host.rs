//! A game and its entrants behind an interface without their types, so the arena is compiled once.

use std::sync::Arc;

use super::agent::{Question, checked};
use super::entrant::{Entrant, Kind};
use crate::game::Place;
use crate::game::public::Step;
use crate::game::walk::{MAX_DEPTH, Node, describe, too_deep};
use crate::play::mix::Mix;
use crate::play::player::{Rounds, Seated, TablePlayer};
use crate::play::ranges::legal_actions;
use crate::play::round::Round;
use crate::{Error, Game, Result, Turn};

/// How much the arena knows of an entrant's play.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Knowledge {
    /// It is a function of the public play and the hand.
    ByRounds,
    /// It is a function of the view.
    ByViews,
    /// It may be anything.
    BlackBox,
    Lbr,
}

/// Actions are named by their index among the legal ones.
pub(super) trait Host<'a> {
    fn players(&self) -> usize;
    fn constant_sum(&self) -> Option<f64>;
    fn name(&self, entrant: usize) -> &str;
    fn knowledge(&self, entrant: usize) -> Knowledge;
    /// `None` unless the game has a public form or rounds.
    fn rounds(&self) -> Option<&Rounds<'a>>;

    fn restart(&mut self) -> Result<()>;
    fn take(&mut self, action: usize) -> Result<()>;
    fn take_back(&mut self);
    fn turn(&self) -> Turn;
    fn actions(&self) -> usize;
    /// Chance's probabilities, or the payoffs once the game is over.
    fn numbers(&self) -> Vec<f64>;
    /// Where the view of `player`, whose turn it is, lies in its round.
    fn seated(&self, player: usize) -> Result<Seated<'a>>;

    /// The mix of `entrant` as `player`, whose turn it is.
    fn ask(&self, entrant: usize, player: usize) -> Result<Vec<f64>>;
    /// The same for each of `places` of a `seat`; `None` where that cannot occur.
    fn imagine(
        &self,
        entrant: usize,
        round: &Round,
        seat: usize,
        places: &mut dyn Iterator<Item = Place>,
    ) -> Result<Vec<Option<Vec<f64>>>>;
    /// The entrant's own rounds, if it is a table player.
    fn table_player(&self, entrant: usize) -> Option<&Rounds<'a>>;
}

impl dyn Host<'_> + '_ {
    /// The mix by which `entrant` would choose the hand of `seat`.
    pub fn choice(&self, entrant: usize, round: &Round, seat: usize) -> Result<Option<Vec<f64>>> {
        if let Some(own) = self.table_player(entrant) {
            return Ok(Some(own.at(round.score)?.choice(seat).0));
        }
        Ok(self.imagine(entrant, round, seat, &mut [Place::Choice].into_iter())?.remove(0))
    }

    /// What `entrant` would do after `path` with each hand in the mover's `range`. `None` once the
    /// hand has been redealt, since a view then holds more than the hand.
    pub fn mix(
        &self,
        entrant: usize,
        round: &Round,
        path: &[Step],
        range: &[f64],
    ) -> Result<Option<Arc<Mix>>> {
        if let Some(own) = self.table_player(entrant) {
            return Ok(own.at(round.score)?.decision(path).map(|it| it.mix.clone()));
        }
        let mut cursor = round.cursor(path);
        let Turn::Player(seat) = cursor.turn() else { return Ok(None) };
        cursor.rewind(0);
        for &action in path {
            if cursor.turn() == Turn::Player(seat) && cursor.redeal(action).is_some() {
                return Ok(None);
            }
            cursor.push(action);
        }
        let (hands, numbers) = (range.len(), path.iter().map(|&step| usize::from(step)));
        let held = || (0..hands).filter(|&hand| range[hand] > 0.0);
        let mut places = held().map(|hand| Place::Turn { path: numbers.clone().collect(), hand });
        let mut table = vec![0.0; usize::from(cursor.actions()) * hands];
        for (hand, mix) in held().zip(self.imagine(entrant, round, seat, &mut places)?) {
            let mix = mix.unwrap_or_default();
            let legal = match mix.len() == usize::from(cursor.actions()) {
                true => (0..cursor.actions()).collect(),
                false => legal_actions(&*cursor, hand),
            };
            for (action, probability) in legal.into_iter().zip(mix) {
                table[usize::from(action) * hands + hand] = probability;
            }
        }
        let rows = table.chunks_exact(hands).map(|row| row.iter().copied());
        Ok(Some(Arc::new(Mix::of_rows(seat, (0..).zip(rows)))))
    }
}

pub(super) struct Typed<'a, G: Game> {
    game: &'a G,
    entrants: Vec<Entrant<'a, G>>,
    /// It places views in rounds, and values the scores.
    referee: Option<TablePlayer<'a, G>>,
    /// From the start to the present, each with the action that was taken there.
    nodes: Vec<(Node<G>, usize)>,
}

impl<'a, G: Game> Typed<'a, G> {
    pub fn new(game: &'a G, entrants: Vec<Entrant<'a, G>>) -> Self {
        Self { game, entrants, referee: TablePlayer::new(game).ok(), nodes: Vec::new() }
    }

    fn here(&self) -> &Node<G> {
        &self.nodes[self.nodes.len() - 1].0
    }

    fn enter(&mut self, state: G::State) -> Result<()> {
        let node = Node::new(self.game, state).map_err(|reason| {
            let taken = self.nodes.iter().map(|(node, action)| &node.actions[*action]);
            Error::InvalidGame { history: describe(self.game, taken), reason }
        })?;
        self.nodes.push((node, 0));
        if self.nodes.len() > MAX_DEPTH { Err(too_deep()) } else { Ok(()) }
    }

    fn answer(
        &self,
        entrant: usize,
        player: usize,
        (view, actions): (&G::View, &[G::Action]),
        hypothetical: bool,
    ) -> Result<Vec<f64>> {
        let (game, Entrant { name, kind }) = (self.game, &self.entrants[entrant]);
        let mix = match kind {
            Kind::Table(own) => own.play(player, view, actions),
            Kind::Policy { policy, .. } => {
                policy(game, player, view, actions).and_then(|mix| checked(mix, actions.len()))
            }
            Kind::Agent(agent) => {
                let actions = actions.iter().map(|action| game.action_label(action)).collect();
                let question =
                    Question { player, view: game.view_label(view), actions, hypothetical };
                agent.borrow_mut().answer(&question).and_then(|it| it.mix(&question.actions))
            }
            Kind::Lbr => Ok(vec![1.0 / actions.len() as f64; actions.len()]),
        };
        mix.map_err(|error| match error {
            Error::InvalidStrategy { reason } => {
                let view = game.view_label(view);
                Error::strategy(format!("{name:?} as player {player}, who sees {view:?}: {reason}"))
            }
            error => error,
        })
    }
}

impl<'a, G: Game> Host<'a> for Typed<'a, G> {
    fn players(&self) -> usize {
        self.game.players()
    }

    fn constant_sum(&self) -> Option<f64> {
        self.game.constant_sum()
    }

    fn name(&self, entrant: usize) -> &str {
        &self.entrants[entrant].name
    }

    fn knowledge(&self, entrant: usize) -> Knowledge {
        match self.entrants[entrant].kind {
            Kind::Policy { is_by_rounds: false, .. } if self.game.public_form().is_none() => {
                Knowledge::ByViews
            }
            Kind::Table(_) | Kind::Policy { .. } => Knowledge::ByRounds,
            Kind::Agent(_) => Knowledge::BlackBox,
            Kind::Lbr => Knowledge::Lbr,
        }
    }

    fn rounds(&self) -> Option<&Rounds<'a>> {
        self.referee.as_ref().map(|referee| &referee.rounds)
    }

    fn restart(&mut self) -> Result<()> {
        self.nodes.clear();
        self.enter(self.game.start())
    }

    fn take(&mut self, action: usize) -> Result<()> {
        let last = self.nodes.len() - 1;
        self.nodes[last].1 = action;
        self.enter(self.game.next(&self.here().state, &self.here().actions[action]))
    }

    fn take_back(&mut self) {
        self.nodes.pop();
    }

    fn turn(&self) -> Turn {
        self.here().turn
    }

    fn actions(&self) -> usize {
        self.here().actions.len()
    }

    fn numbers(&self) -> Vec<f64> {
        self.here().floats().collect()
    }

    fn seated(&self, player: usize) -> Result<Seated<'a>> {
        let referee = self.referee.as_ref().ok_or_else(Error::no_hands)?;
        referee.seated(player, &self.game.view(&self.here().state))
    }

    fn ask(&self, entrant: usize, player: usize) -> Result<Vec<f64>> {
        let view = self.game.view(&self.here().state);
        self.answer(entrant, player, (&view, &self.here().actions), false)
    }

    fn imagine(
        &self,
        entrant: usize,
        round: &Round,
        seat: usize,
        places: &mut dyn Iterator<Item = Place>,
    ) -> Result<Vec<Option<Vec<f64>>>> {
        let (game, public) = (self.game, self.game.public_form());
        let viewer = round.score.zip(game.staged_form()).map(|(at, form)| (form.viewer)(game, at));
        let ask = |place: Place| {
            let found = match &viewer {
                Some(viewer) => viewer(seat, &place),
                None => public.as_ref().and_then(|form| (form.view_at)(game, seat, &place)),
            };
            let answer = |(view, actions): (G::View, Vec<G::Action>)| {
                self.answer(entrant, round.players[seat], (&view, &actions), true)
            };
            found.map(answer).transpose()
        };
        places.map(ask).collect()
    }

    fn table_player(&self, entrant: usize) -> Option<&Rounds<'a>> {
        let Kind::Table(own) = &self.entrants[entrant].kind else { return None };
        Some(&own.rounds)
    }
}
