// A phone: a narrow screen, and taps in place of a mouse and arrow keys.

import { expect, type Page } from "@playwright/test";
import { box, editor, enter, test, visit } from "./support";

const tap = (page: Page, name: string | RegExp) => page.getByRole("button", { name }).first().tap();

test("an entry can be recalled, and a suggestion's answer is in sight", async ({ page }) => {
  await visit(page, "calculate");
  await enter(page, "6 * 7");
  await tap(page, "Recall an entry");
  await expect(editor(page)).toHaveText("6 * 7");
  await tap(page, /Percentages/);
  await expect(page.locator(".answers").last()).toContainText("95.2");
  await expect(page.locator(".answers").last()).toBeInViewport();
});

test("help keeps its columns and a plot its labels, and the page its width", async ({ page }) => {
  await visit(page, "calculate");
  await expect((await enter(page, ":help")).locator(".printed")).toHaveCSS("white-space", "pre");
  const plot = (await enter(page, "plot(sin, 0, 7)")).locator("img");
  await expect.poll(async () => (await plot.boundingBox())?.width).toBeGreaterThan(500);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
});

test("the stacks of Step and Learn are in sight as they move", async ({ page }) => {
  await visit(page, "step");
  await expect(page.locator(".counter")).toContainText(/0 \/ \d\d/);
  await tap(page, "One step forward");
  await expect(box(page, "Stack").locator(".value").first()).toBeInViewport();
  await visit(page, "learn");
  await tap(page, "One step forward");
  await expect(page.locator(".stacks .value").first()).toBeInViewport();
});
