//! The seven-field game on the command line: its flags, and what each seat does.

use parlour::Budget;
use parlour::formats::saved::StoredGame;
use parlour::games::seven_fields::{Adjacency, Builder, Payoff, SevenFields};
use serde_json::{Value, json};

use super::shown::{Chosen, Found, GameFlags, Shown};
use crate::args::whole_number;
use crate::failure::Failure;
use crate::output;

/// The seven-field game
#[derive(clap::Args)]
pub struct Flags {
    /// The most that each of 2 to 10 seats may bid
    #[arg(long, value_name = "N,N", default_value = "2,1", value_delimiter = ',', allow_hyphen_values = true, value_parser = whole_number, action = clap::ArgAction::Set)]
    budgets: Vec<usize>,
    /// The number of fields
    #[arg(long, value_name = "N", default_value_t = 7, allow_hyphen_values = true, value_parser = whole_number)]
    fields: usize,
    /// How far the win passes down from the top field: chain or step
    #[arg(long, value_name = "READING", default_value = "chain")]
    adjacency: Adjacency,
    /// prize: the winners share 1; pot: they share the antes and bids
    #[arg(long, value_name = "KIND", default_value = "prize")]
    payoff: Payoff,
    /// The team of each seat, such as 0,1,0,1 [default: every seat alone]
    #[arg(long, value_name = "T,T", value_delimiter = ',', allow_hyphen_values = true, value_parser = whole_number, action = clap::ArgAction::Set)]
    teams: Option<Vec<usize>>,
}

impl GameFlags for Flags {
    fn choose(self, _: &Budget) -> Result<Chosen, Failure> {
        let builder = SevenFields::builder()
            .budgets(self.budgets)
            .fields(self.fields)
            .adjacency(self.adjacency)
            .payoff(self.payoff);
        Ok(StoredGame::SevenFields(self.teams.into_iter().fold(builder, Builder::teams).build()?)
            .into())
    }
}

impl Shown for SevenFields {
    fn details_key(&self) -> Option<&'static str> {
        Some("seat_report")
    }

    fn highlights(&self, found: &Found) -> Result<String, Failure> {
        let report = self.seat_report_within(&found.profile.of_game(found.game)?, &found.budget)?;
        let mut heading = ["Seat", "Player", "Value", "  Bids"].map(String::from).to_vec();
        heading.extend((1..=self.fields()).map(|field| format!("{:>6}", format!("On {field}"))));
        let mut rows = vec![heading];
        for (index, (seat, player)) in report.seats.iter().zip(self.teams()).enumerate() {
            let mut row =
                vec![index.to_string(), player.to_string(), format!("{:+.4}", seat.value)];
            let shares = [seat.bids].into_iter().chain(seat.picks.iter().copied());
            row.extend(shares.map(|share| format!("{:5.1}%", 100.0 * share)));
            rows.push(row);
        }
        let margin = 100.0 * report.margin;
        let accuracy = report.sampled_games.map(|games| {
            format!("Estimates from {games} games; a share is within {margin:.1} points, at 95%.")
        });
        Ok(output::table(&rows) + &accuracy.unwrap_or_default())
    }

    fn details(&self, found: &Found) -> Result<Option<Value>, Failure> {
        Ok(Some(json!(
            self.seat_report_within(&found.profile.of_game(found.game)?, &found.budget)?
        )))
    }
}
