use super::ways::{choose, gzip, utf16};
use super::{assert_fault, read};
use crate::formats::binary::{Claim, IdWidth, require_no_halves};

const MATRIX: &[u8] = b"%%MatrixMarket matrix coordinate pattern general\n2 2 1\n1 2\n";

fn syntax(name: &str, bytes: &[u8], setting: &str) -> Option<&'static str> {
    choose(name, bytes, setting).unwrap().map(|text| text.format.name)
}

fn binary(ids: &[u32]) -> Vec<u8> {
    ids.iter().flat_map(|id| id.to_le_bytes()).collect()
}

#[test]
fn a_known_extension_decides() {
    assert_eq!(syntax("G.CSV", &binary(&[1, 2]), ""), Some("edgelist"));
    assert_eq!(syntax("g.Mtx.GZ", &gzip(b"1 2\n"), ""), Some("mtx"));
    assert_eq!(syntax("g.gr", b"1 2\n", ""), Some("dimacs"));
    assert_fault(choose("g.txt", MATRIX, ""), None, "GRAPHCOMM_FORMAT=mtx");
    assert_fault(choose("g.txt", b"p sp 2 1\n", ""), None, "GRAPHCOMM_FORMAT=dimacs");
}

#[test]
fn other_files_are_text_only_if_their_first_block_is() {
    assert_eq!(syntax("g.bin", b"1 2\n3 4\n", ""), Some("edgelist"));
    assert_eq!(syntax("g.graph", b"% Z\xfcrich\n2 1\n", ""), Some("metis"));
    assert_eq!(syntax("g.graph", &utf16("2 1\n", u16::to_le_bytes), ""), Some("metis"));
    assert_eq!(syntax("g.graph.gz", &gzip(b"2 1\n"), ""), Some("metis"));
    assert_eq!(syntax("g", MATRIX, ""), Some("mtx"));
    let coloured = b"c \x1b[1mtriangle\x1b[0m\np edge 3 3\ne 1 2\ne 2 3\ne 3 1\n";
    assert_eq!(syntax("g.col", coloured, ""), Some("dimacs"));
    // These begin like gzip, UTF-16 in each order, UTF-8 and the text "1 2\n".
    for first in [559_903, 65_279, 65_534, 12_565_487, 0x0a32_2031, u32::MAX] {
        assert_eq!(syntax("g.graph", &binary(&[first, 1]), ""), None, "{first}");
    }
    assert_eq!(syntax("g.graph", &binary(&[u32::MAX, u32::MAX - 1]), ""), None);
    assert_eq!(syntax("g.bin", &binary(&[0x20_feff, 0x20_ff00]), ""), None);
    assert_eq!(syntax("g.dat", b"1 2 \xcc\xee\xf1\xea\xe2\xe0\n", ""), Some("edgelist"));
    assert_eq!(syntax("g.dat", &utf16("1 2 北京市\n", u16::to_le_bytes), ""), Some("edgelist"));
    assert_fault(choose("g.bin.gz", &gzip(&binary(&[1, 2])), ""), None, "unpack");
    assert_fault(choose("g.gz", &gzip(&binary(&[1, 2])), "binary"), None, "unpack");
}

#[test]
fn the_setting_overrides() {
    assert_eq!(syntax("g.txt", b"1 2\n3 4\n", "Binary"), None);
    assert_eq!(syntax("g.graph", b"1 2\n", "edgelist"), Some("edgelist"));
    assert_eq!(syntax("g.txt", MATRIX, "mtx"), Some("mtx"));
    assert_fault(choose("g.txt", b"1 2\n", "xml"), None, "GRAPHCOMM_FORMAT is \"xml\"");
}

#[test]
fn gzip_and_utf16_are_undone() {
    let text = "# Zürich\r\n1 2\r\n30 4\r\n";
    let members = [gzip(&text.as_bytes()[..17]), gzip(b""), gzip(&text.as_bytes()[17..])].concat();
    for (name, bytes) in [
        ("g.txt.gz", members),
        ("g.txt", utf16(text, u16::to_le_bytes)),
        ("g.txt", utf16(text, u16::to_be_bytes)),
        ("g.gz", gzip(&utf16(text, u16::to_le_bytes))),
    ] {
        assert_eq!(read(name, bytes).unwrap().ids, [1, 2, 30, 4]);
    }
}

/// `1 2\n30 4\n`, as the programs `bzip2`, `xz` and `zstd` pack it.
const PACKED: [(&str, &[u8]); 3] = [
    ("g.txt.bz2", include_bytes!("../../../fuzz/seeds/edges.bz2")),
    ("g.txt.xz", include_bytes!("../../../fuzz/seeds/edges.xz")),
    ("g.txt.ZST", include_bytes!("../../../fuzz/seeds/edges.zst")),
];

#[test]
fn every_compression_may_have_several_members_and_none_may_be_cut() {
    let gzip = gzip(b"1 2\n30 4\n");
    for (name, packed) in PACKED.into_iter().chain([("g.txt.gz", &gzip[..])]) {
        let twice = packed.repeat(2);
        assert_eq!(read(name, &twice).unwrap().ids, [1, 2, 30, 4, 1, 2, 30, 4]);
        for length in (0..twice.len()).filter(|&length| length != packed.len()) {
            assert!(read(name, &twice[..length]).is_err(), "{name} cut at {length}");
        }
        assert_fault(read(name, &packed[..packed.len() - 5]), None, "cut short");
        assert_fault(read(name, "1 2\n3 4\n5 6\n7 8\n"), None, "cannot read the file as");
    }
}

#[test]
fn zeros_may_follow_gzip_but_not_stand_within_it() {
    let member = gzip(b"1 2\n");
    assert_eq!(read("g.gz", [&member[..], &[0; 70_000]].concat()).unwrap().ids, [1, 2]);
    assert_fault(read("g.gz", [&member[..], &[0; 512], &member].concat()), None, "zeros");
}

#[test]
fn pairs_are_as_wide_as_the_name_or_the_setting_says() {
    use IdWidth::{Bits32, Bits64};
    let width = |name: &str, setting: &str, of_call| {
        Claim::of(name.as_ref(), setting.as_bytes()).width(of_call).ok()
    };
    assert_eq!(width("g.sgr", "", None), None);
    assert_eq!(width("g.sgr", "", Some(Bits64)), Some(Bits64));
    assert_eq!(width("g.sgr", "binary", None), Some(Bits32));
    assert_eq!(width("g.BIN64", "binary", Some(Bits32)), Some(Bits64));
    assert_eq!(width("g.bin32", "binary64", None), Some(Bits64));
    for halves in [[4, 0], [705_032_704, 1], [u32::MAX.into(), i32::MAX as u64]] {
        assert!(require_no_halves(halves).unwrap_err().contains(".bin32 or .bin64"));
    }
    for ids in [[4, 1], [1 << 20, 10], [u32::MAX.into(); 2]] {
        assert!(require_no_halves(ids).is_ok());
    }
}
