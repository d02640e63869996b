import { useAll } from '../api/hooks.js';
import { useAccess, useFolder } from '../shell/access.js';
import { keeping, optionsOf, Segments, Select } from '../ui/choices.js';
import { TextArea, TextField } from '../ui/fields.js';
import type { Form } from '../ui/form.js';
import { ErrorState } from '../ui/states.js';
import { TextFile } from '../ui/text-file.js';
import type { Source } from './source.js';

const FROM = optionsOf({ url: 'From a URL', json: 'Paste JSON' });

/** `hasPasted` says that there is a stored card, which stays unless another is given. */
export function CardFields({ form, hasPasted }: { form: Form<Source>; hasPasted?: boolean }) {
  return (
    <>
      <Segments label="Where the card comes from" options={FROM} {...form.bind('from')} />
      {form.values.from === 'url' ? (
        <TextField
          label="Card URL"
          required
          inputMode="url"
          placeholder="https://agent.example.com/.well-known/agent-card.json"
          hint="The agent's base URL works too. The card is fetched with the credentials below."
          {...form.bind('cardUrl')}
        />
      ) : (
        <>
          <TextArea
            label="Card JSON"
            className="mono"
            rows={8}
            required={!hasPasted}
            hint={hasPasted ? 'Leave it empty to keep the stored card.' : 'Nothing is fetched, now or later.'}
            {...form.bind('cardJson')}
          />
          <TextFile
            label="Or open a file"
            accept=".json,application/json"
            onRead={(cardJson) => form.set({ cardJson })}
          />
        </>
      )}
    </>
  );
}

export function RouteFields({ form: { values, bind } }: { form: Form<Source> }) {
  const { may } = useAccess();
  const { key: folderKey } = useFolder();
  const relays = useAll('listRelays', {});
  const connections = useAll('listConnections', { params: { folderKey } }, { enabled: may('listConnections') });
  const usable = (relays.data ?? []).filter(({ folderKeys }) => folderKeys.includes(folderKey));
  const shared = (connections.data ?? []).filter(({ personal }) => !personal);
  return (
    <>
      <TextArea
        label="Headers"
        className="mono"
        placeholder="X-Api-Key: %ASSETS/WeatherKey%"
        hint="Name: Value, one on each line. Values are sealed, and a **** keeps the stored one. %ASSETS/Name% stands for an asset."
        {...bind('headers')}
      />
      <ErrorState query={connections} />
      <ErrorState query={relays} />
      <div className="grid">
        <Select
          label="Default connection"
          hint="Gets a token for callers with no connection of their own."
          options={keeping(values.connectionId, 'The current one', [
            { value: '', label: 'None' },
            ...shared.map(({ id, name }) => ({ value: id, label: name })),
          ])}
          {...bind('connectionId')}
        />
        <Select
          label="Relay"
          hint="For an agent in a network with no inbound port."
          options={keeping(values.relayId, 'The current one', [
            { value: '', label: 'None' },
            ...usable.map(({ id, name, isOnline }) => ({ value: id, label: isOnline ? name : `${name} (offline)` })),
          ])}
          {...bind('relayId')}
        />
      </div>
      <TextField
        label="Endpoint override"
        inputMode="url"
        hint="Only if the card names an address that cannot be reached, such as 0.0.0.0."
        {...bind('endpointUrl')}
      />
    </>
  );
}
