/* The branch between a loop's executor and its original. A loop has one of
 * three shapes, each with its own way to begin:
 *
 *   ie_begin      a combined `parallel for`: the initial thread decides
 *   ie_beginTeam  an `omp for` where barriers are harmless: the team meets
 *   ie_beginSolo  any other `omp for`: each thread decides for itself
 *
 * Each returns 0 for the original or the number of an executor copy, and is
 * followed by ie_end; frame.h wraps both. In a copy, each thread works through
 * its own lane. */
#ifndef IE_LOOP_H
#define IE_LOOP_H

#include <ie/flags.h>

#define IE_INLINE                                                              \
  static __inline__ __attribute__((__always_inline__, __unused__))

#define IE_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define IE_UNLIKELY(condition) __builtin_expect(!!(condition), 0)

/* For what a loop calls. Across a call that may throw, GCC keeps real numbers
 * on the stack, even where the call is never made. */
#ifdef __cplusplus
#define IE_NOEXCEPT noexcept
#else
#define IE_NOEXCEPT
#endif
#ifdef __clang__ /* It would make the attribute a part of the type. */
#define IE_API_IN_LOOP IE_API
#else
#define IE_API_IN_LOOP IE_API __attribute__((__nothrow__))
#endif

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
  IE_REPLAYABLE = 1 << 6,   /* A logged update has the bits of a direct one. */
  IE_LOCKED_READS = 1 << 7, /* A read under a lock may alias a target. */
  IE_REDUCTION = 1 << 8,    /* The original has no atomics to pay for. */
  IE_NOWAIT = 1 << 9,       /* The original ends without a barrier. */
  IE_COPIES = 1 << 10,      /* Some source may be read from a copy. */
  IE_HOLDS_BARRIER = 1 << 11, /* So no thread may wait for another to finish. */
  IE_FENCED = 1 << 12, /* Locks or fences order the updates for others. */
  IE_SEES_ORIGINAL = 1 << 13, /* A read may be of a reduced array's original. */
  IE_WIDENS_CHUNKS = 1 << 14, /* The order rests on ie_chunk. */
  IE_SLICED = 1 << 15,        /* The first copy has the body as written too. */
  IE_GUIDED = 1 << 16,        /* It takes its iterations from a guide. */
  IE_INDEPENDENT = 1 << 17,   /* They may run in any order. */
  IE_NEEDS_TEAM = 1 << 18,    /* That follows only from a team's racing. */
  IE_REMOTE = 1 << 19,        /* See remote.h, as for the rest. */
  IE_JOINED = 1 << 20,        /* Each of its threads joins the scope. */
  IE_SHARED_OUT =
      1 << 21,          /* Each has a scope of its own, as in an `omp for`. */
  IE_SEES_ALL = 1 << 22 /* If one of its accesses has a shim, then all have. */
};

typedef struct ie_site {
  ie_u64 ie_funcID;
  ie_u64 ie_id;
  const char *ie_file, *ie_function;
  unsigned ie_line, ie_traits;
  /* Arrays scattered to, and loads gathered. */
  unsigned ie_targets, ie_sources;
} ie_site;

/* One execution, as one thread sees it. Only the runtime reads the fields. */
typedef struct ie_run {
  void *ie_siteRecord, *ie_driver;
  double ie_started;
  int ie_duties;
  int copy;
} ie_run;

/* What selects a plan. `trips` is 0 if unknown; `key` mixes the addresses of
 * the index arrays. */
typedef struct ie_pattern {
  long ie_trips;
  ie_u64 ie_key;
} ie_pattern;

typedef struct ie_team {
  int ie_thread, ie_threads, ie_level;
} ie_team;

typedef struct ie_lane ie_lane;

/* What inline code needs of a target or a source. The loop works on a local
 * copy, which stays in registers, and takes it anew after each call into the
 * runtime. */
typedef struct ie_view {
  /* The window: accesses to [begin, begin + bytes) need no call. */
  ie_address ie_begin;
  ie_size ie_bytes;
  ie_address ie_image; /* What `begin` maps to. */
  /* Only in the local copy: where the loop's array starts, and that less
   * `begin`. Compilers cancel `base` against a subscript's, which saves
   * instructions. */
  ie_address ie_base, ie_lead;
  /* The runtime holds a deferred update or a copy of these addresses, so it
   * must hear of a plain use first. `watchBegin` is a multiple of 64. */
  ie_address ie_watchBegin;
  ie_size ie_watchBytes;
  struct ie_view *ie_master;
  void (*ie_conflict)(struct ie_view *__master, ie_address,
                      ie_size) IE_NOEXCEPT;
} ie_view;

