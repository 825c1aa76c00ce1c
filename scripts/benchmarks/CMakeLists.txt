add_executable(many_solves EXCLUDE_FROM_ALL many_solves.cpp)
target_link_libraries(many_solves PRIVATE mathsolver)
set_target_properties(many_solves PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
