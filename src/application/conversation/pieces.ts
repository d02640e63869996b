import { textPart, type Part } from '../../domain/a2a/model.js';
import { stringify } from '../../domain/json/verbatim.js';
import type { Piece } from '../ports/agent-runtime.js';

/** What a piece costs beside its content. */
const PIECE_BYTES = 16;

export function sizeOfPiece(piece: Piece): number {
  if (typeof piece === 'string') return piece.length + PIECE_BYTES;
  // A file's bytes need no escaping, so they are not gone through.
  return piece.kind === 'file'
    ? piece.bytes.length + stringify({ ...piece, bytes: '' }).length
    : stringify(piece).length;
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
