import { devNull } from 'node:os';
import type { GitTransport } from './transport.ts';

export interface Refs {
  /** `HEAD`, `refs/heads/…` and `refs/tags/…`, each with its commit. */
  commits: Record<string, string>;
  /** In full, as `refs/heads/main`. */
  defaultBranch?: string | undefined;
}

const TAG_PREFIX = 'refs/tags/';

export async function listRefs(transport: GitTransport, repository: string): Promise<Refs> {
  const args = ['ls-remote', '--symref', 'origin', 'HEAD', 'refs/heads/*', `${TAG_PREFIX}*`];
  const output = (await transport.run(repository, { directory: devNull, args })).toString();
  // The commit of an annotated tag follows the tag's own line, and so replaces it.
  const lines = output.matchAll(/^([0-9a-f]{40})\t(HEAD|refs\/\S+?)(?:\^\{\})?$/gm);
  return {
    commits: Object.fromEntries([...lines].map(([, commit, name]) => [name, commit])),
    defaultBranch: /^ref: (\S+)\tHEAD$/m.exec(output)?.[1],
  };
}

export function tagNames({ commits }: Refs): string[] {
  return Object.keys(commits).flatMap((name) => (name.startsWith(TAG_PREFIX) ? name.slice(TAG_PREFIX.length) : []));
}

/** The commit that `git checkout` finds in a new clone, where the default branch is the only local one. */
export function findCommit({ commits, defaultBranch }: Refs, ref = 'HEAD'): string | undefined {
  if (ref === 'HEAD') return commits.HEAD;
  const branch = `refs/heads/${ref}`;
  const remoteBranch = ref.replace(/^((refs\/)?remotes\/)?origin\//, 'refs/heads/');
  const names = [branch === defaultBranch ? branch : '', `refs/${ref}`, TAG_PREFIX + ref, branch, remoteBranch];
  return names.map((name) => (name.startsWith('refs/') ? commits[name] : undefined)).find(Boolean);
}
