//! Another Rust static library, with its own copy of the standard library and of unwinding.

#[unsafe(no_mangle)]
pub extern "C" fn other_digits(number: u64) -> usize {
    std::panic::catch_unwind(|| number.to_string().len()).unwrap_or(0)
}
