find_package(doctest CONFIG REQUIRED)
pkg_check_modules(vterm REQUIRED IMPORTED_TARGET vterm)

file(GLOB examples CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/docs/examples/*.cpp")
foreach(source IN LISTS examples)
  cmake_path(GET source STEM example)
  add_executable(${example} "${source}")
  target_link_libraries(${example} PRIVATE mathsolver::mathsolver)
  target_compile_options(${example} PRIVATE -O0)
endforeach()

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *.cpp)
if(NOT LINUX)
  # The others need the local sandbox, /proc or glibc's symbol interposition.
  list(FILTER test_sources INCLUDE REGEX "/test/(base|input|latex|net|record|support|cli/text)/")
  list(FILTER test_sources EXCLUDE REGEX "/(bridge_checks|stand_in)\\.cpp$")
endif()
add_executable(mathsolver_tests ${test_sources})
add_dependencies(mathsolver_tests mathsolver_cli three_at_once)
target_include_directories(mathsolver_tests PRIVATE .)
target_link_libraries(mathsolver_tests PRIVATE mathsolver mathsolver_private doctest::doctest
  mathsolver_text PkgConfig::vterm ${CMAKE_DL_LIBS})
target_compile_definitions(mathsolver_tests PRIVATE
  DOCTEST_CONFIG_SUPER_FAST_ASSERTS
  $<$<PLATFORM_ID:Linux>:_LIBCPP_ENABLE_EXPERIMENTAL> # For std::jthread, before libc++ 20.
  MATHSOLVER_PROGRAM="$<TARGET_FILE:mathsolver_cli>"
  MATHSOLVER_EXAMPLE="$<TARGET_FILE:three_at_once>"
  MATHSOLVER_SOURCE="${PROJECT_SOURCE_DIR}")
target_precompile_headers(mathsolver_tests PRIVATE support/precompiled.hpp)
set_source_files_properties(support/main.cpp PROPERTIES
  SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON)
mathsolver_compile_by_folder(mathsolver_tests)

# Optimising the tests would double the time of a clean build, and test nothing more.
target_compile_options(mathsolver_tests PRIVATE -O0)

if(LINUX AND NOT MATHSOLVER_POSIX)
  # The same tests with the POSIX calls, for the price of a link: posix.cpp defines all that
  # linux.cpp does, so the linker leaves that one in the archive.
  add_executable(posix_tests EXCLUDE_FROM_ALL $<TARGET_OBJECTS:mathsolver_tests>
    "${PROJECT_SOURCE_DIR}/src/base/os/posix.cpp")
  add_dependencies(posix_tests mathsolver_tests)
  target_link_libraries(posix_tests PRIVATE $<TARGET_PROPERTY:mathsolver_tests,LINK_LIBRARIES>)
endif()

add_subdirectory(fuzz)

# One CTest test a file, so that they run side by side and a skipped one is reported.
list(FILTER test_sources INCLUDE REGEX "_test\\.cpp$")
foreach(source IN LISTS test_sources)
  file(RELATIVE_PATH name "${CMAKE_CURRENT_SOURCE_DIR}" "${source}")
  add_test(NAME "${name}" COMMAND mathsolver_tests "--source-file=*test/${name}")
  set_tests_properties("${name}" PROPERTIES TIMEOUT 600
    SKIP_REGULAR_EXPRESSION "assertions: +0 .*Status: SUCCESS")
endforeach()
