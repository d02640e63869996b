import { Badge } from '../ui/badge.js';
import { Opener } from '../ui/dialog.js';
import { Panel } from '../ui/panel.js';
import { Remover } from '../ui/remover.js';
import { Named, Table } from '../ui/table.js';
import { GuardrailDialog } from './guardrail-dialog.js';
import { ACTIONS, CHECKS, ENTITIES, type Guardrail, type SaveGuardrails } from './guardrail.js';

const TONES = { block: 'bad', redact: 'warning', log: 'neutral' } as const;

const detailOf = ({ entities, words, allow, pattern, url, model }: Guardrail) =>
  (entities?.map((each) => ENTITIES[each]) ?? words?.slice(0, 20) ?? allow)?.join(', ') ?? pattern ?? url ?? model;

/** Without `save`, they are only shown. */
export function GuardrailsPanel({ guardrails, save }: { guardrails: readonly Guardrail[]; save?: SaveGuardrails }) {
  const actionsFor = (saveAll: SaveGuardrails) => (old: Guardrail) => {
    const replace = (next: Guardrail, confirmed?: string) =>
      saveAll(guardrails.with(guardrails.indexOf(old), next), confirmed);
    return (
      <>
        <Opener icon="edit" label={`Edit ${old.name}`} dialog={<GuardrailDialog guardrail={old} save={replace} />} />
        <Remover
          name={old.name}
          verb="Remove"
          done="Guardrail removed"
          submit={() => saveAll(guardrails.filter((each) => each !== old))}
        >
          Requests are no longer screened by it.
        </Remover>
      </>
    );
  };
  return (
    <Panel
      title="Guardrails"
      description="They screen each request before anything is sent."
      actions={
        save && (
          <Opener
            icon="plus"
            dialog={<GuardrailDialog save={(added, confirmed) => save([...guardrails, added], confirmed)} />}
          >
            Add guardrail
          </Opener>
        )
      }
    >
      <Table
        label="Guardrails"
        rows={guardrails}
        keyOf={(_, index) => index}
        columns={[
          { header: 'Name', cell: (guardrail) => <Named name={guardrail.name} detail={detailOf(guardrail)} /> },
          { header: 'Check', cell: ({ check }) => CHECKS[check] },
          { header: 'Action', cell: ({ action }) => <Badge tone={TONES[action]}>{ACTIONS[action]}</Badge> },
        ]}
        actions={save && actionsFor(save)}
        empty={<p className="muted">None. Requests pass as they are.</p>}
      />
    </Panel>
  );
}
