//! The move at which a player stopped needing an ally, and the help received until then.

use serde::Serialize;

use super::prospects::Prospects;
use crate::explore::games::words::listed;
use crate::game::PlayerSet;
use crate::games::so_long_sucker::{Action, PLAYER_NAMES, SoLongSucker};
use crate::{Game, Turn};

/// The first move after which a player who had needed an ally can force a win alone.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct AllianceEnd {
    /// The place of the move in the review, from 0.
    #[serde(rename = "move_index")]
    pub index: usize,
    /// Who can force a win after it.
    pub player: usize,
    /// Those with whom that player is proven to have had a forced win just before it.
    pub allies: PlayerSet,
    /// For each other player, the chips that they had given to this one by then, or had laid on piles
    /// that this one captured.
    pub chips_from: Vec<usize>,
}

impl AllianceEnd {
    /// `prospects` are those at the start and after each move, with the actions played by then.
    pub(super) fn find(
        game: &SoLongSucker,
        actions: &[Action],
        prospects: &[(usize, &Prospects)],
    ) -> Option<Self> {
        prospects.windows(2).enumerate().find_map(|(index, pair)| {
            let ((_, before), (played, after)) = (pair[0], pair[1]);
            let needed_help = |&player: &usize| {
                before.forced_winner != Some(player) && !before.open_forced_winners.contains(player)
            };
            let player = after.forced_winner.filter(needed_help)?;
            let pairs = before.pairs.iter().filter(|pair| pair.contains(player));
            let allies =
                pairs.flat_map(|pair| pair.iter()).filter(|&ally| ally != player).collect();
            Some(Self { index, player, allies, chips_from: help(game, &actions[..played], player) })
        })
    }

    pub(super) fn sentence(&self) -> String {
        let name = PLAYER_NAMES[self.player];
        let allies: Vec<_> = self.allies.iter().map(|ally| PLAYER_NAMES[ally]).collect();
        let needless = match allies.is_empty() {
            true => String::new(),
            false => format!(", and no longer needs {}", allies.join(" or ")),
        };
        let givers = self.chips_from.iter().zip(PLAYER_NAMES).filter(|(chips, _)| **chips > 0);
        let help = listed(givers.map(|(chips, giver)| format!("{chips} from {giver}")));
        format!(
            "After move {} {name} can force a win alone{needless}. Chips that {name} had been \
             given or had captured by then: {}.",
            self.index + 1,
            if help.is_empty() { "none from the others" } else { &help }
        )
    }
}

/// The chips that came to `player` from each of the others.
fn help(game: &SoLongSucker, actions: &[Action], player: usize) -> Vec<usize> {
    let (mut state, mut chips) = (game.start(), vec![0; game.players()]);
    // Who has laid the chips of each pile.
    let mut placers = vec![Vec::new(); state.position().piles().len()];
    for action in actions {
        let Turn::Player(actor) = game.turn(&state) else { break };
        state = game.next(&state, action);
        match *action {
            Action::Give { to, .. } if to == player => chips[actor] += 1,
            Action::Place { pile: None, .. } => placers.push(vec![actor]),
            Action::Place { pile: Some(pile), colour } => {
                placers[pile].push(actor);
                if state.position().piles().len() < placers.len() {
                    let taken = placers.remove(pile).into_iter();
                    taken.filter(|_| colour == player).for_each(|by| chips[by] += 1);
                }
            }
            _ => {}
        }
    }
    chips[player] = 0;
    chips
}
