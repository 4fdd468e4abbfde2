/* Shims for the one-sided calls of MPI 3 and later. The program has included
 * its own <mpi.h> before this. Sections are those of MPI 4. */
#ifndef IE_MPI_H
#define IE_MPI_H

#if __INCLUDE_LEVEL__ > 0
#pragma GCC system_header
#endif

#include <ie/remote.h>

#define IE_NUMBER_OF(handle) ((ie_u64)(ie_address)(handle))
#define IE_HANDLE_AS(T, number) ((T)(ie_address)(number))

/* Gives `fallback` for any type that is not listed. */
#define IE_BY_MPI_TYPE(type, integer, real, fallback)                          \
  (type == MPI_DOUBLE               ? real(double)                             \
   : type == MPI_FLOAT              ? real(float)                              \
   : type == MPI_INT                ? integer(int)                             \
   : type == MPI_LONG               ? integer(long)                            \
   : type == MPI_LONG_LONG          ? integer(__INT64_TYPE__)                  \
   : type == MPI_UNSIGNED           ? integer(unsigned)                        \
   : type == MPI_UNSIGNED_LONG      ? integer(unsigned long)                   \
   : type == MPI_UNSIGNED_LONG_LONG ? integer(ie_u64)                          \
   : type == MPI_INT32_T            ? integer(__INT32_TYPE__)                  \
   : type == MPI_INT64_T            ? integer(__INT64_TYPE__)                  \
   : type == MPI_UINT32_T           ? integer(__UINT32_TYPE__)                 \
   : type == MPI_UINT64_T           ? integer(ie_u64)                          \
                                    : fallback)
#define IE_INTEGER_CODE(T) ((sizeof(T) == 8 ? IE_I64 : IE_I32) + ((T) - 1 > 0))
#define IE_REAL_CODE(T) (sizeof(T) == 8 ? IE_F64 : IE_F32)

IE_INLINE ie_size ie_mpiWidthOf(MPI_Datatype __type) {
  return IE_BY_MPI_TYPE(
      __type, sizeof, sizeof,
      (__type == MPI_SHORT || __type == MPI_UNSIGNED_SHORT ? sizeof(short)
       : __type == MPI_BYTE || __type == MPI_CHAR ||
               __type == MPI_UNSIGNED_CHAR || __type == MPI_UINT8_T
           ? 1
           : 0));
}

/* 0 for a call that is large, or converts. */
IE_INLINE ie_size ie_mpiBytesOf(int __count, MPI_Datatype __type,
                                int __targetCount, MPI_Datatype __targetType) {
  const ie_size __bytes = (ie_size)__count * ie_mpiWidthOf(__type);
  return __type == __targetType && __count == __targetCount &&
                 __bytes <= IE_LARGEST_ACCESS
             ? __bytes
             : 0;
}

IE_INLINE unsigned ie_mpiKindOf(MPI_Op __op, MPI_Datatype __datatype) {
  const unsigned __type =
      (unsigned)IE_BY_MPI_TYPE(__datatype, IE_INTEGER_CODE, IE_REAL_CODE, 0);
  return __type | (!__type            ? IE_OTHERWISE
                   : __op == MPI_SUM  ? IE_ADDS
                   : __op == MPI_MIN  ? IE_LOWERS
                   : __op == MPI_MAX  ? IE_RAISES
                   : __type >= IE_F32 ? IE_OTHERWISE
                   : __op == MPI_BAND ? IE_ANDS
                   : __op == MPI_BOR  ? IE_ORS
                   : __op == MPI_BXOR ? IE_XORS
                                      : IE_OTHERWISE);
}

/* The same for a get of a derived type, if that has no gaps. */
static __attribute__((__unused__, __noinline__, __cold__)) ie_size
ie_mpiBytesOfDerived(int __count, MPI_Datatype __type) {
  MPI_Aint __lower, __extent, __trueLower, __trueExtent;
  int __size;
  return __type != MPI_DATATYPE_NULL &&
                 MPI_Type_size(__type, &__size) == MPI_SUCCESS &&
                 MPI_Type_get_extent(__type, &__lower, &__extent) ==
                     MPI_SUCCESS &&
                 MPI_Type_get_true_extent(__type, &__trueLower,
                                          &__trueExtent) == MPI_SUCCESS &&
                 !__lower && !__trueLower && __extent == __size &&
                 __trueExtent == __size && __count > 0 &&
                 __extent <= IE_LARGEST_ACCESS / __count
             ? (ie_size)(__count * __extent)
             : 0;
}

