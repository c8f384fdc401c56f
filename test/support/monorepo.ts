// A synthetic estate: roots on google 5 and 6 that share a module, one that is blocked, and a broken fixture.
import { call, release, requires } from './hcl.ts';

export const MONOREPO_MODULES = {
  'acme/net/google': { '1.0.0': release('>= 5, < 7'), '2.0.0': release('>= 7, < 8'), '3.0.0': release('>= 5, < 8') },
  'acme/dns/google': { '1.0.0': release('>= 5, < 7'), '2.0.0': release('>= 7, < 8') },
  'acme/legacy/google': { '1.0.0': release('>= 4, < 6') },
};

const vpc = call('vpc', '../../modules/vpc');
export const MONOREPO = {
  'modules/vpc/main.tf': requires({ google: '>= 5.0, != 6.26.0, < 7.0' }) + call('net', 'acme/net/google', '1.0.0'),
  'envs/dev/main.tf': requires({ google: '~> 6.0' }) + vpc,
  'envs/prod/main.tf': requires({ google: '~> 5.0' }) + vpc,
  'envs/legacy/main.tf': requires({ google: '~> 5.0' }) + vpc + call('old', 'acme/legacy/google'),
};
