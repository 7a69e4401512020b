//! Columns that the user chooses, and headers under which nothing is guessed.

use super::ways::{DENSE, Parsed, WEIGHTED};
use super::{assert_fault, padded, read_for};
use crate::formats::{Columns, Demands, Fault};

#[track_caller]
fn read(request: Demands, columns: &str, text: &str) -> Result<Parsed, Fault> {
    let columns = Columns::from_setting(columns.as_bytes()).unwrap();
    read_for(Demands { columns, ..request }, "g", "", padded(text).as_bytes())
}

#[test]
fn a_header_that_does_not_show_the_ids_is_refused_with_its_columns() {
    for (text, listed) in [
        ("ts,payer,payee,amount\n17,1,2,0.5\n", r#""ts", "payer", "payee", "amount""#),
        ("day,payer,payee\n2020-01-01,1,2\n", r#""day", "payer", "payee""#),
        ("LINK A B length\n101\t1\t2\t0.5\n", r#""LINK", "A", "B", "length""#),
        ("when who whom note\n17 1 2 big cat\n", r#""when", "who""#),
        ("a,b,weight\n1,2,0.5\n", r#""a", "b", "weight""#),
        ("a,b,c,d\n1,2,3\n", r#""d""#),
        (",a,b,c\n0,1,2,3\n", r#""", "a""#),
        ("tx,from_addr,to_addr\n1,2,3\n", "from_addr"),
        ("from,to,V1,V2\n8,9,1,2\n", "V1"),
        ("source,source,target\n8,1,2\n", "source"),
        ("Person.id|Post.id|date\n1|1|7\n", "Post.id"),
        (":START_ID(Person),:END_ID(Film)\n1,1\n", "Film"),
        ("edge id source target\n7 1 2\n", "edge"),
        ("# when,who,whom\n17,1,2\n", "whom"),
        ("# ts payer payee\n17 1 2\n", "payee"),
        ("# edges from to\n1 2 7\n", "edges"),
    ] {
        for cause in ["does not show which columns", listed, "GRAPHCOMM_COLUMNS"] {
            assert_fault(read(DENSE, "", text), Some(1), cause);
        }
    }
    for text in ["u,v,capacity\n1,2,900\n", "u,v,cost,length\n1,2,3,4\n"] {
        assert_fault(read(WEIGHTED, "", text), Some(1), r#"the weight; the columns are "u", "v""#);
    }
}

#[test]
fn a_first_cell_that_may_be_a_row_label_is_refused() {
    for text in ["from to\n1 1 2\n2 30 4\n", "a,b\n1,1,2\n2,30,4\n"] {
        assert_fault(read(DENSE, "", text), Some(1), "row label");
        assert_eq!(read(DENSE, "2,3", text).unwrap().ids, [1, 2, 30, 4]);
    }
    assert_eq!(read(DENSE, "", "from to\n1 2 7\n1 3 7\n").unwrap().ids, [1, 2, 1, 3]);
}

#[test]
fn chosen_columns_are_obeyed() {
    let payments = "ts,payer,payee,amount\n17,1,2,0.5\n18,30,4,-3\n";
    for (columns, text) in [
        ("payer,payee,amount", payments),
        ("2,3,4", payments),
        ("2, Payee ,amount", payments),
        ("payer,payee,amount", &format!("Payments, by time\n\n{payments}")),
        ("payer,payee,amount", &format!("# {payments}")),
        ("payer,payee,amount", "# ts payer payee amount\n17 1 2 0.5\n18 30 4 -3\n"),
        ("2,3", "17 1 2 0.5\n18 30 4 -3\n"),
        ("3,2,1", "0.5 2 1\n-3 4 30\n"),
        ("2,3,4", "mon;1;2;0,5\ntue;30;4;-3\n"),
        ("target,source", "source,target,weight\n2,1,0.5\n4,30,-3\n"),
        ("target,", "source,target,weight\n2,1,0.5\n4,30,-3\n"),
        (",,capacity", "u,v,length,capacity\n1,2,9,0.5\n30,4,9,-3\n"),
        ("\"a, b\",c,w", "c,\"a, b\",w\n2,1,0.5\n4,30,-3\n"),
        ("user,user,w", "user,user,w\n1,2,0.5\n30,4,-3\n"),
        ("1,2,3", "1 2 0.5 7 7 7\n30 4 -3\n"),
    ] {
        let graph = read(WEIGHTED, columns, text).unwrap_or_else(|it| panic!("{text:?}: {it:?}"));
        assert_eq!((graph.ids, graph.weights), (vec![1, 2, 30, 4], vec![0.5, -3.0]), "{text:?}");
    }
}

#[test]
fn a_column_that_is_not_there_is_refused() {
    let payments = "ts,payer,payee\n17,1,2\n";
    for (columns, text, line, cause) in [
        ("payer,paid", payments, Some(1), r#"no column "paid"; the columns are "ts", "payer""#),
        ("payer,payee,sum", payments, Some(1), r#"no column "sum""#),
        ("a,b", "day,x,y\n2020-01-01,1,2\n", Some(1), r#"no column "a"; the columns are "day""#),
        ("payer,payee", "1,2\n", Some(1), "no header row"),
        ("1,4", payments, Some(1), "no column 4: the table has 3"),
        ("1,2,9", "1 2 3\n", Some(1), "no column 9"),
        ("0,1", payments, None, "positions count from 1"),
        ("2,payer", payments, None, "both column 2"),
        ("a,b", "a,a,b\n1,2,3\n", Some(1), "several columns"),
        ("2,3", "7,x,2\n7,3,4\n", Some(1), "\"x\""),
        ("1,2", "p sp 2 1\na 1 2 1\n", None, "only an edge list"),
    ] {
        assert_fault(read(DENSE, columns, text), line, cause);
    }
    assert!(Columns::from_setting(b"payer").is_err() && Columns::from_setting(b"a,b,c,d").is_err());
}
