//! What Windows announces: Ctrl+C, Ctrl+Break, a closing console, logging off and shutting down.
#![allow(unsafe_code)]

use std::io;
use std::ptr::{null, null_mut};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock, mpsc};
use windows_sys::Win32::Foundation::{FALSE, HWND, LPARAM, LRESULT, TRUE, WPARAM};
use windows_sys::Win32::System::Console::{CTRL_C_EVENT, GetConsoleProcessList, SetConsoleCtrlHandler};
use windows_sys::Win32::UI::WindowsAndMessaging::{
    CreateWindowExW, DefWindowProcW, GetMessageW, MSG, RegisterClassW, WM_ENDSESSION, WNDCLASSW,
};
use windows_sys::core::{BOOL, w};

static FLAG: OnceLock<Arc<AtomicBool>> = OnceLock::new();

/// Call it once: a program has one event loop.
pub(super) fn register(flag: Arc<AtomicBool>) -> io::Result<()> {
    FLAG.get_or_init(|| flag);
    // SAFETY: the handler is a function, so it outlives every call.
    if unsafe { SetConsoleCtrlHandler(Some(on_console_event), TRUE) } == FALSE {
        return Err(io::Error::last_os_error());
    }
    // Only windows hear that the session ends, and winit's does not pass it on. This one has a thread of its own, which
    // can wait while the main thread saves.
    let (sender, opened) = mpsc::channel();
    std::thread::Builder::new().name("session".into()).spawn(move || {
        let _ = sender.send(open_hidden_window());
        let mut message = MSG::default();
        // SAFETY: `message` is valid for the call. A sent message is delivered from within it.
        while unsafe { GetMessageW(&mut message, null_mut(), 0, 0) } > 0 {}
    })?;
    opened.recv().map_err(io::Error::other)?
}

fn open_hidden_window() -> io::Result<()> {
    let name = w!("SessionListener");
    let class = WNDCLASSW { lpfnWndProc: Some(on_message), lpszClassName: name, ..Default::default() };
    // SAFETY: the name is static and ends in a zero, and every other pointer may be null.
    let window = unsafe {
        RegisterClassW(&class);
        CreateWindowExW(0, name, null(), 0, 0, 0, 0, 0, null_mut(), null_mut(), null_mut(), null())
    };
    if window.is_null() { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// Windows ends the process as soon as a handler returns. So this never does, and the process ends when it has saved.
fn interrupt() -> ! {
    FLAG.wait().store(true, Ordering::Relaxed);
    loop {
        std::thread::park();
    }
}

extern "system" fn on_console_event(event: u32) -> BOOL {
    // False leaves the event to Windows, which ends the process.
    if event == CTRL_C_EVENT { BOOL::from(!FLAG.wait().swap(true, Ordering::Relaxed)) } else { interrupt() }
}

extern "system" fn on_message(window: HWND, message: u32, is_ending: WPARAM, detail: LPARAM) -> LRESULT {
    if message == WM_ENDSESSION && is_ending != 0 {
        interrupt();
    }
    // SAFETY: these are the arguments that Windows gave.
    unsafe { DefWindowProcW(window, message, is_ending, detail) }
}

/// Whether the console was opened for this program, as by a double click, and so will close with it.
#[cfg(feature = "cli")]
pub(crate) fn has_own_console() -> bool {
    let mut processes = [0; 2];
    // SAFETY: the list is as long as the call is told.
    unsafe { GetConsoleProcessList(processes.as_mut_ptr(), processes.len() as u32) == 1 }
}
