//! Keeps the page's TypeScript types in step with the Rust ones. `UPDATE_DOCS=1` rewrites them.

#[expect(dead_code, reason = "only the declarations are wanted here")]
#[path = "../../src/page/protocol.rs"]
mod declared;

use ts_rs::TS;

#[test]
fn the_pages_protocol_reference_is_current() {
    let config = &ts_rs::Config::new().with_large_int("number");
    let outcome = declared::Outcome::<()>::decl(config);
    let types = [declared::requests(config), declared::replies(config), vec![outcome]].concat();
    let exchange =
        |[verb, request, reply]: [String; 3]| format!("  {verb}: [{request}, {reply}];\n");
    let text = format!(
        "// Written from src/page/protocol.rs by `UPDATE_DOCS=1 cargo test reference`.\n\n{}\n\
         interface Exchanges {{\n{}}}\n\
         export type Verb = keyof Exchanges;\n\
         export type Request<V extends Verb> = Exchanges[V][0];\n\
         export type Reply<V extends Verb> = Exchanges[V][1];\n\
         export type Span = Token[\"span\"];\n\
         export type Files = Script[\"files\"];\n\
         export type Variables = Entered[\"variables\"];\n\
         export type Move = Search[\"moves\"][number];\n",
        types.iter().map(|it| format!("export {it}\n")).collect::<String>(),
        declared::exchanges(config).into_iter().map(exchange).collect::<String>(),
    );
    let path = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("web/src/protocol.ts");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&path, &text).unwrap();
    }
    // The published crate leaves out web/.
    assert!(!path.exists() || std::fs::read_to_string(path).unwrap() == text, "it is stale");
}
