#include "forms/Itinerary.h"
#include "analysis/Library.h"
#include "body/Independence.h"
#include "frontend/Walk.h"
#include "llvm/Support/FormatVariadic.h"
#include <ie/order.h>

using namespace clang;
using llvm::formatv;

namespace ie {
namespace {

/// A longer body has so much else to do that its order matters little.
constexpr size_t mostAccesses = 1000;
constexpr size_t mostOverlaps = 32;

/// `value * factor + offset`, in a type that wraps around.
std::string scaled(std::string value, int64_t factor, int64_t offset) {
  return factor == 1 && offset == 0
             ? std::move(value)
             : formatv("(ie_size){0} * {1} + (ie_size){2}", value, factor,
                       offset)
                   .str();
}

class ItineraryFinder {
public:
  ItineraryFinder(const Body &body, const Construct::Bounds &bounds)
      : body(body), unit(body.unit), bounds(bounds), slots(body) {
    const auto note = [&](const Stmt &stmt) {
      const auto *load = dyn_cast<ImplicitCastExpr>(&stmt);
      const Step member = load && load->getCastKind() == CK_LValueToRValue
                              ? stepOf(wholeObjectOf(*load->getSubExpr()))
                              : Step();
      if (const VarDecl *pointer = member.isArrow
                                       ? variableNamedBy(&spelled(*member.base))
                                       : nullptr)
        loadedThrough.insert(pointer);
    };
    forEachCertain(*cast<ForStmt>(body.loop.directive->getRawStmt())->getCond(),
                   note);
    forEachCertain(body.loop.body(), note);
  }

  Itinerary run(const Needs &needs) {
    if (body.accesses.size() > mostAccesses)
      return itinerary;
    findArrays(needs.defers ? body.updated : body.gathered);
    // Guards that no executor drops order the iterations.
    if (needs.defers || (!body.updatesSeen && !body.takesLocks))
      if (const std::optional<Independence> proof = proveIndependence(body))
        addProof(*proof);
    return itinerary;
  }

private:
  /// Empty if the name cannot be evaluated there.
  std::string textBeforeLoop(const Expr &name) const {
    const Step member = stepOf(wholeObjectOf(name));
    const bool isLoaded =
        member.isArrow && !holds<ArraySubscriptExpr>(name) &&
        body.nameBeforeLoop(spelled(*member.base)) &&
        loadedThrough.count(variableNamedBy(&spelled(*member.base)));
    const auto tokens = isLoaded ? tokensOf(unit, name.getSourceRange())
                                 : body.nameBeforeLoop(name);
    return tokens && !spansDirective(unit, *tokens) &&
                   body.sharing.meansTheSameBefore(unit, *tokens)
               ? plainText(unit, *tokens)
               : "";
  }

  /// Likewise.
  std::string addressOf(const Expr &array) const {
    const std::string text = textBeforeLoop(array);
    const QualType type = array.getType();
    if (text.empty() || type.isVolatileQualified() ||
        type->isVariablyModifiedType() ||
        (type->isPointerType() && (!type->isObjectPointerType() ||
                                   type->getPointeeType()->isIncompleteType())))
      return "";
    return isContiguous(type) ? "ie_elementsOf(" + text + ")" : text;
  }

  std::string textOf(const Expr *term) const {
    const auto tokens =
        term ? tokensOf(unit, term->getSourceRange()) : std::nullopt;
    return tokens ? plainText(unit, *tokens) : "";
  }

  /// The first element that the first iteration uses.
  std::string firstOf(const Index &index) const {
    return scaled(
        formatv("({0})({1})", bounds.type, plainText(unit, bounds.first)),
        index.step, index.lowest);
  }

  /// The `width` of an index such as `width * i + k`; empty if it has none.
  std::string widthIn(const Expr &index) const {
    const auto *operation = dyn_cast<BinaryOperator>(&spelled(index));
    if (!operation ||
        !llvm::is_contained({BO_Add, BO_Mul}, operation->getOpcode()))
      return "";
    for (const auto &[one, other] :
         {std::pair(operation->getLHS(), operation->getRHS()),
          {operation->getRHS(), operation->getLHS()}}) {
      const Expr &factor = spelled(*other);
      const bool isWidth =
          llvm::is_contained(body.sharing.counters,
                             variableNamedBy(&spelled(*one))) &&
          factor.getType()->isIntegerType() &&
          !factor.getType().isVolatileQualified();
      if (std::string width = operation->getOpcode() == BO_Add ? widthIn(*one)
                              : isWidth ? textBeforeLoop(factor)
                                        : "";
          !width.empty())
        return width;
    }
    return "";
  }

