//! Fills in `src/page.html` from what has been built, and prints the file's path. With `serve`, it
//! then serves that file on 127.0.0.1.

use std::error::Error;
use std::fs;
use std::io::Write;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use lzma_rust2::{CheckType, XzOptions, XzWriter};
use tiny_http::{Header, Response, Server};

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

const WASM: &str = "target/wasm32-unknown-unknown/release/stackcalc_page.wasm";
const PAGE: &str = "target/stackcalc.html";
const MOST_BYTES: usize = 2_500_000;

fn main() -> Result<()> {
    std::env::set_current_dir(env!("CARGO_MANIFEST_DIR"))?;
    let page = page()?;
    if page.len() > MOST_BYTES {
        return Err(format!("the page has {} bytes, which is over 2.5 MB", page.len()).into());
    }
    fs::write(PAGE, &page)?;
    eprintln!("The page has {} bytes.", page.len());
    println!("{}", Path::new(PAGE).canonicalize()?.display());
    if std::env::args().nth(1).is_some_and(|it| it == "serve") { serve(&page) } else { Ok(()) }
}

fn page() -> Result<String> {
    let parts = [
        ("licence", fs::read_to_string("node_modules/@codemirror/view/LICENSE")?),
        ("style", fs::read_to_string("target/bundle/style.css")?),
        ("examples", examples()?),
        ("wasm", packed(WASM)?),
        ("worker", fs::read_to_string("target/bundle/worker.js")?),
        ("main", packed("target/bundle/main.js")?),
        ("unpack", fs::read_to_string("target/bundle/unpack.js")?),
    ];
    let template = fs::read_to_string("src/page.html")?;
    let (mut page, mut rest) = (String::new(), &template[..]);
    for (name, contents) in &parts {
        let (before, after) = rest.split_once(&format!("@{name}@")).ok_or(*name)?;
        page.extend([before, contents]);
        rest = after;
    }
    Ok(page + rest)
}

/// A file in xz, which is a quarter smaller than the gzip that browsers can undo, and then in base 64.
fn packed(path: &str) -> Result<String> {
    let mut options = XzOptions::with_preset(6);
    options.set_check_sum_type(CheckType::Crc32);
    let mut writer = XzWriter::new(Vec::new(), options)?;
    writer.write_all(&fs::read(path)?)?;
    Ok(BASE64_STANDARD.encode(writer.finish()?))
}

/// The scripts by name, as JSON that cannot end the element that it is in.
fn examples() -> Result<String> {
    let mut scripts = serde_json::Map::new();
    for folder in ["../scripts", "examples"] {
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().into_owned();
            scripts.insert(name, fs::read_to_string(entry.path())?.into());
        }
    }
    Ok(serde_json::to_string(&scripts)?.replace('<', "\\u003c"))
}

fn serve(page: &str) -> Result<()> {
    // A browser keeps saved work by port, so the same one is used whenever it is free.
    let server = Server::http("127.0.0.1:8417").or_else(|_| Server::http("127.0.0.1:0"))?;
    println!("Open http://{}/ in a browser. Ctrl-C stops.", server.server_addr());
    let html: Header = "Content-Type: text/html; charset=utf-8".parse().map_err(|()| "a header")?;
    for request in server.incoming_requests() {
        // A browser that has gone away is no reason to stop.
        let _ = request.respond(Response::from_string(page).with_header(html.clone()));
    }
    Ok(())
}
