import type { AssetType } from '../../../domain/credentials/asset.js';
import { send, type ItemOf } from '../api/client.js';
import { useFolder } from '../shell/access.js';
import { Checkbox, optionsOf, Select } from '../ui/choices.js';
import { SecretField, TextArea, TextField } from '../ui/fields.js';
import { FormDialog, useForm, type Form } from '../ui/form.js';
import { entriesIn } from '../ui/lines.js';

export type Asset = ItemOf<'listAssets'>;

export const TYPES: Record<AssetType, string> = {
  Secret: 'Secret',
  Text: 'Text',
  Bool: 'True or false',
  Integer: 'Whole number',
  Credential: 'Credential',
  WindowsCredential: 'Windows credential',
  KeyValueList: 'Key-value list',
};
const BLANK = { text: '', username: '', flag: false };

function pairIn(line: string, index: number) {
  const equals = line.indexOf('=');
  if (equals < 1) throw new Error(`Entry ${index + 1} of the list is not key=value.`);
  return { key: line.slice(0, equals).trim(), value: line.slice(equals + 1).trim() };
}

function valueOf(type: AssetType, { text, username, flag }: typeof BLANK): unknown {
  if (type === 'Bool') return flag;
  if (type === 'Integer') return Number(text);
  if (type === 'KeyValueList') return entriesIn(text).map(pairIn);
  return type === 'Credential' || type === 'WindowsCredential' ? { username, password: text } : text;
}

function ValueFields({ type, form: { bind } }: { type: AssetType; form: Form<typeof BLANK> }) {
  switch (type) {
    case 'Secret':
      return <SecretField label="Value" required {...bind('text')} />;
    case 'Text':
      return <TextField label="Value" required {...bind('text')} />;
    case 'Integer':
      return <TextField label="Value" type="number" required {...bind('text')} />;
    case 'Bool':
      return <Checkbox label="The value is true" {...bind('flag')} />;
    case 'KeyValueList':
      return <TextArea label="Value" className="mono" required hint="key=value, one on each line." {...bind('text')} />;
    default:
      return (
        <div className="grid">
          <TextField label="User name" required {...bind('username')} />
          <SecretField label="Password" required {...bind('text')} />
        </div>
      );
  }
}

export function AssetDialog({ asset }: { asset?: Asset }) {
  const { key: folderKey } = useFolder();
  const { name = '', type = 'Secret', description = '' } = asset ?? {};
  const { values, bind } = useForm({ name, type, description, hasValue: !asset || asset.needsReentry === true });
  const typed = useForm(BLANK);

  function submit() {
    const { name, type, description, hasValue } = values;
    const value = hasValue ? valueOf(type, typed.values) : undefined;
    if (!asset)
      return send('createAsset', { params: { folderKey }, body: { name: name.trim(), type, description, value } });
    return send('editAsset', {
      params: { folderKey, asset: asset.id },
      body: { description, value },
      ifMatch: asset.revision,
    });
  }
  return (
    <FormDialog
      title={asset ? `Edit ${asset.name}` : 'New asset'}
      verb={asset ? 'Save' : 'Create'}
      done={asset ? 'Asset saved' : 'Asset created'}
      submit={submit}
    >
      {!asset && (
        <div className="grid">
          <TextField label="Name" required {...bind('name')} />
          <Select label="Type" options={optionsOf(TYPES)} {...bind('type')} />
        </div>
      )}
      {asset && <Checkbox label="Give it a new value" hint="It holds from the next call on." {...bind('hasValue')} />}
      {values.hasValue && <ValueFields type={values.type} form={typed} />}
      <TextField label="Description" {...bind('description')} />
    </FormDialog>
  );
}
