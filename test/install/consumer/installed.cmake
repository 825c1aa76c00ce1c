find_package(mathsolver 0.1 REQUIRED)

add_library(answers SHARED answers.cc)
target_link_libraries(answers PRIVATE mathsolver::mathsolver)
