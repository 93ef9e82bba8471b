//! The seven-field game on the command line: its flags, and what each seat does.

use parlour::games::seven_fields::{Adjacency, Builder, Payoff, SevenFields};

use crate::games::{Presented, whole_number};

#[derive(clap::Args)]
pub struct Args {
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

impl Args {
    pub fn builder(self) -> Builder {
        let builder = SevenFields::builder()
            .budgets(self.budgets)
            .fields(self.fields)
            .adjacency(self.adjacency)
            .payoff(self.payoff);
        self.teams.into_iter().fold(builder, Builder::teams)
    }
}

impl Presented for SevenFields {
    fn title(&self) -> String {
        format!("The game of {self}")
    }
}
