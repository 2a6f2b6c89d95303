//! Serves the site on loopback. Each page is made when it is asked for, so it is never out of date.
//!
//! One thread serves every connection, and passes the requests for pages to the thread that owns the base.

use std::convert::Infallible;
use std::net::{Ipv4Addr, SocketAddr};
use std::thread;
use std::time::Duration;

use http_body_util::Full;
use hyper::body::{Bytes, Incoming};
use hyper::header::{self, HeaderValue};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Request, Response, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use percent_encoding::percent_decode_str;
use tokio::net::TcpListener;
use tokio::runtime;
use tokio::sync::{mpsc, oneshot};

use super::pages::Page;
use super::templates::{ASSETS, POLICY, Templates};
use super::{SEARCH_SCRIPT, Site, search};
use crate::knowledge::Knowledge;
use crate::model::{Code, Error, Result};

const USUAL_PORT: u16 = 4373;
/// How long to wait after failing to accept a connection, as when no file descriptor is free.
const ACCEPT_PAUSE: Duration = Duration::from_millis(50);

const HTML: &str = "text/html; charset=utf-8";
const CSS: &str = "text/css; charset=utf-8";
const SVG: &str = "image/svg+xml; charset=utf-8";
const SCRIPT: &str = "text/javascript; charset=utf-8";
const TEXT: &str = "text/plain; charset=utf-8";

type Reply = Response<Full<Bytes>>;
type MakeReply<'a> = dyn Fn(Knowledge) -> Result<Reply> + 'a;

/// A request that only the base can answer.
struct PageRequest {
    href: String,
    reply_to: oneshot::Sender<Reply>,
}

pub struct Server {
    address: SocketAddr,
    requests: mpsc::UnboundedReceiver<PageRequest>,
    templates: Templates,
}

impl Server {
    /// Listens on `port`; without one, on the usual port if it is free and else on any.
    pub fn bind(port: Option<u16>) -> Result<Self> {
        let refused = |cause: std::io::Error| {
            let message = format!("cannot listen on port {}: {cause}", port.unwrap_or(USUAL_PORT));
            Error::new(Code::Io, message, "Choose another with `--port`; 0 takes any free one.")
        };
        let runtime = runtime::Builder::new_current_thread().enable_all().build().map_err(Error::internal)?;
        let listen =
            |port| runtime.block_on(TcpListener::bind(SocketAddr::from((Ipv4Addr::LOCALHOST, port))));
        let listener =
            port.map_or_else(|| listen(USUAL_PORT).or_else(|_| listen(0)), listen).map_err(refused)?;
        let address = listener.local_addr().map_err(refused)?;
        let (pages, requests) = mpsc::unbounded_channel();
        thread::Builder::new()
            .spawn(move || runtime.block_on(accept(listener, pages)))
            .map_err(Error::internal)?;
        Ok(Self { address, requests, templates: Templates::new()? })
    }

    pub fn url(&self) -> String {
        format!("http://{}/", self.address)
    }

    /// Answers until the process ends. `with_knowledge` calls its argument with what is known now.
    pub fn run(mut self, with_knowledge: impl Fn(&MakeReply) -> Result<Reply>) {
        while let Some(PageRequest { href, reply_to }) = self.requests.blocking_recv() {
            let reply = with_knowledge(&|knowledge| self.page(knowledge, &href)).unwrap_or_else(|error| {
                reply(StatusCode::INTERNAL_SERVER_ERROR, TEXT, format!("{error}\n{}\n", error.hint()))
            });
            // A client that has left needs no answer.
            reply_to.send(reply).ok();
        }
    }

    fn page(&self, knowledge: Knowledge, href: &str) -> Result<Reply> {
        let site = Site::new(knowledge, &self.templates)?;
        if href == SEARCH_SCRIPT {
            return Ok(reply(StatusCode::OK, SCRIPT, search::script(&site.content)?));
        }
        Ok(match site.content.page_at(href)? {
            Some(page) => reply(StatusCode::OK, HTML, site.render(href, &page)?),
            None => {
                let page =
                    Page::message("Not here", "This checkout has no such page. It may be on another branch.");
                reply(StatusCode::NOT_FOUND, HTML, self.templates.render(&page, &site.project, "/")?)
            }
        })
    }
}

