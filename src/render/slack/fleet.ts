import { shortAddress } from '../../config/address.ts';
import type { Fleet, FleetBlocker, FleetMember } from '../../contract/fleet.ts';
import type { PlanStatus } from '../../contract/plan.ts';
import { count, listed, type Verdict } from '../wording.ts';
import type { Report } from './message.ts';
import { link, type Mrkdwn, md } from './mrkdwn.ts';
import { diagnosticsPart, names } from './parts.ts';

const GROUPS: readonly [title: string, statuses: PlanStatus[]][] = [
  ['Blocked', ['blocked']],
  ['Could not be told', ['incomplete']],
  ['Need edits', ['edit']],
  ['Ready', ['refresh', 'satisfied']],
];

export function fleetReport(fleet: Fleet, urlOf: (id: string) => string | undefined): Report {
  const groups = GROUPS.map(([title, statuses]) => ({
    title,
    lines: fleet.workspaces
      .filter(({ status }) => statuses.includes(status))
      .map((member) => md`• ${link(member.id, urlOf(member.id))}${remarkOn(member)}`),
  }));
  return {
    verdict: fleetVerdict(fleet),
    parts: [
      { title: 'Module releases that hold workspaces back', lines: fleet.blockers.map(blockerLine) },
      ...groups,
      diagnosticsPart(fleet.diagnostics),
    ],
  };
}

function fleetVerdict({ provider, version, counts, workspaces }: Fleet): Verdict {
  if (workspaces.length === 0) return { outcome: 'unknown', label: 'Fleet', sentence: 'no workspace is saved yet.' };
  const ready = counts.satisfied + counts.refresh;
  const rest = [
    counts.edit > 0 && `${count(counts.edit, 'needs', 'need')} edits`,
    counts.blocked > 0 && `${count(counts.blocked, 'is', 'are')} blocked`,
    counts.incomplete > 0 && `${counts.incomplete} could not be told`,
  ].filter((part) => part !== false);
  return {
    outcome: counts.blocked > 0 ? 'no' : counts.incomplete > 0 ? 'unknown' : 'yes',
    label: 'Fleet',
    sentence: `${ready} of ${count(workspaces.length, 'workspace')} can take ${shortAddress(provider)} ${version} today${rest.length > 0 ? `; ${listed(rest)}` : ''}.`,
  };
}

function remarkOn({ status, edits, usesProvider, bestReachable, problem }: FleetMember): string | undefined {
  if (problem) return `: ${problem}`;
  if (bestReachable) return `: ${bestReachable} is within reach`;
  if (usesProvider === false) return ': does not use the provider';
  if (status === 'refresh') return ': after init -upgrade';
  return status === 'edit' ? `: ${count(edits, 'edit')}` : undefined;
}

function blockerLine({ source, version, workspaces, blocked }: FleetBlocker): Mrkdwn {
  const release = [source, version].filter(Boolean).join(' ');
  const waiting = blocked.length > 0 && ` (no published fix for ${blocked.length})`;
  return md`• ${release} holds back ${count(workspaces.length, 'workspace')}: ${names(workspaces)}${waiting}`;
}
