#define DOCTEST_CONFIG_IMPLEMENT
#include "base/os/system.hpp"
#include "base/text.hpp"
#include "config/providers.hpp"

#include <doctest/doctest.h>

#include <csignal>
#include <cstdlib>

namespace {

/// No test may find the developer's key, server or proxy.
void clear_environment() {
    for (const auto& entry : mathsolver::base::own_environment()) {
        const std::string name = entry.substr(0, entry.find('='));
        const auto service = mathsolver::base::split(name, '_').front();
        if (mathsolver::base::is_one_of(service,
                                        {"E2B", "DAYTONA", "RUNLOOP", "VERCEL", "LANGSMITH",
                                         "LANGCHAIN", "MODAL", "AWS", "OPENSHELL"}) ||
            mathsolver::config::is_model_variable(name) ||
            mathsolver::base::to_lower(name).ends_with("_proxy") ||
            (name.starts_with("MATHSOLVER_") && !name.starts_with("MATHSOLVER_TEST_"))) {
            ::unsetenv(name.c_str());
        }
    }
}

} // namespace

int main(int argc, char** argv) {
    clear_environment();
    std::ignore = std::signal(SIGPIPE, SIG_IGN); // For the test servers.
    return doctest::Context(argc, argv).run();
}
