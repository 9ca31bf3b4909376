//! The ways in which Windows ends a program, done here as Windows does them: it tells the program, waits for the answer,
//! and kills it.
#![allow(unsafe_code)]

use crate::support::{Scratch, wait_for};
use std::os::windows::io::AsRawHandle;
use std::process::Child;
use std::ptr::{null, null_mut};
use windows_sys::Win32::Foundation::HWND;
use windows_sys::Win32::System::Console::{CTRL_BREAK_EVENT, CTRL_C_EVENT, CTRL_CLOSE_EVENT};
use windows_sys::Win32::System::LibraryLoader::{GetModuleHandleW, GetProcAddress};
use windows_sys::Win32::System::Threading::{
    CreateRemoteThread, INFINITE, LPTHREAD_START_ROUTINE, WaitForSingleObject,
};
use windows_sys::Win32::UI::WindowsAndMessaging::*;
use windows_sys::core::{s, w};

tests![[gpu] the_consoles_events_save_the_world, [gpu] logging_off_saves_the_world];

fn ends_saved(end: impl FnOnce(&mut Child)) {
    let scratch = Scratch::new();
    scratch.write(
        "a.lua",
        "Events.on('tick', function() if world.data.told == nil then world.data.told = true print('running') end end)",
    );
    let log = std::fs::File::create(scratch.path("log")).unwrap();
    let mut child = scratch.command().args(["play", "a.lua", "--world", "saved"]).stderr(log).spawn().unwrap();
    let log = || std::fs::read_to_string(scratch.path("log")).unwrap();
    wait_for("the world to run", || {
        assert!(child.try_wait().unwrap().is_none(), "{}", log());
        log().contains("running").then_some(())
    });
    end(&mut child);
    child.wait().unwrap();
    assert!(scratch.path("saved").exists(), "{}", log());
}

fn the_consoles_events_save_the_world() {
    for event in [CTRL_C_EVENT, CTRL_BREAK_EVENT, CTRL_CLOSE_EVENT] {
        ends_saved(|child| {
            // SAFETY: the routine takes one argument, and is at the same address in every process.
            unsafe {
                let routine = GetProcAddress(GetModuleHandleW(w!("kernelbase.dll")), s!("CtrlRoutine")).unwrap();
                let routine =
                    std::mem::transmute::<unsafe extern "system" fn() -> isize, LPTHREAD_START_ROUTINE>(routine);
                let thread = CreateRemoteThread(child.as_raw_handle(), null(), 0, routine, event as _, 0, null_mut());
                assert!(!thread.is_null());
                WaitForSingleObject(thread, INFINITE);
            }
            if event == CTRL_CLOSE_EVENT {
                _ = child.kill();
            }
        });
    }
}

fn logging_off_saves_the_world() {
    ends_saved(|child| {
        // SAFETY: each call takes any handle, and the one pointer is to a local.
        unsafe {
            let next =
                |window: &HWND| Some(FindWindowExW(null_mut(), *window, null(), null())).filter(|next| !next.is_null());
            let is_its = |window: &HWND| {
                let mut process = 0;
                GetWindowThreadProcessId(*window, &mut process);
                process == child.id()
            };
            for window in Vec::from_iter(std::iter::successors(next(&null_mut()), next).filter(is_its)) {
                SendMessageW(window, WM_QUERYENDSESSION, 0, ENDSESSION_LOGOFF as _);
                SendMessageW(window, WM_ENDSESSION, 1, ENDSESSION_LOGOFF as _);
            }
        }
        _ = child.kill();
    });
}
