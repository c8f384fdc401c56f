import { shortAddress } from '../../config/address.ts';
import { compileModule } from '../../config/compile-module.ts';
import { ConstantIds, Constants, type Inputs, NO_INPUTS } from '../../config/constants.ts';
import type { DirectoryFacts } from '../../config/facts.ts';
import { isModuleFile } from '../../config/file-names.ts';
import type { Module } from '../../config/module.ts';
import { TOOLS } from '../../config/tool.ts';
import type { Diagnostic } from '../../contract/common.ts';
import { ANY, contains } from '../../versions/version-set.ts';
import type { Lookup, Package, PackageReference } from '../catalog.ts';
import { pastLimit } from '../errors.ts';
import { type Files, gapAt, normalisePath, pathIn } from '../files.ts';
import { LIMITS } from '../limits.ts';
import type { Release, World } from '../world.ts';
import { type Edge, type ModuleNode, versionOf } from './node.ts';
import { OwnModules } from './own-modules.ts';
import { readCall } from './read-call.ts';
import { listedConstraints, Summaries, tooDeep } from './summary.ts';

type Failure = Exclude<Lookup<never>, { status: 'found' }>;

/** Follows calls as `init -upgrade` does, all siblings at once. One graph serves every root and candidate of an analysis. */
export class Graph {
  readonly summaries: Summaries;
  readonly ownModules: OwnModules;
  /** What the input itself is known to leave out. */
  gaps: readonly Diagnostic[] = [];
  readonly #ownDirectories = new Map<string, Promise<DirectoryFacts | undefined>>();
  readonly #nodes = new Map<string, ModuleNode>();
  readonly #edges = new Map<ModuleNode, readonly Promise<Edge>[]>();
  readonly #inputIds = new ConstantIds();

  constructor(
    readonly world: World,
    readonly files: Files,
    ownModules?: OwnModules,
  ) {
    this.summaries = new Summaries(world.tool.name);
    this.ownModules = ownModules ?? new OwnModules(world);
  }

  /** The same world with other files, such as the patched ones. */
  withFiles(files: Files): Graph {
    return new Graph(this.world, files, this.ownModules);
  }

  ownFacts(directory: string): Promise<DirectoryFacts | undefined> {
    const facts = this.#ownDirectories.get(directory) ?? this.ownModules.facts(this.files, directory);
    this.#ownDirectories.set(directory, facts);
    return facts;
  }

  /** Loads the whole tree of a root. Nothing if the directory holds no configuration. */
  async loadRoot(directory: string): Promise<ModuleNode | undefined> {
    const facts = await this.ownFacts(directory);
    if (!facts || Object.keys(facts).length === 0) return undefined;
    const { module, inputs } = this.ownModules.asRoot(this.files, directory, compileModule(facts, this.world.rules));
    const root = this.#createNode(undefined, directory, module, inputs);
    await this.#load(root, new Set(), 0);
    this.summaries.ofNode(root);
    return root;
  }

  /** A directory's first call, not yet followed, for a caller that wants it only at other releases. */
  async firstCall(directory: string): Promise<{ caller: ModuleNode; edge: Edge }> {
    const module = compileModule((await this.ownFacts(directory)) ?? {}, this.world.rules);
    const caller = this.#createNode(undefined, directory, module, NO_INPUTS);
    const [call] = module.calls;
    if (!call) throw new Error(`${directory} calls no module`);
    return { caller, edge: readCall(call, caller.constants, this.world.tool.name) };
  }

  /** Loads the tree that a call would have with another registry release, or another git ref. */
  async loadMoved(
    caller: ModuleNode,
    { call, sourceText, source, constraint }: Edge,
    to: Release | string,
  ): Promise<Edge> {
    const moved: Edge =
      typeof to === 'string'
        ? { call, sourceText, source: source?.kind === 'git' ? { ...source, ref: to } : source }
        : { call, sourceText, source, constraint, release: to };
    const edge = await this.#follow(caller, moved);
    // `init` accepts a directory that a release has emptied, and `apply` would then destroy all that the module made.
    if (edge.target?.module.files.length === 0) {
      return failed({ ...edge, target: undefined }, { status: 'missing', reason: 'this release has no module there' });
    }
    if (edge.target) await this.#load(edge.target, new Set(), 1);
    this.summaries.ofEdge(edge);
    return edge;
  }

  /** Waits for calls, never for whole subtrees of others, so that a cycle cannot make it wait for itself. */
  async #load(node: ModuleNode, seen: Set<ModuleNode>, depth: number): Promise<void> {
    if (node.module.calls.length === 0 || seen.has(node) || this.summaries.has(node)) return;
    if (depth > LIMITS.depth) throw tooDeep();
    seen.add(node);
    const { tool } = this.world;
    const edges =
      this.#edges.get(node) ??
      node.module.calls.map((call) => this.#follow(node, readCall(call, node.constants, tool.name)));
    this.#edges.set(node, edges);
    node.edges = await Promise.all(
      edges.map(async (pending) => {
        const edge = await pending;
        if (edge.target) await this.#load(edge.target, seen, depth + 1);
        return edge;
      }),
    );
  }

