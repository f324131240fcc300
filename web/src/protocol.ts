// What the page asks of the Rust library, and what it gets back. `src/page/` is the other half.

export type Span = [from: number, to: number];
export type Files = Record<string, string>;
export type Variables = [name: string, value: string][];
export type Language = "en" | "zh";

export interface Problem {
  severity: "error" | "warning" | "note";
  message: string;
  help: string | null;
  calls: string[];
  /** The line, in three parts, of which the middle one is at fault. */
  excerpt?: [string, string, string];
  file?: string;
  line?: number;
  /** Present if the fault is in the request's own text. */
  span?: Span;
}

/** What a program sends while it runs. */
export type Report =
  | { kind: "output" | "errors"; text: string }
  | { kind: "picture"; svg: string; text: string }
  | { kind: "file"; name: string; text: string }
  | { kind: "problem"; problem: Problem };

export interface Instruction {
  offset: number;
  label: string | null;
  op: string;
  operand: string | null;
  depth: number | null;
  line: number;
}

export interface Stages {
  tooLong: boolean;
  tokens: { kind: string; text: string; span: Span; line: number }[];
  /** In pre-order. */
  tree: { label: string; depth: number; span: Span }[];
  functions: { heading: string; rows: (Instruction & { word: string | null; span: Span })[] }[];
}

export type Command =
  | "to"
  | "instruction"
  | "line"
  | "over"
  | "out"
  | "continue"
  | "backInstruction"
  | "backLine"
  | "backToBreakpoint";

export interface Snapshot {
  /** How many instructions have run. */
  time: number;
  place: Problem;
  function: string;
  code: Instruction[];
  offset: number;
  /** Outermost first. */
  frames: { name: string; operands: string[]; locals: string[] }[];
  framesLeftOut: number;
  globals: string[];
  calls: { label: string; depth: number; started: number; outcome: string | null }[];
  callsLeftOut: number;
  sentence: string;
  /** How many values the next instruction takes. */
  pops: number;
  output: string;
  question: string | null;
  ending: string | null;
}

export interface Tree {
  width: number;
  /** `turn` is a branch's place in the order in which the method finishes them. */
  branches: { label: string; depth: number; children: number[]; centre: number; turn: number }[];
  /** For each row of the table, how many branches are finished. */
  finished: number[];
}

export interface StepTable {
  method: string;
  header: string[];
  columns: string[];
  rows: { cells: string[]; stacks: string[][]; token: string | null }[];
  foot: string[];
  problems: Problem[];
  tree?: Tree;
  backwards?: boolean;
}

export interface Verdict {
  correct: boolean;
  expected: string;
  tokens: string[];
  /** The first wrong token, counted from 1. */
  position?: number | null;
  fault?: string;
  lessons: string[];
  header: string[];
  rows: string[][];
  wrongTurn?: number | null;
}

export interface Turn {
  prompt: string;
  question: string;
  again: boolean;
  verdict?: Verdict;
}

export interface Completions {
  typed: string;
  options: { label: string; detail: string | null; info: string | null }[];
}

/** A number is pushed, and `null` is a pop. */
export type Move = number | null;

export interface Script {
  name: string;
  text: string;
  files: Files;
}

export interface Problems {
  seed: string;
  level: number;
  topic: string;
  language: Language;
}

interface Refusal {
  problems: Problem[];
}

/** Each request's fields, and its reply. */
interface Exchanges {
  enter: [
    { text: string; files: Files; seed: number; steps?: number },
    { cut: boolean; notation: string; variables: Variables; opened: string[] },
  ];
  assist: [{ text: string }, { unfinished: boolean; signature: string | null }];
  complete: [{ text: string; files: Files }, Completions];
  shades: [{ text: string; before: string }, [Span, string][]];
  decode: [{ bytes: number[] }, { text: string } | { error: string }];
  stages: [Script, Stages];
  run: [Script & { input: string; seed: number }, { status: number }];
  step: [
    Script & {
      run: number;
      typed: string[];
      seed: number;
      time: number;
      command: Command;
      breakpoints: number[];
    },
    Snapshot | Refusal,
  ];
  explain: [{ text: string; method: string; language: Language }, StepTable];
  mark: [{ text: string; target: string; answer: string; language: Language }, Verdict | Refusal];
  practice: [Problems & { answers: string[]; narrow: boolean }, Turn[]];
  worksheet: [Problems & { count: number; key: boolean }, { count: number; html: string }];
  maze: [{ text: string; method: string }, { moves: Move[]; path: number[] } | { error: string }];
  randomMaze: [{ rows: number; columns: number; seed: number }, boolean[]];
  queens: [{ size: number }, { moves: Move[] }];
}

export type Verb = keyof Exchanges;
export type Request<V extends Verb> = Exchanges[V][0];
export type Reply<V extends Verb> = Exchanges[V][1];
