//! Labels and numbers as they are printed for people.

/// From this size on, a number is printed with an exponent.
const LARGE: f64 = 1e12;

/// Whether a character can move the cursor, break a line or reverse the text after it.
pub(crate) fn steers_terminal(sign: char) -> bool {
    sign.is_control()
        || matches!(sign, '\u{61c}' | '\u{200e}' | '\u{200f}')
        || matches!(sign, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Escapes control characters and direction overrides, so that a label stays text in a terminal.
///
/// ```
/// assert_eq!(parlour::game::presentation::printable("é\n\u{202e}"), r"é\n\u{202e}");
/// ```
#[doc(hidden)]
pub fn printable(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for sign in text.chars() {
        if steers_terminal(sign) {
            escaped.extend(sign.escape_default());
        } else {
            escaped.push(sign);
        }
    }
    escaped
}

/// A payoff with its sign and so many decimals, and with an exponent if it is very large.
///
/// ```
/// use parlour::game::presentation::signed;
///
/// assert_eq!([signed(0.5, 2), signed(-1e300, 2)], ["+0.50", "-1.00e300"]);
/// ```
pub fn signed(value: f64, decimals: usize) -> String {
    if value.abs() < LARGE {
        format!("{value:+.decimals$}")
    } else {
        format!("{value:+.decimals$e}")
    }
}
