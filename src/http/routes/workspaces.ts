import Type from 'typebox';
import { Workspace, WorkspaceDefinition, WorkspaceId, WorkspaceList } from '../../contract/workspace.ts';
import { type Routes, responses } from '../api.ts';

export const WorkspaceParams = Type.Object({ id: WorkspaceId });
const Limit = Type.Optional(
  Type.String({ pattern: '^([1-9]\\d{0,2}|1000)$', description: 'Items on a page, up to 1000. The default is 100' }),
);

const numberIn = (text: string | undefined) => (text === undefined ? undefined : Number(text));

export const workspaceRoutes: Routes = async (app, { services: { workspaces } }) => {
  app.get(
    '/v1/workspaces',
    {
      schema: {
        operationId: 'listWorkspaces',
        summary: 'One page of the saved workspaces',
        querystring: Type.Object({ after: Type.Optional(WorkspaceId), limit: Limit }, { additionalProperties: false }),
        response: responses(WorkspaceList),
      },
    },
    ({ query }) => workspaces.list({ after: query.after, limit: numberIn(query.limit) }),
  );
  app.put(
    '/v1/workspaces/:id',
    {
      schema: {
        operationId: 'putWorkspace',
        summary: 'Create or replace a workspace',
        params: WorkspaceParams,
        body: WorkspaceDefinition,
        response: responses(Workspace),
      },
    },
    ({ params, body }) => workspaces.put(params.id, body),
  );
  app.get(
    '/v1/workspaces/:id',
    {
      schema: {
        operationId: 'getWorkspace',
        summary: 'A workspace, without its secrets',
        params: WorkspaceParams,
        response: responses(Workspace),
      },
    },
    ({ params }) => workspaces.get(params.id),
  );
  app.delete(
    '/v1/workspaces/:id',
    {
      schema: {
        operationId: 'deleteWorkspace',
        summary: 'Delete a workspace, with its history',
        params: WorkspaceParams,
        response: { 204: Type.Null({ description: 'Deleted' }), default: responses(Workspace).default },
      },
    },
    async ({ params }, reply) => {
      await workspaces.delete(params.id);
      return reply.code(204).send(null);
    },
  );
};
