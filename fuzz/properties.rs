//! What must hold for any input. The readers are included by path, so no MPI is needed.
//! docs/file-formats.md says how to run the targets.

#[expect(dead_code, unused_imports, reason = "the library's loader uses the rest")]
#[path = "../src/formats/mod.rs"]
mod formats;
#[path = "../src/formats/tests/ways.rs"]
mod ways;

/// All that the readers ask of the rest of the library. A fuzzer's address space has no cap.
mod memory {
    pub fn has_room_for(_bytes: usize) -> bool {
        true
    }
}

use std::io::Cursor;

use formats::{Columns, Demands, Fault, Weights};
use ways::{
    DENSE, Dribble, LISTED, NAMED, Parsed, WEIGHTED, choose, gzip, in_shares, utf16, whole,
};

const FORMATS: [&str; 6] = ["edgelist", "adjacency", "mtx", "metis", "dimacs", "stp"];
const REQUESTS: [Demands; 3] = [DENSE, LISTED, WEIGHTED];
const COLUMNS: [&str; 7] = ["", "1,2", "2,3,1", "3,1", "payer,payee,amount", "target,", ",,weight"];

/// In each format and for each loader, the graph or the fault is the same whether the text is read
/// whole, in shares cut anywhere, or in reads too short for the fast path. Asking for weights
/// changes no id. The same holds for names, for chosen columns, and for a part of a folder.
pub fn text(input: &[u8]) {
    // Comments at the end let the fast path, which needs to look ahead, reach every line.
    let padded = [input, b"\n%", &[b' '; 130]].concat();
    let bytes = if input.len().is_multiple_of(4) { input } else { &padded };
    let scatter =
        input.iter().fold(0u64, |sum, &byte| sum.wrapping_mul(31).wrapping_add(byte.into()));
    let mut cuts = [0, 16, 32].map(|shift| (scatter >> shift) % (input.len() as u64 + 1));
    cuts.sort_unstable();
    let read = |text, request| {
        let expected = whole(|| bytes, text, request);
        assert_eq!(whole(|| Dribble(bytes), text, request), expected);
        if text.plain_from.is_some() {
            assert_eq!(in_shares(bytes, text, request, &cuts), expected);
        }
        assert_fit_to_print(expected.as_ref());
        expected
    };
    for format in FORMATS {
        let Ok(Some(text)) = choose("g", bytes, format) else { continue };
        let if_any = read(text, Demands { weights: Weights::IfAny, ..LISTED });
        if let [_, Ok(plain), Ok(weighted)] = REQUESTS.map(|request| read(text, request)) {
            // Weights can show that two edges are not each other's reverse.
            assert!(
                plain.ids == weighted.ids
                    || plain.is_symmetric && plain.ids.len() < weighted.ids.len()
            );
            assert!(if_any.is_err() || if_any == Ok(plain) || if_any == Ok(weighted));
        }
    }
    // With no format named, the checks for other tables take part.
    let columns = Columns::from_setting(COLUMNS[scatter as usize % COLUMNS.len()].as_bytes());
    let (columns, is_part) = (columns.unwrap(), scatter >> 8 & 3 == 0);
    if let Ok(Some(text)) = choose("g.csv", bytes, "") {
        for request in [WEIGHTED, NAMED] {
            let _ = read(text, Demands { columns, is_part, ..request });
        }
    }
    let vertex_list =
        formats::choose_for_vertices("g.v".as_ref(), &mut Cursor::new(bytes)).unwrap();
    assert!(read(vertex_list, LISTED).ok().is_none_or(|graph| graph.ids.is_empty()));
}

