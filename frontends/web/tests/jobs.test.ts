// Whole jobs, as a person does them, in both browsers.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, before, beforeEach, describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";

import type { Browser, BrowserContext } from "puppeteer-core";

import { DESK, fileWith, PROJECT, scratch, Site, startBrowser, Visitor } from "./visitor.ts";

const START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

test("the site is at most 3 MB compressed", () => {
  const site = join(PROJECT, "target/web");
  const bytes = readdirSync(site).reduce((sum, name) => sum + gzipSync(readFileSync(join(site, name))).length, 0);
  assert(bytes <= 3e6, `${bytes} bytes`);
});

for (const name of ["chromium", "firefox"] as const) {
  describe(name, () => {
    const chromiumOnly = { skip: name !== "chromium" };
    let browser: Browser, site: Site, context: BrowserContext, visitor: Visitor, downloads: string;

    before(async () => (browser = await startBrowser(name)));
    after(() => browser.close());
    beforeEach(async () => {
      downloads = scratch();
      site = await Site.serve();
      context = await browser.createBrowserContext(name === "chromium" ? { downloadBehavior: { policy: "allow", downloadPath: downloads } } : {});
      visitor = await Visitor.arrive(context, site.address);
    });
    afterEach(async () => {
      await context.close();
      site.close();
      assert.deepEqual(visitor.faults, []);
    });

    test("the prompt has colours, hints, completion, history and errors", async () => {
      const { keyboard } = visitor.page;
      await visitor.type("e4 Ke3");
      await visitor.sees("#prompt .BadMove", "Ke3");
      await visitor.sees("#hint", "king");
      assert.match(await visitor.after(() => keyboard.press("Enter")), /^error: `Ke3` is illegal.*input:1:4.*\^\^\^/s);
      await visitor.type("count(attacke");
      await keyboard.press("Tab");
      await visitor.sees("#prompt pre", "count(attackers");
      await keyboard.type("(f3))");
      await visitor.sees("#hint", "= 3");
      assert.equal(await visitor.after(() => keyboard.press("Enter")), "3");
      await keyboard.press("ArrowUp");
      await keyboard.press("ArrowUp");
      await visitor.sees("#prompt pre", "e4 Ke3");
      await keyboard.press("ArrowDown");
      await keyboard.press("ArrowDown");
      assert.equal(await visitor.after(() => visitor.send("for s in N do\nprint s\nend")), "[b1]\n[g1]");
    });

    test("moves that are dragged or tapped appear in the transcript", async () => {
      await visitor.after(() => visitor.drag("e2", "e4"));
      await visitor.after(() => visitor.tap("g8", "f6"));
      await visitor.enter("e5 d5");
      await visitor.after(() => visitor.drag("e5", "d6"));
      await visitor.enter("4k3/P7/8/8/8/8/8/4K2R w K - 0 1");
      await visitor.after(() => visitor.drag("e1", "g1"));
      await visitor.enter("Ke7");
      await visitor.drag("a7", "a8");
      await visitor.after(() => visitor.page.click('#promotion [aria-label="a8=N"]'));
      const lines = (await visitor.texts(".input")).filter((_, index) => ![2, 4, 6].includes(index));
      assert.deepEqual(lines, ["1. white> e4", "1... black> Nf6", "3. white> exd6", "1. white> O-O", "2. white> a8=N"]);
    });

    test("squares light up, the moves can be walked, and a position set up", async () => {
      await visitor.enter("e4 e5 (c5 {Sicilian} Nf3) Nf3; attacks(f3) & black");
      assert.deepEqual(await visitor.page.$$eval("[data-lit]", (lit) => lit.map((it) => it.getAttribute("data-lit"))), ["e5"]);
      await visitor.page.click("#movetext .variation a");
      await visitor.sees("#status", "1... c5, in a variation");
      await visitor.page.click('[aria-label="Back"]');
      await visitor.sees("#branches", "1... e51... c5");
      await visitor.page.click("#set-up");
      await visitor.after(() => visitor.page.click('[data-line="clear"]'));
      for (const [man, square] of [["K", "b6"], ["k", "a8"], ["R", "h2"], ["R", "h2"], ["R", "h1"]]) {
        await visitor.page.click(`#men [value="${man}"]`);
        await visitor.after(() => visitor.tap(square));
      }
      assert.equal(await visitor.enter("fen; solve #1"), "k7/8/1K6/8/8/8/8/7R w - - 0 1\n1. Rh8#");
    });

    test("each line of the tour works", async () => {
      const answers = [];
      for (const line of await visitor.page.$$("#tour .line")) {
        await visitor.page.bringToFront();
        answers.push(await visitor.after(() => line.click()));
      }
      assert.deepEqual(await visitor.texts(".error"), []);
      assert(answers.some((answer) => answer.startsWith("rnbqkbnr\nppp.pppp\n........\n...P....")));
      assert(answers.some((answer) => answer.startsWith(".....K..\n........\n.....K..\n......K.\n.K.K....\nKK..K...")));
      assert(answers.includes("Continue\na7"));
    });

    test("files of each kind are read, and nothing is sent", async () => {
      const archives = readdirSync(join(PROJECT, "tests/archives")).map((file) => join(PROJECT, "tests/archives", file));
      const classics = readFileSync(join(PROJECT, "docs/examples/classics.pgn"));
      await visitor.addGames(fileWith("secret.pgn.gz", gzipSync(classics)));
      assert.equal((await visitor.rows())[3][1], "Morphy, Paul");
      await visitor.addGames(...archives);
      assert((await visitor.rows()).length >= archives.length);
      await visitor.enter('open secret.pgn.gz; find mate; save matches "m.pgn.zst"; save matches "m.pgn.bz2"; save matches "m.zip"');
      assert.match(await visitor.enter('index "m.pgn.zst"; open "m.pgn.zst" "m.pgn.bz2" "m.zip"'), /24 games/);
      const book = join(PROJECT, "tests/formats/3", readdirSync(join(PROJECT, "tests/formats/3")).find((file) => file.endsWith(".bin")) ?? "");
      await visitor.addGames(book);
      await visitor.sees("#remarks", "Book: ");
      const files = readdirSync(join(PROJECT, "target/web"));
      assert.deepEqual(site.requests.filter((request) => !["", ...files].some((file) => request === `GET /club/chess/${file}`)), []);
    });

    test("a ChessBase archive and a table of puzzles are games", async () => {
      await visitor.addGames(join(PROJECT, "docs/examples/lesson.cbv"));
      assert.equal((await visitor.rows())[0][1], "Morphy, Paul");
      assert.match(await visitor.enter("game 1"), /2 pictures, 1 sound/);
      await visitor.addGames(join(PROJECT, "docs/examples/puzzles.csv"));
      assert.deepEqual((await visitor.rows()).map((row) => row[1]), ["fools", "opera", "rooks"]);
    });

    test("a ChessBase database is dropped with its sisters", { skip: !process.env.TURA_CHESSBASE }, async () => {
      const folder = process.env.TURA_CHESSBASE ?? "";
      await visitor.addGames(...readdirSync(folder).filter((file) => file.startsWith("swiss.cb")).map((file) => join(folder, file)));
      assert.match(await visitor.enter("list; count(matches)"), /548$/);
    });

    test("tablebases work", { skip: !process.env.TURA_SYZYGY }, async () => {
      await visitor.addGames(...["KRvK.rtbw", "KRvK.rtbz"].map((table) => join(process.env.TURA_SYZYGY ?? "", table)));
      assert.match(await visitor.enter("k7/8/1K6/8/8/8/8/7R w - - 0 1; analyse"), /White wins.*Rh8#/s);
    });

    test("engine commands say that there is none", async () => {
      for (const line of ['engine "stockfish"', "analyse", "score(5)"]) assert.match(await visitor.enter(line), /^error: a browser has no engine/);
    });

    test("a table of 100,000 rows scrolls and sorts, and rows can be chosen", async () => {
      const games = Array.from({ length: 100_000 }, (_, index) => `[White "P${(index * 7) % 100_000}"]\n\n1. ${index % 3 ? "e4 e5" : "d4"} *\n`);
      await visitor.addGames(fileWith("many.pgn", games.join("\n")));
      await visitor.page.$eval(".rows", (rows) => rows.scrollTo(0, rows.scrollHeight));
      await visitor.sees("tbody", "100000P99993");
      assert((await visitor.rows()).length < 100);
      for (let clicks = 0; clicks < 2; clicks++) await visitor.page.click("th:nth-child(2) button");
      assert.deepEqual((await visitor.rows())[1].slice(0, 2), ["85715", "P99998"]);
      await visitor.after(() => visitor.page.click("tbody tr:nth-child(3)"));
      await visitor.sees("#movetext", "P99998");
      await visitor.enter("new; explore");
      assert.equal((await visitor.page.$$(".entry:last-child tr:nth-child(2) .bar")).length > 0, true);
      await visitor.after(() => visitor.page.click(".entry:last-child tbody tr:nth-child(2)"));
      assert.deepEqual([await visitor.text("#label"), (await visitor.rows())[0][0]], ["1... black> ", "e5"]);
    });

    test("save downloads a file, and opens a page", async () => {
      await visitor.enter('e4 {best by test}; save "mine.pgn"');
      if (name === "chromium") {
        while (!existsSync(join(downloads, "mine.pgn"))) await sleep(20);
        assert.match(readFileSync(join(downloads, "mine.pgn"), "utf8"), /1\. e4 \{best by test\} \*/);
      }
      const opening = context.waitForTarget((target) => target.url().includes("saved.html"));
      await visitor.send('save "mine.html"');
      const tab = await (await opening).page();
      await tab?.waitForSelector("#drawn use");
      assert.match((await tab?.$eval(".moves", (moves) => moves.textContent)) ?? "", /best by test/);
    });

    test("view takes the keys, and a drill takes moves and remembers", async () => {
      const { keyboard } = visitor.page;
      await visitor.enter("open classics.pgn; find mate; game 1; view");
      for (const key of ["n", "Home", "ArrowRight"] as const) await keyboard.press(key);
      await visitor.sees("#movetext", "Kieseritzky");
      await visitor.sees("#status", "1. e4");
      await keyboard.press("q");
      assert.equal(await visitor.page.evaluate(() => document.activeElement?.id), "line");
      await visitor.enter("load repertoire.pgn; goto start; drill white");
      assert.equal(await visitor.text("#movetext"), "");
      assert.match(await visitor.after(() => visitor.drag("h2", "h4")), /^Not that/);
      assert.match(await visitor.after(() => visitor.drag("e2", "e4")), /^Right: 1\. e4/);
      assert.match(await visitor.enter("quit"), /^Score: 0 of 1/);
      await visitor.reload();
      assert.match(await visitor.enter("drill due"), /moves? due/);
    });

    test("a script is checked as it is typed, and runs", async () => {
      await visitor.page.click('[aria-controls="script"]');
      await visitor.page.type("#script textarea", "e4\nprint cuont(moves)");
      await visitor.sees("#faults", "script:2:7");
      await visitor.page.type("#script textarea", "\n");
      await visitor.page.$eval("#script textarea", (area) => area.setRangeText("count", 9, 14));
      await visitor.page.type("#script textarea", " ");
      await visitor.sees("#verdict", "No faults.");
      assert.equal(await visitor.after(() => visitor.page.click("#run-script")), "20");
    });

    test("Stop leaves the board, the names and the files as they were", async () => {
      await visitor.enter('e4; let kept = 1; save "a.pgn"');
      for (const work of ["perft 12", "solve h#9", "while true do print 1; end"]) {
        await visitor.send(`e5; let kept = 2; save "a.pgn" append; save "b.pgn"; ${work}`);
        await visitor.page.waitForSelector("#stop", { visible: true });
        await visitor.page.click("#stop");
        await visitor.sees(".entry:last-child", "Stopped.");
        assert.equal(await visitor.enter("print san, kept"), "e4 1");
      }
      // Had the worker been replaced, there would be nothing to undo.
      assert.match(await visitor.enter("undo; ply"), /0$/);
      assert.match(await visitor.enter("open a.pgn; open b.pgn"), /^1 game\..*cannot read b\.pgn/s);
    });

    test("a worker that does not stop is replaced", async () => {
      await visitor.enter("e4; let kept = 1; open classics.pgn; filter mate");
      await visitor.page.evaluate("URL.revokeObjectURL = () => {}");
      await visitor.send("e5; perft 12");
      await visitor.page.waitForSelector("#stop", { visible: true });
      await visitor.page.keyboard.press("Escape");
      await visitor.sees(".entry:last-child", "Stopped.");
      assert.equal(await visitor.enter("print san, kept, count(matches)"), "e4 1 8");
    });

    test("a reload keeps the session and the files, with no network too", async () => {
      await visitor.addGames(fileWith("two.pgn", '[White "A"]\n\n1. e4 *\n\n[White "B"]\n\n1. d4 *\n'));
      await visitor.enter('let who = "B"; find @White == who; game 1; goto end; d5 {solid}');
      await visitor.page.evaluate("navigator.serviceWorker.ready.then(() => {})");
      site.close();
      await visitor.reload();
      assert.equal(await visitor.text("#label"), "[unsaved] 2. white> ");
      await visitor.sees("#transcript .live", "B");
      await visitor.page.keyboard.press("ArrowUp");
      await visitor.sees("#prompt pre", "let who");
      await visitor.page.keyboard.press("ArrowDown");
      await visitor.enter("save");
      await visitor.reload();
      assert.match(await visitor.enter("load two.pgn 2; print who, note"), /B solid$/);
    });

    test("what was put aside, half typed or waiting is not lost", async () => {
      await visitor.enter("e4 {precious} e5");
      await visitor.enter("open classics.pgn; game 2");
      await visitor.send("perft 12");
      await visitor.page.waitForSelector("#stop", { visible: true });
      await visitor.add(fileWith("late.pgn", "1. d4 *"));
      await visitor.page.click('[aria-controls="script"]');
      await visitor.page.type("#script textarea", "print 7");
      await visitor.page.click("#stop");
      await visitor.sees(".entry:last-child", "1 match in 1 game");
      await visitor.enter("goto 0; drill white");
      await visitor.type("undo; ");
      await visitor.reload();
      await visitor.sees(".entry:last-child", "The drill ended");
      await visitor.sees("#script pre", "print 7");
      assert.match(await visitor.enter("pgn"), /precious/);
    });

    test("a link does nothing until it is accepted", async () => {
      await visitor.enter("e4");
      await visitor.page.click("#link");
      await visitor.sees(".entry:last-child a", "#fen=");
      const position = await visitor.text(".entry:last-child a");
      await visitor.enter('new; save "mine.pgn"');
      const stranger = await Visitor.arrive(context, `${site.address}#script=${encodeURIComponent('d4; save "mine.pgn" overwrite')}`);
      await stranger.sees("#offer[open]", "overwrite");
      await stranger.page.keyboard.press("Enter");
      assert.equal(await visitor.page.$("#outdated[open]"), null);
      assert.match(await stranger.enter("load mine.pgn; fen"), new RegExp(START));
      await visitor.sees("#outdated[open]", "another tab");
      await stranger.page.evaluate((address) => void (location.href = address), position);
      await stranger.page.waitForSelector("#offer[open] img");
      await stranger.after(() => stranger.page.click("#accept"));
      assert.equal(await stranger.text("#label"), "1... black> ");
    });

    test("text from files stays text", async () => {
      const markup = "<img src=x onerror=alert(1)>";
      await visitor.addGames(fileWith(`${markup}'.pgn`, `[White "${markup}"]\n\n1. e4 {${markup}} *\n`));
      await visitor.enter(`game 1; tally @White; print @White; show; ${markup}`);
      await visitor.sees("#movetext", markup);
      assert.equal((await visitor.page.$$("img")).length, 1);
      await visitor.add(fileWith("page.html", "<script>document.title = 'ran'</script>"));
      await visitor.sees("#file-list", "page.html");
      await visitor.page.goto(`${site.address}saved.html?page.html`);
      await visitor.sees("body", "has no page called page.html");
    });

    test("a file that is too large is refused", async () => {
      const huge = fileWith("huge.pgn", "");
      truncateSync(huge, 5 * 2 ** 30);
      await visitor.add(huge);
      await visitor.sees(".error", "huge.pgn is too large for a browser");
      assert.equal(await visitor.enter("count(moves)"), "20");
    });

    test("nesting as deep as the limits allow fits the stack", async () => {
      const variations = `1. e4 ${"(1. d4 ".repeat(500)}${")".repeat(500)} *`;
      await visitor.add(fileWith("deep.tura", `${variations}\nprint ${"(".repeat(499)}1${")".repeat(499)}\nprint ${"not ".repeat(498)}true`));
      await visitor.sees("#file-list", "deep.tura");
      assert.match(await visitor.enter("run deep.tura"), /1\ntrue$/);
    });

    test("the keyboard reaches every control, and each has a name", chromiumOnly, async () => {
      await visitor.enter("open classics.pgn; find mate");
      const reached = new Set<string>();
      for (let presses = 0; presses < 60; presses++) {
        await visitor.page.keyboard.press("Tab");
        reached.add(await visitor.page.evaluate(() => document.activeElement?.id || (document.activeElement?.localName ?? "")));
      }
      assert.deepEqual(["line", "study", "game", "table", "set-up", "run"].filter((control) => !reached.has(control)), []);
      await visitor.page.focus("table");
      for (const key of ["End", "ArrowUp"] as const) await visitor.page.keyboard.press(key);
      await visitor.after(() => visitor.page.keyboard.press("Enter"));
      assert.equal(await visitor.text(".entry:last-child .input"), "1. white> game 7");
      const tree = JSON.stringify(await visitor.page.accessibility.snapshot());
      assert.match(tree, /white king/);
      assert.doesNotMatch(tree, /"role":"(button|textbox|grid)","name":""/);
    });

    for (const [width, height] of [[390, 844], [320, 568], [740, 340], [DESK.width, DESK.height], [1000, 700]]) {
      test(`at ${width} by ${height} the board, the answer and the prompt are in sight`, chromiumOnly, async () => {
        const hasTouch = width < 800;
        await visitor.page.close();
        visitor = await Visitor.arrive(context, site.address, { width, height, hasTouch, isMobile: hasTouch });
        await visitor.after(() => visitor.tap("e2", "e4"));
        await visitor.enter("count(moves)");
        for (const selector of ["#board", ".entry:last-child .value", "#line", '[aria-controls="script"]']) {
          assert(await (await visitor.page.$(selector))?.isIntersectingViewport({ threshold: 0.99 }), selector);
        }
      });
    }
  });
}
