// Work for `search`: drops a puzzle's clues in a given order, each if the solution stays unique.
// A clue can go if the puzzle has no solution with that digit forbidden in that cell.

struct Job {
    solution: Packed,
    // A byte for each clue to try: 32 * band + bit. Byte 81 says how many there are, and byte 82
    // at how many clues to stop, or 0.
    order: array<u32, 21>,
    clues: array<u32, 3>,
}

@group(0) @binding(3) var<storage, read> jobs: array<Job>;
// The clues that stay, then the sweeps taken. The host clears it; zero sweeps means "handed back".
@group(0) @binding(4) var<storage, read_write> results: array<vec4u>;

const NO_JOB = 255u;

var<private> job: u32;
// How many of the job's clues have been tried.
var<private> tried = NO_JOB;
var<private> clues: Board;
var<private> tested: Board;
var<private> all_sweeps: u32;

fn cell_at(index: u32) -> Board {
    let code = jobs[job].order[index / 4] >> (8 * (index % 4));
    return one_cell((code >> 5) & 3, code & 31);
}

fn start(may_take: bool) -> bool {
    if tried == NO_JOB {
        if !may_take { return false; }
        job = atomicAdd(&taken, 1);
        if job >= settings.jobs { return false; }
        tried = 0;
        all_sweeps = 0;
        clues = Board(jobs[job].clues[0], jobs[job].clues[1], jobs[job].clues[2]);
    }
    tested = cell_at(tried);
    let grid = jobs[job].solution;
    // With every clue still there, a digit's places are exactly its cells.
    open(grid, Board(ALL));
    clues ^= tested;
    twice = ~clues & vec3u(ALL);
    places[0] = (places[0] | twice) & ~(places[0] & tested);
    places[1] = (places[1] | twice) & ~(places[1] & tested);
    places[2] = (places[2] | twice) & ~(places[2] & tested);
    places[3] = (places[3] | twice) & ~(places[3] & tested);
    places[4] = (places[4] | twice) & ~(places[4] & tested);
    places[5] = (places[5] | twice) & ~(places[5] & tested);
    places[6] = (places[6] | twice) & ~(places[6] & tested);
    places[7] = (places[7] | twice) & ~(places[7] & tested);
    places[8] = (places[8] | twice) & ~(places[8] & tested);
    return true;
}

// Another solution: the clue must stay, and the search ends.
fn solution() -> bool {
    clues |= tested;
    return false;
}

fn finish(complete: bool, sweeps: u32) {
    all_sweeps += sweeps;
    tried++;
    let ends = jobs[job].order[20];
    let done = tried == ((ends >> 8) & 255) || count(clues) == ((ends >> 16) & 255);
    if complete && done { results[job] = vec4u(clues, all_sweeps); }
    if done || !complete { tried = NO_JOB; }
}
