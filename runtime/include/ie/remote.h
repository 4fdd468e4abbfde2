/* Remote loops. A scope around the loop opens a port for its thread, and the
 * shims of shmem.h and mpi.h ask that port before they call the library. With
 * no port open, a shim is the call that it stands for. */
#ifndef IE_REMOTE_H
#define IE_REMOTE_H

#include <ie/loop.h>

/* Strong enough that a loop's values stay in registers, across the calls. */
#if __GNUC__ >= 9 || __clang_major__ >= 11
#define IE_SELDOM(condition)                                                   \
  __builtin_expect_with_probability(!!(condition), 0, 0.9999)
#else
#define IE_SELDOM(condition) IE_UNLIKELY(condition)
#endif

enum { IE_PAGE_BITS = 12, IE_SPACES = 8, IE_LARGEST_ACCESS = 512 };

/* The kind of an access: IE_GET, or an update's operator or-ed with its type.
 */
enum { IE_I32 = 1, IE_U32, IE_I64, IE_U64, IE_F32, IE_F64, IE_TYPE_BITS = 15 };
enum {
  IE_GET = 0,
  IE_ADDS = 1 << 4,
  IE_ANDS = 2 << 4,
  IE_ORS = 3 << 4,
  IE_XORS = 4 << 4,
  IE_LOWERS = 5 << 4,
  IE_RAISES = 6 << 4,
  IE_OTHERWISE = 7 << 4 /* It is never combined. */
};

/* Where a part of one peer's page is in this process. */
typedef struct ie_page {
  ie_u64 ie_tag;
  long ie_begin, ie_end;
  ie_address ie_shift;
} __attribute__((__aligned__(32))) ie_page;

/* A window or a context. An address in it is a position times the unit. */
typedef struct ie_space {
  ie_u64 ie_handle, ie_tag;
  ie_size ie_unit;
} ie_space;

enum { IE_DEFAULT_CONTEXT = 1 }; /* Its handle. */
enum { IE_ELIDES_LOCAL = 1, IE_ELIDES_REMOTE = 2 };

/* Sums wait here while their images are prefetched. An idle entry adds nothing
 * to `spare`. */
enum { IE_DELAY = 16 };
typedef struct ie_term {
  char *ie_image;
  ie_u64 ie_operand;
} ie_term;
typedef struct ie_delay {
  ie_term ie_terms[IE_DELAY];
  ie_u64 ie_spare;
} ie_delay;

/* What inline code needs of one thread's execution. */
typedef struct ie_port {
  long ie_countdown; /* Accesses until the runtime must see one. */
  int ie_isPaused;
  ie_page *ie_slots;
  ie_u64 ie_mask, ie_stride; /* In bytes. */
  /* The flushes of the peer that was served last which have nothing to do. */
  int ie_elides, ie_servedPeer;
  ie_u64 ie_servedHandle;
  ie_space ie_spaces[IE_SPACES]; /* A paused port has none. */
  ie_delay ie_delays[IE_F64];    /* By type, from 1. */
} ie_port;

IE_API __thread ie_port *ie_openPort;

/* Adjacent elements of a peer, and their image. */
typedef struct ie_piece {
  ie_address ie_position;
  char *ie_image;
  ie_size ie_bytes;
} ie_piece;
enum { IE_MOST_PIECES = 512 };

typedef struct ie_window {
  int ie_isPlain; /* Neither dynamic nor shared. */
  int ie_ownRank;
  ie_size ie_unit, ie_bytes;
  char *ie_base; /* Null unless loads see what the library stores. */
} ie_window;

/* The library, as the runtime calls it. Where there is a result, 0 fails. */
typedef struct ie_transport {
  /* Null if addresses are symmetric. Has ie_forgetWindow hear of its end. */
  int (*ie_describe)(ie_u64 __handle, ie_window *, void *__record);
  /* For symmetric addresses: this process, whether one is, and where loads
   * reach it. */
  int (*ie_ownPeer)(void);
  int (*ie_reaches)(ie_address, int __peer);
  char *(*ie_locate)(ie_address, int __peer);
  /* Starts to fill the images. ie_await completes all that were started. */
  int (*ie_fetch)(ie_u64 __handle, int __peer, const ie_piece *, int __count,
                  ie_size __unit);
  int (*ie_await)(ie_u64 __handle, int __peer);
  /* Lets the library answer others. The peer has had a fetch of that address.
   */
  void (*ie_progress)(ie_u64 __handle, int __peer, ie_address);
  void (*ie_send)(ie_u64 __handle, int __peer, const ie_piece *, int __count,
                  ie_size __unit, unsigned __kind, ie_u64 __token);
} ie_transport;

