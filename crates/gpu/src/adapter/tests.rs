use super::*;

const TASK: Task = Task { kernel: Kernel::Solve, limit: 2 };
const SETTINGS: Settings = Settings { patience: 2000, deadline: 100 };

#[test]
fn small_limits_shrink_the_stacks_and_batches() {
    let (small, large) = (capacity_within(128 << 20), capacity_within(1 << 32));
    assert_eq!((small.threads, small.jobs), (43_648, 932_067));
    assert_eq!((large.threads, large.jobs), (65_536, 1 << 20));
}

#[test]
fn a_device_that_is_destroyed_is_reported_as_lost() {
    let adapter = Adapter::all().pop().expect("these tests need a device: run scripts/test-gpu.sh");
    let opened = Opened::new(&adapter, SOFTWARE).unwrap();
    let mut parcels = [vec![1; 12]];
    opened.run(TASK, SETTINGS, &mut parcels).unwrap();
    assert!(Kernel::Solve.sweeps(&parcels[0]) > 0);
    opened.device.destroy();
    assert!(matches!(opened.run(TASK, SETTINGS, &mut [vec![1; 12]]), Err(Failure::Lost(_))));
}
