// A plain file server for the site, and a person at it in a real browser.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { dirname, extname, join } from "node:path";
import { fileURLToPath } from "node:url";

import { launch, type Browser, type BrowserContext, type Page, type Viewport } from "puppeteer-core";

export const PROJECT = join(dirname(fileURLToPath(import.meta.url)), "../../..");
export const DESK: Viewport = { width: 1366, height: 768 };
/** The site may stand at any path. */
const FOLDER = "/club/chess/";
const TYPES: Record<string, string> = {
  ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".wasm": "application/wasm",
};

export class Site {
  readonly requests: string[] = [];
  private server: Server = createServer((request, response) => {
    const path = new URL(request.url ?? "", "http://site").pathname;
    this.requests.push(`${request.method} ${request.url}`);
    const name = path.slice(FOLDER.length) || "index.html";
    try {
      assert(path.startsWith(FOLDER));
      const bytes = readFileSync(join(PROJECT, "target/web", name));
      response.writeHead(200, { "Content-Type": TYPES[extname(name)] }).end(bytes);
    } catch {
      response.writeHead(404).end();
    }
  });
  address = "";

  static async serve(): Promise<Site> {
    const site = new Site();
    await new Promise<void>((resolve) => site.server.listen(0, "127.0.0.1", resolve));
    site.address = `http://127.0.0.1:${(site.server.address() as AddressInfo).port}${FOLDER}`;
    return site;
  }

  close(): void {
    this.server.close();
    this.server.closeAllConnections();
  }
}

export function startBrowser(name: "chromium" | "firefox"): Promise<Browser> {
  const executablePath = execFileSync("sh", ["-c", `command -v ${name}-esr || command -v ${name}`], { encoding: "utf8" }).trim();
  if (name === "firefox") return launch({ browser: "firefox", executablePath, extraPrefsFirefox: { "browser.download.folderList": 2, "browser.download.dir": scratch() } });
  return launch({ executablePath, args: process.getuid?.() === 0 ? ["--no-sandbox"] : [] });
}

export function scratch(): string {
  return mkdtempSync(join(tmpdir(), "tura-web-"));
}

export function fileWith(name: string, contents: string | Uint8Array): string {
  const path = join(scratch(), name);
  writeFileSync(path, contents);
  return path;
}

export class Visitor {
  readonly faults: string[] = [];

  private constructor(readonly page: Page) {
    page.on("pageerror", (error) => this.faults.push(String(error)));
    page.on("dialog", (dialog) => void dialog.accept());
  }

  static async arrive(context: BrowserContext, address: string, viewport = DESK): Promise<Visitor> {
    const visitor = new Visitor(await context.newPage());
    await visitor.page.setViewport(viewport);
    await visitor.page.goto(address);
    await visitor.page.waitForSelector("body.ready");
    return visitor;
  }

  async reload(): Promise<void> {
    // No person reloads within a millisecond of a key. A read waits for the writes before it.
    await this.page.evaluate(async () => {
      const [{ name = "" }] = await indexedDB.databases();
      await new Promise((done) => {
        const opening = indexedDB.open(name);
        opening.onsuccess = (): void => {
          opening.result.transaction("kept").objectStore("kept").count().onsuccess = done;
          opening.result.close();
        };
      });
    });
    await this.page.reload();
    await this.page.waitForSelector("body.ready");
  }

  text(selector: string): Promise<string> {
    return this.page.$eval(selector, (element) => element.textContent);
  }

  texts(selector: string): Promise<string[]> {
    return this.page.$$eval(selector, (elements) => elements.map((element) => element.textContent));
  }

  async sees(selector: string, wanted: string): Promise<void> {
    const has = (selector: string, wanted: string): boolean => document.querySelector(selector)?.textContent.includes(wanted) ?? false;
    await this.page.waitForFunction(has, { timeout: 20_000, polling: 20 }, selector, wanted).catch(async () => {
      assert.fail(`${selector} should have ${wanted}, and has ${(await this.texts(selector)).join()}`);
    });
  }

  /** Does what runs a line, waits for its end, and gives what it has shown. */
  async after(action: () => Promise<unknown>): Promise<string> {
    await this.page.$$eval(".entry", (entries) => entries.forEach((entry) => entry.classList.add("seen")));
    await action();
    // A tab that the line has opened may have put this one in the background, where it gets no frames.
    const isDone = (): unknown => document.querySelector('#transcript[aria-busy="false"] .entry:not(.seen) .input');
    await this.page.waitForFunction(isDone, { polling: "mutation" });
    return (await this.texts(".entry:last-child > :not(.input)")).join("\n");
  }

  async type(line: string): Promise<void> {
    await this.page.focus("#line");
    await this.page.keyboard.type(line);
  }

  async send(line: string): Promise<void> {
    await this.type(line);
    await this.page.keyboard.press("Enter");
  }

  enter(line: string): Promise<string> {
    return this.after(() => this.send(line));
  }

  /** Chooses files, as the button under Files does. */
  async add(...paths: string[]): Promise<void> {
    await (await this.page.$("input#some"))?.uploadFile(...paths);
  }

  addGames(...paths: string[]): Promise<string> {
    return this.after(() => this.add(...paths));
  }

  async middle(square: string): Promise<[number, number]> {
    return this.page.$eval(`[data-square="${square}"]`, (element): [number, number] => {
      const { x, y, width } = element.getBoundingClientRect();
      return [x + width / 2, y + width / 2];
    });
  }

  async tap(...squares: string[]): Promise<void> {
    for (const square of squares) {
      const [x, y] = await this.middle(square);
      await (this.page.viewport()?.hasTouch ? this.page.touchscreen.tap(x, y) : this.page.mouse.click(x, y));
    }
  }

  async drag(from: string, to: string): Promise<void> {
    await this.page.mouse.move(...(await this.middle(from)));
    await this.page.mouse.down();
    await this.page.mouse.move(...(await this.middle(to)), { steps: 4 });
    await this.page.mouse.up();
  }

  /** The cells of the latest table's rows that have elements. */
  rows(): Promise<string[][]> {
    return this.page.$$eval("table", (tables) =>
      [...(tables.at(-1)?.querySelectorAll("tbody tr[id]") ?? [])].map((row) => [...row.children].map((cell) => cell.textContent)),
    );
  }
}
