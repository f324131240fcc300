// Prints the figures in docs/page.md, and takes the README's picture.

import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { expect } from "@playwright/test";
import { ADDRESS, box, runScript, test, visit } from "../tests/support";

const ROUNDS = 5;

async function median(measure: () => Promise<number>): Promise<number> {
  const figures: number[] = [];
  for (let round = 0; round < ROUNDS; round++) figures.push(await measure());
  return figures.sort((a, b) => a - b)[ROUNDS >> 1] ?? NaN;
}

test("size, and time to the first answer", async ({ browser }) => {
  const milliseconds = await median(async () => {
    const context = await browser.newContext();
    const page = await context.newPage();
    await page.goto(ADDRESS, { waitUntil: "commit" });
    const answered = await page.waitForFunction(
      () => /\d/.test(document.querySelector(".preview")?.textContent ?? "") && performance.now(),
    );
    const time = Number(await answered.jsonValue());
    await context.close();
    return time;
  });
  const bytes = statSync("target/stackcalc.html").size;
  console.log(`${bytes} bytes, and the first answer after ${milliseconds.toFixed(0)} ms`);
});

for (const group of ["vm", "scripts", "exact"]) {
  test(`${group}: the page's time over the command's`, async ({ page }) => {
    test.setTimeout(0);
    await visit(page, "script");
    const folder = `../benches/${group}`;
    const ratios: number[] = [];
    for (const name of readdirSync(folder).filter((it) => it.endsWith(".calc"))) {
      const path = `${folder}/${name}`;
      const ratio = await median(async () => {
        const started = performance.now();
        const native = spawnSync("../target/release/stackcalc", [path], { encoding: "utf8" });
        const seconds = (performance.now() - started) / 1000;
        await runScript(page, readFileSync(path, "utf8"));
        const printed = await box(page, "Output").locator(".printed.output").allTextContents();
        expect(printed.join("")).toBe(native.stdout);
        const outcome = await page.locator(".runner .tools").innerText();
        return Number(/after ([\d.]+) s/.exec(outcome)?.[1]) / seconds;
      });
      ratios.push(ratio);
      console.log(`${name} ${ratio.toFixed(1)}`);
    }
    const mean = ratios.reduce((product, it) => product * it) ** (1 / ratios.length);
    console.log(`geometric mean ${mean.toFixed(1)}`);
  });
}

test("the picture", async ({ page }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await visit(page, "step");
  await expect(page.locator(".sentence")).toContainText("Make the function");
  await page.getByRole("slider").fill("42");
  await page.getByRole("slider").blur();
  await expect(box(page, "Calls").getByRole("button").nth(2)).toBeVisible();
  await page.screenshot({ path: "target/page.png" });
});
