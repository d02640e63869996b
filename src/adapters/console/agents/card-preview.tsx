import { useMutation } from '@tanstack/react-query';
import { send } from '../api/client.js';
import { useFolder } from '../shell/access.js';
import { Badges } from '../ui/badge.js';
import { Button } from '../ui/button.js';
import { ErrorNotice } from '../ui/notice.js';
import { Panel } from '../ui/panel.js';
import { Empty, Loading } from '../ui/states.js';
import { CardSummary } from './card-summary.js';
import { sourceBody, type Source } from './source.js';

/** It is asked for, and never automatic: a fetch takes the credentials to whichever host has been typed so far. */
export function usePreview(source: Source) {
  const { key: folderKey } = useFolder();
  const preview = useMutation({
    mutationFn: (given: Source) => send('previewCard', { params: { folderKey }, body: sourceBody(given) }),
  });
  const isCurrent = preview.variables === source;
  return {
    ask: () => preview.mutate(source),
    isPending: preview.isPending,
    error: isCurrent ? preview.error : null,
    found: isCurrent ? preview.data : undefined,
  };
}

export function Preview({
  preview: { ask, isPending, error, found },
  hasCard,
}: {
  preview: ReturnType<typeof usePreview>;
  hasCard: boolean;
}) {
  const actions = (
    <>
      {found && <Badges of={found.versions.map((version) => `A2A ${version}`)} />}
      <Button disabled={!hasCard} isBusy={isPending} onClick={ask}>
        Preview card
      </Button>
    </>
  );
  return (
    <Panel title="Preview" actions={actions}>
      <ErrorNotice error={error} />
      {isPending && <Loading label="Reading the card" />}
      {found && <CardSummary card={found.card} />}
      {!isPending && !found && !error && (
        <Empty icon="file" title="See the card first">
          A preview shows the card as callers would get it, and stores nothing.
        </Empty>
      )}
    </Panel>
  );
}
