import { invalidConfiguration } from '../resolver/errors.ts';
import { findRoots } from '../resolver/estate/find-roots.ts';
import { inRoot, loadRoots } from '../resolver/estate/load-roots.ts';
import type { Scope } from '../resolver/plan/plan.ts';
import type { Graph } from '../resolver/tree/graph.ts';
import { Root } from '../resolver/tree/root.ts';

/** The workspace's root, or all of its several. @throws {Refusal} if Terraform would refuse any. */
export async function loadValidRoots(graph: Graph, scope: Scope): Promise<Root[]> {
  if (typeof scope === 'string') return [await Root.loadValid(graph, scope)];
  const loaded = await loadRoots(graph, await findRoots(graph, scope));
  const faults = loaded.flatMap(({ path, root, errors }) =>
    inRoot(path, root ? root.troubles().filter(({ severity }) => severity === 'error') : errors),
  );
  if (faults.length > 0) throw invalidConfiguration(faults);
  return loaded.flatMap(({ root }) => root ?? []);
}
