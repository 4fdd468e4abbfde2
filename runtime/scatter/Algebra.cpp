#include "scatter/Algebra.h"
#include "Queue.h"
#include <algorithm>
#include <limits>
#include <type_traits>

namespace ie {
namespace {

template <class T>
using BitsOf = std::conditional_t<
    sizeof(T) == 8, uint64_t,
    std::conditional_t<sizeof(T) == 4, uint32_t,
                       std::conditional_t<sizeof(T) == 2, uint16_t, uint8_t>>>;

template <class T, int op> struct Monoid {
  using Bits = BitsOf<T>;
  using Limits = std::numeric_limits<T>;
  static constexpr bool isReal = std::is_floating_point_v<T>;
  /// Wide enough that no promotion to int can overflow.
  using Wide =
      std::conditional_t<isReal, T, std::common_type_t<Bits, unsigned>>;

  static constexpr T identity() {
    if constexpr (op == IE_ADD)
      return isReal ? T(-0.0) : T(0);
    if constexpr (op == IE_MUL)
      return T(1);
    if constexpr (op == IE_AND)
      return T(-1);
    if constexpr (op == IE_MIN)
      return isReal ? Limits::infinity() : Limits::max();
    if constexpr (op == IE_MAX)
      return isReal ? T(-Limits::infinity()) : Limits::min();
    // A NaN that arithmetic does not produce, so that real ones are merged.
    // ie_loadUnlessEmpty has the same bits.
    if constexpr (op > IE_MAX)
      return sizeof(T) == 4 ? T(__builtin_nanf("0x1e"))
                            : T(__builtin_nan("0x1e"));
    return T(0);
  }
  static constexpr Bits identityBits = __builtin_bit_cast(Bits, identity());

  static T combine(T element, T operand) {
    if constexpr (op > IE_MAX)
      return combineQuietly(element, operand);
    else if constexpr (op == IE_ADD)
      return T(Wide(element) + Wide(operand));
    else if constexpr (op == IE_MUL)
      return T(Wide(element) * Wide(operand));
    else if constexpr (op == IE_AND)
      return element & operand;
    else if constexpr (op == IE_OR)
      return element | operand;
    else if constexpr (op == IE_XOR)
      return element ^ operand;
    else if constexpr (op == IE_MIN)
      return operand < element ? operand : element;
    else
      return operand > element ? operand : element;
  }

  /// The original may only read an element that a minimum or maximum keeps.
  static bool keeps(T element, T operand) {
    return (op == IE_MIN && !(operand < element)) ||
           (op == IE_MAX && !(operand > element));
  }
  static void apply(T &element, T operand) {
    if (!keeps(element, operand))
      element = combine(element, operand);
  }

  /// Either may be the identity, at which `<` would raise FE_INVALID. A
  /// compiler may use it for a vector, so the comparison is made on the bits.
  static T combineQuietly(T element, T operand) {
    using Signed = std::make_signed_t<Bits>;
    const auto bitsOf = [](T value) {
      return __builtin_bit_cast(Signed, value);
    };
    const auto magnitude = [&](T value) {
      return bitsOf(value) & std::numeric_limits<Signed>::max();
    };
    const auto isNaN = [&](T value) {
      return magnitude(value) > bitsOf(Limits::infinity());
    };
    const auto rank = [&](T value) {
      const bool ascends = op == IE_MIN_LATEST || op == IE_FMIN;
      return (bitsOf(value) >= 0) == ascends ? magnitude(value)
                                             : -magnitude(value);
    };
    if (Bits(bitsOf(operand)) == identityBits || isNaN(element))
      return Bits(bitsOf(operand)) == identityBits ? element : operand;
    if (op >= IE_FMIN)
      return !isNaN(operand) && rank(operand) < rank(element) ? operand
                                                              : element;
    return !isNaN(operand) && rank(element) < rank(operand) ? element : operand;
  }

  static void negate(void *partial) {
    const T negated = T(-Wide(unaligned<T>(partial)));
    std::memcpy(partial, &negated, sizeof negated);
  }

  static void fill(void *partials, size_t bytes) {
    std::fill_n(static_cast<Bits *>(partials), bytes / sizeof(T), identityBits);
  }

  static void drainSingly(T *elements, Bits *partials, size_t count) {
    for (size_t i = 0; i < count; ++i) {
      const Bits partial = partials[i];
      partials[i] = identityBits;
      if (partial != identityBits)
        apply(elements[i], __builtin_bit_cast(T, partial));
    }
  }

  /// Most lines were updated all over, or not at all. The vectors are spelled
  /// out, as a compiler that minds traps would not make them.
  [[gnu::always_inline]] static void drainLine(T *elements, Bits *partials) {
    constexpr size_t count = cacheLine / sizeof(T);
    size_t untouched = 0;
    for (size_t i = 0; i < count; ++i)
      untouched += partials[i] == identityBits;
    if (untouched == count)
      return;
    if (untouched || op != IE_ADD)
      return drainSingly(elements, partials, count);
    using Summand = std::conditional_t<isReal, T, Bits>;
    // NOLINTNEXTLINE(modernize-use-using): GCC wants a typedef for the
    // attribute.
    typedef Summand Line __attribute__((vector_size(cacheLine)));
    Line sum, more;
    std::memcpy(&sum, elements, cacheLine);
    std::memcpy(&more, partials, cacheLine);
    sum += more;
    std::memcpy(elements, &sum, cacheLine);
    std::fill_n(partials, count, identityBits);
  }

  [[gnu::always_inline]] static void drainLines(T *elements, Bits *partials,
                                                size_t count) {
    constexpr size_t inLine = cacheLine / sizeof(T);
    size_t at = 0;
    for (; at + inLine <= count; at += inLine)
      drainLine(elements + at, partials + at);
    drainSingly(elements + at, partials + at, count - at);
  }

#ifdef __x86_64__
  [[gnu::target("avx2")]] static void drainWide(T *elements, Bits *partials,
                                                size_t count) {
    drainLines(elements, partials, count);
  }
#endif

  static void drain(void *elements, void *partials, size_t bytes) {
    auto *to = static_cast<T *>(elements);
    auto *from = static_cast<Bits *>(partials);
#ifdef __x86_64__
    if constexpr (sizeof(T) >= 4 && op == IE_ADD)
      if (__builtin_cpu_supports("avx2"))
        return drainWide(to, from, bytes / sizeof(T));
#endif
    drainLines(to, from, bytes / sizeof(T));
  }

  static void drainAtomically(void *elements, void *partials, size_t bytes) {
    auto *to = static_cast<Bits *>(elements);
    auto *from = static_cast<Bits *>(partials);
    for (size_t i = 0; i < bytes / sizeof(T); ++i) {
      if (from[i] == identityBits)
        continue;
      const T partial = __builtin_bit_cast(T, from[i]);
      from[i] = identityBits;
      Bits old = __atomic_load_n(to + i, __ATOMIC_RELAXED);
      while (!keeps(__builtin_bit_cast(T, old), partial) &&
             !__atomic_compare_exchange_n(
                 to + i, &old,
                 __builtin_bit_cast(
                     Bits, combine(__builtin_bit_cast(T, old), partial)),
                 true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
      }
    }
  }

  template <bool atomically>
  static void applyBinned(void *segment, ie_cursor entries) {
    forEachEntry<sizeof(T)>(entries, [segment](const char *entry) {
      T *element = static_cast<T *>(segment) + unaligned<ie_offset>(entry);
      auto partial = unaligned<Bits>(entry + sizeof(ie_offset));
      if constexpr (atomically)
        drainAtomically(element, &partial, sizeof partial);
      else
        apply(*element, __builtin_bit_cast(T, partial));
    });
  }

  static void applyQueued(const ie_queued *entries, size_t count) {
    for (size_t i = 0; i < count; ++i)
      apply(*memoryAt<T>(entries[i].ie_at), unaligned<T>(&entries[i].ie_value));
  }

  static constexpr Algebra algebra = {
      sizeof(T),
      identityBits * (~uint64_t(0) / std::numeric_limits<Bits>::max()),
      !(isReal && op == IE_MUL),
      fill,
      negate,
      drain,
      drainAtomically,
      applyBinned<false>,
      applyBinned<true>,
      applyQueued};
};

template <class T> const Algebra &realAlgebra(int op) {
  constexpr const Algebra *table[] = {&Monoid<T, IE_ADD>::algebra,
                                      &Monoid<T, IE_MUL>::algebra,
                                      nullptr,
                                      nullptr,
                                      nullptr,
                                      &Monoid<T, IE_MIN>::algebra,
                                      &Monoid<T, IE_MAX>::algebra,
                                      &Monoid<T, IE_MIN_LATEST>::algebra,
                                      &Monoid<T, IE_MAX_LATEST>::algebra,
                                      &Monoid<T, IE_FMIN>::algebra,
                                      &Monoid<T, IE_FMAX>::algebra};
  return *table[op >> 4];
}

/// Only a minimum or maximum minds the sign, and its three forms are one.
template <class T> const Algebra &integerAlgebra(int op) {
  using Unsigned = BitsOf<T>;
  constexpr const Algebra *table[] = {
      &Monoid<Unsigned, IE_ADD>::algebra, &Monoid<Unsigned, IE_MUL>::algebra,
      &Monoid<Unsigned, IE_AND>::algebra, &Monoid<Unsigned, IE_OR>::algebra,
      &Monoid<Unsigned, IE_XOR>::algebra, &Monoid<T, IE_MIN>::algebra,
      &Monoid<T, IE_MAX>::algebra,        &Monoid<T, IE_MIN>::algebra,
      &Monoid<T, IE_MAX>::algebra};
  return *table[op >> 4];
}

} // namespace

const Algebra &algebraOf(int kind) {
  constexpr const Algebra &(*byType[])(int) = {integerAlgebra<uint8_t>,
                                               integerAlgebra<uint16_t>,
                                               integerAlgebra<uint32_t>,
                                               integerAlgebra<uint64_t>,
                                               integerAlgebra<int8_t>,
                                               integerAlgebra<int16_t>,
                                               integerAlgebra<int32_t>,
                                               integerAlgebra<int64_t>,
                                               nullptr,
                                               nullptr,
                                               realAlgebra<float>,
                                               realAlgebra<double>};
  return byType[kind & 0xf](kind & 0xf0);
}

} // namespace ie
