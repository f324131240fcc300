import { execSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

/** `CHROMIUM` names the browser, if it is not on the path. */
const chromium =
  process.env.CHROMIUM ??
  execSync("command -v chromium || command -v chromium-browser").toString().trim();

export default defineConfig({
  projects: ["tests", "benches"].map((name) => ({ name, testDir: name })),
  outputDir: "target/test-results",
  reporter: "list",
  workers: 1,
  timeout: 90_000,
  expect: { timeout: 20_000 },
  use: {
    offline: true,
    viewport: { width: 1280, height: 800 },
    launchOptions: { executablePath: chromium },
  },
});
