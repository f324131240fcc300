import { execFileSync } from "node:child_process";
import { expect } from "@playwright/test";
import { box, learn, press, test } from "./support";

test("every step table plays to its answer", async ({ page }) => {
  await learn(page, "Step tables");
  for (const [method, result] of [
    ["shunting-yard", "3 4 2 1 - 2 ^ * +"],
    ["two-stack", "6"],
    ["to-prefix", "- * + a b c / d e"],
    ["postfix", "14"],
    ["prefix", "9"],
    ["tree", "* + a b - c d"],
    ["brackets", "unbalanced"],
    ["pop-order", "result: possible"],
  ] as const) {
    await page.getByLabel("Method").selectOption(method);
    await expect(page.locator(".sentence")).toContainText("Press Play");
    await press(page, "To the end");
    await expect.soft(page.locator(".result")).toContainText(result, { timeout: 3000 });
    await expect(page.locator(".drawn-tree .later")).toHaveCount(0);
  }
});

test("the stacks and the tree follow the table", async ({ page }) => {
  await learn(page, "Step tables");
  await page.getByLabel("Expression", { exact: true }).fill("a * b + c");
  await expect(box(page, "Tokens")).toHaveText("a*b+c");
  await page.getByRole("slider").fill("4");
  await expect(box(page, "output").locator(".value")).toHaveText(["a", "b", "*"]);
  await expect(box(page, "operators").locator(".value")).toHaveText(["+"]);
  await expect(page.locator(".drawn-tree g.now")).toHaveText(["*"]);
  await page.getByLabel("Language").selectOption("zh");
  await expect(box(page, "运算符栈")).toBeVisible();
  await page.getByLabel("表达式", { exact: true }).fill("1 + (2");
  await expect(page.locator(".problem")).toContainText("(");
});

test("names the slip in an answer", async ({ page }) => {
  await learn(page, "Check an answer");
  await expect(page.locator(".chip.wrong")).toHaveText("c");
  await expect(page.locator(".lesson")).toContainText("wrong side");
  await page.getByLabel("Your answer").fill("ab-cd*-");
  await expect(page.locator(".verdict")).toContainText("✓ Right");
});

test("practice marks a round, and keeps it over a reload", async ({ page }) => {
  await learn(page, "Practice");
  await page.getByLabel("Topic").selectOption("pop-order");
  for (const [index, reply] of ["yes", "no"].entries()) {
    await page.getByLabel("Your answer").fill(reply);
    await page.keyboard.press("Enter");
    await expect(page.locator(".verdict")).toHaveCount(index + 1);
  }
  const shown = await page.locator(".reading").innerText();
  await page.reload();
  await expect(page.locator(".reading")).toHaveText(shown, { useInnerText: true });
  for (let count = 3; count <= 10; count++) {
    await press(page, "Show me");
    await expect(page.locator(".verdict")).toHaveCount(count);
  }
  await expect(page.getByText("The round is over")).toBeVisible();
});

test("makes a worksheet and its key", async ({ page }) => {
  await learn(page, "Worksheets");
  const sheet = page.frameLocator("iframe");
  await expect(sheet.locator("section")).toHaveCount(10);
  await page.getByRole("combobox", { name: "Sheet" }).selectOption("key");
  await expect(sheet.locator("h1")).toContainText(/key/i);
});

test("a seed gives the command's worksheet, and outlasts a reload", async ({ page }) => {
  await learn(page, "Worksheets");
  const fresh = await page.getByLabel("Seed").inputValue();
  await page.reload();
  await expect(page.getByLabel("Seed")).toHaveValue(fresh);
  await page.getByRole("textbox", { name: "Problems" }).fill("27");
  for (const [level, seed] of [
    ["1", "7"],
    ["2", "123456"],
    ["3", "18446744073709551615"],
  ] as const) {
    await page.getByLabel("Level").selectOption(level);
    await page.getByLabel("Seed").fill(seed);
    const options = ["--format=html", "--count=27", `--level=${level}`, `--seed=${seed}`];
    const sheet = execFileSync("../target/release/stackcalc", ["worksheet", ...options]);
    await expect(page.locator("iframe")).toHaveAttribute("srcdoc", sheet.toString());
  }
});

test("searches a maze that is drawn", async ({ page }) => {
  await learn(page, "Maze");
  const result = async (expected: string) => {
    await expect(page.locator(".sentence")).toContainText("Draw by dragging");
    await press(page, "To the end");
    await expect(page.locator(".sentence")).toContainText(expected);
  };
  await page.getByRole("combobox", { name: "Search" }).selectOption("bfs");
  await press(page, "Empty");
  await expect(page.locator(".maze .wall")).toHaveCount(0);
  // From (1, 1) to (9, 15), with nothing in the way.
  await result("a path of 22 steps");
  await page.locator(".maze rect").nth(8).hover();
  await page.mouse.down();
  // One jump, as in a quick drag.
  await page
    .locator(".maze rect")
    .nth(17 * 10 + 8)
    .hover();
  await page.mouse.up();
  await expect(page.locator(".maze .wall")).toHaveCount(11);
  await result("no way through");
  for (let count = 0; count < 6; count++) await page.locator(".maze").press("ArrowRight");
  await page.keyboard.press("Space");
  await result("a path of 22 steps");
  await press(page, "Random");
  await result("The goal is reached");
});

test("the queens backtrack to each solution", async ({ page }) => {
  await learn(page, "Queens");
  await page.getByRole("combobox", { name: "Board" }).selectOption("8");
  await expect(page.locator(".chessboard rect")).toHaveCount(64);
  await press(page, "Next solution");
  await expect(page.locator(".sentence")).toContainText("solution 1 of 92");
  await expect(page.locator(".held .value")).toHaveText(
    [1, 5, 8, 6, 3, 7, 2, 4].map((it) => new RegExp(`column ${it}`)),
  );
});
