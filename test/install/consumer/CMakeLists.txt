# A separate project that uses mathsolver, from a shared library of its own.
cmake_minimum_required(VERSION 3.25)
project(consumer CXX)
enable_testing()

if(MATHSOLVER_URL)
  include(fetched.cmake)
else()
  include(installed.cmake)
endif()

add_executable(ask main.cc)
target_link_libraries(ask PRIVATE answers)
target_link_options(answers PRIVATE LINKER:--no-undefined)
install(TARGETS ask)

# Names that mathsolver uses when it is built by itself.
foreach(name three_at_once many_solves confinement_probe mathsolver_tests)
  add_custom_target(${name})
endforeach()
