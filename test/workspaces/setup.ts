// A small world for the workspace tests: `network` reaches google 7 at 2.0.0, and `bucket` is held below it by `kms`.
import { call, release, requires } from '../support/hcl.ts';
import { environmentFor, registryFor, serviceFor } from '../support/product.ts';
import { freshStoreOptions } from '../support/store.ts';

export const GOOGLE = 'registry.terraform.io/hashicorp/google';
export const HOOK_HOST = 'hooks.example.com';

export function worldFor(t, more = {}) {
  return registryFor(t, {
    hosts: [HOOK_HOST, 'hooks.slack.com'],
    providers: { 'hashicorp/google': ['5.0.0', '6.0.0', '6.1.0', '7.0.0'], 'hashicorp/random': ['3.0.0'] },
    modules: {
      'acme/network/google': { '1.0.0': release('< 7'), '2.0.0': release('< 8') },
      'acme/kms/google': { '1.0.0': release('< 6.1') },
      'acme/bucket/google': { '1.0.0': release('< 8', call('kms', 'acme/kms/google', '~> 1.0')) },
    },
    ...more,
  });
}

const root = (...blocks) => ({ files: { 'main.tf': blocks.join('\n') } });
const network = call('network', 'acme/network/google', '~> 1.0');
const bucket = call('bucket', 'acme/bucket/google', '1.0.0');

/** By what a plan for google 7 says of them. */
export const INPUTS = {
  satisfied: root(requires({ google: '>= 6' })),
  edit: root(network),
  blocked: root(bucket),
  partlyBlocked: root(network, bucket),
  unrelated: root(requires({ random: '>= 3' })),
};

/** Settings for a service with an empty store, on whichever database the tests run on. */
export async function settingsFor(t, registry, more = {}) {
  const { databaseUrl } = await freshStoreOptions(t);
  return environmentFor(t, registry, { DATABASE_URL: databaseUrl, ...more });
}

export async function workspacesFor(t, env) {
  const service = await serviceFor(t, env);
  async function ok(method, url, payload?) {
    const { status, body } = await service.call(method, url, payload);
    if (status !== 200) throw new Error(`${url} answered ${status}: ${JSON.stringify(body)}`);
    return body;
  }
  return {
    ...service,
    get: (url) => ok('GET', url),
    put: (id, definition) => ok('PUT', `/v1/workspaces/${id}`, definition),
  };
}
