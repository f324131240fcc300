import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { test as base, expect, type Locator, type Page } from "@playwright/test";

export const ADDRESS = pathToFileURL(resolve("target/stackcalc.html")).href;

/** Fails any test in which the page throws, or asks the network for anything. */
export const test = base.extend({
  page: async ({ page }, use) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(String(error)));
    page.on("request", (it) => /^(file|blob|data):/.test(it.url()) || faults.push(it.url()));
    page.on("dialog", (dialog) => void dialog.accept(dialog.defaultValue()));
    await use(page);
    expect(faults).toEqual([]);
  },
});

export async function visit(page: Page, view: string) {
  await page.goto(`${ADDRESS}#${view}`);
  await expect(page.locator(".view")).toBeVisible();
}

export const press = (page: Page, name: string) =>
  page.getByRole("button", { name, exact: true }).first().click();
export const box = (page: Page, name: string) => page.getByRole("group", { name, exact: true });
export const editor = (page: Page) => page.locator(".cm-content");

export async function write(page: Page, text: string) {
  await editor(page).press("ControlOrMeta+a");
  await page.keyboard.press("Backspace");
  await page.keyboard.insertText(text);
}

/** Gives the entry's place in the transcript. */
export async function enter(page: Page, text: string): Promise<Locator> {
  const count = await page.locator(".exchange").count();
  await write(page, text);
  await page.keyboard.press("Enter");
  return page.locator(".exchange").nth(count);
}

export async function answer(page: Page, text: string, expected: string | RegExp) {
  await expect((await enter(page, text)).locator(".answers")).toHaveText(expected);
}

export async function runScript(page: Page, text: string) {
  await write(page, text);
  await press(page, "Run");
  await expect(page.locator(".runner .tools")).toContainText(" after ");
}

export async function learn(page: Page, tool: string) {
  await visit(page, "learn");
  await page.getByRole("navigation", { name: "Tools" }).getByRole("button", { name: tool }).click();
}
