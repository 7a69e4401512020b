use super::ways::{LISTED, WEIGHTED};
use super::{assert_fault, padded, read_for};
use crate::formats::{Demands, Weights};

#[track_caller]
fn assert_weights(name: &str, text: &str, ids: &[u64], weights: &[f64]) {
    for text in [text, &padded(text)] {
        let graph = read_for(WEIGHTED, name, "", text.as_bytes());
        let graph = graph.unwrap_or_else(|fault| panic!("{text:?}: {fault:?}"));
        assert_eq!((&graph.ids[..], &graph.weights[..]), (ids, weights), "{text:?}");
    }
}

#[test]
fn an_edge_list_has_its_weight_after_the_ids_or_where_the_header_says() {
    for text in [
        "1 2 0.5\n30 4 -3\n",
        "1 2  .5\r\n30 4 -3.\r\n",
        "1\t2\t5e-1\t99\n30\t4\t-3E+00\t99\n",
        "1 2 5.0D-01 # first\n30 4 -3.0d0",
        "1;2;0,5\n30;4;-3,0\n",
        "\"1\",\"2\",\"0,5\"\n30,4,-3,\n",
        "1 2 {'lanes': 2, 'weight': 0.5}\n30 4 {'weight': np.float64(-3.0)}\n",
        "% asym signed\n% 2 30 30\n1 2 +0.5 1000\n30 4 -3 1001\n",
        "Links of the year\n1 2 0.5\n30 4 -3\n",
        "source target\n1 2 0.5\n30 4 -3\n",
        ":START_ID,:END_ID,:TYPE,weight:float\n1,2,ROAD,0.5\n30,4,ROAD,-3\n",
        "Source,Target,Type,Id,Label,Weight\n1,2,Directed,0,,0.5\n30,4,Directed,1,,-3\n",
        "weight,target,source\n0.5,2,1\n-3,4,30\n",
        "src,dst,capacity,Length (km)\n1,2,7,0.5\n30,4,8,-3\n",
        ",source,target,cost\n0,1,2,0.5\n1,30,4,-3\n",
        "# source target time weight\n1 2 7 0.5\n30 4 8 -3\n",
        "# FromNodeId\tToNodeId\tWeight\n1\t2\t0.5\n30\t4\t-3\n",
    ] {
        assert_weights("g.txt", text, &[1, 2, 30, 4], &[0.5, -3.0]);
    }
}

#[test]
fn every_format_that_has_weights_gives_them() {
    let matrix = |kind| format!("%%MatrixMarket matrix coordinate {kind}\n2 2 2\n2 1 5\n2 2 7\n");
    assert_weights("g.mtx", &matrix("integer general"), &[2, 1, 2, 2], &[5.0, 7.0]);
    assert_weights("g.mtx", &matrix("real skew-symmetric"), &[2, 1, 1, 2, 2, 2], &[5.0, -5.0, 7.0]);
    for (name, text) in [
        ("g.mtx", &matrix("real symmetric")[..]),
        ("g.txt", "# Undirected graph: g\n2 1 5\n2 2 7\n"),
        ("g.col", "p edge 2 2\nn 1 9\ne 2 1 5\ne 2 2 7\n"),
        ("g.gr", "SECTION Graph\nNodes 2\nEdges 2\nE 2 1 5\nE 2 2 7\nEND\n"),
        ("g.gr", "p sp 2 3\na 2 1 5\na 1 2 5\na 2 2 7\n"),
        ("g.max", "p max 2 3\nn 1 s\nn 2 t\na 2 1 5\na 1 2 5\na 2 2 7\n"),
        ("g.min", "p min 2 3\nn 1 4\na 2 1 0 9 5\na 1 2 0 9 5\na 2 2 0 9 7\n"),
    ] {
        assert_weights(name, text, &[2, 1, 1, 2, 2, 2], &[5.0, 5.0, 7.0]);
    }
    for text in ["2 1 1\n2 0.5\n1 0.5\n", "2 1 111 2\n9 9 9 2 0.5\n9 9 9 1 0.5\n"] {
        assert_weights("g.graph", text, &[1, 2, 2, 1], &[0.5, 0.5]);
    }
}

#[test]
fn a_printed_double_reads_back_exactly() {
    let mut random = fastrand::Rng::with_seed(1);
    let any = (0..100).map(|_| f64::from_bits(random.u64(..))).filter(|it| !it.is_nan());
    let mut weights: Vec<_> = any.chain([f64::MAX, 5e-324, f64::INFINITY]).collect();
    weights.extend((0..100).map(|digits| random.u64(..1 << (digits % 60)) as f64 / 1e3));
    let text: String = weights.iter().map(|weight| format!("1 2 {weight:?}\n")).collect();
    assert_weights("g.txt", &text, &[1, 2].repeat(weights.len()), &weights);
    for _ in 0..200 {
        let mut digits =
            |most| (0..random.usize(1..most)).map(|_| random.digit(10)).collect::<String>();
        let weight = format!("{}.{}", digits(9), digits(18));
        assert_weights("g.txt", &format!("1 2 {weight}\n"), &[1, 2], &[weight.parse().unwrap()]);
    }
}

