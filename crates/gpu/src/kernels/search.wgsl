// Stack-copy backtracking with one puzzle in each thread. A thread takes its next puzzle as soon
// as it has finished one, so the threads of a warp always sweep together.
//
// The file that follows this one supplies the work: `start`, `solution` and `finish`.

struct Settings {
    jobs: u32,
    // The most solutions to look for.
    limit: u32,
    // A search that needs more sweeps, or a deeper stack, is handed back to the host.
    patience: u32,
    // A thread starts no job after this many sweeps: drivers end kernels that run long.
    deadline: u32,
}

// Bit 0, 1, 2 and 3 of each cell's digit, for each band.
alias Packed = array<vec4u, 3>;

const DEPTH = 24u;
// A thread guesses once a sweep fills no more cells than this.
const STALL = 1u;
// How many cells of each band are weighed for a guess.
const CHOICE = 2u;

@group(0) @binding(0) var<uniform> settings: Settings;
// How many jobs have been taken.
@group(0) @binding(1) var<storage, read_write> taken: atomic<u32>;
// By depth, then thread, so that the shallow levels in use stay together in cache.
@group(0) @binding(2) var<storage, read_write> stacks: array<array<vec4u, 8>>;

fn plane(grid: Packed, bit: u32) -> Board { return Board(grid[0][bit], grid[1][bit], grid[2][bit]); }

// Sets up the puzzle that has the digits of `grid` in the cells `clues`.
fn open(grid: Packed, clues: Board) {
    let a = plane(grid, 0);
    let b = plane(grid, 1);
    let c = plane(grid, 2);
    let d = plane(grid, 3);
    twice = ~clues & vec3u(ALL);
    places[0] = twice | (a & ~b & ~c & ~d);
    places[1] = twice | (~a & b & ~c);
    places[2] = twice | (a & b & ~c);
    places[3] = twice | (~a & ~b & c);
    places[4] = twice | (a & ~b & c);
    places[5] = twice | (~a & b & c);
    places[6] = twice | (a & b & c);
    places[7] = twice | (~a & d);
    places[8] = twice | (a & d);
}

fn solved_grid() -> Packed {
    let a = places[0] | places[2] | places[4] | places[6] | places[8];
    let b = places[1] | places[2] | places[5] | places[6];
    let c = places[3] | places[4] | places[5] | places[6];
    let d = places[7] | places[8];
    return Packed(vec4u(a.x, b.x, c.x, d.x), vec4u(a.y, b.y, c.y, d.y), vec4u(a.z, b.z, c.z, d.z));
}

fn count(cells: Board) -> u32 { return dot(countOneBits(cells), vec3u(1)); }

fn one_cell(band: u32, bit: u32) -> Board { return select(Board(), Board(1u << bit), BANDS == vec3u(band)); }

// The two-candidate cell with the most open cells around it, else any open cell. Only the first
// few of each band are weighed, since the whole warp waits for the longest loop.
fn choose() -> Board {
    var left = twice & ~thrice;
    if all(left == Board()) { left = twice; }
    var best = vec3u();
    for (var turn = 0u; turn < CHOICE; turn++) {
        let bit = select(firstTrailingBit(left), firstLeadingBit(left), turn % 2 == 1) & vec3u(31);
        let row = ((bit * 57) >> vec3u(9)) * 9;
        let column = bit - row;
        let down = vec3u(COLUMN) << column;
        let near = (vec3u(ROW) << row) | (vec3u(7 * COLUMN) << (((column * 11) >> vec3u(5)) * 3));
        let around = countOneBits(twice & near) + countOneBits((twice.yzx & down) | ((twice.zxy & down) << vec3u(1)));
        best = max(best, select(vec3u(), (around << vec3u(7)) | (BANDS << vec3u(5)) | bit, left != Board()));
        left &= ~(vec3u(1) << bit);
    }
    let winner = max(best.x, max(best.y, best.z));
    return one_cell((winner >> 5) & 3, winner & 31);
}

// Gives `cell` to this digit if no lower one has taken it, and returns what the stack keeps.
fn split(digit: u32, cell: Board, wanted: ptr<function, Board>) -> Board {
    let before = places[digit];
    let given = before & *wanted;
    *wanted ^= given;
    places[digit] = (before & ~cell) | given;
    return before ^ given;
}

// Tries a cell's lowest digit and stacks a copy of the grid with the others.
fn guess(slot: u32) {
    let cell = choose();
    var wanted = cell;
    let rest = twice & (thrice | ~cell);
    twice &= ~cell;
    stacks[slot][0] = vec4u(split(0, cell, &wanted), rest.x);
    stacks[slot][1] = vec4u(split(1, cell, &wanted), rest.y);
    stacks[slot][2] = vec4u(split(2, cell, &wanted), rest.z);
    let fourth = split(3, cell, &wanted);
    stacks[slot][3] = vec4u(split(4, cell, &wanted), fourth.x);
    stacks[slot][4] = vec4u(split(5, cell, &wanted), fourth.y);
    stacks[slot][5] = vec4u(split(6, cell, &wanted), fourth.z);
    stacks[slot][6] = vec4u(split(7, cell, &wanted), 0);
    stacks[slot][7] = vec4u(split(8, cell, &wanted), 0);
}

fn backtrack(slot: u32) {
    let s = stacks[slot];
    twice = Board(s[0].w, s[1].w, s[2].w);
    places[0] = s[0].xyz;
    places[1] = s[1].xyz;
    places[2] = s[2].xyz;
    places[3] = Board(s[3].w, s[4].w, s[5].w);
    places[4] = s[3].xyz;
    places[5] = s[4].xyz;
    places[6] = s[5].xyz;
    places[7] = s[6].xyz;
    places[8] = s[7].xyz;
}

@compute @workgroup_size(128)
fn search(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let threads = 128 * groups.x;
    var depth = 0u;
    var sweeps = 0u;
    var idle = true;
    for (var round = 0u; ; round++) {
        if idle {
            if !start(round < settings.deadline) { break; }
            depth = 0;
            sweeps = 0;
            idle = false;
        }
        let open_before = count(twice);
        var alive = sweep();
        sweeps++;
        var gave_up = sweeps > settings.patience;
        if alive && all(placed == vec3u(ALL)) {
            alive = false;
            if rows_are_right() && !solution() { depth = 0; }
        }
        if !alive {
            idle = depth == 0;
            if !idle {
                depth--;
                backtrack(depth * threads + id.x);
            }
        } else if open_before - count(twice) <= STALL && any(twice != Board()) {
            gave_up |= depth == DEPTH;
            if !gave_up {
                guess(depth * threads + id.x);
                depth++;
            }
        }
        if idle || gave_up {
            finish(idle, sweeps);
            idle = true;
        }
    }
}
