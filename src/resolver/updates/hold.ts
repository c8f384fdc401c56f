import { compareVersions, release } from '../../versions/version.ts';
import type { Root } from '../tree/root.ts';
import { type Dependency, type Move, moveTo, type Named, tagSeries } from './dependency.ts';
import type { Judge } from './judge.ts';

/** What Renovate may propose for one dependency, with everything else as it is today. */
export interface Held {
  readonly dependency: Dependency;
  /** The newer releases that pass `init`, oldest first. */
  readonly allowed: readonly Named[];
  /** For a provider: every later release below this major passes, those still to come included. */
  readonly openBelow?: number | undefined;
  /** The first release after the allowed ones that does not pass, and why. */
  readonly stop?: { readonly release: Named; readonly reason: string } | undefined;
}

/** Stands for the releases that a major series has yet to get. */
const FAR = 1e9;

export async function hold(judge: Judge, dependencies: readonly Dependency[]): Promise<Held[]> {
  const packages = new Map<string, Dependency[]>();
  for (const dependency of dependencies) {
    const name = [dependency.name.toLowerCase(), tagSeries(dependency)].join('\n');
    packages.set(name, [...(packages.get(name) ?? []), dependency]);
  }
  return (await Promise.all([...packages.values()].map((each) => holdNamesakes(judge, each)))).flat();
}

/** Renovate names a branch after the dependency, so namesakes in several files move in one branch. */
async function holdNamesakes(judge: Judge, namesakes: readonly Dependency[]): Promise<Held[]> {
  const byRelease = new Map<string, Move[]>();
  for (const dependency of namesakes) {
    for (const move of dependency.releases.flatMap((each) => moveTo(dependency, each) ?? []))
      byRelease.set(move.release.version.version, [...(byRelease.get(move.release.version.version) ?? []), move]);
  }
  const outcomes = new Map(
    namesakes.map((dependency) => [dependency, [] as { move: Move; linked: Move[]; passes: boolean }[]]),
  );
  const linkedSets = [...byRelease.values()].flatMap(linkedByRoots);
  const objections = await Promise.all(linkedSets.map((linked) => objectionTo(judge, linked)));
  for (const [index, linked] of linkedSets.entries())
    for (const move of linked) outcomes.get(move.dependency)?.push({ move, linked, passes: !objections[index] });

  const held: Held[] = [];
  for (const [dependency, unsorted] of outcomes) {
    const list = unsorted.sort((a, b) => compareVersions(a.move.release.version, b.move.release.version));
    const allowed = list.filter(({ passes }) => passes).map(({ move }) => move.release);
    const end = list.findLastIndex(({ passes }) => passes) + 1;
    const next = list[end];
    const { major } = (allowed.at(-1) ?? dependency.current).version;
    const hasWholeSeries = allowed.length === end && next?.move.release.version.major !== major;
    const isOpen = hasWholeSeries && (await passesInFuture(judge, dependency, namesakes, major));
    // Read first, so that the reason comes from the source whether or not something else has needed it.
    if (next) await judge.read(next.linked);
    const reason = next && (await objectionTo(judge, next.linked));
    held.push({
      dependency,
      allowed,
      openBelow: isOpen ? major + 1 : undefined,
      stop: next && reason ? { release: next.move.release, reason } : undefined,
    });
  }
  return held;
}

/**
 * Splits moves to one release into sets that share no root, so that one root's pin does not hold the others back.
 * Sets only merge as the release gets newer, so all in a set end up with the same newest allowed release.
 */
function linkedByRoots(moves: readonly Move[]): Move[][] {
  const setOf = new Map<Root, Move[]>();
  for (const move of moves) {
    const joined = new Set([...move.dependency.roots].map((root) => setOf.get(root) ?? []));
    const merged = [...[...joined].flat(), move];
    for (const { dependency } of merged) for (const root of dependency.roots) setOf.set(root, merged);
  }
  return [...new Set(setOf.values())];
}

/** Lock-only updates get a branch of their own, and a minor update may go ahead without its major namesakes. */
async function objectionTo(judge: Judge, linked: readonly Move[]): Promise<string | undefined> {
  for (const isLockOnly of [false, true]) {
    const branch = linked.filter((move) => move.isLockOnly === isLockOnly);
    const minors = branch.filter(
      ({ dependency, release: { version } }) => dependency.current.version.major === version.major,
    );
    const objection =
      (await judge.verdict(branch)) ?? (minors.length < branch.length ? await judge.verdict(minors) : undefined);
    if (objection) return objection;
  }
  return undefined;
}

/** A provider's release can be judged by its number alone, so a committed preset need not go stale with each one. */
async function passesInFuture(
  judge: Judge,
  dependency: Dependency,
  namesakes: readonly Dependency[],
  major: number,
): Promise<boolean> {
  if (dependency.kind !== 'provider') return false;
  const holes = [...dependency.roots].flatMap(({ summary }) => summary.providers.get(dependency.address)?.holes ?? []);
  if (holes.some((hole) => compareVersions(hole, dependency.current.version) > 0)) return false;
  const version = release(major, FAR, FAR);
  const moves = namesakes.flatMap((each) => moveTo(each, { name: version.version, version }) ?? []);
  const linked = linkedByRoots(moves).find((set) => set.some((move) => move.dependency === dependency));
  return linked !== undefined && !(await objectionTo(judge, linked));
}
