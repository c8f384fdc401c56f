import type { Version } from '../versions/version.ts';

export type ToolName = 'terraform' | 'opentofu';

/** The program whose rules apply. */
export interface Tool {
  readonly name: ToolName;
  readonly version?: Version | undefined;
}

export const TOOLS = {
  terraform: { title: 'Terraform', command: 'terraform', registry: 'registry.terraform.io' },
  opentofu: { title: 'OpenTofu', command: 'tofu', registry: 'registry.opentofu.org' },
} as const satisfies Record<ToolName, { title: string; command: string; registry: string }>;

/** Where releases of the two tools differ. Without a version, Terraform 1.15 and OpenTofu 1.11 set the rules. */
export interface Rules {
  readonly tool: ToolName;
  /** Which variables may stand in a module's `source` and `version`. Locals may whenever any can. */
  readonly sourceVariables: 'none' | 'const' | 'all';
  readonly hasActionsAndConst: boolean;
  /** From 1.12, OpenTofu takes a `required_version` in a `.tf` file to be meant for Terraform. */
  readonly readsToolVersionInTf: boolean;
}

const RULES = {
  terraform: { tool: 'terraform', sourceVariables: 'const', hasActionsAndConst: true, readsToolVersionInTf: true },
  terraformBefore115: {
    tool: 'terraform',
    sourceVariables: 'none',
    hasActionsAndConst: true,
    readsToolVersionInTf: true,
  },
  opentofu: { tool: 'opentofu', sourceVariables: 'all', hasActionsAndConst: false, readsToolVersionInTf: true },
  opentofuFrom112: { tool: 'opentofu', sourceVariables: 'all', hasActionsAndConst: true, readsToolVersionInTf: false },
} as const satisfies Record<string, Rules>;

/** The same object for the same rules, so that it can key a cache. */
export function rulesOf({ name, version }: Tool): Rules {
  if (!version) return RULES[name];
  const isFrom = (minor: number) => version.major > 1 || (version.major === 1 && version.minor >= minor);
  if (name === 'terraform') return isFrom(15) ? RULES.terraform : RULES.terraformBefore115;
  return isFrom(12) ? RULES.opentofuFrom112 : RULES.opentofu;
}
