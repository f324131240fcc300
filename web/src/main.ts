// Starts the page, and shows the view that the address names.

import { Calculate } from "./calculate/view";
import { Desk } from "./script/desk";
import { loadInterpreter } from "./interpreter";
import { Learn } from "./learn/view";
import { readLink, writeLink } from "./link";
import { Notepad } from "./notepad/view";
import { dismiss, notify } from "./notices";
import { ScriptView } from "./script/view";
import { Step } from "./step/view";
import { recall, remember } from "./storage";
import type { View } from "./view";

let desk: Desk | undefined;
const makers = new Map<string, () => View>([
  ["calculate", () => new Calculate()],
  ["notepad", () => new Notepad()],
  ["script", () => new ScriptView((desk ??= new Desk()))],
  ["step", () => new Step((desk ??= new Desk()))],
  ["learn", () => new Learn()],
]);
const views = new Map<string, View>();
let current: { name: string; view: View } | undefined;

function show(name: string): View {
  const make = makers.get(name);
  if (!make) return show("calculate");
  const view = views.get(name) ?? make();
  views.set(name, view);
  current?.view.hidden?.();
  current = { name, view };
  document.querySelector("main")?.replaceChildren(view.element);
  for (const tab of document.querySelectorAll("header a")) {
    tab.ariaCurrent = tab.getAttribute("href") === `#${name}` ? "page" : null;
  }
  history.replaceState(null, "", `#${name}`);
  remember("view", name);
  view.shown();
  return view;
}

function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

async function followAddress(): Promise<void> {
  const { hash } = location;
  const usual = current?.name ?? recall("view") ?? "";
  dismiss("link");
  if (makers.has(hash.slice(1)) || !hash) return void show(hash.slice(1) || usual);
  try {
    const fields = await readLink(hash);
    if (!makers.has(fields.view ?? "")) throw new Error("This link names no view of this page.");
    show(fields.view ?? "").open(fields);
  } catch (error) {
    show(usual);
    notify("link", `${messageOf(error)} Your own work is unchanged.`);
  }
}

/** Safari allows copying only within the click, so it starts before the text is ready. */
async function copy(text: Promise<string>): Promise<boolean> {
  try {
    const blob = text.then((it) => new Blob([it], { type: "text/plain" }));
    blob.catch(() => undefined);
    await navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
    return true;
  } catch {
    return false;
  }
}

async function copyLink(): Promise<void> {
  if (!current) return;
  const { fields, extras } = current.view.share();
  const holds = new Intl.ListFormat("en-GB").format(["your text", ...extras]);
  const address = writeLink({ view: current.name, ...fields }).then((hash) => {
    history.replaceState(null, "", hash);
    return location.href;
  });
  const copying = copy(address);
  try {
    await address;
  } catch (error) {
    return notify("link", messageOf(error));
  }
  if (await copying) {
    history.replaceState(null, "", `#${current.name}`);
    notify("link", `The link is copied. It holds ${holds}. Nothing was sent anywhere.`, "news");
  } else {
    notify("link", `The link holds ${holds}. Copy it from the address bar.`, "news");
  }
}

async function start(): Promise<void> {
  await loadInterpreter();
  addEventListener("hashchange", () => void followAddress());
  document.getElementById("share")?.addEventListener("click", () => void copyLink());
  await followAddress();
  document.getElementById("share")?.removeAttribute("disabled");
}

start().catch((error: unknown) => {
  notify("start", `The page could not start in this browser: ${messageOf(error)}`);
});
