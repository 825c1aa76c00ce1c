# For scripts/test-portable, which has it included after project(). Debian builds its C++ libraries
# for libstdc++, so with libc++ their sources are used.
foreach(library json url)
  set(source "${PROJECT_BINARY_DIR}/boost_${library}.cpp")
  file(CONFIGURE OUTPUT "${source}" CONTENT "#include <boost/${library}/src.hpp>\n")
  add_library(libcxx_boost_${library} STATIC "${source}")
  target_compile_features(libcxx_boost_${library} PUBLIC cxx_std_20)
  # Unoptimised, they slow every test.
  target_compile_options(libcxx_boost_${library} PRIVATE -O1 -w)
  add_library(Boost::${library} ALIAS libcxx_boost_${library})
endforeach()

add_library(fmt::fmt INTERFACE IMPORTED)
target_compile_definitions(fmt::fmt INTERFACE FMT_HEADER_ONLY)
add_library(tomlplusplus::tomlplusplus INTERFACE IMPORTED)
target_compile_definitions(tomlplusplus::tomlplusplus INTERFACE TOML_HEADER_ONLY=1)
