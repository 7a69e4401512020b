mod choice;
mod collections;
mod columns;
mod edge_lists;
mod headed;
mod names;
mod numbers;
mod parts;
mod ways;
mod weights;

use super::{Demands, Fault};

#[track_caller]
fn assert_fault<T: std::fmt::Debug>(result: Result<T, Fault>, line: Option<u64>, cause: &str) {
    let fault = result.expect_err(cause);
    assert!(
        fault.line == line && fault.cause.contains(cause),
        "expected {cause:?} at {line:?}, got {fault:?}"
    );
}

/// Reads `bytes` as HPCGraph's loader reads the file `name`.
#[track_caller]
fn read(name: &str, bytes: impl AsRef<[u8]>) -> Result<ways::Parsed, Fault> {
    read_for(ways::DENSE, name, "", bytes.as_ref())
}

/// Checks that shares and short reads give the same.
#[track_caller]
fn read_for(
    request: Demands,
    name: &str,
    setting: &str,
    bytes: &[u8],
) -> Result<ways::Parsed, Fault> {
    let text = ways::choose(name, bytes, setting)?.expect("a text format");
    let whole = ways::whole(|| bytes, text, request);
    assert_eq!(ways::whole(|| ways::Dribble(bytes), text, request), whole, "in short reads");
    if text.plain_from.is_some() {
        let step = bytes.len() / 100 + 1;
        for cut in (0..=bytes.len() as u64).step_by(step) {
            assert_eq!(
                ways::in_shares(bytes, text, request, &[cut, cut + 3]),
                whole,
                "cut at {cut}"
            );
        }
    }
    whole
}

/// Comments at the end let the fast path, which looks ahead, reach every line.
fn padded(text: &str) -> String {
    format!("{text}\n%{}", " ".repeat(130))
}

#[track_caller]
fn assert_graph(name: &str, text: &str, vertices: u64, ids: &[u64]) {
    let graph = read(name, text).unwrap_or_else(|fault| panic!("{text:?}: {fault:?}"));
    assert_eq!((graph.vertices, &graph.ids[..]), (vertices, ids), "{text:?}");
}
