import { normaliseHost } from '../config/address.ts';
import { parseHcl } from '../config/hcl/native.ts';
import type { Attribute, Body, Expression } from '../config/hcl/syntax.ts';
import type { CliConfig } from './cli-config.ts';
import { at, textAt } from './json.ts';

/** Adds one file's `credentials` and `host` blocks to `config`. As in Terraform, any file may be JSON. */
export function readConfigText(text: string, config: CliConfig): void {
  const settings: unknown = text.trimStart().startsWith('{') ? JSON.parse(text) : bodyAsJson(parseHcl(text));
  for (const [host, block] of blocksByHost(settings, 'credentials')) {
    if (textAt(block, 'token')) config.tokens.set(host, textAt(block, 'token'));
  }
  for (const [host, block] of blocksByHost(settings, 'host')) config.services.set(host, at(block, 'services') ?? {});
}

function blocksByHost(settings: unknown, type: string): [string, unknown][] {
  return Object.entries(at(settings, type) ?? {}).map(([name, block]) => [normaliseHost(name) ?? name, block]);
}

function bodyAsJson({ attributes, blocks }: Body): object {
  const json = new Map<string, unknown>(attributes.map(attributeAsEntry));
  for (const block of blocks) {
    const [label] = block.labels;
    const value = label === undefined ? bodyAsJson(block) : { [label]: bodyAsJson(block) };
    json.set(block.type, Object.assign({}, json.get(block.type), value));
  }
  return Object.fromEntries(json);
}

function attributeAsEntry({ name, value }: Attribute): [string, unknown] {
  return [name, expressionAsJson(value)];
}

function expressionAsJson(expression: Expression): unknown {
  if (expression.kind === 'object') return Object.fromEntries(expression.items.map(attributeAsEntry));
  return expression.kind === 'literal' ? expression.value : undefined;
}