/* A large array is cut into segments that fit the cache, and its accesses are
 * sorted into one queue for each. An entry is an offset into the segment and
 * then a value, with no padding: queues are bound by memory bandwidth. */
enum { IE_SEGMENT_BITS = 16, IE_QUEUE_LOOKAHEAD = 128 };
typedef unsigned short ie_offset;
typedef struct ie_cursor {
  char *ie_entry, *ie_end;
} ie_cursor;

IE_API int ie_decide(ie_run *, const ie_site *, int __valid, ie_pattern,
                     ie_team);
IE_API int ie_decideSolo(ie_run *, const ie_site *, int __valid, ie_pattern,
                         ie_team);
IE_API int ie_mustMeet(ie_run *, const ie_site *, int __valid, ie_pattern,
                       ie_team);
IE_API void ie_decideForTeam(ie_run *, const ie_site *, int __valid, ie_pattern,
                             ie_team);
IE_API int ie_follow(ie_run *, void *__driver, int __copy);
IE_API ie_lane *ie_takeLane(const ie_run *, int __member, int __threads);
IE_API int ie_finishLane(ie_lane *);
IE_API void ie_mergeLane(ie_lane *);
IE_API void ie_record(ie_run *);
IE_API void ie_review(ie_run *, const ie_site *, int __valid, ie_pattern,
                      ie_team);
IE_API void ie_answerRollCall(int __member);

/* The chunk of a static schedule; `written` is the user's, or 0. */
IE_API long ie_chunk(const ie_lane *, long __written);

/* Bits of ie_run.duties that this header acts on. */
enum { IE_DUTY_BARRIER = 1, IE_DUTY_REVIEW = 1 << 8 };

/* Or-ed into `valid`. */
enum {
  IE_AVOID_ORIGINAL = 2, /* The original's reduction would overflow a stack. */
  IE_GIVES_OPERANDS = 4, /* An update that misses tells its operand. */
  IE_MAY_CALL_ROLL = 8,  /* ie_decide may ask for that, by returning -1. */
  IE_IS_BOUND = 16, /* A roll call without its `proc_bind` could end threads. */
  IE_KEEP_ORIGINAL = 32,
  IE_MAY_REVIEW = 64, /* The team can meet after the loop, instead of before. */
  IE_KEEP_ORDER =
      128 /* Arrays overlap, so iterations may not be independent. */
};
/* GCC deals out static chunks in the counter's type, which may be `int`. */
IE_INLINE int ie_chunksOverflow(long __trips, long __chunk, int __threads) {
  const long __room =
      (0x7fffffff - __trips) / 2 / (__threads > 0 ? __threads : 1024);
  return __room < 4096 || __room < __chunk ? IE_KEEP_ORIGINAL : 0;
}
IE_INLINE int ie_overflows(ie_size __privateBytes) {
  return __privateBytes > 256 * 1024 ? IE_AVOID_ORIGINAL : 0;
}

IE_INLINE ie_u64 ie_mix(ie_u64 __key, const volatile void *__array) {
  return (__key ^ (ie_address)__array) * 0x9e3779b1u + (__key >> 29);
}

IE_INLINE ie_pattern ie_patternOf(long __trips, ie_u64 __key) {
  const ie_pattern __pattern = {__trips > 0 ? __trips : 0, __key};
  return __pattern;
}

/* The iterations from `first` up to `bound`, with a counter of type `T`. */
#define IE_COUNT(T, first, bound, includesBound)                               \
  ie_count((ie_u64)(T)(first), (ie_u64)(T)(bound), (T) - 1 < (T)1,             \
           includesBound)
IE_INLINE long ie_count(ie_u64 __first, ie_u64 __bound, int __isSigned,
                        int __includesBound) {
  return (__isSigned ? (long)__first <= (long)__bound : __first <= __bound)
             ? (long)(__bound - __first + (ie_u64)__includesBound)
             : 0;
}

IE_INLINE void ie_copyView(ie_view *__view, const ie_view *__master,
                           ie_address __base) {
  *__view = *__master;
  __view->ie_base = __base;
  __view->ie_lead = __base - __view->ie_begin;
}
IE_INLINE void ie_renewView(ie_view *__view) {
  ie_copyView(__view, __view->ie_master, __view->ie_base);
}

