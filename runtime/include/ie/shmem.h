/* Shims for OpenSHMEM 1.4 and later. The program has included its own <shmem.h>
 * before this. Sections are those of OpenSHMEM 1.5. */
#ifndef IE_SHMEM_H
#define IE_SHMEM_H

#if __INCLUDE_LEVEL__ > 0
#pragma GCC system_header
#endif

#include <ie/remote.h>

#define IE_HANDLE_OF(context)                                                  \
  ((context) == SHMEM_CTX_DEFAULT ? (ie_u64)IE_DEFAULT_CONTEXT                 \
                                  : (ie_u64)(ie_address)(context))
#define IE_CONTEXT_OF(handle)                                                  \
  ((handle) == IE_DEFAULT_CONTEXT ? SHMEM_CTX_DEFAULT                          \
                                  : (shmem_ctx_t)(ie_address)(handle))

/* A team's context numbers its PEs anew (9.5), and shmem_ptr does not. */
#define IE_NUMBERS_AS_WORLD(handle)                                            \
  ((handle) == IE_DEFAULT_CONTEXT ||                                           \
   SHMEM_MAJOR_VERSION * 100 + SHMEM_MINOR_VERSION < 105)

/* AddressSanitizer forbids the bytes between two static objects. */
IE_API void __asan_init(void) __attribute__((__weak__));

static __inline__ int ie_shmemReaches(ie_address __at, int __pe) {
  return !__asan_init && shmem_addr_accessible((void *)__at, __pe);
}

/* What a plain store can change is never copied (3.1). */
static __inline__ char *ie_shmemLocate(ie_address __at, int __pe) {
  return (char *)(__pe == shmem_my_pe() ? (void *)__at
                                        : shmem_ptr((void *)__at, __pe));
}

static __inline__ int
ie_shmemFetch(ie_u64 __handle, int __pe, const ie_piece *__pieces, int __count,
              __attribute__((__unused__)) ie_size __unit) {
  for (; __count--; ++__pieces)
    (__count ? shmem_ctx_getmem_nbi : shmem_ctx_getmem)(
        IE_CONTEXT_OF(__handle), __pieces->ie_image,
        (void *)__pieces->ie_position, __pieces->ie_bytes, __pe);
  return 1;
}

/* It completes non-blocking gets (9.11). */
static __inline__ int ie_shmemAwait(ie_u64 __handle,
                                    __attribute__((__unused__)) int __pe) {
  shmem_ctx_quiet(IE_CONTEXT_OF(__handle));
  return 1;
}

/* A wait that is over at once, whatever the symmetric element holds. */
static __inline__ void
ie_shmemProgress(__attribute__((__unused__)) ie_u64 __handle,
                 __attribute__((__unused__)) int __pe, ie_address __at) {
  shmem_int_wait_until((int *)(__at & -sizeof(int)), SHMEM_CMP_LE, __INT_MAX__);
}

/* The token is the function that sends one element, as the type that the
 * program used: atomics of two types do not exclude each other (3.2). */
typedef void ie_shmemSender(shmem_ctx_t, ie_address, const char *, int __pe);
static __inline__ void ie_shmemSend(ie_u64 __handle, int __pe,
                                    const ie_piece *__pieces, int __count,
                                    __attribute__((__unused__)) ie_size __unit,
                                    unsigned __kind, ie_u64 __token) {
  const ie_size __width = (__kind & IE_TYPE_BITS) >= IE_I64 ? 8 : 4;
  ie_size __at;
  for (; __count--; ++__pieces)
    for (__at = 0; __at < __pieces->ie_bytes; __at += __width)
      ((ie_shmemSender *)(ie_address)__token)(IE_CONTEXT_OF(__handle),
                                              __pieces->ie_position + __at,
                                              __pieces->ie_image + __at, __pe);
}

static __attribute__((__unused__, __noinline__, __cold__)) int
ie_shmemAsk(ie_port *__port, ie_u64 __handle, int __pe, unsigned __kind,
            const void *__remote, ie_size __bytes, void *__data,
            ie_shmemSender *__sender) {
  static const ie_transport __library = {0,
                                         shmem_my_pe,
                                         ie_shmemReaches,
                                         ie_shmemLocate,
                                         ie_shmemFetch,
                                         ie_shmemAwait,
                                         ie_shmemProgress,
                                         ie_shmemSend};
  const ie_access __access = {
      &__library,
      __handle,
      __pe,
      __kind,
      (ie_address)__remote,
      __kind != IE_GET || IE_NUMBERS_AS_WORLD(__handle) ? __bytes : 0,
      (ie_address)__sender};
  return ie_serve(__port, &__access, __data) == IE_SERVED;
}

