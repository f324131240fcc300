import { readFile } from "node:fs/promises";
import { expect, type Page } from "@playwright/test";
import { editor, press, test, visit, write } from "./support";

const results = (page: Page) => page.locator(".result");

test("each line has its result, and an error takes only the lines that need it", async ({
  page,
}) => {
  await visit(page, "notepad");
  await write(page, "# Trip\nfuel = 48 L\ne = 2 *\nfuel / 4\ne + 1\nbad = (1\n12 V / 4.7 kΩ");
  await expect(results(page)).toHaveText([
    "48 L",
    /expected a value/,
    "12 L",
    /needs e, from line 3/,
    /unclosed/,
    "≈ 2.55319 mA",
  ]);
  await editor(page).press("ControlOrMeta+Home");
  for (const key of ["ArrowDown", "ArrowDown", "End", "Space", "3"]) await page.keyboard.press(key);
  await expect(results(page).nth(3)).toHaveText("7");
});

test("a slow line blocks no typing, and can be stopped", async ({ page }) => {
  await visit(page, "notepad");
  await write(page, "1 + 1\nwhile true { }\n2 + ");
  await expect(page.getByText("Line 2 is still running.")).toBeVisible();
  await page.keyboard.type("5");
  await expect(results(page).first()).toHaveText("2");
  await press(page, "Stop");
  await expect(results(page)).toHaveText(["2", /stopped/, "7"]);
});

test("it outlasts a reload, travels in a link, and downloads as a note @chromium", async ({
  page,
}) => {
  await visit(page, "notepad");
  await write(page, "# <b>Mine</b>\nx = 1/4\nsqrt(x)");
  await page.reload();
  await expect(results(page)).toHaveText(["0.25", "0.5"]);
  const saving = page.waitForEvent("download");
  await press(page, "Download the note");
  const html = await readFile(await (await saving).path(), "utf8");
  expect(html).toMatch(/&lt;b&gt;Mine.*<msqrt>/s);
  await press(page, "Print");
  await expect(page.frameLocator(".printer").locator("msqrt").first()).toBeAttached();

  await page.evaluate(() =>
    Object.assign(navigator.clipboard, {
      write: () => Promise.reject(new Error()),
      writeText: () => Promise.reject(new Error()),
    }),
  );
  await press(page, "Copy link");
  await expect(page).toHaveURL(/#v2\./);
  const link = page.url();
  await write(page, "9 * 9");
  await page.goto("about:blank");
  await page.goto(link);
  await expect(results(page)).toHaveText(["0.25", "0.5"]);
  await page.getByRole("combobox", { name: "Script" }).selectOption("notepad.calc");
  await expect(results(page)).toHaveText(["81"]);
});

test("two hundred lines keep up, at a phone's width", async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 700 });
  await visit(page, "notepad");
  await write(page, "x = 0 m\n" + "x = x + 2 m\n".repeat(200));
  await page.keyboard.type("x to km");
  await expect(results(page).last()).toHaveText("0.4 km");
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(360);
});
