import { familyOf } from '../../config/address.ts';
import { inspectAll, isUninspected } from '../schemas/inspection.ts';
import { subjectArgument } from '../subjects.ts';
import type { Graph } from '../tree/graph.ts';
import type { ModuleNode } from '../tree/node.ts';

/**
 * Holds each module against the schemas of the provider `name`, while others are still being downloaded. It only fills
 * caches, so a wrong guess changes no answer, and an error comes up again when the answer needs the same thing.
 */
export function inspectAhead(graph: Graph, name: string): Graph['onRemoteModule'] {
  async function inspect(node: ModuleNode): Promise<void> {
    const provider = subjectArgument(graph.world, name);
    const history = await graph.world.schemas?.(provider, undefined);
    if (history?.status !== 'found') return;
    await Promise.all(familyOf(provider).map((each) => inspectAll(graph, [node], each, history.value)));
  }
  return (node) => {
    if (isUninspected(node)) inspect(node).catch(() => {});
  };
}
