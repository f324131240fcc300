// Links and saved work. The samples must open in every later page.

import { gzipSync } from "node:zlib";
import { expect } from "@playwright/test";
import { ADDRESS, answer, box, editor, press, test, visit, write } from "./support";

const LINKS_V1 = {
  script:
    "#v1.H4sIAAAAAAACA6tWKstMLVeyUlAqTi7KLChR0lFQykvMTQWJZKTm5OTrJSfmJINES1IrSkCiBUWZeSUaMUoxpSZpZgYxpaaW5ikxSpogJZl5BaVgNUq1ALbrFq9YAAAA",
  calculate: "#v1.H4sIAAAAAAACA6tWKstMLVeyUlBKTsxJLs1JLElV0lFQKkmtKAEJmiloKZgr1QIAvHvjfCYAAAA",
  learn:
    "#v1.H4sIAAAAAAACA6tWKstMLVeyUlDKSU0sylPSUVAqyc_PAQmUJCblpBaDRHIS89JLE9NTQaKpYDW5qSUZ-SkgfkF-cUlaZgVYY2pFCUjIUMFIQVupFgDPWPAuWwAAAA",
};
const STORAGE_V1 = {
  "stackcalc.1.view": '"calculate"',
  "stackcalc.1.seed": "7",
  "stackcalc.1.entries":
    '[{"text":"day = today()","time":86400000},{"text":"while true {}","time":0,"undone":"It was stopped."}]',
  "stackcalc.1.history": '["1 + 1"]',
  "stackcalc.1.draft": '"day"',
  "stackcalc.1.current": '"mine.calc"',
  "stackcalc.1.script:mine.calc": '"print(input())"',
  "stackcalc.1.input": '"typed"',
  "stackcalc.1.language": '"zh"',
  "stackcalc.1.tool": '"tables"',
  "stackcalc.1.learn:practice":
    '{"topic":"to-postfix","level":"1","seed":"929856","answers":"\\t"}',
  "stackcalc.1.learn:tables": '{"method":"postfix","text":"1 2 +"}',
};

const LINK_V2 =
  "#v2.H4sIAAAAAAAAA02O2w6CMAyGX6XppRIDExBmfBLrBWJNmgwwYx4Ssne3MzHh7j-0X7vgS_iNFvvO9U_XBcYMA39CiqY5wBYKTf6tTKMWC-HMfCO0lWlbU2aEd3E8a7BENdx5J-zVnnU00VQSyvCYfAAiQifXXWImfYTfoRMUOWzA6wuECgkyqLDFoW3qvKnqstw360MrSIKnPWUYwhgvEeMXUNGjFdkAAAA";

/** Runs in each new document. The blank one that a browser starts with has no storage. */
function restore(saved: object) {
  if (location.protocol === "file:") Object.assign(localStorage, saved);
}

test("links of version 1 open, and run nothing", async ({ page }) => {
  await page.goto(ADDRESS + LINKS_V1.script);
  await expect(editor(page)).toHaveText('print("你好")');
  await expect(box(page, "Output")).toContainText("Press Run");
  await page.goto(ADDRESS + LINKS_V1.calculate);
  await expect(editor(page)).toHaveText("6 * 7");
  await expect(page.locator(".exchange")).toHaveCount(0);
  await page.goto(ADDRESS + LINKS_V1.learn);
  await expect(box(page, "Tokens")).toHaveText("12+");
});

test("saved work of version 1 opens", async ({ page }) => {
  await page.addInitScript(restore, STORAGE_V1);
  await page.goto(ADDRESS);
  await expect(page.locator(".preview")).toHaveText("= 1970-01-02");
  await editor(page).press("ArrowUp");
  await expect(editor(page)).toHaveText("1 + 1");
  await visit(page, "script");
  await press(page, "Run");
  await expect(box(page, "Output")).toHaveText("typed");
  await visit(page, "learn");
  await expect(box(page, "记号")).toHaveText("12+");
  await press(page, "练习");
  await expect(page.locator(".question")).toHaveText(["p - (q + r)", "(A + B) * C"]);
});

