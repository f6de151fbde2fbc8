//! Each engine and SIMD level, and each kind of work, on one thread. Run it with `cargo bench`.

use criterion::{BenchmarkId, Criterion, Throughput};
use lanedoku::{Batch, Engine, Grade, Grid, Recipe, SimdLevel};
use std::time::Duration;

const PUZZLES: usize = 4000;

fn made(recipe: &Recipe) -> Vec<Grid> {
    Batch::new().generate(recipe, 0..PUZZLES as u64).expect("the recipe can be met").puzzles
}

fn engines(criterion: &mut Criterion) {
    let recipe = Recipe::new(1);
    let sets = [
        ("40 clues", made(&recipe.clone().clues(40..=40))),
        ("minimal", made(&recipe)),
        ("fiendish", made(&recipe.grades([Grade::Fiendish]))),
    ];
    let one = Batch::new().threads(1);
    let fast = [Engine::Planes, Engine::Lanes].into_iter().flat_map(|engine| {
        let batch = one.clone().engine(engine);
        SimdLevel::available()
            .map(move |level| (format!("{engine} {level}"), batch.clone().simd(level), PUZZLES))
    });
    let scalar = [(Engine::Masks, 1000), (Engine::Dfs, 20)];
    let scalar = scalar.map(|(engine, sample)| (engine.to_string(), one.clone().engine(engine), sample));
    let mut group = criterion.benchmark_group("solve");
    for (name, batch, sample) in fast.chain(scalar) {
        group.throughput(Throughput::Elements(sample as u64));
        for (set, puzzles) in &sets {
            group.bench_function(BenchmarkId::new(&name, set), |timer| {
                timer.iter(|| batch.solve(&puzzles[..sample]))
            });
        }
    }
}

fn jobs(criterion: &mut Criterion) {
    let (batch, recipe) = (Batch::new().threads(1), Recipe::new(1));
    let (puzzles, filled) = (made(&recipe), made(&recipe.clone().clues(81..=81)));
    let mut group = criterion.benchmark_group("job");
    group.throughput(Throughput::Elements(PUZZLES as u64));
    group.bench_function("generate", |timer| timer.iter(|| batch.generate(&recipe, 0..PUZZLES as u64)));
    group.bench_function("rate", |timer| timer.iter(|| batch.rate(&puzzles)));
    group.bench_function("canon", |timer| timer.iter(|| batch.canon(&puzzles, false)));
    group.bench_function("canon filled", |timer| timer.iter(|| batch.canon(&filled, false)));
    group.bench_function("count", |timer| timer.iter(|| batch.count_up_to(&[Grid::EMPTY], PUZZLES as u64)));
    group.bench_function("augment", |timer| {
        timer.iter(|| batch.augment_rows(&puzzles[..4], None, PUZZLES / 4 - 1, 1))
    });
}

fn main() {
    let seconds = Duration::from_secs;
    let criterion =
        Criterion::default().sample_size(20).warm_up_time(seconds(1)).measurement_time(seconds(2));
    let mut criterion = criterion.configure_from_args();
    engines(&mut criterion);
    jobs(&mut criterion);
    criterion.final_summary();
}
