import { execSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

/** `CHROMIUM` and `FIREFOX` name the browsers, if they are not on the path. */
const find = (variable: string, ...names: string[]) =>
  process.env[variable] ??
  execSync(names.map((it) => `command -v ${it}`).join(" || "))
    .toString()
    .trim();
const chromium = {
  offline: true,
  launchOptions: { executablePath: find("CHROMIUM", "chromium", "chromium-browser") },
};
const firefox = {
  browserName: "firefox" as const,
  // This channel drives an ordinary Firefox, and not Playwright's own build.
  channel: "moz-firefox",
  launchOptions: { executablePath: find("FIREFOX", "firefox-esr", "firefox") },
};
const phone = {
  ...chromium,
  viewport: { width: 375, height: 667 },
  hasTouch: true,
  isMobile: true,
};

export default defineConfig({
  projects: [
    { name: "chromium", testDir: "tests", testIgnore: "touch.*", use: chromium },
    // Firefox's driver has no downloads, double clicks or colour schemes. Playwright is pinned,
    // because later versions need the last of those to start at all.
    {
      name: "firefox",
      testDir: "tests",
      testIgnore: ["touch.*", "access.*"],
      grepInvert: /@chromium/,
      use: firefox,
    },
    { name: "touch", testDir: "tests", testMatch: "touch.*", use: phone },
    { name: "benches", testDir: "benches", use: chromium },
  ],
  outputDir: "target/test-results",
  reporter: "list",
  workers: 1,
  retries: 1,
  timeout: 90_000,
  expect: { timeout: 20_000 },
  use: { viewport: { width: 1280, height: 800 } },
});
