// Terraform text for fixtures.

/** `requires({ google: '< 7' })`: a `terraform` block that constrains HashiCorp's providers. */
export function requires(providers, requiredVersion?) {
  const entries = Object.entries(providers).map(
    ([name, version]) => `    ${name} = {\n      source  = "hashicorp/${name}"\n      version = "${version}"\n    }\n`,
  );
  const tool = requiredVersion ? `  required_version = "${requiredVersion}"\n` : '';
  return `terraform {\n${tool}  required_providers {\n${entries.join('')}  }\n}\n`;
}

/** A `module` block. The values of `inputs` are HCL expressions. */
export function call(name, source, version?, inputs = {}) {
  const lines = [
    `source  = "${source}"`,
    ...(version ? [`version = "${version}"`] : []),
    ...Object.entries(inputs).map((input) => input.join(' = ')),
  ];
  return `module "${name}" {\n${lines.map((line) => `  ${line}\n`).join('')}}\n`;
}

/** A release that only constrains google, with any further text in its `main.tf`. */
export function release(google, main = '') {
  return { 'versions.tf': requires({ google }), 'main.tf': main };
}
