import { expect } from "@playwright/test";
import { answer, box, editor, enter, press, test, visit, write } from "./support";

test.beforeEach(({ page }) => visit(page, "calculate"));

test("opens on an answer, and previews without changing anything", async ({ page }) => {
  // 26.2 × 1.609344 / 3.5
  await expect(page.locator(".preview")).toContainText("12.04708937");
  await answer(page, "xs = [1]", "");
  await write(page, "push(xs, 2); len(xs) * 100");
  await expect(page.locator(".preview")).toHaveText("= 200");
  await answer(page, "xs", "[1]");
  await expect(box(page, "Variables")).toContainText("xs[1]");
});

test("underlines an error, with its fix", async ({ page }) => {
  await write(page, "1 + sqr(4)");
  await expect(page.locator(".cm-lintRange-error")).toHaveText("sqr");
  await expect(page.locator(".preview")).toContainText("sqrt");
  const exchange = await enter(page, '"😀" + sqr(4)');
  await expect(exchange.locator(".faulty")).toHaveText("sqr");
});

test("completes, helps, and remembers", async ({ page }) => {
  await answer(page, "velocity = 3", "");
  await page.keyboard.type("velo");
  await expect(page.getByRole("option", { name: "velocity" })).toBeVisible();
  await page.keyboard.press("Tab");
  await expect(editor(page)).toHaveText("velocity");
  await write(page, "round(");
  await expect(page.locator(".signature")).toContainText("round(x");
  await answer(page, ":help gcd", /gcd\(/);
  await page.keyboard.press("ArrowUp");
  await page.keyboard.press("ArrowUp");
  await expect(editor(page)).toHaveText("velocity = 3");
});

test("an unfinished entry goes on to another line", async ({ page }) => {
  await write(page, "fn twice(x) {");
  await page.keyboard.press("Enter");
  await page.keyboard.type("2 * x }\n");
  await answer(page, "twice(21)", "42");
});

test("draws plots, boards and mazes", async ({ page }) => {
  for (const text of ["plot(sin, 0, 7)", "board(queens_one(8))", 'maze("S.#\\n#.G")']) {
    const picture = (await enter(page, text)).locator("img");
    await expect(picture).toBeVisible();
    expect(
      await picture.evaluate((it: HTMLImageElement) => it.decode().then(() => it.naturalWidth)),
    ).toBeGreaterThan(0);
  }
});

test("a table's lines are not wrapped", async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 700 });
  const table = (await enter(page, ":explain 1 + 2 * 3")).locator(".printed");
  await expect(table).toHaveCSS("white-space", "pre");
});

test("has a clock, a date and chance", async ({ page }) => {
  await answer(page, "today()", new Date().toLocaleDateString("sv"));
  await answer(page, "t = clock(); for i in 1..3000000 {}; clock() > t", "true");
  await answer(page, "random() == random()", "false");
});

test("work that uses threads or deep calls natively works here too", async ({ page }) => {
  // From Python: str(3**500000) has 238,561 digits, and ends in 0001.
  await answer(page, "s = str(3^500000); print(len(s), s[238557..])", "238561 0001");
  await answer(page, "queens(12)", "14200");
  await answer(page, "f(n) = if n == 0 { 0 } else { 1 + f(n - 1) }; f(150000)", "150000");
});

test("an endless loop can be stopped, and changes nothing", async ({ page }) => {
  await answer(page, "kept = 7", "");
  const exchange = await enter(page, "while true { kept += 1 }");
  await expect(page.locator(".running")).toContainText("endless loop");
  await page.keyboard.type("still typing");
  await expect(editor(page)).toHaveText("still typing");
  await press(page, "Stop");
  await expect(exchange).toContainText("It was stopped");
  await answer(page, "kept", "7");
  await page.reload();
  await expect(page.locator(".exchange")).toHaveCount(3);
  await answer(page, "kept + 1", "8");
});

for (const [what, text, message] of [
  ["endless recursion", "f(n) = 1 + f(n + 1); f(0)", "stack overflow"],
  ["endless callbacks", "g(n) = map([n], g); g(0)", "in a browser"],
  ["deep nesting", `${"if true { ".repeat(400)}1${" }".repeat(400)}`, "in a browser"],
  ["runaway memory", "xs = []; while true { push(xs, [1, 2, 3]) }", "memory"],
  ["one endless list", "xs = []; while true { push(xs, 1) }", "limit"],
  ["a huge output", 'while true { print("more") }', "40,000 lines"],
] as const) {
  test(`${what} gets a message, and the variables stay`, async ({ page }) => {
    await answer(page, "kept = 7", "");
    await expect((await enter(page, text)).locator(".problem.error")).toContainText(message);
    await answer(page, "kept * 6", "42");
  });
}

test("text is never markup", async ({ page }) => {
  const markup = "<img src=x onerror=alert(1)></pre></script>";
  await answer(page, `s = "${markup}"; print(s)`, markup);
  await answer(page, "error(s)", /<img src=x/);
  await expect(page.locator(".exchange img")).toHaveCount(0);
});

test("Clear all forgets the variables", async ({ page }) => {
  await answer(page, "gone = 1", "");
  await press(page, "Clear all");
  await answer(page, "gone", /error/);
});
