#include "mcp/catalogue.hpp"

#include "base/text.hpp"
#include "input/lost_backslash.hpp"

#include <mathsolver/error.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace mathsolver::mcp {
namespace {

// Claude Code cuts this, and a tool's description, at 2,048 characters.
constexpr std::string_view instructions_text =
    "mathsolver tests mathematics with computer algebra: arithmetic, algebra, calculus, linear "
    "algebra, differential equations and probability. Before you give the user a mathematical "
    "result of your own, test it with `check`. Use `solve` for a worked and tested solution or a "
    "plot, and `grade` to compare an answer with a known key. Only the verdict `verified` means "
    "that an answer passed. `unchecked` means that nothing is known: never present it as checked "
    "or correct.";

constexpr std::string_view notation_text =
    "Write one self-contained question, as a short instruction with formulas in plain text or "
    "LaTeX: \"integrate x^2 sin x\", \"solve sqrt(x+2) = x\", \"limit of sin(x)/x as x -> 0\", "
    "\"eigenvalues of [[2,1],[1,2]]\", \"solve y'' + 4y = 0, y(0) = 1, y'(0) = 0\", \"17 * 23 - "
    "4\". Turn a word problem into its equation or expression first; the verdict then covers only "
    "that, and not your translation. Code is not accepted.";

constexpr std::string_view verdicts_text =
    "`verified`: the answer passed an independent test. `refuted`: it is wrong, and `detail` says "
    "why. `unchecked`: it could NOT be tested, and may be right or wrong, so never report it as "
    "checked or correct. A verdict is about the question as it was read: compare that reading "
    "with what you meant.";

json::object typed(std::string_view type, std::string_view description) {
    return {{"type", type}, {"description", description}};
}

json::object nullable(std::string_view type, std::string_view description) {
    return {{"type", json::array{type, "null"}}, {"description", description}};
}

json::object one_of(json::array values, std::string_view description) {
    json::object schema = typed("string", description);
    schema["enum"] = std::move(values);
    return schema;
}

/// An object that has all of these.
json::object record_of(json::object properties) {
    json::array required;
    for (const auto& property : properties) {
        required.emplace_back(property.key());
    }
    json::object schema;
    schema["type"] = "object";
    schema["properties"] = std::move(properties);
    schema["required"] = std::move(required);
    return schema;
}

json::object list_of(json::object item, std::string_view description) {
    json::object schema = typed("array", description);
    schema["items"] = std::move(item);
    return schema;
}

json::object input_of(json::object properties, std::initializer_list<std::string_view> required) {
    json::object schema = record_of(std::move(properties));
    json::array& names = schema["required"].emplace_array();
    for (const auto name : required) {
        names.emplace_back(name);
    }
    schema["additionalProperties"] = false;
    return schema;
}

json::object steps_schema() {
    const json::object false_line =
        record_of({{"line", typed("integer", "From 1.")},
                   {"text", typed("string", "The line.")},
                   {"why", typed("string", "What shows it to be false.")},
                   {"slip", nullable("string", "The likely mistake.")}});
    json::object schema =
        record_of({{"tested", typed("integer", "Lines that were tested, the false ones included.")},
                   {"untested", typed("integer", "Lines of which nothing is known.")},
                   {"false", list_of(false_line, "Lines that are proved false.")}});
    schema["type"] = json::array{"object", "null"};
    return schema;
}

/// What `solve` and `check` share.
json::object verdict_properties() {
    const json::object verdict =
        one_of({"verified", "reproduced", "refuted", "unchecked"},
               "Only `verified` means that the answer passed a test. `reproduced` is weaker: a "
               "second route agreed. `unchecked` says nothing about whether it is right.");
    const json::object basis = nullable("string", "proof, numerical, second-opinion or rerun.");
    const json::object detail = typed("string", "What was tested, or why nothing was.");
    const json::object part = record_of({{"label", typed("string", "As in the question.")},
                                         {"verdict", verdict},
                                         {"basis", basis},
                                         {"detail", detail}});
    return {{"summary", typed("string", "What this result shows, and what it does not.")},
            {"verdict", verdict},
            {"basis", basis},
            {"detail", detail},
            {"parts", list_of(part, "A verdict for each, if the question has parts.")},
            {"steps", steps_schema()}};
}

json::object tool_of(std::string_view name, std::string_view title, const std::string& description,
                     json::object input, json::object output) {
    json::object tool{{"name", name}, {"title", title}, {"description", description}};
    tool["inputSchema"] = std::move(input);
    tool["outputSchema"] = record_of(std::move(output));
    tool["annotations"] =
        json::object{{"readOnlyHint", true}, {"destructiveHint", false}, {"openWorldHint", false}};
    return tool;
}

json::object solve_tool(const Options& options) {
    const bool has_model = options.engine == EngineKind::model;
    const std::string description = fmt::format(
        "Solves a mathematics question, shows the working, and tests the answer. Plots come back "
        "as images: ask, as in \"plot sin(x)/x\". {} To test an answer that you already have, use "
        "`check`. {}",
        has_model ? "A language model writes and runs code for it, so word problems are accepted, "
                    "and each call may cost the user money and take minutes."
                  : "It uses computer algebra and no language model, is free, and declines what "
                    "it cannot read.",
        verdicts_text);
    json::object input;
    input["question"] = typed(
        "string", has_model ? "One self-contained question, in words, plain formulas or LaTeX."
                            : notation_text);

    const json::object file =
        record_of({{"name", typed("string", "As the code named it.")},
                   {"path", nullable("string", "Null unless the server stores files.")},
                   {"shown", typed("boolean", "Whether it is among this result's images.")},
                   {"error", nullable("string", "Why it was lost.")}});
    json::object output = verdict_properties();
    output["status"] = one_of({"solved", "incomplete", "declined", "failed"},
                              "Whether the work came to an end. It does not say that it is right.");
    output["answer"] = nullable("string", "LaTeX. Null for a plot or a proof.");
    output["answer_text"] = nullable("string", "The same without LaTeX, if there is such a form.");
    output["interpretation"] = nullable("string", "How the question was read.");
    output["disputed"] = typed("boolean", "A second opinion came to another answer.");
    output["text"] = typed("string", "The worked solution, in Markdown.");
    output["files"] = list_of(file, "What the work produced.");
    output["report"] = nullable("string", "Its path, if the server stores files.");
    output["notices"] = list_of(typed("string", "A warning."), "Pass these on to the user.");
    output["model"] = nullable("string", "Null if none was asked.");
    output["cost_usd"] = nullable("number", "Null if the price is not known.");

    json::object tool = tool_of("solve", "Solve and test", description,
                                input_of(std::move(input), {"question"}), std::move(output));
    // A host may skip its question to the user for a tool that only reads.
    tool["annotations"].as_object()["readOnlyHint"] = !has_model && !options.store;
    tool["annotations"].as_object()["openWorldHint"] = has_model;
    return tool;
}

json::object check_tool() {
    const std::string description = fmt::format(
        "Tests whether an answer to a mathematics question is right, or finds the false lines in "
        "a working, or both. It uses computer algebra and no language model, and is free. Use it "
        "on your own results before you give them, and on the user's. {} The verdict is about "
        "`answer` alone. `steps` counts the lines of `working` and lists the false ones; a line "
        "that is untested is not confirmed.",
        verdicts_text);
    json::object input{
        {"question",
         typed("string", std::string(notation_text) + " It may be empty if there is no `answer`.")},
        {"answer", typed("string", "The final answer alone, in plain text or LaTeX: \"(x - 1) e^x "
                                   "+ C\", \"x = 2 or x = -2\", \"\\frac{5}{8}\". Give every "
                                   "solution. Give this, or `working`, or both.")},
        {"working", typed("string", "The steps, one a line, in plain text, Markdown or LaTeX.")}};
    return tool_of("check", "Test an answer or a working", description,
                   input_of(std::move(input), {"question"}), verdict_properties());
}

json::object grade_tool() {
    const std::string description =
        "Compares a given answer with the expected one by value, so that 0.625 equals 5/8 and \"x "
        "= 4 or x = -1\" equals \"-1, 4\". It uses no language model, and is free. `correct` is "
        "true, false, or null if they could NOT be compared: null is neither right nor wrong. It "
        "takes `expected` on trust; to test an answer against its question, use `check`.";
    json::object input{
        {"expected", typed("string", "The key, in plain text or LaTeX.")},
        {"given", typed("string", "The answer to mark, without its working.")},
        {"question", typed("string", "The question, if you have it. It decides such things as "
                                     "whether a constant is free or a form is asked for.")},
        {"tolerance", typed("number", "The relative error allowed in a decimal, as in 0.01 for "
                                      "1%. Without it, values must be exactly equal.")}};
    json::object output{
        {"summary", typed("string", "What this result shows, and what it does not.")},
        {"correct", nullable("boolean", "Null if the two could not be compared.")},
        {"given", nullable("string", "The answer that was compared.")},
        {"note", nullable("string", "Why they could not be compared, or a remark.")}};
    return tool_of("grade", "Compare with a key", description,
                   input_of(std::move(input), {"expected", "given"}), std::move(output));
}

[[noreturn]] void bad_argument(std::string_view name, std::string_view problem) {
    throw Error(ErrorKind::invalid_input,
                fmt::format("The argument `{}` {}.", base::excerpt(name, 40), problem));
}

json::value accepted_value(std::string_view name, const json::value& value,
                           const json::value& property) {
    if (base::string_field(property, "type") == "number") {
        if (!value.is_number()) {
            bad_argument(name, "must be a number");
        }
        return value;
    }
    // A fraction would not do: JSON's 0.50 has lost a digit by now, and a long one many.
    if (value.is_int64() || value.is_uint64()) {
        return json::string(base::write_json(value));
    }
    if (!value.is_string()) {
        bad_argument(name, "must be a string. Put it in quotes");
    }
    if (const auto problem = input::lost_backslash(value); !problem.empty()) {
        bad_argument(name, "is damaged: " + problem);
    }
    return value;
}

} // namespace

