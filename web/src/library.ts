// The scripts by name: the user's own, over the examples.

import { embedded } from "./dom";
import type { Files } from "./protocol";
import { keysAfter, loadText, save } from "./storage";

export const examples = new Map(Object.entries(JSON.parse(embedded("examples")) as Files));

export function readScript(name: string): string | undefined {
  return loadText(`script:${name}`) ?? examples.get(name);
}

/** With no text, forgets the user's version. */
export function writeScript(name: string, text?: string): void {
  save(`script:${name}`, text === examples.get(name) ? undefined : text);
}

export function ownScripts(): string[] {
  const isOwn = (name: string) => !examples.has(name) && readScript(name) !== undefined;
  return keysAfter("script:").filter(isOwn).sort();
}

/** What a script can import or read. */
export function allScripts(): Files {
  const names = [...examples.keys(), ...ownScripts()];
  return Object.fromEntries(names.map((name) => [name, readScript(name) ?? ""]));
}

/** Never replaces another text: if the name is taken, the script gets a number. */
export function addScript(wanted: string, text: string): string {
  const stem =
    wanted
      .trim()
      .replace(/\.calc$/i, "")
      .slice(0, 80) || "untitled";
  for (let number = 1; ; number++) {
    const name = number === 1 ? `${stem}.calc` : `${stem}-${number}.calc`;
    if ((readScript(name) ?? text) !== text) continue;
    writeScript(name, text);
    return name;
  }
}
