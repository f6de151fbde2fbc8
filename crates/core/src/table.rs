//! Look-up tables that the compiler works out.

/// `std::array::from_fn` for constants, which cannot call a closure: `table!(3, |at| 2 * at)` is `[0, 2, 4]`.
macro_rules! table {
    ($length:expr, |$index:ident| $entry:expr) => {{
        let mut $index: usize = 0;
        let mut table = [$entry; $length];
        while $index < $length {
            table[$index] = $entry;
            $index += 1;
        }
        table
    }};
}
pub(crate) use table;
