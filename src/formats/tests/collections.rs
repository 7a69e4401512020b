//! The forms in which public collections give their graphs, and files that only look like edge lists.

use super::ways::{DENSE, LISTED, Parsed, WEIGHTED, choose, gzip};
use super::{assert_fault, assert_graph, padded, read, read_for};
use crate::formats::Demands;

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
        ("0 1 2\n1 2\n", "GRAPHCOMM_FORMAT=adjacency"),
        ("0 1 2\n0 2\n0 3 4 5\n", "GRAPHCOMM_FORMAT=adjacency"),
        ("3 2\n2 1\n1 0\n", "begin it with #"),
        ("1 2 3 4 5 6\n", "6 columns and 1 rows"),
    ] {
        assert_fault(read("g", text), Some(1), cause);
        let named = read_for(DENSE, "g", "edgelist", text.as_bytes()).unwrap();
        assert_eq!(named.ids.len(), 2 * text.lines().count(), "{text:?}");
    }
    for text in [
        "0 0 1\n0 1 1\n",
        "2 1\n1 2\n",
        "0 1 2\n0 2\n",
        "3 2\n0 1\n3 1\n",
        "5 5 4\n1 2 7\n",
        "% asym positive\n0 1\n1 2 3\n2 3 1 1000\n",
        "source target\n0 1\n1 2 3\n2 3 1 1000\n",
    ] {
        let rows = text.lines().filter(|line| line.starts_with(char::is_numeric)).count();
        assert_eq!(read("g", text).unwrap().ids.len(), 2 * rows, "{text:?}");
    }
}

#[test]
fn a_format_that_cannot_be_read_is_named_and_no_setting_advised() {
    let tar = [&[b'g'; 1][..], &[0; 256], b"ustar\0", &[0; 249], b"1 2\n"].concat();
    let pairs = [1, 0, 0, 0, 2, 0, 0, 0];
    for (name, bytes, what) in [
        ("g.col.b", &pairs[..], "DIMACS"),
        ("g.sg", &pairs, "GAP"),
        ("g.npy", &pairs, "NumPy"),
        ("g.bin", b"\x93NUMPY\x01\0", "NumPy"),
        ("part-0", b"PAR1\x15\0\0\0", "Parquet"),
        ("g", b"ARROW1\0\0\xff", "Feather"),
        ("g.csv", b"PK\x03\x04\0\0", "zip"),
        ("g.tar.gz", &gzip(&tar), "tar archive"),
        ("g.txt.gz", &gzip(&tar), "tar archive"),
        ("g.net", b"*Network x\n*Vertices 2\n1 \"a\"\n2 \"b\"\n*Arcs\n1 2\n", "Pajek"),
        ("g.txt", b"*vertices 2\n*edges\n1 2\n", "Pajek"),
        ("g.gml", b"Creator \"x\"\ngraph\n[\n", "GML"),
        ("g.graphml", b"<?xml version=\"1.0\"?>\n", "GraphML"),
        ("g.dot", b"digraph g {\n1 -> 2\n}\n", "DOT"),
        ("g.json", b"{\"nodes\": []}", "JSON"),
    ] {
        let cause = choose(name, bytes, "").unwrap_err().cause;
        assert!(cause.contains(what) && !cause.contains("GRAPHCOMM_FORMAT"), "{name}: {cause}");
    }
}

#[test]
fn both_loaders_obey_what_an_edge_list_says_of_itself() {
    for request in [DENSE, LISTED] {
        let read = |text: &str, setting| read_for(request, "g", setting, text.as_bytes());
        for (text, ids) in [
            ("# Undirected graph: g\n1 2\n3 3\n", &[1, 2, 2, 1, 3, 3][..]),
            ("# Undirected graph (saved once): g\n1 2\n2 1\n3 3\n", &[1, 2, 2, 1, 3, 3]),
            ("# Undirected graph\n# Nodes: 3 Edges: 2\n1 2\n2 1\n3 3\n", &[1, 2, 2, 1, 3, 3]),
            ("% sym positive\n% 2 2 2\n1 2\n2 1\n", &[1, 2, 2, 1, 2, 1, 1, 2]),
            ("Source,Target,Type\n1,2,Undirected\n3,3,undirected\n", &[1, 2, 2, 1, 3, 3]),
        ] {
            let graph = read(text, "").unwrap();
            assert!(graph.ids == ids && graph.is_symmetric, "{graph:?}");
        }
        let directed = read("# Directed graph (each unordered pair once)\n1 2\n2 1\n", "");
        assert!(!directed.unwrap().is_symmetric);
        for (text, cause) in
            [("% sym dynamic\n1 2 -1\n", "dynamic"), ("% bip signed\n1 1\n", "bipartite")]
        {
            assert_fault(read(text, ""), Some(1), cause);
            assert_fault(read(text, "konect"), Some(1), cause);
            assert!(read(text, "edgelist").is_ok());
        }
        for (text, line, cause) in [
            (
                "# Nodes: 2 Edges: 2\n1 2\n",
                1,
                "counts 2 edges, but the file has 1: it was cut short",
            ),
            ("# Nodes: 3 Edges: 1\n1 2\n2 3\n", 1, "counts 1 edges, but the file has 2"),
            ("% asym unweighted\n% 5 2 2\n1 2\n", 2, "counts 5 edges"),
            ("<NUMBER OF LINKS> 2\n~\tInit node\tTerm node\t;\n\t1\t2\t;\n", 1, "counts 2"),
        ] {
            assert_fault(read(text, ""), Some(line), cause);
        }
    }
}

#[test]
fn gephi_says_of_each_edge_whether_it_is_directed() {
    let text = padded("Source,Target,Type,Weight\n1,2,Directed,5\n2,3,Undirected,6\n");
    let mixed = read_for(WEIGHTED, "g.csv", "", text.as_bytes()).unwrap();
    assert_eq!((mixed.ids, mixed.weights), (vec![1, 2, 2, 3, 3, 2], vec![5.0, 6.0, 6.0]));
    assert!(!mixed.is_symmetric);
    let films = "src,dst,type\n1,2,directed\n2,3,acted in\n";
    assert_eq!(read("g.csv", films).unwrap().ids, [1, 2, 2, 3]);
    let misspelt = "src,dst,type\n1,2,Undirected.\n2,3,Undirected\n";
    assert_fault(read("g.csv", misspelt), Some(2), "neither Directed nor Undirected");
    let request = Demands { adds_reverses: true, ..LISTED };
    assert_eq!(read_for(request, "g.csv", "", text.as_bytes()).unwrap().ids, [1, 2, 2, 3]);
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
