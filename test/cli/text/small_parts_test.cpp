#include "base/text.hpp"
#include "cli/text/cells.hpp"
#include "cli/text/graphics.hpp"
#include "cli/text/line_picture.hpp"
#include "cli/text/paths.hpp"
#include "cli/text/script_calls.hpp"
#include "cli/text/word_wrap.hpp"
#include "cli/text/written_code.hpp"
#include "support/harness.hpp"

namespace mathsolver::test {

TEST_CASE("widths count wide and combining characters") {
    CHECK(cli::width_of("a三e\u0301😀❤\uFE0F") == 8);
    CHECK(cli::cut_to("一二三", 5) == "一二…");
    CHECK(cli::cut_to("一二三", 6) == "一二三");
}

TEST_CASE("lines break between words, wherever the stream is split") {
    const std::string text = "one two three four /a/very/long/path five";
    for (std::size_t split = 0; split <= text.size(); ++split) {
        cli::WordWrap wrap;
        std::string shown;
        for (const auto& part : {text.substr(0, split), text.substr(split)}) {
            const auto [erase, spans] = wrap.feed({part}, cli::column_after(0, shown, 12), 12);
            shown.resize(shown.size() - erase);
            for (const auto& span : spans) {
                shown += span.text;
            }
        }
        CHECK(shown.starts_with("one two \nthree four "));
        CHECK(shown == Has("/a/very/long/path "));
        CHECK(shown.ends_with("five"));
    }
}

TEST_CASE("the further rows of a bullet are indented") {
    std::string shown;
    for (const auto& span : cli::WordWrap().feed({"• one two three"}, 0, 12).spans) {
        shown += span.text;
    }
    CHECK(shown == "• one two \n  three");
}

TEST_CASE("a narrowed window has more rows above the cursor") {
    const auto picture = cli::LinePicture::of("> 0123456789\nabcdefghij", 21, 80, 24);
    CHECK(picture.rows_above_cursor(80) == 1);
    CHECK(picture.rows_above_cursor(10) == 3);
    CHECK(picture.rows_above_cursor(5) == 5);
}

TEST_CASE("paths are read as a shell or a file manager writes them") {
    std::string paths;
    for (const auto& one :
         cli::read_paths(R"(a\ b "c \"d\e" '$f' ~/g ~h file://host/i%20j%2 'open)", "/home")) {
        paths += one.path + "|";
    }
    CHECK(paths == R"(a b|c "d\e|$f|/home/g|~h|/i j%2|open|)");
    const std::string awkward = R"(it's a "b\c)";
    for (const std::string quote : {"", "'", "\""}) {
        CHECK(cli::read_paths(quote + cli::escaped_path(awkward, quote[0]), "").at(0).path ==
              awkward);
    }
}

TEST_CASE("kitty gets a picture in chunks, and only a PNG") {
    const std::string bytes = cli::inline_picture(cli::Graphics::kitty, png_bytes(7000), 50);
    const std::string data = base::to_base64(png_bytes(7000));
    CHECK(bytes == "\x1b_Ga=T,f=100,c=50,q=2,m=1;" + data.substr(0, 4096) + "\x1b\\\x1b_Gq=2,m=1;" +
                       data.substr(4096, 4096) + "\x1b\\\x1b_Gq=2,m=0;" + data.substr(8192) +
                       "\x1b\\");
    CHECK(cli::inline_picture(cli::Graphics::kitty, "\xFF\xD8\xFF a JPEG", 50).empty());
    CHECK(cli::inline_picture(cli::Graphics::iterm, "<svg/>", 50).empty());
    CHECK(cli::file_url("host", "/a b/图#\x1b.png") == "file://host/a%20b/%E5%9B%BE%23%1B.png");
}

TEST_CASE("code counts as shown if it was written, quoted or not") {
    cli::WrittenCode written;
    CHECK_FALSE(written.holds("print(1)"));
    written.begin_piece();
    written.add("python -c \"print(\\\"a\\\")\nprint(2)\"");
    CHECK(written.holds("print(\"a\")\nprint(2)\n"));
    CHECK_FALSE(written.holds("print(\"a\")\nprint(3)\n"));
    CHECK_FALSE(written.holds("print(2)\nprint(\"a\")\n"));
}

TEST_CASE("of a script's hundreds of calls, a few get lines and the rest are counted") {
    cli::ScriptCalls calls;
    int lines = 0;
    for (int i = 0; i < 240; ++i) {
        lines += calls.start(i < 200 ? "python" : "ls") ? 1 : 0;
    }
    for (int i = 0; i < 100; ++i) {
        lines += calls.finish(i % 2 == 0) ? 1 : 0;
    }
    CHECK(lines == 11);
    CHECK(calls.progress() == "100 of 240 calls done");
    CHECK(calls.summary() == "240 calls in all: 40 ls, 200 python; 50 failed");
}

} // namespace mathsolver::test
