import type { Engine } from '../analysis/engine.ts';
import type { SavedSettings } from '../contract/workspace.ts';
import { describeTargets, readTargets } from '../resolver/plan/targets.ts';

/** Reads the targets as a plan would, apart from any input, which may be out of reach. @throws {Refusal} */
export function checkTargets(engine: Engine, { tool, toolVersion, targets = {} }: SavedSettings) {
  return engine.analyse({ input: { files: {} }, tool, toolVersion }, async ({ world }) => {
    const { targets: read, unreadable } = await readTargets(world, targets);
    return { targets: describeTargets(read), complete: unreadable.length === 0, diagnostics: unreadable };
  });
}
