//! Presents Liar's Dice: a round here, and a match in `matches.rs`.

mod chart;
mod matches;
mod narration;
mod odds;
mod picture;
mod reading;
mod rerolls;

use std::time::Duration;

use serde_json::Value;

use crate::game::presentation::{Chart, HandPresenter, NamedBot, Presenter, StandingBid};
use crate::games::liars_dice::{Action, Bot, LiarsDice, State, View};
use crate::{Game, Result, Strategy, Turn};
use odds::{Known, chance_of};

fn bots<G: Game>(game: &G) -> Vec<NamedBot<'_, G::View, G::Action>>
where
    Bot: Strategy<G>,
{
    let seated = |bot: Bot| -> NamedBot<G::View, G::Action> {
        (
            bot.to_string(),
            Box::new(move |player, view, all| Ok(bot.probabilities(game, player, view, all))),
        )
    };
    Bot::all().map(seated).collect()
}

impl Presenter<State, Action, View> for LiarsDice {
    fn title(&self) -> String {
        self.to_string()
    }

    fn read_situation(
        &self,
        _: Option<u64>,
        hand: &str,
        history: &str,
    ) -> Result<(usize, View, Vec<Action>)> {
        reading::read_situation(self, hand, history)
    }

    fn read_action(&self, text: &str) -> Option<String> {
        reading::read_action(self, text)
    }

    /// Nobody types the rolls before a reroll.
    fn typed_view_label(&self, view: &View) -> Option<String> {
        let history: String = self.history(view).iter().map(|it| format!(" {it}")).collect();
        Some(format!("{}:{history}", self.hand(view)))
    }

    fn hand_presenter(&self) -> Option<&dyn HandPresenter> {
        Some(self)
    }

    fn average_over_earlier_hands(
        &self,
        player: usize,
        path: &[usize],
        hand: usize,
        ask: &dyn Fn(&View, &[Action]) -> Result<Vec<f64>>,
    ) -> Result<Option<Vec<f64>>> {
        rerolls::average(self, player, path, hand, ask)
    }

    fn bots(&self, _: Duration) -> Vec<NamedBot<'_, View, Action>> {
        bots(self)
    }

    fn scene(&self, view: &View) -> Option<String> {
        Some(narration::scene(self, view))
    }

    fn options(&self, actions: &[Action]) -> Option<String> {
        narration::options(actions)
    }

    fn picture(
        &self,
        state: &State,
        taken: &[(Turn, Action)],
        viewer: Option<usize>,
    ) -> Option<Value> {
        Some(picture::picture(self, state, taken, viewer, &(0..self.players()).collect::<Vec<_>>()))
    }

    fn tell(&self, state: &State, action: &Action, person: usize) -> String {
        narration::tell(self, state, action, person, &(0..self.players()).collect::<Vec<_>>())
    }

    /// The call has shown all the dice.
    fn ending(&self, _: &State) -> Option<String> {
        Some(String::new())
    }
}

impl HandPresenter for LiarsDice {
    fn default_play(&self) -> &str {
        "the next bid is called"
    }

    /// Calling a bid that one's own dice make true.
    fn blunder(&self, path: &[usize], hand: usize) -> Option<String> {
        let (bid, seen) = Known::at(self, path).bid_and_dice(self, hand)?;
        (self.matching(&seen, bid.face()) >= bid.quantity()).then(|| Action::Call.to_string())
    }

    fn blunders(&self, path: &[usize], _: usize) -> Vec<Option<String>> {
        Known::at(self, path).calls_where(self, |missing, _| missing == 0)
    }

    /// Calling a bid that one's own dice make false. Among more players an exact bid can pay more.
    fn sure_wins(&self, path: &[usize], _: usize) -> Vec<Option<String>> {
        match self.players() {
            2 => Known::at(self, path).calls_where(self, |missing, unseen| missing > unseen),
            _ => Vec::new(),
        }
    }

    fn standing_bid(&self, path: &[usize], hand: usize, beliefs: &[&[f64]]) -> Option<StandingBid> {
        let known = Known::at(self, path);
        let (bid, seen) = known.bid_and_dice(self, hand)?;
        let believed = chance_of(self, bid, &seen, &known.others_hold(self, beliefs, bid.face()));
        // An empty sum is -0.
        Some(StandingBid::new(bid.to_string(), believed, self.odds(bid, &seen).abs()))
    }

    fn chart(&self) -> Option<&dyn Chart> {
        Some(self)
    }
}
