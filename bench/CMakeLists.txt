# No unity build: what is inlined into one benchmark must not depend on the size of the others.
file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
add_executable(bench ${sources})
set_target_properties(bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/bin>")
target_include_directories(bench PRIVATE .)
target_link_libraries(bench PRIVATE ledgework_testing benchmark::benchmark)
ledgework_precompile(bench)
