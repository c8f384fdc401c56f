// Seeded property tests, each as one tap assertion.
import fc from 'fast-check';

/** `predicate` fails by returning false or by throwing. */
export function holds(t, arbitraries, predicate, numRuns = 500) {
  t.doesNotThrow(() =>
    fc.assert(fc.property(...arbitraries, predicate), { seed: 1, numRuns, includeErrorInReport: true }),
  );
}

/** Texts made of up to `maxLength` of the pieces. */
export function soup(pieces, maxLength) {
  return fc.array(fc.constantFrom(...pieces), { maxLength, size: 'max' }).map((parts) => parts.join(''));
}

/** One of `samples`, in which up to `most` short stretches are replaced by one of `pieces`, or by nothing. */
export function mutationOf(samples, pieces, most = 2) {
  const edit = fc.tuple(
    fc.noBias(fc.nat(100_000)),
    fc.constantFrom(0, 0, 1, 1, 2, 5),
    fc.oneof(fc.constant(''), fc.constantFrom(...pieces)),
  );
  return fc
    .tuple(fc.constantFrom(...samples), fc.array(edit, { minLength: 1, maxLength: most }))
    .map(([sample, edits]) =>
      edits.reduce((text, [place, length, piece]) => {
        const at = place % (text.length + 1);
        return text.slice(0, at) + piece + text.slice(at + length);
      }, sample),
    );
}
