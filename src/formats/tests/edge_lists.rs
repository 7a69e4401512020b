use std::fmt::Write;

use super::{assert_fault, assert_graph, padded, read};

#[track_caller]
fn assert_all_read(texts: &[&str]) {
    for text in texts {
        assert_graph("g.txt", text, 31, &[1, 2, 30, 4]);
        assert_graph("g.txt", &padded(text), 31, &[1, 2, 30, 4]);
    }
}

#[track_caller]
fn assert_all_refused(cases: &[(&str, u64, &str)]) {
    for &(text, line, cause) in cases {
        assert_fault(read("g.txt", padded(text)), Some(line), cause);
    }
}

#[test]
fn separators_quotes_and_line_ends() {
    assert_all_read(&[
        "1 2\n30 4\n",
        "1 2\r\n30 4",
        "1 2\r30 4\r",
        "\u{feff}1\t2\n\n  \n30\t\t4\n\t\n",
        "  1   2  \n\t30 \t4\n",
        "1,2\n,\n30, 4,\n\"\",\"\"\n",
        "1;2;0,5\n30;4;1.000,25\n;;\n",
        "\"1\",\"2\",\"a, \"\"b\"\"\"\n\"30\",\"4\",\"\"\n",
        "'1' '2'\n'30' '4'\n",
        "1 2 0,5\n30 4 1,5\n",
        "1 2\t0.5\t99\n30 4\n",
        "1 2 {'weight': 3, 'a': 1}\n30 4 {}\n",
        "1,2,a;b\n30,4,c\n",
        "1\t2 # first\n// next\n% next\n30\t4 # \"last\n",
        "1 2\n30,4\n",
        "\t1\t2\n\t30\t4\n",
        "#!/usr/bin/env plot\n1 2\n#TODO! check\n#Really?\n30 4\n",
        "1.000000000000000000e+00 2.0\n3e1 +4\n",
        "1.0,2.0\n3.000000000000000000e+01,4.000000000000000000e+00\n",
        "1.000 2.000\n30.000 4.000\n",
    ]);
}

#[test]
fn titles_and_header_rows() {
    assert_all_read(&[
        "source,target\n1,2\n30,4\n",
        "person friend\n1 2\n30 4\n",
        "sep=;\nReport;;\n;;\nSOURCE;TARGET;WEIGHT\n-;-;-\n1;2;3\n30;4;5\n",
        "2024 citation graph\n1 2\n30 4\n",
        "Nodes: 31\nEdges: 2\n\n1 2\n30 4\n",
        "Exported,2016-02-14\nTable 1,\n\na,b\n1,2\n30,4\n",
        "Graph 1\nFromNodeId ToNodeId\n1 2\n30 4\n",
        "My graph\n\nleft right\n1 2\n30 4\n",
        "Edge list\nleft right\n1 2\n30 4\n",
        "Export 2024\n1 2\n30 4\n",
        "Links from source to target\n1 2\n30 4\n",
        "source target\n1 2 0.5\n30 4 7\n",
        "a,b\n1,2\n\u{feff}a,b\r\n30,4\n",
    ]);
}

#[test]
fn a_header_row_says_where_the_ids_are() {
    assert_all_read(&[
        "weight,target,source\n7,2,1\n8,4,30\n",
        "label,Source Node,Target Node\n\"x, y\",1,2\nz w,30,4\n",
        "u,v,from,to\n1,2,1990,1995\n30,4,1991,1992\n",
        ",source,target\n0,1,2\n# 5 6\n1,30,4\n",
        "\ta\tb\n0\t1\t2\n1\t30\t4\n",
        "Unnamed: 0,a,b\n0,1,2\n1,30,4\n",
        "   a  b\n0  1  2\n1 30  4\n",
        "\"from\" \"to\"\n\"1\" 1 2\n\"2\" 30 4\n",
        ",Unnamed: 0,a,b\n0,0,1,2\n1,1,30,4\n",
        ",Unnamed: 0.1,Unnamed: 0,a,b\n0,0,0,1,2\n1,1,1,30,4\n",
        " source target\n17 1 2\n5 30 4\n",
        "\"from\" \"to\"\n\"1\" \"1\" \"2\"\n\"2\" \"30\" \"4\"\n",
        "time source target label\n5 1 2 big cat\n6 30 4 dog\n",
        "target source\n2 1 0.5\n4 30 7\n",
        "# time source target\n100 1 2\n101 30 4\n",
        "# A graph\n#target,source\n# ---\n2,1\n4,30\n",
        "# my fine graph\n1 2 7\n30 4 7\n",
        "# FromNodeId\tToNodeId\n1\t2\t7\n30\t4\t7\n",
        "# date,source,target\n2020-01-01,1,2\n2020-01-02,30,4\n",
        "Person.id|Person.id|since\n1|2|7\n30|4|7\n",
        "creationDate|Person1Id|Person2Id\n7|1|2\n7|30|4\n",
        ":TYPE,:END_ID(Place),a:START_ID(Place)\nROAD,2,1\nROAD,4,30\n",
        "~id,~from,~to,~label\n7,1,2,a\n8,30,4,a\n",
        "\"\",\"a\",\"b\"\n\"1\",1,2\n\"2\",30,4\n",
    ]);
}

