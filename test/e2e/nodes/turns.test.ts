import { expect, test } from 'vitest';
import { codeOf } from '../../support/a2a.js';
import { eventually } from '../../support/call-bed.js';
import { deploy, saying, says, startModel, talk, wordsIn } from '../../support/inbound.js';
import { withPostgres } from '../../support/postgres.js';
import { at, useNodes } from './bed.js';

for (const kind of ['postgres', 'postgres and eventstoredb']) {
  withPostgres(`conversations on two nodes, on ${kind}`, () => {
    const bed = useNodes(kind);

    async function modelled() {
      const model = await startModel();
      const agent = await deploy(bed.one.admin, bed.folder, { runtime: model.runtime });
      const ada = await bed.one.admin.newUser(bed.folder);
      const on = (node) => talk(at(node, agent), ada);
      return { model, agent, ada, on, here: on(bed.one), there: on(bed.other) };
    }

    const stateOn = (node, id) => async () => (await node.get(id)).status.state;

    test('each turn goes on from the last, whichever node ran that', async () => {
      const { here, there, model } = await modelled();
      const { id, contextId } = await here.say('0');
      for (let n = 1; n < 6; n++) expect((await [here, there][n % 2].say(`${n}`, { contextId })).id).toBe(id);
      expect((await here.history(id)).join('')).toBe('001122334455');
      expect(model.calls.at(-1).json.messages).toHaveLength(11);
    });

    test('a turn on one is running to the other, which refuses a message and can cancel it', async () => {
      const { here, there, model, agent, ada } = await modelled();
      const stalled = model.stall();
      const { id, contextId } = await here.begin('first');
      const { closed } = await stalled;

      expect([await stateOn(there, id)(), codeOf(await there.post(saying('second', { contextId })))]).toEqual([
        'working',
        'CONVERSATION_BUSY',
      ]);
      expect((await there.list({ status: 'TASK_STATE_WORKING' })).totalSize).toBe(1);
      expect((await bed.other.as(ada.token).get(`${agent.path}/conversations`)).body.items).toMatchObject([
        { state: 'working' },
      ]);
      expect((await there.cancel(id)).status.state).toBe('canceled');
      await closed;
      expect([await stateOn(here, id)(), model.calls.length]).toEqual(['canceled', 1]);
    });

    test("a repeat on the other waits for the first copy's reply", async () => {
      const { here, there, model } = await modelled();
      const [stalled, message] = [model.stall(), saying('once')];
      const first = here.ask(message);
      const { finish } = await stalled;
      const repeat = there.ask(message);
      await eventually(async () => (await bed.other.admin.get('/status')).body.openCalls).toBe(1);
      finish(', yes');
      expect([wordsIn((await repeat).status.message), (await repeat).id, model.calls.length]).toEqual([
        'Well, yes',
        (await first).id,
        1,
      ]);
    });

    test('copies that reach both at the same moment run once', async () => {
      const { here, there, model } = await modelled();
      const { contextId } = await here.say('first');
      for (let round = 0; round < 10; round++) {
        const message = saying(`round ${round}`, round % 2 ? { contextId } : {});
        const [one, other] = await Promise.all([here.ask(message), there.ask(message)]);
        expect([other.id, other.status]).toEqual([one.id, one.status]);
      }
      expect([model.calls.length, (await here.list()).totalSize]).toEqual([11, 6]);
    });

    test('an erasure on one stops the turn on the other, and leaves none of its values', async () => {
      const { here, model } = await modelled();
      const stalled = model.stall();
      const { id } = await here.begin('first');
      const { closed } = await stalled;
      expect((await bed.other.admin.post('/erasures', { taskId: id })).status).toBeLessThan(300);
      await closed;
      await eventually(async () => (await bed.one.admin.get('/status')).body.openCalls).toBe(0);
      expect(await bed.cluster.store.sql('SELECT id FROM sealed_values WHERE owner = $1', id)).toEqual([]);
    });

    test('the turn of a node that was killed reads as failed once its lease has lapsed, and the conversation goes on', async () => {
      const [{ here, on, model }, third] = [await modelled(), await bed.third()];
      const stalled = model.stall();
      const { id, contextId } = await on(third).begin('first');
      await stalled;
      await third.kill();
      await eventually(stateOn(here, id)).toBe('failed');
      model.script.push(says('Two'));
      await here.say('second', { contextId });
      expect(await here.history(id)).toEqual(['first', 'second', 'Two']);
    });

    test('a turn whose reply the store did not take reads as failed on the others, though its node is live', async () => {
      const [{ here, on, model }, third] = [await modelled(), await bed.third({ 'node-lease': '20s' })];
      const stalled = model.stall();
      const answer = on(third).post(saying('first'));
      const { finish } = await stalled;
      third.link.cut();
      finish(', no');
      expect(codeOf(await answer)).toBe('STORE_UNAVAILABLE');
      third.link.isDown = false;
      const [{ id }] = (await here.list()).tasks;
      await eventually(stateOn(here, id)).toBe('failed');
      expect((await bed.one.admin.get('/status')).body.otherNodes).toContain(
        (await third.admin.get('/status')).body.nodeId,
      );
    });
  });
}
