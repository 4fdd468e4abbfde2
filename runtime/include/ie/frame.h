/* The frame around a loop, as the rewriter spells it: the way out for a loop
 * that the runtime has given up on, and the slices of an execution. */
#ifndef IE_FRAME_H
#define IE_FRAME_H

#include <ie/loop.h>

/* With fewer trips than `below`, the original runs and the runtime is not
 * asked: a `parallel for` the next `skips` times, and an `omp for` from now on.
 */
typedef struct ie_rest {
  unsigned long ie_below, ie_skips;
} ie_rest;

/* ie_record, and then the rest that is due; `below` is 0 for none. */
IE_API ie_rest ie_recordAndRest(ie_run *, const ie_site *);

/* So few short iterations gain nothing from a gather. Unlike a rest, this is
 * the same for all of a team, which can so take the whole construct as written.
 */
IE_INLINE int ie_isTiny(long __trips) { return __trips < 256; }

/* What the frame's end needs of its beginning. It stays in registers. */
typedef struct ie_frame {
  const ie_site *ie_loop;
  ie_rest *ie_given;
  int ie_isAwake, ie_valid;
  ie_pattern ie_seen;
} ie_frame;

IE_INLINE int ie_rests(const ie_frame *__frame, long __trips) {
  return (unsigned long)__trips <
         __atomic_load_n(&__frame->ie_given->ie_below, __ATOMIC_ACQUIRE);
}

IE_INLINE int ie_skips(const ie_frame *__frame, long __trips) {
  unsigned long *const __skips = &__frame->ie_given->ie_skips;
  const unsigned long __left = __atomic_load_n(__skips, __ATOMIC_RELAXED);
  if (!__left || !ie_rests(__frame, __trips))
    return 0;
  __atomic_store_n(__skips, __left - 1, __ATOMIC_RELAXED);
  return 1;
}

IE_INLINE ie_pattern ie_wake(ie_frame *__frame, long __trips, ie_u64 __key) {
  __frame->ie_isAwake = 1;
  return __frame->ie_seen = ie_patternOf(__trips, __key);
}

static __inline__ __attribute__((__unused__, __cold__)) void
ie_finish(ie_run *__run, const ie_site *__site, ie_rest *__rest, int __valid,
          ie_pattern __pattern) {
  ie_rest __due;
  if (__run->ie_duties & IE_DUTY_BARRIER) {
    IE_OMP(omp barrier)
  }
  if (__run->ie_duties & IE_DUTY_REVIEW) {
    IE_OMP(omp single)
    ie_review(__run, __site, __valid | IE_GIVES_OPERANDS, __pattern,
              ie_teamOf(ie_threadNumber(), ie_teamSize(), ie_level()));
  }
  __due = ie_recordAndRest(__run, __site);
  if (__due.ie_below) {
    __atomic_store_n(&__rest->ie_below, __due.ie_below, __ATOMIC_RELEASE);
    __atomic_store_n(&__rest->ie_skips, __due.ie_skips, __ATOMIC_RELAXED);
  }
}

IE_INLINE void ie_endFrame(const ie_frame *__frame, ie_run *__run) {
  if (IE_UNLIKELY(__frame->ie_isAwake))
    ie_finish(__run, __frame->ie_loop, __frame->ie_given, __frame->ie_valid,
              __frame->ie_seen);
}

/* IE_LOOP declares the site and the run. The linker may merge sites of one
 * name, so `id` stands for the whole text. A site is not constant, so that no
 * compiler merges two instances' sites. */
#define IE_LOOP(run, id, funcID, function, line, traits, targets, sources)     \
  static struct ie_site ie_site_##id = {funcID, id,     __FILE__, function,    \
                                        line,   traits, targets,  sources};    \
  static struct ie_rest ie_rest_##id;                                          \
  struct ie_frame run##_frame = {&ie_site_##id, &ie_rest_##id, 0, 0, {0, 0}};  \
  struct ie_run run
