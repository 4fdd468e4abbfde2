// A record is stored as the array of its fields, which one list names for both
// directions. Every unit of a build reads every summary, so they are kept
// small.
#include "summary/Json.h"
#include "base/JsonText.h"

using namespace llvm;

namespace ie {
namespace {

constexpr int64_t version = 1;

template <class Record> auto fieldsOf(Record &r) {
  using Type = std::remove_const_t<Record>;
  if constexpr (std::is_same_v<Type, Position>)
    return std::tie(r.file, r.line, r.column);
  else if constexpr (std::is_same_v<Type, Structure>)
    return std::tie(r.kind, r.name, r.position, r.site, r.parent, r.takesGuard);
  else if constexpr (std::is_same_v<Type, Call>)
    return std::tie(r.callee, r.structure, r.line, r.column);
  else if constexpr (std::is_same_v<Type, Function>)
    return std::tie(r.key, r.kind, r.name, r.position, r.site, r.calls,
                    r.effects);
  else if constexpr (std::is_same_v<Type, Kernel>)
    return std::tie(r.function, r.funcID, r.site, r.structure, r.opensRegion);
  else if constexpr (std::is_same_v<Type, InputFile>)
    return std::tie(r.path, r.hash, r.isSystem);
  else if constexpr (std::is_same_v<Type, Summary>)
    return std::tie(r.file, r.inputs, r.functions, r.structures, r.kernels,
                    r.addressTaken, r.threadEntries);
  else if constexpr (std::is_same_v<Type, RemoteFunction>)
    return std::tie(r.key, r.traffic, r.callees, r.hasLoop);
  // Bindings stop compiling if a field is added: losing one would be unsound.
  else if constexpr (std::is_same_v<Type, Touch>) {
    auto &[writes, root, parameter, global, type, field] = r;
    return std::tie(writes, root, parameter, global, type, field);
  } else if constexpr (std::is_same_v<Type, Traffic>) {
    auto &[does, accessTexts, flushTexts] = r;
    return std::tie(does, accessTexts, flushTexts);
  } else {
    auto &[touches, synchronises, usesThreadIdentity, unknownCallee] = r;
    return std::tie(touches, synchronises, usesThreadIdentity, unknownCallee);
  }
}

template <class T> constexpr bool isList = false;
template <class T> constexpr bool isList<std::vector<T>> = true;
template <class T> constexpr bool isList<std::set<T>> = true;

template <class T> void write(json::OStream &out, const T &value) {
  if constexpr (std::is_same_v<T, std::string>)
    out.value(asUTF8(value));
  else if constexpr (std::is_integral_v<T>)
    out.value(value);
  else if constexpr (std::is_enum_v<T>)
    out.value(int(value));
  else if constexpr (std::is_same_v<T, std::optional<Effects>>)
    value ? write(out, *value) : out.value(nullptr);
  else if constexpr (isList<T>)
    out.array([&] {
      for (const auto &element : value)
        write(out, element);
    });
  else
    out.array([&] {
      std::apply([&](const auto &...field) { (write(out, field), ...); },
                 fieldsOf(value));
    });
}

template <class T, class From>
bool assign(T &value, const std::optional<From> &from) {
  if (from)
    value = T(*from);
  return from.has_value();
}

template <class T> bool read(const json::Value &in, T &value) {
  if constexpr (std::is_same_v<T, std::string>) {
    return assign(value, in.getAsString());
  } else if constexpr (std::is_same_v<T, bool>) {
    return assign(value, in.getAsBoolean());
  } else if constexpr (std::is_same_v<T, uint64_t>) {
    return assign(value, in.getAsUINT64());
  } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
    return assign(value, in.getAsInteger());
  } else if constexpr (std::is_same_v<T, std::optional<Effects>>) {
    return in.getAsNull() || read(in, value.emplace());
  } else if constexpr (isList<T>) {
    return in.getAsArray() &&
           all_of(*in.getAsArray(), [&](const json::Value &item) {
             typename T::value_type element = {};
             const bool isRead = read(item, element);
             value.insert(value.end(), std::move(element));
             return isRead;
           });
  } else {
    const json::Array *items = in.getAsArray();
    size_t next = 0;
    return std::apply(
        [&](auto &...field) {
          return items && items->size() == sizeof...(field) &&
                 (read((*items)[next++], field) && ...);
        },
        fieldsOf(value));
  }
}

/// True if every index is in range, and no structure encloses itself.
bool isConsistent(const Summary &summary) {
  const auto isBelow = [](int structure, size_t limit) {
    return structure == Structure::none || size_t(structure) < limit;
  };
  const auto isPlaced = [&](const auto &item) {
    return isBelow(item.structure, summary.structures.size());
  };
  return all_of(enumerate(summary.structures),
                [&](const auto &entry) {
                  return isBelow(entry.value().parent, entry.index());
                }) &&
         all_of(summary.kernels, isPlaced) &&
         all_of(summary.functions, [&](const Function &function) {
           return all_of(function.calls, isPlaced);
         });
}

} // namespace

std::string writeSummary(const Summary &summary) {
  std::string text;
  raw_string_ostream stream(text);
  json::OStream out(stream);
  out.object([&] {
    out.attribute("version", version);
    out.attributeBegin("summary");
    write(out, summary);
    out.attributeEnd();
    out.attributeBegin("remote");
    write(out, summary.remoteFunctions);
    out.attributeEnd();
    out.attribute("usesLibraryLoop", summary.usesLibraryLoop);
    out.attribute("needsShims", summary.needsShims);
  });
  return text;
}

std::optional<Summary> readSummary(StringRef text) {
  const std::optional<json::Value> document =
      expectedToOptional(parseJson(text));
  const json::Object *object = document ? document->getAsObject() : nullptr;
  const json::Value *stored = object ? object->get("summary") : nullptr;
  // Release 0.1 wrote none.
  const json::Value *remote = object ? object->get("remote") : nullptr;
  Summary summary;
  if (stored && object->getInteger("version") == version &&
      read(*stored, summary) && isConsistent(summary) &&
      (!remote || read(*remote, summary.remoteFunctions))) {
    summary.needsShims = object->getBoolean("needsShims").value_or(false);
    summary.usesLibraryLoop =
        object->getBoolean("usesLibraryLoop").value_or(false);
    return summary;
  }
  return std::nullopt;
}

} // namespace ie
