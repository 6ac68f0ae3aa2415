//! A Tauri window with nothing of the console in it, which the benchmark sets the real one against.

use std::borrow::Cow;

use tauri::{
    Assets, Wry,
    utils::assets::{AssetKey, AssetsIter, CspHash},
};

const PAGE: &str = "<body style='margin: 30% 50%'><h1>IVC-e Console</h1>";

/// Two programs that embed the pages at once share their packed files, and one may get a file that is half written.
struct NoAssets;

impl Assets<Wry> for NoAssets {
    fn get(&self, _: &AssetKey) -> Option<Cow<'_, [u8]>> {
        None
    }

    fn iter(&self) -> Box<AssetsIter<'_>> {
        Box::new(std::iter::empty())
    }

    fn csp_hashes(&self, _: &AssetKey) -> Box<dyn Iterator<Item = CspHash<'_>> + '_> {
        Box::new(std::iter::empty())
    }
}

fn main() {
    let mut context = tauri::generate_context!(assets = NoAssets);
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
