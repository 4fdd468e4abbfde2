// Whether a team may be made to meet at a worksharing loop, where the original
// has no barrier.
#pragma once

#include "analysis/EffectAnalysis.h"
#include "model/Loop.h"

namespace ie {

/// Code between the team's last barrier and the loop in which a thread might
/// wait for others to run the loop. It is the directive itself if that code
/// cannot be seen, and null if there is provably none.
const clang::Stmt *findWaitBefore(const LoopInstance &loop,
                                  EffectAnalysis &effects);

/// A `cancel` of the loop's region, by which threads may leave at any barrier.
const clang::Stmt *findCancellation(const LoopInstance &loop);

/// True if the region's own barrier comes right after the loop.
bool endsRegion(const LoopInstance &loop);

} // namespace ie
