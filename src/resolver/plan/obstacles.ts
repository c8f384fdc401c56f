import { shortAddress } from '../../config/address.ts';
import { TOOLS } from '../../config/tool.ts';
import type { Blocker } from '../../contract/common.ts';
import type { Obstacle } from '../../contract/plan.ts';
import { formatVersion } from '../../versions/version.ts';
import { ANY, contains, formatSet, intersect, isEmpty, newestIn, type VersionSet } from '../../versions/version-set.ts';
import { nameModule, placeOfNeed, toolRequirementsWhere } from '../diagnose.ts';
import { depthOf, describeBlocker, type Instance, instancesFrom, needsOf } from '../tree/instances.ts';
import type { Demands } from '../tree/node.ts';
import type { Root } from '../tree/root.ts';
import { type Candidate, firstFitting, type Use } from './candidate.ts';
import type { Choice } from './choice.ts';
import { allowedCandidates, type Planner } from './planner.ts';
import type { Aim } from './reach.ts';
import { fixedDemands, isEditable, ownNeeds, type Scenario } from './scenario.ts';

const NO_CALL = { source: null, version: null, newest: null, cap: null };

/** Says why one root has no plan, by asking the solver smaller questions until one of them fails. */
export class Obstacles {
  readonly #scenario: Scenario;
  readonly #own: Demands;

  constructor(
    private readonly planner: Planner,
    scenario: Scenario,
    private readonly root: Root,
    private readonly aim: Aim,
  ) {
    this.#scenario = { ...scenario, strategy: 'minimal', moving: [root], holding: [] };
    this.#own = fixedDemands(root, this.#scenario);
  }