static __inline__ void *ie_mpiAttribute(MPI_Win __window, int __key) {
  void *__value = 0;
  int __has = 0;
  MPI_Win_get_attr(__window, __key, &__value, &__has);
  return __has ? __value : (void *)0;
}

static __inline__ int ie_mpiDescribe(ie_u64 __handle, ie_window *__facts,
                                     void *__record) {
  const MPI_Win __window = IE_HANDLE_AS(MPI_Win, __handle);
  const int *const __flavour =
      (int *)ie_mpiAttribute(__window, MPI_WIN_CREATE_FLAVOR);
  const int *const __model = (int *)ie_mpiAttribute(__window, MPI_WIN_MODEL);
  const int *const __unit = (int *)ie_mpiAttribute(__window, MPI_WIN_DISP_UNIT);
  const MPI_Aint *const __bytes =
      (MPI_Aint *)ie_mpiAttribute(__window, MPI_WIN_SIZE);
  MPI_Group __group;
  int __key, __status;
  if (!__flavour || !__unit || !__bytes ||
      MPI_Win_get_group(__window, &__group) != MPI_SUCCESS)
    return 0;
  MPI_Group_rank(__group, &__facts->ie_ownRank);
  MPI_Group_free(&__group);
  __facts->ie_isPlain = *__flavour == MPI_WIN_FLAVOR_CREATE ||
                        *__flavour == MPI_WIN_FLAVOR_ALLOCATE;
  __facts->ie_unit = (ie_size)*__unit;
  __facts->ie_bytes = (ie_size)*__bytes;
  /* Only the unified model has one copy of the window (12.4). */
  __facts->ie_base = __model && *__model == MPI_WIN_UNIFIED
                         ? (char *)ie_mpiAttribute(__window, MPI_WIN_BASE)
                         : (char *)0;
  /* The attribute outlives its key (7.7). */
  if (MPI_Win_create_keyval(
          MPI_WIN_NULL_COPY_FN,
          (MPI_Win_delete_attr_function *)(void (*)(void))ie_forgetWindow,
          &__key, 0) != MPI_SUCCESS)
    return 0;
  __status = MPI_Win_set_attr(__window, __key, __record);
  MPI_Win_free_keyval(&__key);
  return __status == MPI_SUCCESS;
}

/* One call for all the pieces: a get if `op` is MPI_OP_NULL. A datatype counts
 * in bytes, and a displacement in the target's unit (12.3). With no `unit`, or
 * a `count` of 1, each piece starts at a displacement. */
static __inline__ int ie_mpiMove(MPI_Win __window, int __rank,
                                 const ie_piece *__pieces, int __count,
                                 ie_size __unit, MPI_Datatype __type,
                                 MPI_Op __op) {
  const ie_size __width = ie_mpiWidthOf(__type);
  MPI_Datatype __here = __type, __there = __type;
  MPI_Aint __displacement = 0;
  int __items = 1, __status, __i;
  const int __isIndexed =
      __unit && (__count > 1 || __pieces->ie_position % __unit);
  if (__isIndexed) {
    int __lengths[IE_MOST_PIECES];
    MPI_Aint __images[IE_MOST_PIECES], __places[IE_MOST_PIECES];
    for (__i = 0; __i < __count; ++__i) {
      __lengths[__i] = (int)(__pieces[__i].ie_bytes / __width);
      __images[__i] = __pieces[__i].ie_image - __pieces->ie_image;
      __places[__i] = (MPI_Aint)__pieces[__i].ie_position;
    }
    MPI_Type_create_hindexed(__count, __lengths, __images, __type, &__here);
    MPI_Type_create_hindexed(__count, __lengths, __places, __type, &__there);
    MPI_Type_commit(&__here);
    MPI_Type_commit(&__there);
  } else {
    __items = (int)(__pieces->ie_bytes / __width);
    __displacement = (MPI_Aint)(__pieces->ie_position / (__unit ? __unit : 1));
  }
  __status =
      __op == MPI_OP_NULL
          ? MPI_Get(__pieces->ie_image, __items, __here, __rank, __displacement,
                    __items, __there, __window)
          : MPI_Accumulate(__pieces->ie_image, __items, __here, __rank,
                           __displacement, __items, __there, __op, __window);
  if (__isIndexed) {
    MPI_Type_free(&__here);
    MPI_Type_free(&__there);
  }
  return __status == MPI_SUCCESS;
}

