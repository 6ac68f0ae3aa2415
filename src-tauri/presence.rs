//! One window for each data folder, and what closing it does.

use std::{fs::File, io::Write, panic::AssertUnwindSafe, thread, time::Duration};

use station::{Folder, Texts, command::GetStatus, usecases::status::Status};
use tauri::{
    AppHandle, Emitter, Manager,
    menu::MenuBuilder,
    tray::{TrayIcon, TrayIconBuilder},
};

use crate::Shell;

const GLANCE: Duration = Duration::from_millis(400);
const TRAY: &str = "sender";

/// The window's claim on a folder. A second start finds it locked, and knocks by making the other file longer.
pub struct Claim {
    _lock: File,
    door: File,
}

/// The window that holds the folder has been asked to show itself.
pub struct Taken;

/// A folder that cannot be written gives no claim. The page then says what is wrong with it.
pub fn claim(folder: &Folder) -> Result<Option<Claim>, Taken> {
    let (Ok(lock), Ok(mut door)) = (folder.own_file("window.lock"), folder.own_file("window.knock")) else {
        return Ok(None);
    };
    if lock.try_lock().is_err() {
        let _ = door.write_all(b"!");
        return Err(Taken);
    }
    let _ = door.set_len(0);
    Ok(Some(Claim { _lock: lock, door }))
}

fn status(app: &AppHandle) -> Option<Status> {
    let console = app.state::<Shell>().session.try_lock()?.as_ref()?.console.clone();
    console.station.call(GetStatus {}).ok()
}

/// Answers knocks, and keeps the tray's words true.
pub fn attend(app: AppHandle, claim: Option<Claim>) {
    let mut said = None;
    loop {
        thread::sleep(GLANCE);
        if let Some(claim) = claim.as_ref().filter(|claim| claim.door.metadata().is_ok_and(|door| door.len() > 0)) {
            let _ = claim.door.set_len(0);
            show(&app);
        }
        match app.tray_by_id(TRAY).and_then(|tray| Some((tray, status(&app)?))) {
            Some((tray, status)) if said.replace((status.waits_for_key, status.open)) != said => {
                drop(describe(&app, &tray, &status))
            }
            Some(_) => {}
            None => said = None,
        }
    }
}

fn describe(app: &AppHandle, tray: &TrayIcon, status: &Status) -> tauri::Result<()> {
    let texts = Texts::new(status.language);
    let news = match status.waits_for_key {
        true => texts.get("work-waits-for-key"),
        false => texts.with("tray-open", &[("count", &status.open)]),
    };
    // Linux shows no tooltip, so the menu says it too.
    tray.set_menu(Some(MenuBuilder::new(app).text("news", &news).text("show", texts.get("tray-show")).build()?))?;
    tray.set_tooltip(Some(&news))
}

pub fn show(app: &AppHandle) {
    let own = app.clone();
    let _ = app.run_on_main_thread(move || {
        own.remove_tray_by_id(TRAY);
        if let Some(window) = own.get_webview_window("main") {
            let _ = window.show().and(window.unminimize()).and(window.set_focus());
        }
    });
}

/// Says whether the window may close. With requests open, the page asks the person first.
pub fn may_close(app: &AppHandle) -> bool {
    status(app).is_none_or(|status| status.open == 0 || app.emit("closing", ()).is_err())
}

/// Where a desktop has no tray, starting the program again brings the window back.
#[tauri::command]
pub fn leave(app: AppHandle, keep_sending: bool) {
    if !keep_sending {
        return app.exit(0);
    }
    let _ = app.get_webview_window("main").map(|window| window.hide());
    let tray =
        app.default_window_icon().cloned().into_iter().fold(TrayIconBuilder::with_id(TRAY), TrayIconBuilder::icon);
    // On Linux the tray's library is loaded here, and its absence is a panic.
    let _ = std::panic::catch_unwind(AssertUnwindSafe(|| tray.build(&app).map(drop)));
}