/// Gives each connection a task of its own, so that one that is idle or stalls delays no other.
async fn accept(listener: TcpListener, pages: mpsc::UnboundedSender<PageRequest>) {
    let mut http = http1::Builder::new();
    // With a timer, hyper closes a connection that sends no request for 30 seconds.
    http.timer(TokioTimer::new()).title_case_headers(true).half_close(true);
    loop {
        let Ok((stream, _)) = listener.accept().await else {
            tokio::time::sleep(ACCEPT_PAUSE).await;
            continue;
        };
        let pages = pages.clone();
        let service = service_fn(move |request| {
            let pages = pages.clone();
            async move { Ok::<_, Infallible>(answer(request, &pages).await) }
        });
        tokio::spawn(http.serve_connection(TokioIo::new(stream), service));
    }
}

async fn answer(request: Request<Incoming>, pages: &mpsc::UnboundedSender<PageRequest>) -> Reply {
    if let Some(refusal) = refusal(&request) {
        return refusal;
    }
    let path = percent_decode_str(request.uri().path()).decode_utf8_lossy();
    let href = if path == "/" { "index.html" } else { path.strip_prefix('/').unwrap_or(&path) };
    if let Some(asset) = asset(href) {
        return asset;
    }
    let (reply_to, page) = oneshot::channel();
    // A failure to send drops `reply_to`, which ends the wait.
    pages.send(PageRequest { href: href.to_owned(), reply_to }).ok();
    page.await.unwrap_or_else(|_| reply(StatusCode::SERVICE_UNAVAILABLE, TEXT, "The site is stopping.\n"))
}

fn asset(href: &str) -> Option<Reply> {
    let (name, text) = ASSETS.iter().find(|(name, _)| href.strip_prefix("assets/") == Some(name))?;
    let media_type = match name.rsplit('.').next() {
        Some("css") => CSS,
        Some("svg") => SVG,
        _ => SCRIPT,
    };
    Some(reply(StatusCode::OK, media_type, *text))
}

/// Another site can point its own name at loopback, and then only the host that a request names gives it away.
fn refusal(request: &Request<Incoming>) -> Option<Reply> {
    let hosts: Vec<&HeaderValue> = request.headers().get_all(header::HOST).iter().collect();
    let names_loopback = matches!(hosts.as_slice(), [host] if host.to_str().is_ok_and(is_loopback))
        && request.uri().authority().is_none_or(|authority| is_loopback(authority.as_str()));
    if !names_loopback {
        return Some(reply(
            StatusCode::FORBIDDEN,
            TEXT,
            "This site answers only to localhost and 127.0.0.1.\n",
        ));
    }
    if matches!(*request.method(), Method::GET | Method::HEAD) {
        return None;
    }
    let mut refusal = reply(StatusCode::METHOD_NOT_ALLOWED, TEXT, "This site is read-only.\n");
    refusal.headers_mut().insert(header::ALLOW, HeaderValue::from_static("GET, HEAD"));
    Some(refusal)
}

/// The port is not compared, because a tunnel changes it.
fn is_loopback(host: &str) -> bool {
    let name =
        host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok()).map_or(host, |(name, _)| name);
    ["127.0.0.1", "localhost", "[::1]"].iter().any(|known| name.eq_ignore_ascii_case(known))
}

fn reply(status: StatusCode, media_type: &'static str, body: impl Into<Bytes>) -> Reply {
    let mut reply = Response::new(Full::new(body.into()));
    *reply.status_mut() = status;
    for (name, value) in [
        ("content-type", media_type),
        ("content-security-policy", POLICY),
        // Without this, any site could load the search data as a script and read it.
        ("cross-origin-resource-policy", "same-origin"),
        ("x-content-type-options", "nosniff"),
        ("cache-control", "no-cache"),
    ] {
        reply.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    reply
}
