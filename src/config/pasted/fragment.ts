import { AddressError } from '../address.ts';
import type { FileFacts } from '../facts.ts';
import { factsOf, MODULE_SCHEMA } from '../file-facts.ts';
import type { Attribute, Block, Body } from '../hcl/syntax.ts';
import { nameOfModule, parseModuleSource } from '../module-source.ts';
import { attributeOf, constantOf, SourceFile } from '../source-file.ts';
import type { PastedFile } from './code.ts';

/** The facts of a pasted file, which may be only the inside of a block. Lines count from the start of the paste. */
export function readPastedFacts({ path, text, firstLine }: PastedFile): FileFacts {
  const file = new SourceFile(path, text, MODULE_SCHEMA, firstLine);
  const { attributes, blocks } = file.document;
  const enclosed = enclose(attributes);
  const complete = [...blocks, ...(enclosed ? [enclosed] : [])].map((block) =>
    block.type === 'required_providers' ? blockOf('terraform', block.start, { blocks: [block] }) : block,
  );
  return factsOf(file, { attributes: enclosed ? [] : attributes, blocks: complete });
}

function blockOf(type: string, start: number, content: Partial<Body> & { labels?: string[] }): Block {
  return { type, labels: [], start, open: start, attributes: [], blocks: [], ...content };
}

/** The block that loose arguments were copied from. */
function enclose(attributes: Attribute[]): Block | undefined {
  const [first] = attributes;
  if (!first) return undefined;
  const source = attributeOf({ attributes }, 'source');
  if (!source) {
    const areRequirements = attributes.every(({ value }) => value.kind === 'object');
    return areRequirements ? blockOf('required_providers', first.start, { attributes }) : undefined;
  }
  const text = String(constantOf(source.value));
  const name = /^[\w-]+\/([a-z0-9-]+)$/.exec(text)?.[1];
  if (name === undefined || !attributeOf({ attributes }, 'version'))
    return blockOf('module', source.start, { attributes, labels: [callName(text)] });
  const entry: Attribute = { ...source, name, value: { kind: 'object', items: attributes } };
  return blockOf('required_providers', first.start, { attributes: [entry] });
}

function callName(source: string): string {
  try {
    return nameOfModule(parseModuleSource(source, 'terraform'));
  } catch (error) {
    if (error instanceof AddressError) return 'this';
    throw error;
  }
}
