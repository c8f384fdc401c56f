import Type, { type Static } from 'typebox';
import { Answer, Blocker, ModuleKey, Nullable, Text } from './common.ts';

export const ExplainOptions = Type.Object({
  provider: Text('"google", "hashicorp/google" or a full address'),
  version: Text('An exact version, or "latest"'),
  includeFixes: Type.Optional(
    Type.Boolean({
      description: "Also search the blocking modules' newer releases, for each blocker's fix and bestReachable",
    }),
  ),
});
export type ExplainOptions = Static<typeof ExplainOptions>;

export const Fix = Type.Object({
  kind: Type.Enum(['constraint', 'upgrade', 'downgrade', 'none', 'unknown'], {
    description:
      "Edit the user's own constraint; move the user's call forward, or back; no release helps; it cannot be told",
  }),
  module: ModuleKey,
  to: Nullable(Type.String(), 'The new constraint, or the nearest release whose whole tree allows the version'),
  message: Type.String(),
});
export type Fix = Static<typeof Fix>;

const FixableBlocker = Type.Object({ ...Blocker.properties, fix: Type.Optional(Fix) });
export type FixableBlocker = Static<typeof FixableBlocker>;

export const Explanation = Type.Object({
  provider: Type.String(),
  version: Nullable(Type.String(), 'Null if "latest" could not be looked up'),
  allowed: Nullable(Type.Boolean(), 'By the constraints. Null if unknown'),
  published: Nullable(Type.Boolean()),
  range: Type.String(),
  selected: Nullable(Type.String()),
  locked: Nullable(Type.String()),
  blockers: Type.Array(FixableBlocker, { description: 'Every requirement that excludes the version' }),
  companions: Type.Array(FixableBlocker, { description: 'The same for google-beta, when asked about google' }),
  bestReachable: Type.Optional(Nullable(Type.String(), 'The newest version that some plan reaches')),
  ...Answer.properties,
});
export type Explanation = Static<typeof Explanation>;