  /// The rows are those of the first irregular access, and of other arrays that
  /// have an index spelled like one of its array's.
  void findArrays(ArrayRef<Body::Irregular> leading) {
    std::vector<std::pair<std::string, Index>> used;
    const auto add = [&](const std::optional<Slot> &slot) {
      const std::string address = slot ? addressOf(*slot->array) : "";
      if (!address.empty() && slot->index.step > 0)
        used.emplace_back(address, slot->index);
      return !address.empty() && slot->index.step > 0;
    };
    const auto *const first =
        llvm::find_if(leading, std::mem_fn(&Body::Irregular::isIrregular));
    const bool hasRows = first != leading.end() && add(slots.of(first->access));
    for (const Frame &frame : body.frames)
      forEachDescendant(body.codeOf(frame), [&](const Stmt &stmt) {
        const auto *expr = dyn_cast<Expr>(&stmt);
        if (expr && (asSubscript(*expr).first || isa<MemberExpr>(expr)))
          add(slots.ofObject(*expr, frame));
        else if (isa<BinaryOperator>(stmt) && expr->getType()->isPointerType())
          add(slots.ofPointee(*expr, frame));
      });

    std::set<std::string> terms, shown, wide;
    for (const auto &[address, index] : used)
      if (hasRows && address == used[0].first)
        terms.insert(textOf(index.term));
    std::map<std::pair<std::string, int64_t>, Index> own;
    for (const auto &[address, index] : used) {
      if (index.isCounter) {
        Index &all =
            own.try_emplace({address, index.step}, index).first->second;
        all.lowest = std::min(all.lowest, index.lowest);
        all.highest = std::max(all.highest, index.highest);
      } else if (const std::string width = widthIn(*index.term);
                 !width.empty()) {
        wide.insert(formatv("{0}, {1} * (ie_size)({2}), {2}, {2}", address,
                            firstOf({nullptr, true, 1}), width));
      } else if (terms.count(textOf(index.term)) &&
                 shown.size() < IE_MOST_SHOWN && shown.insert(address).second) {
        itinerary.rows.push_back(formatv("{0}, {1}", address, index.step));
      }
    }
    for (const auto &[array, index] : own)
      itinerary.own.push_back(
          formatv("{0}, {1}, {2}, {3}", array.first, firstOf(index),
                  index.highest - index.lowest + 1, index.step));
    llvm::append_range(itinerary.own, wide);
    itinerary.own.resize(std::min<size_t>(itinerary.own.size(), IE_MOST_SHOWN));
  }

  /// All that the loop may use of an array, or else its first element.
  struct Span {
    std::string text;
    bool isKnown;
  };
  std::optional<Span> spanOf(const Slot &slot) const {
    const std::string address = addressOf(*slot.array),
                      name = textOf(slot.array);
    const Index &index = slot.index;
    if (address.empty())
      return std::nullopt;
    // A pointer just past an object leads into it too. One from a view may
    // leave that.
    if (isWholeObject(slot))
      return Span{
          formatv(isContiguous(slot.array->getType())
                      ? "ie_spanOf((ie_address){0}, ie_bytesIn({1}) + 1)"
                      : "ie_spanOf((ie_address){0}, sizeof({1}) + 1)",
                  address, name),
          true};
    if (!index.isCounter || index.step <= 0)
      return Span{formatv("IE_SPAN({0}, 0, 1)", address), false};
    return Span{formatv("IE_SPAN({0}, {1}, {2})", address, firstOf(index),
                        scaled(bounds.trips(unit), index.step,
                               index.highest - index.lowest + 1 - index.step)),
                true};
  }

  void addProof(const Independence &proof) {
    itinerary.isIndependent = true;
    itinerary.needsFreeSchedule = proof.needsFreeSchedule;
    itinerary.leavesValues = proof.leavesValues;
    for (const auto &[a, b] : proof.apart) {
      const std::optional<Span> left = spanOf(a), right = spanOf(b);
      const bool isChecked =
          left && right && itinerary.overlaps.size() < mostOverlaps;
      if (isChecked) {
        const auto [first, second] = std::minmax(left->text, right->text);
        itinerary.overlaps.insert(
            formatv("ie_overlap({0}, {1})", first, second));
      }
      itinerary.needsFreeSchedule |=
          !isChecked || !((left->isKnown && right->isKnown) ||
                          isWholeObject(a) || isWholeObject(b));
    }
  }

  const Body &body;
  const Unit &unit;
  const Construct::Bounds &bounds;
  SlotFinder slots;
  /// Pointers to records that every iteration, or the header, loads from.
  std::set<const VarDecl *> loadedThrough;
  Itinerary itinerary;
};

} // namespace

Itinerary findItinerary(const Body &body, const Construct::Bounds &bounds,
                        const Needs &needs) {
  return ItineraryFinder(body, bounds).run(needs);
}

} // namespace ie
