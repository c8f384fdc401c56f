import { join } from 'node:path';
import { download } from '../remote/download.ts';
import { listRefs } from '../remote/git/refs.ts';
import { GitTransport } from '../remote/git/transport.ts';
import type { HttpClient } from '../remote/http.ts';
import { fetchLatestRelease } from '../remote/latest-release.ts';
import type { Network } from '../remote/network.ts';
import { RegistryClient } from '../remote/registry.ts';
import { batched, merged } from './batch.ts';
import type { CrawlerObserver } from './observer.ts';
import { SourceFiles } from './source-files.ts';
import { type Contents, Sources } from './sources.ts';

export type Upstream = ReturnType<typeof createUpstream>;

/** All that only a cache miss needs. This module is loaded at the first one. */
export function createUpstream(
  network: Network,
  http: HttpClient,
  options: { dataDirectory: string; limitBytes: number; observer: CrawlerObserver },
) {
  const registry = new RegistryClient(network, http);
  const git = new GitTransport(network, http);
  const files = new SourceFiles(join(options.dataDirectory, 'sources'), options.limitBytes);

  // Releases that are asked for together get their locations together, and so go on to share one git fetch.
  const locateTogether = batched(async (address, versions: string[]) => {
    const locations = new Map(versions.map((version) => [version, registry.downloadLocation(address, version)]));
    await Promise.allSettled(locations.values());
    return locations;
  });

  return {
    registry,
    limits: network.limits,
    refetchOnce: merged<Contents>(),
    sources: new Sources(network, http, git, files, options.observer),
    locate: async (address: string, version: string) =>
      (await locateTogether(address, version)).get(version) ?? registry.downloadLocation(address, version),
    download: (url: string, archiveHeaders?: Record<string, string>) => download(network, http, url, archiveHeaders),
    listRefs: (repository: string) => listRefs(git, repository),
    latestRelease: (product: string) => fetchLatestRelease(http, product),
  };
}
