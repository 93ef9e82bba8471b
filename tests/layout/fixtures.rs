//! The files of format 1 were written by the release that made that format. They stay byte for
//! byte, so that the tests which open them prove that users' files still open.

use std::path::Path;

/// The name, the length and the CRC-32 of the reversed bytes. Read forwards, every file that ends
/// with its own checksum has the same one.
const FORMAT_1: [(&str, usize, u32); 11] = [
    ("gambit", 1833, 0x753105d3),
    ("kuhn-exact", 840, 0xfc85e9b2),
    ("kuhn-flat", 4854, 0xa2001641),
    ("kuhn-sampled", 3379, 0x5c89b047),
    ("leduc-sampled", 27996, 0x16500773),
    ("liars-dice-duel", 18689, 0x8abe608d),
    ("liars-dice-match", 160024, 0xbacfe8b2),
    ("liars-dice", 7759, 0x53a16e60),
    ("own-type-sampled", 891, 0x63bbdf44),
    ("own-type", 1722, 0xaa0993ba),
    ("seven-fields", 34226, 0x8ef49de4),
];

#[test]
fn the_fixtures_of_format_1_are_unchanged() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    for (name, length, checksum) in FORMAT_1 {
        let mut bytes = std::fs::read(folder.join(format!("{name}.parlour"))).unwrap();
        bytes.reverse();
        assert_eq!((bytes.len(), crc32fast::hash(&bytes)), (length, checksum), "{name}");
    }
}
