import { providerType } from '../../config/address.ts';
import type { ToolName } from '../../config/tool.ts';
import type { Provider } from '../../contract/common.ts';
import type { Change, Obstacle, Plan, Upstream } from '../../contract/plan.ts';
import { placeAfter } from '../blocker-tree.ts';
import { afterPlan } from '../next-steps.ts';
import { breaksOf, count, moduleLabel, placeOf, planVerdict } from '../wording.ts';
import { LIMITS, type Part, type Report } from './message.ts';
import { code, codeBlocks, indented, link, type Mrkdwn, md } from './mrkdwn.ts';
import { diagnosticsPart, names, nextPart } from './parts.ts';

export function planReport(plan: Plan, tool: ToolName): Report {
  const picks = (providers: readonly Provider[]) =>
    providers
      .flatMap(({ address, selected }) =>
        address in plan.targets ? `${providerType(address)} ${selected ?? 'none'}` : [],
      )
      .join(', ');
  return {
    verdict: planVerdict(plan),
    parts: [
      {
        title: 'Roots',
        lines: (plan.roots ?? []).map((root) => md`• ${code(root.path)} ${root.status}: ${picks(root.providers)}`),
      },
      { title: 'Edits', lines: plan.changes.flatMap(changeLines) },
      {
        title: 'Stages: one major at a time, each with its own init, plan and apply',
        lines: plan.stages.map((stage) => md`• ${picks(stage.providers)}: ${count(stage.changes.length, 'edit')}`),
      },
      { title: 'Provider upgrade guides', lines: plan.guides.map(({ title, url }) => md`• ${link(title, url)}`) },
      { title: 'In the way', lines: plan.blockedBy.flatMap(obstacleLines) },
      { title: 'Waiting for, innermost first', lines: plan.upstream.map(upstreamLine) },
      diagnosticsPart(plan.diagnostics),
      ...(plan.patch === '' ? [] : [patchPart(plan.patch)]),
      nextPart(afterPlan(plan, tool)),
    ],
  };
}

function changeLines(change: Change): Mrkdwn[] {
  const { kind, module, source, from, to, fromConstraint, toConstraint } = change;
  const subject = md`${kind === 'provider' && `${providerType(source)} in `}${code(moduleLabel(module))}`;
  const edit = md`${code(fromConstraint ?? '(none)')} → ${code(toConstraint ?? '(none)')}`;
  const breaks = breaksOf(change);
  const sizes = change.risks.filter((risk) => !breaks.includes(risk)).map(({ message }) => message);
  const move = kind === 'module' && ` (${[`${from} to ${to}`, ...sizes].join(', ')})`;
  const guides = kind === 'module' ? change.links.filter((each) => each.kind === 'guide') : [];
  const details = [
    ...breaks.map((risk) => md`*check:* ${risk.message}${risk.file && md` · ${code(placeOf(risk))}`}`),
    ...guides.map(({ title, url }) => md`guide: ${link(title, url)}`),
  ];
  return [md`• ${subject} ${edit}${move} · ${code(placeOf(change))}`, ...details.map((line) => indented(1, line))];
}

function obstacleLines(obstacle: Obstacle): Mrkdwn[] {
  const { root, message, file, cap } = obstacle;
  const line = md`• ${root && md`${code(root)}: `}${message}${file && md` · ${code(placeOf(obstacle))}`}`;
  if (!cap || cap.own) return [line];
  const demand = md`requires ${providerType(cap.provider)} ${code(cap.constraint)}`;
  const place = link(placeAfter(cap.chain, cap), cap.url);
  return [line, indented(1, md`↳ ${code(moduleLabel(cap.module))} ${demand} · ${place}`)];
}

function upstreamLine({ package: name, newest, edits }: Upstream): Mrkdwn {
  const constraints = [...new Set(edits.flatMap(({ constraint }) => constraint ?? []))];
  return md`• ${name}${newest !== null && `, after ${newest}`}${constraints.length > 0 && md`: raise ${names(constraints)}`}`;
}

/** Part of a patch would apply, and leave the plan half done. */
function patchPart(patch: string): Part {
  const blocks = codeBlocks(patch, LIMITS.section);
  const advice = md`Slack cannot show it whole and unaltered. ${code('tfresolve plan --write')} makes the edits.`;
  return { title: 'Patch', lines: blocks.length === 1 ? blocks : [], otherwise: { title: 'Patch', lines: [advice] } };
}