static __inline__ int ie_mpiFetch(ie_u64 __handle, int __rank,
                                  const ie_piece *__pieces, int __count,
                                  ie_size __unit) {
  return ie_mpiMove(IE_HANDLE_AS(MPI_Win, __handle), __rank, __pieces, __count,
                    __unit, MPI_BYTE, MPI_OP_NULL);
}

/* The program's own flush or request has shown a passive epoch (12.5.4). */
static __inline__ int ie_mpiAwait(ie_u64 __handle, int __rank) {
  return MPI_Win_flush_local(__rank, IE_HANDLE_AS(MPI_Win, __handle)) ==
         MPI_SUCCESS;
}

static __inline__ void
ie_mpiProgress(ie_u64 __handle, int __rank,
               __attribute__((__unused__)) ie_address __at) {
  ie_mpiAwait(__handle, __rank);
}

static __inline__ void ie_mpiSend(ie_u64 __handle, int __rank,
                                  const ie_piece *__pieces, int __count,
                                  ie_size __unit, unsigned __kind,
                                  ie_u64 __token) {
  const unsigned __op = __kind & ~(unsigned)IE_TYPE_BITS;
  ie_mpiMove(IE_HANDLE_AS(MPI_Win, __handle), __rank, __pieces, __count, __unit,
             IE_HANDLE_AS(MPI_Datatype, __token),
             __op == IE_ADDS     ? MPI_SUM
             : __op == IE_LOWERS ? MPI_MIN
             : __op == IE_RAISES ? MPI_MAX
             : __op == IE_ANDS   ? MPI_BAND
             : __op == IE_ORS    ? MPI_BOR
                                 : MPI_BXOR);
}

static __inline__ const ie_transport *ie_mpiLibrary(void) {
  static const ie_transport __library = {
      ie_mpiDescribe, 0,         0, 0, ie_mpiFetch, ie_mpiAwait,
      ie_mpiProgress, ie_mpiSend};
  return &__library;
}

static __attribute__((__unused__, __noinline__, __cold__)) int
ie_mpiAskRuntime(ie_port *__port, ie_u64 __handle, int __rank, unsigned __kind,
                 MPI_Aint __displacement, ie_size __bytes, void *__data,
                 MPI_Datatype __type) {
  const ie_access __access = {ie_mpiLibrary(),
                              __handle,
                              __handle == IE_NUMBER_OF(MPI_WIN_NULL) ? -1
                                                                     : __rank,
                              __kind,
                              (ie_address)__displacement,
                              __data && __displacement >= 0 ? __bytes : 0,
                              IE_NUMBER_OF(__type)};
  return ie_serve(__port, &__access, __data);
}

/* Makes `port` null if the runtime has not heard of the access. `derived` is
 * the count of a get whose type is not listed. */
IE_INLINE int ie_mpiAsk(ie_port **__port, MPI_Win __window, int __rank,
                        unsigned __kind, MPI_Aint __displacement,
                        ie_size __bytes, void *__data, MPI_Datatype __type,
                        int __derived) {
  const ie_u64 __handle = IE_NUMBER_OF(__window);
  const int __addsOne = (__kind & ~(unsigned)IE_TYPE_BITS) == IE_ADDS &&
                        __bytes == ie_mpiWidthOf(__type);
  char *__image;
  if (ie_lookUp(*__port, __handle, __rank, __kind, (ie_address)__displacement,
                1, __data && (__kind == IE_GET || __addsOne) ? __bytes : 0,
                &__image)) {
    (*__port)->ie_servedHandle = __handle;
    (*__port)->ie_servedPeer = __rank;
    if (__addsOne)
      ie_addSoon(*__port, __image, __data, __kind & IE_TYPE_BITS);
    else
      __builtin_memmove(__data, __image, __bytes);
    return IE_SERVED;
  }
  if (ie_mustAsk(*__port))
    return ie_mpiAskRuntime(*__port, __handle, __rank, __kind, __displacement,
                            __derived ? ie_mpiBytesOfDerived(__derived, __type)
                                      : __bytes,
                            __data, __type);
  *__port = (ie_port *)0;
  return IE_CALL;
}

