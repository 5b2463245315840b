# Compiles every header alone, and all of them together under the macros of engine and system headers.

file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/include"
  "${PROJECT_SOURCE_DIR}/include/*.hpp")
if(NOT embree_FOUND)
  list(FILTER headers EXCLUDE REGEX "adapters/.*embree")
endif()
if(NOT BULLET_FOUND)
  list(FILTER headers EXCLUDE REGEX "adapters/.*bullet")
endif()

set(sources "")
set(includes "")
foreach(header IN LISTS headers)
  set(source "${CMAKE_CURRENT_BINARY_DIR}/alone/${header}.cpp")
  file(CONFIGURE OUTPUT "${source}" CONTENT "#include <${header}>\n")
  list(APPEND sources "${source}")
  # Precompiled Eigen would hide a missing standard header from one that stands on nothing else of the library.
  file(STRINGS "${PROJECT_SOURCE_DIR}/include/${header}" builds_on REGEX "^#include <ledgework/")
  if(NOT builds_on)
    set_source_files_properties("${source}" PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
  endif()
  if(NOT header MATCHES "^ledgework/(adapters|io)/")
    string(APPEND includes "#include <${header}>\n")
  endif()
endforeach()

add_library(headers_alone OBJECT EXCLUDE_FROM_ALL ${sources})
target_link_libraries(headers_alone PRIVATE ledgework_common ledgework_strict)
ledgework_precompile(headers_alone)

file(CONFIGURE OUTPUT hostile.cpp CONTENT "#include \"headers/hostile_macros.hpp\"\n${includes}")
add_library(headers_hostile OBJECT EXCLUDE_FROM_ALL "${CMAKE_CURRENT_BINARY_DIR}/hostile.cpp")
target_include_directories(headers_hostile PRIVATE .)
target_compile_options(headers_hostile PRIVATE ${bare_flags})
target_link_libraries(headers_hostile PRIVATE ledgework_common ledgework_strict)

add_custom_target(test_headers)
function(ledgework_add_compile_test name target)
  add_test(NAME "headers: ${name}"
    COMMAND "${CMAKE_COMMAND}" --build "${PROJECT_BINARY_DIR}" --config $<CONFIG> --target ${target})
  set_tests_properties("headers: ${name}" PROPERTIES LABELS headers RUN_SERIAL ON)
endfunction()
ledgework_add_compile_test("each compiles alone" headers_alone)
ledgework_add_compile_test("all compile under hostile macros, with no exceptions or RTTI" headers_hostile)
