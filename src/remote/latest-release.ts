import { createRequire } from 'node:module';
import type { getRelease } from '@hashicorp/js-releases';
import { type HttpClient, JSON_HEADERS, readJson } from './http.ts';

/** The newest stable version of a product on releases.hashicorp.com, such as `terraform`. */
export async function fetchLatestRelease(http: HttpClient, product: string): Promise<string> {
  const url = new URL(`https://releases.hashicorp.com/${encodeURIComponent(product)}/index.json`);
  const index = readJson(await http.get(url, { headers: JSON_HEADERS, attempts: 2 }));
  return (await loadJsReleases(index).getRelease(product, 'latest')).version;
}

/**
 * js-releases has no setting for mirrors, timeouts or proxies, and loading its HTTP, PGP and zip libraries would
 * block the answer that this is only a note to. So it is loaded without them, over an index that is already here.
 * This depends on its files' layout, which is why package.json pins its exact version.
 */
function loadJsReleases(index: unknown): { getRelease: typeof getRelease } {
  const main = createRequire(import.meta.url).resolve('@hashicorp/js-releases');
  const load = createRequire(main);
  const substitutes = Object.entries({ './utils': { request: async () => index }, openpgp: {}, yauzl: {} });
  const modules = substitutes.map(([name, exports]) => [load.resolve(name), { exports, loaded: true }] as const);
  Object.assign(load.cache, Object.fromEntries(modules));
  try {
    return load(main);
  } finally {
    for (const file of [main, ...modules.map(([file]) => file)]) delete load.cache[file];
  }
}
