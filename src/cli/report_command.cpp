#include "cli/commands.hpp"

namespace mathsolver::cli {

Task<Exit> report_command(const Arguments& /*arguments*/, Console& /*console*/) {
    throw Error(ErrorKind::invalid_input,
                "This version has no such command. See mathsolver --help.");
}

} // namespace mathsolver::cli
