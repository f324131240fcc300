import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { box, editor, press, runScript, test, visit, write } from "./support";

test.beforeEach(({ page }) => visit(page, "script"));

test("scripts give the same output as they do natively", async ({ page }) => {
  for (const folder of ["../tests/language", "../scripts", "tests"]) {
    for (const name of readdirSync(folder).filter((it) => it.endsWith(".calc"))) {
      const path = `${folder}/${name}`;
      const native = spawnSync("../target/release/stackcalc", [path], {
        input: "1 2\n",
        encoding: "utf8",
      });
      await page.getByRole("textbox", { name: "Input" }).fill("1 2\n");
      await runScript(page, readFileSync(path, "utf8"));
      // A picture's description is what a terminal shows.
      const shown = await box(page, "Output")
        .locator(".printed.output, img")
        .evaluateAll((all) =>
          all.map((it) => (it instanceof HTMLImageElement ? it.alt : it.textContent)),
        );
      expect.soft(shown.join(""), path).toBe(native.stdout);
      expect.soft(await box(page, "Output").locator(".error").count(), path).toBe(native.status);
    }
  }
});

test("shows errors as they are typed", async ({ page }) => {
  await write(page, "total = 1\nprint(totl)");
  await expect(page.locator(".cm-lintRange-error")).toHaveText("totl");
  await expect(box(page, "Problems")).toContainText("total");
});

test("pointing at a piece of one stage lights it in the others", async ({ page }) => {
  const stage = (name: string) => page.getByRole("listbox", { name });
  await write(page, "1 + 2 * 3");
  await expect(stage("RPN").locator(".chip:not(.control)")).toHaveText(["1", "2", "3", "*", "+"]);
  await stage("Tokens").getByText("*").hover();
  await expect(stage("Tree").locator(".lit")).toHaveText(["*"]);
  await expect(stage("RPN").locator(".within")).toHaveText(["2", "3", "*"]);
  await expect(stage("Bytecode").locator(".lit .op")).toHaveText(["MUL"]);
  await expect(editor(page).locator(".lit")).toHaveText("2 * 3");
  await stage("RPN").press("Home");
  await stage("RPN").press("ArrowRight");
  await expect(stage("Tokens").locator(".lit")).toHaveText(["2"]);
  await editor(page).press("End");
  await editor(page).press("Home");
  await expect(stage("RPN").locator(".lit")).toHaveText(["1"]);
});

test("Stop ends an endless loop, and keeps its output", async ({ page }) => {
  await write(page, 'print("before")\nwhile true {}');
  await press(page, "Run");
  await expect(page.locator(".running")).toContainText("endless loop");
  await press(page, "Stop");
  await expect(box(page, "Output")).toHaveText("before The script was stopped.");
  await runScript(page, "6 * 7");
  await expect(box(page, "Output")).toHaveText("42");
});

test("opens files as people save them, and downloads them @chromium", async ({ page }) => {
  const text = 'print("é")\nprint(2)\n';
  const open = (name: string, buffer: Buffer) =>
    page.locator("[type=file]").setInputFiles({ name, buffer, mimeType: "text/plain" });
  const saved = `\uFEFF${text.replaceAll("\n", "\r\n")}`;
  for (const encoding of ["utf8", "utf16le"] as const) {
    await open(`${encoding}.calc`, Buffer.from(saved, encoding));
    await expect(page.getByRole("combobox", { name: "Script" })).toHaveValue(`${encoding}.calc`);
    const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Download")]);
    expect(readFileSync(await download.path(), "utf8")).toBe(text);
  }
  await open("old.calc", Buffer.from(text, "latin1"));
  await expect(page.getByRole("alert")).toContainText("UTF-8");
  await open("big.calc", Buffer.alloc(1_000_001, "1"));
  await expect(page.getByRole("alert")).toContainText("1 MB");
});
