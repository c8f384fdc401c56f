import { readFileSync } from 'node:fs';
import t from 'tap';
import { startCrawler } from '../support/crawler.ts';

/** Asks a crawler whose every request gets a reply that was recorded from a real service. */
async function replay(t, name, ask) {
  const { crawler, registry } = await startCrawler(t);
  const body = readFileSync(`../shared/reference/recorded/${name}.json`);
  registry.faults.intercept = () => ({ body });
  return ask(crawler.catalog(), crawler);
}

t.test('module versions', async (t) => {
  for (const [name, count, version] of [
    ['consul', 56, '0.7.10'],
    ['vpc', 3, '1.0.0'],
    ['gitlab', 2, '0.0.2'],
  ]) {
    const { value } = await replay(t, `module-versions-${name}`, (catalog) =>
      catalog.moduleReleases('registry.terraform.io/a/b/c'),
    );
    t.equal(value.length, count);
    t.strictSame(value[0], { version }, 'placeholder metadata and a null deprecation are left out');
  }
});

t.test('provider versions', async (t) => {
  const { value } = await replay(t, 'provider-versions-aws', (catalog) =>
    catalog.providerVersions('registry.terraform.io/hashicorp/aws'),
  );
  t.equal(new Set(value.versions).size, 190);
  t.same(value.warnings, []);
});

t.test("dates on OpenTofu's registry", async (t) => {
  const { value } = await replay(t, 'opentofu-module-dates-rds', (catalog) =>
    catalog.releaseDates('registry.opentofu.org/a/b/c'),
  );
  t.equal(Object.keys(value).length, 144);
  t.match(value['6.13.1'], /^2025-10-/);
});

t.test('the release index', async (t) => {
  const latest = await replay(t, 'releases-index-google-beta', (_, crawler) =>
    crawler.latestRelease('terraform-provider-google-beta'),
  );
  t.equal(latest, '2.0.0');
});