typedef struct ie_access {
  const ie_transport *ie_library;
  ie_u64 ie_handle;
  int ie_peer; /* Negative if the call moves nothing. */
  unsigned ie_kind;
  ie_address ie_position;
  ie_size ie_bytes; /* 0 if the shim does not understand the call. */
  ie_u64 ie_token;  /* What ie_send needs to know of the type. */
} ie_access;

/* Unless an access is IE_SERVED, the shim makes the call and then ie_called
 * hears of it. For IE_TIMED, it first completes a request. */
enum { IE_SERVED, IE_CALL, IE_TIMED, IE_FLUSH_LOCALLY };
IE_API int ie_serve(ie_port *, const ie_access *, void *__data);
IE_API void ie_called(ie_port *, int __succeeded, int __isComplete);

/* The same for a flush, where IE_FLUSH_LOCALLY is all that it has to do. */
enum { IE_ALL_PEERS = -0x7fffffff };
IE_API int ie_serveFlush(ie_port *, ie_u64 __handle, int __peer, int __isLocal);
IE_API void ie_flushed(ie_port *, int __succeeded);

/* A translation unit creates windows, with this displacement unit or with 0 for
 * several. */
IE_API void ie_noteUnits(long __common);
#define IE_REMOTE_UNITS(common)                                                \
  __attribute__((__constructor__(101))) static void ie_tellUnits(void) {       \
    ie_noteUnits(common);                                                      \
  }
/* No other call in its translation unit gave this new window another unit. */
IE_API void ie_adoptWindow(const ie_transport *, ie_u64 __handle);
/* Has the type of an MPI_Win_delete_attr_function. */
IE_API int ie_forgetWindow(ie_address, int, void *__record, void *);
/* MPI may read what was sent until a call completes it. That call reads the
 * ticket before, which is 0 if nothing waits, and hands it in after. */
IE_API ie_u64 ie_sendTicket;
IE_API void ie_completed(ie_u64 __ticket, ie_u64 __handle, int __peer);

/* After a lookup has failed: false if the call is to be made at once. */
IE_INLINE int ie_mustAsk(const ie_port *__port) {
  return __port && (__port->ie_countdown <= 0 || !__port->ie_isPaused);
}

/* No two peers, spaces or kinds have one tag. Its low bits say where in the
 * slots their pages start. */
IE_INLINE ie_u64 ie_tagOf(const ie_port *__port, const ie_space *__space,
                          int __peer, unsigned __kind) {
  return (unsigned)__peer * __port->ie_stride + __space->ie_tag + __kind;
}

IE_INLINE ie_page *ie_slotFor(const ie_port *__port, ie_u64 __tag,
                              ie_address __at) {
  const ie_u64 __place = (__at >> IE_PAGE_BITS) * sizeof(ie_page) + __tag;
  return (ie_page *)((char *)__port->ie_slots + (__place & __port->ie_mask));
}

/* Counts an access, and finds its image. With 0 `bytes` there is none. */
IE_INLINE int ie_lookUp(ie_port *__port, ie_u64 __handle, int __peer,
                        unsigned __kind, ie_address __position, int __isScaled,
                        ie_size __bytes, char **__image) {
  const ie_space *__space;
  const ie_page *__slot;
  ie_u64 __tag;
  if (IE_SELDOM(!__port) || IE_SELDOM(--__port->ie_countdown <= 0) || !__bytes)
    return 0;
  for (__space = __port->ie_spaces; IE_SELDOM(__space->ie_handle != __handle);)
    if (__port->ie_isPaused || ++__space == __port->ie_spaces + IE_SPACES)
      return 0;
  __position *= __isScaled ? __space->ie_unit : 1;
  __tag = ie_tagOf(__port, __space, __peer, __kind);
  __slot = ie_slotFor(__port, __tag, __position);
  *__image = (char *)(__position + __slot->ie_shift);
  return !IE_SELDOM(__slot->ie_tag != __tag) &&
         !IE_SELDOM((long)__position < __slot->ie_begin) &&
         !IE_SELDOM((long)__position > __slot->ie_end - (long)__bytes);
}

