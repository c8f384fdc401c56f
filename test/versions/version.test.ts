import t from 'tap';
import { compareVersions, formatVersion, parseVersion } from '../../src/versions/version.ts';

t.test('missing segments are zero', async (t) => {
  t.equal(parseVersion('v7.1')?.version, '7.1.0');
  t.equal(parseVersion('7.x'), undefined);
});

t.test('versions sort by number, with a prerelease below its release', async (t) => {
  const sorted = ['7.2.0', '7.10.0', '8.0.0-beta.2', '8.0.0-beta.10', '8.0.0-rc1', '8.0.0', '8.0.0+build5'];
  t.same(sorted.toReversed().map(parseVersion).sort(compareVersions).map(formatVersion), sorted);
});
