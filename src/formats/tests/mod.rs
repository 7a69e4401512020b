mod numbers;
mod parts;

use super::error::Fault;

#[track_caller]
fn assert_fault<T: std::fmt::Debug>(result: Result<T, Fault>, line: Option<u64>, cause: &str) {
    let fault = result.expect_err(cause);
    assert!(
        fault.line == line && fault.cause.contains(cause),
        "expected {cause:?} at {line:?}, got {fault:?}"
    );
}
