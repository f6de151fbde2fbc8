use super::*;
use std::cell::OnceCell;
use std::sync::Arc;

#[test]
fn the_threads_have_ended_when_the_pool_is_dropped() {
    thread_local!(static HELD: OnceCell<Arc<()>> = const { OnceCell::new() });
    let (threads, token) = (Threads::new(4), Arc::new(()));
    threads.pool().unwrap().unwrap().broadcast(|_| HELD.with(|held| held.set(token.clone()).unwrap()));
    assert_eq!(Arc::strong_count(&token), 5);
    drop(threads);
    assert_eq!(Arc::strong_count(&token), 1);
}
