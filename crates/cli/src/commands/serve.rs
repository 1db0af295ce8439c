use std::fs;
use std::io::{Write, stdout};
use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use axum::Router;
use axum::http::uri::Authority;
use axum::http::{HeaderMap, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use dejabug_core::bundle::Manifest;

const USUAL_PORT: u16 = 8080;

pub fn listen(port: Option<u16>) -> Result<TcpListener> {
    let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    match port {
        Some(port) => {
            bind(port).with_context(|| format!("cannot listen on port {port}; choose another with --port"))
        }
        None => Ok(bind(USUAL_PORT).or_else(|_| bind(0))?),
    }
}

/// Serves the bundle as a static host would, until interrupted.
pub fn serve(bundle: &Path, listener: TcpListener) -> Result<()> {
    // A damaged bundle is better reported here than in the browser's console.
    let stored = dejabug_store::read(bundle)?;
    stored.detector().and(stored.second_opinion())?;
    drop(stored);
    ensure!(
        bundle.join("index.html").is_file(),
        "{} has no index.html; train it again with a dejabug that was built by scripts/build",
        bundle.display()
    );
    let folder = bundle.to_owned();
    let files = get(async move |uri: Uri, headers: HeaderMap| respond(&folder, &uri, &headers));

    listener.set_nonblocking(true)?;
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let listener = tokio::net::TcpListener::from_std(listener)?;
        writeln!(stdout(), "Serving the form at http://{}/ (Ctrl-C stops)", listener.local_addr()?)?;
        tokio::spawn(axum::serve(listener, Router::new().fallback(files)).into_future());
        Ok(tokio::signal::ctrl_c().await?)
    })
}

fn respond(folder: &Path, uri: &Uri, headers: &HeaderMap) -> Response {
    // Any site can point a name of its own at this machine, and would then count as the same origin.
    let host = headers.get(header::HOST).and_then(|it| Authority::try_from(it.as_bytes()).ok());
    if !host.is_some_and(|it| {
        ["127.0.0.1", "[::1]", "localhost"].iter().any(|own| it.host().eq_ignore_ascii_case(own))
    }) {
        return (StatusCode::FORBIDDEN, "dejabug serve answers only as localhost or 127.0.0.1\n")
            .into_response();
    }
    let name = Some(uri.path().trim_start_matches('/')).filter(|it| !it.is_empty()).unwrap_or("index.html");
    let Some(bytes) = own_file(folder, name) else { return StatusCode::NOT_FOUND.into_response() };
    let kind = mime_guess::from_path(name).first_or_octet_stream();
    // Without a cache, a reload picks up a bundle that was trained again meanwhile.
    ([(header::CONTENT_TYPE, kind.as_ref()), (header::CACHE_CONTROL, "no-cache")], bytes).into_response()
}

/// A file that the manifest names, unless it is a link to another.
fn own_file(folder: &Path, name: &str) -> Option<Vec<u8>> {
    let is_named =
        name == Manifest::NAME || dejabug_store::manifest(folder).ok()?.files().any(|it| it == name);
    let path = is_named.then(|| folder.join(name))?;
    path.symlink_metadata().ok()?.is_file().then(|| fs::read(path).ok())?
}
