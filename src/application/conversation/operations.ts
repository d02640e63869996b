import { erase } from './order-erasure.js';
import * as review from './review.js';

export const conversationUseCases = { erase, ...review };
