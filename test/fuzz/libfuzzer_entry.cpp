// What libFuzzer calls. scripts/fuzz sets the FUZZ_ variables.
//
// A broken rule does not end the run, as a sanitizer's report does: the shortest input that breaks
// each rule is saved, and the search goes on.

#include "base/text.hpp"
#include "fuzz/targets.hpp"

#include <csignal>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <iostream>
#include <random>

namespace mathsolver::fuzz {
namespace {

std::string setting(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

double processor_seconds() {
    return static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
}

/// With one or two short runs of it repeated, which makes it long, or deep, or both.
std::string stretched(std::string_view bytes, std::size_t size) {
    std::minstd_rand chance(std::hash<std::string_view>()(bytes));
    std::string text(bytes);
    std::size_t at = bytes.size();
    for (auto runs = 1 + (chance() % 2); runs > 0 && at > 0; --runs) {
        at = chance() % at;
        const auto run = bytes.substr(at, 1 + (chance() % (chance() % 4 == 0 ? 60 : 8)));
        std::string repeated;
        while (repeated.size() < size) {
            repeated += run;
        }
        text.insert(at, repeated);
    }
    return text;
}

class Search {
public:
    void run(std::string_view bytes) {
        std::string input(bytes);
        try {
            if (growth_) {
                check_growth(bytes, input);
            } else {
                check_(bytes);
            }
        } catch (const Broken& broken) {
            save(broken.what(), input, broken.evidence);
        } catch (const std::exception& error) {
            save("only Error is thrown", input, error.what());
        }
        if (seconds_ > 0 && processor_seconds() > seconds_) {
            std::raise(SIGUSR1); // libFuzzer's own limit is by the clock on the wall.
        }
    }

private:
    /// Goes on to a larger size only while the time grows faster than the size does.
    void check_growth(std::string_view bytes, std::string& input) const {
        double before = 0;
        for (std::size_t size = 2048; size <= std::size_t{512} << 10; size *= 4) {
            input = stretched(bytes, size);
            const double start = processor_seconds();
            check_(input);
            const double taken = processor_seconds() - start;
            if (taken < 5 * before) {
                return;
            }
            // Below this, a search within one of our windows of 8 to 32 KB may be quadratic.
            require(size < std::size_t{128} << 10 || taken < 1 || taken < 10 * before,
                    "time grows in proportion to the input", bytes);
            before = taken;
        }
    }

    void save(const std::string& rule, std::string_view input, std::string_view evidence) {
        auto& shortest = shortest_.try_emplace(rule, std::string::npos).first->second;
        if (input.size() < shortest) {
            shortest = input.size();
            const auto file = setting("FUZZ_FINDINGS") + base::slug(rule);
            std::ofstream(file, std::ios::binary) << input;
            std::ofstream(file + ".why", std::ios::binary) << evidence;
            std::cerr << "broken: " << rule << "\n";
        }
    }

    void (*check_)(std::string_view) = targets().at(setting("FUZZ_TARGET"));
    bool growth_ = !setting("FUZZ_GROWTH").empty();
    double seconds_ = std::stod("0" + setting("FUZZ_SECONDS"));
    std::map<std::string, std::size_t> shortest_;
};

} // namespace
} // namespace mathsolver::fuzz

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    static mathsolver::fuzz::Search search;
    search.run({data, size});
    return 0;
}
