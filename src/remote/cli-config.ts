import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { normaliseHost } from '../config/address.ts';
import { UnreadableError } from './errors.ts';
import type { Environment } from './network.ts';

/** What Terraform's CLI configuration and TF_TOKEN_ variables say of registries, by host. */
export interface CliConfig {
  tokens: Map<string, string>;
  /** From `host` blocks, which stand in for service discovery. */
  services: Map<string, unknown>;
}

/** @throws {UnreadableError} */
export async function readCliConfig(env: Environment): Promise<CliConfig> {
  const config: CliConfig = { tokens: new Map(), services: new Map() };
  for (const file of configFiles(env).filter(existsSync)) {
    const { readConfigText } = await import('./cli-config-text.ts');
    try {
      readConfigText(readFileSync(file, 'utf8'), config);
    } catch (error) {
      // A parser's message can quote the text, and so a token.
      const cause = (error as NodeJS.ErrnoException).code ?? 'its syntax is wrong';
      throw new UnreadableError(`cannot read the CLI configuration in ${file}: ${cause}`);
    }
  }
  for (const [name, token] of Object.entries(env)) {
    if (!name.startsWith('TF_TOKEN_') || !token) continue;
    const host = normaliseHost(name.slice('TF_TOKEN_'.length).replaceAll('__', '-').replaceAll('_', '.'));
    if (host) config.tokens.set(host, token);
  }
  return config;
}

/** A later file overrides an earlier one. */
function configFiles(env: Environment): string[] {
  const chosen = env.TF_CLI_CONFIG_FILE || env.TERRAFORM_CONFIG;
  if (chosen) return [chosen];
  const windows = process.platform === 'win32';
  const home = windows ? env.APPDATA : env.HOME;
  if (!home) return [];
  const mainFiles = windows ? ['tofu.rc', 'terraform.rc'] : ['.tofurc', '.terraformrc'];
  const directory = join(home, windows ? 'terraform.d' : '.terraform.d');
  const others = existsSync(directory) ? readdirSync(directory).filter((name) => /\.tfrc(\.json)?$/.test(name)) : [];
  return [...mainFiles.map((name) => join(home, name)), ...others.sort().map((name) => join(directory, name))];
}
