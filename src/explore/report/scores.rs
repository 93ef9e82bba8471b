//! The figures of a game in stages: the values by score, and the chart of each round.

use serde_json::json;

use super::bidding::{self, Room};
use crate::explore::rounds::Rounds;
use crate::explore::scores::Scores;
use crate::{Game, Result, ScoreValue};

/// The most scores on the page. The rarest are left out.
const MAX_SCORES: usize = 5000;
/// The least share of the page that the first round gets. Half of the rest is shared evenly, and
/// half by how often each round is played.
const FIRST_SHARE: f64 = 0.2;

pub(super) fn body<G: Game>(rounds: &Rounds<G>, scores: &Scores) -> Result<String> {
    let (ends, mut rows): (Vec<&ScoreValue>, Vec<_>) =
        scores.rows.values().partition(|row| row.is_final());
    let total = rows.len();
    // The first score stays first, whatever rounding has done to the others' reach.
    rows[total.min(1)..].sort_by(|a, b| b.reach.total_cmp(&a.reach));
    rows.truncate(MAX_SCORES);
    let describe = |row: &&ScoreValue| {
        json!({
            "label": row.label,
            "counts": scores.presenter.counts(row.score),
            "opener": scores.opener(row.score),
            "reach": row.reach,
            "values": row.evaluation.values(),
            "nashConv": row.evaluation.nash_conv(),
        })
    };
    let has_one_winner = |end: &&ScoreValue| {
        let payoffs = end.evaluation.values();
        payoffs.iter().all(|&payoff| payoff == 0.0 || payoff == 1.0)
            && payoffs.iter().sum::<f64>() == 1.0
    };
    let head = json!({
        "kind": "match",
        "counted": scores.presenter.counted(),
        "areChances": ends.iter().all(has_one_winner),
        "total": total,
        "scores": rows.iter().map(describe).collect::<Vec<_>>(),
    })
    .to_string();

    let (mut room, mut charted) = (Room::default(), Vec::new());
    room.spend(head.len());
    for (index, row) in rows.iter().enumerate() {
        if room.is_full() {
            break;
        }
        let even = 1.0 / (rows.len() - index) as f64;
        let by_reach =
            row.reach / rows[index..].iter().map(|row| row.reach).sum::<f64>().max(1e-300);
        let share = even.midpoint(by_reach).max(if index == 0 { FIRST_SHARE } else { 0.0 });
        let round =
            rounds.with_lines(Some(row.score), |lines| bidding::body(lines, &mut room, share))?;
        charted.push(round.flatten().unwrap_or("null".into()));
    }
    Ok(room.with_charts(&format!(r#"{{"rounds":[{}],{}"#, charted.join(","), &head[1..])))
}
