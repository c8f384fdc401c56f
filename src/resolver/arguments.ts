import { AddressError, parseProviderAddress } from '../config/address.ts';
import type { ToolName } from '../config/tool.ts';
import { type Constraint, ConstraintError, type Dialect, parseConstraint } from '../versions/constraint.ts';
import { parseVersion, type Version } from '../versions/version.ts';
import { Refusal } from './errors.ts';

/** Runs a parser on part of a request, and makes its complaint the caller's. */
export function parseArgument<T>(parse: () => T): T {
  try {
    return parse();
  } catch (error) {
    if (error instanceof AddressError || error instanceof ConstraintError)
      throw new Refusal('bad-request', error.message);
    throw error;
  }
}

export function providerArgument(text: string, tool: ToolName): string {
  return parseArgument(() => parseProviderAddress(text.trim(), tool));
}

export function constraintArgument(text: string, dialect: Dialect): Constraint {
  return parseArgument(() => parseConstraint(text, dialect));
}

export function versionArgument(text: string): Version {
  const version = parseVersion(text.trim());
  if (!version) throw new Refusal('bad-request', `"${text.slice(0, 200)}" is not a version such as 8.0.0`);
  return version;
}
