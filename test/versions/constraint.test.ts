import { readFileSync } from 'node:fs';
import t from 'tap';
import { ConstraintError, parseConstraint, tryParseConstraint } from '../../src/versions/constraint.ts';
import { parseVersion } from '../../src/versions/version.ts';
import { contains, formatSet, intersect } from '../../src/versions/version-set.ts';

for (const dialect of ['provider', 'module'] as const) {
  t.test(`${dialect} constraints admit what Terraform was seen to install`, async (t) => {
    const { versions, cases } = JSON.parse(readFileSync(`test/fixtures/${dialect}-constraints.json`, 'utf8'));
    for (const { constraint, allows, invalid } of cases) {
      const parsed = tryParseConstraint(constraint, dialect);
      const admitted = (version) => contains(parsed.set, parseVersion(version));
      t.same(
        parsed instanceof ConstraintError ? 'invalid' : versions.filter(admitted),
        invalid ? 'invalid' : allows,
        `"${constraint}"`,
      );
    }
  });
}

t.test('a prerelease pinned in one module passes the bounds of another', async (t) => {
  const [pin, series] = ['8.0.0-beta1', '~> 7.0'].map((text) => parseConstraint(text, 'provider').set);
  t.notOk(contains(series, parseVersion('8.0.0-beta1')));
  t.equal(formatSet(intersect(pin, series)), '8.0.0-beta1');
});

t.test('the dialects differ on prereleases', async (t) => {
  const admits = (dialect) => contains(parseConstraint('v8.0.0-beta1', dialect).set, parseVersion('8.0.0-beta1'));
  t.same([admits('module'), admits('opentofu-module')], [false, true]);
  t.throws(() => parseConstraint('>= 1.6.0-rc1', 'tool'), /may not name a prerelease/);
});

t.test('a fault says what to write instead', async (t) => {
  const hints = {
    '^7.0': /npm's syntax/,
    '7.x': /npm's syntax/,
    '>= 7 < 8': /commas/,
    '7 || 8': /no "\|\|"/,
    '7,': /no term/,
    ' ': /empty/,
  };
  for (const [text, hint] of Object.entries(hints)) t.throws(() => parseConstraint(text, 'provider'), hint, text);
});
