// Chromium, from CHROMIUM, for the tests of the page.
import axe from 'axe-core';
import { chromium } from 'playwright-core';

export async function browserFor(t) {
  if (!process.env.CHROMIUM) throw new Error('Set CHROMIUM to the path of Chromium, or source .ci/tools.sh.');
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
  t.teardown(() => browser.close());
  return browser;
}

/** A tab in a fresh profile. `faults` collects script errors, policy violations and requests to anywhere else. */
export async function openPage(t, browser, url, options = {}) {
  const context = await browser.newContext(options);
  t.teardown(() => context.close());
  const page = await context.newPage();
  page.setDefaultTimeout(30_000);
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (message) => /Content.Security.Policy/i.test(message.text()) && faults.push(message.text()));
  page.on('request', (request) => new URL(request.url()).origin !== new URL(url).origin && faults.push(request.url()));
  await page.goto(url);
  return { page, faults };
}

/** What axe finds with every fold open, and whether the page is wider than its window. */
export async function accessibilityFaults(page) {
  await page.evaluate(axe.source);
  return page.evaluate(`(async () => {
    for (const details of document.querySelectorAll('details')) details.open = true;
    const { violations } = await axe.run({ preload: false, resultTypes: ['violations'] });
    const faults = violations.map(({ id, nodes }) => id + ': ' + nodes[0].html);
    return document.documentElement.scrollWidth > innerWidth ? [...faults, 'scrolls sideways'] : faults;
  })()`);
}
