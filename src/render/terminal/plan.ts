import { providerType, shortAddress } from '../../config/address.ts';
import type { Provider } from '../../contract/common.ts';
import type { Obstacle, Plan, Stage, Upstream } from '../../contract/plan.ts';
import { placeAfter } from '../blocker-tree.ts';
import { afterPlan } from '../next-steps.ts';
import { count, listed, moduleLabel, placeOf, planVerdict, targetedIn } from '../wording.ts';
import { editLines } from './edits.ts';
import { printable, Screen, type TerminalOptions } from './screen.ts';

const STATUS_PAINTS = {
  satisfied: 'green',
  refresh: 'green',
  edit: 'green',
  blocked: 'red',
  incomplete: 'yellow',
} as const;

export interface PlanTextOptions extends TerminalOptions {
  /** The files that `--write` has edited. */
  readonly written?: readonly string[] | undefined;
  readonly canWrite: boolean;
}

export function planText(reply: Plan, options: PlanTextOptions): string {
  const plan = printable(reply);
  const screen = new Screen(options);
  const versions = (providers: readonly Provider[]) =>
    targetedIn(plan, providers)
      .map(({ address, selected }) => `${providerType(address)} ${selected ?? 'none'}`)
      .join(', ');
  screen.verdict(planVerdict(plan));
  screen.section(
    'Roots',
    screen.table(
      (plan.roots ?? []).map(({ path, status, providers }) => [
        path,
        screen.paint(STATUS_PAINTS[status], status),
        versions(providers),
      ]),
    ),
  );
  screen.section('Edits', editLines(screen, plan.changes));
  screen.section(
    'Stages: one major at a time, each with its own init, plan and apply',
    screen.table(
      plan.stages.map((stage, index) => [`${index + 1}. ${versions(stage.providers)}`, stageSummary(stage)]),
    ),
  );
  screen.section(
    'Provider upgrade guides',
    plan.guides.map(({ url }) => url),
  );
  screen.section(
    'Other roots that use the edited files',
    screen.table(
      plan.affectedRoots.map(({ path, providers }) => [
        path,
        `would then select ${versions(providers) || 'as before'}`,
      ]),
    ),
  );
  screen.section('In the way', obstacleLines(screen, plan.blockedBy));
  screen.section(
    'Waiting for, innermost first',
    plan.upstream.flatMap((entry, index) => upstreamLines(screen, entry, index + 1)),
  );
  screen.diagnostics(
    plan.diagnostics.filter(({ code, severity }) => code !== 'affects-other-root' || severity !== 'info'),
  );
  if (options.written?.length) screen.paragraph([`Wrote ${count(options.written.length, 'file')}.`]);
  const isUnwritten = plan.patch !== '' && !options.written;
  const step = afterPlan(plan, options.tool, { isWritten: !isUnwritten });
  const how = options.canWrite
    ? 'Add --write to make the edits, or --format patch to print them.'
    : 'Add --format patch to print it.';
  screen.next(step && isUnwritten ? { text: `${step.text}\n  ${how}` } : step);
  return screen.toString();
}

function stageSummary({ changes }: Stage): string {
  const moves = changes
    .filter(({ kind }) => kind === 'module')
    .map(({ module, to }) => `${moduleLabel(module)} to ${to}`);
  return moves.join(', ') || (changes.length > 0 ? 'constraints only' : 'no edit');
}

/** A call in a shared module blocks several roots in the same way, and is shown once. */
function obstacleLines(screen: Screen, obstacles: readonly Obstacle[]): string[] {
  const roots = new Map<string, { obstacle: Obstacle; paths: Set<string> }>();
  for (const obstacle of obstacles) {
    const id = `${placeOf(obstacle)} ${obstacle.reason} ${obstacle.file ? '' : obstacle.message}`;
    const entry = roots.get(id) ?? { obstacle, paths: new Set() };
    if (obstacle.root) entry.paths.add(obstacle.root);
    roots.set(id, entry);
  }
  return [...roots.values()].flatMap(({ obstacle, paths }) => {
    const { cap } = obstacle;
    return [
      [obstacle.message, screen.paint('dim', placeOf(obstacle))].join('  ').trimEnd(),
      ...(cap && !cap.own
        ? [
            `└─ ${moduleLabel(cap.module)} requires ${providerType(cap.provider)} "${cap.constraint}"  ${screen.paint('dim', placeAfter(cap.chain, cap))}`,
          ]
        : []),
      ...(paths.size > 0 ? [`   blocks ${[...paths].join(', ')}`] : []),
    ];
  });
}

function upstreamLines(
  screen: Screen,
  { package: name, newest, edits, callers }: Upstream,
  position: number,
): string[] {
  const byChange = new Map<string, string[]>();
  for (const edit of edits) {
    const change = `${shortAddress(edit.subject)} "${edit.constraint}"`;
    byChange.set(change, [...(byChange.get(change) ?? []), placeOf(edit)]);
  }
  const follows = callers.map(({ package: caller, constraint, floats }) => {
    const has = constraint === null ? '' : ` ("${constraint}")`;
    if (caller === null) return `your call${has} ${floats ? 'will float to it' : 'will need an edit'}`;
    return `${caller}${has} ${floats ? 'will float to it' : 'must publish too'}`;
  });
  return [
    `${position}. ${screen.paint('bold', name)}${newest ? `, after ${newest}` : ''}`,
    ...[...byChange].map(([change, places]) => `     raise ${change} at ${screen.paint('dim', places.join(', '))}`),
    `     then ${listed(follows)}`,
  ];
}
