//! Times stackcalc beside its peers on the same work: `cargo bench -- [GROUP]…`.
//!
//! The contestants take turns, and must print the same. A ratio is the median, over the rounds, of
//! our wall time over the peer's, so below 1 is faster.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

const GROUPS: [&str; 10] =
    ["vm", "scripts", "habits", "fresh", "census", "exact", "shell", "data", "calculus", "native"];
const ROUNDS: usize = 7;
const OURS: &str = env!("CARGO_BIN_EXE_stackcalc");
/// The extension of a script's twin, and the command that runs it.
const PEERS: &[(&str, &[&str])] = &[
    ("lua", &["lua5.4"]),
    ("gp", &["gp", "-q", "-f", "-s", "64M"]),
    ("cal", &["calc", "-q", "-p", "-f"]),
    ("py", &["python3"]),
];

struct Workload {
    name: String,
    repeats: u32,
    /// Ours is first.
    commands: Vec<Vec<String>>,
}

fn command(words: &[&str], file: &Path) -> Vec<String> {
    words.iter().map(ToString::to_string).chain([file.display().to_string()]).collect()
}

fn folder(group: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("benches").join(group)
}

fn scripts(group: &str) -> Vec<Workload> {
    let entries =
        std::fs::read_dir(folder(group)).unwrap_or_else(|_| panic!("the groups are {GROUPS:?}"));
    let mut paths: Vec<_> = entries
        .flatten()
        .map(|entry| entry.path())
        .filter(|path| path.extension().is_some_and(|it| it == "calc"))
        .collect();
    paths.sort();
    let workload = |path: PathBuf| {
        let twins = PEERS
            .iter()
            .filter(|(extension, _)| path.with_extension(extension).exists())
            .map(|(extension, words)| command(words, &path.with_extension(extension)));
        Workload {
            name: path.file_stem().unwrap().display().to_string(),
            repeats: 1,
            commands: [command(&[OURS], &path)].into_iter().chain(twins).collect(),
        }
    };
    paths.into_iter().map(workload).collect()
}

/// Each form of the language, and each common builtin, in a hot loop beside its Lua twin.
fn census(scratch: &Path) -> Vec<Workload> {
    let read = |name| std::fs::read_to_string(folder("census").join(name)).unwrap();
    let workload = |row: &str| {
        let [name, ours, lua] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("{row}") };
        let script = |extension: &str, main: String| {
            let path = scratch.join(name).with_extension(extension);
            std::fs::write(&path, read(format!("setup.{extension}")) + &main).unwrap();
            path
        };
        let ours = format!(
            "fn main() {{ t, x = 0, float(0.5)\nfor i in 1..500000 {{ {ours} }}\n[t, x] }}\nlast = main()"
        );
        let lua = format!("local t, x = 0, 0.5\nfor i = 1, 500000 do {lua} end");
        let commands = vec![
            command(&[OURS], &script("calc", ours)),
            command(&["lua5.4"], &script("lua", lua)),
        ];
        Workload { name: name.to_owned(), repeats: 1, commands }
    };
    read("forms.tsv".to_owned()).lines().skip(1).map(workload).collect()
}

fn shell(scratch: &Path) -> Vec<Workload> {
    let mut random = fastrand::Rng::with_seed(1);
    let mut n = || random.u32(1..1000);
    let lines: String = (0..200_000)
        .map(|_| format!("({} + {}) * {} - {} * ({} - {})\n", n(), n(), n(), n(), n(), n()))
        .collect();
    let sum = (0..1_000_000).map(|_| n().to_string()).collect::<Vec<_>>().join("+") + "\n";
    let workload = |(name, repeats, text): (&str, u32, &str)| {
        let path = scratch.join(name).with_extension("calc");
        std::fs::write(&path, text).unwrap();
        Workload {
            name: name.to_owned(),
            repeats,
            commands: vec![command(&[OURS], &path), command(&["bc", "-q"], &path)],
        }
    };
    [("startup", 200, "1+2\n"), ("many-lines", 1, &lines), ("one-long-sum", 1, &sum)]
        .map(workload)
        .into()
}

