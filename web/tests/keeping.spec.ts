// Nothing is lost to a second tab, a Stop or a reload, and a link gives its receiver the same answer.

import { expect, type BrowserContext, type Page } from "@playwright/test";
import { answer, box, editor, enter, learn, press, runScript, test, visit, write } from "./support";

/** Takes a few seconds, so that there is time to interrupt it. */
const SLOW = "n = 0; for i in 1..150_000_000 { n += i % 3 }; n";

async function anotherTab(context: BrowserContext, view: string) {
  const page = await context.newPage();
  page.on("dialog", (dialog) => void dialog.accept(dialog.defaultValue()));
  await visit(page, view);
  return page;
}

function store(page: Page, values: Record<string, unknown>) {
  return page.evaluate((values) => {
    for (const [key, value] of Object.entries(values))
      localStorage.setItem(`stackcalc.1.${key}`, JSON.stringify(value));
  }, values);
}

const storedEntries = (page: Page) =>
  page.evaluate(() => Object.entries(localStorage).filter(([key]) => key.includes("entry:")));

async function copyLink(page: Page) {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await press(page, "Copy link");
  await expect(page.locator("#notices")).toContainText("copied");
  return page.evaluate(() => navigator.clipboard.readText());
}

/** Follows a link as someone else would, who has this saved. */
async function receive(page: Page, link: string, own: Record<string, unknown>) {
  await page.goto("about:blank");
  await visit(page, "learn");
  await page.evaluate(() => [localStorage, sessionStorage].forEach((it) => it.clear()));
  await store(page, own);
  await page.goto("about:blank");
  await page.goto(link);
}

test("two tabs keep each other's entries", async ({ page, context }) => {
  await visit(page, "calculate");
  const other = await anotherTab(context, "calculate");
  await answer(page, "rent = 950", "");
  await expect(other.locator(".exchange")).toHaveCount(1);
  await answer(other, "1 + 1", "2");
  await page.reload();
  await expect(page.locator(".exchange")).toHaveCount(2);
  await answer(page, "rent * 12", "11400");
  await expect(other.locator(".exchange")).toHaveCount(3);
  await answer(other, "rent / 2", "475");
  await editor(other).press("ArrowUp");
  await editor(other).press("ArrowUp");
  await expect(editor(other)).toHaveText("rent * 12");
});

test("two tabs keep each other's scripts", async ({ page, context }) => {
  await visit(page, "script");
  const other = await anotherTab(context, "script");
  await write(page, "# one");
  await expect(editor(other)).toHaveText("# one");
  await editor(other).press("End");
  await other.keyboard.type(" two");
  await other.getByRole("combobox", { name: "Script" }).selectOption("tour.calc");
  await write(other, "# three");
  await page.reload();
  await expect(editor(page)).toHaveText("# one two");
  await page.getByRole("combobox", { name: "Script" }).selectOption("tour.calc");
  await expect(editor(page)).toHaveText("# three");
});

test("Stop, Escape and a reload change nothing that is being restored", async ({ page }) => {
  await visit(page, "calculate");
  await answer(page, SLOW, "150000000");
  await answer(page, "half = n / 2", "");
  await expect(box(page, "Variables")).toContainText("75000000");
  const before = await storedEntries(page);

  await page.reload();
  await expect(page.locator(".answers").first()).toHaveText("150000000");
  await expect(box(page, "Variables")).toContainText("Restoring the variables: entry 1 of 2");
  await editor(page).press("Escape");
  await page.reload();
  await press(page, "Stop");
  await expect(page.locator(".exchange").first()).toContainText("until the next reload");
  expect((await storedEntries(page)).sort()).toEqual(before.sort());

  await page.reload();
  await expect(box(page, "Variables")).toContainText("half75000000");
});

test("entries that are waiting survive a reload", async ({ page }) => {
  await visit(page, "calculate");
  await enter(page, SLOW);
  await enter(page, "n + 1");
  await page.reload();
  await expect(page.locator(".answers")).toHaveText(["150000000", "150000001"]);
});

test("editing an imported script leaves past answers as they were", async ({ page }) => {
  await visit(page, "calculate");
  await store(page, { "script:lib.calc": "rate = 2" });
  await answer(page, 'import "lib.calc"; cost = 10 * rate; cost', "20");
  await store(page, { "script:lib.calc": "rate = 3" });
  await page.reload();
  await expect(box(page, "Variables")).toContainText("cost20");
  await expect(page.locator(".answers")).toHaveText("20");
});