#define IE_BEGIN(run, valid, trips, key, threads)                              \
  (!ie_skips(&run##_frame, trips) &&                                           \
   ie_begin(&run, run##_frame.ie_loop, valid,                                  \
            ie_wake(&run##_frame, trips, key), threads))
#define IE_BEGIN_TEAM(run, valid, trips, key)                                  \
  (!ie_rests(&run##_frame, trips) &&                                           \
   ie_beginTeam(&run, run##_frame.ie_loop,                                     \
                IE_MAY_REVIEW | (run##_frame.ie_valid = valid),                \
                ie_wake(&run##_frame, trips, key)))
#define IE_BEGIN_SOLO(run, valid, trips, key)                                  \
  (IE_UNLIKELY(!ie_rests(&run##_frame, trips)) &&                              \
   ie_beginSolo(&run, run##_frame.ie_loop, valid,                              \
                ie_wake(&run##_frame, trips, key)))
#define IE_END(run) ie_endFrame(&run##_frame, &run)
#define IE_LANE(lane, run) struct ie_lane *const lane = ie_openLane(&run)
#define IE_SOLO_LANE(lane, run, copy)                                          \
  struct ie_lane *const lane = copy ? ie_openLane(&run) : (struct ie_lane *)0

/* How many iterations this thread runs before it asks again: that many in the
 * executor's body, or if negative, as written. Never 0. */
IE_API_IN_LOOP long ie_nextSlice(ie_lane *);

typedef struct ie_pace {
  ie_lane *ie_runner;
  long ie_left; /* Of the slice. */
  int ie_executes;
} ie_pace;
#define IE_PACE(pace, lane) struct ie_pace pace = {lane, 0, 0}

IE_INLINE void ie_renewPace(ie_pace *__pace) {
  const long __slice = ie_nextSlice(__pace->ie_runner);
  __pace->ie_executes = __slice > 0;
  __pace->ie_left = __slice > 0 ? __slice : -__slice;
}

/* Before each iteration of a loop that keeps its header: true for the executor.
 */
IE_INLINE int ie_step(ie_pace *__pace) {
  if (IE_UNLIKELY(--__pace->ie_left < 0)) {
    ie_renewPace(__pace);
    --__pace->ie_left;
  }
  return __pace->ie_executes;
}

/* A counted loop pays nothing for each iteration. Its threads share out strips,
 * which are the chunks of its schedule, and run each strip slice by slice. */
typedef struct ie_strips {
  long ie_trips, ie_count, ie_size;
  long ie_longer; /* So many of the first have one more iteration. */
} ie_strips;

/* The trips that the loop began with. */
IE_API long ie_tripsOf(const ie_lane *);

/* With a `chunk` of 0, each thread has one strip. */
IE_INLINE ie_strips ie_stripsOf(const ie_lane *__lane, long __chunk) {
  const long __trips = ie_tripsOf(__lane), __threads = ie_teamSize();
  const ie_strips __strips = {
      __trips,
      __chunk > 0 ? __trips / __chunk + (__trips % __chunk != 0) : __threads,
      __chunk > 0 ? __chunk : __trips / __threads,
      __chunk > 0 ? 0 : __trips % __threads};
  return __strips;
}
#define IE_STRIPS(strips, lane, ...)                                           \
  const struct ie_strips strips = ie_stripsOf(lane, (long)(__VA_ARGS__))

/* Iterations from `begin` up to `end`, counted from 0, and those left after. */
typedef struct ie_slice {
  long ie_begin, ie_end, ie_left;
} ie_slice;

IE_INLINE ie_slice ie_stripAt(const ie_strips *__strips, long __strip) {
  const int __isLonger = __strip < __strips->ie_longer;
  const long __begin = __strip * __strips->ie_size +
                       (__isLonger ? __strip : __strips->ie_longer);
  const long __size = __strips->ie_size + __isLonger,
             __rest = __strips->ie_trips - __begin;
  const ie_slice __slice = {__begin, __begin,
                            __size < __rest ? __size : __rest};
  return __slice;
}

IE_INLINE int ie_advance(ie_slice *__slice, ie_pace *__pace) {
  long __size;
  if (!__slice->ie_left)
    return 0;
  if (!__pace->ie_left)
    ie_renewPace(__pace);
  __size =
      __pace->ie_left < __slice->ie_left ? __pace->ie_left : __slice->ie_left;
  __slice->ie_begin = __slice->ie_end;
  __slice->ie_end += __size;
  __slice->ie_left -= __size;
  __pace->ie_left -= __size;
  return 1;
}

#define IE_FOR_SLICES(slice, strips, strip, pace)                              \
  for (struct ie_slice slice = ie_stripAt(&strips, strip);                     \
       ie_advance(&slice, &pace);)
#define IE_FOR(T, counter, first, slice)                                       \
  for (T counter = (T)((ie_u64)first + (ie_u64)slice.ie_begin),                \
         slice##_end = (T)((ie_u64)first + (ie_u64)slice.ie_end);              \
       counter < slice##_end; ++counter)

/* Compilers inline a static function that has one call, which a copy of the
 * loop would make two. */
#if defined(__OPTIMIZE__) && !defined(__NO_INLINE__)
#define IE_CALLED_ONCE(...) __VA_ARGS__ __attribute__((__always_inline__))
#else
#define IE_CALLED_ONCE(...)
#endif

#endif
