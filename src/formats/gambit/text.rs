//! From a file's bytes to the text of its game.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

use crate::{Error, Result};

/// The text, with every line ending in `\n`.
pub(crate) fn decode(bytes: Vec<u8>) -> String {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // Lines of ASCII tell nothing, and there may be millions.
    for line in bytes.split_inclusive(|&byte| byte == b'\n').filter(|line| !line.is_ascii()) {
        detector.feed(line, false);
    }
    let text = detector.guess(None, Utf8Detection::Allow).decode(&bytes).0.into_owned();
    drop(bytes);
    with_newlines(text)
}

pub(super) fn with_newlines(text: String) -> String {
    let mut bytes = text.into_bytes();
    let mut follows_return = false;
    bytes.retain_mut(|byte| {
        let is_second_half = follows_return && *byte == b'\n';
        follows_return = *byte == b'\r';
        if follows_return {
            *byte = b'\n';
        }
        !is_second_half
    });
    String::from_utf8(bytes).expect("only ASCII has changed")
}

/// The `.efg` or `.nfg` text in one of Gambit's own `.gbt` files.
pub(super) fn inside_gbt(xml: &str) -> Result<String> {
    let document = roxmltree::Document::parse(xml.trim_start()).map_err(|error| {
        let (line, column) = (error.pos().row as usize, error.pos().col as usize);
        Error::Parse { line, column, reason: format!("the XML is not well formed: {error}") }
    })?;
    let is_game = |node: &roxmltree::Node| ["efgfile", "nfgfile"].contains(&node.tag_name().name());
    let game = document.descendants().find(is_game).and_then(|node| node.text());
    game.map(str::to_owned).ok_or_else(|| {
        Error::unsupported("the XML holds no game as Gambit saves one; export it as .efg or .nfg")
    })
}
