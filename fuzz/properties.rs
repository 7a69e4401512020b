//! What must hold for any input. The readers are included by path, so no MPI is needed.
//! docs/file-formats.md says how to run the targets.

#[expect(dead_code, unused_imports, reason = "the library's loader uses the rest")]
#[path = "../src/formats/mod.rs"]
mod formats;
#[path = "../src/formats/tests/ways.rs"]
mod ways;

use ways::{Dribble, choose, gzip, in_shares, utf16, whole};

const FORMATS: [&str; 4] = ["edgelist", "mtx", "metis", "dimacs"];

/// In each format, the graph or the fault is the same whether the text is read whole, in shares
/// cut anywhere, or in reads too short for the fast path.
pub fn text(input: &[u8]) {
    // Comments at the end let the fast path, which needs to look ahead, reach every line.
    let padded = [input, b"\n%", &[b' '; 100]].concat();
    let bytes = if input.len().is_multiple_of(4) { input } else { &padded };
    let scatter =
        input.iter().fold(0u64, |sum, &byte| sum.wrapping_mul(31).wrapping_add(byte.into()));
    let mut cuts = [0, 16, 32].map(|shift| (scatter >> shift) % (input.len() as u64 + 1));
    cuts.sort_unstable();
    for format in FORMATS {
        let text = choose("g", bytes, format).unwrap().unwrap();
        let expected = whole(bytes, text);
        assert_eq!(whole(Dribble(bytes), text), expected);
        if text.plain_from.is_some() {
            assert_eq!(in_shares(bytes, text, &cuts), expected);
        }
        assert!(expected.err().is_none_or(|fault| is_fit_to_print(&fault.cause)));
    }
}

/// Any bytes under any name give a graph, a fault or "binary". Neither gzip nor UTF-16 changes the
/// outcome, and a cut gzip file is never a graph.
pub fn file(input: &[u8]) {
    let read = |name: &str, bytes: &[u8], format| {
        choose(name, bytes, format)?.map(|text| whole(bytes, text)).transpose()
    };
    for name in ["g", "g.graph", "g.csv", "g.mtx", "g.gr", "g.gz"] {
        assert!(read(name, input, "").err().is_none_or(|fault| is_fit_to_print(&fault.cause)));
    }
    let format = FORMATS[input.len() % FORMATS.len()];
    let expected = read("g", input, format);
    let (front, back) = input.split_at(input.len() / 3);
    let members = [gzip(front), gzip(back)].concat();
    assert_eq!(read("g.gz", &members, format), expected);
    assert!(read("g.gz", &members[..members.len() - 1 - input.len() % 16], format).is_err());
    if let Ok(text) = str::from_utf8(input)
        && !text.starts_with('\u{feff}')
    {
        assert_eq!(read("g", &utf16(text, u16::to_le_bytes), format), expected);
    }
}

/// A part file gives a fault or a rank for every vertex, in reads of any length. A lone number
/// that is accepted has the value that the standard library gives it.
pub fn parts(input: &[u8]) {
    const RANKS: i32 = 1 << 20;
    let read = |text: &mut dyn std::io::Read, vertices| {
        let mut owners = vec![-1; vertices];
        formats::parts::parse(text, RANKS as usize, &mut owners).map(|()| owners)
    };
    for vertices in [1, 2, 5] {
        let outcome = read(&mut { input }, vertices);
        assert_eq!(read(&mut Dribble(input), vertices), outcome);
        match outcome {
            Ok(owners) => {
                assert!(owners.iter().all(|owner| (0..RANKS).contains(owner)));
                let number = str::from_utf8(input).ok().and_then(|text| text.parse::<f64>().ok());
                assert!(number.is_none_or(|number| number == owners[0].into()));
            }
            Err(fault) => assert!(is_fit_to_print(&fault.cause)),
        }
    }
}

fn is_fit_to_print(cause: &str) -> bool {
    (1..600).contains(&cause.len()) && !cause.contains(char::is_control)
}
