//! So Long Sucker, the game of Hausner, Nash, Shapley and Shubik, for two to four players.

mod hints;
mod key;
mod notation;
mod piles;
mod position;
mod record;
mod rules;
mod teams;
mod words;

pub use position::Position;
pub use rules::{Action, Deals};
pub use words::{CHIP_LETTERS, PLAYER_LETTERS, PLAYER_NAMES};

use serde::{Deserialize, Serialize};

use crate::game::{Contest, PerfectInformation, PlayerSet, Presentation};
use crate::{Error, Game, Number, Result, Turn};
use position::{COLOURS, Phase};
use teams::Teams;

/// An odd number with no pattern: 2^128 over the golden ratio.
const HISTORY_MIXER: u128 = 0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835;

/// So Long Sucker from an opening or any other position. The winner gets 1 and the others 0.
///
/// ```
/// use parlour::game::PlayerSet;
/// use parlour::games::so_long_sucker::{Deals, SoLongSucker};
/// use parlour::Search;
///
/// let game = SoLongSucker::new("R:ry,B:y,Y: ry,b Y BRY".parse()?).deals(Deals::Rescue);
/// let analysis = Search::new(&game).solve()?;
/// assert_eq!(analysis.outcome().possible_winners(), PlayerSet::from_iter([0, 2]));
/// # Ok::<(), parlour::Error>(())
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(into = "Stored", try_from = "Stored")]
pub struct SoLongSucker {
    position: Position,
    players: usize,
    deals: Deals,
}

impl SoLongSucker {
    /// The game in which the mover of `position` has just been given the move, with all deals.
    /// Its players are the seats up to the last one whose player or colour is on the table.
    pub fn new(position: Position) -> Self {
        Self { position, players: position.seats(), deals: Deals::All }
    }

    /// The game in which each player starts with `chips` of their colour and Red moves first.
    pub fn opening(players: usize, chips: usize) -> Result<Self> {
        if !(2..=COLOURS).contains(&players) {
            return Err(Error::option("players", format!("{players} is not from 2 to {COLOURS}")));
        }
        let most = Position::MAX_CHIPS / players;
        if !(1..=most).contains(&chips) {
            let reason = format!(
                "{chips} is not from 1 to {most}; a position holds {} chips in all",
                Position::MAX_CHIPS
            );
            return Err(Error::option("chips", reason));
        }
        Ok(Self::new(Position::opening(players, chips as u8)))
    }

    /// Sets the form of deals.
    #[must_use]
    pub fn deals(mut self, deals: Deals) -> Self {
        self.deals = deals;
        self
    }

    pub(crate) fn form_of_deals(&self) -> Deals {
        self.deals
    }

    /// The position the game was set up with.
    pub fn position(&self) -> &Position {
        &self.position
    }
}

/// The game in a file, as the text that its options are given in.
#[derive(Serialize, Deserialize)]
struct Stored {
    position: String,
    deals: String,
}

impl From<SoLongSucker> for Stored {
    fn from(game: SoLongSucker) -> Self {
        Self { position: game.position.to_string(), deals: game.deals.to_string() }
    }
}

impl TryFrom<Stored> for SoLongSucker {
    type Error = Error;

    fn try_from(stored: Stored) -> Result<Self> {
        Ok(Self::new(stored.position.parse()?).deals(stored.deals.parse()?))
    }
}

/// A position and the way play came to it, which is also all that a player sees.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct State {
    position: Position,
    /// A leading 1, then the index of each action in as few bits as its decision needs. Solvers
    /// that learn by information set need this for perfect recall. No tree that they can hold has
    /// a history too long for it; a longer one, which only sampling meets, is hashed. The search
    /// has no use for it.
    history: [u64; 2],
}

impl State {
    /// The hands, the piles and who is to move.
    pub fn position(&self) -> &Position {
        &self.position
    }
}

impl Game for SoLongSucker {
    type State = State;
    type Action = Action;
    type View = State;

    fn players(&self) -> usize {
        self.players
    }

    fn start(&self) -> State {
        let mut position = self.position;
        position.give_move(position.mover(), self.deals);
        State { position, history: [1, 0] }
    }

    #[inline]
    fn turn(&self, state: &State) -> Turn {
        match state.position.phase {
            Phase::Over => Turn::Over,
            _ => Turn::Player(state.position.actor()),
        }
    }

    fn actions(&self, state: &State) -> Vec<Action> {
        let mut actions = Vec::new();
        state.position.for_each_action(self.deals, |action| actions.push(action));
        actions
    }

    fn next(&self, state: &State, action: &Action) -> State {
        let (mut index, mut count) = (0, 0u32);
        state.position.for_each_action(self.deals, |legal| {
            if legal == *action {
                index = count;
            }
            count += 1;
        });
        let width = count.next_power_of_two().ilog2();
        let past = u128::from(state.history[1]) << 64 | u128::from(state.history[0]);
        let history = match past.leading_zeros() >= width {
            true => past << width | u128::from(index),
            false => (past ^ past >> 64).wrapping_mul(HISTORY_MIXER).wrapping_add(index.into()),
        };
        let position = state.position.after(*action, self.deals);
        State { position, history: [history as u64, (history >> 64) as u64] }
    }

    fn view(&self, state: &State) -> State {
        *state
    }

    fn payoff(&self, state: &State, player: usize) -> Number {
        i32::from(state.position.living.contains(player)).into()
    }

    fn action_label(&self, action: &Action) -> String {
        words::phrase(*action)
    }

    fn view_label(&self, view: &State) -> String {
        let task = match view.position.phase {
            Phase::Deal(_) => "deal",
            Phase::Kill(_) => "kill",
            Phase::Pass(_) => "pass",
            _ => "place",
        };
        format!("{}, {} to {task}", view.position, PLAYER_NAMES[view.position.actor()])
    }

    fn constant_sum(&self) -> Option<f64> {
        Some(1.0)
    }

    fn perfect_information(
        &self,
    ) -> Option<&impl PerfectInformation<State = State, Action = Action>> {
        Some(self)
    }

    fn presenter(&self) -> Option<Presentation<'_, Self>> {
        Some(self)
    }
}

impl PerfectInformation for SoLongSucker {
    type Key = [u64; 2];

    const DECISIVE: bool = true;

    fn key(&self, state: &State) -> [u64; 2] {
        state.position.key()
    }

    #[inline]
    fn canonical_key(&self, state: &State, players: PlayerSet) -> ([u64; 2], PlayerSet) {
        state.position.canonical_key(self.deals, players)
    }

    fn winner(&self, state: &State) -> Option<usize> {
        state.position.winner()
    }

    #[inline]
    fn players_left(&self, state: &State) -> PlayerSet {
        state.position.living
    }

    #[inline]
    fn successors(&self, state: &State, side: Option<PlayerSet>, out: &mut Vec<State>) {
        let visit = |position| out.push(State { position, history: [0; 2] });
        state.position.for_each_successor(self.deals, side, visit);
    }

    #[inline]
    fn promise(&self, state: &State, side: PlayerSet) -> i32 {
        state.position.promise(self.deals, side)
    }

    #[inline]
    fn contest(&self, state: &State, coalition: PlayerSet) -> Option<impl Contest> {
        let (position, living) = (&state.position, state.position.living);
        let has_two_teams = !(living & coalition).is_empty() && !living.is_subset(coalition);
        (has_two_teams && position.begins_move(self.deals))
            .then(|| Teams::new(position, coalition, self.deals))
    }
}
