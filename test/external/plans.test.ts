// The real programs judge the plans.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { call, release, requires } from '../support/hcl.ts';
import { PROVIDERS, selected } from '../support/memory.ts';
import { MONOREPO, MONOREPO_MODULES } from '../support/monorepo.ts';
import { environmentFor, registryFor, serviceFor } from '../support/product.ts';
import { scratch } from '../support/scratch.ts';
import { applyPatch, init, program } from '../support/terraform.ts';

const input = (name, body = '') => `variable "${name}" {${body}}\n`;
const registry = await registryFor(t, {
  providers: PROVIDERS,
  modules: {
    ...MONOREPO_MODULES,
    'acme/steps/google': {
      '1.0.0': release('< 5'),
      '2.0.0': release('< 6'),
      '3.0.0': release('>= 6, < 7'),
      '4.0.0': release('>= 7, < 9'),
    },
    'acme/cache/google': {
      '1.0.0': release(
        '< 7',
        input('project') + input('region', ' default = null ') + input('tier', ' default = null '),
      ),
      '2.0.0': release('< 8', input('project_id') + input('region') + input('tier', ' default = null ')),
    },
  },
});
const service = await serviceFor(t, environmentFor(t, registry));
const env = registry.terraformEnvironment();
const plan = (request, more = {}) => service.post('/v1/plan', { input: request, targets: { google: '7' }, ...more });

t.test('init accepts each stage, and the stages add up to the patch', async (t) => {
  const files = {
    'mes réseaux/main.tf': `provider "google-beta" {}\r\n${call('steps', 'acme/steps/google', '~> 1.0').replaceAll('\n', '\r\n')}`,
    'mes réseaux/versions.tf': requires({ google: '~> 4.0' }),
  };
  const reply = await plan({ files, path: 'mes réseaux' });
  const directory = scratch(t, files);
  const reached = [];
  for (const stage of reply.stages) {
    await applyPatch(directory, stage.patch);
    const { ok, providers, output } = await init(join(directory, 'mes réseaux'), env);
    t.ok(ok, ok ? 'init works' : output);
    t.same([providers['hashicorp/google'], providers['hashicorp/google-beta']], Object.values(selected(stage)));
    reached.push(providers['hashicorp/google-beta']);
  }
  t.same(reached, ['5.45.0', '6.50.0', '7.46.1']);
  const direct = scratch(t, files);
  await applyPatch(direct, reply.patch);
  for (const path of Object.keys(files))
    t.equal(readFileSync(join(directory, path), 'utf8'), readFileSync(join(direct, path), 'utf8'));
});

for (const [tool, variable] of [
  ['terraform', 'TERRAFORM'],
  ['opentofu', 'TOFU'],
]) {
  t.test(`${tool} accepts every root of a monorepo after the one patch`, async (t) => {
    const reply = await plan({ files: MONOREPO, paths: ['**'] }, { tool });
    const directory = scratch(t, MONOREPO);
    await applyPatch(directory, reply.patch);
    const results = await Promise.all(
      reply.roots.map(({ path }) => init(join(directory, path), env, { binary: program(variable) })),
    );
    t.same(
      results.map(({ ok, providers }) => ok && providers['hashicorp/google']),
      ['7.46.1', '5.45.0', '7.46.1'],
    );
    t.same(
      reply.roots.map((root) => selected(root).google),
      ['7.46.1', '5.45.0', '7.46.1'],
    );
  });
}

t.test('Terraform 1.15 rejects exactly the inputs that the risks name', async (t) => {
  const files = { 'main.tf': call('cache', 'acme/cache/google', '1.0.0', { project: '"p"', tier: '"basic"' }) };
  const [reply, directory, binary] = [await plan({ files }), scratch(t, files), program('TERRAFORM_1_15')];
  t.ok((await init(directory, env, { binary })).ok);
  await applyPatch(directory, reply.patch);
  const output = (await init(directory, env, { binary })).output.replace(/\s+/g, ' ');
  const named = (pattern) => [...output.matchAll(pattern)].map(([, name]) => name).sort();
  const risky = (wanted) => reply.changes[0].risks.filter(({ kind }) => kind === wanted).map(({ name }) => name);
  t.same([risky('input-removed'), risky('input-required')], [['project'], ['project_id', 'region']]);
  t.same(
    [named(/argument named "(\w+)" is not expected/g), named(/argument "(\w+)" is required/g)],
    [risky('input-removed'), risky('input-required')],
  );
});

t.test('"refresh" is given exactly when a plain init stays behind', async (t) => {
  const main = (version) => ({ 'main.tf': call('net', 'acme/net/google', version) });
  const directory = scratch(t, main('1.0.0'));
  await init(directory, env);
  writeFileSync(join(directory, 'main.tf'), main('>= 1.0.0')['main.tf']);
  const state = (...paths) => ({
    files: Object.fromEntries(['main.tf', ...paths].map((path) => [path, readFileSync(join(directory, path), 'utf8')])),
  });
  const [lock, manifest] = ['.terraform.lock.hcl', '.terraform/modules/modules.json'];
  for (const path of [lock, manifest]) t.equal((await plan(state(path))).status, 'refresh', path);
  t.equal((await init(directory, env, { upgrade: false })).providers['hashicorp/google'], '6.50.0');
  t.equal((await init(directory, env)).providers['hashicorp/google'], '7.46.1');
  t.equal((await plan(state(lock, manifest))).status, 'satisfied');
});
