#include "cli/terminal/screen.hpp"

#include "base/text.hpp"
#include "cli/text/cells.hpp"

#include <pty.h>
#include <sys/ioctl.h>
#include <vterm.h>

namespace mathsolver::test {
namespace {

std::string text_of(const VTermScreenCell* cells, int count) {
    std::string text;
    for (int i = 0; i < count; i += std::max<int>(cells[i].width, 1)) {
        text += cells[i].chars[0] == 0 ? " " : "";
        for (int k = 0; k < VTERM_MAX_CHARS_PER_CELL && cells[i].chars[k] != 0; ++k) {
            base::append_utf8(text, cells[i].chars[k]);
        }
    }
    return text;
}

std::string without_padding(std::string row) {
    return row.erase(row.find_last_not_of(' ') + 1);
}

std::vector<VTermScreenCell> cells_of(VTerm* emulator, int row) {
    int rows = 0;
    int columns = 0;
    ::vterm_get_size(emulator, &rows, &columns);
    std::vector<VTermScreenCell> cells(static_cast<std::size_t>(columns));
    for (int column = 0; column < columns; ++column) {
        ::vterm_screen_get_cell(::vterm_obtain_screen(emulator), {row, column},
                                &cells[static_cast<std::size_t>(column)]);
    }
    return cells;
}

Launch with_keyboard(Launch launch) {
    launch.terminal = launch.keyboard = true;
    return launch;
}

} // namespace

Screen::Screen(Launch launch)
    : Program(with_keyboard(launch)),
      emulator_(::vterm_new(launch.rows, launch.columns), ::vterm_free) {
    static const VTermScreenCallbacks callbacks = [] {
        VTermScreenCallbacks some{};
        some.sb_pushline = [](int columns, const VTermScreenCell* cells, void* scrolled) {
            *static_cast<std::string*>(scrolled) += without_padding(text_of(cells, columns)) + "\n";
            return 1;
        };
        return some;
    }();
    ::vterm_set_utf8(emulator_.get(), 1);
    VTermScreen* screen = ::vterm_obtain_screen(emulator_.get());
    ::vterm_screen_set_callbacks(screen, &callbacks, &scrolled_);
    ::vterm_screen_reset(screen, 1);

    // The program may have changed its own terminal's modes already, so a fresh one is asked.
    int ours = -1;
    int theirs = -1;
    REQUIRE(::openpty(&ours, &theirs, nullptr, nullptr, nullptr) == 0);
    ::tcgetattr(theirs, &initial_modes_);
    ::close(ours);
    ::close(theirs);
}

void Screen::type(std::string_view keys) {
    REQUIRE(::write(terminal_.get(), keys.data(), keys.size()) == std::ssize(keys));
}

void Screen::resize(unsigned short columns, unsigned short rows) {
    render();
    ::vterm_set_size(emulator_.get(), rows, columns);
    const winsize window{rows, columns, 0, 0};
    ::ioctl(terminal_.get(), TIOCSWINSZ, &window);
}

void Screen::render() {
    // libvterm 0.1 loses a character that is split between two writes.
    const std::size_t end = cli::whole_characters(err);
    ::vterm_input_write(emulator_.get(), err.data() + rendered_, end - rendered_);
    rendered_ = end;
}

std::string Screen::text() {
    render();
    int rows = 0;
    int columns = 0;
    ::vterm_get_size(emulator_.get(), &rows, &columns);
    std::string all = scrolled_;
    for (int row = 0; row < rows; ++row) {
        all += without_padding(text_of(cells_of(emulator_.get(), row).data(), columns)) + "\n";
    }
    return all.erase(all.find_last_not_of('\n') + 1) + "\n";
}

std::string Screen::cursor_row() {
    render();
    VTermPos cursor{};
    ::vterm_state_get_cursorpos(::vterm_obtain_state(emulator_.get()), &cursor);
    const auto cells = cells_of(emulator_.get(), cursor.row);
    return text_of(cells.data(), cursor.col) + "|" +
           without_padding(
               text_of(cells.data() + cursor.col, static_cast<int>(cells.size()) - cursor.col));
}

void Screen::read_until(const std::function<bool()>& condition, std::string_view wanted) {
    // Ticks never stop, so silence cannot be what tells of a hang.
    const auto hang_guard = base::after(Seconds(120));
    try {
        while (!condition() && Clock::now() < hang_guard && read_more()) {
        }
    } catch (const std::runtime_error& silence) {
        MESSAGE(std::string(silence.what()).substr(0, 20));
    }
    REQUIRE_MESSAGE(condition(), "Wanted ", std::string(wanted), " on:\n", text(), cursor_row());
}

void Screen::see(std::string_view part, std::size_t times) {
    read_until([&] { return occurrences(text(), part) >= times; }, part);
}

void Screen::see_cursor_row(std::string_view row) {
    read_until([&] { return cursor_row() == row; }, row);
}

void Screen::await_ticks(std::size_t more) {
    const std::size_t wanted = occurrences(err, "⏳") + more;
    read_until([&] { return occurrences(err, "⏳") >= wanted; }, "ticks");
}

void Screen::enter(std::string_view line) {
    read_until([&] { return err.size() > prompt_after_ && cursor_row() == "> |"; }, "a prompt");
    type(line);
    read_until([&] { return cursor_row() != "> |"; }, line);
    prompt_after_ = err.size();
    type("\r");
}

bool Screen::is_restored() const {
    termios now{};
    ::tcgetattr(terminal_.get(), &now);
    const auto brackets = err.rfind("\x1b[?2004");
    return now.c_lflag == initial_modes_.c_lflag && now.c_iflag == initial_modes_.c_iflag &&
           now.c_oflag == initial_modes_.c_oflag &&
           std::ranges::equal(now.c_cc, initial_modes_.c_cc) &&
           (brackets == std::string::npos || err.at(brackets + 7) == 'l');
}

Launch TerminalScene::launch(const std::vector<std::string>& arguments,
                             const std::vector<std::string>& environment) const {
    Launch made = mathsolver_in(*this, arguments);
    made.environment.insert(made.environment.end(),
                            {"TERM=xterm-256color", "LC_ALL=C",
                             "XDG_STATE_HOME=" + (folder.path() / "state").string()});
    made.environment.insert(made.environment.end(), environment.begin(), environment.end());
    return made;
}

std::string TerminalScene::question(std::size_t request) const {
    const json::value body = api.bodies().at(request);
    const json::value& content = body.at("messages").as_array().back().at("content");
    return std::string(content.is_string() ? std::string_view(content.get_string())
                                           : base::string_field(content.as_array().back(), "text"));
}

Handler TerminalScene::pauses_at(const Reply& reply, std::string_view mark) const {
    const std::string stream = reply.stream();
    const std::size_t pause = stream.rfind("event:", stream.find(mark));
    REQUIRE(stream == Has(mark));
    return [stream, pause, released = go_on](const HttpRequest&, Peer& peer) {
        peer.begin_stream();
        peer.send_chunk(stream.substr(0, pause));
        if (peer.wait_until([&] { return released->load(); })) {
            peer.send_chunk(stream.substr(pause));
            peer.end_stream();
        }
    };
}

} // namespace mathsolver::test
