include(FetchContent)
FetchContent_Declare(mathsolver GIT_REPOSITORY ${MATHSOLVER_URL} GIT_TAG main)
FetchContent_MakeAvailable(mathsolver)

add_library(answers SHARED answers.cc)
target_link_libraries(answers PRIVATE mathsolver::mathsolver)
