use super::ways::{NAMED, Parsed};
use super::{assert_fault, padded, read_for};
use crate::formats::{Columns, Demands, Fault};

#[track_caller]
fn read(columns: &str, text: &str) -> Result<Parsed, Fault> {
    let columns = Columns::from_setting(columns.as_bytes()).unwrap();
    read_for(Demands { columns, ..NAMED }, "g", "", padded(text).as_bytes())
}

#[track_caller]
fn assert_ends(columns: &str, text: &str, expected: &[&str]) {
    let graph = read(columns, text).unwrap_or_else(|fault| panic!("{text:?}: {fault:?}"));
    let name = |&id: &u64| str::from_utf8(&graph.names[id as usize]).unwrap();
    assert_eq!(Vec::from_iter(graph.ids.iter().map(name)), expected, "{text:?}");
}

#[test]
fn the_first_row_is_a_header_or_an_edge_by_rule() {
    for (columns, text) in [
        ("", "ann bob\nbob cy\n"),
        ("", "# friends\n\nann\tbob\r\n\r\nbob\tcy\r\n"),
        ("", "ann  bob {'weight': 1, 'a': 2}\nbob cy {'weight': 2} \n"),
        ("", "ann bob # first\nbob cy\n"),
        ("", "source target\nann bob\nbob cy\n"),
        ("", "Friends;;\n;;\nid;Target;Source\n-;-;-\n1;bob;ann\n2; cy ;bob\n"),
        ("", "src,dst\nann,bob\nsrc,dst\n\"bob\",\"cy\"\n"),
        ("", "# target,source\nbob,ann\ncy,bob\n"),
        ("", "\"from\",\"to\"\n\"1\",\"ann\",\"bob\"\n\"2\",\"bob\",\"cy\"\n"),
        ("1,2", "ann,bob\nbob,cy\n"),
        ("3,1", "bob|x|ann\ncy||bob\n"),
        ("1,2", "src,dst\nann,bob\nbob,cy\n"),
        ("payer,payee", "Payments, 2024\nts,payer,payee\n17,ann,bob\n18,bob,cy\n"),
        ("payer,payee", "payer\tpayee\nann\tbob\nbob\tcy\n"),
    ] {
        assert_ends(columns, text, &["ann", "bob", "bob", "cy"]);
    }
    assert_ends("", "v1 v2\nv2 v3\n", &["v1", "v2", "v2", "v3"]);
    assert_ends("", "source,target\nsource,a\n", &["source", "a"]);
    assert_fault(read("", "ann,bob\nbob,cy\n"), Some(1), "could be a header or an edge");
    assert_fault(read("payer,paid", "payer,payee\nann,bob\n"), Some(1), "no column \"paid\"");
    assert_fault(read("", "source,target\n"), None, "no edges");
}

#[test]
fn a_name_is_any_text() {
    let long = "1234567890".repeat(30);
    for (cell, name) in [
        ("-5", "-5"),
        ("007", "007"),
        (&long, &long),
        ("New York", "New York"),
        ("#rust", "#rust"),
        ("C #1", "C #1"),
        ("'t Hooft'", "'t Hooft'"),
        ("\"Smith, \"\"J\"\"\"", "Smith, \"J\""),
        ("\" a \"", " a "),
        ("5\" disk", "5\" disk"),
        ("=1+1", "=1+1"),
        ("北京", "北京"),
    ] {
        assert_ends("", &format!("u,v\n{cell},x\nx,{cell}\n"), &[name, "x", "x", name]);
    }
    assert_ends("", "New York\tSt. Louis, MO\n", &["New York", "St. Louis, MO"]);
}

#[test]
fn weights_and_directions_are_read_as_with_numbers() {
    let graph =
        read("", "Source,Target,Type,Weight\na,b,Undirected,2\nc,c,Undirected,3\n").unwrap();
    assert_eq!((graph.ids, graph.weights), (vec![0, 1, 1, 0, 2, 2], vec![2.0, 2.0, 3.0]));
    assert_eq!(read("", "a b 0.5\nb c -3\n").unwrap().weights, [0.5, -3.0]);
    assert_ends("", "# Undirected graph\na b\n", &["a", "b", "b", "a"]);
}

#[test]
fn a_row_that_has_fallen_apart_is_refused() {
    for (text, line, cause) in [
        ("src,dst\na,b\n,c\n", 3, "the source name is empty"),
        ("src,dst\na,\"\"\n", 2, "the target name is empty"),
        ("a b\nc\n", 2, "the target name is empty"),
        ("src,dst\na,b\nSmith, J,b\n", 3, "3 cells where the table has 2"),
        ("src,dst\nSmith, J,b\na,b\n", 2, "3 cells where the table has 2"),
        ("a b\nNew York b\n", 2, "needs double quotes"),
        ("src,dst\na,b\n# 1,b\n", 3, "a comment or an edge"),
        ("src,dst\na,\"b\nc,d\"\n", 2, "not closed"),
        ("a b 1\nb c x\n", 2, "weight \"x\""),
    ] {
        assert_fault(read("", text), Some(line), cause);
    }
    assert_fault(read("", "p sp 2 1\na 1 2 1\n"), None, "only an edge list");
}