#[test]
fn a_bad_first_row_is_no_title() {
    assert_all_refused(&[
        ("1 x\n3 4\n", 1, "target id \"x\""),
        ("x 1\n3 4\n", 1, "source id \"x\""),
        ("1,x,0.5\n3,4,0.5\n", 1, "\"x\""),
        ("-1 2\n3 4\n", 1, "negative"),
        ("1.5 2\n3 4\n", 1, "fractional"),
        ("1,5;2\n3;4\n", 1, "decimal comma"),
        ("1 200;3\n3;4\n", 1, "\"1 200\""),
        ("5\n3 4\n", 1, "target id is missing"),
        (",2\n3,4\n", 1, "source id is missing"),
        ("NaN NaN\n3 4\n", 1, "\"NaN\""),
        ("0x1 0x2\n3 4\n", 1, "\"0x1\""),
        ("a b\n1 x\n3 4\n", 2, "\"x\""),
        ("a b\nc d\n3 4\n", 2, "names"),
        ("alice bob\nbob carol\n", 1, "names"),
        ("source,target\nalice,bob\n3,4\n", 2, "names"),
        ("source\ttarget\tweight\n1\t\t5\n", 2, "target id is missing"),
        ("id,a,b\n0,1,2\n", 1, "does not show which columns"),
        (",rowid,a,b\n0,0,1,2\n", 1, "does not show which columns"),
        ("#NV;2\n3;4\n", 1, "\"#NV\""),
        ("\t0\t1\n0\t5\t7\n", 2, "lacks this row's first cell"),
    ]);
    assert_fault(read("g.txt", "a b\n".repeat(1000)), Some(1), "names");
}

#[test]
fn a_bad_later_row_is_never_skipped() {
    assert_all_refused(&[
        ("1 2\r\n\r\n3\r\n", 3, "target id is missing"),
        ("1 2\r3 y\r4 z\r", 2, "\"y\""),
        ("1 2\n3 1.250000000000000000e+01\n", 2, "fractional"),
        ("1 2\n3 1.000000000000000001e+01\n", 2, "fractional"),
        ("1 2\n3 4.05\n", 2, "fractional"),
        ("1 2\nsource target\n", 2, "names"),
        ("1,2\n#N/A,4\n", 2, "\"#N/A\""),
        ("1;2\n#BEZUG!;4\n", 2, "\"#BEZUG!\""),
        ("1\t2\n#¡VALOR!\t4\n", 2, "VALOR!"),
        ("1,2\n#ERROR!,#ERROR!\n", 2, "\"#ERROR!\""),
        ("1,2,0.5\n4,,5\n", 2, "target id is missing"),
        ("1\t2\t0.5\n\t4\t5\n", 2, "source id is missing"),
        ("1,2\n\"1,200\",3\n", 2, "thousands separator"),
        ("a,b\n1,2\n1,200,3\n", 3, "thousands separator"),
        ("u,v,w\n1,2,7\n3,1,200,7\n", 3, "thousands separator"),
        ("day,u,v\n2024-01-02,1,2\nTotal,1,2\n", 3, "a row of totals"),
        ("1 2\n1,200 3\n", 2, "thousands separator"),
        ("1\t2\n3\t15 000\n", 2, "thousands separator"),
        ("1;2\n3;15.000\n", 2, "could be 15 or 15000"),
        ("1,2,\"a\n3,4,b\"\n", 1, "not closed"),
        ("tag,source,target\na,1,2\n#b,3,4\n", 3, "comment or an edge"),
        ("1 2\n3 4 0.\0\0\n", 2, "NUL"),
        ("1 2\n3 1152921504606846976\n", 2, "fit in memory"),
        ("1 2\n3 \u{1b}[2J\n", 2, "\\u{1b}[2J"),
    ]);
}

#[test]
fn a_file_without_edges_is_refused() {
    assert_fault(read("g.txt", ""), None, "empty");
    assert_fault(read("g.txt", "# nothing\n\n"), None, "no edges");
    assert_fault(read("g.csv", "source,target\n"), None, "no edges");
}

#[test]
fn an_overlong_line_is_refused() {
    let text = format!("1 2\n3 4 {}\n", "5".repeat(1 << 20));
    let format = super::ways::choose("g.txt", text.as_bytes(), "").unwrap().unwrap();
    assert_fault(
        super::ways::whole(|| text.as_bytes(), format, super::ways::DENSE),
        Some(2),
        "too long",
    );
}

#[test]
fn the_fast_path_reads_ids_of_every_length() {
    let ids: Vec<u64> = (0..18)
        .flat_map(|digits| [10u64.pow(digits) - 1, 123_456_789_012_345_678 / 10u64.pow(digits)])
        .collect();
    for ending in ["\n", "\r\n", " 0.5\n"] {
        let mut text = String::new();
        for edge in ids.chunks(2) {
            write!(text, "{} {}{ending}", edge[0], edge[1]).unwrap();
        }
        assert_graph("g.txt", &padded(&text), 123_456_789_012_345_679, &ids);
    }
}