#[test]
fn a_bad_weight_is_refused_only_if_weights_are_asked_for() {
    let matrix = "%%MatrixMarket matrix coordinate real general\n2 2 2\n1 2 1\n";
    for (name, text, line, cause) in [
        ("g.txt", "1 2 1\n3 4\n1 6 1\n", 2, "the weight is missing"),
        ("g.txt", "1 2 1\n1 4 # none\n", 2, "the weight is missing"),
        ("g.txt", "1,2,1\n1,4,\n", 2, "the weight is missing"),
        ("g.txt", "1\t2\t1\t9\n1\t4\t\t9\n", 2, "the weight is missing"),
        ("g.txt", "1 2 {'weight': 1}\n3 4 {}\n", 2, "the weight is missing"),
        ("g.txt", "1 2 1\n3 4 NaN\n", 2, "\"NaN\" is not a number"),
        ("g.txt", "1 2 1\n3 4 -nan\n", 2, "not a number"),
        ("g.txt", "1 2 heavy\n", 1, "\"heavy\" is not a number"),
        ("g.txt", "1 2 1\n3 4 5kg\n", 2, "\"5kg\""),
        ("g.txt", "1 2 1\n3 4 0x10\n", 2, "not a number"),
        ("g.txt", "1 2 1\n3 4 1e999\n", 2, "too large"),
        ("g.txt", "1;2;1\n3;4;1,234\n", 2, "thousands separator"),
        ("g.txt", "1;2;1\n3;4;1.234,5\n", 2, "not a number"),
        ("g.txt", "u,v,weight\n1,2,0,5\n1,3,0,5\n", 2, "split at a comma"),
        ("g.txt", "u,v,a,b\n1,2,3,4\n", 1, "which column holds the weight"),
        ("g.mtx", &format!("{matrix}2 1\n"), 4, "the weight is missing"),
        ("g.gr", "p sp 2 1\na 1 2 nan\n", 2, "not a number"),
        ("g.graph", "2 1 1\n2 1\n1 nan\n", 3, "not a number"),
    ] {
        let text = padded(text);
        assert_fault(read_for(WEIGHTED, name, "", text.as_bytes()), Some(line), cause);
        assert!(read_for(LISTED, name, "", text.as_bytes()).is_ok(), "{text:?}");
    }
}

#[test]
fn weights_if_any_are_read_where_the_file_has_them() {
    let request = Demands { weights: Weights::IfAny, ..LISTED };
    for (name, text, weights) in [
        ("g.txt", "1 2 0.5\n", &[0.5][..]),
        ("g.txt", "1 2 {}\n", &[]),
        ("g.txt", "1 2 friend\n", &[]),
        ("g.csv", "src,dst,cost\n1,2,0.5\n", &[0.5]),
        ("g.col", "p edge 2 1\nn 1 7\ne 1 2\n", &[]),
        ("g.col", "p edge 2 1\nc\ne 1 2 7\n", &[7.0, 7.0]),
        ("g.stp", "SECTION Graph\nNodes 2\nArcs 1\nA 2 1 9\n", &[9.0]),
    ] {
        assert_eq!(
            read_for(request, name, "", text.as_bytes()).unwrap().weights,
            weights,
            "{text:?}"
        );
    }
    assert_fault(read_for(request, "g.txt", "", b"1 2 0.5\n3 4\n"), Some(2), "weight is missing");
    let two = b"u,v,cost,length\n1,2,3,4\n";
    assert_fault(read_for(request, "g.csv", "", two), Some(1), "which column holds the weight");
}

#[test]
fn a_file_without_weights_is_refused() {
    for (name, text, line) in [
        ("g.txt", "# plain\n1 2\n", Some(2)),
        ("g.txt", "source,target,timestamp\n1,2,1700000000\n", Some(1)),
        ("out.g", "% asym unweighted\n1 2 1 1700000000\n", Some(1)),
        ("g.mtx", "%%MatrixMarket matrix coordinate pattern general\n2 2 0\n", Some(1)),
        ("g.mtx", "%%MatrixMarket matrix coordinate complex general\n2 2 0\n", Some(1)),
        ("g.graph", "2 1 10\n5 2\n5 1\n", Some(1)),
        ("g.adj", "1 2 3\n", None),
    ] {
        assert_fault(read_for(WEIGHTED, name, "", text.as_bytes()), line, "weights were asked for");
        let request = Demands { weights: Weights::IfAny, ..LISTED };
        assert!(read_for(request, name, "", text.as_bytes()).unwrap().weights.is_empty());
    }
    assert_fault(read_for(WEIGHTED, "g.col", "", b"p edge 2 1\ne 1 2\n"), Some(2), "missing");
}
