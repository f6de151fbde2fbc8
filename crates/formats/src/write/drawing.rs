//! Grids as several lines of text. The cells come as their symbols, row by row.

pub(super) fn plain(out: &mut Vec<u8>, symbols: &[u8], side: usize) {
    for row in symbols.chunks(side) {
        out.extend_from_slice(row);
        out.push(b'\n');
    }
}

/// Draws lines around boxes that are so many cells high and wide.
pub(super) fn boxed(out: &mut Vec<u8>, symbols: &[u8], height: usize, width: usize) {
    let side = height * width;
    let rule = |out: &mut Vec<u8>| {
        for _ in 0..height {
            out.push(b'+');
            out.resize(out.len() + 2 * width + 1, b'-');
        }
        out.extend_from_slice(b"+\n");
    };
    for band in symbols.chunks(height * side) {
        rule(out);
        for row in band.chunks(side) {
            for in_box in row.chunks(width) {
                out.extend_from_slice(b"| ");
                out.extend(in_box.iter().flat_map(|&symbol| [symbol, b' ']));
            }
            out.extend_from_slice(b"|\n");
        }
    }
    rule(out);
}
