// Written from src/page/protocol.rs by `UPDATE_DOCS=1 cargo test reference`.

export type Language = "en" | "zh";
export type Entry = { text: string, files: { [key in string]: string }, seed: number, steps?: number, };
export type Assist = { text: string, };
export type Complete = { text: string, files: { [key in string]: string }, };
export type Shades = { text: string, before: string, };
export type Decode = { bytes: Array<number>, };
export type Script = { name: string, text: string, files: { [key in string]: string }, };
export type Run = { input: string, seed: number, name: string, text: string, files: { [key in string]: string }, };
export type Command = "to" | "instruction" | "line" | "over" | "out" | "continue" | "backInstruction" | "backLine" | "backToBreakpoint";
export type Step = { run: number, typed: Array<string>, seed: number, time: number, command: Command, breakpoints: Array<number>, name: string, text: string, files: { [key in string]: string }, };
export type Pad = { seed: number, 
/**
 * The first lines of the statements that the user has stopped.
 */
stopped: Array<string>, name: string, text: string, files: { [key in string]: string }, };
export type Note = { seed: number, name: string, text: string, files: { [key in string]: string }, };
export type Explain = { text: string, method: string, language: Language, };
export type Answer = { text: string, target: string, answer: string, language: Language, };
export type Problems = { 
/**
 * It is text, since a browser's numbers have too few digits.
 */
seed: string, level: number, topic: string, language: Language, };
export type Round = { answers: Array<string>, narrow: boolean, 
/**
 * It is text, since a browser's numbers have too few digits.
 */
seed: string, level: number, topic: string, language: Language, };
export type Sheet = { count: number, key: boolean, 
/**
 * It is text, since a browser's numbers have too few digits.
 */
seed: string, level: number, topic: string, language: Language, };
export type Maze = { text: string, method: string, };
export type RandomMaze = { rows: number, columns: number, seed: number, };
export type Queens = { size: number, };
export type Severity = "error" | "warning" | "note";
export type Problem = { severity: Severity, message: string, help: string | null, calls: Array<string>, 
/**
 * The line, in three parts, of which the middle one is at fault.
 */
excerpt: [string, string, string] | null, file: string | null, line: number | null, 
/**
 * Only if the fault is in the request's own text.
 */
span: [number, number] | null, };
export type Report = { "kind": "output", text: string, } | { "kind": "errors", text: string, } | { "kind": "picture", svg: string, text: string, } | { "kind": "file", name: string, text: string, } | { "kind": "problem", problem: Problem, } | { "kind": "begun", line: number, } | { "kind": "answer", line: number, text: string, svg: string | null, help: string | null, failed: boolean, };
export type Entered = { 
/**
 * Whether a limit cut the entry short, so that it is best undone.
 */
cut: boolean, notation: string, variables: Array<[string, string]>, opened: Array<string>, };
export type Assistance = { unfinished: boolean, signature: string | null, };
export type Word = { label: string, detail: string | null, info: string | null, };
export type Completions = { typed: string, options: Array<Word>, };
export type Text = { text: string, };
export type Status = { status: number, };
export type Token = { kind: string, text: string, span: [number, number], line: number, };
export type Node = { label: string, depth: number, span: [number, number], };
export type Instruction = { offset: number, label: string | null, op: string, operand: string | null, depth: number | null, line: number, };
export type Listed = { word: string | null, span: [number, number], offset: number, label: string | null, op: string, operand: string | null, depth: number | null, line: number, };
export type Listing = { heading: string, rows: Array<Listed>, };
export type Stages = { tooLong: boolean, tokens: Array<Token>, 
/**
 * In pre-order.
 */
tree: Array<Node>, functions: Array<Listing>, };
export type Frame = { name: string, operands: Array<string>, locals: Array<string>, };
export type Call = { label: string, depth: number, started: number, outcome: string | null, };
export type Snapshot = { 
/**
 * How many instructions have run.
 */
time: number, place: Problem, function: string, code: Array<Instruction>, offset: number, 
/**
 * Outermost first.
 */
frames: Array<Frame>, framesLeftOut: number, globals: Array<string>, calls: Array<Call>, callsLeftOut: number, sentence: string, 
/**
 * How many values the next instruction takes.
 */
pops: number, output: string, question: string | null, ending: string | null, };
export type Branch = { label: string, depth: number, children: Array<number>, centre: number, 
/**
 * Its place in the order in which the method finishes the branches.
 */
turn: number, };
export type Tree = { width: number, branches: Array<Branch>, 
/**
 * For each row of the table, how many branches are finished.
 */
finished: Array<number>, };
export type Row = { cells: Array<string>, stacks: Array<Array<string>>, token: string | null, };
export type StepTable = { method: string, header: Array<string>, columns: Array<string>, rows: Array<Row>, foot: Array<string>, problems: Array<Problem>, tree: Tree | null, backwards: boolean, };
export type Verdict = { correct: boolean, expected: string, tokens: Array<string>, 
/**
 * The first wrong token, counted from 1.
 */
position: number | null, fault: string, lessons: Array<string>, header: Array<string>, rows: Array<Array<string>>, wrongTurn: number | null, };
export type Turn = { prompt: string, question: string, again: boolean, verdict: Verdict | null, };
export type Printed = { count: number, html: string, };
export type Search = { 
/**
 * A number is pushed, and `null` is a pop.
 */
moves: Array<number | null>, path: Array<number>, };
export type Outcome<T> = T | { problems: Array<Problem>, };

interface Exchanges {
  enter: [Entry, Entered];
  assist: [Assist, Assistance];
  complete: [Complete, Completions];
  shades: [Shades, Array<[[number, number], string]>];
  decode: [Decode, Outcome<Text>];
  stages: [Script, Stages];
  run: [Run, Status];
  step: [Step, Outcome<Snapshot>];
  notepad: [Pad, Status];
  note: [Note, Text];
  explain: [Explain, StepTable];
  mark: [Answer, Outcome<Verdict>];
  practice: [Round, Array<Turn>];
  worksheet: [Sheet, Printed];
  maze: [Maze, Outcome<Search>];
  randomMaze: [RandomMaze, Array<boolean>];
  queens: [Queens, Search];
}
export type Verb = keyof Exchanges;
export type Request<V extends Verb> = Exchanges[V][0];
export type Reply<V extends Verb> = Exchanges[V][1];
export type Span = Token["span"];
export type Files = Script["files"];
export type Variables = Entered["variables"];
export type Move = Search["moves"][number];
