/* The order of a counted loop's iterations. Strips and slices count positions,
 * and a guide says which iteration is at each, and fetches what it will need.
 * Without a guide, each iteration is at its own position. */
#ifndef IE_ORDER_H
#define IE_ORDER_H

#include <ie/frame.h>

typedef struct ie_guide ie_guide;

/* Null unless this execution has an order, or looks for one. It comes before
 * the targets or sources are opened; `traced` has a bit for each of those whose
 * addresses tell which iterations belong together. */
IE_API ie_guide *ie_openGuide(ie_lane *, unsigned __traced);
#define IE_GUIDE(guide, lane, traced)                                          \
  struct ie_guide *const guide = ie_openGuide(lane, traced)

/* What follows is only ever prefetched. */
enum { IE_MOST_SHOWN = 8 };

/* An array of rows that the loop picks irregularly. The first is the traced
 * one, and any other has the same row picked with it. */
IE_API void ie_showRows(ie_guide *, const volatile void *__array,
                        ie_size __rowBytes);
#define IE_SHOW_ROWS(guide, array, step)                                       \
  ie_showRows(guide, array, (ie_size)(step) * sizeof *(array))

typedef struct ie_span {
  ie_address ie_begin;
  ie_size ie_bytes;
} ie_span;
IE_INLINE ie_span ie_spanOf(ie_address __begin, ie_size __bytes) {
  const ie_span __span = {__begin, __bytes};
  return __span;
}
#define IE_SPAN(array, first, count)                                           \
  ie_spanOf((ie_address)(array) + (ie_size)(first) * sizeof *(array),          \
            (ie_size)(count) * sizeof *(array))

/* What the first iteration uses of an array, and how far on the next one's is.
 */
IE_API void ie_showOwn(ie_guide *, ie_span, ie_size __strideBytes);
#define IE_SHOW_OWN(guide, array, first, count, step)                          \
  ie_showOwn(guide, IE_SPAN(array, first, count),                              \
             (ie_size)(step) * sizeof *(array))

/* For `valid`: iterations that write one span and use the other may depend on
 * each other. */
IE_INLINE int ie_overlap(ie_span __a, ie_span __b) {
  return __a.ie_begin < __b.ie_begin + __b.ie_bytes &&
                 __b.ie_begin < __a.ie_begin + __a.ie_bytes
             ? IE_KEEP_ORDER
             : 0;
}

/* The size of a strip; `written` is that without a guide. */
IE_API long ie_guidedChunk(const ie_guide *, long __written);
#define IE_GUIDED_CHUNK(guide, ...)                                            \
  (guide ? ie_guidedChunk(guide, (long)(__VA_ARGS__)) : (long)(__VA_ARGS__))

/* The iterations at the next `count` positions: those listed, or with null the
 * positions themselves. */
typedef struct ie_batch {
  const unsigned *ie_iterations;
  long ie_count;
} ie_batch;
IE_API_IN_LOOP ie_batch ie_nextBatch(ie_guide *, long __position,
                                     long __sliceEnd, long __stripEnd);

/* Consecutive iterations, from `begin` up to `end`. */
typedef struct ie_leg {
  long ie_begin, ie_end, ie_position;
  const unsigned *ie_next, *ie_last;
} ie_leg;

IE_INLINE ie_leg ie_legBefore(const ie_slice *__slice) {
  const ie_leg __leg = {0, 0, __slice->ie_begin, 0, 0};
  return __leg;
}

IE_INLINE int ie_nextLeg(ie_leg *__leg, const ie_slice *__slice,
                         ie_guide *__guide) {
  if (__leg->ie_next == __leg->ie_last) {
    const long __position = __leg->ie_position;
    ie_batch __batch = {0, __slice->ie_end - __position};
    if (!__batch.ie_count)
      return 0;
    if (__guide)
      __batch = ie_nextBatch(__guide, __position, __slice->ie_end,
                             __slice->ie_end + __slice->ie_left);
    __leg->ie_position += __batch.ie_count;
    if (!__batch.ie_iterations) {
      __leg->ie_begin = __position;
      __leg->ie_end = __leg->ie_position;
      return 1;
    }
    __leg->ie_next = __batch.ie_iterations;
    __leg->ie_last = __batch.ie_iterations + __batch.ie_count;
  }
  __leg->ie_begin = *__leg->ie_next++;
  __leg->ie_end = __leg->ie_begin + 1;
  return 1;
}

#define IE_FOR_GUIDED(T, counter, first, slice, guide)                         \
  for (struct ie_leg slice##_leg = ie_legBefore(&slice);                       \
       ie_nextLeg(&slice##_leg, &slice, guide);)                               \
  IE_FOR(T, counter, first, slice##_leg)

/* One step of this thread's part in planning. It is true, for all of the team,
 * if another follows. */
IE_API int ie_planOrder(ie_guide *);

/* After the lane is closed. */
static __inline__ __attribute__((__unused__)) void
ie_closeGuide(ie_guide *__guide) {
  while (__guide && ie_planOrder(__guide)) {
    IE_OMP(omp barrier)
  }
}

#endif
