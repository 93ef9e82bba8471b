//! The numbers that the network is given: about the turn, about each choice with each group of
//! hands, and about each hand.

use super::choices::{Choice, Choices, Group, Kind};
use super::network::{HAND, Inputs, TURN};
use super::stakes::{EXACT, FALSE, MAX_GROUPS, Stakes, TRUE};
use crate::play::beliefs::{Beliefs, CREDULOUS, INFORMED, PRIOR};

/// The claims that come after one in the list, and so are likely to be legal answers to it.
#[derive(Clone, Copy, Default)]
struct Later {
    /// How many of them are true, on average.
    room: f32,
    /// The same by the prior, with the doubtful ones counting less.
    safe_room: f32,
    best: f32,
    second: f32,
    best_by_prior: f32,
    best_by_credulous: f32,
}

#[inline(always)]
fn padded<const N: usize>(parts: &[&[f32]]) -> [f32; N] {
    let (mut all, mut used) = ([0.0; N], 0);
    for part in parts {
        all[used..used + part.len()].copy_from_slice(part);
        used += part.len();
    }
    all
}

/// Spreads out the chances near 0 and 1.
fn stretched(chance: f32) -> f32 {
    let chance = chance.clamp(0.0, 1.0);
    chance.sqrt() - (1.0 - chance).sqrt()
}

fn centred(chance: f32) -> f32 {
    2.0 * chance - 1.0
}

fn squashed(evidence: f32) -> f32 {
    2.0 * evidence / (2.0 + evidence.abs())
}

/// Rises from 0 to 1, and is a half at `half`.
fn saturating(count: f32, half: f32) -> f32 {
    count.max(0.0) / (count.max(0.0) + half)
}

fn of_turn(choices: &Choices, stakes: &Stakes, beliefs: &Beliefs) -> [f32; TURN] {
    let (mover, seats, spans) = (choices.mover, stakes.seats(), &choices.spans);
    let (next, previous) = ((mover + 1) % seats, (mover + seats - 1) % seats);
    let total: f32 = spans.iter().sum();
    let ending = choices.list.iter().filter(|choice| choice.kind == Kind::Ending);
    let ending = ending.map(|choice| choice.public).reduce(|a, b| if a[0] < b[0] { b } else { a });
    let others = || (0..seats).filter(|&seat| seat != mover).map(|seat| &beliefs.0[seat]);
    let acted = others().filter(|belief| belief.turns > 0).count() as f32;
    let surprise = others().map(|belief| belief.surprise).sum::<f32>() / acted.max(1.0);
    let evidence: f32 = others().map(|belief| belief.evidence).sum();
    let turns: u32 = beliefs.0.iter().map(|belief| belief.turns).sum();
    let paid = |claimant, seat| [FALSE, TRUE].map(|result| stakes.paid(claimant, result, seat));
    padded(&[
        &[1.0, 2.0 / seats as f32, f32::from(seats == 2), f32::from(seats == 3)],
        &[mover, next, previous].map(|seat| 2.0 * spans[seat] / total),
        &[centred(saturating(total, 10.0)), 2.0 / total, 1.0 / spans[mover], 1.0 / spans[next]],
        &ending.map_or([0.0; 3], |it| [1.0, centred(it[INFORMED]), centred(it[PRIOR])]),
        &[mover, next, previous].map(|seat| beliefs.0[seat].surprise),
        &[surprise, acted / (seats - 1) as f32, saturating(turns as f32, 4.0)],
        &[mover, next].map(|seat| f32::from(beliefs.0[seat].turns > 0)),
        &paid(mover, mover),
        &paid(previous, mover),
        &paid(next, mover),
        &paid(mover, next),
        &paid(next, next),
        &[stakes.paid(mover, EXACT, mover).clamp(-2.0, 2.0) - stakes.paid(mover, TRUE, mover)],
        &[mover, next, previous].map(|seat| squashed(beliefs.0[seat].evidence)),
        &[squashed(evidence / 2.0), squashed(beliefs.corroboration(mover))],
        &[f32::from(stakes.is_graded)],
        &[f32::from(choices.list.iter().any(|choice| choice.kind == Kind::Redeal))],
    ])
}

