/* The branch between a loop's executor and its original. A loop has one of
 * three shapes, each with its own way to begin:
 *
 *   ie_begin      a combined `parallel for`: the initial thread decides
 *   ie_beginTeam  an `omp for` where barriers are harmless: the team meets
 *   ie_beginSolo  any other `omp for`: each thread decides for itself
 *
 * Each returns 0 for the original or the number of an executor copy, and is
 * followed by ie_end. In a copy, each thread works through its own lane. */
#ifndef IE_LOOP_H
#define IE_LOOP_H

#include <ie/flags.h>

#define IE_INLINE                                                              \
  static __inline__ __attribute__((__always_inline__, __unused__))

#define IE_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define IE_UNLIKELY(condition) __builtin_expect(!!(condition), 0)

typedef __SIZE_TYPE__ ie_size;
typedef __UINTPTR_TYPE__ ie_address;

/* What the rewriter knows of a loop. */
enum {
  IE_OWN_OUTER_LOOP = 1 << 0, /* A serial loop in its function encloses it. */
  IE_NEVER_VALID = 1 << 1,    /* So does an invalid structure. */
  IE_PROMOTABLE = 1 << 2,     /* Flags may be missing: repetition counts. */
  IE_DYNAMIC = 1 << 3,        /* Iterations have no stable thread. */
  IE_REMAPPABLE = 1 << 4,     /* The copy takes its chunk from ie_chunk. */
  IE_ORDERABLE = 1 << 5,      /* Threads in turn give the serial order. */
  IE_REPLAYABLE = 1 << 6,    /* A logged update has the bits of a direct one. */
  IE_LOCKED_READS = 1 << 7,  /* A read under a lock may alias a target. */
  IE_REDUCTION = 1 << 8,     /* The original has no atomics to pay for. */
  IE_NOWAIT = 1 << 9,        /* The original ends without a barrier. */
  IE_COPIES = 1 << 10,       /* Some source may be read from a copy. */
  IE_HOLDS_BARRIER = 1 << 11 /* So no thread may wait for another to finish. */
};

typedef struct ie_site {
  ie_u64 funcID;
  ie_u64 id;
  const char *file, *function;
  unsigned line, traits;
  unsigned targets, sources; /* Arrays scattered to, and loads gathered. */
} ie_site;

/* One execution, as one thread sees it. Only the runtime reads the fields. */
typedef struct ie_run {
  void *site, *driver;
  double started;
  int duties, copy;
} ie_run;

/* What selects a plan. `trips` is 0 if unknown; `key` mixes the addresses of
 * the index arrays. */
typedef struct ie_pattern {
  long trips;
  ie_u64 key;
} ie_pattern;

typedef struct ie_team {
  int thread, threads, level;
} ie_team;

typedef struct ie_lane ie_lane;

/* What inline code needs of a target or a source. The loop works on a local
 * copy, which stays in registers, and takes it anew after each call into the
 * runtime. */
typedef struct ie_view {
  /* The window: accesses to [begin, begin + bytes) need no call. */
  ie_address begin;
  ie_size bytes;
  ie_address image; /* What `begin` maps to. */
  /* Only in the local copy: where the loop's array starts, and that less
   * `begin`. Compilers cancel `base` against a subscript's, which saves
   * instructions. */
  ie_address base, lead;
  /* The runtime holds a deferred update or a copy of these addresses, so it
   * must hear of a plain use first. `watchBegin` is a multiple of 64. */
  ie_address watchBegin;
  ie_size watchBytes;
  struct ie_view *master;
  void (*conflict)(struct ie_view *master, ie_address, ie_size);
} ie_view;

/* A large array is cut into segments that fit the cache, and its accesses are
 * sorted into one queue for each. An entry is an offset into the segment and
 * then a value, with no padding: queues are bound by memory bandwidth. */
enum { IE_SEGMENT_BITS = 16, IE_QUEUE_LOOKAHEAD = 128 };
typedef unsigned short ie_offset;
typedef struct ie_cursor {
  char *entry, *end;
} ie_cursor;

IE_API int ie_decide(ie_run *, const ie_site *, int valid, ie_pattern, ie_team);
IE_API int ie_decideSolo(ie_run *, const ie_site *, int valid, ie_pattern,
                         ie_team);
IE_API int ie_mustMeet(ie_run *, const ie_site *, int valid, ie_pattern,
                       ie_team);
IE_API void ie_decideForTeam(ie_run *, const ie_site *, int valid, ie_pattern,
                             ie_team);
IE_API int ie_follow(ie_run *, void *driver, int copy);
IE_API ie_lane *ie_takeLane(const ie_run *, int thread, int threads);
IE_API int ie_finishLane(ie_lane *);
IE_API void ie_mergeLane(ie_lane *);
IE_API void ie_record(ie_run *);

/* The chunk of a static schedule; `written` is the user's, or 0. */
IE_API long ie_chunk(const ie_lane *, long written);

/* Bits of ie_run.duties that this header acts on. */
enum { IE_DUTY_BARRIER = 1 };

/* Or-ed into `valid`: the original's reduction would overflow a stack. */
enum { IE_AVOID_ORIGINAL = 2 };
IE_INLINE int ie_overflows(ie_size privateBytes) {
  return privateBytes > 256 * 1024 ? IE_AVOID_ORIGINAL : 0;
}

IE_INLINE ie_u64 ie_mix(ie_u64 key, const volatile void *array) {
  return (key ^ (ie_address)array) * 0x9e3779b1u + (key >> 29);
}

