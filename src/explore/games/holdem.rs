//! Presents hold'em endgames.

use serde_json::Value;

use super::cards;
use super::public::state_after;
use super::words::{listed, sentence};
use crate::game::presentation::{Cell, Chart, HandPresenter, Presenter};
use crate::game::{Place, PublicGame};
use crate::games::holdem::{Action, Card, Holdem, Hole, State, View};
use crate::{Error, Game, Result, Turn};

/// An action as the game names it, from words such as `Bet 250`, `b250`, `raise to 900` or `shove`.
fn label_of(text: &str) -> String {
    let text = text.trim().to_lowercase();
    let word: String = text.chars().filter(|c| c.is_alphabetic()).collect();
    let chips: String = text.chars().filter(char::is_ascii_digit).collect();
    match (&*word, Card::list("bids", &text).as_deref()) {
        (_, Ok([card])) => card.to_string(),
        ("b" | "bet", _) => format!("bet {chips}"),
        ("r" | "raise" | "raiseto", _) => format!("raise {chips}"),
        ("x" | "check", _) => "check".into(),
        ("c" | "call", _) => "call".into(),
        ("f" | "fold", _) => "fold".into(),
        ("a" | "allin" | "shove", _) => "all-in".into(),
        _ => text,
    }
}

impl Presenter<State, Action, View> for Holdem {
    fn title(&self) -> String {
        self.to_string()
    }

    fn read_situation(
        &self,
        _: Option<u64>,
        hand: &str,
        history: &str,
    ) -> Result<(usize, View, Vec<Action>)> {
        let (mut table, mut path) = (self.public_start(), Vec::new());
        for (index, text) in
            history.split([',', ';']).filter(|text| !text.trim().is_empty()).enumerate()
        {
            let count = if self.public_turn(&table) == Turn::Over {
                0
            } else {
                self.public_actions(&table)
            };
            let labels: Vec<String> =
                (0..count).map(|own| self.public_action(&table, own).to_string()).collect();
            let number =
                labels.iter().position(|label| *label == label_of(text)).ok_or_else(|| {
                    let allowed = match self.public_turn(&table) {
                        Turn::Over => "comes after the end".into(),
                        Turn::Chance => "is not a card that the river can be".into(),
                        Turn::Player(_) => format!("is not one of {}", labels.join(", ")),
                    };
                    Error::option(
                        "bids",
                        format!("action {}, {:?}, {allowed}", index + 1, text.trim()),
                    )
                })?;
            table = self.public_next(&table, number);
            path.push(number);
        }
        let Turn::Player(player) = self.public_turn(&table) else {
            return Err(Error::option(
                "bids",
                "no player is to act: the hand is over, or the river must be named",
            ));
        };
        let &[first, second] = &Card::list("hand", hand)?[..] else {
            return Err(Error::option("hand", format!("{hand:?} is not two cards such as AsKd")));
        };
        let hole = Hole::new(first, second);
        let number = self.holes().iter().position(|&own| own == hole);
        let found = number.and_then(|hand| self.view_at(player, &Place::Turn { path, hand }));
        let reason =
            || format!("{hole} is not in the range of player {player}, or has a card of the board");
        found
            .map(|(view, actions)| (player, view, actions))
            .ok_or_else(|| Error::option("hand", reason()))
    }

    fn read_action(&self, text: &str) -> Option<String> {
        Some(label_of(text))
    }

    fn hand_presenter(&self) -> Option<&dyn HandPresenter> {
        Some(self)
    }

    /// With so many hands, the table player's search ends after a few iterations.
    fn needs_solve(&self) -> bool {
        true
    }

    fn scene(&self, view: &View) -> Option<String> {
        let river = view.history().iter().filter(|action| matches!(action, Action::River(_)));
        let board: Vec<String> =
            self.board().iter().map(Card::to_string).chain(river.map(Action::to_string)).collect();
        Some(format!("The board is {}. You hold {}.", board.join(" "), view.hole()))
    }

    fn options(&self, actions: &[Action]) -> Option<String> {
        sentence([listed(actions)])
    }

    fn picture(
        &self,
        state: &State,
        taken: &[(Turn, Action)],
        viewer: Option<usize>,
    ) -> Option<Value> {
        let hole = |player| state.hole(player).into_iter().flat_map(Hole::cards);
        let hands = [0, 1].map(|player| hole(player).map(|card| card.to_string()).collect());
        let river = taken.iter().filter(|(_, action)| matches!(action, Action::River(_)));
        let river = river.map(|(_, action)| action.to_string());
        let board: Vec<String> = self.board().iter().map(Card::to_string).chain(river).collect();
        Some(cards::picture(&hands, &board, self.pot() + state.bets(), viewer))
    }

    fn tell(&self, state: &State, action: &Action, person: usize) -> String {
        match (self.turn(state), action) {
            (Turn::Player(player), _) if player != person => format!("Player {player}: {action}"),
            (_, Action::River(card)) => format!("The river is {card}."),
            _ => String::new(),
        }
    }

    fn ending(&self, state: &State) -> Option<String> {
        Some(format!("Player 0 had {}. Player 1 had {}.", state.hole(0)?, state.hole(1)?))
    }
}

impl HandPresenter for Holdem {
    fn default_play(&self) -> &str {
        "the other player checks, or folds to a bet"
    }

    fn deal_weight(&self, path: &[usize], player: usize, hand: usize, beliefs: &[&[f64]]) -> f64 {
        let mut weights = vec![0.0; beliefs[player].len()];
        self.deal_weights(&state_after(self, path), player, beliefs, &mut weights);
        weights[hand]
    }

    fn live_chart(&self) -> Option<&dyn Chart> {
        Some(self)
    }

    fn chance_label(&self, path: &[usize], action: usize) -> Option<String> {
        Some(self.public_action(&state_after(self, path), action).to_string())
    }
}

impl Chart for Holdem {
    /// Hands are pooled as in a range, such as `AKs`, and listed under their higher card.
    fn cells(&self, _: usize, _: &[usize]) -> Vec<Cell> {
        let cell = |hole: &Hole| {
            let [high, low] = hole.cards();
            let (kind, mark) = match (high.rank() == low.rank(), high.suit() == low.suit()) {
                (true, _) => (0, ""),
                (_, true) => (1, "s"),
                _ => (2, "o"),
            };
            let ranks: String = hole.to_string().chars().step_by(2).collect();
            let order = [-i32::from(high.rank()), kind, -i32::from(low.rank())];
            Cell::new(ranks + mark, order).group(high.rank())
        };
        self.holes().iter().map(cell).collect()
    }

    fn typed_hand(&self, _: usize, _: &[usize], hand: usize) -> String {
        self.holes()[hand].to_string()
    }
}
