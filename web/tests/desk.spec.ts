// The editor that Script and Step share, and its files.

import { expect, type Page } from "@playwright/test";
import { box, editor, learn, press, runScript, test, visit, write } from "./support";

const choose = (page: Page, name: string) =>
  page.getByLabel("Script", { exact: true }).selectOption(name);

async function open(page: Page, name: string, text: string) {
  // A file that is made in the page reaches it alike in every browser.
  await page.locator("[type=file]").evaluate(
    (chooser: HTMLInputElement, [name = "", text = ""]) => {
      const files = new DataTransfer();
      files.items.add(new File([text], name));
      chooser.files = files.files;
      chooser.dispatchEvent(new Event("change"));
    },
    [name, text],
  );
  await expect(page.getByLabel("Script", { exact: true })).toHaveValue(name);
}

test("a table can be read, and assembly runs and steps", async ({ page }) => {
  await visit(page, "script");
  await open(page, "prices.csv", "item,price\ntea,2.5\nrice,4\n");
  await expect(box(page, "Problems")).toContainText('read_csv("prices.csv")');
  await choose(page, "factorial.calc");
  await runScript(page, 'sum([row.price for row in read_csv("prices.csv")])');
  await expect(box(page, "Output")).toHaveText("6.5");
  await open(page, "product.stack", "PUSH 6\nPUSH 7\nMUL\nPRINT\n");
  await expect(box(page, "Output")).toContainText("Press Run");
  await press(page, "Run");
  await expect(box(page, "Output")).toHaveText("42");
  await visit(page, "step");
  await expect(page.locator(".counter")).toHaveText("0 / 4");
  await press(page, "To the end");
  await expect(box(page, "Output")).toHaveText("42");
});

test("the editor indents, and a script keeps what can be undone", async ({ page }) => {
  await visit(page, "script");
  await write(page, "if true {");
  for (const key of ["Enter", "1", "Enter", "}"]) await page.keyboard.press(key);
  expect(await page.locator(".cm-line").allTextContents()).toEqual(["if true {", "    1", "}"]);
  await choose(page, "column.calc");
  await expect(box(page, "Output")).toContainText("Input box");
  await choose(page, "factorial.calc");
  for (let times = 0; times < 5; times++) await editor(page).press("ControlOrMeta+z");
  await expect(editor(page)).toContainText("fact");
});

test("a selection lights the smallest expression that holds it", async ({ page }) => {
  await visit(page, "script");
  await write(page, "1 + 2 * 3");
  await expect(page.locator(".tree .piece")).toHaveCount(5);
  for (let times = 0; times < 5; times++) await page.keyboard.press("Shift+ArrowLeft");
  await expect(page.locator(".tree .lit")).toHaveText("*");
});

test("To the end goes all the way and asks, and an answer can be changed", async ({ page }) => {
  await visit(page, "step");
  await write(page, 'for i in 1..150000 { t = i }\nprint(input("n?") + "!")');
  await expect(box(page, "Bytecode")).toContainText("150000");
  await press(page, "To the end");
  for (const answer of ["a", "b"]) {
    await page.getByLabel("n?").fill(answer);
    await press(page, "Answer");
    await press(page, "To the end");
    await expect(box(page, "Output")).toContainText(`${answer}!`);
    await press(page, `Change the answer “${answer}”`);
  }
});

test("a table keeps its place in another language", async ({ page }) => {
  await learn(page, "Step tables");
  await expect(page.locator(".rows tbody tr").first()).toBeVisible();
  await press(page, "To the end");
  await page.getByLabel("Language 语言").selectOption("zh");
  await expect(page.locator(".rows tbody tr").last()).toHaveClass(/lit/);
  await expect(page.locator(".rows tbody tr").last()).toBeInViewport({ ratio: 0.9 });
});