#define IE_ADD_AS(T, image, operand)                                           \
  {                                                                            \
    T __sum, __term;                                                           \
    __builtin_memcpy(&__sum, image, sizeof __sum);                             \
    __builtin_memcpy(&__term, operand, sizeof __term);                         \
    __sum += __term;                                                           \
    __builtin_memcpy(image, &__sum, sizeof __sum);                             \
  }
IE_INLINE void ie_addInto(char *__image, const void *__operand,
                          unsigned __type) {
  if (__type == IE_F64)
    IE_ADD_AS(double, __image, __operand)
  else if (__type == IE_F32)
    IE_ADD_AS(float, __image, __operand)
  else if (__type >= IE_I64)
    IE_ADD_AS(ie_u64, __image, __operand)
  else
    IE_ADD_AS(__UINT32_TYPE__, __image, __operand)
}

IE_INLINE void ie_addSoon(ie_port *__port, char *__image, const void *__operand,
                          unsigned __type) {
  ie_term *const __term = &__port->ie_delays[__type - 1]
                               .ie_terms[__port->ie_countdown & (IE_DELAY - 1)];
  const ie_term __due = *__term;
  __builtin_prefetch(__image, 1, 3);
  __term->ie_image = __image;
  __builtin_memcpy(&__term->ie_operand, __operand,
                   __type == IE_F32 || __type < IE_I64 ? 4 : 8);
  ie_addInto(__due.ie_image, &__due.ie_operand, __type);
}

/* One execution. Only the runtime reads the fields. */
typedef struct ie_scope {
  void *ie_siteRecord, *ie_lanes;
  double ie_started;
  unsigned ie_traits;
  int ie_isValid, ie_isChosen, ie_counts;
} ie_scope;
IE_API void ie_openScope(ie_scope *, const ie_site *, int __valid,
                         int __counts);
IE_API void ie_closeScope(ie_scope *);

/* A thread of an OpenMP loop. Its port is open during each iteration. */
typedef struct ie_member {
  ie_scope *ie_shared;
  ie_port *ie_own;
} ie_member;
IE_API ie_port *ie_joinScope(ie_scope *, int __member, int __threads);

IE_INLINE int ie_enterIteration(ie_member *__member) {
  if (IE_UNLIKELY(__member->ie_shared)) {
    __member->ie_own =
        ie_joinScope(__member->ie_shared, ie_threadNumber(), ie_teamSize());
    __member->ie_shared = (ie_scope *)0;
  }
  ie_openPort = __member->ie_own;
  return 0;
}
IE_INLINE void ie_leaveIteration(__attribute__((__unused__)) int *__guard) {
  ie_openPort = (ie_port *)0;
}

/* The loop around this one, if its port is open, serves this one too. */
IE_INLINE void ie_enter(ie_scope *__scope, const ie_site *__site) {
  __scope->ie_siteRecord = (void *)0;
  __scope->ie_isChosen = 0;
  if (!ie_openPort)
    ie_openScope(__scope, __site, ie_isCallPathValid(__site->ie_funcID),
                 !(__site->ie_traits & IE_SHARED_OUT) || !ie_threadNumber());
}
IE_INLINE void ie_leave(ie_scope *__scope) {
  if (__scope->ie_siteRecord)
    ie_closeScope(__scope);
}
/* The barrier of an `omp for` came before its threads sent their updates. */
static __inline__ __attribute__((__unused__)) void
ie_leaveTogether(ie_scope *__scope) {
  ie_leave(__scope);
  IE_OMP(omp barrier)
}

/* Each of the first two opens a block, which IE_REMOTE_END closes. */
#define IE_REMOTE_LOOP(name, leave, id, funcID, function, line, traits, sends) \
  {                                                                            \
    const ie_site name##_site = {funcID, id,     __FILE__, function,           \
                                 line,   traits, sends,    !(sends)};          \
    __attribute__((__cleanup__(leave))) ie_scope name;                         \
    __attribute__((__unused__)) ie_member name##_member = {&name,              \
                                                           (ie_port *)0};      \
    ie_enter(&name, &name##_site);
#define IE_REMOTE_ITERATION(name)                                              \
  {                                                                            \
    __attribute__((__cleanup__(ie_leaveIteration),                             \
                   __unused__)) int name##_guard =                             \
        ie_enterIteration(&name##_member);
#define IE_REMOTE_END }
#define IE_REMOTE_CLAUSE(name) firstprivate(name##_member)

#endif