  async #follow(caller: ModuleNode, edge: Edge): Promise<Edge> {
    const pause = this.world.pace.pause();
    if (pause) await pause;
    const { source } = edge;
    switch (source?.kind) {
      case undefined:
        return edge;
      case 'local':
        return this.#followLocal(caller, edge, source.path);
      case 'registry':
        return this.#followRegistry(caller, edge, source.address, source.subdir);
      case 'git':
        return this.#open(caller, edge, { kind: 'git', url: source.url, ref: source.ref }, source.subdir);
      case 'http':
        return this.#open(caller, edge, { kind: 'http', url: source.url }, source.subdir);
      case 'unsupported': {
        const message = `Could not read module "${edge.call.name}": ${source.scheme} sources are not supported (${edge.sourceText}).`;
        return { ...edge, trouble: { kind: 'unreadable', code: 'unsupported-source', message } };
      }
    }
  }

  async #followLocal(caller: ModuleNode, edge: Edge, path: string): Promise<Edge> {
    const directory = normalisePath(`${caller.directory}/${path}`);
    if (this.files.excerpt && !caller.package && !(directory && this.files.list(directory)?.files.some(isModuleFile))) {
      const message = `The files of module "${edge.call.name}" (${edge.sourceText}) were not pasted. Paste the output of "${TOOLS[this.world.tool.name].command} providers" too, or run tfresolve in the configuration's directory.`;
      return { ...edge, trouble: { kind: 'unreadable', code: 'not-pasted', message } };
    }
    if (directory === undefined) {
      const reason = caller.package
        ? 'it leads out of its package'
        : 'it lies above the input: send the files from a higher directory, and name the root with "path"';
      return failed(edge, { status: 'missing', reason });
    }
    if (caller.package) return this.#enter(caller, edge, caller.package, directory);
    const gap = gapAt(this.files, directory);
    if (gap) return failed(edge, { status: 'unreadable', reason: gap });
    const real = this.files.realPath(directory);
    const facts = await this.ownFacts(real);
    if (!facts) return failed(edge, { status: 'missing', reason: `there is no directory ${directory}` });
    return { ...edge, target: this.#nodeFor(caller, edge, undefined, real, facts) };
  }

  async #followRegistry(caller: ModuleNode, edge: Edge, address: string, subdir: string): Promise<Edge> {
    const releases = await this.world.releases(address);
    if (releases.status !== 'found') return failed(edge, releases);
    const release =
      edge.release ?? releases.value.findLast(({ parsed }) => contains(edge.constraint?.set ?? ANY, parsed));
    // The metadata names the providers a round trip or two before the source does.
    for (const provider of listedConstraints(release, subdir, this.world.tool.name).keys())
      void this.world.provider(provider);
    if (release)
      return this.#open(caller, { ...edge, release }, { kind: 'registry', address, version: release.version }, subdir);
    const wanted = edge.constraint ? `matches "${edge.constraint.text}"` : 'is final';
    return failed(edge, {
      status: 'missing',
      reason: `no release of ${shortAddress(address)} ${wanted}; the newest is ${releases.value.at(-1)?.version}`,
    });
  }

  async #open(caller: ModuleNode, edge: Edge, reference: PackageReference, subdir: string): Promise<Edge> {
    const opened = this.world.noteAge(edge.sourceText, await this.world.catalog.openPackage(reference, subdir));
    return opened.status === 'found'
      ? this.#enter(caller, edge, opened.value, opened.value.directory)
      : failed(edge, opened);
  }

  async #enter(caller: ModuleNode, edge: Edge, opened: Package, directory: string): Promise<Edge> {
    const facts = await this.world.catalog.readDirectory(opened, directory);
    return facts.status === 'found'
      ? { ...edge, target: this.#nodeFor(caller, edge, opened, directory, facts.value) }
      : failed(edge, facts);
  }

  #nodeFor(
    caller: ModuleNode,
    { call }: Edge,
    opened: Package | undefined,
    directory: string,
    facts: DirectoryFacts,
  ): ModuleNode {
    const module = compileModule(facts, this.world.rules);
    const inputs = caller.constants.inputsFor(call, module);
    const id = `${opened?.id ?? ''}\n${directory}\n${inputs === NO_INPUTS ? '' : this.#inputIds.of(inputs)}`;
    const node = this.#nodes.get(id) ?? this.#createNode(opened, directory, module, inputs);
    this.#nodes.set(id, node);
    if (this.#nodes.size > LIMITS.directories)
      throw pastLimit(`The analysis reaches more than ${LIMITS.directories} modules, which is the limit.`);
    return node;
  }

  #createNode(opened: Package | undefined, directory: string, module: Module, inputs: Inputs): ModuleNode {
    // Start on the providers' versions now, while the rest of the tree is still being fetched.
    for (const { provider } of module.requirements) void this.world.provider(provider);
    const { files } = this;
    return {
      package: opened,
      revision: opened ?? files.revision,
      directory,
      module,
      constants: new Constants(module, inputs, this.world.rules),
      pathOf: (file) => (opened ? pathIn(directory, file) : files.realPath(pathIn(directory, file))),
      edges: [],
    };
  }
}

function failed(edge: Edge, { status, reason }: Failure): Edge {
  const version = edge.source?.kind === 'registry' ? versionOf(edge) : null;
  const subject = `module "${edge.call.name}" (${edge.sourceText}${version ? ` ${version}` : ''})`;
  const trouble =
    status === 'missing'
      ? ({ kind: 'invalid', code: 'module-not-found', message: `${subject} was not found: ${reason}` } as const)
      : ({ kind: 'unreadable', code: 'unreadable', message: `Could not read ${subject}: ${reason}` } as const);
  return { ...edge, trouble };
}
