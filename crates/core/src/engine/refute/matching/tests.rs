use super::*;
use crate::random::{Purpose, Random};

#[test]
fn a_shortage_is_found_exactly_where_some_cells_have_too_few_digits() {
    let mut random = Random::new(Purpose::Permute, 1, 0, 0);
    let mut found = 0;
    for _ in 0..2000 {
        let masks: [u16; 9] =
            std::array::from_fn(|_| (random.bits() & random.bits()) as u16 & 0x1FF | 1 << random.below(9));
        let digits_of = |cells: u16| Ones(cells).fold(0, |digits, cell| digits | masks[cell]);
        let is_short = |cells: u16| digits_of(cells).count_ones() < cells.count_ones();
        match shortage(&masks) {
            Some(Shortage { cells, digits }) => {
                assert!(is_short(cells) && digits == digits_of(cells), "{masks:?}");
                found += 1;
            }
            None => assert!(!(0..512).any(is_short), "{masks:?}"),
        }
    }
    assert!((200..1800).contains(&found), "{found}");
}