/* Field by field, as compilers keep in memory what `memset` has touched. */
IE_INLINE void ie_clearView(ie_view *__view, ie_address __base) {
  const ie_view __none = {0, 0, 0, 0, 0, 0, 0, 0, 0};
  ie_copyView(__view, &__none, __base);
}

/* How far `at` lies into the window. */
IE_INLINE ie_size ie_placeOf(const ie_view *__view, ie_address __at) {
  return __at - __view->ie_base + __view->ie_lead;
}

/* Or-ed into a size: the program may use any part of the range, or none. */
#define IE_ANY_PART (~(~(ie_size)0 >> 1))

IE_INLINE void ie_check(ie_view *__view, ie_address __at, ie_size __bytes,
                        ie_size __alignment, ie_size __part) {
  const ie_size __straddle =
      __bytes <= __alignment && __bytes <= 64 ? 0 : __bytes - 1;
  if (IE_UNLIKELY(__at + __straddle - __view->ie_watchBegin <
                  __view->ie_watchBytes + __straddle)) {
    __view->ie_master->ie_conflict(__view->ie_master, __at, __bytes | __part);
    ie_renewView(__view);
  }
}

#ifdef __cplusplus
#define IE_AUTO auto
#define IE_HOISTED __attribute__((__unused__)) const auto
#else
#define IE_AUTO __extension__ __auto_type
#define IE_HOISTED __extension__ __attribute__((__unused__)) const __auto_type
#endif

/* The lvalue itself, once the target or source has settled what it holds. The
 * program uses every byte of one that is IE_WATCHED. IE_WATCHED_POINTEE gives
 * back a pointer, which may be null. */
#define IE_WATCHED(holder, ...) IE_WATCH(holder, 0, __VA_ARGS__)
#define IE_WATCHED_PART(holder, ...) IE_WATCH(holder, IE_ANY_PART, __VA_ARGS__)

#ifdef __cplusplus
extern "C++" {
template <class _Tp>
IE_INLINE _Tp &&ie_watched(ie_view *__view, ie_size __part, _Tp &&__object) {
  ie_check(__view, (ie_address)__builtin_addressof(__object), sizeof(_Tp),
           __alignof__(_Tp), __part);
  return static_cast<_Tp &&>(__object);
}
template <class _Tp>
IE_INLINE _Tp *ie_watchedPointee(ie_view *__view, _Tp *__pointer) {
  ie_check(__view, (ie_address)__pointer, sizeof(_Tp), __alignof__(_Tp),
           IE_ANY_PART);
  return __pointer;
}
template <class _Tp>
IE_INLINE auto ie_elementsOf(_Tp &__container) -> decltype(__container.data()) {
  return __container.data();
}
/* Only a hint, since compilers may lay out a closure differently. */
template <class _Tp>
IE_INLINE const void *ie_pointerIn(const _Tp &__object, ie_size __offset) {
  const void *__pointer = 0;
  if (__offset + sizeof __pointer <= sizeof __object)
    __builtin_memcpy(&__pointer,
                     (const char *)__builtin_addressof(__object) + __offset,
                     sizeof __pointer);
  return __pointer;
}
template <class _Tp> IE_INLINE ie_size ie_bytesIn(_Tp &__container) {
  return __container.size() * sizeof *__container.data();
}
template <class _Holder, class _Tp>
IE_INLINE _Tp &ie_watchedElements(_Holder *__holder, _Tp &__container) {
  if (ie_bytesIn(__container))
    ie_check(&__holder->ie_head, (ie_address)__container.data(),
             ie_bytesIn(__container), 0, IE_ANY_PART);
  return __container;
}
}
#define IE_WATCH(holder, part, ...)                                            \
  ie_watched(&(holder)->ie_head, part, (__VA_ARGS__))
#define IE_WATCHED_POINTEE(holder, ...)                                        \
  ie_watchedPointee(&(holder)->ie_head, (__VA_ARGS__))
#else
#define IE_WATCHED_POINTEE(holder, ...)                                        \
  (&IE_WATCHED_PART(holder, *(__VA_ARGS__)))