/// Any bytes under any name give a graph, a fault or "binary". Neither gzip, padded or not, nor UTF-16 changes the
/// outcome, and a cut gzip file is never a graph.
pub fn file(input: &[u8]) {
    let request = REQUESTS[input.len() / FORMATS.len() % REQUESTS.len()];
    let read = |name: &str, bytes: &[u8], format| {
        choose(name, bytes, format)?.map(|text| whole(|| bytes, text, request)).transpose()
    };
    let packed = ["g.gz", "g.bz2", "g.xz", "g.zst"];
    for name in ["g", "g.graph", "g.csv", "g.adj", "g.mtx", "g.gr", "g.stp"].iter().chain(&packed) {
        read(name, input, "").transpose().inspect(|outcome| assert_fit_to_print(outcome.as_ref()));
    }
    if let Ok(columns) = Columns::from_setting(input) {
        let table = b"ts,payer,payee,amount\n17,1,2,0.5\n";
        let text = choose("g.csv", table, "").unwrap().unwrap();
        assert_fit_to_print(whole(|| &table[..], text, Demands { columns, ..request }).as_ref());
    }
    let format = FORMATS[input.len() % FORMATS.len()];
    let expected = read("g", input, format);
    let (front, back) = input.split_at(input.len() / 3);
    let members = [gzip(front), gzip(back)].concat();
    assert_eq!(read("g.gz", &members, format), expected);
    assert_eq!(read("g.gz", &[&members[..], &[0; 9]].concat(), format), expected);
    assert!(read("g.gz", &members[..members.len() - 1 - input.len() % 16], format).is_err());
    if let Ok(text) = str::from_utf8(input)
        && !text.starts_with('\u{feff}')
    {
        assert_eq!(read("g", &utf16(text, u16::to_le_bytes), format), expected);
    }
}

/// A weight is accepted, with the same value, if the standard library reads it as a finite number.
/// Any other text gives a fault or a weight that is not NaN.
pub fn weight(input: &[u8]) {
    let bytes = [b"1 2 3\n4 5 ", input, b"\n%", &[b' '; 130]].concat();
    let text = choose("g.txt", b"1 2 3\n", "edgelist").unwrap().unwrap();
    let outcome = whole(|| &bytes[..], text, WEIGHTED);
    assert_eq!(whole(|| Dribble(&bytes), text, WEIGHTED), outcome);
    assert_fit_to_print(outcome.as_ref());
    // Rows of names have a fast path of their own.
    let named = whole(|| &bytes[..], text, NAMED);
    assert_eq!(whole(|| Dribble(&bytes), text, NAMED), named);
    match str::from_utf8(input).ok().and_then(|text| text.parse::<f64>().ok()) {
        Some(number) if number.is_finite() => {
            assert_eq!(outcome.unwrap().weights[1].to_bits(), number.to_bits());
        }
        Some(number) if number.is_nan() => assert_eq!(outcome.unwrap_err().line, Some(2)),
        _ => {}
    }
}

/// A part file gives a fault or a rank for every vertex, in reads of any length. A lone number
/// that is accepted has the value that the standard library gives it.
pub fn parts(input: &[u8]) {
    const RANKS: i32 = 1 << 20;
    let read = |text: &mut dyn std::io::Read, vertices| {
        let mut owners = Vec::new();
        formats::parts::parse(text, RANKS as usize, vertices, |owner| owners.push(owner))
            .map(|()| owners)
    };
    for vertices in [1, 2, 5] {
        let outcome = read(&mut { input }, vertices);
        assert_eq!(read(&mut Dribble(input), vertices), outcome);
        match outcome {
            Ok(owners) => {
                assert_eq!(owners.len() as u64, vertices);
                assert!(owners.iter().all(|owner| (0..RANKS).contains(owner)));
                let number = str::from_utf8(input).ok().and_then(|text| text.parse::<f64>().ok());
                assert!(number.is_none_or(|number| number == owners[0].into()));
            }
            Err(fault) => assert!(is_fit_to_print(&fault.cause)),
        }
    }
}

fn assert_fit_to_print(outcome: Result<&Parsed, &Fault>) {
    assert!(outcome.err().is_none_or(|fault| is_fit_to_print(&fault.cause)));
}

fn is_fit_to_print(cause: &str) -> bool {
    (1..1300).contains(&cause.len()) && !cause.contains(char::is_control)
}
