// Opens exported pages in Chromium with no network. Each must log nothing, look as `mobsmith render` draws its mob, move,
// and turn under a finger.

const { readFileSync } = require("node:fs");
const { join } = require("node:path");
const { pathToFileURL } = require("node:url");
const { PNG } = require("pngjs");
const puppeteer = require("puppeteer-core");
const { mobsmith, packs, scratch, run, fail, entities } = require("./common.js");

const SIDE = 320;
/** The most that two pictures of one mob may differ by, on average, in levels of 255. Edges are smoothed differently. */
const TOLERANCE = 4;

/** @type {(one: Buffer, other: Buffer) => number} Over the pixels that the first covers wholly. */
function difference(one, other) {
  const [a, b] = [one, other].map((bytes) => PNG.sync.read(bytes).data);
  let [sum, count] = [0, 0];
  for (let at = 0; at < a.length; at += 4) {
    if (a[at + 3] < 255) continue;
    sum += [0, 1, 2].reduce((most, channel) => Math.max(most, Math.abs(a[at + channel] - b[at + channel])), 0);
    count += 1;
  }
  return sum / count;
}

async function main() {
  const [file, rendered] = [join(scratch, "mobs.html"), join(scratch, "rendered.png")];
  run(mobsmith, "export", packs, "--all", "-o", file);
  // The sandbox will not start as root, and the page is our own.
  const args = ["--no-sandbox", "--enable-unsafe-swiftshader", "--host-resolver-rules=MAP * ~NOTFOUND"];
  const browser = await puppeteer.launch({ executablePath: run("which", "chromium").trim(), args, pipe: true });
  const page = await browser.newPage();
  page.on("console", (message) => message.type() === "error" && fail(message.text()));
  page.on("pageerror", (error) => fail(String(error)));
  page.on("request", (request) => /^(data|file):/.test(request.url()) || fail(`it asked for ${request.url()}`));
  await page.setViewport({ width: SIDE, height: 2 * SIDE, hasTouch: true });
  await page.emulateMediaFeatures([{ name: "prefers-reduced-motion", value: "reduce" }]);
  await page.goto(pathToFileURL(file).href);
  await page.addStyleTag({ content: `canvas { flex: none; height: ${SIDE}px }` });
  const picker = await page.waitForSelector("footer > select");
  const picture = async () => {
    await page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))));
    return Buffer.from(await page.screenshot({ clip: { x: 0, y: 0, width: SIDE, height: SIDE } }));
  };

  const names = (await picker?.evaluate((list) => [...list.options].map((option) => option.text.toLowerCase()))) ?? [];
  const ids = entities().filter((id) => names.includes(id.split(":")[1]));
  if (ids.length === 0 || ids.length !== names.length) fail(`the page lists ${names}`);
  const differences = [];
  for (const [index, id] of ids.entries()) {
    await picker?.evaluate((list, chosen) => {
      list.selectedIndex = chosen;
      list.dispatchEvent(new Event("change"));
    }, index);
    run(mobsmith, "render", packs, "--entity", id, "--size", `${SIDE}x${SIDE}`, "-o", rendered);
    differences.push(difference(readFileSync(rendered), await picture()));
    if (!(differences[index] < TOLERANCE)) fail(`${id} differs from its rendering by ${differences[index]}`);
  }
  const still = await picture();
  await page.touchscreen.touchStart(100, 150);
  await page.touchscreen.touchMove(220, 150);
  await page.touchscreen.touchEnd();
  const turned = await picture();
  if (difference(still, turned) < 1) fail("a finger does not turn the mob");
  await page.click("footer input");
  await picture();
  if (difference(turned, await picture()) === 0) fail("the mob does not move");
  await browser.close();
  console.log(`the page shows ${ids.length} entities, at most ${Math.max(...differences).toFixed(1)} levels from their renderings`);
}

main();
