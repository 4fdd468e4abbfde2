/* Loops in templates that run the lambda or the functor that they are given.
 * A tag on its type picks each instance's executor, as it is compiled. A
 * handover takes that executor's targets or sources into a function that can
 * have no copy under another name, and so has both bodies. */
#ifndef IE_BODIES_H
#define IE_BODIES_H

#include <ie/loop.h>

/* The branch that stands in for the user's own text of a loop. */
#define IE_INSTEAD if (ie_replaces(1))

/* For the copy of a function that the loop calls. */
#define IE_PARAMETER(type) __attribute__((__unused__)) struct type *const
#define IE_HELPER __attribute__((__unused__)) static
#define IE_MARK_PROTOTYPE(...) __VA_ARGS__;

#ifndef __cplusplus
IE_INLINE int ie_replaces(int __holds) { return __holds; }
#else
/* From just before a call until its callee starts: the callee's number, which
 * is not 0 until it is taken, and then the handles. */
IE_API __thread void *const *ie_handed;

extern "C++" {
IE_INLINE constexpr bool ie_replaces(bool __holds) { return __holds; }

/* A class has its tag as a member. A lambda can have none, so a conversion to
 * its type, which never runs, defines a friend that gives the tag. */
template <class _Tp, ie_u64 _Tag> struct ie_classTag {};
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wnon-template-friend"
#endif
template <class _Tp> struct ie_closure {
  friend constexpr ie_u64 ie_closureTag(ie_closure);
};
#pragma GCC diagnostic pop
template <class _Tp, ie_u64 _Tag> struct ie_tagging {
  friend constexpr ie_u64 ie_closureTag(ie_closure<_Tp>) { return _Tag; }
};

/* Only an object's own class counts, and not its bases. */
template <class _Tp, ie_u64 _Tag>
constexpr ie_u64 ie_tagIn(ie_classTag<_Tp, _Tag> *, _Tp *, int) {
  return _Tag;
}
constexpr ie_u64 ie_tagIn(const void *, const void *, long) { return 0; }
template <class _Tp, class _Member = typename _Tp::ie_tag>
constexpr ie_u64 ie_findTag(int) {
  return ie_tagIn((_Member *)0, (_Tp *)0, 0);
}
template <class _Tp, ie_u64 _Tag = ie_closureTag(ie_closure<_Tp>())>
constexpr ie_u64 ie_findTag(long) {
  return _Tag;
}
template <class _Tp> constexpr ie_u64 ie_findTag(...) { return 0; }

/* 0 for a type that has none. */
template <class _Tp> struct ie_tagged {
  static constexpr ie_u64 ie_value = ie_findTag<_Tp>(0);
};
template <class _Tp> struct ie_tagged<const _Tp> : ie_tagged<_Tp> {};
template <class _Tp> struct ie_tagged<_Tp &> : ie_tagged<_Tp> {};
template <class _Tp> struct ie_tagged<_Tp &&> : ie_tagged<_Tp> {};

template <ie_u64 _Tag> struct ie_tagger {
  template <class _Tp, ie_size = sizeof(ie_tagging<_Tp, _Tag>)>
  operator _Tp() const {
    static_assert(ie_tagged<_Tp>::ie_value == _Tag, "a lambda lost its tag");
    __builtin_unreachable();
  }
};

/* Once the callee is inlined, compilers see through all of this. */
template <int _Count> struct ie_handing {
  template <class... _Handles>
  __attribute__((__always_inline__)) ie_handing(ie_u64 __callee,
                                                _Handles *...__handles)
      : ie_words{(void *)__callee, __handles...} {
    ie_handed = ie_words;
  }
  __attribute__((__always_inline__)) ~ie_handing() {
    if (ie_words[0])
      ie_handed = 0;
  }

  void *ie_words[1 + _Count];
};

IE_INLINE bool ie_isHandedTo(ie_u64 __callee) {
  return ie_handed && *ie_handed == (void *)__callee;
}
/* A lambda stays fit for constant expressions. */
IE_INLINE constexpr bool ie_runsAsWritten(ie_u64 __callee) {
  return
#if __GNUC__ >= 9 || __clang_major__ >= 9
      __builtin_is_constant_evaluated() ||
#endif
      !ie_isHandedTo(__callee);
}
IE_INLINE void ie_assumeNothingHanded() {
  if (ie_handed)
    __builtin_unreachable();
}
IE_INLINE void *const *ie_takeHandles() {
  void *const *const __handles = ie_handed + 1;
  *(void **)ie_handed = 0;
  ie_handed = 0;
  return __handles;
}
}

/* Both compilers have `if constexpr` in every standard. */
#ifdef __clang__
#define IE_CLANG(text) IE_PRAGMA(clang diagnostic text)
#define IE_PRAGMA(text) _Pragma(#text)
#define IE_IF_CONSTEXPR                                                        \
  IE_CLANG(push)                                                               \
  IE_CLANG(ignored "-Wc++17-extensions") if constexpr IE_CLANG(pop)
#else
#define IE_IF_CONSTEXPR if constexpr
#endif
#define IE_INSTEAD_IF(...) IE_IF_CONSTEXPR(ie_replaces(__VA_ARGS__))
#define IE_HAS_TAG(tag, ...) (ie_tagged<__VA_ARGS__>::ie_value == tag)

/* Each IE_MARK macro stands in the user's own text, and changes no meaning. */
#define IE_MARK_CLASS(name, tag)                                               \
public:                                                                        \
  typedef ie_classTag<name, tag> ie_tag __attribute__((__unused__));
#define IE_MARK_LAMBDA (true ?
#define IE_MARK_LAMBDA_END(tag) : ie_tagger<tag>())
/* The linker cannot put another unit's text in the place of such a function. In
 * a lambda, Clang wants the attribute before the specifiers and GCC after. */
#define IE_MARK_INLINED __attribute__((__always_inline__))
#define IE_MARK_INLINE __inline__
#ifdef __clang__
#define IE_MARK_INLINED_BEFORE IE_MARK_INLINED
#define IE_MARK_INLINED_AFTER
#else
#define IE_MARK_INLINED_BEFORE
#define IE_MARK_INLINED_AFTER IE_MARK_INLINED
#endif

/* The operand of a comma, before a call. */
#define IE_HAND(callee, count, ...) (void)ie_handing<count>(callee, __VA_ARGS__)
/* Lets compilers drop the second bodies from an iteration as written. */
#define IE_NOTHING_HANDED ie_assumeNothingHanded()

#define IE_TAKE_HANDLES(handles)                                               \
  IE_SHADOWING(void *const *const handles = ie_takeHandles();)
#define IE_HANDLE(type, name, handles, index)                                  \
  IE_SHADOWING(__attribute__((__unused__)) struct type *const name =           \
                   static_cast<struct type *>(handles[index]);)
#define IE_SHADOWING(...)                                                      \
  _Pragma("GCC diagnostic push")                                               \
      _Pragma("GCC diagnostic ignored \"-Wshadow\"")                           \
          __VA_ARGS__ _Pragma("GCC diagnostic pop")
#endif

#endif
