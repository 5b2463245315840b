# A file that holds another library's implementation is compiled apart: no unity build, warnings or lint.
file(GLOB own CONFIGURE_DEPENDS support/*.cpp)
set(foreign "")
foreach(source IN LISTS own)
  file(STRINGS "${source}" defines REGEX "^#define [A-Z_]+_IMPLEMENTATION")
  if(defines)
    list(APPEND foreign "${source}")
  endif()
endforeach()
list(REMOVE_ITEM own ${foreign})

add_library(ledgework_foreign STATIC ${foreign})
target_compile_features(ledgework_foreign PRIVATE cxx_std_20)
target_compile_options(ledgework_foreign PRIVATE $<IF:$<CXX_COMPILER_ID:MSVC>,/w,-w>)
# As in support/tinygltf.hpp, for the files that reach tinygltf through the library's own header.
target_compile_definitions(ledgework_foreign INTERFACE
  TINYGLTF_NO_STB_IMAGE= TINYGLTF_NO_STB_IMAGE_WRITE= TINYGLTF_NO_EXTERNAL_IMAGE=)
target_include_directories(ledgework_foreign PUBLIC .)
target_link_libraries(ledgework_foreign PUBLIC deps::cli11 deps::json deps::stb deps::tinygltf deps::tinyobjloader)

add_library(ledgework_support STATIC ${own})
target_link_libraries(ledgework_support PUBLIC ledgework_common ledgework_foreign PRIVATE ledgework_strict)
ledgework_unite(ledgework_support)
ledgework_precompile(ledgework_support)

if(NOT LEDGEWORK_BUILD_EXAMPLES AND NOT LEDGEWORK_BUILD_TESTS)
  return()
endif()

add_custom_target(examples)
ledgework_folders_with(names *.cpp)
foreach(name IN LISTS names)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
  add_executable(example_${name} ${sources})
  # The generator expression keeps a folder for each configuration out of the path.
  set_target_properties(example_${name} PROPERTIES
    OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/bin>")
  target_link_libraries(example_${name} PRIVATE ledgework_support ledgework_strict)
  ledgework_unite(example_${name})
  ledgework_precompile(example_${name})
  add_dependencies(examples example_${name})
endforeach()

# For clang-tidy, which pays for Eigen and the library in every translation unit: all programs in one, each in its own
# namespace. Their headers go first, so that including them again in there does nothing.
if(LEDGEWORK_LINT)
  set(includes "")
  set(bodies "")
  foreach(name IN LISTS names)
    file(GLOB files ${name}/*.hpp ${name}/*.cpp)
    foreach(file IN LISTS files)
      file(STRINGS "${file}" lines REGEX "^#include (<|\"support/)")
      list(JOIN lines "\n" lines)
      string(APPEND includes "${lines}\n")
    endforeach()
    get_target_property(sources example_${name} SOURCES)
    string(APPEND bodies "namespace example_${name} {\n")
    foreach(source IN LISTS sources)
      string(APPEND bodies "#include \"${source}\"\n")
    endforeach()
    string(APPEND bodies "}\n")
  endforeach()
  file(CONFIGURE OUTPUT programs.cpp CONTENT "${includes}${bodies}")
  add_library(all_examples OBJECT EXCLUDE_FROM_ALL "${CMAKE_CURRENT_BINARY_DIR}/programs.cpp")
  # In a namespace, main no longer returns 0 by itself.
  target_compile_options(all_examples PRIVATE -Wno-return-type)
  target_link_libraries(all_examples PRIVATE ledgework_support ledgework_strict)
endif()
