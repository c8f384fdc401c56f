// How the time and memory of a warm request grow when its input grows tenfold.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { CASES } from './cases.ts';
import { withRegistry } from './setting.ts';

const MOST_GROWTH = 15;

function measure(name, ...sizes) {
  return withRegistry(CASES[name](...sizes).contents, async (env) => {
    const args = ['--import=tsx', '--expose-gc', 'bench/measure.ts', name, ...sizes.map(String)];
    return JSON.parse(
      (await promisify(execFile)(process.execPath, args, { env: { ...env, LOG_LEVEL: 'silent' } })).stdout,
    );
  });
}

export async function* growth() {
  for (const [name, size, unit] of [
    ['tree', 500, 'modules'],
    ['plan', 20, 'calls'],
    ['fleet', 100, 'workspaces'],
  ]) {
    const [small, large] = [await measure(name, size), await measure(name, 10 * size)];
    for (const [field, label] of [
      ['ms', 'ms'],
      ['allocatedMb', 'MB allocated'],
    ]) {
      const factor = large[field] / small[field];
      const figures = `${small[field].toFixed(1)} to ${large[field].toFixed(1)} ${label}, ${factor.toFixed(1)}-fold`;
      yield [factor <= MOST_GROWTH, `${name}, ${size} to ${10 * size} ${unit}: ${figures} (at most ${MOST_GROWTH})`];
    }
  }
  const { ms } = await measure('plan', 40, 100);
  yield [ms < 1000, `plan, 40 calls of 100 releases each: ${ms.toFixed(0)} ms (under 1000)`];
}
