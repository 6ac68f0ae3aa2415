//! Files that were copied in a file manager. WebView2 hands them to the page itself, and WebKitGTK hides them from it.

use std::path::PathBuf;

/// It is not `async`, so it runs on the window's thread, as GTK needs.
#[cfg(target_os = "linux")]
#[tauri::command]
pub fn copied_files() -> Vec<PathBuf> {
    let uris = gtk::Clipboard::get(&gtk::gdk::SELECTION_CLIPBOARD).wait_for_uris();
    uris.iter().filter_map(|uri| tauri::Url::parse(uri).ok()?.to_file_path().ok()).collect()
}

#[cfg(not(target_os = "linux"))]
#[tauri::command]
pub fn copied_files() -> Vec<PathBuf> {
    Vec::new()
}