#define IE_MPI_OPERANDS                                                        \
  int __count, MPI_Datatype __type, int __rank, MPI_Aint __displacement,       \
      int __targetCount, MPI_Datatype __targetType
#define IE_MPI_ARGUMENTS                                                       \
  __origin, __count, __type, __rank, __displacement, __targetCount, __targetType
/* Declares the port, and what it says. */
#define IE_MPI_ASK(kind)                                                       \
  ie_port *__port = ie_openPort;                                               \
  const int __answer =                                                         \
      ie_mpiAsk(&__port, __window, __rank, kind, __displacement,               \
                ie_mpiBytesOf(__count, __type, __targetCount, __targetType),   \
                (void *)__origin, __type,                                      \
                (kind) == IE_GET && !ie_mpiWidthOf(__type) &&                  \
                        __type == __targetType && __count == __targetCount     \
                    ? __count                                                  \
                    : 0)

IE_INLINE int ie_mpiCalled(ie_port *__port, int __status, int __isComplete) {
  if (__port)
    ie_called(__port, __status == MPI_SUCCESS, __isComplete);
  return __status;
}

IE_INLINE int ie_MPI_Get(void *__origin, IE_MPI_OPERANDS, MPI_Win __window) {
  IE_MPI_ASK(IE_GET);
  return __answer == IE_SERVED
             ? MPI_SUCCESS
             : ie_mpiCalled(__port, MPI_Get(IE_MPI_ARGUMENTS, __window), 0);
}

/* The request is only ever waited for, which a null one allows (3.7.3). */
IE_INLINE int ie_MPI_Rget(void *__origin, IE_MPI_OPERANDS, MPI_Win __window,
                          MPI_Request *__request) {
  IE_MPI_ASK(IE_GET);
  int __status = MPI_SUCCESS;
  *__request = MPI_REQUEST_NULL;
  if (__answer == IE_SERVED)
    return __status;
  __status = MPI_Rget(IE_MPI_ARGUMENTS, __window, __request);
  if (__answer == IE_TIMED && __status == MPI_SUCCESS)
    MPI_Win_flush_local(__rank, __window);
  return ie_mpiCalled(__port, __status, 1);
}

IE_INLINE int ie_MPI_Accumulate(const void *__origin, IE_MPI_OPERANDS,
                                MPI_Op __op, MPI_Win __window) {
  IE_MPI_ASK(ie_mpiKindOf(__op, __type));
  return __answer == IE_SERVED
             ? MPI_SUCCESS
             : ie_mpiCalled(
                   __port, MPI_Accumulate(IE_MPI_ARGUMENTS, __op, __window), 0);
}

/* Returns the status of a `call` that completes operations at the origin. */
#define IE_MPI_COMPLETE(rank, call)                                            \
  {                                                                            \
    const ie_u64 __ticket = __atomic_load_n(&ie_sendTicket, __ATOMIC_ACQUIRE); \
    const int __status = call;                                                 \
    if (__ticket && __status == MPI_SUCCESS)                                   \
      ie_completed(__ticket, IE_NUMBER_OF(__window), rank);                    \
    return __status;                                                           \
  }

IE_INLINE int ie_mpiFlushNow(int __rank, MPI_Win __window, int __isLocal) {
  IE_MPI_COMPLETE(__rank, __rank == IE_ALL_PEERS
                              ? __isLocal ? MPI_Win_flush_local_all(__window)
                                          : MPI_Win_flush_all(__window)
                          : __isLocal ? MPI_Win_flush_local(__rank, __window)
                                      : MPI_Win_flush(__rank, __window))
}

