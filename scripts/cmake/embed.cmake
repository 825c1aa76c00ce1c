# Writes OUTPUT, a C++ file that holds the text of FILES (relative to ROOT, separated by "|").
string(REPLACE "|" ";" files "${FILES}")
file(WRITE "${OUTPUT}.part" "#include \"base/embedded.hpp\"

std::span<const mathsolver::base::EmbeddedFile> mathsolver::base::embedded_files() {
    using namespace std::string_view_literals;
    static constexpr EmbeddedFile files[] = {
")
foreach(name IN LISTS files)
  file(READ "${ROOT}/${name}" content)
  file(APPEND "${OUTPUT}.part" "{\"${name}\", R\"__embedded__(${content})__embedded__\"sv},\n")
endforeach()
file(APPEND "${OUTPUT}.part" "    };\n    return files;\n}\n")
file(RENAME "${OUTPUT}.part" "${OUTPUT}")
