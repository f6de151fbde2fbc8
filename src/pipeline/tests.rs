use super::*;
use lanedoku_core::simd::SimdLevel;
use std::sync::Barrier;

fn setup(threads: usize) -> Setup {
    Setup::new(SimdLevel::best(), threads, None).unwrap()
}

/// Passes numbers through, slowly for some and in two deliveries for others. The work fails at `fail_at[0]`, and the
/// delivery at `fail_at[1]`. Returns the numbers delivered.
fn pass_on(source: &mut Range<u64>, threads: usize, fail_at: [u64; 2]) -> (Vec<u64>, Result<(), Error>) {
    let mut seen = Vec::new();
    let unless_among = |numbers: &[u64], number| match numbers.contains(&number) {
        true => Err(Error::Impossible("failed".into())),
        false => Ok(()),
    };
    let stages = Stages {
        sizes: ChunkSizes { first: 7, largest: 7, ..ChunkSizes::QUICK },
        take: &mut |size, chunk: &mut Vec<u64>| {
            *chunk = source.take(size).collect();
            Ok(Taken::of(!chunk.is_empty(), false))
        },
        parse: |chunk| Ok(chunk.len()),
        work: &|_, chunk, _, results: &mut Vec<u64>, hand_on| {
            unless_among(chunk, fail_at[0])?;
            if chunk[0].is_multiple_of(11) {
                std::thread::sleep(Duration::from_micros(200));
            }
            results.push(chunk[0]);
            if chunk[0].is_multiple_of(5) {
                hand_on(results, true)?;
            }
            results.extend(&chunk[1..]);
            Ok(())
        },
        deliver: &mut |_, results| unless_among(results, fail_at[1]).map(|()| seen.append(results)),
    };
    let result = run(&setup(threads), stages);
    (seen, result)
}

#[test]
fn keeps_the_order_on_any_number_of_threads() {
    for (threads, len) in [(1, 3000), (2, 3000), (7, 3000), (3, 0), (3, 1)] {
        let (seen, result) = pass_on(&mut (0..len), threads, [u64::MAX; 2]);
        assert!(result.is_ok() && seen.into_iter().eq(0..len));
    }
}

#[test]
fn two_slow_records_get_a_thread_each() {
    // This ends only if two records are worked on at once.
    let (meeting, mut chunks) = (Barrier::new(2), Vec::new());
    let work = |_: &mut Worker, indices| {
        meeting.wait();
        Ok::<_, Error>(indices)
    };
    let gather = |indices| {
        chunks.push(indices);
        Ok(())
    };
    over_indices(&setup(2), 0..2, ChunkSizes::SLOW, work, gather).unwrap();
    assert_eq!(chunks, [0..1, 1..2]);
}

#[test]
fn the_first_error_ends_an_endless_source() {
    let mut source = 0..u64::MAX;
    let (seen, result) = pass_on(&mut source, 4, [500, u64::MAX]);
    assert_eq!(result, Err(Error::Impossible("failed".into())));
    assert!(seen.iter().copied().eq(0..seen.len() as u64) && seen.len() <= 500);
    assert!(source.start <= 500 + 7 * (4 * 3 + 1));
}

#[test]
fn a_delivery_that_fails_during_the_work_gives_its_own_error() {
    assert_eq!(pass_on(&mut (0..100), 2, [u64::MAX, 0]), (vec![], Err(Error::Impossible("failed".into()))));
}

#[test]
fn what_a_task_leaves_undone_is_shared_out_and_keeps_its_place() {
    for (threads, len, every, meet_after) in
        [(2, 40, 100, 0), (1, 999, 7, 999), (2, 999, 1, 999), (7, 3000, 13, 3000)]
    {
        let (meeting, mut seen) = (Barrier::new(2), Vec::new());
        // It stops after every multiple of `every`. The two records after `meet_after` end only if worked on at once.
        let work = |worker: &mut Worker, numbers: Range<u64>| {
            let mut done = Vec::new();
            for number in numbers {
                done.push(number);
                if matches!(number.checked_sub(meet_after), Some(1 | 2)) {
                    meeting.wait();
                }
                if number.is_multiple_of(every) {
                    worker.finished = Some(done.len());
                    break;
                }
            }
            Ok::<_, Error>(done)
        };
        let gather = |done: Vec<u64>| {
            seen.extend(done);
            Ok(())
        };
        let sizes = ChunkSizes { first: 50, largest: 50, ..ChunkSizes::QUICK };
        over_indices(&setup(threads), 0..len, sizes, work, gather).unwrap();
        assert!(seen.into_iter().eq(0..len));
    }
}
