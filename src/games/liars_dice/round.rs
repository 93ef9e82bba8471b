//! A round as a [`Game`]: its states, actions and views.

use std::fmt;

use super::options::MAX_PLAYERS;
use super::packed::{Numbers, Packed};
use super::payoffs::Call;
use super::{Bid, Dice, LiarsDice};
use crate::game::{Presentation, PublicForm};
use crate::{Game, Number, Turn};

/// A move in [`LiarsDice`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Action {
    /// Chance gives a player these hidden dice.
    Roll(Dice),
    /// Open the bidding, or raise.
    Bid(Bid),
    /// Challenge the standing bid.
    Call,
    /// Lay these dice open and roll the other hidden ones again. A bid must follow.
    LayOpen(Dice),
    /// Call the standing bid exact.
    Calza,
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Roll(dice) => write!(f, "roll {dice}"),
            Self::Bid(bid) => bid.fmt(f),
            Self::Call => f.pad("call"),
            Self::Calza => f.pad("calza"),
            Self::LayOpen(dice) => write!(f, "open {dice}"),
        }
    }
}

/// What every player of [`LiarsDice`] knows, as far as it bears on the rest of the round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Table {
    /// The rung of the standing bid.
    pub(super) standing: Option<u16>,
    pub(super) mover: u8,
    pub(super) phase: Phase,
    /// Whether the call was a calza.
    pub(super) is_calza: bool,
    /// The number of each player's hidden dice.
    pub(super) hidden: [u8; MAX_PLAYERS],
    pub(super) open: Dice,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Phase {
    Free,
    MustBid,
    Called,
}

/// A point of play in [`LiarsDice`].
#[derive(Clone, Debug)]
pub struct State {
    table: Table,
    /// The numbers of the public actions so far.
    path: Packed,
    /// Each player's present hand, by its number among the hands of its size.
    hands: [u32; MAX_PLAYERS],
    /// For each reroll, the player and the hand that it replaced.
    replaced: Packed,
    /// How many players have had their first roll.
    dealt: u8,
    /// Whether the mover has laid dice open and has yet to roll.
    is_rerolling: bool,
}

/// What a player of [`LiarsDice`] sees. [`LiarsDice::hand`] and [`LiarsDice::history`] read it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct View(Packed);

impl View {
    /// From the numbers of the public actions, and those of the player's own rolls.
    #[inline]
    pub(super) fn new(path: &Packed, earlier_hands: &[u32], hand: u32) -> Self {
        let with_hand = path.with(hand);
        let all = earlier_hands.iter().fold(with_hand, |list, &earlier| list.with(earlier));
        Self(all.with(earlier_hands.len() as u32))
    }

    /// The path, and the rolls. The last roll is the present hand.
    pub(super) fn parts(&self) -> (Numbers, Numbers) {
        let mut path = self.0.unpack();
        let rerolls = path.pop().unwrap_or(0) as usize;
        let mut rolls: Numbers = path.drain(path.len() - rerolls..).collect();
        rolls.extend(path.pop());
        (path, rolls)
    }
}

impl fmt::Debug for View {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (path, rolls) = self.parts();
        f.debug_struct("View").field("path", &path).field("rolls", &rolls).finish()
    }
}

impl LiarsDice {
    /// Who rolls next, if it is chance's turn.
    #[inline]
    fn roller(&self, state: &State) -> Option<u8> {
        match state.dealt {
            dealt if usize::from(dealt) < self.players() => Some(dealt),
            _ => state.is_rerolling.then_some(state.table.mover),
        }
    }

    #[inline]
    fn hand_number(state: &State, player: u8) -> usize {
        state.hands[usize::from(player)] as usize
    }

    #[inline]
    pub(super) fn view_of(state: &State, player: u8) -> View {
        let hand = state.hands[usize::from(player)];
        if state.replaced.is_empty() {
            return View::new(&state.path, &[], hand);
        }
        let replaced = state.replaced.unpack();
        let own = replaced.chunks_exact(2).filter(|reroll| reroll[0] == u32::from(player));
        View::new(&state.path, &own.map(|reroll| reroll[1]).collect::<Numbers>(), hand)
    }

