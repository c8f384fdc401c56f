// The planner against a second implementation that shares none of its code and tries every combination.
import fc from 'fast-check';
import t from 'tap';
import { call, requires } from '../support/hcl.ts';
import { memoryEngine } from '../support/memory.ts';

const MAJORS = [1, 2, 3, 4];
const NAMES = ['alpha', 'beta', 'gamma', 'tool'];
const VERSIONS = ['1.0.0', '1.1.0', '2.0.0', '2.1.0', '3.0.0'];
const major = (version) => Number(version[0]);

const range = fc
  .tuple(fc.constantFrom(1, 1, 2, 3), fc.constantFrom(0, 1, 2, 3, 3), fc.constantFrom(0, 0, 0, 2, 3))
  .map(([low, width, hole]) => ({ low, high: low + width, hole }));
const demands = fc.dictionary(fc.constantFrom(...NAMES), range, { maxKeys: 3 });
/** Narrow ranges on a second provider, so that calls which fit the target alone often do not fit together. */
const narrow = fc.constantFrom(1, 2, 3, 4).map((low) => ({ low, high: low + (low % 2), hole: 0 }));
const own = fc.tuple(demands, narrow).map(([some, beta]) => ({ ...some, beta }));
const moduleOf = fc.record({
  releases: fc.array(fc.record({ own, nested: fc.option(demands, { freq: 2 }) }), {
    minLength: 5,
    maxLength: 5,
  }),
  current: fc.nat(2),
  isFloating: fc.boolean(),
});
const scenario = fc.record({
  modules: fc.array(moduleOf, { minLength: 2, maxLength: 4 }),
  target: fc.constantFrom(2, 3),
  allowDowngrades: fc.boolean(),
});

const admits = ({ low, high, hole }, point) => low <= point && point <= high && point !== hole;

function textOf({ tool, ...providers }) {
  const write = ({ low, high, hole }) => `>= ${low}.0.0, <= ${high}.0.0${hole ? `, != ${hole}.0.0` : ''}`;
  return requires(
    Object.fromEntries(Object.entries(providers).map(([name, each]) => [name, write(each)])),
    tool && write({ ...tool, hole: 0 }),
  );
}

function bruteForce({ modules, target, allowDowngrades }) {
  let combinations = [[]];
  for (const { current } of modules) {
    const options = VERSIONS.map((_, index) => index).filter((index) => allowDowngrades || index >= current);
    combinations = combinations.flatMap((picks) => options.map((index) => [...picks, index]));
  }
  const works = (picks) => {
    const all = picks.flatMap((index, at) => [
      modules[at].releases[index].own,
      modules[at].releases[index].nested ?? {},
    ]);
    const suits = (name, point) =>
      all.every((each) => !each[name] || admits(name === 'tool' ? { ...each.tool, hole: 0 } : each[name], point));
    return NAMES.every((name) => (name === 'alpha' ? [target] : MAJORS).some((point) => suits(name, point)));
  };
  const costs = combinations.filter(works).map((picks) => ({
    edits: picks.filter((index, at) => index !== modules[at].current).length,
    majors: picks.reduce(
      (sum, index, at) => sum + Math.abs(major(VERSIONS[index]) - major(VERSIONS[modules[at].current])),
      0,
    ),
  }));
  return costs.sort((a, b) => a.edits - b.edits || a.majors - b.majors)[0];
}

function plan({ modules, target, allowDowngrades }) {
  const filesOf = ({ own, nested }) => ({
    'main.tf': textOf(own) + (nested ? call('inner', './inner') : ''),
    'inner/main.tf': textOf(nested ?? {}),
  });
  const engine = memoryEngine({
    providers: Object.fromEntries(NAMES.map((name) => [`hashicorp/${name}`, MAJORS.map((each) => `${each}.0.0`)])),
    modules: Object.fromEntries(
      modules.map(({ releases }, at) => [
        `acme/m${at}/alpha`,
        Object.fromEntries(releases.map((each, index) => [VERSIONS[index], filesOf(each)])),
      ]),
    ),
  });
  const pin = ({ current, isFloating }) =>
    isFloating ? `~> ${current === 1 ? '1.0' : VERSIONS[current]}` : VERSIONS[current];
  const main = modules.map((each, at) => call(`m${at}`, `acme/m${at}/alpha`, pin(each))).join('');
  return engine.plan({
    input: { files: { 'main.tf': `provider "alpha" {}\n${main}` } },
    targets: { alpha: String(target) },
    allowDowngrades,
  });
}

t.test('the plan is as small as the best of all combinations', async (t) => {
  const seen = { blocked: 0, conflicts: 0, severalEdits: 0 };
  await fc.assert(
    fc.asyncProperty(scenario, async (each) => {
      const [expected, actual] = [bruteForce(each), await plan(each)];
      const moved = actual.changes.filter(({ kind }) => kind === 'module');
      seen.blocked += Number(!expected);
      seen.conflicts += Number(actual.blockedBy.some(({ reason }) => reason === 'conflict'));
      seen.severalEdits += Number(moved.length > 1);
      if (!expected) return actual.status === 'blocked' && actual.blockedBy.length > 0;
      const majors = moved.reduce((sum, { from, to }) => sum + Math.abs(major(to) - major(from)), 0);
      return (
        ['edit', 'satisfied'].includes(actual.status) && moved.length === expected.edits && majors === expected.majors
      );
    }),
    { seed: 7, numRuns: Number(process.env.RUNS ?? 400) },
  );
  for (const [kind, times] of Object.entries(seen)) t.ok(times >= 10, `the cases include ${kind}: ${times}`);
});
