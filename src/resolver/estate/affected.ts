import { posix } from 'node:path';
import type { Diagnostic } from '../../contract/common.ts';
import type { AffectedRoot } from '../../contract/plan.ts';
import { diagnose, wouldInitFail } from '../diagnose.ts';
import type { Draft } from '../edit/draft.ts';
import { pathIn } from '../files.ts';
import { describeProviders } from '../resolve.ts';
import type { Graph } from '../tree/graph.ts';
import { reachableFrom, readLocalCalls, rootsAmong } from './find-roots.ts';
import { loadRoots } from './load-roots.ts';

/** The roots outside a plan that use a file that it edits, and what they would then select. */
export async function affectedRoots(
  graph: Graph,
  draft: Draft,
  planned: readonly string[],
): Promise<{ affected: AffectedRoot[]; notes: Diagnostic[] }> {
  if (draft.texts.size === 0) return { affected: [], notes: [] };
  const { files } = graph;
  const calls = await readLocalCalls(graph);
  const names = new Set([...draft.texts.keys()].map((path) => posix.basename(path)));
  const isEdited = (directory: string) =>
    files
      .list(directory)
      ?.files.some((name) => names.has(name) && draft.texts.has(files.realPath(pathIn(directory, name))));
  const edited = new Set([...calls.keys()].filter(isEdited));
  const paths = rootsAmong(calls).filter(
    (path) => !planned.includes(path) && [...reachableFrom(calls, [path])].some((directory) => edited.has(directory)),
  );

  const affected = (await loadRoots(draft.graph, paths)).map(({ path, root }): AffectedRoot => {
    const fails = !root || wouldInitFail(diagnose(root));
    return { path, resolves: fails ? false : root.complete || null, providers: root ? describeProviders(root) : [] };
  });
  const notes = affected.map(
    ({ path, resolves }): Diagnostic => ({
      severity: resolves ? 'info' : 'warning',
      code: 'affects-other-root',
      message: `The patch edits a module that ${path} also uses${resolves ? '.' : `, and init ${resolves === null ? 'may' : 'would'} then fail there. Plan the roots together.`}`,
      root: path,
    }),
  );
  return { affected, notes };
}
