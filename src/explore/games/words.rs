//! Lists of numbers and of actions, as several games read and write them.

/// Numbers with spaces, commas or the like between them. Digits written together are one number each, unless
/// together they are at most `highest`.
pub fn read_numbers(text: &str, highest: u8) -> Option<Vec<u8>> {
    let mut numbers = Vec::new();
    for word in text.split(|c: char| c.is_whitespace() || ",;+[]".contains(c)) {
        match word.parse::<u8>() {
            Ok(number) if (10..=highest).contains(&number) && word.len() == 2 => {
                numbers.push(number)
            }
            _ => {
                for digit in word.chars() {
                    numbers.push(digit.to_digit(10)? as u8);
                }
            }
        }
    }
    Some(numbers)
}

pub fn listed(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

/// All of a few items, or the first and the last of many.
pub fn range(items: &[impl ToString]) -> String {
    match items {
        [first, _, _, .., last] => format!("{} to {}", first.to_string(), last.to_string()),
        few => listed(few.iter().map(ToString::to_string)),
    }
}

/// The prompt that lists these kinds of move.
pub fn sentence(parts: impl IntoIterator<Item = String>) -> Option<String> {
    let parts: Vec<String> = parts.into_iter().filter(|part| !part.is_empty()).collect();
    Some(format!("Your move: {}.", parts.join("; ")))
}
