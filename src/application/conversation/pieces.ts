import { textPart, type Part } from '../../domain/a2a/model.js';
import type { Piece } from '../ports/agent-runtime.js';

/** What a piece costs beside its content. */
const PIECE_BYTES = 16;

export function sizeOfPiece(piece: Piece): number {
  if (typeof piece === 'string') return piece.length + PIECE_BYTES;
  if (piece.kind !== 'file' && piece.kind !== 'text') return JSON.stringify(piece).length;
  const { length } = piece.kind === 'file' ? piece.bytes : piece.text;
  return length + PIECE_BYTES + (piece.metadata ? JSON.stringify(piece.metadata).length : 0);
}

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
