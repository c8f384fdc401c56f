import fc from 'fast-check';
import t from 'tap';
import { parseConstraint } from '../../src/versions/constraint.ts';
import { compareVersions, formatVersion, parseVersion } from '../../src/versions/version.ts';
import {
  ANY,
  allIn,
  contains,
  formatSet,
  intersect,
  isEmpty,
  lowest,
  NONE,
  newestIn,
  tolerates,
} from '../../src/versions/version-set.ts';
import { holds } from '../support/property.ts';

// Terms name numbers up to 2, and the universe goes beyond that, so that a set is empty only if it is empty there.
const NUMBERS = [0, 1, 2, 3];
const UNIVERSE = NUMBERS.flatMap((major) =>
  NUMBERS.flatMap((minor) => NUMBERS.map((patch) => `${major}.${minor}.${patch}`)),
)
  .flatMap((text) => [`${text}-rc1`, text])
  .map(parseVersion);
const number = fc.integer({ min: 0, max: 2 });
const version = fc.oneof(
  { weight: 4, arbitrary: fc.array(number, { minLength: 1, maxLength: 3 }).map((numbers) => numbers.join('.')) },
  { weight: 1, arbitrary: fc.tuple(number, number, number).map((numbers) => `${numbers.join('.')}-rc1`) },
);
const term = fc
  .tuple(fc.constantFrom('', '= ', '!= ', '!=', '> ', '>= ', '>=', '< ', '<= ', '~> '), version)
  .map((parts) => parts.join(''));
const text = fc.array(term, { minLength: 1, maxLength: 3 }).map((terms) => terms.join(', '));
const parse = (constraint) => parseConstraint(constraint, 'provider').set;
const set = text.map(parse);
const members = (each) => UNIVERSE.filter((candidate) => contains(each, candidate));
const same = (a, b) => members(a).join() === members(b).join();

t.test('allIn gives exactly the members', async (t) => {
  holds(t, [set], (each) => allIn(each, UNIVERSE).join() === members(each).join());
});

t.test('intersection is commutative, associative and idempotent, with a unit and a zero', async (t) => {
  holds(t, [set, set], (a, b) => formatSet(intersect(a, b)) === formatSet(intersect(b, a)));
  holds(t, [set, set, set], (a, b, c) => same(intersect(intersect(a, b), c), intersect(a, intersect(b, c))));
  holds(t, [text], (a) => formatSet(intersect(parse(a), parse(a))) === formatSet(parse(a)));
  holds(
    t,
    [set],
    (a) => same(intersect(a, ANY), a) && members(intersect(a, NONE)).every(({ version }) => version === '0.0.0-rc1'),
  );
});

t.test('an intersection rules out exactly what either side does, as a comma does', async (t) => {
  holds(t, [set, set], (a, b) =>
    UNIVERSE.every((each) => tolerates(intersect(a, b), each) === (tolerates(a, each) && tolerates(b, each))),
  );
  holds(t, [text, text], (a, b) => same(parse(`${a}, ${b}`), intersect(parse(a), parse(b))));
});

t.test('lowest, newestIn and isEmpty agree with the members', async (t) => {
  holds(t, [set], (a) => {
    const all = members(a);
    return (
      lowest(a)?.version === all[0]?.version &&
      newestIn(a, UNIVERSE) === all.at(-1) &&
      isEmpty(a) === (all.length === 0)
    );
  });
});

t.test('what is printed parses to the same set', async (t) => {
  holds(t, [set], (a) => same(parse(formatSet(a)), a));
  holds(t, [version.map(parseVersion)], (each) => compareVersions(parseVersion(formatVersion(each)), each) === 0);
});

t.test('a set is printed in its simplest form', async (t) => {
  t.equal(formatSet(parse('>= 3.5, != 2.0, ~> 6.19, != 6.26, < 8, != 6.26.0')), '>= 6.19.0, != 6.26.0, < 7.0.0');
  t.equal(formatSet(parse('>= 7, < 6')), '>= 7.0.0, < 6.0.0');
  t.equal(formatSet(ANY), '>= 0.0.0');
});
