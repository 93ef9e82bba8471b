//! Liar's Dice on the command line: its flags, and what the opener bids.

use parlour::Solution;
use parlour::games::liars_dice::{Builder, Dice, LiarsDice, Raise, Wild};

use crate::games::{Presented, whole_number};
use crate::output::{self, Failure};

/// The hands shown: so many of the likeliest, spread from low faces to high.
const TYPICAL_HANDS: usize = 6;

#[derive(clap::Args)]
pub struct Args {
    /// The dice of each of 2 to 6 players [default: 5,5]
    #[arg(long, value_name = "N,N", value_delimiter = ',', allow_hyphen_values = true, value_parser = whole_number, action = clap::ArgAction::Set)]
    dice: Option<Vec<usize>>,
    /// The faces of a die, from 2 to 10 [default: 6]
    #[arg(long, value_name = "N", allow_hyphen_values = true, value_parser = whole_number)]
    faces: Option<usize>,
    /// Which bids outrank which: quantity, max, face, perudo or bluff
    #[arg(long, value_name = "RULE", default_value = "quantity")]
    raise: Raise,
    /// The face that counts as any: none, ones or top [default: ones for perudo, top for bluff, else none]
    #[arg(long, value_name = "FACE")]
    wild: Option<Wild>,
    /// What the loser pays [default: 1]
    #[arg(long, value_name = "S", allow_hyphen_values = true)]
    stake: Option<f64>,
    /// What each neutral player gets of the stake [default: 0]
    #[arg(long, value_name = "C", allow_hyphen_values = true)]
    cut: Option<f64>,
    /// All the others pay a bidder whose called bid is exactly right
    #[arg(long)]
    everyone_loses: bool,
    /// Before bidding, a player may lay open two or more dice and roll the rest again
    #[arg(long)]
    reroll: bool,
    /// Two players hold serial numbers of so many digits instead of dice [default: 7]
    #[arg(long, value_name = "DIGITS", num_args = 0..=1, default_missing_value = "7", allow_negative_numbers = true, value_parser = whole_number)]
    banknotes: Option<usize>,
}

impl Args {
    pub fn builder(&self) -> Builder {
        let mut builder = LiarsDice::builder()
            .raise(self.raise)
            .everyone_loses(self.everyone_loses)
            .reroll(self.reroll);
        if let Some(dice) = self.dice.clone() {
            builder = builder.dice(dice);
        }
        if let Some(faces) = self.faces {
            builder = builder.faces(faces);
        }
        if let Some(wild) = self.wild {
            builder = builder.wild(wild);
        }
        if let Some(stake) = self.stake {
            builder = builder.stake(stake);
        }
        if let Some(cut) = self.cut {
            builder = builder.cut(cut);
        }
        if let Some(digits) = self.banknotes {
            builder = builder.banknotes(digits);
        }
        builder
    }
}

impl Presented for LiarsDice {
    fn title(&self) -> String {
        self.to_string()
    }

    fn highlights(&self, solution: &Solution<Self>) -> Result<String, Failure> {
        let mut rows = vec![["Hand".into(), "The opener's first move".into()]];
        for hand in typical_hands(self) {
            let (player, view, actions) = self.situation(&hand, &[])?;
            let mix = solution.profile().probabilities(self, player, &view, &actions)?;
            rows.push([hand.to_string(), output::mix(actions.iter().zip(mix))]);
        }
        Ok(output::table(&rows))
    }
}

fn typical_hands(game: &LiarsDice) -> Vec<Dice> {
    let mut hands: Vec<(usize, (Dice, f64))> = game.rolls(game.dice()[0]).enumerate().collect();
    hands.sort_by(|a, b| b.1.1.total_cmp(&a.1.1));
    hands.truncate((hands.len() / 2).max(TYPICAL_HANDS));
    hands.sort_by_key(|&(order, _)| order);
    let shown = TYPICAL_HANDS.min(hands.len());
    (0..shown).map(|place| hands[place * (hands.len() - 1) / (shown - 1)].1.0).collect()
}
