// Runs `main.ts`, which is compressed to keep the file small.

import { fromBase64, unzipped } from "./bytes";
import { el, embedded } from "./dom";
import { notify } from "./notices";

async function unpack(): Promise<void> {
  const code = await new Response(unzipped(fromBase64(embedded("main")))).text();
  document.body.append(el("script", {}, code));
}

unpack().catch((error: unknown) => {
  notify("start", `The page could not start in this browser: ${String(error)}`);
});
