//! A 9x9 grid as several lines of text. `Notation::draw` gives the same for any kind, far more slowly.

pub(super) fn plain(out: &mut Vec<u8>, symbols: &[u8; 81]) {
    for row in symbols.chunks(9) {
        out.extend_from_slice(row);
        out.push(b'\n');
    }
}

/// Draws lines around the boxes.
pub(super) fn boxed(out: &mut Vec<u8>, symbols: &[u8; 81]) {
    const RULE: &[u8] = b"+-------+-------+-------+\n";
    for band in symbols.chunks(27) {
        out.extend_from_slice(RULE);
        for row in band.chunks(9) {
            for &[a, b, c] in row.as_chunks().0 {
                out.extend([b'|', b' ', a, b' ', b, b' ', c, b' ']);
            }
            out.extend_from_slice(b"|\n");
        }
    }
    out.extend_from_slice(RULE);
}
