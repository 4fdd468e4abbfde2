// A small library in the shape of Kokkos' OpenMP back end: views that share
// their memory, updates in assembly, and pragmas in a launcher's members.
#pragma once

#include <new>
#include <omp.h>
#include <type_traits>

namespace Kokkos {

template <class T> void atomic_add(T *place, std::common_type_t<T> amount) {
  __atomic_fetch_add(place, amount, __ATOMIC_RELAXED);
  __asm__ volatile("" : "+m"(*place));
}

template <class T> T atomic_fetch_add(T *place, std::common_type_t<T> amount) {
  __asm__ volatile("" : "+m"(*place));
  return __atomic_fetch_add(place, amount, __ATOMIC_RELAXED);
}

template <class T> void atomic_inc(T *place) { atomic_add(place, 1); }

namespace Impl {

template <class T> struct AtomicDataElement {
  T *const ptr;
  void operator+=(T amount) const { atomic_add(ptr, amount); }
};

inline int poolSize() { return omp_get_max_threads(); }

template <class Functor> class ParallelFor {
public:
  ParallelFor(const Functor &functor, long end) : functor(functor), end(end) {}

  void execute() const {
#if defined(__GNUC__) && !defined(__clang__)
#pragma omp parallel for schedule(static) num_threads(poolSize())
#else
#pragma omp parallel for schedule(static, 64) num_threads(poolSize())
#endif
    for (long i = 0; i < end; ++i) {
      work(functor, i);
    }
  }

private:
  static void work(const Functor &body, long i) { body(i); }

  const Functor functor;
  const long end;
};

template <class Functor> struct ParallelReduce {
  const Functor functor;
  const long end;

  void run(long first, long last, long &sum) const {
    for (long i = first; i < last; ++i)
      functor(i, sum);
  }

  long execute() const {
    enum { steals = sizeof(Functor) == 0 };
    long sums[64] = {}, total = 0;
#pragma omp parallel
    {
      const long me = omp_get_thread_num(), team = omp_get_num_threads();
      long &sum = *new (&sums[me]) long();
      do {
        if (steals)
          __atomic_thread_fence(__ATOMIC_SEQ_CST);
        run(end * me / team, end * (me + 1) / team, sum);
      } while (steals);
    }
    for (const long sum : sums)
      total += sum;
    return total;
  }
};

} // namespace Impl

template <class T> struct View {
  T *first;
  T &operator()(long i) const { return first[i]; }
};

template <class T> struct AtomicView {
  T *first;
  Impl::AtomicDataElement<T> operator()(long i) const { return {first + i}; }
};

template <class Functor> void parallel_for(long end, const Functor &functor) {
  Impl::ParallelFor<Functor>(functor, end).execute();
}

template <class Functor>
void parallel_reduce(long end, const Functor &functor, long &total) {
  total = Impl::ParallelReduce<Functor>{functor, end}.execute();
}

} // namespace Kokkos
