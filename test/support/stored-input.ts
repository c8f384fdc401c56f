// The configuration from which the files in test/fixtures/formats were made.
import { call, requires } from './hcl.ts';

export const STORED_FILES = {
  'main.tf': requires({ google: '~> 6.0' }) + call('net', 'acme/net/google', '1.0.0', { name: '"a"' }),
};
