import { companionOf, shortAddress } from '../config/address.ts';
import { MODULE_MANIFEST } from '../config/file-names.ts';
import { TOOLS } from '../config/tool.ts';
import type { Diagnostic } from '../contract/common.ts';
import { formatVersion } from '../versions/version.ts';
import { ANY, contains, formatSet, intersect, isEmpty, newestIn, type VersionSet } from '../versions/version-set.ts';
import type { Lookup } from './catalog.ts';
import { pathIn } from './files.ts';
import { instancesFrom, type Need } from './tree/instances.ts';
import type { Root } from './tree/root.ts';
import { type PublishedProvider, unreadableProvider } from './world.ts';

/** Everything worth saying about a tree, whatever the question was. */
export function diagnose(root: Root): Diagnostic[] {
  const perProvider = [...root.published].flatMap(([address, lookup]) => [
    ...diagnoseSelection(root, address, lookup),
    ...diagnoseLock(root, address),
    ...diagnoseCompanion(root, address),
  ]);
  return [...root.troubles(), ...perProvider, ...diagnoseToolVersion(root), ...diagnoseManifest(root)];
}

export function wouldInitFail(diagnostics: readonly Diagnostic[]): boolean {
  return diagnostics.some(({ severity }) => severity === 'error');
}

export function nameModule(key: string): string {
  return key === '' ? 'the root module' : `module.${key}`;
}

export function placeOfNeed(need: Need | undefined): Pick<Diagnostic, 'module' | 'file' | 'line'> {
  return need
    ? { module: need.instance.key, file: need.node.pathOf(need.requirement.file), line: need.requirement.line }
    : {};
}

function diagnoseSelection(root: Root, address: string, lookup: Lookup<PublishedProvider>): Diagnostic[] {
  const name = shortAddress(address);
  const at = () => placeOfNeed(root.needs(address)[0]);
  if (lookup.status === 'missing') {
    return [
      {
        severity: 'error',
        code: 'provider-not-found',
        message: `The provider ${address} does not exist. Does this module lack a required_providers entry with its source?`,
        ...at(),
      },
    ];
  }
  const notes: Diagnostic[] =
    lookup.status === 'found'
      ? lookup.value.warnings.map((warning) => ({
          severity: 'warning',
          code: 'registry-warning',
          message: `${name}: ${warning}`,
        }))
      : [{ ...unreadableProvider(address, lookup.reason), ...at() }];
  const conflicts =
    lookup.status === 'found' ? !root.selected(address) : isEmpty(root.summary.providers.get(address) ?? ANY);
  return conflicts ? [describeConflict(root, address), ...notes] : notes;
}

/** Names the first requirement that leaves no version, and an earlier one that it cannot live with. */
function describeConflict(root: Root, address: string): Diagnostic {
  const versions = root.versions(address);
  const leavesNone = (set: VersionSet) => (versions.length > 0 ? !newestIn(set, versions) : isEmpty(set));
  const setOf = (need: Need | undefined) => need?.requirement.constraint?.set ?? ANY;
  const needs = root.needs(address).filter((need) => need.requirement.constraint);
  let range = ANY;
  const last = needs.find((need) => {
    range = intersect(range, setOf(need));
    return leavesNone(range);
  });
  const first = leavesNone(setOf(last))
    ? undefined
    : needs.find((need) => leavesNone(intersect(setOf(need), setOf(last))));
  const parties = [first, last].flatMap((need) => need ?? []);
  const demands = parties.map(
    (need) => `${nameModule(need.instance.key)} requires "${need.requirement.constraint?.text}"`,
  );
  const message = `No published version of ${shortAddress(address)} meets every constraint${demands.length > 0 ? `: ${demands.join(', and ')}` : ''}.`;
  return { severity: 'error', code: 'provider-conflict', message, ...placeOfNeed(parties[0]) };
}

function diagnoseLock(root: Root, address: string): Diagnostic[] {
  const locked = root.lock.providers.get(address);
  const range = root.summary.providers.get(address) ?? ANY;
  if (!locked || isEmpty(range)) return [];
  const isWithin = contains(range, locked.version);
  if (isWithin && !root.isWithdrawn(address, locked.version)) return [];
  const fault = isWithin ? 'which is not published' : `outside ${formatSet(range)}`;
  const { command } = TOOLS[root.graph.world.tool.name];
  const message = `The lock file has ${shortAddress(address)} ${formatVersion(locked.version)}, ${fault}. "${command} init" fails until you run it with -upgrade.`;
  return [{ severity: 'warning', code: 'lock-outside-range', message, file: root.lockPath, line: locked.line }];
}

function diagnoseCompanion(root: Root, address: string): Diagnostic[] {
  const companion = companionOf(address);
  const [main, beta] = companion ? [root.selected(address), root.selected(companion)] : [];
  if (!main || !beta || main.major === beta.major) return [];
  const message = `google ${formatVersion(main)} and google-beta ${formatVersion(beta)} are on different majors.`;
  return [{ severity: 'warning', code: 'companion-mismatch', message }];
}

/** Each `required_version` in the tree that `isUnmet`, once. */
export function toolRequirementsWhere(root: Root, isUnmet: (set: VersionSet) => boolean) {
  return instancesFrom(root.top, { eachNodeOnce: true }).flatMap(({ key, node }) =>
    (node?.module.toolRequirements ?? [])
      .filter(({ constraint }) => isUnmet(constraint.set))
      .map(({ constraint, file, line }) => ({
        text: constraint.text,
        isOwn: !node?.package,
        place: { module: key, file: node?.pathOf(file) ?? file, line },
      })),
  );
}

function diagnoseToolVersion(root: Root): Diagnostic[] {
  const { name, version } = root.graph.world.tool;
  const { title } = TOOLS[name];
  const range = root.summary.tool;
  if (version && !contains(range, version)) {
    return toolRequirementsWhere(root, (set) => !contains(set, version)).map(({ text, place }) => ({
      severity: 'error',
      code: 'tool-version',
      message: `${title} ${formatVersion(version)} does not meet required_version "${text}" of ${nameModule(place.module)}.`,
      ...place,
    }));
  }
  if (!isEmpty(range)) return [];
  const [cap] = toolRequirementsWhere(root, (set) => set.upper === range.upper);
  return [
    {
      severity: 'error',
      code: 'tool-version',
      message: `No version of ${title} meets every required_version: together they ask for ${formatSet(range)}.`,
      ...cap?.place,
    },
  ];
}

function diagnoseManifest(root: Root): Diagnostic[] {
  const file = pathIn(root.path, MODULE_MANIFEST);
  if (root.installed || root.graph.files.read(file) === undefined) return [];
  return [
    {
      severity: 'warning',
      code: 'invalid-manifest',
      message: 'The list of installed modules is damaged, and was ignored.',
      file,
    },
  ];
}