    fn after_roll(&self, state: &State, roller: u8, dice: &Dice) -> State {
        let hand = self.hand_set(&state.table, roller.into()).index_of(dice);
        let mut next = State { is_rerolling: false, ..state.clone() };
        next.hands[usize::from(roller)] =
            hand.expect("the roll is one of the legal actions") as u32;
        if state.is_rerolling {
            next.replaced =
                state.replaced.with(roller.into()).with(state.hands[usize::from(roller)]);
        } else {
            next.dealt += 1;
        }
        next
    }

    /// After the call: what was called, and the count less the quantity that was bid.
    #[inline]
    pub(super) fn surplus(&self, state: &State) -> (Call, i32) {
        let (call, bid, open_surplus) = self.called_bid(&state.table);
        let matching = |seat: usize| {
            let hand =
                &self.hand_set(&state.table, seat).hands[Self::hand_number(state, seat as u8)];
            i32::from(self.matching(hand, bid.face()))
        };
        (call, open_surplus + (0..self.players()).map(matching).sum::<i32>())
    }

    /// The hidden dice of `player`; none before their first roll or during a reroll.
    pub(crate) fn hidden_dice(&self, state: &State, player: usize) -> Dice {
        if player >= state.dealt.into() || self.roller(state) == Some(player as u8) {
            return Dice::default();
        }
        self.hand_set(&state.table, player).hands[Self::hand_number(state, player as u8)]
    }
}

impl Game for LiarsDice {
    type State = State;
    type Action = Action;
    type View = View;

    #[inline]
    fn players(&self) -> usize {
        self.shared.options.dice.len()
    }

    fn start(&self) -> State {
        State {
            table: self.first_table(),
            path: Packed::EMPTY,
            hands: [0; MAX_PLAYERS],
            replaced: Packed::EMPTY,
            dealt: 0,
            is_rerolling: false,
        }
    }

    #[inline]
    fn turn(&self, state: &State) -> Turn {
        match state.table.phase {
            Phase::Called => Turn::Over,
            _ if self.roller(state).is_some() => Turn::Chance,
            _ => Turn::Player(state.table.mover.into()),
        }
    }

    fn actions(&self, state: &State) -> Vec<Action> {
        match self.roller(state) {
            Some(roller) => self
                .hand_set(&state.table, roller.into())
                .hands
                .iter()
                .copied()
                .map(Action::Roll)
                .collect(),
            None => self.actions_with(&state.table, Self::hand_number(state, state.table.mover)),
        }
    }

    fn chances(&self, state: &State) -> Vec<Number> {
        self.hand_set(&state.table, self.roller(state).unwrap_or(0).into()).chances()
    }

    #[inline]
    fn next(&self, state: &State, action: &Action) -> State {
        if let (Action::Roll(dice), Some(roller)) = (action, self.roller(state)) {
            return self.after_roll(state, roller, dice);
        }
        let number = self.number_of(&state.table, action).expect("the action is legal");
        let mut next = State {
            path: state.path.with(number as u32),
            replaced: state.replaced.clone(),
            is_rerolling: matches!(action, Action::LayOpen(_)),
            ..*state
        };
        self.advance(&mut next.table, number);
        next
    }

    #[inline]
    fn view(&self, state: &State) -> View {
        Self::view_of(state, state.table.mover)
    }

    #[inline]
    fn payoff(&self, state: &State, player: usize) -> Number {
        let (call, surplus) = self.surplus(state);
        self.payoffs.exact(call, player, surplus)
    }

    fn action_label(&self, action: &Action) -> String {
        action.to_string()
    }

    fn view_label(&self, view: &View) -> String {
        let history: String =
            self.history(view).iter().map(|action| format!(" {action}")).collect();
        let hands: Vec<String> = self.own_rolls(view).iter().map(Dice::to_string).collect();
        format!("{}:{history}", hands.join(" then "))
    }

    fn constant_sum(&self) -> Option<f64> {
        self.payoffs.constant_sum
    }

    fn public_form(&self) -> Option<PublicForm<'_, Self>> {
        Some(PublicForm::new(self))
    }

    fn presenter(&self) -> Option<Presentation<'_, Self>> {
        Some(self)
    }
}
