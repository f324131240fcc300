//! Talks to the language server as an editor does.

use serde_json::{Value, json};

use super::shell::Shell;

const URI: &str = "file:///nowhere/%E7%AE%97%20a.calc";

/// Opens a document, and gives its diagnostics and then the result of each request about a place.
fn ask(shell: &Shell, uri: &str, text: &str, requests: &[(&str, u32, u32)]) -> Vec<Value> {
    let document = json!({"uri": uri, "languageId": "calc", "version": 1, "text": text});
    let mut messages = vec![
        "{not JSON".to_owned(),
        json!({"method": "textDocument/didOpen", "params": {"textDocument": document}}).to_string(),
    ];
    for (id, (method, line, character)) in requests.iter().enumerate() {
        let params = json!({"textDocument": {"uri": uri}, "position": {"line": line, "character": character}, "options": {"tabSize": 8, "insertSpaces": false}});
        messages.push(
            json!({"id": id, "method": format!("textDocument/{method}"), "params": params})
                .to_string(),
        );
    }
    messages.push(json!({"id": "last", "method": "shutdown"}).to_string());
    shell.write(
        "in",
        String::from_iter(
            messages.iter().map(|it| format!("Content-Length: {}\r\n\r\n{it}", it.len())),
        ),
    );
    let output = shell.output("stackcalc lsp < in");
    let replies = output
        .split("Content-Length: ")
        .skip(2)
        .map(|it| serde_json::from_str::<Value>(it.split_once("\r\n\r\n").unwrap().1).unwrap());
    let replies: Vec<_> = replies
        .map(|it| it.get("result").unwrap_or(&it["params"]["diagnostics"]).clone())
        .collect();
    assert_eq!(replies.len(), requests.len() + 2);
    replies
}

#[test]
fn places_count_utf_16_units() {
    let text = "# 圆的面积\r\n面积(r) = pi*r^2\r\nprint('😀', 面积(2), hypot(3, 4), sqr(2)); write_file('x', '')\r\n";
    let shell = Shell::new();
    let replies = ask(
        &shell,
        URI,
        text,
        &[
            ("hover", 2, 12),
            ("hover", 2, 19),
            ("definition", 1, 11),
            ("completion", 2, 22),
            ("completion", 2, 13),
            ("formatting", 0, 0),
        ],
    );
    assert_eq!(
        replies[0][0]["range"],
        json!({"start": {"line": 2, "character": 32}, "end": {"line": 2, "character": 35}})
    );
    assert_eq!(replies[1]["contents"]["value"], "# 圆的面积\n面积(r) = pi*r^2");
    assert!(replies[2]["contents"]["value"].as_str().unwrap().starts_with("hypot(x, y"));
    assert_eq!(
        (&replies[3]["uri"], &replies[3]["range"]["start"]),
        (&json!(URI), &json!({"line": 1, "character": 3}))
    );
    assert_eq!([&replies[4][0]["label"], &replies[5][0]["label"]], ["hypot", "面积"]);
    assert!(replies[6][0]["newText"].as_str().unwrap().contains("pi * r^2"));
    assert_eq!(shell.output("ls"), "in\nscripts\n");
}

#[test]
fn a_definition_may_be_in_an_imported_file() {
    let shell = Shell::new();
    shell.write("lib.calc", "\ntotal = 1\n");
    let uri = format!("file://{}/main.calc", shell.0.path().display());
    let found =
        &ask(&shell, &uri, "import 'lib.calc' as lib\nlib.total", &[("definition", 1, 6)])[1];
    assert_eq!(
        (found["uri"].as_str().unwrap(), &found["range"]["start"]["line"]),
        (&*uri.replace("main", "lib"), &json!(1))
    );
}

#[test]
fn half_typed_text_never_stops_it() {
    let (shell, text) =
        (Shell::new(), "import '/dev/stdin'\nfn f(a) { [f\"{a}😀\" for a in 5 km..] }");
    let requests = Vec::from_iter(
        ["hover", "completion", "definition", "formatting"]
            .iter()
            .flat_map(|&it| [(it, 1, 0), (it, 1, 14), (it, 1, 18), (it, 0, 999), (it, 99, 0)]),
    );
    for (end, _) in text.char_indices() {
        assert!(ask(&shell, URI, &text[..end], &requests)[0].is_array());
    }
}
