import type { Envelope } from './envelope.js';

/** An event as the API lists it. `changesIn` picks what may be shown of its data. */
export const entryWith =
  (changesIn: (data: Envelope['data']) => Record<string, unknown>) =>
  ({ id, type, entity, at, actor, correlationId, data }: Envelope) => ({
    id,
    type,
    subjectId: entity.id,
    revision: entity.revision,
    at,
    actor,
    traceId: correlationId,
    changes: changesIn(data),
  });