#define IE_WATCH(holder, part, ...)                                            \
  (*__extension__({                                                            \
    __auto_type __ie_object = &(__VA_ARGS__);                                  \
    ie_check(&(holder)->ie_head, (ie_address)__ie_object, sizeof *__ie_object, \
             __alignof__(*__ie_object), part);                                 \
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
IE_API int ie_activeLevel(void) __asm__("omp_get_active_level");
IE_API int ie_mostActiveLevels(void) __asm__("omp_get_max_active_levels");
IE_API int ie_threadLimit(void) __asm__("omp_get_thread_limit");
IE_API int ie_adjustsTeams(void) __asm__("omp_get_dynamic");
IE_INLINE int ie_mayBeAlone(void) {
  return ie_adjustsTeams() || ie_threadLimit() <= ie_teamSize() ||
         ie_mostActiveLevels() <= ie_activeLevel();
}
#define IE_OMP(directive) _Pragma(#directive)
#else
IE_INLINE int ie_threadNumber(void) { return 0; }
IE_INLINE int ie_teamSize(void) { return 1; }
IE_INLINE int ie_maxThreads(void) { return 1; }
IE_INLINE int ie_level(void) { return 0; }
IE_INLINE int ie_leagueSize(void) { return 1; }
IE_INLINE int ie_mayBeAlone(void) { return 1; }
#define IE_OMP(directive)
#endif

/* The level is above 1 wherever another team may run beside this one. */
IE_INLINE ie_team ie_teamOf(int __member, int __threads, int __level) {
  const ie_team __team = {__member, __threads,
                          __level + (ie_leagueSize() > 1 ? 2 : 0)};
  return __team;
}

/* Shows the runtime which of the process's threads are OpenMP's own. */
static __inline__ __attribute__((__unused__, __cold__)) void
ie_callRoll(__attribute__((__unused__)) int __threads) {
  IE_OMP(omp parallel num_threads(__threads))
  ie_answerRollCall(ie_threadNumber());
}

/* `threads` bounds the size of the team to come; 0 is the default team. */
IE_INLINE int ie_begin(ie_run *__run, const ie_site *__site, int __valid,
                       ie_pattern __pattern, int __threads) {
  /* Such a loop keeps its original in a team of one. */
  const int __isAlone = __site->ie_traits & IE_SEES_ORIGINAL && ie_mayBeAlone();
  const ie_team __team = ie_teamOf(0,
                                   __isAlone   ? 1
                                   : __threads ? __threads
                                               : ie_maxThreads(),
                                   ie_level() + 1);
  const int __copy =
      ie_decide(__run, __site,
                __valid | IE_GIVES_OPERANDS |
                    (__valid & IE_IS_BOUND ? 0 : IE_MAY_CALL_ROLL),
                __pattern, __team);
  if (IE_LIKELY(__copy >= 0))
    return __copy;
  ie_callRoll(__team.ie_threads);
  return ie_decide(__run, __site, __valid | IE_GIVES_OPERANDS, __pattern,
                   __team);
}

IE_INLINE int ie_beginSolo(ie_run *__run, const ie_site *__site, int __valid,
                           ie_pattern __pattern) {
  return ie_decideSolo(__run, __site, __valid | IE_GIVES_OPERANDS, __pattern,
                       ie_teamOf(ie_threadNumber(), ie_teamSize(), ie_level()));
}

static __inline__ __attribute__((__unused__)) int
ie_beginTeam(ie_run *__run, const ie_site *__site, int __valid,
             ie_pattern __pattern) {
  const ie_team __team =
      ie_teamOf(ie_threadNumber(), ie_teamSize(), ie_level());
  void *__driver = __run->ie_driver = (void *)0;
  int __copy = 0;
  if (!ie_mustMeet(__run, __site, __valid, __pattern, __team))
    return 0;
  IE_OMP(omp barrier)
  IE_OMP(omp single copyprivate(__driver, __copy)) {
    ie_decideForTeam(__run, __site, __valid | IE_GIVES_OPERANDS, __pattern,
                     __team);
    __driver = __run->ie_driver;
    __copy = __run->copy;
  }
  return ie_follow(__run, __driver, __copy);
}

IE_INLINE int ie_copyOf(const ie_run *__run) { return __run->copy; }

IE_INLINE ie_lane *ie_openLane(const ie_run *__run) {
  return ie_takeLane(__run, ie_threadNumber(), ie_teamSize());
}

/* Applies what the thread deferred. A solo lane never reaches the barrier. */
static __inline__ __attribute__((__unused__)) void
ie_closeLane(ie_lane *__lane) {
  if (__lane && ie_finishLane(__lane)) {
    IE_OMP(omp barrier)
    ie_mergeLane(__lane);
  }
}

static __inline__ __attribute__((__unused__)) void ie_end(ie_run *__run) {
  if (__run->ie_duties & IE_DUTY_BARRIER) {
    IE_OMP(omp barrier)
  }
  if (__run->ie_duties)
    ie_record(__run);
}

#endif
