import { expect, type Page } from "@playwright/test";
import { box, editor, press, test, visit, write } from "./support";

const stack = (page: Page) => box(page, "Stack").locator(".value");
const FACTORIAL = "fn f(n) {\nif n == 1 { return 1 }\nn * f(n - 1)\n}\nx = f(3)\nprint(x)";

async function load(page: Page, text: string, first: string | RegExp) {
  await visit(page, "step");
  await write(page, text);
  await expect(page.locator(".sentence")).toContainText(first);
}

test("goes forwards and back by instruction", async ({ page }) => {
  await load(page, "11 + 2 * 3", "Push 11");
  for (let count = 0; count < 3; count++) await page.getByRole("slider").press("ArrowRight");
  await expect(stack(page)).toHaveText(["11", "2", "3"]);
  await expect(page.locator(".sentence")).toContainText("2 * 3");
  await expect(box(page, "Stack").locator(".taken")).toHaveText(["2", "3"]);
  await press(page, "One step forward");
  await expect(stack(page)).toHaveText(["11", "6"]);
  await press(page, "One step back");
  await expect(stack(page)).toHaveText(["11", "2", "3"]);
  await page.getByRole("slider").fill("5");
  await expect(stack(page)).toHaveText(["17"]);
  await press(page, "To the start");
  await page.getByRole("combobox", { name: "Speed" }).selectOption("60");
  await press(page, "Play");
  await expect(box(page, "Output")).toHaveText("17");
  await expect(page.locator(".sentence")).toHaveText("The program has finished.");
});

test("stops at breakpoints, and shows frames, variables and calls", async ({ page }) => {
  await load(page, FACTORIAL, /Make the function f\b/);
  await editor(page).getByText("return").click();
  await page.keyboard.press("F9");
  for (let count = 0; count < 3; count++) await press(page, "Breakpoint »");
  await expect(box(page, "Calls").getByRole("button")).toHaveText(["f(3)", "f(2)", "f(1)"]);
  await expect(stack(page)).toHaveText(["2", "3"]);
  await expect(box(page, "Variables")).toContainText("n1");
  await press(page, "« Breakpoint");
  await expect(box(page, "Variables")).toContainText("n2");
  await press(page, "Line ›");
  await expect(page.locator(".here")).toHaveText("n * f(n - 1)");
  await press(page, "‹ Line");
  await expect(page.locator(".here")).toContainText("return");
  await press(page, "To the end");
  await expect(box(page, "Calls").getByRole("button")).toHaveText([
    "f(3) = 6",
    "f(2) = 2",
    "f(1) = 1",
  ]);
});

test("asks for input", async ({ page }) => {
  await load(page, 'print(2 * number(input("How many? ")))', "Push 2");
  await press(page, "Breakpoint »");
  await page.getByRole("textbox", { name: "How many?" }).fill("21");
  await press(page, "Answer");
  await press(page, "Breakpoint »");
  await expect(box(page, "Output")).toContainText("42");
});

test("says where an endless loop, endless recursion and an error end", async ({ page }) => {
  for (const [text, first, last] of [
    ["while true {}", "Push true", "no further than 1,000,000"],
    ["g(n) = g(n) + 1\ng(0)", "Make the function g", "stack overflow"],
    ["77 / 0", "Push 77", "zero"],
  ] as const) {
    await load(page, text, first);
    await press(page, "Breakpoint »");
    await expect(page.locator(".sentence")).toContainText(last);
  }
});

test("values move, unless less motion is asked for @chromium", async ({ page }) => {
  await load(page, "11 + 2", "Push 11");
  await page.evaluate(() => {
    const count = (changes: MutationRecord[]) =>
      (document.title += "!".repeat(changes.filter((it) => it.addedNodes.length).length));
    new MutationObserver(count).observe(document.body, { childList: true });
  });
  await press(page, "One step forward");
  await expect(page).toHaveTitle("stackcalc!");
  await page.emulateMedia({ reducedMotion: "reduce" });
  await press(page, "One step forward");
  await expect(stack(page)).toHaveText(["11", "2"]);
  await expect(page).toHaveTitle("stackcalc!");
});

test("the keys work from anywhere, and F8 in the editor too", async ({ page }) => {
  await load(page, FACTORIAL, /Make the function f\b/);
  await editor(page).getByText("return").click();
  await page.keyboard.press("F9");
  await page.keyboard.press("F8");
  await expect(box(page, "Calls").getByRole("button")).toHaveText(["f(3)"]);
  await editor(page).blur();
  await page.keyboard.press("ArrowRight");
  await expect(stack(page)).toHaveText(["3"]);
});

test("the end of the timeline shows the error that is there", async ({ page }) => {
  await load(page, "print(1/0)", "Push 1");
  await expect(page.locator(".counter")).toHaveText("0 / 2");
  await press(page, "To the end");
  await expect(page.locator(".sentence")).toContainText("division by zero");
});
