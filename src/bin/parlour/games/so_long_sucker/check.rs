//! `check` of a written proof.

use std::path::Path;

use parlour::explore::SuckerProof;
use parlour::{Budget, Bytes};
use serde_json::json;

use super::answer::Answer;
use crate::failure::Failure;
use crate::games::shown::title;
use crate::output::{self, Output};
use crate::progress;

pub fn check_proof(
    path: &Path,
    memory: Bytes,
    budget: &Budget,
    output: Output,
) -> Result<(), Failure> {
    let (proof, positions) = progress::during("playing the strategy against every reply", || {
        let proof = SuckerProof::read(path, memory)?;
        proof.check(budget).map(|positions| (proof, positions))
    })?;
    let Answer { mut json, mut rows, .. } = Answer::forced(proof.coalition(), Some(true));
    json["positions"] = json!(positions);
    rows.insert(0, ["Game".into(), title(proof.game())]);
    json["reduced"] = json!(proof.is_reduced());
    let means =
        if proof.is_reduced() { "with the manual's reductions and counts" } else { "alone" };
    rows.push(["Checked".into(), format!("{positions} positions, by the rules {means}")]);
    output.print(&json, || Ok(output::table(&rows)))
}
