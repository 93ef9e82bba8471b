//! The figures of a match: the values by score, and the bidding of the first round.

use serde_json::json;

use super::{dice, sets};
use crate::explore::matches::by_score;
use crate::games::liars_dice::{Match, MatchKind};
use crate::{Profile, Result, ScoreValue};

/// The most scores on the page. The rarest are left out.
const MAX_SCORES: usize = 5000;

pub(super) fn body(game: &Match, profile: &Profile<Match>) -> Result<String> {
    let Some(mut rows) = by_score(game, profile)? else { return sets::body(game, profile) };
    rows.retain(|row| !row.is_final());
    let total = rows.len();
    rows.sort_by(|a, b| b.reach.total_cmp(&a.reach));
    let describe = |row: &ScoreValue| {
        let standing = game.standing(row.score)?;
        Some(json!({
            "counts": standing.counts(),
            "opener": standing.opener(),
            "reach": row.reach,
            "values": row.evaluation.values(),
            "nashConv": row.evaluation.nash_conv(),
        }))
    };
    let scores = json!(rows.iter().take(MAX_SCORES).filter_map(describe).collect::<Vec<_>>());
    let counted = match game.kind() {
        MatchKind::Dice | MatchKind::Bluff => "dice",
        _ => "mugs",
    };
    let opening = profile.round_at(game, game.first_standing().score())?;
    let round = dice::body(game.first_round(), &opening)?;
    Ok(format!(
        r#"{{"kind":"match","counted":"{counted}","total":{total},"scores":{scores},"round":{round}}}"#
    ))
}
