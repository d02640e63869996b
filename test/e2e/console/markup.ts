import { expect } from 'vitest';

/** Text that would leave an element behind, if a page took it for markup. */
export const MARKUP = '<img id="injected" src=x onerror="alert(1)">';

export const expectNoMarkup = async (page) => expect(await page.locator('#injected').count()).toBe(0);
