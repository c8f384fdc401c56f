import { TOOLS, type ToolName } from '../tool.ts';
import { type Code, findCode, type PastedFile } from './code.ts';
import { type Line, repaired, respaced, withoutTerminalCodes } from './damage.ts';
import { findInitErrors, type InitError } from './init-errors.ts';
import { findProviderTree, type ProviderTree } from './provider-tree.ts';

/** All that a pasted text holds. Every line number counts from the start of that text. */
export interface Paste {
  readonly files: readonly PastedFile[];
  /** Empty if there is no lock file. */
  readonly lock: string;
  readonly tree: ProviderTree | undefined;
  readonly errors: readonly InitError[];
  /** The first line that looks as if it held a constraint or a call, but could not be read. */
  readonly unreadLine: number | undefined;
  /** The tool that the text came from, if it shows. */
  readonly tool: ToolName | undefined;
}

const LOOKS_LIKE_CODE = /\b(?:source|version)"? {0,40}[=:] {0,40}"|\bmodule "[\w-]+" \{/;
/** Damage that leaves the syntax whole. */
const DAMAGED_CONSTRAINT = /\b(?:version|constraints)\s{0,40}=\s{0,40}"[^"\n]{0,200}(?:&[gl]t;|[\u00a0\u200b])/;
const RECORDED_CONSTRAINTS = /(?<=\bconstraints {1,40}= ")[^"\n]+/g;

export function readPaste(pasted: string): Paste {
  const { files, lock, rest: output } = soundCode(withoutTerminalCodes(pasted));
  const lines = output.map(({ number, text }) => ({ number, text: repaired(text) }));
  const { tree, rest } = findProviderTree(lines);
  const errors = findInitErrors(rest);
  const isBranch = ({ text }: Line) => text.includes('provider[');
  const treeTool = toolOfAddresses(lines.flatMap((line) => (isBranch(line) ? line.text : [])).join());
  const namesTofu =
    files.some(({ path }) => /\.tofu(\.json)?$/.test(path)) || rest.some(({ text }) => /[$%>] tofu /.test(text));
  return {
    files,
    lock: lock.replace(RECORDED_CONSTRAINTS, respaced),
    tree,
    errors,
    unreadLine: rest.find((line) => isBranch(line) || LOOKS_LIKE_CODE.test(line.text))?.number,
    tool: treeTool ?? errors.find(({ tool }) => tool)?.tool ?? (namesTofu ? 'opentofu' : toolOfAddresses(lock)),
  };
}

/** Repairs only code that needs it: a sound file may hold smart quotes in a string, and its patch has to match them. */
function soundCode(text: string): Code {
  const code = findCode(text);
  const isDamaged =
    code.isBroken ||
    DAMAGED_CONSTRAINT.test(text) ||
    code.rest.some((line) => LOOKS_LIKE_CODE.test(repaired(line.text)));
  return isDamaged ? findCode(repaired(text)) : code;
}

/** Each tool writes its own registry for a provider whose source names none. */
export function toolOfAddresses(text: string): ToolName | undefined {
  return (['opentofu', 'terraform'] as const).find((tool) => text.includes(`${TOOLS[tool].registry}/`));
}
