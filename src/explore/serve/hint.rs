//! Advice as the page shows it.

use serde::Serialize;

use crate::explore::{Advice, AdvisedAction, Source, StandingBid};

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Hint {
    pub actions: Vec<Weighed>,
    pub note: Option<String>,
    pub standing_bid: Option<StandingBid>,
    /// Whether the values are estimates.
    pub is_estimate: bool,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Weighed {
    pub label: String,
    pub advised: f64,
    /// The value that `advise` prints.
    pub value: Option<f64>,
    /// Where it prints none: the value if the others end the play at once.
    pub rough_value: Option<f64>,
    /// In a game that is searched, who is proven to be able to win afterwards, and who still may.
    pub winners: Option<[Vec<usize>; 2]>,
}

impl From<Advice> for Hint {
    fn from(advice: Advice) -> Self {
        let weigh = |action: &AdvisedAction| Weighed {
            label: action.action.clone(),
            advised: action.advised,
            value: advice.shown_value(action),
            rough_value: action.fallback_value.or(action.value),
            winners: None,
        };
        Self {
            actions: advice.actions.iter().map(weigh).collect(),
            is_estimate: advice.source == Source::Player,
            note: advice.note,
            standing_bid: advice.standing_bid,
        }
    }
}
