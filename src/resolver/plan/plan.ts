import type { Diagnostic } from '../../contract/common.ts';
import type { Plan, PlanOptions, PlanStatus } from '../../contract/plan.ts';
import { diagnose } from '../diagnose.ts';
import { Draft } from '../edit/draft.ts';
import { patchBetween } from '../edit/patch.ts';
import { affectedRoots } from '../estate/affected.ts';
import { findRoots } from '../estate/find-roots.ts';
import { editWarnings } from '../estate/generated.ts';
import { inRoot, type Loaded, loadRoots } from '../estate/load-roots.ts';
import { describeProviders } from '../resolve.ts';
import { Graph } from '../tree/graph.ts';
import { Root } from '../tree/root.ts';
import { World } from '../world.ts';
import { assuming } from './assume.ts';
import { type Block, describeBlock, unpublishedTargets } from './blocked.ts';
import { changesBetween, versionInUse } from './changes.ts';
import { upgradeReasons } from './installed.ts';
import { Keep } from './keep.ts';
import { providerGuides } from './links.ts';
import { noteOnArguments, notesOnMoves, unusedTargets, withoutRepeats } from './notes.ts';
import { type Partition, partition, type Standing } from './partition.ts';
import { Planner } from './planner.ts';
import { Aim } from './reach.ts';
import type { Scenario } from './scenario.ts';
import { stagesOf } from './stages.ts';
import { describeTargets, readTargets, type Targets, withCompanions } from './targets.ts';

/** One root's directory, or patterns for several. */
export type Scope = string | readonly string[];

export interface Planned {
  readonly plan: Plan;
  /** The new text of each file that the patch edits. */
  readonly texts: ReadonlyMap<string, string>;
}

const WORST_FIRST: readonly PlanStatus[] = ['incomplete', 'blocked', 'edit', 'refresh', 'satisfied'];

export async function plan(graph: Graph, scope: Scope, options: PlanOptions): Promise<Planned> {
  if (Object.keys(options.assume ?? {}).length === 0) return planAsPublished(graph, scope, options);
  const { world } = graph;
  const { catalog, notes } = await assuming(world, options.assume ?? {});
  const { plan: assumed } = await planAsPublished(
    new Graph(new World(catalog, world.tool, world.pace), graph.files),
    scope,
    options,
  );
  const diagnostics = [...notes, ...assumed.diagnostics];
  return { plan: { ...assumed, hypothetical: true, patch: '', stages: [], diagnostics }, texts: new Map() };
}

export function scenarioFor(
  graph: Graph,
  roots: readonly Root[],
  asked: Targets,
  options: Omit<PlanOptions, 'targets'> = {},
): Scenario {
  return {
    moving: roots,
    holding: [],
    targets: withCompanions(asked),
    strategy: options.strategy ?? 'minimal',
    allowDowngrades: options.allowDowngrades ?? false,
    keep: new Keep(options.keep),
    toolVersion: graph.world.tool.version,
  };
}

async function load(graph: Graph, scope: Scope): Promise<Loaded[]> {
  if (typeof scope !== 'string') return loadRoots(graph, await findRoots(graph, scope));
  return [{ path: scope, root: await Root.loadValid(graph, scope), errors: [] }];
}

