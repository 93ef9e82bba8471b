//! How a round and a match of Liar's Dice are told.

use parlour::games::liars_dice::{
    Action, Dice, LiarsDice, Match, MatchKind, MatchState, MatchView, Standing, State, View,
};
use parlour::{Game, Turn};

use super::hosts::{Host, listed, range, sentence};

impl Host<Self> for LiarsDice {
    fn scene(&self, view: &View) -> String {
        let open = open_dice(&self.history(view));
        let open = if open.is_empty() { "".into() } else { format!(" Open: {}.", listed(open)) };
        format!("You hold {}.{open}", self.hand(view))
    }

    fn options(&self, actions: &[Action]) -> Option<String> {
        let bids: Vec<_> = actions.iter().filter(|one| matches!(one, Action::Bid(_))).collect();
        let laying = actions.iter().find(|action| matches!(action, Action::LayOpen(_)));
        sentence([
            range(&bids),
            listed(actions.iter().filter(|&action| *action == Action::Call)),
            listed(laying.map(|action| format!("lay dice open and reroll, as in {action}"))),
        ])
    }

    fn tell(&self, state: &State, action: &Action, person: usize) -> String {
        tell(self, state, action, person, &(0..self.players()).collect::<Vec<_>>())
    }
}

impl Host<Self> for Match {
    fn scene(&self, view: &MatchView) -> String {
        self.round_at(&view.standing()).map(|round| round.scene(view.round())).unwrap_or_default()
    }

    fn options(&self, actions: &[Action]) -> Option<String> {
        self.first_round().options(actions)
    }

    fn tell(&self, state: &MatchState, action: &Action, person: usize) -> String {
        let Some(round) = self.round_at(&state.standing()) else { return String::new() };
        let told = tell(&round, state.round(), action, person, &self.seats(&state.standing()));
        if *action != Action::Call {
            return told;
        }
        let after = self.next(state, action).standing();
        match after.opener() {
            Some(opener) => format!("{told}\n\n{}. Player {opener} opens.", tally(self, &after)),
            None => format!("{told}\n{}. The match is over.", tally(self, &after)),
        }
    }
}

fn tally(game: &Match, standing: &Standing) -> String {
    let is_for_dice = matches!(game.kind(), MatchKind::Dice | MatchKind::Bluff);
    let counts: Vec<String> = standing.counts().iter().map(u8::to_string).collect();
    format!("{} {}", if is_for_dice { "Dice left" } else { "Mugs drunk" }, counts.join(":"))
}

/// Another's action; and on a call, everyone's dice. `players` are those in the round's seats.
fn tell(
    game: &LiarsDice,
    state: &State,
    action: &Action,
    person: usize,
    players: &[usize],
) -> String {
    let Turn::Player(seat) = game.turn(state) else { return String::new() };
    let mut text = String::new();
    if players[seat] != person {
        text = format!("Player {}: {action}\n", players[seat]);
    }
    let history = game.history(&game.view(state));
    if let (Action::Call, Some(&Action::Bid(bid))) = (action, history.last()) {
        let mut all = open_dice(&history);
        for (seat, player) in players.iter().enumerate() {
            all.push(game.hidden_dice(state, seat));
            text += &format!("Player {player} had {}. ", game.hidden_dice(state, seat));
        }
        let count: u8 = all.iter().map(|dice| game.matching(dice, bid.face())).sum();
        text += &format!("The count is {count}, so {bid} is {}.", count >= bid.quantity());
    }
    text
}

fn open_dice(history: &[Action]) -> Vec<Dice> {
    let laid =
        |action: &Action| if let Action::LayOpen(dice) = action { Some(*dice) } else { None };
    history.iter().filter_map(laid).collect()
}
