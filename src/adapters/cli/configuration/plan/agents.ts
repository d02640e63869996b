import { routes } from '../../../../application/api/routes.js';
import { readChanges } from '../../../../application/remote-agent/read-changes.js';
import { AGENT_DEFAULTS } from '../../../../domain/remote-agent/decisions.js';
import { MASK } from '../../../../domain/secret.js';
import { checked } from '../problem.js';
import type { AgentState } from '../snapshot.js';
import { ANY_SIZE, planCard, type AgentDraft } from './agent-card.js';
import { planGuardrails, shownGuardrails } from './agent-guardrails.js';
import { assetsIn, planHeaders } from './agent-headers.js';
import type { Links } from './agent-links.js';
import { assetKey } from './assets.js';
import { differences, type Shown } from './differences.js';
import type { FolderScope } from './foundations.js';
import { freeNames } from './names.js';
import { indexBy, type Plan, type Target } from './plan.js';
import { originOf, Secrets, shownUrl } from './secrets.js';

/** A switch that the file leaves out stays as it is, so that an apply does not undo what was done in an emergency. */
function settingsOf({ entry, current }: AgentDraft) {
  const { description = current?.description } = entry;
  const { tasks, extraMethods, timeouts, rateLimits } = { ...AGENT_DEFAULTS, ...entry };
  return {
    name: entry.name ?? current?.name ?? (entry.slug as string as AgentState['name']),
    ...(description !== undefined && { description }),
    isActive: entry.isActive ?? current?.isActive ?? true,
    pushNotifications: entry.pushNotifications ?? !entry.relay,
    tasks,
    extraMethods,
    timeouts,
    rateLimits,
  };
}

const shownHeaders = (headers: readonly { name: string; value: string }[] = []): Shown =>
  Object.fromEntries(headers.map(({ name, value }) => [`header ${name}`, value]));

/** Two connections in different folders may have one name. */
const linkChange = (field: string, before: Target | null, after: Target | null): string[] =>
  before?.id === after?.id ? [] : [`${field}: ${before?.name ?? 'none'} → ${after?.name ?? 'none'}`];

async function planAgent(draft: AgentDraft, links: Links): Promise<void> {
  const { plan, scope, entry, at, what, current, secrets } = draft;
  const { api, confirmOrigin } = plan.given;
  const [relay, connection] = [links.relayOf(draft), links.connectionOf(draft)];
  const card = await planCard(draft);
  const endpointUrl = entry.endpointUrl
    ? await secrets.url('endpointUrl', entry.endpointUrl, current?.endpointUrl)
    : null;
  const [headers, guardrails] = [await planHeaders(draft), await planGuardrails(draft)];
  const lists = { headers: headers.map(({ name, value }) => ({ name, value })), guardrails };
  const { settings } = checked(at, readChanges({ ...settingsOf(draft), ...lists }, undefined, ANY_SIZE));

  const called = endpointUrl ? [endpointUrl] : card.endpoints;
  links.checkMoves(draft, { urls: [...called, ...(card.url ? [card.url] : [])], relay }, headers, connection);
  const relayChange = linkChange('relay', links.stored(current?.relayId), relay);
  // A URL still has its mask only if its stored query stays.
  const queried = [card.body.agentCardUrl ?? card.url ?? [], called].flat().filter((url) => url.includes(MASK));
  if (relayChange.length > 0) secrets.mayMove('query of a URL', queried.map(originOf));

  const shown = headers.map(({ name, shown: value }) => ({ name, value }));
  const used = [relay?.id, connection?.id, ...assetsIn(shown).map((name) => assetKey(scope, name))];
  for (const id of used) if (id) plan.users.set(id, what);

  const place = { agentCardUrl: card.url, endpointUrl: endpointUrl && shownUrl(endpointUrl) };
  const plain = { ...settings, ...place };
  const origins = [...new Set(called.map(originOf))].join(', ');
  const changes = [
    ...(current
      ? differences(
          {
            ...Object.fromEntries(Object.entries(current).filter(([field]) => field in plain)),
            ...shownHeaders(current.headers),
            ...shownGuardrails(at, current.guardrails),
          },
          { ...plain, ...shownHeaders(shown), ...shownGuardrails(at, guardrails) },
        )
      : assetsIn(shown).map((name) => `sends the asset ${name}`)),
    ...(card.isReplaced ? [card.url ? `card from ${card.url}` : `pasted card, with calls to ${origins}`] : []),
    ...relayChange,
    ...linkChange('connection', links.stored(current?.connectionId), connection),
  ];
  const verdict = secrets.verdict(!current, changes);
  if (!verdict) return;
  plan.add(scope, routes[current ? 'editAgent' : 'registerAgent'].needs, {
    ...verdict,
    stage: 'agents',
    what,
    revision: current?.revision,
    run() {
      const [params, { slug }] = [{ folderKey: scope.folder.id }, entry];
      const ids = { relayId: relay?.id ?? null, connectionId: connection?.id ?? null };
      const body = { ...settings, ...lists, ...card.body, ...ids, endpointUrl, confirmOrigin };
      if (!current) return api.send('registerAgent', { params, body: { ...body, slug } });
      const ifMatch = plan.revisionOf(current);
      return api.send('editAgent', { params: { ...params, slug }, body, ifMatch });
    },
  });
}

export async function planAgents(plan: Plan, scope: FolderScope, links: Links): Promise<void> {
  const slugOf = ({ slug }: { slug: string }) => slug;
  await plan.each(
    scope,
    'agents',
    scope.entry?.agents,
    indexBy(scope.state.agents, slugOf),
    slugOf,
    (entry, at, current) => {
      const what = `agent ${scope.folder.name}/${entry.slug}`;
      return planAgent({ plan, scope, entry, at, what, current, secrets: new Secrets(plan, at) }, links);
    },
  );
  freeNames(plan, scope);
}
