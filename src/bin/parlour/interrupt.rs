//! Ctrl-C and SIGTERM. A solve answers them with its best result so far. The other commands have no
//! partial result, so they set no handler, and the signal ends them at once.

use std::sync::OnceLock;

use parlour::StopHandle;

const INTERRUPTED: i32 = 130;

/// The handle that the first signal triggers. A second one ends the process.
pub fn stop_handle() -> StopHandle {
    static HANDLE: OnceLock<StopHandle> = OnceLock::new();
    HANDLE.get_or_init(install).clone()
}

fn install() -> StopHandle {
    let stop = StopHandle::new();
    let handle = stop.clone();
    // This fails where SIGINT is ignored, as in a script's background job, and leaves it ignored.
    let _ = ctrlc::try_set_handler(move || answer(&handle, INTERRUPTED));
    #[cfg(unix)]
    if let Ok(mut signals) = signal_hook::iterator::Signals::new([signal_hook::consts::SIGTERM]) {
        let handle = stop.clone();
        std::thread::spawn(move || {
            signals.forever().for_each(|signal| answer(&handle, 128 + signal))
        });
    }
    stop
}

fn answer(handle: &StopHandle, exit_code: i32) {
    if handle.is_stopped() {
        std::process::exit(exit_code);
    }
    handle.stop();
}
