//! A 9x9 grid as several lines of text. `Notation::draw` gives the same for any kind, far more slowly.

use lanedoku_core::grid::Grid;

/// If `boxed`, lines go around the boxes.
pub(super) fn draw(out: &mut Vec<u8>, grid: &Grid, blank: u8, boxed: bool) {
    let (rule, end): (&[u8], &[u8]) =
        if boxed { (b"+-------+-------+-------+\n", b"|\n") } else { (b"", b"\n") };
    for band in grid.cells().map(|digit| if digit == 0 { blank } else { b'0' + digit }).chunks(27) {
        out.extend_from_slice(rule);
        for row in band.chunks(9) {
            for &[a, b, c] in row.as_chunks().0 {
                if boxed {
                    out.extend([b'|', b' ', a, b' ', b, b' ', c, b' '])
                } else {
                    out.extend([a, b, c])
                }
            }
            out.extend_from_slice(end);
        }
    }
    out.extend_from_slice(rule);
}
