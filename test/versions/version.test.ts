import t from 'tap';
import { parseVersion } from '../../src/versions/version.ts';

t.test('missing segments are zero', async (t) => {
  t.equal(parseVersion('v7.1')?.version, '7.1.0');
  t.equal(parseVersion('7.x'), undefined);
});