async function planAsPublished(graph: Graph, scope: Scope, options: PlanOptions): Promise<Planned> {
  const [{ targets: asked, unreadable }, loaded] = await Promise.all([
    readTargets(graph.world, options.targets),
    load(graph, scope),
  ]);
  const roots = loaded.flatMap(({ root }) => root ?? []);
  const base = scenarioFor(graph, roots, asked, options);
  const aim = await Aim.at(graph.world, base.targets);
  const planner = new Planner(graph, roots);

  const attempt =
    unpublishedTargets(asked, aim).length > 0 ? noneMoves(base, { kind: 'blocked' }) : await partition(planner, base);
  const { split, draft } = await verifiedDraft(planner, base, attempt, unreadable);
  const { obstacles, ...block } = await describeBlock(planner, base, asked, aim, split);
  // A block can be certain while its details, such as the best within reach, are not.
  const gaps = obstacles.size > 0 ? planner.gaps : [];
  const outcomes = await Promise.all(loaded.map((each) => outcomeOf(each, split, draft, obstacles)));

  const single = typeof scope === 'string' ? outcomes[0] : undefined;
  const { moving } = split.scenario;
  const changes = changesBetween(moving.map((root) => [root, draft.after(root)]));
  const staged =
    single?.root && changes.length > 0 ? await stagesOf(single.root, base, asked, draft) : { stages: [], notes: [] };
  const { affected, notes: onOthers } = await affectedRoots(
    graph,
    draft,
    loaded.map(({ path }) => path),
  );
  const guides = moving.flatMap((root) =>
    [...asked.keys()].flatMap((address) =>
      providerGuides(address, versionInUse(root, address), draft.after(root).selected(address)),
    ),
  );
  const diagnostics: Diagnostic[] = [
    ...(single?.diagnostics ?? outcomes.flatMap(({ path, diagnostics }) => inRoot(path, diagnostics))),
    ...block.alternatives.map(({ message }) => ({ severity: 'info', code: 'only-obstacle', message }) as const),
    ...gaps,
    ...base.keep.unmatched(roots),
    ...unusedTargets(
      asked,
      roots.map((root) => draft.after(root)),
    ),
    ...noteOnArguments(graph.world, changes),
    ...editWarnings(graph.files, changes),
    ...onOthers,
    ...staged.notes,
    ...(split.solved && changes.length > 0 ? notesOnMoves(graph.world, split.solved, aim) : []),
  ];
  const result: Plan = {
    status: WORST_FIRST.find((status) => outcomes.some((outcome) => outcome.status === status)) ?? 'incomplete',
    targets: describeTargets(asked),
    changes,
    patch: patchBetween(graph.files, draft.graph.files, draft.texts.keys()),
    providers: single?.providers ?? [],
    guides: withoutRepeats(guides, ({ url }) => url),
    stages: staged.stages,
    blockedBy: single?.blockedBy ?? outcomes.flatMap(({ path, blockedBy }) => inRoot(path, blockedBy)),
    ...block,
    ...(!single && { roots: outcomes.map(({ path, status, providers }) => ({ path, status, providers })) }),
    affectedRoots: affected,
    hypothetical: false,
    complete: gaps.length === 0 && outcomes.every(({ status, root }) => status !== 'incomplete' && root?.complete),
    diagnostics: withoutRepeats(diagnostics, ({ root, module, message, file, line }) =>
      [root, module, message, file && line].join('\n'),
    ),
  };
  return { plan: result, texts: draft.texts };
}

function noneMoves(base: Scenario, standing: Standing, others?: Partition): Partition {
  const keeps = (root: Root) =>
    others?.standings.get(root)?.kind === 'moves' ? undefined : others?.standings.get(root);
  const standings = new Map(base.moving.map((root) => [root, keeps(root) ?? standing]));
  return { standings, scenario: { ...base, moving: [], holding: base.moving }, solved: undefined };
}

/** Writes the edits, and withdraws them all unless the edited files resolve as promised. */
async function verifiedDraft(
  planner: Planner,
  base: Scenario,
  split: Partition,
  unreadable: readonly Diagnostic[],
): Promise<{ split: Partition; draft: Draft }> {
  const unedited = Draft.unedited(planner.graph);
  const draft =
    split.solved && unreadable.length === 0 ? await Draft.of(planner, split.scenario, split.solved) : unedited;
  const gaps = unreadable.length > 0 || !split.solved ? unreadable : draft.shortfalls(split.scenario);
  return gaps.length === 0
    ? { split, draft }
    : { split: noneMoves(base, { kind: 'unknown', gaps }, split), draft: unedited };
}

async function outcomeOf(
  { path, root, errors }: Loaded,
  { standings, scenario }: Partition,
  draft: Draft,
  obstacles: Block['obstacles'],
) {
  const standing = root && standings.get(root);
  if (!root || !standing)
    return { path, root, status: 'incomplete' as PlanStatus, providers: [], blockedBy: [], diagnostics: [...errors] };
  const after = draft.after(root);
  const reasons = standing.kind === 'moves' ? await upgradeReasons(after, scenario.targets) : [];
  const general = diagnose(after).filter(({ code }) => reasons.length === 0 || code !== 'lock-outside-range');
  const statusIfMoving =
    after !== root && changesBetween([[root, after]]).length > 0
      ? 'edit'
      : reasons.length > 0
        ? 'refresh'
        : 'satisfied';
  const status: PlanStatus = (
    { moves: statusIfMoving, blocked: 'blocked', shared: 'blocked', unknown: 'incomplete' } as const
  )[standing.kind];
  const diagnostics = [...general, ...reasons, ...(standing.kind === 'unknown' ? standing.gaps : [])];
  return {
    path,
    root,
    status,
    providers: describeProviders(after),
    blockedBy: [...(obstacles.get(root) ?? [])],
    diagnostics,
  };
}
