file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(ledgework_testing STATIC ${sources})
target_include_directories(ledgework_testing PUBLIC ..)
target_link_libraries(ledgework_testing PUBLIC ledgework_support)
ledgework_unite(ledgework_testing)
ledgework_precompile(ledgework_testing)
# Its private names clash with those of clear_climb.cpp.
set_source_files_properties(sites.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
