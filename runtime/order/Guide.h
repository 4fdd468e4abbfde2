// One thread's way through an execution that has a Course.
#pragma once

#include "Execution.h"
#include "Stride.h"
#include "order/Survey.h"
#include <ie/order.h>

struct ie_guide {};

namespace ie {

class Source;
class Target;

class Guide : public ie_guide {
public:
  void open(const Execution &execution, Order &order, ie_lane &lane,
            unsigned traced);
  void showRows(uintptr_t array, size_t rowBytes);
  void showOwn(ie_span first, size_t strideBytes);
  long chunk(long written) const;

  /// For a loop that only gathers, which has nothing else to cut its slices.
  long nextSlice();
  void noteSlice(long slice) { executes = slice > 0; }
  ie_batch nextBatch(long position, long sliceEnd, long stripEnd);
  /// Before the lane closes.
  void finish();
  bool plan();

  bool hasGivenUp = false;
  bool hasSurveyed = false;
  double surveySeconds = 0; ///< Beyond what its iterations would have taken.
  double neededStake = 0;   ///< If it gave up on foreseeing that.

private:
  struct Rows {
    uintptr_t base;
    size_t bytes;
    const Target *target; ///< Whose window may stand for the array.
  };
  struct Own {
    uintptr_t first;
    size_t bytes, strideBytes;
  };

  void listen();
  void stopListening();
  void beginTrace(ie_batch batch, long position);
  void endTrace();
  void keep(size_t iteration, const RowList &list);
  void endSurvey();
  double expectedSeconds() const;
  void keepPace();
  void giveUp();
  void foresee(double time, double room);
  void fetch(size_t position, size_t stripEnd) const;
  void restoreOrder(long position, long stripEnd);

  const Execution *execution = nullptr;
  Order *order = nullptr;
  ie_lane *lane = nullptr;
  unsigned traced = 0;
  bool executes = false, isPermuted = false;

  Rows rows[IE_MOST_SHOWN] = {};
  Own own[IE_MOST_SHOWN] = {};
  Footprint footprint;

  /// It wants the rows of each iteration, and it gets them.
  bool traces = false, listens = false;
  bool maySurvey = false;
  ie_batch tracedBatch = {}; ///< Under way, from that position on.
  long tracedPosition = 0;
  Trace trace;
  Router::Share kept;
  Array<OrderSurvey> survey; ///< One, while this thread surveys.

  Stride stride;
  double began = 0, planningDeadline = 0;
  long done = 0, nextLook = 0;
  struct {
    double time;
    long done;
  } warm = {};
  long restoredUntil = 0;
  bool isEnrolled = false;
};

} // namespace ie
