//! The figures of a game in stages: the values by score, and the chart of the first round.

use serde_json::json;

use crate::ScoreValue;
use crate::explore::scores::Scores;

/// The most scores on the page. The rarest are left out.
const MAX_SCORES: usize = 5000;

/// `round` is the first round's chart, in JSON.
pub(super) fn body(scores: &Scores, round: Option<String>) -> String {
    let mut rows: Vec<&ScoreValue> = scores.rows.values().filter(|row| !row.is_final()).collect();
    rows.sort_by(|a, b| b.reach.total_cmp(&a.reach));
    let describe = |row: &&ScoreValue| {
        json!({
            "counts": scores.presenter.counts(row.score),
            "opener": scores.opener(row.score),
            "reach": row.reach,
            "values": row.evaluation.values(),
            "nashConv": row.evaluation.nash_conv(),
        })
    };
    let listed = json!(rows.iter().take(MAX_SCORES).map(describe).collect::<Vec<_>>());
    let (counted, total) = (json!(scores.presenter.counted()), rows.len());
    let round = round.as_deref().unwrap_or("null");
    format!(
        r#"{{"kind":"match","counted":{counted},"total":{total},"scores":{listed},"round":{round}}}"#
    )
}
