//! Battleship, in the form of Farina, Ling, Fang and Sandholm (2019).

mod fleet;
mod options;

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

pub use options::Options;

use self::fleet::{Cells, Fleet};
use crate::game::Presentation;
use crate::{Error, Game, Number, Result, Turn};

/// Battleship. The players take turns to place their ships, unseen, and then to shoot. A player
/// sees where the other shoots, and whether an own shot misses, hits or sinks. Play ends when the
/// shots are spent or a fleet is sunk. Each sunk ship pays its value.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Options", into = "Options")]
pub struct Battleship {
    options: Options,
    fleet: Arc<Fleet>,
}

impl TryFrom<Options> for Battleship {
    type Error = Error;

    fn try_from(options: Options) -> Result<Self> {
        Self::new(options)
    }
}

impl From<Battleship> for Options {
    fn from(game: Battleship) -> Self {
        game.options
    }
}

/// A move in [`Battleship`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    /// Puts a ship down.
    Place {
        /// The ship, counted from 0.
        ship: u8,
        /// The number of the place among all of that ship's.
        place: u8,
    },
    /// Shoots at a cell, counted from 0 row by row.
    Shoot(u8),
}

/// A point of play in [`Battleship`]: the place or the cell of each move so far.
#[derive(Clone, Debug, Default)]
pub struct State(SmallVec<[u8; 16]>);

/// What a player of [`Battleship`] has seen: the places of their ships, and then each shot's cell.
/// An own shot is followed by its result.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct View {
    player: u8,
    seen: SmallVec<[u8; 16]>,
}

const RESULTS: [&str; 3] = ["miss", "hit", "sunk"];

impl Battleship {
    /// The game with these options.
    pub fn new(options: Options) -> Result<Self> {
        let options = options.checked()?;
        let fleet = Arc::new(Fleet::new(&options));
        let has_room = options.ship_sizes.iter().sum::<usize>() <= options.cells();
        if !has_room || fleet.free_places(0, 0).next().is_none() {
            return Err(Error::option("ship sizes", "the ships do not fit the board together"));
        }
        Ok(Self { options, fleet })
    }

    /// Its options, with the value of every ship.
    pub fn options(&self) -> &Options {
        &self.options
    }

    fn ships(&self) -> usize {
        self.options.ship_sizes.len()
    }

    /// The cells of each ship that `player` has placed.
    fn placed(&self, state: &State, player: usize) -> impl Iterator<Item = Cells> {
        let places = state.0.iter().skip(player).step_by(2).take(self.ships());
        places.enumerate().map(|(ship, &place)| self.fleet.cells(ship, place))
    }

    fn shots(&self, state: &State, player: usize) -> Cells {
        let shots = state.0.iter().skip(2 * self.ships() + player).step_by(2);
        shots.fold(0, |all, &cell| all | 1 << cell)
    }

    /// For each ship of `player`, whether it is sunk.
    fn losses(&self, state: &State, player: usize) -> impl Iterator<Item = bool> {
        let shots = self.shots(state, 1 - player);
        self.placed(state, player).map(move |ship| ship & !shots == 0)
    }

    /// The index in [`RESULTS`] of a shot at `cell` by `player`, who has made these `shots` before.
    fn result(&self, state: &State, player: usize, shots: Cells, cell: u8) -> u8 {
        let hit = self.placed(state, 1 - player).find(|ship| ship >> cell & 1 == 1);
        hit.map_or(0, |ship| 1 + u8::from(ship & !(shots | 1 << cell) == 0))
    }

    /// What the mover would learn by shooting at `cell`.
    pub(crate) fn result_of(&self, state: &State, cell: u8) -> &'static str {
        let player = state.0.len() % 2;
        RESULTS[usize::from(self.result(state, player, self.shots(state, player), cell))]
    }

    /// A cell as its row and its column, from 0.
    fn cell_label(&self, cell: u32) -> String {
        let width = self.options.board_width as u32;
        format!("{}_{}", cell / width, cell % width)
    }
}

impl Game for Battleship {
    type State = State;
    type Action = Action;
    type View = View;

    fn players(&self) -> usize {
        2
    }

    fn start(&self) -> State {
        State::default()
    }

    fn turn(&self, state: &State) -> Turn {
        let shots = state.0.len().saturating_sub(2 * self.ships());
        let mover = state.0.len() % 2;
        let is_sunk = shots > 0 && self.losses(state, mover).all(|is_lost| is_lost);
        if is_sunk || shots == 2 * self.options.num_shots {
            Turn::Over
        } else {
            Turn::Player(mover)
        }
    }

    fn actions(&self, state: &State) -> Vec<Action> {
        let (ship, mover) = (state.0.len() / 2, state.0.len() % 2);
        if ship < self.ships() {
            let places = self.fleet.free_places(ship, self.placed(state, mover).sum());
            return places.map(|place| Action::Place { ship: ship as u8, place }).collect();
        }
        let barred = if self.options.allow_repeated_shots { 0 } else { self.shots(state, mover) };
        let cells = (0..self.options.cells() as u8).filter(|cell| barred >> cell & 1 == 0);
        cells.map(Action::Shoot).collect()
    }

    fn next(&self, state: &State, action: &Action) -> State {
        let (Action::Place { place: number, .. } | Action::Shoot(number)) = *action;
        let mut next = SmallVec::from_slice(&state.0);
        next.push(number);
        State(next)
    }

    fn view(&self, state: &State) -> View {
        let (player, mut seen, mut shots) = (state.0.len() % 2, SmallVec::new(), 0);
        for (index, &number) in state.0.iter().enumerate() {
            let (is_own, is_shot) = (index % 2 == player, index >= 2 * self.ships());
            seen.extend((is_own || is_shot).then_some(number));
            if is_own && is_shot {
                seen.push(self.result(state, player, shots, number));
                shots |= 1 << number;
            }
        }
        View { player: player as u8, seen }
    }

    fn payoff(&self, state: &State, player: usize) -> Number {
        let lost = |player| {
            let values = self.losses(state, player).zip(&self.options.ship_values);
            values.filter(|own| own.0).fold(0.0, |sum, (_, value)| sum + value)
        };
        (lost(1 - player) - self.options.loss_multiplier * lost(player)).into()
    }

    fn action_label(&self, action: &Action) -> String {
        match *action {
            Action::Shoot(cell) => format!("shoot {}", self.cell_label(cell.into())),
            Action::Place { ship, place } => {
                let cells = self.fleet.cells(ship.into(), place);
                let [first, last] = [cells.trailing_zeros(), cells.ilog2()];
                format!("ship {} to {}", self.cell_label(first), self.cell_label(last))
            }
        }
    }

    fn view_label(&self, view: &View) -> String {
        let (places, mut shots) = view.seen.split_at(self.ships().min(view.seen.len()));
        let placed = (0..).zip(places).map(|(ship, &place)| Action::Place { ship, place });
        let mut words: Vec<String> = placed.map(|action| self.action_label(&action)).collect();
        let mut is_own = view.player == 0;
        while let Some(shot) = shots.split_off(..1 + usize::from(is_own)) {
            let what = shot.get(1).map_or("shot at", |&result| RESULTS[usize::from(result)]);
            words.push(format!("{what} {}", self.cell_label(shot[0].into())));
            is_own = !is_own;
        }
        if words.is_empty() { "start".into() } else { words.join(", ") }
    }

    fn constant_sum(&self) -> Option<f64> {
        (self.options.loss_multiplier == 1.0).then_some(0.0)
    }

    fn presenter(&self) -> Option<Presentation<'_, Self>> {
        Some(self)
    }
}
