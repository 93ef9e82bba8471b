//! The claims, and how their findings under the readings add up to a verdict.

mod bidding;
mod placings;
mod replay;

use parlour::games::seven_fields::Adjacency;

pub type Fallible<T> = Result<T, Box<dyn std::error::Error>>;

/// Judges a claim under one reading of adjacency, and under any further readings of its own.
pub type Claim = fn(Adjacency) -> Fallible<Vec<Finding>>;

pub const ALL: [Claim; 10] = [
    bidding::richer_always_wins,
    placings::seven_loses_to_five_and_six,
    bidding::six_buys_the_step,
    placings::seven_loses_only_so,
    placings::six_wins_only_so,
    placings::five_wins_only_so,
    placings::field_one_can_win,
    bidding::a_team_does_better,
    bidding::low_fields_give_up,
    bidding::a_second_team_unsettles,
];

/// What one reading makes of a claim.
pub struct Finding {
    /// What the reading says besides adjacency; may be empty.
    reading: String,
    holds: bool,
    evidence: String,
}

impl Finding {
    fn alone(holds: bool, evidence: String) -> Fallible<Vec<Self>> {
        Ok(vec![Self { reading: String::new(), holds, evidence }])
    }
}

/// The verdict, then the evidence under each group of readings that agree.
pub fn judge(claim: Claim) -> Fallible<String> {
    let mut findings = Vec::new();
    for adjacency in [Adjacency::Chain, Adjacency::Step] {
        findings.extend(claim(adjacency)?.into_iter().map(|finding| (adjacency, finding)));
    }
    let mut groups: Vec<(Vec<String>, &Finding)> = Vec::new();
    for (adjacency, finding) in &findings {
        let agrees =
            |other: &Finding| (other.holds, &other.evidence) == (finding.holds, &finding.evidence);
        let twins =
            findings.iter().filter(|(_, other)| other.reading == finding.reading && agrees(other));
        let adjacency =
            if twins.count() == 2 { "chain or step".into() } else { adjacency.to_string() };
        let name = if finding.reading.is_empty() {
            adjacency
        } else {
            format!("{adjacency}, {}", finding.reading)
        };
        match groups.iter_mut().find(|(_, known)| agrees(known)) {
            Some((names, _)) if names.contains(&name) => {}
            Some((names, _)) => names.push(name),
            None => groups.push((vec![name], finding)),
        }
    }
    let holding: Vec<String> = groups
        .iter()
        .filter(|(_, finding)| finding.holds)
        .map(|(names, _)| names.join("; "))
        .collect();
    let verdict = match holding.len() {
        0 => "refuted".into(),
        count if count == groups.len() => "holds".into(),
        _ => format!("holds only under [{}]", holding.join("; ")),
    };
    let tell = |(names, finding): &(Vec<String>, &Finding)| {
        let word = if finding.holds { "True" } else { "False" };
        format!(" {word} under [{}]: {}.", names.join("; "), finding.evidence)
    };
    Ok(format!("{verdict}.{}", groups.iter().map(tell).collect::<String>()))
}
