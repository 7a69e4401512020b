//! The forms in which public collections give their graphs, and files that only look like edge lists.

use super::ways::{DENSE, LISTED, Parsed, choose};
use super::{assert_fault, assert_graph, padded, read, read_for};

#[track_caller]
fn listed(name: &str, text: &str) -> Parsed {
    let graph = read_for(LISTED, name, "", padded(text).as_bytes());
    graph.unwrap_or_else(|fault| panic!("{text:?}: {fault:?}"))
}

#[test]
fn undirected_dimacs_and_pace_problems() {
    let many_comments = "c a line that is long enough to fill the first block\n".repeat(200);
    for (name, text) in [
        ("g.col", "c tail\np edge 4 2\ne 1 2\ne 3 2\n"),
        ("g.clq", "p col 4 2\nn 1 7\nn 2 8\ne 1 2\ne 3 2\n"),
        ("g.clq", &format!("{many_comments}p edge 4 2\ne 1 2\ne 3 2\n")),
        ("g.col", "p edge 4 4\ne 1 2\ne 3 2\n"),
        ("g.col", "p edge 4 4\ne 1 2\ne 2 1\ne 3 2\ne 2 3\n"),
        ("g.gr", "c path\np tw 4 2\n1 2\nc half\n3 2\n"),
        ("g", "p ds 4 2\n1 2\n3 2\n"),
        ("g.gr", "p ocr 1 3 2\n1 2\n3 2\n"),
        ("g.gr", "p ocr 1 3 2 1\n1\n3\nc\n2\n4\n1 2\n3 2\n"),
        (
            "g.gr",
            "SECTION Graph\nNodes 4\nEdges 2\nE 1 2 9\nE 3 2 9\nEND\n\nSECTION Terminals\nT 1\nEND\nEOF",
        ),
        (
            "g.stp",
            "33D32945 STP File\nSection Comment\nEnd\nSection Graph\nNodes 4\nEdges 2\nE 1 2 9\nE 3 2 9\n",
        ),
    ] {
        assert_graph(name, &padded(text), 4, &[0, 1, 1, 0, 2, 1, 1, 2]);
        assert!(listed(name, text).is_symmetric);
    }
    assert_graph("g.stp", "SECTION Graph\nNodes 2\nArcs 1\nA 2 1 9\nEND\n", 2, &[1, 0]);
    for (name, text, line, cause) in [
        ("g.col", "p edge 4 3\ne 1 2\n", Some(1), "counts 3 entries"),
        ("g.col", "p edge 4 1\na 1 2\n", Some(2), "neither an edge"),
        ("g.gr", "p tw 4 2\n1 2\n", Some(1), "counts 2 entries"),
        ("g.hgr", "p hs 4 1\n1 2 3\n", Some(1), "no graph problem"),
        ("g.hgr", "1 4\n1 2 3\n", None, "hypergraph"),
        ("g.txt", "p tw 4 1\n1 2\n", None, "GRAPHCOMM_FORMAT=dimacs"),
        ("g.stp", "SECTION Graph\nNodes 2\nEdges 2\nE 1 2 9\nF 1 2 9\n", Some(3), "counts 2"),
    ] {
        assert_fault(read(name, text), line, cause);
    }
}

#[test]
fn metis_headers_count_in_three_ways() {
    for (text, ids, is_symmetric) in [
        ("2 3 100\n1 2\n1\n", &[0, 0, 0, 1, 1, 0][..], true),
        ("2 1 100\n1 2\n2 1\n", &[0, 1, 1, 0], true),
        ("2 1 100\n70 2\n0 1\n", &[0, 1, 1, 0], true),
        ("2 1 0\n2\n\n", &[0, 1], false),
        ("2 0\n\n\n", &[], true),
    ] {
        assert_graph("g.mgraph", text, 2, ids);
        assert_eq!(listed("g.chaco", text).is_symmetric, is_symmetric, "{text:?}");
    }
    assert_fault(read("g.graph", "2 5 100\n1 2\n1\n"), Some(1), "multigraph");
    let lopsided = listed("g.graph", "3 1\n2 3\n\n\n");
    assert!(!lopsided.is_symmetric && lopsided.warnings[0].cause.contains("do not list it alike"));
}

#[test]
fn a_matrix_may_have_its_sizes_in_a_comment() {
    for body in [
        "% 3 3 2\n1 1\n3 2\n",
        "%% 3 3 2\n% from a survey\n1 1 0.5\n3 2 0.5\n",
        "% 3 3 2\n1 1 1\n3 2 1\n",
        "% 2 3 3\n1 1\n3 2\n",
        "% 9 9 9\n3 3 2\n1 1\n3 2\n",
    ] {
        let text = format!("%%MatrixMarket matrix coordinate real general\n{body}");
        assert_graph("g.mtx", &text, 3, &[0, 0, 2, 1]);
    }
    let short = "%%MatrixMarket matrix coordinate pattern general\n% 3 3 2\n1 2\n";
    assert_fault(read("g.mtx", short), Some(2), "counts 2 entries");
}

