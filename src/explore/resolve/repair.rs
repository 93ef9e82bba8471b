//! Rids a mix of blunders. No other action does worse than a sure loss or better than a sure win,
//! whatever the others hold and do, so this needs no check.

use crate::explore::lines::Lines;
use crate::explore::point::{Mix, Point};
use crate::game::public::Step;

/// Values closer than this count as equal.
const TIE: f64 = 1e-12;

/// Returns which hands it has changed.
pub(super) fn repair(lines: &Lines, point: &Point, mix: &mut Mix) -> Vec<bool> {
    let (hands, path) = (point.ranges[mix.mover].prior.len(), point.numbers());
    let mut repaired = vec![false; hands];
    if !lines.minds_losing[mix.mover] {
        return repaired;
    }
    let (mut labels, mut best) = (None, None);
    let mut step_of = |label: String| {
        let labels =
            labels.get_or_insert_with(|| lines.action_labels(&point.path, mix.mover, hands));
        labels.iter().position(|known| known.as_ref() == Some(&label)).map(|step| step as Step)
    };
    let mut steps = |named: Vec<Option<String>>| -> Vec<(usize, Step)> {
        let named = named.into_iter().take(hands).enumerate();
        named.filter_map(|(hand, label)| Some((hand, step_of(label?)?))).collect()
    };
    let wins = steps(lines.presenter.sure_wins(&path, hands));
    let losses = steps(lines.presenter.blunders(&path, hands));
    for (hand, win) in wins {
        repaired[hand] = mix.chance(win, hand) < 1.0;
        mix.set_hand(hand, |action, _| f64::from(action == win), win);
    }
    for (hand, loss) in losses {
        let lost = mix.chance(loss, hand);
        if lost > 0.5 {
            let values = best.get_or_insert_with(|| lines.default_values(point, mix.mover));
            // Of equals the last, which in a bidding game leaves the others least room.
            let others = (0..).zip(values.iter()).filter(|&(action, _)| action != loss);
            let other = (others.filter_map(|(action, values)| Some((action, values[hand]?))))
                .reduce(|best, next| if next.1 >= best.1 - TIE { next } else { best });
            let Some((other, _)) = other else { continue };
            let moved = |action, p| if action == other { p + lost } else { p };
            mix.set_hand(hand, |a, p| if a == loss { 0.0 } else { moved(a, p) }, other);
        } else if lost > 0.0 {
            mix.set_hand(hand, |action, p| f64::from(action != loss) * p / (1.0 - lost), loss);
        }
        repaired[hand] |= lost > 0.0;
    }
    repaired
}
