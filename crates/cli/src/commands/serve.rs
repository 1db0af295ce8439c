use std::io::{Write, stdout};
use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use axum::Router;
use axum::http::{HeaderValue, header};
use tower_http::services::ServeDir;
use tower_http::set_header::SetResponseHeader;

use crate::folder;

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

/// Serves the folder as a static host would, until interrupted.
pub fn serve(bundle: &Path, listener: TcpListener) -> Result<()> {
    // A damaged bundle is better reported here than in the browser's console.
    folder::open(bundle)?;
    ensure!(
        bundle.join("index.html").is_file(),
        "{} has no index.html; train it again with a dejabug that was built by scripts/build",
        bundle.display()
    );
    // Revalidating lets a reload pick up a bundle that was trained again meanwhile.
    let files = SetResponseHeader::overriding(
        ServeDir::new(bundle),
        header::CACHE_CONTROL,
        HeaderValue::from_static("no-cache"),
    );

    listener.set_nonblocking(true)?;
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let listener = tokio::net::TcpListener::from_std(listener)?;
        writeln!(stdout(), "Serving the form at http://{}/ (Ctrl-C stops)", listener.local_addr()?)?;
        tokio::spawn(axum::serve(listener, Router::new().fallback_service(files)).into_future());
        Ok(tokio::signal::ctrl_c().await?)
    })
}