/// It has a row for each kept group of each choice.
pub(super) fn inputs(choices: &Choices, stakes: &Stakes, beliefs: &Beliefs) -> Inputs {
    let list = &choices.list;
    let (mut later, mut all) = (vec![Later::default(); list.len()], Later::default());
    for (index, choice) in list.iter().enumerate().rev() {
        later[index] = all;
        if choice.kind == Kind::Claim {
            let [informed, credulous, prior, _] = choice.public.map(|p| p.clamp(0.0, 1.0));
            all = Later {
                room: all.room + informed,
                safe_room: all.safe_room + prior * prior,
                best: all.best.max(informed),
                second: all.second.max(informed.min(all.best)),
                best_by_prior: all.best_by_prior.max(prior),
                best_by_credulous: all.best_by_credulous.max(credulous),
            };
        }
    }
    let standing = list.iter().find(|choice| choice.kind == Kind::Ending).map(|it| it.family);
    let mut rows = Vec::with_capacity(list.iter().map(|choice| choice.groups.len()).sum());
    let mut of_choices = Vec::with_capacity(list.len());
    for (index, choice) in list.iter().enumerate() {
        let later = if choice.kind == Kind::Claim { later[index] } else { all };
        let is_kin = |other: &&Choice| other.kind == Kind::Claim && other.family == choice.family;
        let successor = match choice.kind {
            Kind::Claim => list[index + 1..].iter().find(is_kin),
            _ => list.iter().find(is_kin),
        };
        let steps = (choice.groups.len() - 1).max(1) as f32;
        let groups = || choice.groups.iter().enumerate();
        let mean: f32 = groups().map(|(group, it)| group as f32 * it.share[PRIOR]).sum();
        let shared = of_choice(choices, choice, later, all.room - later.room);
        let is_first = !list[..index].iter().any(|other| is_kin(&other));
        let kin = [
            f32::from(standing == Some(choice.family)),
            f32::from(is_first),
            successor.map_or(-1.0, |it| centred(it.public[INFORMED])),
            3.0 * mean / steps,
        ];
        of_choices.push(padded(&[&kin, &shared]));
        let mut below = [0.0; 4];
        for (group, Group { chance, value, share, is_kept }) in groups() {
            let at = |group: usize| choice.groups[group.min(choice.groups.len() - 1)].chance;
            let rank = |reading: usize| centred(below[reading] + share[reading] / 2.0);
            if *is_kept {
                let own = [
                    centred(chance[INFORMED]),
                    centred(chance[CREDULOUS]),
                    centred(chance[PRIOR]),
                    stretched(chance[INFORMED]),
                    stretched(chance[PRIOR]),
                    value.clamp(-3.0, 3.0),
                    centred(at(group.saturating_sub(1))[INFORMED]),
                    centred(at(group + 1)[INFORMED]),
                    2.0 * share[INFORMED],
                    rank(INFORMED),
                    rank(PRIOR),
                    ((group as f32 - mean) / 2.0).clamp(-3.0, 3.0),
                    group as f32 / steps,
                    f32::from(group == 0),
                ];
                rows.push((index, own));
            }
            below = std::array::from_fn(|reading| below[reading] + share[reading]);
        }
    }
    Inputs { turn: of_turn(choices, stakes, beliefs), choices: of_choices, rows }
}

fn of_choice(choices: &Choices, choice: &Choice, later: Later, skipped: f32) -> [f32; 26] {
    let next = || choice.next.iter();
    let mean: f32 = next().map(|(share, chance)| share * chance).sum();
    let variance: f32 = next().map(|(share, chance)| share * (chance - mean).powi(2)).sum();
    let doubts = |below: f32| -> f32 {
        next().map(|(share, p)| share * (0.5 + 5.0 * (below - p)).clamp(0.0, 1.0)).sum()
    };
    let [own, next, previous] = choice.leanings.map(|leaning| leaning.clamp(-4.0, 4.0));
    let is = |kind: Kind| f32::from(choice.kind == kind);
    let left = f32::from(choices.actions - choice.action);
    [
        is(Kind::Ending),
        is(Kind::Redeal),
        centred(choice.public[INFORMED]),
        centred(choice.public[CREDULOUS]),
        centred(choice.public[PRIOR]),
        stretched(choice.public[PRIOR]),
        own,
        next,
        previous,
        4.0 * variance.sqrt(),
        doubts(0.3),
        doubts(0.5),
        centred(saturating(later.room, 3.0)),
        centred(saturating(later.safe_room, 1.0)),
        (later.room / choices.spans.len() as f32).min(4.0) / 2.0,
        centred(later.best),
        centred(later.second),
        centred(later.best_by_prior),
        centred(later.best_by_credulous),
        saturating(skipped, 3.0),
        is(Kind::Claim) / (1.0 + f32::from(choice.action)),
        (f32::from(choice.answers) / left).min(1.0),
        f32::from(choice.answers == 1),
        saturating(f32::from(choice.answers), 10.0),
        is(Kind::Ending) * centred(choice.public[INFORMED]),
        is(Kind::Ending) * centred(choice.public[PRIOR]),
    ]
}

/// What a hand holds beyond its group: how good its best family is, how many true claims it knows
/// of, and how it stands to the last claim. Each is measured against the average hand.
pub(super) fn of_hands(choices: &Choices, beliefs: &Beliefs) -> Vec<[f32; HAND]> {
    let belief = &beliefs.0[choices.mover].hands;
    let mut hands = vec![[1.0f32, 0.0, 0.0, 0.0]; belief.len()];
    let claims = || choices.list.iter().filter(|choice| choice.kind == Kind::Claim);
    for (index, first) in claims().enumerate() {
        if claims().take(index).any(|earlier| earlier.family == first.family) {
            continue;
        }
        let mut room = [0.0f32; MAX_GROUPS];
        for choice in claims().filter(|choice| choice.family == first.family) {
            let doubt = (1.0 - choice.public[INFORMED]).clamp(0.0, 1.0);
            let groups = room.iter_mut().zip(&choice.groups);
            groups.for_each(|(room, it)| *room += doubt * it.chance[INFORMED].clamp(0.0, 1.0));
        }
        for (hand, &group) in hands.iter_mut().zip(&*first.group_of) {
            let room = room[usize::from(group)];
            (hand[1], hand[2]) = (hand[1].max(room), hand[2] + room / 2.0);
        }
    }
    if let Some(ending) = choices.list.iter().find(|choice| choice.kind == Kind::Ending) {
        for (hand, &group) in hands.iter_mut().zip(&*ending.group_of) {
            hand[3] = 2.0 * ending.groups[usize::from(group)].chance[INFORMED].clamp(0.0, 1.0);
        }
    }
    let mut means = [0.0; HAND];
    for (hand, chances) in hands.iter().zip(belief) {
        means = std::array::from_fn(|at| means[at] + chances[PRIOR] * hand[at]);
    }
    means[0] = 0.0;
    for hand in &mut hands {
        *hand = std::array::from_fn(|at| (hand[at] - means[at]).clamp(-2.0, 2.0));
    }
    hands
}
