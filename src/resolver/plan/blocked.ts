import { shortAddress } from '../../config/address.ts';
import type { Obstacle, Plan } from '../../contract/plan.ts';
import { nameModule } from '../diagnose.ts';
import { versionText } from '../resolve.ts';
import type { Root } from '../tree/root.ts';
import { alternativesFor } from './alternatives.ts';
import { Obstacles } from './obstacles.ts';
import type { Partition } from './partition.ts';
import type { Planner } from './planner.ts';
import { type Aim, bestReachable } from './reach.ts';
import type { Scenario } from './scenario.ts';
import type { Targets } from './targets.ts';
import { upstreamOf } from './upstream.ts';

export type Block = Pick<Plan, 'bestReachable' | 'alternatives' | 'upstream'> & {
  obstacles: ReadonlyMap<Root, readonly Obstacle[]>;
};

/** All that there is to say about the roots that cannot move: why, whom to wait for, and what can be had today. */
export async function describeBlock(
  planner: Planner,
  base: Scenario,
  asked: Targets,
  aim: Aim,
  split: Partition,
): Promise<Block> {
  const stuck = [...split.standings].filter(([, { kind }]) => kind === 'blocked' || kind === 'shared');
  if (stuck.length === 0) return { obstacles: new Map(), bestReachable: {}, alternatives: [], upstream: [] };
  const unpublished = unpublishedTargets(asked, aim);
  const obstacles = new Map(
    await Promise.all(
      stuck.map(async ([root, { kind }]) => {
        if (unpublished.length > 0) return [root, unpublished] as const;
        return [
          root,
          kind === 'shared'
            ? await sharedObstacles(planner, split.scenario, root)
            : await new Obstacles(planner, base, root, aim).find(),
        ] as const;
      }),
    ),
  );
  const waiting = planner.choices.filter(({ uses }) =>
    uses.some(({ root, key }) =>
      obstacles.get(root)?.some(({ module, reason }) => module === key && reason === 'no-release'),
    ),
  );
  const [only, ...others] = base.moving;
  const known = { ...base, moving: base.moving.filter((root) => root.valid) };
  const isCertain = known.moving.every((root) => root.complete);
  const [reachable, alternatives, upstream] = await Promise.all([
    Promise.all(
      [...asked.keys()].map(
        async (address) =>
          [address, isCertain ? versionText(await bestReachable(planner, known, address)) : null] as const,
      ),
    ),
    only?.complete && others.length === 0 ? alternativesFor(planner, base, only, aim, obstacles.get(only) ?? []) : [],
    upstreamOf(planner.graph, aim, waiting),
  ]);
  return { obstacles, bestReachable: Object.fromEntries(reachable), alternatives, upstream };
}

export function unpublishedTargets(asked: Targets, aim: Aim): Obstacle[] {
  return [...asked]
    .filter(([address]) => aim.isUnpublished(address))
    .map(([address, { text }]) => ({
      module: '',
      reason: 'unpublished',
      source: null,
      version: null,
      newest: null,
      cap: null,
      message: `No final release of ${shortAddress(address)} matches "${text}".`,
    }));
}

/** The calls that this root would move if it were alone, and the roots that use them too. */
async function sharedObstacles(planner: Planner, scenario: Scenario, root: Root): Promise<Obstacle[]> {
  const alone = await planner.best({ ...scenario, strategy: 'minimal', moving: [root], holding: [] });
  return [...(alone?.picks ?? [])].flatMap(([choice, pick]): Obstacle[] => {
    const others = [...new Set(choice.uses.filter((use) => use.root !== root).map((use) => use.root))];
    if (pick === choice.current || others.length === 0) return [];
    const holding = others.filter((other) => scenario.holding.includes(other));
    const module = choice.uses.find((use) => use.root === root)?.key ?? choice.key;
    const names = (holding.length > 0 ? holding : others).map(({ path }) => path).join(', ');
    const message = `${nameModule(module)} would have to move to ${pick.name}, but it is shared with ${names}, and no release suits both.`;
    return [
      {
        module,
        reason: 'shared',
        source: choice.edge.sourceText,
        version: choice.current.name,
        newest: null,
        cap: null,
        message,
        ...choice.place,
      },
    ];
  });
}