/* Makes the `call`, unless it is `found` or the runtime serves it. */
#define IE_SHMEM_ACCESS(handle, kind, bytes, data, sender, isInline, found,    \
                        call)                                                  \
  {                                                                            \
    ie_port *const __port = ie_openPort;                                       \
    char *__image;                                                             \
    if (ie_lookUp(__port, handle, __pe, kind, (ie_address)__remote, 0,         \
                  (isInline) ? (bytes) : 0, &__image)) {                       \
      found;                                                                   \
    } else if (!ie_mustAsk(__port)) {                                          \
      call;                                                                    \
    } else if (!ie_shmemAsk(__port, handle, __pe, kind, __remote, bytes, data, \
                            sender)) {                                         \
      call;                                                                    \
      ie_called(__port, 1, 1);                                                 \
    }                                                                          \
  }

/* A shim's `form` is IE_PLAIN or IE_IN_CONTEXT. */
#define IE_PLAIN_PARAMETER
#define IE_PLAIN_ARGUMENT
#define IE_PLAIN_HANDLE IE_DEFAULT_CONTEXT
#define IE_IN_CONTEXT_PARAMETER shmem_ctx_t __context,
#define IE_IN_CONTEXT_ARGUMENT __context,
#define IE_IN_CONTEXT_HANDLE IE_HANDLE_OF(__context)

/* Each defines ie_`name`. Not always inlined, since _Generic names them. */
#define IE_REMOTE_G(name, form, T)                                             \
  static __inline__ __attribute__((__unused__)) T ie_##name(                   \
      form##_PARAMETER const T *__remote, int __pe) {                          \
    T __value, __served;                                                       \
    IE_SHMEM_ACCESS(                                                           \
        form##_HANDLE, IE_GET, sizeof(T), &__served, 0, 1,                     \
        __builtin_memcpy(&__value, __image, sizeof(T));                        \
        return __value, __served = name(form##_ARGUMENT(T *) __remote, __pe))  \
    return __served;                                                           \
  }

#define IE_REMOTE_GET(name, form, T, width)                                    \
  static __inline__ __attribute__((__unused__)) void ie_##name(                \
      form##_PARAMETER T *__into, const T *__remote, ie_size __count,          \
      int __pe) {                                                              \
    const ie_size __bytes =                                                    \
        __count <= IE_LARGEST_ACCESS / (width) ? __count * (width) : 0;        \
    IE_SHMEM_ACCESS(                                                           \
        form##_HANDLE, IE_GET, __bytes, __into, 0, 1,                          \
        __builtin_memmove(__into, __image, __bytes),                           \
        name(form##_ARGUMENT __into, (T *)__remote, __count, __pe))            \
  }

#define IE_SHMEM_TYPE_OF(T) ((sizeof(T) == 8 ? IE_I64 : IE_I32) + ((T) - 1 > 0))
#define IE_SHMEM_SENDER(name, T, send)                                         \
  static __inline__ void ie_send_##name(                                       \
      shmem_ctx_t __context, ie_address __at, const char *__image, int __pe) { \
    T __operand;                                                               \
    __builtin_memcpy(&__operand, __image, sizeof(T));                          \
    send(__context, (T *)__at, __operand, __pe);                               \
  }
#define IE_SHMEM_UPDATE(name, form, T, op, call)                               \
  IE_SHMEM_ACCESS(                                                             \
      form##_HANDLE, op | IE_SHMEM_TYPE_OF(T), sizeof(T), &__operand,          \
      ie_send_##name, op == IE_ADDS,                                           \
      ie_addSoon(__port, __image, &__operand, IE_SHMEM_TYPE_OF(T)), call)

#define IE_REMOTE_ATOMIC(name, form, T, op, send)                              \
  IE_SHMEM_SENDER(name, T, send)                                               \
  static __inline__ __attribute__((__unused__)) void ie_##name(                \
      form##_PARAMETER T *__remote, T __operand, int __pe) {                   \
    IE_SHMEM_UPDATE(name, form, T, op,                                         \
                    name(form##_ARGUMENT __remote, __operand, __pe))           \
  }

#define IE_REMOTE_INC(name, form, T, send)                                     \
  IE_SHMEM_SENDER(name, T, send)                                               \
  static __inline__ __attribute__((__unused__)) void ie_##name(                \
      form##_PARAMETER T *__remote, int __pe) {                                \
    T __operand = 1;                                                           \
    IE_SHMEM_UPDATE(name, form, T, IE_ADDS,                                    \
                    name(form##_ARGUMENT __remote, __pe))                      \
  }

#endif
