// Each view, in use, has no serious finding from axe and fits the window.

import AxeBuilder from "@axe-core/playwright";
import { expect, type Page } from "@playwright/test";
import { answer, learn, press, runScript, test, visit } from "./support";

async function playSome(page: Page) {
  await expect(page.locator(".counter")).not.toHaveText(/^0 \/ [01]$|^$/);
  await page.getByRole("slider").fill("8");
  await expect(page.locator(".counter")).toHaveText(/^8 /);
}

const SCENES: Record<string, (page: Page) => Promise<void>> = {
  async calculate(page) {
    await visit(page, "calculate");
    await answer(page, "x = 1/3; x + sqrt(2)", /1.747/);
    await answer(page, "sqr(2)", /error/);
    await answer(page, "plot(sin, 0, 7)", /Download/);
  },
  async script(page) {
    await visit(page, "script");
    await runScript(page, '# twice\nf(x) = 2 * x\nprint("it is", f(3) / 0)');
    const tree = page.getByRole("listbox", { name: "Tree" });
    await expect(tree).toContainText("it is");
    await tree.getByText("print").hover();
  },
  step: (page) => visit(page, "step").then(() => playSome(page)),
  tables: (page) => learn(page, "Step tables").then(() => playSome(page)),
  async practice(page) {
    await learn(page, "Practice");
    await press(page, "Show me");
    await expect(page.locator(".verdict")).toBeVisible();
  },
  check: (page) => learn(page, "Check").then(() => expect(page.locator(".verdict")).toBeVisible()),
  worksheet: (page) => learn(page, "Worksheets"),
  maze: (page) => learn(page, "Maze").then(() => playSome(page)),
  queens: (page) => learn(page, "Queens").then(() => playSome(page)),
};

for (const [colorScheme, width] of [
  ["light", 1280],
  ["dark", 360],
] as const) {
  test.describe(`${colorScheme}, ${width} pixels wide`, () => {
    test.use({
      colorScheme,
      viewport: { width, height: 800 },
      contextOptions: { reducedMotion: "reduce" },
    });
    for (const [name, stage] of Object.entries(SCENES)) {
      test(name, async ({ page }) => {
        await stage(page);
        // The worksheet's frame runs no script, so axe cannot look inside it.
        const { violations } = await new AxeBuilder({ page })
          .setLegacyMode()
          .options({ iframes: false })
          .analyze();
        const serious = violations.filter(
          (it) => it.impact === "serious" || it.impact === "critical",
        );
        expect(
          serious.flatMap((it) =>
            it.nodes.map((node) => `${it.id}: ${node.html} ${node.failureSummary}`),
          ),
        ).toEqual([]);
        expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(
          width,
        );
      });
    }
  });
}
