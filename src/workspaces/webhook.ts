import type { WorkspaceDefinition } from '../contract/workspace.ts';
import { UnreadableError } from '../remote/errors.ts';
import type { HttpClient } from '../remote/http.ts';
import { Refusal } from '../resolver/errors.ts';

/** The URL is as secret as the secret: whoever has it can post to the channel. No message quotes either. */
export interface Webhook {
  readonly url: string;
  readonly format: 'slack' | 'json';
  readonly secret?: string | undefined;
}

/** @throws {Refusal} if nothing could ever be posted to the webhook. */
export function acceptWebhook({ webhook, targets }: WorkspaceDefinition, http: HttpClient): Webhook | undefined {
  if (!webhook) return undefined;
  if (!targets) throw new Refusal('bad-request', 'A webhook reports on the plan for "targets", so give those too.');
  if (!/^https?:\/\//i.test(webhook.url) || !URL.canParse(webhook.url))
    throw new Refusal('bad-request', 'The webhook\'s "url" is not an http or https URL.');
  const url = new URL(webhook.url);
  try {
    http.route(url);
  } catch (error) {
    if (error instanceof UnreadableError) throw new Refusal('bad-request', `The webhook's host ${error.message}.`);
    throw error;
  }
  return { ...webhook, format: webhook.format ?? (url.host === 'hooks.slack.com' ? 'slack' : 'json') };
}
