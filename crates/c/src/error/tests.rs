use super::*;

#[test]
fn a_panic_becomes_an_error() {
    assert_eq!(guarded(|| panic!("on purpose")), LanedokuError::Internal);
    MESSAGE.with_borrow(|message| assert_eq!(message.to_str(), Ok("the library panicked")));
}
