//! The window's shell. It passes commands to the station and tells the page when something changed.

#![windows_subsystem = "windows"]

mod clipboard;
mod presence;

use std::{
    path::PathBuf,
    sync::{
        Arc, Weak,
        atomic::{AtomicBool, Ordering},
    },
    thread,
    time::Duration,
};

use domain::{Code, Context, Environment, Problem, Result, VehicleForm};
use parking_lot::Mutex;
use serde_json::Value;
use station::{
    Duties, Folder, Policy, Station,
    command::{ChooseEnvironment, Command},
    usecases::{
        backups::{
            restoring::{self, Authority, Restored},
            shelf::{self, Shelf},
        },
        rehearsal::Rehearsal,
    },
};
use tauri::{
    AppHandle, Emitter, Manager, RunEvent, WindowEvent,
    webview::{PageLoadEvent, PermissionKind, PermissionResponse},
};
use training::{Console, Control, Scene};

/// The page hears of changes at most this often.
const ANNOUNCE_EVERY: Duration = Duration::from_millis(25);

/// An open environment. The duties stop first, while the simulated world that they may be using is still there.
struct Session {
    _duties: Duties,
    console: Arc<Console>,
}

struct Shell {
    data: Option<PathBuf>,
    session: Mutex<Option<Session>>,
}

impl Shell {
    fn place(&self) -> Result<(Folder, Environment)> {
        let folder = Folder::locate(self.data.clone())?;
        folder.environment().map(|environment| (folder, environment))
    }

    /// Opens the folder on first use. A failure reaches the page like any other, and the next call tries again.
    fn console(&self, app: &AppHandle) -> Result<Arc<Console>> {
        let mut session = self.session.lock();
        if let Some(open) = &*session {
            return Ok(open.console.clone());
        }
        let (folder, environment) = self.place()?;
        let console = Arc::new(Console::open(folder, environment)?);
        announce_changes(app.clone(), Arc::downgrade(&console.station));
        *session = Some(Session { _duties: console.station.start_duties(Policy::default()), console: console.clone() });
        Ok(console)
    }
}

fn announce_changes(app: AppHandle, station: Weak<Station>) {
    thread::spawn(move || {
        let mut seen = 0;
        while let Some(count) = station.upgrade().map(|station| station.wait_for_change(seen, Duration::from_secs(1))) {
            if std::mem::replace(&mut seen, count) != count {
                let _ = app.emit("changed", ());
                thread::sleep(ANNOUNCE_EVERY);
            }
        }
    });
}

/// Tells the page how far a long job has got, and then that it is over.
fn with_progress<T>(app: &AppHandle, work: impl FnOnce() -> T) -> T {
    let has_told = Arc::new(AtomicBool::new(false));
    let tell = {
        let (app, has_told) = (app.clone(), has_told.clone());
        move |progress| {
            has_told.store(true, Ordering::Relaxed);
            let _ = app.emit("progress", progress);
        }
    };
    let outcome = progress::watch(tell, work);
    if has_told.load(Ordering::Relaxed) {
        let _ = app.emit("progress", ());
    }
    outcome
}

/// Commands wait for disks, cards and programmers, so none runs on the window's thread.
async fn off_thread<T: Send + 'static>(
    app: AppHandle,
    work: impl FnOnce(&Shell, &AppHandle) -> Result<T> + Send + 'static,
) -> Result<T> {
    let watched = move || with_progress(&app, || work(&app.state(), &app));
    tauri::async_runtime::spawn_blocking(watched).await.context(Code::Unexpected)?
}

#[tauri::command]
async fn station(app: AppHandle, command: Command) -> Result<Value, Problem> {
    off_thread(app, |shell, app| shell.console(app)?.station.dispatch(command)).await
}

#[tauri::command]
async fn training(app: AppHandle, control: Control) -> Result<Scene, Problem> {
    off_thread(app, |shell, app| shell.console(app)?.control(control)).await
}

#[tauri::command]
async fn rehearse(app: AppHandle, tid: Option<String>) -> Result<Rehearsal, Problem> {
    off_thread(app, move |shell, app| {
        shell.console(app)?.rehearse(tid.map(|tid| tid.parse()).transpose()?, VehicleForm::new())
    })
    .await
}

