use super::*;
use crate::any_grid::AnyGrid;

fn with(clues: &[(usize, u8)]) -> Grid {
    let mut grid = Grid::EMPTY;
    clues.iter().for_each(|&(cell, digit)| grid.0[cell] = digit);
    grid
}

#[test]
fn reads_every_blank() {
    let text = format!("1.0_-*xX9{}", ".".repeat(72));
    assert_eq!(text.parse(), Ok(with(&[(0, 1), (8, 9)])));
}

#[test]
fn names_what_is_wrong() {
    assert_eq!(".".repeat(80).parse::<Grid>().unwrap_err().to_string(), "80 cells, expected 81");
    assert_eq!(".".repeat(82).parse::<Grid>(), Err(GridError::Length(82)));
    assert_eq!("12é".parse::<Grid>(), Err(GridError::Character { cell: 2, found: 'é' }));
    assert_eq!(Grid::from_cells([10; 81]), Err(GridError::Value { cell: 0, found: 10 }));
    assert_eq!(Grid::from_rows(&[[9; 81], [10; 81]]), None);
    assert_eq!(Grid::from_rows(&[[0; 81]]), Some(&[Grid::EMPTY][..]));
}

#[test]
fn two_equal_clues_conflict_exactly_when_they_share_a_unit() {
    for a in 0..81 {
        for b in 0..a {
            let grid = with(&[(a, 9), (b, 9)]);
            let peers = a / 9 == b / 9 || a % 9 == b % 9 || box_of(a) == box_of(b);
            assert_eq!((grid.has_conflict(), AnyGrid::from(grid).conflict().is_some()), (peers, peers));
        }
    }
    assert_eq!(AnyGrid::from(with(&[(9, 7), (16, 7)])).conflict().unwrap(), "7 twice in row 2 (r2c1, r2c8)");
}
