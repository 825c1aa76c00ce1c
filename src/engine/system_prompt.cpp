#include "engine/system_prompt.hpp"

#include "base/embedded.hpp"
#include "base/text.hpp"

#include <fmt/format.h>

namespace mathsolver::engine {

std::string prompt(std::string_view name) {
    return std::string(base::embedded_file(fmt::format("engine/prompts/{}.md", name)));
}

sandbox::Place place_of(const Options& options, const model::Model& model) {
    return sandbox::choose_place(options, model.capabilities().prefers_hosted_sandbox);
}

bool uses_local_sandbox(const Options& options, const model::Model& model) {
    return sandbox::means_local(options, model.capabilities().prefers_hosted_sandbox);
}

bool model_takes_images(const Options& options, const model::Model& model) {
    return options.model_images == "auto" ? model.capabilities().takes_images
                                          : options.model_images == "on";
}

model::Transcript initial_transcript(const Options& options, model::Model& model,
                                     std::string instructions, const json::array& client_tools) {
    model::Transcript transcript;
    std::string place;
    switch (place_of(options, model)) {
    case sandbox::Place::hosted:
        place = model.hosted_sandbox()->instructions();
        transcript.tools.push_back(model.hosted_sandbox()->tool());
        break;
    case sandbox::Place::none: place = prompt("no_sandbox"); break;
    case sandbox::Place::ours: place = prompt("own_sandbox"); break;
    }
    const bool has_network =
        options.sandbox_network && !options.sandbox.empty() && options.sandbox != "local";
    base::replace_all(place, "{network}",
                      has_network ? "" : " There is no network, so nothing can be installed.");
    transcript.system = std::move(instructions) + "\n" + place;
    if (!options.sandbox_packages.empty()) {
        transcript.system += "\nThese packages are installed too: " + options.sandbox_packages;
    }
    transcript.tools.insert(transcript.tools.end(), client_tools.begin(), client_tools.end());
    return transcript;
}

} // namespace mathsolver::engine
