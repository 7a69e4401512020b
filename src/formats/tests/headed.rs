//! The formats whose header gives the counts.

use std::io::Read;

use super::{assert_fault, assert_graph, read, ways};

const GENERAL: &str = "%%MatrixMarket matrix coordinate real general\n";

#[test]
fn matrix_market() {
    for text in [
        &format!("{GENERAL}% comment\n\n4 4 2\n1 2 0.5\n\n3 3 0\n"),
        "Saved today\n%matrixmarket MATRIX Coordinate Pattern GENERAL\r\n4\t4\t2\r\n1\t2\r\n3.0\t3e0",
        "\"%%MatrixMarket\",matrix,coordinate,integer,general\n4,4,2,,\n\"1\",\"2\",7,,\n3,3,7,,\n,,,,\n",
    ] {
        assert_graph("g.mtx", text, 4, &[0, 1, 2, 2]);
    }
    for symmetry in ["symmetric", "skew-symmetric", "Hermitian"] {
        let text = format!(
            "%%MatrixMarket matrix coordinate complex {symmetry}\n3 3 2\n2 1 1 -1\n3 3 1 0\n"
        );
        assert_graph("g.mtx", &text, 3, &[1, 0, 0, 1, 2, 2]);
    }
    assert_graph("g.mtx", &format!("{GENERAL}5 5 0\n"), 5, &[]);
}

#[test]
fn matrix_market_faults() {
    for (body, line, cause) in [
        ("3 3 2\n1 2 1\n", 2, "counts 2 entries, but the file has 1"),
        ("3 3 1\n1 2 1\n2 3 1\nx\n", 4, "more entries than the 1"),
        ("3 3 1\n0 2 1\n", 3, "id 0 is out of range"),
        ("3 3 1\n1 4 1\n", 3, "allows 1 to 3"),
        ("3 4 1\n1 2 1\n", 2, "not square"),
        ("3 3\n1 2 1\n", 2, "number of entries is missing"),
        ("3 3 1 1\n", 2, "goes on after"),
        ("0 0 0\n", 2, "0 vertices"),
        ("2e18 2e18 0\n", 2, "fit in memory"),
    ] {
        assert_fault(read("g.mtx", format!("{GENERAL}{body}")), Some(line), cause);
    }
    for (text, cause) in [
        ("3 3 1\n1 2\n", "banner"),
        ("%%MatrixMarket matrix array real general\n1 1\n5\n", "coordinate format"),
        ("%%MatrixMarket matrix coordinate real upper\n1 1 0\n", "unknown symmetry"),
        ("%%MatrixMarket matrix coordinate real\n1 1 0\n", "not of the form"),
    ] {
        assert_fault(read("g.mtx", text), Some(1), cause);
    }
    assert_fault(read("g.mtx", GENERAL), None, "size line");
}

#[test]
fn metis() {
    for text in [
        "4 2\n3\n\n1 4\n3\n",
        "% comment\n\nRoad map\n4 2 0\r\n3\r\n% comment\r\n \r\n1\t4 \r\n3",
        "4,2\n3,\n,\n\"1\",\"4\"\n3,\n\n\n",
        "4 2 1\n3 9\n\n1 9 4 0.5\n3 0.5\n",
        "4 2 010\n7 3\n7\n7 1 4\n7 3\n",
        "4 2 111 2\n5 6 7 3 9\n5 6 7\n5 6 7 1 9 4 9\n5 6 7 3 9\n",
    ] {
        assert_graph("g.graph", text, 4, &[0, 2, 2, 0, 2, 3, 3, 2]);
    }
    assert_graph("g.metis", "3 1\n2\n1\n", 3, &[0, 1, 1, 0]);
    assert_graph("g.metis", "3 1\n2\n1\n\n", 3, &[0, 1, 1, 0]);
}

#[test]
fn a_metis_hub_may_have_a_very_long_line() {
    let text = format!("2 300000\n{}\n{}\n", "  2 ".repeat(300_000), "1 ".repeat(300_000));
    let format = ways::choose("g.graph", text.as_bytes(), "").unwrap().unwrap();
    assert_eq!(ways::whole(|| text.as_bytes(), format, ways::DENSE).unwrap().ids.len(), 1_200_000);
}

#[test]
fn a_metis_header_cannot_lift_the_line_limit_at_will() {
    let endless = || b"2 1000000\n".chain(std::io::repeat(b' ').take(64 << 20));
    let format = ways::choose("g.graph", b"2 1\n", "").unwrap().unwrap();
    assert_fault(ways::whole(endless, format, ways::DENSE), Some(2), "too long");
}

#[test]
fn metis_faults() {
    for (text, line, cause) in [
        ("4 1\n2\n1\n", 1, "counts 4 vertices, but the file has lines for 2"),
        ("2 1\n2\n", 1, "counts 2 vertices, but the file has lines for 1"),
        ("3 1\n2 3\n\n\n", 1, "do not list it alike"),
        ("2 1000000000000\n2\n1\n", 1, "too many for 2 vertices"),
        ("2 1 10 1000000000000\n2\n1\n", 1, "ncon"),
        ("2 3\n2\n1\n", 1, "lists 2 neighbours"),
        ("2 1\n2\n\n1\n", 4, "more vertex lines"),
        ("2 1\n3\n1\n", 2, "id 3 is out of range"),
        ("2 1\n2\n0\n", 3, "id 0 is out of range"),
        ("2 1\n2\nx\n", 3, "\"x\""),
        ("2 1 1\n2\n1 5\n", 2, "edge weight"),
        ("2 1 10 2\n5\n5 5 1\n", 2, "vertex weight"),
        ("2 1 2\n", 1, "fmt"),
        ("2 1 1 3\n", 1, "ncon"),
        ("2\n", 1, "number of edges is missing"),
        ("0 1\n1 2\n", 1, "GRAPHCOMM_FORMAT=edgelist"),
    ] {
        assert_fault(read("g.graph", text), Some(line), cause);
    }
}

#[test]
fn dimacs() {
    for text in [
        "c 9th challenge\nc\np sp 4 2\nc arcs\na 1 2 7\n\na 3 1 7\n",
        "Roads\r\nP SP 4 2\r\nA\t1\t2\t7\r\nC 5 6\r\n a 3.0 1e0",
        "p;sp;4;2\n\"a\";\"1\";\"2\";0,5\n;;;\na;3;1;7\n",
    ] {
        assert_graph("g.gr", text, 4, &[0, 1, 2, 0]);
    }
}

#[test]
fn dimacs_faults() {
    for (text, line, cause) in [
        ("p sp 2 2\na 1 2 1\n", 1, "counts 2 entries"),
        ("p sp 2 1\na 1 2 1\na 2 1 1\n", 3, "more entries"),
        ("p sp 2 1\na 1 3 1\n", 2, "out of range"),
        ("p sp 2 1\na 1,5 2 1\n", 2, "decimal comma"),
        ("p sp 2 1\n1 2 1\n", 2, "neither an arc"),
        ("p sp 2 1\np sp 2 1\n", 2, "neither an arc"),
        ("a 1 2 1\np sp 2 1\n", 1, "before the line"),
        ("p cnf 2 1\n1 2 0\n", 1, "no graph problem"),
        ("1 2\n", 1, "is missing"),
    ] {
        assert_fault(read("g.gr", text), Some(line), cause);
    }
}
