import { providerType, shortAddress } from '../../config/address.ts';
import type { Provider } from '../../contract/common.ts';
import type { Obstacle, Plan, Stage, Upstream } from '../../contract/plan.ts';
import { placeAfter } from '../blocker-tree.ts';
import { count, listed, moduleLabel, placeOf } from '../wording.ts';
import { changeTable } from './changes.ts';
import { type Content, type Html, html } from './html.ts';
import { badge, fold, link, place, table, titledList } from './parts.ts';
import { patchView } from './patch.ts';

export const STATUS_OUTCOMES = {
  satisfied: 'yes',
  refresh: 'yes',
  edit: 'yes',
  blocked: 'no',
  incomplete: 'unknown',
} as const;

/** Everything in a plan but its verdict and its diagnostics. */
export function planView(plan: Plan): Html {
  const versions = (providers: readonly Provider[]) =>
    listed(
      providers
        .filter(({ address }) => address in plan.targets)
        .map(({ address, selected }) => `${providerType(address)} ${selected ?? 'none'}`),
    );
  const roots = (plan.roots ?? []).map(({ path, status, providers }) => [
    path,
    badge(STATUS_OUTCOMES[status], status),
    versions(providers),
  ]);
  const stages = plan.stages.map((stage, index) => stageItem(stage, index + 1, versions(stage.providers)));
  const guides = plan.guides.map(({ url, title }) => link(url, title));
  const affected = plan.affectedRoots.map(
    ({ path, providers }) => html`<strong>${path}</strong> would then select ${versions(providers) || 'as before'}`,
  );
  return html`${table(['Root', 'Status', 'Selects'], roots)}
    ${changeTable(plan.changes)}
    ${patchView(plan.patch, 'tfresolve.patch')}
    ${titledList('Stages: one major at a time, each with its own init, plan and apply', stages, { isOrdered: true })}
    ${titledList('Provider upgrade guides', guides)}
    ${titledList('Other roots that use the edited files', affected)}
    ${titledList('Waiting for, innermost first', plan.upstream.map(upstreamItem), { isOrdered: true })}
    ${obstacleList(plan.blockedBy)}
    ${titledList(
      'What would work instead',
      plan.alternatives.map(({ message }) => message),
    )}`;
}

function stageItem({ changes, patch }: Stage, position: number, reached: string): Html {
  return fold(
    html`<strong>${reached}</strong>, with ${count(changes.length, 'edit')}`,
    html`${changeTable(changes)}${patchView(patch, `stage-${position}.patch`, { mayBeOpen: false })}`,
  );
}

function obstacleList(obstacles: readonly Obstacle[]): Content {
  const items = obstacles.map(({ cap, root, message, ...at }) => {
    const innermost =
      cap &&
      !cap.own &&
      html`<div class="quiet">
        ${moduleLabel(cap.module)} requires ${providerType(cap.provider)} <code>${cap.constraint}</code>
        ${place(placeAfter(cap.chain, cap), cap.url)}
      </div>`;
    return html`${root && `[${root}]`} ${message} ${place(placeOf(at))}${innermost}`;
  });
  return titledList('In the way', items, { most: 3 });
}

function upstreamItem({ package: name, newest, edits, callers }: Upstream): Html {
  const lines = edits.map(
    (edit) =>
      html`<li>${shortAddress(edit.subject)} <code>${edit.constraint}</code> ${place(placeOf(edit), edit.url)}</li>`,
  );
  const follows = callers.map(({ package: caller, constraint, floats }) => {
    const outcome = floats ? 'will float to it' : caller === null ? 'will need an edit' : 'must publish too';
    return `${caller ?? 'your call'}${constraint === null ? '' : ` ("${constraint}")`} ${outcome}`;
  });
  return html`<strong>${name}</strong>${newest && `, a release after ${newest}`}
    <div class="quiet">Then ${listed(follows)}.</div>
    ${lines.length > 0 && fold(`${count(lines.length, 'line')} to raise`, html`<ul>${lines}</ul>`)}`;
}