static __attribute__((__unused__, __noinline__)) int
ie_mpiAskToFlush(int __rank, MPI_Win __window, int __isLocal) {
  ie_port *const __port = ie_openPort;
  const int __answer =
      ie_serveFlush(__port, IE_NUMBER_OF(__window), __rank, __isLocal);
  int __status;
  if (__answer == IE_SERVED)
    return MPI_SUCCESS;
  __status = ie_mpiFlushNow(__rank, __window,
                            __isLocal || __answer == IE_FLUSH_LOCALLY);
  ie_flushed(__port, __status == MPI_SUCCESS);
  return __status;
}

IE_INLINE int ie_mpiFlush(int __rank, MPI_Win __window, int __isLocal) {
  const ie_port *const __port = ie_openPort;
  if (!IE_SELDOM(!__port) &&
      !IE_SELDOM(!(__port->ie_elides &
                   (__isLocal ? IE_ELIDES_LOCAL : IE_ELIDES_REMOTE))) &&
      !IE_SELDOM(__port->ie_servedPeer != __rank) &&
      !IE_SELDOM(__port->ie_servedHandle != IE_NUMBER_OF(__window)))
    return MPI_SUCCESS;
  return __port && !__port->ie_isPaused
             ? ie_mpiAskToFlush(__rank, __window, __isLocal)
             : ie_mpiFlushNow(__rank, __window, __isLocal);
}

IE_INLINE int ie_MPI_Win_flush(int __rank, MPI_Win __window) {
  return ie_mpiFlush(__rank, __window, 0);
}
IE_INLINE int ie_MPI_Win_flush_local(int __rank, MPI_Win __window) {
  return ie_mpiFlush(__rank, __window, 1);
}
IE_INLINE int ie_MPI_Win_flush_all(MPI_Win __window) {
  return ie_mpiFlush(IE_ALL_PEERS, __window, 0);
}
IE_INLINE int ie_MPI_Win_flush_local_all(MPI_Win __window) {
  return ie_mpiFlush(IE_ALL_PEERS, __window, 1);
}

/* No remote loop holds any of the rest. */

IE_INLINE int ie_MPI_Win_fence(int __assertions, MPI_Win __window){
    IE_MPI_COMPLETE(IE_ALL_PEERS,
                    MPI_Win_fence(__assertions, __window))} IE_INLINE
    int ie_MPI_Win_complete(MPI_Win __window){
        IE_MPI_COMPLETE(IE_ALL_PEERS, MPI_Win_complete(__window))} IE_INLINE
    int ie_MPI_Win_unlock(int __rank, MPI_Win __window){
        IE_MPI_COMPLETE(__rank, MPI_Win_unlock(__rank, __window))} IE_INLINE
    int ie_MPI_Win_unlock_all(MPI_Win __window){
        IE_MPI_COMPLETE(IE_ALL_PEERS, MPI_Win_unlock_all(__window))}

/* A process that exposes nothing often gives a unit of 1, whatever the rest. */
IE_INLINE int ie_mpiCreated(int __status, MPI_Aint __bytes, int __unit,
                            const MPI_Win *__window) {
  if (__status == MPI_SUCCESS && (__bytes || __unit != 1))
    ie_adoptWindow(ie_mpiLibrary(), IE_NUMBER_OF(*__window));
  return __status;
}
IE_INLINE int ie_MPI_Win_create(void *__base, MPI_Aint __bytes, int __unit,
                                MPI_Info __info, MPI_Comm __communicator,
                                MPI_Win *__window) {
  return ie_mpiCreated(
      MPI_Win_create(__base, __bytes, __unit, __info, __communicator, __window),
      __bytes, __unit, __window);
}
IE_INLINE int ie_MPI_Win_allocate(MPI_Aint __bytes, int __unit, MPI_Info __info,
                                  MPI_Comm __communicator, void *__base,
                                  MPI_Win *__window) {
  return ie_mpiCreated(MPI_Win_allocate(__bytes, __unit, __info, __communicator,
                                        __base, __window),
                       __bytes, __unit, __window);
}

#endif