#[test]
fn adjacency_lists() {
    for text in ["0 1 2\n5\n2 0\n", "#-c\n# GMT\nMy graph\n0,1,2\r\n5,,\r\n\r\n2,0,"] {
        assert_graph("g.adjlist", text, 6, &[0, 1, 0, 2, 2, 0]);
        assert_eq!(listed("g.adj", text).lone_vertices, [5]);
        assert_eq!(read_for(DENSE, "g.txt", "adjacency", text.as_bytes()).unwrap().vertices, 6);
        assert!(read("g.txt", text).unwrap_err().cause.contains("GRAPHCOMM_FORMAT=adjacency"));
    }
    assert_fault(read("g.adj", "0 x\n1 2\n"), Some(1), "\"x\"");
    assert_fault(read("g.adj", "AdjacencyGraph\n2\n1\n0\n1\n1\n"), Some(1), "Ligra");
}

#[test]
fn other_formats_do_not_pass_for_edge_lists() {
    let counted = format!("3 12\n{}", "1 2\n".repeat(12));
    for (text, cause) in [
        ("0 1 2 3\n1 2\n2 0 3\n", "GRAPHCOMM_FORMAT=adjacency"),
        (&format!("0{}\n1 0\n", " 1".repeat(20_000)), "GRAPHCOMM_FORMAT=adjacency"),
        ("4 5 0\n2 3 4 4\n1 3\n1 2\n1 1\n", "GRAPHCOMM_FORMAT=metis"),
        ("5 5 2\n1 2 7\n5 3 7\n", "\"5 5 2\", ends in the number of rows"),
        ("5 9 2\n1 9\n5 3\n", "begin it with #"),
        ("5 2\n1 2 0.5\n5 3 0.5\n", "begin it with #"),
        (&counted, "begin it with #"),
    ] {
        assert_fault(read("g", text), Some(1), cause);
        let named = read_for(DENSE, "g", "edgelist", text.as_bytes()).unwrap();
        assert!(named.warnings[0].cause.contains(cause), "{text:?}");
    }
    for (text, warnings) in [
        ("0 1 2\n1 2\n", 1),
        ("3 2\n2 1\n1 0\n", 1),
        ("0 1 2\n0 2\n", 0),
        ("0 0 1\n0 1 1\n", 0),
        ("5 5 4\n1 2 7\n", 0),
        ("% asym positive\n0 1\n1 2 3\n2 3 1 1000\n", 0),
        ("source target\n0 1\n1 2 3\n2 3 1 1000\n", 0),
    ] {
        assert_eq!(read("g", text).unwrap().warnings.len(), warnings, "{text:?}");
    }
    for name in ["g.col.b", "g.sg", "g.npy", "g.parquet"] {
        assert_fault(choose(name, &[1, 0, 0, 0, 2, 0, 0, 0], ""), None, "cannot be read");
    }
}

#[test]
fn the_new_loader_obeys_what_an_edge_list_says_of_itself() {
    for (text, ids) in [
        ("# Undirected graph: g\n1 2\n3 3\n", &[1, 2, 2, 1, 3, 3][..]),
        ("# Undirected graph (saved once): g\n1 2\n2 1\n3 3\n", &[1, 2, 2, 1, 3, 3]),
        ("% sym positive\n1 2\n2 1\n", &[1, 2, 2, 1, 2, 1, 1, 2]),
    ] {
        let graph = listed("g", text);
        assert!(graph.ids == ids && graph.is_symmetric && graph.warnings.is_empty(), "{graph:?}");
        assert!(read("g", text).unwrap().warnings[0].cause.contains("undirected"));
    }
    assert!(!listed("g", "# Directed graph (each unordered pair once)\n1 2\n2 1\n").is_symmetric);
    for (text, cause) in
        [("% sym dynamic\n1 2 -1\n", "dynamic"), ("% bip signed\n1 1\n", "bipartite")]
    {
        assert_fault(read_for(LISTED, "g", "", text.as_bytes()), Some(1), cause);
        assert!(read("g", text).unwrap().warnings[0].cause.contains(cause));
    }
}

#[test]
fn the_new_loader_takes_any_64_bit_id() {
    let ids: Vec<_> = (0..20).flat_map(|digits| [u64::MAX / 10u64.pow(digits), 0]).collect();
    let text: String = ids.chunks(2).map(|ends| format!("{} {}\n", ends[0], ends[1])).collect();
    assert_eq!(listed("g.txt", &text).ids, ids);
    for id in ["18446744073709551616", "99999999999999999999", "100000000000000000000"] {
        let text = padded(&format!("1 2\n{id} 1\n"));
        assert_fault(read_for(LISTED, "g.txt", "", text.as_bytes()), Some(2), "too large");
    }
}
