import Type, { type Static } from 'typebox';
import { Answer, Provider } from './common.ts';

export const CheckOptions = Type.Object({
  require: Type.Optional(
    Type.Record(Type.String(), Type.String(), {
      maxProperties: 50,
      description: 'Provider to a constraint that the version in use must meet',
    }),
  ),
});
export type CheckOptions = Static<typeof CheckOptions>;

const CheckStatus = Type.Enum(['passed', 'failed', 'invalid', 'incomplete']);

export const Check = Type.Object({
  status: CheckStatus,
  roots: Type.Array(Type.Object({ path: Type.String(), status: CheckStatus, providers: Type.Array(Provider) })),
  ...Answer.properties,
});
export type Check = Static<typeof Check>;
