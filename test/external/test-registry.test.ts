import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import t from 'tap';
import { startRegistry } from '../support/registry.ts';

const capped = 'terraform {\n  required_providers {\n    google = { version = "< 7" }\n  }\n}\n';

for (const delivery of ['git', 'archive']) {
  t.test(`terraform installs from the test registry, by ${delivery}`, async (t) => {
    const registry = await startRegistry({
      delivery,
      modules: { 'acme/network/google': { '1.0.0': { 'main.tf': '' }, '1.1.0': { 'main.tf': capped } } },
      providers: { 'hashicorp/google': ['6.1.0', '7.0.0'] },
    });
    t.teardown(registry.close);
    const cwd = t.testdir({ 'main.tf': 'module "network" {\n  source = "acme/network/google"\n}\n' });
    const env = registry.terraformEnvironment();
    const { stdout } = await promisify(execFile)(process.env.TERRAFORM, ['init', '-no-color'], { cwd, env });
    t.match(stdout, 'Installed hashicorp/google v6.1.0');
  });
}
