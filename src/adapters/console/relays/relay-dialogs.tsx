import { send, type ItemOf } from '../api/client.js';
import { GATEWAY } from '../api/gateway.js';
import { useAll } from '../api/hooks.js';
import { Checklist } from '../ui/choices.js';
import { Code } from '../ui/code.js';
import { quoted } from '../ui/command.js';
import { TextField } from '../ui/fields.js';
import { FormDialog, useForm } from '../ui/form.js';
import { ShownOnce } from '../ui/shown-once.js';
import { Loaded } from '../ui/states.js';

export type Relay = ItemOf<'listRelays'>;

const tokenOf = ({ name, token }: { name: string; token: string }) => (
  <ShownOnce title={`The token of ${name}`} what="the token" secret={token}>
    <p>
      Whoever holds it can read all that goes through the relay. Inside the private network, put it in
      GATEHOUSE_RELAY_TOKEN and run this, with the origins of your agents:
    </p>
    <Code
      text={`gatehouse relay connect --url ${quoted(GATEWAY.href)} \\\n  --allow http://10.0.0.5:9000`}
      what="the command"
    />
  </ShownOnce>
);

export function RelayDialog({ relay }: { relay?: Relay }) {
  const folders = useAll('listFolders', {});
  const { name = '', folderKeys = [] } = relay ?? {};
  const { values: body, bind } = useForm<{ name: string; folderKeys: readonly string[] }>({ name, folderKeys });
  const fields = (
    <>
      <TextField label="Name" required {...bind('name')} />
      <Loaded query={folders}>
        {(all) => (
          <Checklist
            label="Folders that may use it"
            inColumns
            options={all.map(({ key, name }) => ({ value: key, label: name }))}
            {...bind('folderKeys')}
          />
        )}
      </Loaded>
    </>
  );
  return relay ? (
    <FormDialog
      title={`Edit ${name}`}
      verb="Save"
      done="Relay saved"
      submit={() => send('editRelay', { params: { relayId: relay.id }, body, ifMatch: relay.revision })}
    >
      {fields}
    </FormDialog>
  ) : (
    <FormDialog title="New relay" verb="Create" submit={() => send('createRelay', { body })} next={tokenOf}>
      {fields}
    </FormDialog>
  );
}

export const RotateDialog = ({ relay }: { relay: Relay }) => (
  <FormDialog
    title={`Replace the token of ${relay.name}?`}
    verb="Replace"
    isDangerous
    submit={() => send('rotateRelayToken', { params: { relayId: relay.id }, ifMatch: relay.revision })}
    next={tokenOf}
  >
    <p>Its clients are cut off at once, and its agents fail until a client has the new token.</p>
  </FormDialog>
);
