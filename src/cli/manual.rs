//! `stackcalc help`, `man` and `completions`: what the command says of itself.

use clap::CommandFactory;
use clap_mangen::Man;

use super::arguments::Arguments;
use super::{Exit, usage};
use crate::base::did_you_mean;
use crate::tools::repl::reference;

macro_rules! pages {
    ($($name:literal)*) => { &[$(($name, include_str!(concat!("../../docs/", $name, ".md")))),*] };
}

const PAGES: &[(&str, &str)] = pages! {
    "assembly" "builtins" "bytecode" "coming-from" "command-line" "data" "embedding" "language" "learning" "limits"
    "maths" "methods" "notes" "numbers" "page" "performance" "puzzles" "stability" "teachers" "tools" "units" "walkthrough"
};

/// bash offers no files once a command has matched, or a placeholder such as `[FILE]...` has.
const BASH_FILES: &str = r#"
_stackcalc_with_files() {
    _stackcalc "$@"
    local word words=()
    for word in "${COMPREPLY[@]}"; do [[ $word == [\[\<]* ]] || words+=("$word"); done
    if [[ $2 != -* && $3 != --* ]]; then
        while IFS= read -r word; do words+=("$word"); done < <(compgen -f -- "$2")
    fi
    COMPREPLY=("${words[@]}")
}
complete -F _stackcalc_with_files -o filenames -o bashdefault -o default stackcalc
"#;

/// A name may be a command's, a builtin's or a page's. With `.md` it is only a page's.
pub(super) fn help(topic: Option<&str>) -> Result<String, Exit> {
    let mut grammar = Arguments::command();
    grammar.build();
    let Some(topic) = topic else {
        let pages = reference::wrapped("Pages of the manual", PAGES.iter().map(|it| it.0));
        return Ok(format!("{}\n{pages}", grammar.render_help()));
    };
    let page = PAGES.iter().find(|it| it.0 == topic.trim_end_matches(".md"));
    let entry =
        reference::topics().any(|it| it == topic).then(|| reference::help(topic).ok()).flatten();
    let command = grammar.find_subcommand_mut(topic).map(|it| it.render_long_help().to_string());
    let mut parts: Vec<_> = command.into_iter().chain(entry).collect();
    match page {
        Some((_, text)) if parts.is_empty() => return Ok((*text).to_owned()),
        Some(_) => parts.push(format!("`stackcalc help {topic}.md` shows the manual's page.\n")),
        None if parts.is_empty() => {
            return reference::help(topic).map_err(|suggestion| {
                let others = PAGES.iter().map(|it| it.0).chain(grammar.get_subcommands().map(|it| it.get_name()));
                let list = "`stackcalc help` lists the commands and pages, and `stackcalc help builtins` the functions";
                usage(format!("there is no help on `{topic}`"), did_you_mean(topic, others).or(suggestion).or(Some(list.into())))
            });
        }
        None => {}
    }
    Ok(parts.join("\n"))
}

/// One page, with a section for each command.
pub(super) fn man_page() -> std::io::Result<String> {
    let (grammar, mut page) = (Arguments::command(), Vec::new());
    let main = Man::new(grammar.clone());
    main.render_title(&mut page)?;
    main.render_name_section(&mut page)?;
    page.extend(b".SH SYNOPSIS\n.B stackcalc\n[OPTIONS] [FILE [ARGS...]]\n.br\n.B stackcalc\nCOMMAND [OPTIONS] [ARGS...]\n");
    main.render_options_section(&mut page)?;
    page.extend(b".SH COMMANDS\n");
    for command in grammar.get_subcommands() {
        let (name, mut section) = (format!("stackcalc {}", command.get_name()), Vec::new());
        let mut command = command.clone().bin_name(name).disable_help_flag(true);
        let usage = command.render_usage().to_string().replace('-', "\\-");
        page.extend(
            format!(
                ".SS {}\n",
                usage.lines().next().unwrap_or_default().trim_start_matches("Usage: ")
            )
            .bytes(),
        );
        let man = Man::new(command);
        man.render_description_section(&mut section)?;
        man.render_options_section(&mut section)?;
        for line in section.split_inclusive(|&it| it == b'\n') {
            page.extend(if line.starts_with(b".SH") { b".PP\n" } else { line });
        }
    }
    // clap's own section would fill the lines of the examples.
    let examples = grammar
        .get_after_help()
        .unwrap_or_default()
        .to_string()
        .replace('\\', "\\e")
        .replace('-', "\\-")
        .replace('\'', "\\(aq");
    let (examples, status) = examples
        .trim_start_matches("Examples:\n")
        .split_once("\n\nExit status: ")
        .unwrap_or_default();
    Ok(format!(
        "{}.SH EXAMPLES\n.nf\n{examples}\n.fi\n.SH EXIT STATUS\n{status}\n",
        String::from_utf8_lossy(&page)
    ))
}

pub(super) fn completions(shell: clap_complete::Shell) -> String {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "stackcalc", &mut script);
    if shell == clap_complete::Shell::Bash {
        script.extend(BASH_FILES.bytes());
    }
    String::from_utf8_lossy(&script).into()
}

#[test]
fn every_page_of_the_manual_is_there() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/docs")).unwrap();
    let mut names: Vec<_> = files
        .filter_map(|it| Some(it.ok()?.file_name().to_str()?.strip_suffix(".md")?.to_owned()))
        .collect();
    names.sort();
    assert_eq!(names, Vec::from_iter(PAGES.iter().map(|it| it.0)));
}