  async find(): Promise<Obstacle[]> {
    const choices = this.planner.choicesIn(this.#scenario);
    const ownFails = !(await this.#solves([]));
    const stuck = await Promise.all(
      choices.map(async (choice) => ((await this.#solves([choice], ownFails)) ? [] : [await this.#whyStuck(choice)])),
    );
    const found = [...(ownFails ? this.#inOwnFiles() : []), ...stuck.flat()];
    return found.length > 0 ? found : this.#inConflict(choices);
  }

  async #solves(only: readonly Choice[], ignoresOwn = false): Promise<boolean> {
    return (await this.planner.best({ ...this.#scenario, only, ignoresOwn })) !== undefined;
  }

  #inOwnFiles(): Obstacle[] {
    const { root } = this;
    const pins = ownNeeds(root).flatMap((need): Obstacle[] => {
      const { provider, constraint } = need.requirement;
      const set = this.#own.providers.get(provider) ?? ANY;
      const isTarget = this.#scenario.targets.has(provider);
      const fails = isTarget
        ? this.aim.excludes(provider, set)
        : root.published.get(provider)?.status !== 'unreadable' && !newestIn(set, root.versions(provider));
      if (!fails) return [];
      const at = { ...NO_CALL, module: need.instance.key, ...placeOfNeed(need) };
      const name = shortAddress(provider);
      if (root.versions(provider).length === 0 || this.aim.isUnpublished(provider)) {
        return [
          {
            ...at,
            reason: 'unpublished',
            message: `${name} has no published version${isTarget ? ' in the target' : ''}.`,
          },
        ];
      }
      if (!constraint || isEditable(need, this.#scenario) || (isTarget && !this.aim.excludes(provider, constraint.set)))
        return [];
      const message = `Your constraint "${constraint.text}" on ${name} ${isTarget ? 'excludes the target, and its file is kept' : 'leaves no published version, with your others on it'}.`;
      return [{ ...at, reason: isTarget ? 'kept' : 'provider-pin', cap: describeBlocker(need, constraint), message }];
    });
    const { toolVersion } = this.#scenario;
    const isUnmet = (set: VersionSet) =>
      toolVersion ? !contains(set, toolVersion) : set.upper !== undefined && isEmpty(intersect(set, this.#own.tool));
    const tools = toolRequirementsWhere(root, isUnmet).filter(({ isOwn }) => isOwn);
    return [
      ...pins,
      ...tools.map(
        ({ text, place }): Obstacle => ({
          ...NO_CALL,
          ...place,
          reason: 'tool-version',
          message: `Your required_version "${text}" excludes ${this.#tool}.`,
        }),
      ),
    ];
  }

  get #tool(): string {
    const { toolVersion } = this.#scenario;
    const { title } = TOOLS[this.root.graph.world.tool.name];
    return toolVersion ? `${title} ${formatVersion(toolVersion)}` : `the ${title} versions that your files allow`;
  }

  async #whyStuck(choice: Choice): Promise<Obstacle> {
    const { candidates, fixedBy } = await choice.menu();
    const newer = candidates.filter(({ steps }) => steps > 0);
    const newest = (await firstFitting(newer.toReversed(), () => true)) ?? choice.current;
    const call = this.#describe(choice, newest);
    const name = nameModule(call.module);
    const againstTarget = (candidate: Candidate) =>
      this.#capIn(choice, candidate, (address, set) => this.aim.excludes(address, set));

    const frozen = this.#scenario.keep.call(choice) ? 'kept' : fixedBy;
    if (frozen === 'pinned') {
      const hint = (await this.#oldestFittingTag(candidates))?.name ?? undefined;
      const advice = hint ? `The oldest tag that fits is ${hint}.` : 'No tag fits.';
      const pin =
        choice.edge.source?.kind === 'git'
          ? `${choice.current.name ?? 'the default branch'}, which is not a version tag. ${advice}`
          : 'one archive.';
      return {
        ...call,
        reason: 'pinned',
        cap: againstTarget(choice.current),
        ...(hint && { hint }),
        message: `${name} is pinned to ${pin}`,
      };
    }
    const fitting = await firstFitting(
      frozen ? [choice.current, ...newer] : await allowedCandidates(choice, this.#scenario),
      this.aim.isMetBy,
    );
    if (!fitting) {
      const since =
        newest === choice.current
          ? `${call.version}, its newest release, excludes`
          : `every release from ${call.version} to ${call.newest}, its newest, excludes`;
      return {
        ...call,
        reason: 'no-release',
        cap: againstTarget(newest),
        message: `${name} cannot move: ${since} the target.`,
      };
    }
    if (frozen && fitting !== choice.current) {
      const cause = frozen === 'kept' ? 'is kept' : 'takes its version from an expression, which a plan does not edit';
      return {
        ...call,
        reason: frozen,
        cap: againstTarget(choice.current),
        message: `${name} ${cause}. Release ${fitting.name} would fit.`,
      };
    }
    return { ...call, ...(await this.#againstOwn(choice, fitting, name)) };
  }

  /** `fitting` allows the targets, so something else in the configuration rules it out. */
  async #againstOwn(
    choice: Choice,
    fitting: Candidate,
    name: string,
  ): Promise<Pick<Obstacle, 'reason' | 'cap' | 'message'>> {
    const { providers, tool } = fitting.demands();
    const opening = `${name} would fit the target at ${fitting.name}, but`;
    for (const [address, demanded] of providers) {
      const lookup = await this.root.graph.world.provider(address);
      const own = this.#own.providers.get(address) ?? ANY;
      const leavesNone = (set: VersionSet) =>
        lookup.status !== 'unreadable' &&
        !newestIn(intersect(set, own), lookup.status === 'found' ? lookup.value.versions : []);
      if (!leavesNone(demanded)) continue;
      const cap = this.#capIn(choice, fitting, (each, set) => each === address && leavesNone(set));
      const needs = `${opening} that needs ${shortAddress(address)} ${formatSet(demanded)}`;
      if (own === ANY) return { reason: 'no-release', cap, message: `${needs}, and no such version is published.` };
      return { reason: 'provider-pin', cap, message: `${needs}, and your own files ask for ${formatSet(own)}.` };
    }
    const { toolVersion } = this.#scenario;
    if (toolVersion ? contains(tool, toolVersion) : !isEmpty(intersect(tool, this.#own.tool))) {
      return {
        reason: 'conflict',
        cap: null,
        message: `${opening} not together with the constraints in your own files.`,
      };
    }
    return {
      reason: 'tool-version',
      cap: null,
      message: `${opening} its required_version, ${formatSet(tool)}, excludes ${this.#tool}.`,
    };
  }

  /** Each call can move alone, so drop calls one by one until every one left is needed for the conflict. */
  async #inConflict(choices: readonly Choice[]): Promise<Obstacle[]> {
    let core = choices;
    for (const choice of choices) {
      const rest = core.filter((other) => other !== choice);
      if (!(await this.#solves(rest))) core = rest;
    }
    return Promise.all(
      core.map(async (choice) => {
        const allowed = await allowedCandidates(choice, this.#scenario);
        const call = this.#describe(
          choice,
          (await firstFitting(
            allowed.toSorted((a, b) => b.steps - a.steps),
            () => true,
          )) ?? choice.current,
        );
        const others = core.filter((other) => other !== choice).map((other) => nameModule(this.#useOf(other).key));
        return {
          ...call,
          reason: 'conflict',
          message: `${nameModule(call.module)} has releases that fit the target, but none that also fits ${others.join(' and ') || 'the rest'}.`,
        };
      }),
    );
  }

  async #oldestFittingTag(tags: readonly Candidate[]): Promise<Candidate | undefined> {
    await Promise.all(tags.map((tag) => tag.read()));
    const installable = tags.filter((tag) => !tag.isInvalid && !tag.isUnreadable);
    return installable.find(
      (tag, index) =>
        this.aim.isMetBy(tag.demands()) &&
        !installable.slice(index).some((later) => this.aim.predatesCap(tag.demands(), later.demands())),
    );
  }

  #useOf(choice: Choice): Use {
    return choice.uses.find(({ root }) => root === this.root) ?? choice.uses[0];
  }

  #describe(choice: Choice, newest: Candidate) {
    return {
      module: this.#useOf(choice).key,
      source: choice.edge.sourceText,
      version: choice.current.name,
      newest: newest.name,
      cap: null,
      ...choice.place,
    };
  }

  #capIn(
    choice: Choice,
    candidate: Candidate,
    isInTheWay: (address: string, set: VersionSet) => boolean,
  ): Blocker | null {
    const start = candidate.instance(this.#useOf(choice));
    const needs = (start ? instancesFrom(start, { eachNodeOnce: true }) : []).flatMap((instance: Instance) =>
      needsOf(instance, this.root.graph.world.tool.name),
    );
    const [innermost] = needs
      .filter(({ requirement: { provider, constraint } }) => constraint && isInTheWay(provider, constraint.set))
      .sort((a, b) => depthOf(b.instance) - depthOf(a.instance));
    return innermost?.requirement.constraint ? describeBlocker(innermost, innermost.requirement.constraint) : null;
  }
}
