import { send, type Input, type ReplyOf } from '../api/client.js';
import { useFolder } from '../shell/access.js';

export type Agent = ReplyOf<'getAgent'>;
type AgentChanges = NonNullable<Input<'editAgent'>['body']>;

export const useAgentParams = ({ slug }: Pick<Agent, 'slug'>) => ({ folderKey: useFolder().key, slug });

/** An edit is of the revision that the person saw, so it cannot undo someone else's unnoticed. */
export function useAgentEdit(agent: Agent) {
  const params = useAgentParams(agent);
  return (body: AgentChanges) => send('editAgent', { params, body, ifMatch: agent.revision });
}
