// The JSON of what an embedder passes on piece by piece: events, checks and grades.

#include "base/text.hpp"
#include "record/record.hpp"

#include <mathsolver/events.hpp>
#include <mathsolver/grading.hpp>

namespace mathsolver {
namespace {

struct EventWriter {
    void operator()(const TextDelta& delta) const {
        type("text_delta").name("text").text(delta.text);
    }
    void operator()(const ThinkingDelta& delta) const {
        type("thinking_delta").name("text").text(delta.text);
    }
    void operator()(const CodeDelta& delta) const {
        type("code_delta").name("language").text(delta.language).name("text").text(delta.text);
    }
    void operator()(const RunStarted& run) const {
        type("run_started").name("language").text(run.language).name("code").text(run.code);
    }
    void operator()(const RunFinished& finished) const {
        record::write_run(type("run_finished").name("run"), finished.run);
    }
    void operator()(const ToolStarted& started) const {
        type("tool_started");
        write_call(started.call);
    }
    void operator()(const ToolFinished& finished) const {
        type("tool_finished");
        write_call(finished.call);
        out.name("result").open('{').name("text").text(finished.result.text);
        out.name("is_error").value(finished.result.is_error).close('}');
    }
    void operator()(const FileFinished& finished) const {
        record::write_file(type("file_finished").name("file"), finished.file, {});
    }
    void operator()(const RequestStarted& /*started*/) const { type("request_started"); }
    void operator()(const Retrying& retrying) const {
        type("retrying").name("reason").text(retrying.reason).name("retry").value(retrying.retry);
        out.name("delay").value(record::rounded(retrying.delay.count(), 1e3));
    }
    void operator()(const Heartbeat& beat) const {
        type("heartbeat").name("elapsed").value(record::rounded(beat.elapsed.count(), 1e3));
        out.name("waiting_for").text(beat.waiting_for);
    }
    void operator()(const Checked& checked) const {
        type("checked").name("check").value(record::check_json(checked.check));
    }
    void operator()(const Notice& notice) const { type("notice").name("text").text(notice.text); }

    base::JsonWriter& type(std::string_view name) const { return out.name("type").text(name); }

    void write_call(const ToolCall& call) const {
        out.name("call").open('{').name("id").text(call.id).name("name").text(call.name);
        out.name("input").value(call.input).close('}');
    }

    base::JsonWriter& out;
};

} // namespace

std::string to_json(const Event& event) {
    base::JsonWriter out;
    std::visit(EventWriter{out.open('{')}, event);
    std::string line = std::move(out.close('}')).finish();
    // An embedder's tool may return any bytes.
    if (!base::is_utf8(line)) {
        line = base::printable(line);
    }
    return line;
}

std::string to_json(const Check& check) {
    return base::write_json(record::check_json(check));
}

std::string to_json(const Grade& grade) {
    return base::write_json(json::object{{"given", base::or_null(grade.given)},
                                         {"correct", base::or_null(grade.correct)},
                                         {"error", record::error_json(grade.error)},
                                         {"unreadable", grade.unreadable},
                                         {"note", base::or_null(grade.note)}});
}

} // namespace mathsolver
