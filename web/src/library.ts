// The scripts by name: the user's own, over the examples.

import { embedded } from "./dom";
import { lexer } from "./interpreter";
import type { Files, Span } from "./protocol";
import { saved } from "./storage";

export const examples = new Map(Object.entries(JSON.parse(embedded("examples")) as Files));

export function readScript(name: string): string | undefined {
  return saved.text(`script:${name}`) ?? examples.get(name);
}

/** With no text, forgets the user's version. */
export function writeScript(name: string, text?: string): void {
  saved.set(`script:${name}`, text === examples.get(name) ? undefined : text);
}

export function ownScripts(): string[] {
  const isOwn = (name: string) => !examples.has(name) && readScript(name) !== undefined;
  return saved.keysAfter("script:").filter(isOwn).sort();
}

/** What a script can import or read. */
export function allScripts(): Files {
  const names = [...examples.keys(), ...ownScripts()];
  return Object.fromEntries(names.map((name) => [name, readScript(name) ?? ""]));
}

/** Each script has an Input box of its own. One that has none yet starts from the shared one. */
export function readInput(name: string): string {
  return saved.text(`input:${name}`) ?? saved.text("input") ?? "";
}

export function writeInput(name: string, text?: string): void {
  saved.set(`input:${name}`, text);
}

/** Whether a file is for a script to read, and is no script itself. */
export const isData = (name: string) => /\.(csv|tsv|json|txt)$/i.test(name);

/** A name's stem, and its ending: `.calc`, unless it is assembly or data. */
export function nameParts(wanted: string): [string, string] {
  const name = wanted.trim();
  const ending = isData(name) || /\.stack$/i.test(name) ? name.slice(name.lastIndexOf(".")) : "";
  const stem = ending ? name.slice(0, -ending.length) : name.replace(/\.calc$/i, "");
  return [stem.slice(0, 80) || "untitled", ending || ".calc"];
}

export function scriptName(wanted: string, number = 1): string {
  return nameParts(wanted).join(number === 1 ? "" : `-${number}`);
}

export const readsInput = (text: string) => /\b(read_)?input\b/.test(text);

/** Where the strings of a script name files. */
function mentions(text: string, files: Files): { name: string; span: Span }[] {
  return lexer.ask("shades", { text, before: "" }).flatMap(([[from, to], shade]) => {
    const name = text.slice(from, to).replace(/^r?["']+(\.\/)*|["']+$/g, "");
    const start = text.indexOf(name, from);
    const isFile = shade === "string" && Object.hasOwn(files, name);
    return isFile ? [{ name, span: [start, start + name.length] satisfies Span }] : [];
  });
}

/** The files that a script imports or reads by name, and those that they do. */
export function withImports(text: string, files: Files): Files {
  const needed = new Map([["", text]]);
  for (const script of needed.values())
    for (const { name } of mentions(script, files)) needed.set(name, files[name] ?? "");
  needed.delete("");
  return Object.fromEntries(needed);
}

/**
 * Adds scripts that may import one another, and gives their names. It never replaces another text:
 * a name that is taken gets a number, in the imports too.
 */
export function addScripts(files: Files, isTaken?: (name: string) => boolean): Map<string, string> {
  const numbers = new Map(Object.keys(files).map((name) => [name, 1]));
  const nameOf = (name: string) => scriptName(name, numbers.get(name));
  const renamed = (own: string, text: string) =>
    (isData(own) ? [] : mentions(text, files)).reduceRight(
      (text, { name, span: [from, to] }) => text.slice(0, from) + nameOf(name) + text.slice(to),
      text,
    );
  const clashes = ([name, text]: [string, string]) => {
    const held = readScript(nameOf(name));
    const isShared = [...numbers.keys()].find((it) => nameOf(it) === nameOf(name)) !== name;
    return (
      isShared || (held !== undefined && (held !== renamed(name, text) || isTaken?.(nameOf(name))))
    );
  };
  for (let clash; (clash = Object.entries(files).find(clashes));)
    numbers.set(clash[0], (numbers.get(clash[0]) ?? 1) + 1);
  for (const [name, text] of Object.entries(files)) writeScript(nameOf(name), renamed(name, text));
  return new Map(Object.keys(files).map((name) => [name, nameOf(name)]));
}
