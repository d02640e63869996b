import type { Callable } from '../agents/address-panel.js';
import { useApi } from '../api/hooks.js';
import { useAccess, type Access } from '../shell/access.js';

export const mayAddAgents = ({ may }: Access): boolean =>
  (may('registerAgent') && may('listAgents')) || (may('createDeployment') && may('listDeployments'));

interface FirstAgent extends Callable {
  readonly name: string;
  /** What chooses it in the playground. */
  readonly choice: Record<string, string>;
}

/** Any one agent of the chosen folder, of either kind. */
export function useFirstAgent() {
  const { may, folder } = useAccess();
  const first = { params: { folderKey: folder?.key ?? '' }, query: { limit: 1 } };
  const remote = useApi('listAgents', first, { enabled: folder !== undefined && may('listAgents') });
  const deployed = useApi('listDeployments', first, { enabled: folder !== undefined && may('listDeployments') });
  const [agent, deployment] = [remote.data?.items[0], deployed.data?.items[0]];
  const found: FirstAgent | undefined = agent
    ? { ...agent, choice: { agent: agent.slug } }
    : deployment && { ...deployment, choice: { deployment: deployment.id } };
  const queries = [remote, deployed];
  return {
    found,
    isLoading: !found && queries.some(({ isFetching }) => isFetching),
    failed: queries.find(({ error }) => error),
  };
}