IE_INLINE ie_pattern ie_patternOf(long trips, ie_u64 key) {
  const ie_pattern pattern = {trips > 0 ? trips : 0, key};
  return pattern;
}

#define IE_TRIPS(first, bound) ((long)((ie_u64)(bound) - (ie_u64)(first)))

IE_INLINE void ie_copyView(ie_view *view, const ie_view *master,
                           ie_address base) {
  *view = *master;
  view->base = base;
  view->lead = base - view->begin;
}
IE_INLINE void ie_renewView(ie_view *view) {
  ie_copyView(view, view->master, view->base);
}

/* How far `at` lies into the window. */
IE_INLINE ie_size ie_placeOf(const ie_view *view, ie_address at) {
  return at - view->base + view->lead;
}

IE_INLINE void ie_check(ie_view *view, ie_address at, ie_size bytes,
                        ie_size alignment) {
  const ie_size straddle = bytes <= alignment && bytes <= 64 ? 0 : bytes - 1;
  if (IE_UNLIKELY(at + straddle - view->watchBegin <
                  view->watchBytes + straddle)) {
    view->master->conflict(view->master, at, bytes);
    ie_renewView(view);
  }
}

#ifdef __cplusplus
#define IE_AUTO auto
#define IE_HOISTED __attribute__((__unused__)) const auto
#else
#define IE_AUTO __extension__ __auto_type
#define IE_HOISTED __extension__ __attribute__((__unused__)) const __auto_type
#endif

/* The lvalue itself, once the target or source has settled what it holds. */
#ifdef __cplusplus
extern "C++" {
template <class T> IE_INLINE T ie_watched(ie_view *view, T &&object) {
  ie_check(view, (ie_address)__builtin_addressof(object), sizeof(T),
           __alignof__(T));
  return static_cast<T &&>(object);
}
template <class Holder, class T>
IE_INLINE T &ie_watchedElements(Holder *holder, T &container) {
  if (container.size() > 0)
    ie_check(&holder->view, (ie_address)container.data(),
             container.size() * sizeof *container.data(), 0);
  return container;
}
}
#define IE_WATCHED(holder, ...) ie_watched(&(holder)->view, (__VA_ARGS__))
#else
#define IE_WATCHED(holder, ...)                                                \
  (*__extension__({                                                            \
    __auto_type __ie_object = &(__VA_ARGS__);                                  \
    ie_check(&(holder)->view, (ie_address)__ie_object, sizeof *__ie_object,    \
             __alignof__(*__ie_object));                                       \
    __ie_object;                                                               \
  }))
#endif

#ifdef _OPENMP
/* Under other names, so that they agree with any declaration of the user's. */
IE_API int ie_threadNumber(void) __asm__("omp_get_thread_num");
IE_API int ie_teamSize(void) __asm__("omp_get_num_threads");
IE_API int ie_maxThreads(void) __asm__("omp_get_max_threads");
IE_API int ie_level(void) __asm__("omp_get_level");
IE_API int ie_leagueSize(void) __asm__("omp_get_num_teams");
#define IE_OMP(directive) _Pragma(#directive)
#else
IE_INLINE int ie_threadNumber(void) { return 0; }
IE_INLINE int ie_teamSize(void) { return 1; }
IE_INLINE int ie_maxThreads(void) { return 1; }
IE_INLINE int ie_level(void) { return 0; }
IE_INLINE int ie_leagueSize(void) { return 1; }
#define IE_OMP(directive)
#endif

/* The level is above 1 wherever another team may run beside this one. */
IE_INLINE ie_team ie_teamOf(int thread, int threads, int level) {
  const ie_team team = {thread, threads, level + (ie_leagueSize() > 1 ? 2 : 0)};
  return team;
}

/* `threads` bounds the size of the team to come. */
IE_INLINE int ie_begin(ie_run *run, const ie_site *site, int valid,
                       ie_pattern pattern, int threads) {
  return ie_decide(run, site, valid, pattern,
                   ie_teamOf(0, threads, ie_level() + 1));
}

IE_INLINE int ie_beginSolo(ie_run *run, const ie_site *site, int valid,
                           ie_pattern pattern) {
  return ie_decideSolo(run, site, valid, pattern,
                       ie_teamOf(ie_threadNumber(), ie_teamSize(), ie_level()));
}

static __inline__ __attribute__((__unused__)) int
ie_beginTeam(ie_run *run, const ie_site *site, int valid, ie_pattern pattern) {
  const ie_team team = ie_teamOf(ie_threadNumber(), ie_teamSize(), ie_level());
  void *driver = run->driver = (void *)0;
  int copy = 0;
  if (!ie_mustMeet(run, site, valid, pattern, team))
    return 0;
  IE_OMP(omp barrier)
  IE_OMP(omp single copyprivate(driver, copy)) {
    ie_decideForTeam(run, site, valid, pattern, team);
    driver = run->driver;
    copy = run->copy;
  }
  return ie_follow(run, driver, copy);
}

IE_INLINE ie_lane *ie_openLane(const ie_run *run) {
  return ie_takeLane(run, ie_threadNumber(), ie_teamSize());
}

/* Applies what the thread deferred. A solo lane never reaches the barrier. */
static __inline__ __attribute__((__unused__)) void ie_closeLane(ie_lane *lane) {
  if (lane && ie_finishLane(lane)) {
    IE_OMP(omp barrier)
    ie_mergeLane(lane);
  }
}

static __inline__ __attribute__((__unused__)) void ie_end(ie_run *run) {
  if (run->duties & IE_DUTY_BARRIER) {
    IE_OMP(omp barrier)
  }
  if (run->duties)
    ie_record(run);
}

#endif
