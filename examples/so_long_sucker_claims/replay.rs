//! Plays a scripted line from the opening for four, checking each move against the rules.

use parlour::games::so_long_sucker::{Action, Deals, Position, SoLongSucker, State};
use parlour::{Game, Turn};

use crate::Fallible;

/// A decision made on the line.
pub struct Decision {
    pub state: State,
    pub action: Action,
    /// The number of the placing that it is, or that it follows.
    pub placing: usize,
}

pub struct Replay {
    pub game: SoLongSucker,
    pub state: State,
    pub decisions: Vec<Decision>,
    placings: usize,
}

impl Replay {
    pub fn new(deals: Deals, chips: usize) -> Fallible<Self> {
        let game = SoLongSucker::opening(4, chips)?.deals(deals);
        Ok(Self { state: game.start(), game, decisions: Vec::new(), placings: 0 })
    }

    pub fn position(&self) -> &Position {
        self.state.position()
    }

    pub fn play(&mut self, player: usize, action: Action) -> Fallible<()> {
        let Self { game, state, .. } = self;
        if game.turn(state) != Turn::Player(player) || !game.actions(state).contains(&action) {
            return Err(format!("player {player} cannot {action:?} in {}", state.position()).into());
        }
        self.decisions.push(Decision { state: *state, action, placing: self.placings });
        *state = game.next(state, &action);
        Ok(())
    }

    /// Has `player` place a chip of their own colour.
    pub fn place(&mut self, player: usize, pile: Option<usize>) -> Fallible<()> {
        self.placings += 1;
        self.play(player, Action::Place { colour: player, pile })
    }

    /// Plays `count` chips on one pile, going round in `order`. Only the first three placings are
    /// followed by a pass, so this fails unless the rules themselves keep the order after that.
    pub fn one_pile(&mut self, order: [usize; 4], count: usize) -> Fallible<()> {
        for placing in 0..count {
            let player = order[placing % 4];
            self.place(player, (placing > 0).then_some(0))?;
            if placing < 3 {
                self.play(player, Action::Pass { to: order[placing + 1] })?;
            }
        }
        Ok(())
    }

    /// The latest decision in words, with what came of it.
    pub fn last_move(&self) -> String {
        let words = |last: &Decision| self.game.describe(&last.state, last.action);
        self.decisions.last().map(words).unwrap_or_default()
    }
}
