export type ToolName = 'terraform' | 'opentofu';

/** The program whose rules apply. Without a version, those of its newest release do. */
export interface Tool {
  readonly name: ToolName;
  readonly version?: string | undefined;
}

export const TOOLS = {
  terraform: { title: 'Terraform', command: 'terraform', registry: 'registry.terraform.io' },
  opentofu: { title: 'OpenTofu', command: 'tofu', registry: 'registry.opentofu.org' },
} as const satisfies Record<ToolName, { title: string; command: string; registry: string }>;
