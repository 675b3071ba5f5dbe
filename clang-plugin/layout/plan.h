// A layout plan, as read from its text.
#pragma once

#include <memprof/layout_plan.h>

#include <llvm/Support/Error.h>

#include <optional>
#include <string>
#include <vector>

namespace memprof {

// A call's place in its function.
struct Position {
    int line_offset;
    unsigned column;

    bool operator<(const Position &other) const {
        return std::tie(line_offset, column) < std::tie(other.line_offset, other.column);
    }
};

struct PlanSite {
    std::optional<memprof_heap> heap; // none for a landmark
    std::string function;
    std::string file; // without its directory
    Position position;
    std::string callee;
    unsigned plan_line;
};

// An error names the file and the line.
llvm::Expected<std::vector<PlanSite>> read_plan(const std::string &path);

const char *heap_name(memprof_heap heap);

} // namespace memprof
