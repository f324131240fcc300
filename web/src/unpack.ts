// Runs `main.ts`, which is compressed to keep the file small.

import { el } from "./dom";
import { notify } from "./notices";
import { unpacked } from "./packed";

async function unpack(): Promise<void> {
  const code = await unpacked("main").text();
  document.body.append(el("script", {}, code));
}

unpack().catch((error: unknown) => {
  notify("start", `The page could not start in this browser: ${String(error)}`);
});
