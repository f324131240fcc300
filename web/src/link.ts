// Links: `#v2.` and then a JSON object of strings, in gzip and URL-safe base 64. Version 1 is the
// same, without the fields that carry imports and earlier entries.

import { fromBase64, toBase64, unzipped, zipped } from "./bytes";

/** `view` names the view, and the other fields are its own. */
export type Fields = Partial<Record<string, string>>;

/** The limit on a script in the page, opened from a link or from a file. */
export const MOST_BYTES = 1_000_000;

export function asFields(value: unknown): Fields {
  const entries: [string, unknown][] =
    typeof value === "object" && value ? Object.entries(value) : [];
  return Object.fromEntries(
    entries.filter((it): it is [string, string] => typeof it[1] === "string"),
  );
}

export const asFiles = (value: unknown) => asFields(value) as Record<string, string>;

/** A field that holds JSON. */
export function parsed(field = "null"): unknown {
  try {
    return JSON.parse(field);
  } catch {
    throw new Error("This link is damaged.");
  }
}

export async function writeLink(fields: Fields): Promise<string> {
  const json = JSON.stringify(fields);
  if (new Blob([json]).size > MOST_BYTES) throw new Error("A link can hold at most 1 MB.");
  const code = toBase64(await zipped(json))
    .replaceAll("+", "-")
    .replaceAll("/", "_");
  return `#v2.${code.replaceAll("=", "")}`;
}

export async function readLink(fragment: string): Promise<Fields> {
  const [, version, code = ""] = /^#v(\d+)\.(.*)/s.exec(fragment) ?? [];
  if (Number(version) > 2) throw new Error("This link needs a newer version of the page.");
  let [json, size] = ["", 0];
  try {
    const bytes = fromBase64(code.replaceAll("-", "+").replaceAll("_", "/"));
    const [reader, decoder] = [unzipped(bytes).getReader(), new TextDecoder()];
    for (
      let part;
      size <= MOST_BYTES && (part = (await reader.read()).value);
      size += part.length
    ) {
      json += decoder.decode(part, { stream: true });
    }
    if (size <= MOST_BYTES) return asFields(JSON.parse(json));
  } catch {
    throw new Error("This link is damaged, perhaps cut short when it was copied.");
  }
  throw new Error("This link holds more than the limit of 1 MB.");
}