test("a link of version 2 opens, with its import and its earlier entry", async ({ page }) => {
  await page.goto(ADDRESS + LINK_V2);
  await expect(editor(page)).toHaveText("cost + 1");
  await editor(page).press("Enter");
  await expect(page.locator(".answers")).toHaveText(["", "21"]);
});

test("entries that are saved with their answers open", async ({ page }) => {
  await page.addInitScript(restore, {
    "stackcalc.1.seed": "529924",
    "stackcalc.1.entry:001798608564438-803604":
      '{"text":"import \\"lib.calc\\"; cost = 10 * rate","time":1798608564438,"outcome":{"changes":[["rate","2"],["cost","20"]],"printed":0},"files":{"lib.calc":"rate = 2"},"answers":[]}',
    "stackcalc.1.entry:001798608566022-234535":
      '{"text":"cost + 1","time":1798608566022,"outcome":{"changes":[["ans","21"]],"printed":49579},"files":{},"answers":[{"kind":"output","text":"21\\n"}]}',
  });
  await visit(page, "calculate");
  await answer(page, "ans * rate", "42");
  await expect(page.locator(".answers")).toHaveText(["", "21", "42"]);
});

test("work survives a reload", async ({ page }) => {
  await visit(page, "calculate");
  await answer(page, "luck = random()", "");
  await expect(box(page, "Variables")).toContainText("luck");
  const variables = await box(page, "Variables").innerText();
  await write(page, "half typed");
  await visit(page, "script");
  await write(page, "# mine");
  await page.reload();
  await expect(editor(page)).toHaveText("# mine");
  await visit(page, "calculate");
  await expect(editor(page)).toHaveText("half typed");
  await expect(box(page, "Variables")).toHaveText(variables, { useInnerText: true });
});

test("a copied link opens beside the reader's own script", async ({ page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await visit(page, "step");
  await write(page, "# theirs");
  await press(page, "Copy link");
  await expect(page.getByRole("alert")).toContainText("copied");
  await write(page, "# mine");
  await page.goto(await page.evaluate(() => navigator.clipboard.readText()));
  await expect(editor(page)).toHaveText("# theirs");
  await page.getByRole("combobox", { name: "Script" }).selectOption("factorial.calc");
  await expect(editor(page)).toHaveText("# mine");
});

test("a bad link says what is wrong with it", async ({ page }) => {
  const packed = (text: string) => `#v1.${gzipSync(text).toString("base64url")}`;
  await visit(page, "script");
  await write(page, "# mine");
  for (const [link, message] of [
    [LINKS_V1.script.slice(0, -5), "damaged"],
    ["#v3.AAAA", "newer version"],
    ["#v1.%%%", "damaged"],
    [packed('{"view":"constructor"}'), "no view"],
    [packed(" ".repeat(50_000_000)), "1 MB"],
  ] as const) {
    await page.goto(ADDRESS + link);
    await expect(page.getByRole("alert")).toContainText(message);
    await expect(editor(page)).toHaveText("# mine");
  }
});

test("full storage is reported, and nothing is lost meanwhile", async ({ page }) => {
  await visit(page, "script");
  await page.evaluate(() => {
    for (let size = 1 << 23; size > 0; size >>= 1) {
      try {
        localStorage.setItem(`filler ${size}`, "x".repeat(size));
      } catch {
        continue;
      }
    }
  });
  await write(page, `# ${"mine ".repeat(50)}`);
  await expect(page.getByRole("alert")).toContainText("storage is full");
  await page.getByRole("combobox", { name: "Script" }).selectOption("tour.calc");
  await page.getByRole("combobox", { name: "Script" }).selectOption("factorial.calc");
  await expect(editor(page)).toContainText("# mine");
});

test("blocked storage is reported, and the page works", async ({ page }) => {
  await page.addInitScript(() => {
    const refuse = () => {
      throw new DOMException("denied", "SecurityError");
    };
    Object.defineProperty(window, "localStorage", { get: refuse });
  });
  await visit(page, "calculate");
  await expect(page.getByRole("alert")).toContainText("blocks storage");
  await answer(page, "6 * 7", "42");
});
