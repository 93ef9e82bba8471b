//! Judges ten claims about the seven-field game under each reading of the rules, one line a claim.

mod claims;

fn main() -> claims::Fallible<()> {
    for (index, claim) in claims::ALL.into_iter().enumerate() {
        println!("S{} {}", index + 1, claims::judge(claim)?);
    }
    Ok(())
}
