// The dump of the call paths.

#include "Program.h"
#include "base/JsonText.h"
#include "rewrite/Dump.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace ie {
namespace {

/// A DOT string. Records are not used, so few characters are special.
std::string label(ArrayRef<std::string> lines) {
  std::string text = "\"";
  const std::string raw = join(lines, "\n");
  for (const char c : asUTF8(raw)) {
    if (c == '"' || c == '\\')
      text += {'\\', c};
    else if (c == '&')
      text += "&amp;";
    else if (c == '\n')
      text += "\\n";
    else
      text += c;
  }
  return text + '"';
}

class Drawing {
public:
  Drawing(const CallGraph &graph, const Placement &placement)
      : graph(graph), placement(placement) {
    for (const CallGraph::Target &target : graph.targets) {
      names.try_emplace(target.kernel->funcID,
                        graph.nodes[target.node].function().name);
      kernels[target.node] = target.kernel->funcID;
    }
  }

  std::string draw() {
    std::vector<CallGraph::NodeID> shown = graph.ancestors(
        to_vector(make_first_range(kernels)), CallGraph::anyEdge);
    sort(shown);
    out << "digraph calls {\n  node [shape=box];\n";
    for (const CallGraph::NodeID node : shown)
      drawNode(node);
    for (const CallGraph::NodeID node : shown)
      for (const CallGraph::Edge *edge : graph.nodes[node].callers)
        drawEdge(*edge);
    out << "}\n";
    return text;
  }

private:
  /// Adds a line for each flag at `site`, and returns the colour for them.
  StringRef listFlags(const std::string &site,
                      std::vector<std::string> &lines) {
    const auto found = placement.flags.find(site);
    if (found == placement.flags.end())
      return "";
    for (const uint64_t funcID : found->second.outerLoop)
      lines.push_back("hasOuterLoop(" + names[funcID] + ")");
    for (const uint64_t funcID : found->second.invalidStructure)
      lines.push_back("hasInvalidEnclosingStructure(" + names[funcID] + ")");
    return found->second.invalidStructure.empty() ? ", color=darkgreen"
                                                  : ", color=red";
  }

  void drawNode(CallGraph::NodeID id) {
    const Function &function = graph.nodes[id].function();
    std::vector<std::string> lines = {function.name};
    StringRef style =
        function.kind == Function::Kind::Dispatch ? ", style=dashed" : "";
    if (const auto kernel = kernels.find(id); kernel != kernels.end()) {
      lines.push_back(formatv("funcID {0:x16}", kernel->second));
      if (!placement.exact.count(kernel->second))
        lines.emplace_back("promotable");
      style = ", style=bold";
    }
    const StringRef colour = listFlags(function.site, lines);
    out << "  n" << id << " [label=" << label(lines) << style << colour
        << "];\n";
  }

  void drawEdge(const CallGraph::Edge &edge) {
    std::vector<std::string> lines;
    StringRef colour;
    for (const Structure *around : edge.nest) {
      lines.push_back(
          formatv("{0}, line {1}", around->name, around->position.line));
      if (const StringRef own = listFlags(around->site, lines); !own.empty())
        colour = own;
    }
    out << "  n" << edge.caller << " -> n" << edge.callee;
    if (!lines.empty())
      out << " [label=" << label(lines) << colour << "]";
    out << ";\n";
  }

  const CallGraph &graph;
  const Placement &placement;
  std::map<uint64_t, std::string> names;
  std::map<CallGraph::NodeID, uint64_t> kernels;
  std::string text;
  raw_string_ostream out{text};
};

} // namespace

std::string drawCallGraph(const Program &program) {
  return Drawing(program.graph, program.placement).draw();
}

} // namespace ie
