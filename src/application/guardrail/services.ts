export interface GuardrailServices {}
