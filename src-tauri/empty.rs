//! A Tauri window with nothing of the console in it, which the benchmark sets the real one against.

const PAGE: &str = "<body style='margin: 30% 50%'><h1>IVC-e Console</h1>";

fn main() {
    let mut context = tauri::generate_context!();
    let window = &mut context.config_mut().app.windows[0];
    window.url = tauri::WebviewUrl::CustomProtocol("empty://localhost".parse().expect("a URL"));
    window.visible = true;
    tauri::Builder::default()
        .register_uri_scheme_protocol("empty", |_, _| {
            tauri::http::Response::builder()
                .header("content-type", "text/html")
                .body(PAGE.as_bytes())
                .expect("a response")
        })
        .run(context)
        .expect("the window could not be created");
}
