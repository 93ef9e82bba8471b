//! Where the seats stand: during a game, and at the end of a line of public play.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::reading::hands;
use crate::Turn;
use crate::explore::games::public::{public_actions, state_after};
use crate::explore::report::json::short;
use crate::game::PublicGame;
use crate::games::seven_fields::{Action, SevenFields, State};

pub(super) fn picture(
    game: &SevenFields,
    state: &State,
    taken: &[(Turn, Action)],
    viewer: Option<usize>,
) -> Value {
    let (table, ends) = (state.table(), game.final_fields(state));
    let seat = |seat: usize| {
        json!({
            "player": game.teams()[seat],
            "budget": game.budgets()[seat],
            "bid": table.bid(seat),
            "field": ends.as_ref().map(|fields| fields[seat]).or(table.shown(seat)),
        })
    };
    let pick = |(turn, action): &(Turn, Action)| match (*turn, action) {
        (Turn::Player(player), Action::Pick(cards)) => {
            let is_seen = viewer.is_none_or(|viewer| viewer == player);
            Some(cards.fields().iter().map(|&field| is_seen.then_some(field)).collect::<Vec<_>>())
        }
        _ => None,
    };
    json!({
        "kind": "fields",
        "fields": game.fields(),
        "seats": (0..game.seats()).map(seat).collect::<Vec<_>>(),
        "picks": taken.iter().filter_map(pick).collect::<Vec<_>>(),
        "holder": table.holder(),
        "winners": ends.as_ref().and_then(|fields| game.winners(fields, table.holder()).ok()),
    })
}

/// The public play does not show the last card of the bid's holder, so there is an ending for each.
pub(super) fn endings(game: &SevenFields, path: &[usize], beliefs: &[&[f64]]) -> Vec<Value> {
    let (table, mut chances) = (state_after(game, path), BTreeMap::<u8, f64>::new());
    let (holder, mut step) = (table.holder(), 0);
    match (holder, path.split_last()) {
        (Some(holder), Some((&last, earlier))) if table.shown(holder).is_none() => {
            let team = game.teams()[holder];
            step = match public_actions(game, earlier, game.hands(team).count())[last] {
                Some(Action::StepDown) => -1,
                Some(Action::StepUp) => 1,
                _ => 0,
            };
            let mates = (0..game.seats()).filter(|&seat| game.teams()[seat] == team);
            let shown: Vec<u8> = mates.filter_map(|seat| table.shown(seat)).collect();
            let count = |all: &[u8], field: u8| all.iter().filter(|&&it| it == field).count();
            for (cards, &belief) in hands(game, team).iter().zip(beliefs[team]) {
                let is_hidden = |&&field: &&u8| count(cards.fields(), field) > count(&shown, field);
                if let Some(&card) = cards.fields().iter().find(is_hidden).filter(|_| belief > 0.0)
                {
                    *chances.entry(card).or_default() += belief;
                }
            }
        }
        _ => chances.extend([(0, 1.0)]),
    }
    let ending = |(card, chance): (u8, f64)| {
        let field = |seat| table.shown(seat).unwrap_or(card.saturating_add_signed(step));
        let fields: Vec<u8> = (0..game.seats()).map(field).collect();
        let (winners, chance) = (game.winners(&fields, holder).ok()?, short(chance));
        let hidden = holder.filter(|_| card > 0).map(|seat| [seat, card.into()]);
        Some(json!({ "fields": fields, "winners": winners, "hidden": hidden, "chance": chance }))
    };
    chances.into_iter().filter_map(ending).collect()
}
