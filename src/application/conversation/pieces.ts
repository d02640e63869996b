import { textPart, type Part } from '../../domain/a2a/model.js';
import { roughLength } from '../../domain/json/write.js';
import type { Piece } from '../ports/agent-runtime.js';

/** What a piece costs beside its content. */
const PIECE_BYTES = 16;

export const sizeOfPiece = (piece: Piece): number => roughLength(piece) + PIECE_BYTES;

/** Strings that follow one another make one text part. */
export function partsOf(pieces: readonly Piece[]): Part[] {
  const parts: Part[] = [];
  let text = '';
  for (const [index, piece] of pieces.entries()) {
    if (typeof piece !== 'string') parts.push(piece);
    else if (typeof pieces[index + 1] === 'string') text += piece;
    else {
      parts.push(textPart(text + piece));
      text = '';
    }
  }
  return parts;
}
