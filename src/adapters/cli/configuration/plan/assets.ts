import { ASSET_VALUES } from '../../../../application/api/asset-routes.js';
import { decode } from '../../../../application/api/decode.js';
import { routes } from '../../../../application/api/routes.js';
import type { AssetType } from '../../../../domain/credentials/asset.js';
import { MASK } from '../../../../domain/secret.js';
import { jsonIn } from '../../http.js';
import { booleanIn, integerIn } from '../file/values.js';
import { Reference, type AssetEntry } from '../format.js';
import { checked, Problem, within } from '../problem.js';
import { differences } from './differences.js';
import type { FolderScope } from './foundations.js';
import { indexBy, type Plan } from './plan.js';
import { Secrets } from './secrets.js';

/** An asset in an external store has no id, so agents know every asset by this. */
export const assetKey = ({ folder }: FolderScope, name: string): string => `asset ${folder.name}/${name.toLowerCase()}`;

const MAY_STAND_IN_THE_FILE: readonly AssetType[] = ['Text', 'Bool', 'Integer'];

function fromText(type: AssetType, text: string): unknown {
  if (type === 'Text' || type === 'Secret') return text;
  return (type === 'Bool' ? booleanIn(text) : type === 'Integer' ? integerIn(text) : jsonIn(text)) ?? text;
}

async function valueOf({ type, value }: AssetEntry, at: string, secrets: Secrets, isStored: boolean) {
  if (typeof value === 'string' && !MAY_STAND_IN_THE_FILE.includes(type)) {
    throw new Problem(within(at, 'value'), `The value of a ${type} cannot be text in the file. Write {env: NAME}.`);
  }
  if (typeof value === 'string' || Reference.is(value)) {
    const text = await secrets.read('value', value, isStored);
    return text === MASK ? undefined : fromText(type, text);
  }
  if (typeof value === 'object' && 'password' in value) {
    // The gateway keeps the two together, so it cannot take the one and keep the other.
    const { password } = value;
    const needed = 'env' in password ? { ...password, ifUnset: undefined } : password;
    return { username: value.username, password: await secrets.read('value.password', needed, false) };
  }
  secrets.note('value', 'the file itself');
  return value;
}

/** Adds to `supplied` those whose values this apply has. */
export function planAssets(plan: Plan, scope: FolderScope, supplied: Set<unknown>): Promise<void> {
  const { api } = plan.given;
  const keyOf = ({ name }: { name: string }) => assetKey(scope, name);
  const existing = indexBy(scope.state.assets, keyOf);
  return plan.each(scope, 'assets', scope.entry?.assets, existing, keyOf, async (entry, at, current) => {
    const { name, type, description = '' } = entry;
    if (current && current.type !== type) {
      throw new Problem(
        within(at, 'type'),
        `The asset is a ${current.type}, for good. Remove it, or use another name.`,
      );
    }
    const secrets = new Secrets(plan, at);
    // Also if its value is at fault, so that the agents which use it are not refused as well.
    supplied.add(keyOf(entry));
    const value = await valueOf(entry, at, secrets, current !== undefined);
    if (value === undefined) supplied.delete(keyOf(entry));
    else checked(at, decode<unknown>(ASSET_VALUES[type], { value }, 'the asset'));

    const changes = current ? differences({ description: current.description }, { description }) : [];
    const verdict = secrets.verdict(!current, changes);
    if (!verdict) return;
    plan.add(scope, routes[current ? 'editAsset' : 'createAsset'].needs, {
      ...verdict,
      stage: 'credentials',
      what: `asset ${scope.folder.name}/${name}`,
      revision: current?.revision,
      run() {
        const params = { folderKey: scope.folder.id };
        if (!current) return api.send('createAsset', { params, body: { name, type, description, value } });
        const body = { description, value };
        return api.send('editAsset', { params: { ...params, asset: current.id }, body, ifMatch: current.revision });
      },
    });
  });
}
