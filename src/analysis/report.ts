import { companionOf } from '../config/address.ts';
import type { Provider } from '../contract/common.ts';
import type { Explanation } from '../contract/explain.ts';
import type { Plan, PlanOptions } from '../contract/plan.ts';
import type { Resolution } from '../contract/resolve.ts';
import type { Report } from '../render/html/report.ts';
import { explainVerdict, planVerdict, resolveVerdict } from '../render/wording.ts';
import { providerArgument } from '../resolver/arguments.ts';
import { Refusal } from '../resolver/errors.ts';
import { parseTarget } from '../resolver/plan/targets.ts';
import { parseConstraint } from '../versions/constraint.ts';
import { formatVersion, parseVersion } from '../versions/version.ts';
import { contains, intersect, isAbove, lowest, newestIn } from '../versions/version-set.ts';
import type { Engine, Request } from './engine.ts';

export type ReportRequest = Request & Partial<PlanOptions>;

/** A reply that the caller has already. It is not worked out again, and its verdict leads the report. */
export interface Known {
  readonly explanation?: Explanation;
  readonly plan?: Plan;
}

/** Runs the analyses behind one report. Without targets, it asks for the latest version of a provider that is behind. */
export async function gatherReport(engine: Engine, asked: ReportRequest, known: Known = {}): Promise<Report> {
  const tool = asked.tool ?? 'terraform';
  if (asked.targets && (known.plan?.roots || ('paths' in asked.input && asked.input.paths))) {
    const plan = known.plan ?? (await engine.plan({ ...asked, targets: asked.targets }));
    return { tool, headline: planVerdict(plan), explanations: [], plan };
  }
  // The first analysis refreshes the version lists for all that follow.
  const request = { ...asked, refresh: false };
  const resolution = await engine.resolve({
    ...(known.plan || known.explanation ? request : asked),
    includeVersions: true,
  });
  const targets = asked.targets ?? (known.explanation ? targetsOf(known.explanation) : defaultTargets(resolution));
  if (!targets) return { tool, headline: resolveVerdict(resolution), resolution, explanations: [] };

  const { plan, noPlan } = known.plan ? { plan: known.plan } : await tryPlan(engine, { ...request, targets });
  const explanations = known.explanation
    ? [known.explanation]
    : await explainTargets(engine, { ...request, targets }, resolution, plan);
  const [first] = explanations;
  const isAboutOneVersion = Object.keys(targets).length === 1 && Object.values(targets).every(namesOneVersion);
  const headline =
    plan && (known.plan || !isAboutOneVersion)
      ? planVerdict(plan)
      : first
        ? explainVerdict(explanations.find(({ allowed }) => !allowed) ?? first)
        : resolveVerdict(resolution);
  return { tool, headline, resolution, explanations, plan, noPlan };
}

function targetsOf({ provider, version }: Explanation): Record<string, string> {
  return { [provider]: version ?? 'latest' };
}

function defaultTargets({ providers }: Resolution): Record<string, string> | undefined {
  const behind = providers.filter(({ selected, latest }) => latest !== null && selected !== latest);
  const held = behind.find(({ selected }) => selected === null) ?? behind.find(({ address }) => companionOf(address));
  const provider = held ?? behind[0];
  return provider && { [provider.address]: 'latest' };
}

/** An input may give blockers and no plan, as a pasted tree does. A plan that runs out of time leaves them too. */
async function tryPlan(engine: Engine, request: Request & PlanOptions): Promise<Pick<Report, 'plan' | 'noPlan'>> {
  try {
    return { plan: await engine.plan(request) };
  } catch (error) {
    if (error instanceof Refusal) return { noPlan: error.message };
    throw error;
  }
}

function explainTargets(
  engine: Engine,
  request: Request & PlanOptions,
  { providers }: Resolution,
  plan: Plan | undefined,
): Promise<Explanation[]> {
  const questions = Object.entries(request.targets).flatMap(([name, target]) => {
    const provider = providerArgument(name, request.tool ?? 'terraform');
    const among = (all: readonly Provider[] = []) => all.find(({ address }) => address === provider);
    const version =
      target.trim() === 'latest' ? 'latest' : versionFor(target, among(providers), among(plan?.providers));
    return version === undefined ? [] : [{ provider, version }];
  });
  return Promise.all(questions.map((question) => engine.explain({ ...request, ...question, includeFixes: true })));
}

function namesOneVersion(target: string): boolean {
  return /^(latest|\d+\.\d+\.\d+\S*)$/.test(target.trim());
}

/** The one version to draw for a target: what the plan reaches, else what is allowed today, else the nearest. */
function versionFor(target: string, today: Provider | undefined, planned: Provider | undefined): string | undefined {
  const { set } = parseTarget(target);
  const reached = parseVersion(planned?.selected ?? '');
  if (reached && contains(set, reached)) return formatVersion(reached);
  const range = parseConstraint(today?.range ?? '>= 0.0.0', 'provider').set;
  const inTarget = (today?.versions ?? [])
    .flatMap((each) => parseVersion(each) ?? [])
    .filter((each) => contains(set, each));
  const version =
    newestIn(intersect(set, range), inTarget) ??
    inTarget.find((each) => isAbove(each, range)) ??
    inTarget.at(-1) ??
    lowest(set);
  return version && formatVersion(version);
}
