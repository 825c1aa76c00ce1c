#include "support/harness.hpp"

#include <fmt/format.h>

namespace mathsolver::test {
namespace {

/// Each answer as `id[problem]expected=given|`, after a `⚠` for each warning.
std::string read_quiz(std::string_view content) {
    const TempFolder folder;
    std::string text;
    ReadOptions options;
    options.on_warning = [&](const std::string&) { text += "⚠"; };
    read_submissions(folder.write("quiz.csv", content), {}, options, [&](const Submission& one) {
        text +=
            fmt::format("{}[{}]{}={}|", one.id, one.problem, one.expected, one.given.value_or("~"));
    });
    return text;
}

} // namespace

TEST_CASE("one quiz, as each platform exports it") {
    for (const std::string content : {
             // Moodle
             "Last name,First name,Email address,State,Started on,Grade/10.00,Question 1,Response "
             "1,Right answer 1\nLee,Ann,a@x.org,Finished,1 May,0,Integrate 2x,x,x^2\n"
             "Overall average,,,,,0,,,\n",
             "Quiz 3,,,\n,,,\nNAME,QUESTION 1,response_1,right answer 1\n\nLee Ann,Integrate "
             "2x,x,x^2\n,,,\n",
             // Canvas
             "name,id,sis_id,section,section_id,submitted,attempt,4711: Integrate 2x,1.0,n "
             "correct,n incorrect,score\nLee Ann,7,s7,M1,3,today,1,x,0.0,0,1,0\nKey,,,,,,,x^2\n",
             // Google Forms
             "Timestamp,Total score,Name,Integrate 2x,Integrate 2x [Score],Integrate 2x "
             "[Feedback]\n1 May,1,ANSWER KEY,x^2,1,\n2 May,0,Lee Ann,x,0,\n",
             // Microsoft Forms
             "ID;Start time;Completion time;Email;Name;Total points;Quiz feedback;1. Integrate "
             "2x;Points - Integrate 2x;Feedback - Integrate 2x\n1;;;;Lee "
             "Ann;0;;x;0;\n2;;;;key;;;x^2\n",
             "Student\tQ1\nQuestion\tIntegrate 2x\nKey\tx^2\nLee Ann\tx\n",
             "Student,Integrate 2x,Integrate 2x (key)\nLee Ann,x,x^2\n",
         }) {
        CAPTURE(content);
        CHECK(read_quiz(content) == "Lee Ann, Q1[Integrate 2x]x^2=x|");
    }
}

TEST_CASE("a quiz's keys, blanks and other columns") {
    CHECK(read_quiz("Name,Q1,Q1 key\nAnn,4,4\nTotal,4,4\n") == "⚠Ann, Q1[]4=4|");
    CHECK(read_quiz("Name,Q1,Q1 key\nAnn,-,4\nBen,5,\n") == "Ann, Q1[]4=|Ben, Q1[]4=5|");
    CHECK(read_quiz("Surname,First name,Q1\nKey,Francis,3\nKey,,4\n") == "Key Francis, Q1[]4=3|");
    CHECK(read_quiz("Name,Q1,Q2,Q3\nKey,No,No,No\nAnn,No,,No\n") ==
          "Ann, Q1[]No=No|Ann, Q2[]No=|Ann, Q3[]No=No|");
    CHECK(read_quiz("Name,Q1,Was it hard?\nKey,4,\nAnn,4,yes\n") == "⚠Ann, Q1[]4=4|");
    CHECK(read_quiz("Name,\"Solve\nx, if 2x = 4\"\nAnn,2\n") == "Ann, Q1[Solve\nx, if 2x = 4]=2|");
}

TEST_CASE("a row of units and a code fence are no students") {
    const std::string ann = "Ann, Q1[]4=4|Ann, Q2[]5=6|";
    for (const std::string units :
         {",(cm),[m/s^2]", "Units,apples,", ",kg,%", "(name),(metres),"}) {
        CAPTURE(units);
        CHECK(read_quiz("Name,Q1,Q2\n" + units + "\nKey,4,5\nAnn,4,6\n") == "⚠" + ann);
    }
    CHECK(read_quiz("```csv\nName,Q1,Q2\nKey,4,5\nAnn,4,6\n```\n") == ann);
    CHECK(read_quiz("Name,Q1\nKey,b\n,(b)\nBen,cm\n") == "Line 3, Q1[]b=(b)|Ben, Q1[]b=cm|");
    CHECK(read_quiz("Timestamp,Q1,Q1 key\n1 May,m,m\n") == "Line 2, Q1[]m=m|");
}

TEST_CASE("a table with an answer a row is no quiz, though it names students") {
    CHECK(read_quiz("Name,Algebra\nstudent,expected,given\nAnn,4,5\n") == "1[]4=5|");
}

TEST_CASE("a quiz that cannot be marked is refused") {
    const auto why = [](std::string_view content) {
        return std::string(error_from([&] { read_quiz(content); }).what());
    };
    CHECK(why("Name,Q1\nAnn,4\n") == Has("neither a key nor its questions"));
    CHECK(why("Name,Q1\nKey,4\nAnn,4\nKey,5\n") == Has("second key"));
    CHECK(why("Name,Q1\nKey,4\n") == Has("nothing to grade"));
    CHECK(why("Name;Q1\nKey;2,5\nAnn;2\n") == Has("a decimal or a list"));
}

} // namespace mathsolver::test