Catalogue make_catalogue(const Options& options) {
    Catalogue catalogue;
    catalogue.instructions = instructions_text;
    catalogue.tools.emplace_back(solve_tool(options));
    catalogue.tools.emplace_back(check_tool());
    catalogue.tools.emplace_back(grade_tool());
    return catalogue;
}

json::value accepted_arguments(const Catalogue& catalogue, const StartCall& call) {
    const auto is_called = [&](const json::value& tool) {
        return base::string_field(tool, "name") == call.tool;
    };
    const json::value& schema = std::ranges::find_if(catalogue.tools, is_called)->at("inputSchema");
    const json::object& properties = schema.at("properties").as_object();

    json::object accepted;
    for (const auto& argument : call.arguments) {
        const auto* property = properties.if_contains(argument.key());
        if (property == nullptr) {
            std::vector<std::string_view> names;
            for (const auto& known : properties) {
                names.emplace_back(known.key());
            }
            bad_argument(argument.key(), fmt::format("is unknown. `{}` takes {}", call.tool,
                                                     fmt::join(names, ", ")));
        }
        if (!argument.value().is_null()) {
            accepted[argument.key()] = accepted_value(argument.key(), argument.value(), *property);
        }
    }
    // Hosts refuse a schema that says "this or that", so ours asks for more than is needed.
    if (accepted.contains("working") && !accepted.contains("answer")) {
        accepted.emplace("question", "");
    }
    for (const auto& name : base::array_field(schema, "required")) {
        if (!accepted.contains(name.get_string())) {
            bad_argument(name.get_string(), "is missing. Add it");
        }
    }
    return accepted;
}

} // namespace mathsolver::mcp