test("an entry that comes back different says so", async ({ page }) => {
  await visit(page, "learn");
  const outcome = { changes: [["x", "7"]], printed: 0 };
  await store(page, { seed: 1, "entry:1": { text: "x = 8", time: 0, answers: [], outcome } });
  await visit(page, "calculate");
  await page.reload();
  await expect(page.locator(".exchange")).toContainText("came back different: x is now 8");
});

test("a tap clears the sample", async ({ page }) => {
  await visit(page, "calculate");
  await editor(page).click();
  await page.keyboard.type("6 * 7");
  await page.keyboard.press("Enter");
  await expect(page.locator(".answers")).toHaveText("42");
});

test("a link to a calculation carries the entries before it", async ({ page }) => {
  await visit(page, "calculate");
  await answer(page, "rent = 950", "");
  await answer(page, "rent * 12", "11400");
  const link = await copyLink(page);
  await expect(page.locator("#notices")).toContainText("the entry before it");
  await receive(page, link, { seed: 1, entries: [{ text: "rent = 1", time: 0 }] });
  await expect(editor(page)).toHaveText("rent * 12");
  await editor(page).press("Enter");
  await expect(page.locator(".answers").last()).toHaveText("11400");
  await press(page, "Back to my own");
  await answer(page, "rent", "1");
});

test("a link to a script carries its imports and its input", async ({ page }) => {
  await visit(page, "script");
  const script = 'import "lib.calc"\nprint(rate, input())';
  await store(page, {
    "script:lib.calc": 'import "base.calc"\nrate = base + 1',
    "script:base.calc": "base = 1",
    "script:factorial.calc": script,
    "input:factorial.calc": "sent",
  });
  await page.reload();
  const link = await copyLink(page);
  await expect(page.locator("#notices")).toContainText(/lib\.calc.*base\.calc.*Input/);
  await receive(page, link, { "script:base.calc": "base = 50", input: "mine" });
  await press(page, "Run");
  await expect(box(page, "Output")).toHaveText("2 sent");
  await page.getByRole("combobox", { name: "Script" }).selectOption("tour.calc");
  await runScript(page, 'import "base.calc"\nprint(base, input())');
  await expect(box(page, "Output")).toHaveText("50 mine");
});

test("opening a newer file asks before it replaces one", async ({ page }) => {
  await visit(page, "script");
  await store(page, { "script:lib.calc": "rate = 2" });
  const questions: string[] = [];
  page.on("dialog", (dialog) => questions.push(dialog.message()));
  const file = { name: "lib.calc", mimeType: "text/plain", buffer: Buffer.from("rate = 3") };
  await page.locator("input[type=file]").setInputFiles(file);
  await expect(editor(page)).toHaveText("rate = 3");
  await expect(page.getByRole("combobox", { name: "Script" })).toHaveValue("lib.calc");
  expect(questions).toEqual([expect.stringContaining("lib.calc")]);
});

test("a Learn link outlasts a reload, and leaves the reader's own alone", async ({ page }) => {
  const expression = page.getByLabel("Expression", { exact: true });
  await learn(page, "Step tables");
  await expression.fill("a + b");
  const link = await copyLink(page);
  await receive(page, link, { "learn:tables": { text: "x * y" } });
  await expression.fill("a + b + c");
  await page.reload();
  await expect(expression).toHaveValue("a + b + c");
  await press(page, "Back to my own");
  await expect(expression).toHaveValue("x * y");
});

test("a round outlasts a change of level, and a double click gives up one problem @chromium", async ({
  page,
}) => {
  await learn(page, "Practice");
  await page.getByRole("button", { name: "Show me" }).dblclick({ delay: 100 });
  await expect(page.locator(".verdict")).toHaveCount(1);
  const shown = await page.locator(".reading").innerText();
  await page.getByLabel("Level").selectOption("3");
  await expect(page.locator(".verdict")).toHaveCount(0);
  await page.getByLabel("Level").selectOption("1");
  await expect(page.locator(".reading")).toHaveText(shown, { useInnerText: true });
});

test("dragging the maze's start erases no wall, and a change can be undone", async ({ page }) => {
  await learn(page, "Maze");
  const [walls, cells] = [page.locator(".maze .wall"), page.locator(".maze rect")];
  await expect(walls).not.toHaveCount(0);
  const count = await walls.count();
  await cells.nth(17 + 1).hover({ force: true });
  await page.mouse.down();
  for (let column = 2; column < 17; column++) await cells.nth(17 + column).hover({ force: true });
  await page.mouse.up();
  await expect(walls).toHaveCount(count);
  await press(page, "Empty");
  await expect(walls).toHaveCount(0);
  await press(page, "Undo");
  await expect(walls).toHaveCount(count);
});