#[tauri::command]
async fn switch_environment(app: AppHandle, choice: ChooseEnvironment) -> Result<(), Problem> {
    off_thread(app, move |shell, app| {
        shell.console(app)?.station.call(choice)?;
        *shell.session.lock() = None;
        Ok(())
    })
    .await
}

/// The station is closed only once nothing is left to refuse. The next command opens whichever file is then in place.
#[tauri::command]
async fn restore(app: AppHandle, backup: PathBuf, authority: Authority) -> Result<Restored, Problem> {
    off_thread(app, move |shell, _| {
        let (folder, environment) = shell.place()?;
        let prepared = restoring::prepare(&folder, environment, &backup, &authority)?;
        let mut session = shell.session.lock();
        session.iter().try_for_each(|open| open.console.station.check_is_alone())?;
        *session = None;
        prepared.restore()
    })
    .await
}

#[tauri::command]
async fn backups(app: AppHandle, folder: Option<PathBuf>) -> Result<Shelf, Problem> {
    off_thread(app, |shell, _| shell.place().map(|(data, environment)| shelf::look(&data, environment, folder))).await
}

#[tauri::command]
async fn start_over(app: AppHandle) -> Result<(), Problem> {
    off_thread(app, |shell, _| {
        shell.place().and_then(|(folder, environment)| restoring::start_over(&folder, environment))
    })
    .await
}

/// The pages need no GPU, and on Linux WebKit takes a fifth less memory without one.
#[allow(unsafe_code)]
fn draw_without_gpu() {
    const SWITCH: &str = "WEBKIT_DISABLE_COMPOSITING_MODE";
    if cfg!(target_os = "linux") && std::env::var_os(SWITCH).is_none() {
        // SAFETY: `main` calls this before it starts any thread.
        unsafe { std::env::set_var(SWITCH, "1") };
    }
}

fn main() {
    station::serve_if_worker();
    draw_without_gpu();
    let given = std::env::args_os().skip_while(|argument| argument != "--data").nth(1);
    let data = given.or_else(|| std::env::var_os("IVCE_DATA")).map(PathBuf::from);
    let starts_in_tray = std::env::args_os().any(|argument| argument == "--tray");
    let Ok(claim) = Folder::locate(data.clone()).map_or(Ok(None), |folder| presence::claim(&folder)) else { return };
    tauri::Builder::default()
        .on_menu_event(|app, _| presence::show(app))
        .on_window_event(|window, event| match event {
            WindowEvent::CloseRequested { api, .. } if !presence::may_close(window.app_handle()) => api.prevent_close(),
            _ => {}
        })
        // Asked to draw a page that still waits for this thread, WebKitGTK blocks it for half a second.
        .on_page_load(move |page, load| match load.event() {
            PageLoadEvent::Finished if starts_in_tray => presence::leave(page.app_handle().clone(), true),
            PageLoadEvent::Finished => drop(page.window().show()),
            PageLoadEvent::Started => {}
        })
        // The only page is the console's own, and it asks for the camera only when a person presses Câmera.
        .on_permission_request(|_, kind| match kind {
            PermissionKind::Camera => PermissionResponse::Allow,
            _ => PermissionResponse::Deny,
        })
        .plugin(tauri_plugin_dialog::init())
        .manage(Shell { data, session: Mutex::default() })
        .invoke_handler(tauri::generate_handler![
            station,
            training,
            rehearse,
            switch_environment,
            restore,
            backups,
            start_over,
            clipboard::copied_files,
            presence::leave
        ])
        .setup(|app| {
            let own = app.handle().clone();
            station::when_asked_to_end(move |status| own.exit(status))?;
            // The station opens while the page is still loading.
            let app = app.handle().clone();
            thread::spawn(move || {
                let _ = app.state::<Shell>().console(&app);
                presence::attend(app, claim);
            });
            Ok(())
        })
        .build(tauri::generate_context!())
        .expect("the window could not be created")
        .run(|app, event| {
            if let RunEvent::Exit = event {
                *app.state::<Shell>().session.lock() = None;
            }
        });
}