fn data(scratch: &Path) -> Vec<Workload> {
    let mut random = fastrand::Rng::with_seed(1);
    let row =
        |id| format!("{id},item {},{}.{:02}\n", random.u8(..), random.u16(..), random.u8(..100));
    let table = scratch.join("table.csv");
    std::fs::write(
        &table,
        (1..=1_000_000).map(row).fold("id,item,amount\n".to_owned(), |all, row| all + &row),
    )
    .unwrap();
    let people = scratch.join("people.json");
    let person = |id| {
        format!(
            r#"{{"id": {id}, "name": "user {id}", "tags": ["a", "b"], "home": {{"zip": {}}}}}"#,
            id % 9000
        )
    };
    std::fs::write(
        &people,
        format!("[{}]", (0..200_000).map(person).collect::<Vec<_>>().join(",\n")),
    )
    .unwrap();
    let mut workloads = scripts("data");
    for command in workloads.iter_mut().flat_map(|workload| &mut workload.commands) {
        command.extend([&table, &people].map(|path| path.display().to_string()));
    }
    let ours = "-e t=0 --separator , --each 'if line_number > 1 { t += fields[0] }' -e t";
    let piped = |code: &str, program| {
        command(&["sh", "-c", &format!("\"$0\" {code} < \"$1\""), program], &table)
    };
    let commands =
        vec![piped(ours, OURS), piped("-F , 'NR > 1 { t += $1 } END { print t }'", "gawk")];
    workloads.push(Workload { name: "each".to_owned(), repeats: 1, commands });
    workloads
}

fn native(scratch: &Path) -> Vec<Workload> {
    let program = scratch.join("plain-c").display().to_string();
    time(
        &command(
            &["gcc", "-O3", "-march=native", "-o", &program],
            &folder("native").join("queens.c"),
        ),
        1,
    );
    vec![Workload {
        name: "queens-16".to_owned(),
        repeats: 1,
        commands: vec![
            [OURS, "-e", "queens(16)"].map(String::from).into(),
            vec![program, "16".to_owned()],
        ],
    }]
}

/// The seconds that one run takes, and what it prints.
fn time(command: &[String], repeats: u32) -> (f64, Vec<u8>) {
    let start = Instant::now();
    let run = |_| {
        Command::new(&command[0])
            .args(&command[1..])
            .stdin(Stdio::null())
            .output()
            .unwrap_or_else(|error| panic!("cannot run {}: {error}", command[0]))
    };
    let output = (0..repeats).map(run).reduce(|_, last| last).unwrap();
    assert!(
        output.status.success(),
        "{command:?} failed: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    (start.elapsed().as_secs_f64() / f64::from(repeats), output.stdout)
}

/// Prints a row, and returns the ratio to each peer.
fn race(workload: &Workload) -> Vec<(String, f64)> {
    let round = |_| {
        let (seconds, outputs): (Vec<_>, Vec<_>) =
            workload.commands.iter().map(|command| time(command, workload.repeats)).unzip();
        assert!(
            outputs.iter().all(|output| *output == outputs[0]),
            "{}: the outputs differ",
            workload.name
        );
        seconds
    };
    let rounds: Vec<_> = (0..ROUNDS).map(round).collect();
    let median = |measure: &dyn Fn(&Vec<f64>) -> f64| {
        let mut all: Vec<_> = rounds.iter().map(measure).collect();
        *all.select_nth_unstable_by(ROUNDS / 2, f64::total_cmp).1
    };
    let peer = |index: usize| {
        let words = &workload.commands[index];
        Path::new(&words[if words[0] == "sh" { 3 } else { 0 }])
            .file_name()
            .unwrap()
            .display()
            .to_string()
    };
    let ratios: Vec<_> = (1..workload.commands.len())
        .map(|index| (peer(index), median(&|round| round[0] / round[index])))
        .collect();
    println!(
        "{:14} {:.4}s{}",
        workload.name,
        median(&|round| round[0]),
        ratios.iter().map(|(peer, ratio)| format!("  {peer} {ratio:.2}")).collect::<String>()
    );
    ratios
}

fn main() {
    let scratch = tempfile::tempdir().unwrap();
    let chosen = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect::<Vec<_>>();
    for group in if chosen.is_empty() { GROUPS.map(String::from).into() } else { chosen } {
        let workloads = match group.as_str() {
            "census" => census(scratch.path()),
            "shell" => shell(scratch.path()),
            "data" => data(scratch.path()),
            "native" => native(scratch.path()),
            _ => scripts(&group),
        };
        let mut by_peer = BTreeMap::<_, Vec<_>>::new();
        workloads
            .iter()
            .flat_map(race)
            .for_each(|(peer, ratio)| by_peer.entry(peer).or_default().push(ratio));
        for (peer, ratios) in by_peer {
            println!(
                "{group} against {peer}: geometric mean {:.2}\n",
                ratios.iter().product::<f64>().powf(1.0 / ratios.len() as f64)
            );
        }
    }
}
