//! The claims about who wins from which fields. Seat 0 is the player in question.

use parlour::games::seven_fields::{Adjacency, SevenFields};

use super::{Fallible, Finding};

const TOP: u8 = 7;

fn table(seats: usize, adjacency: Adjacency) -> Fallible<SevenFields> {
    Ok(SevenFields::builder().budgets(vec![1; seats]).adjacency(adjacency).build()?)
}

/// Every way for `seats` players to stand, in no order, from the lowest.
fn placings(seats: usize) -> Vec<Vec<u8>> {
    (0..seats).fold(vec![Vec::new()], |shorter, _| {
        let extend = |start: Vec<u8>| {
            (start.last().copied().unwrap_or(1)..=TOP).map(move |f| [&start[..], &[f]].concat())
        };
        shorter.into_iter().flat_map(extend).collect()
    })
}

/// A reading of "wins" at a table of three.
struct Reading {
    game: SevenFields,
    has_step: bool,
    sharing_counts: bool,
}

impl Reading {
    fn wins(&self, field: u8, others: &[u8]) -> Fallible<bool> {
        let reach = u8::from(self.has_step);
        for end in (field - reach).max(1)..=(field + reach).min(TOP) {
            let winners =
                self.game.winners(&[&[end], others].concat(), self.has_step.then_some(0))?;
            if winners == [0] || (self.sharing_counts && winners.contains(&0)) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Judges that a player on `field` wins, or else loses, against the fields `only` and no others.
    fn only_against(&self, field: u8, wins: bool, only: [u8; 2]) -> Fallible<(bool, String)> {
        let (verb, opposite) = if wins { ("wins", "loses") } else { ("loses", "wins") };
        let mut found = Vec::new();
        for others in placings(2) {
            if self.wins(field, &others)? == wins {
                found.push(others);
            }
        }
        let ([a, b], is_so) = (only, found.contains(&only.to_vec()));
        let named = format!("{} against {a} and {b}", if is_so { verb } else { opposite });
        Ok(match found.iter().find(|others| **others != only) {
            None => (is_so, format!("{field} {named}, and {opposite} in all other placings")),
            Some(first) => (
                false,
                format!("{field} {verb} against {} and {} (it {named})", first[0], first[1]),
            ),
        })
    }
}

fn under_each_reading(
    adjacency: Adjacency,
    judge: impl Fn(&Reading) -> Fallible<(bool, String)>,
) -> Fallible<Vec<Finding>> {
    let mut findings = Vec::new();
    for (has_step, step) in [(true, "holding the step"), (false, "nobody steps")] {
        for (sharing_counts, sharing) in [(true, "shared wins count"), (false, "sole wins only")] {
            let reading = Reading { game: table(3, adjacency)?, has_step, sharing_counts };
            let (holds, evidence) = judge(&reading)?;
            findings.push(Finding { reading: format!("{step}, {sharing}"), holds, evidence });
        }
    }
    Ok(findings)
}

/// S2: against 6 and 5, a player on 7 loses whether staying or stepping.
pub fn seven_loses_to_five_and_six(adjacency: Adjacency) -> Fallible<Vec<Finding>> {
    let game = table(3, adjacency)?;
    let winning_field = |fields: [u8; 3]| -> Fallible<(bool, u8)> {
        let winners = game.winners(&fields, Some(0))?;
        Ok((winners.contains(&0), fields[winners[0]]))
    };
    let (stay, step) = (winning_field([7, 6, 5])?, winning_field([6, 6, 5])?);
    let evidence =
        format!("field {} wins if 7 stays, and field {} if it steps to 6", stay.1, step.1);
    Finding::alone(!stay.0 && !step.0, evidence)
}

/// S4: of three players, one on 7 loses only against 5 and 6.
pub fn seven_loses_only_so(adjacency: Adjacency) -> Fallible<Vec<Finding>> {
    under_each_reading(adjacency, |reading| reading.only_against(7, false, [5, 6]))
}

/// S5: one on 6 wins only against 5 and 7.
pub fn six_wins_only_so(adjacency: Adjacency) -> Fallible<Vec<Finding>> {
    under_each_reading(adjacency, |reading| reading.only_against(6, true, [5, 7]))
}

/// S6: one on 5 wins only against 6 and 6, where it can also win by stepping to 6.
pub fn five_wins_only_so(adjacency: Adjacency) -> Fallible<Vec<Finding>> {
    under_each_reading(adjacency, |reading| {
        let (holds, evidence) = reading.only_against(5, true, [6, 6])?;
        if !reading.has_step {
            return Ok((holds, evidence));
        }
        let step_wins = reading.game.winners(&[6, 6, 6], Some(0))? == [0];
        let step = if step_wins { "wins alone" } else { "does not win" };
        Ok((holds && step_wins, format!("{evidence}; stepping to 6 there {step}")))
    })
}

/// S7: with more than seven players field 1 can win, if six others stand in one peculiar way. That
/// is taken to mean a way that includes the top field, and works wherever an eighth player stands.
pub fn field_one_can_win(adjacency: Adjacency) -> Fallible<Vec<Finding>> {
    let eight = table(8, adjacency)?;
    let mut ways = Vec::new();
    for six in placings(6).into_iter().filter(|six| six.contains(&TOP)) {
        let with = |eighth: u8| eight.winners(&[&[1], &six[..], &[eighth]].concat(), None);
        let winners = (1..=TOP).map(with).collect::<Result<Vec<_>, _>>()?;
        if winners.iter().all(|winners| winners.contains(&0)) {
            ways.push(six);
        }
    }
    let row: Vec<u8> = (1..=TOP).collect();
    let row_winner = row[table(7, adjacency)?.winners(&row, None)?[0]];
    let pair_winner = [1, 2][table(2, adjacency)?.winners(&[1, 2], None)?[0]];
    let found = match ways.as_slice() {
        [] => "no placing of six others lets it win".into(),
        [only] => format!("just one placing of six others lets it win, {only:?}"),
        several => format!("{} placings of six others let it win", several.len()),
    };
    let evidence = format!(
        "at eight seats with field 7 taken, {found}; of just seven players on 1 to 7, field \
         {row_winner} wins, and of just two on 1 and 2, field {pair_winner}"
    );
    Finding::alone(ways.len() == 1, evidence)
}
