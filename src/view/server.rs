//! Serves the site on loopback. Each page is made when it is asked for, so it is never out of date.

use std::io::Cursor;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::thread;

use percent_encoding::percent_decode_str;
use tiny_http::{Header, Method, Request, Response};

use super::pages::Page;
use super::templates::{ASSETS, POLICY, Templates};
use super::{SEARCH_SCRIPT, Site, search};
use crate::base::Base;
use crate::model::{Code, Error, Result};

const USUAL_PORT: u16 = 4373;
const HTML: &str = "text/html";
const SCRIPT: &str = "text/javascript";
const TEXT: &str = "text/plain";

type Reply = Response<Cursor<Vec<u8>>>;
type Reader<'a> = dyn Fn(&Base) -> Result<Reply> + 'a;

pub struct Server {
    http: tiny_http::Server,
    address: SocketAddr,
    templates: Templates,
}

impl Server {
    /// Listens on `port`; without one, on the usual port if it is free and else on any.
    pub fn bind(port: Option<u16>) -> Result<Self> {
        let listen = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let refused = |cause: &dyn std::fmt::Display| {
            let message = format!("cannot listen on port {}: {cause}", port.unwrap_or(USUAL_PORT));
            Error::new(Code::Io, message, "Choose another with `--port`; 0 takes any free one.")
        };
        let listener = port
            .map_or_else(|| listen(USUAL_PORT).or_else(|_| listen(0)), listen)
            .map_err(|e| refused(&e))?;
        let address = listener.local_addr().map_err(|cause| refused(&cause))?;
        let http = tiny_http::Server::from_listener(listener, None).map_err(|cause| refused(&cause))?;
        Ok(Self { http, address, templates: Templates::new()? })
    }

    pub fn url(&self) -> String {
        format!("http://{}/", self.address)
    }

    /// Answers until the process ends. `with_base` calls its argument with the base as it is now.
    pub fn run(&self, with_base: impl Fn(&Reader) -> Result<Reply>) {
        for request in self.http.incoming_requests() {
            let reply = refusal(&request).unwrap_or_else(|| {
                self.answer(request.url(), &with_base)
                    .unwrap_or_else(|error| reply(500, TEXT, format!("{error}\n{}\n", error.hint())))
            });
            // A reader that stalls keeps only its own thread waiting, and one that has left needs no answer.
            thread::spawn(move || request.respond(reply).ok());
        }
    }

    fn answer(&self, url: &str, with_base: impl Fn(&Reader) -> Result<Reply>) -> Result<Reply> {
        let path = percent_decode_str(url.split('?').next().unwrap_or(url)).decode_utf8_lossy();
        let href = if path == "/" { "index.html" } else { path.strip_prefix('/').unwrap_or(&path) };
        if let Some((name, text)) = ASSETS.iter().find(|(name, _)| href.strip_prefix("assets/") == Some(name))
        {
            let media_type = match name.rsplit('.').next() {
                Some("css") => "text/css",
                Some("svg") => "image/svg+xml",
                _ => SCRIPT,
            };
            return Ok(reply(200, media_type, (*text).to_owned()));
        }
        with_base(&|base| self.page(base, href))
    }

    fn page(&self, base: &Base, href: &str) -> Result<Reply> {
        let site = Site::new(base, &self.templates)?;
        if href == SEARCH_SCRIPT {
            return Ok(reply(200, SCRIPT, search::script(&site.snapshot)?));
        }
        Ok(match site.snapshot.page_at(href)? {
            Some(page) => reply(200, HTML, site.render(href, &page)?),
            None => {
                let page =
                    Page::message("Not here", "This checkout has no such page. It may be on another branch.");
                reply(404, HTML, self.templates.render(&page, &site.project, "/")?)
            }
        })
    }
}

/// Another site can point its own name at loopback, and then only the Host header gives it away. The port is
/// not compared, because a tunnel changes it.
fn refusal(request: &Request) -> Option<Reply> {
    let hosts: Vec<&Header> = request.headers().iter().filter(|header| header.field.equiv("Host")).collect();
    let is_loopback = |host: &str| {
        let name = host
            .rsplit_once(':')
            .filter(|(_, port)| port.parse::<u16>().is_ok())
            .map_or(host, |(name, _)| name);
        ["127.0.0.1", "localhost", "[::1]"].iter().any(|known| name.eq_ignore_ascii_case(known))
    };
    if !matches!(hosts.as_slice(), [host] if is_loopback(host.value.as_str())) {
        return Some(reply(403, TEXT, "This site answers only to localhost and 127.0.0.1.\n".into()));
    }
    let is_read = matches!(request.method(), Method::Get | Method::Head);
    (!is_read).then(|| with(reply(405, TEXT, "This site is read-only.\n".into()), ("Allow", "GET, HEAD")))
}

fn reply(status: u16, media_type: &str, body: String) -> Reply {
    let headers = [
        ("Content-Type", &*format!("{media_type}; charset=utf-8")),
        ("Content-Security-Policy", &format!("{POLICY}; frame-ancestors 'none'")),
        // Without this, any site could load the search data as a script and read it.
        ("Cross-Origin-Resource-Policy", "same-origin"),
        ("X-Content-Type-Options", "nosniff"),
        ("Cache-Control", "no-cache"),
    ];
    let response = Response::from_data(body).with_status_code(status).with_chunked_threshold(usize::MAX);
    headers.into_iter().fold(response, with)
}

fn with(reply: Reply, (name, value): (&str, &str)) -> Reply {
    Header::from_bytes(name, value).into_iter().fold(reply, Response::with_header)
}
