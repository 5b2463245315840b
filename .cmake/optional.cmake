# The heavy dependencies. None is ever fetched. `deps::optional` carries those that were found, each with its
# LEDGEWORK_HAS_ definition.

option(LEDGEWORK_USE_EMBREE "Test and measure with Embree 3 or 4 if it is installed" ON)
option(LEDGEWORK_USE_BULLET "Test and measure with Bullet if it is installed" ON)

add_library(deps::optional INTERFACE IMPORTED GLOBAL)

function(ledgework_skip_optional name wanted debian vcpkg)
  message(STATUS "Without ${name}: the parts that need it are skipped")
  if(wanted)
    file(APPEND "${missing_file}" "optional ${debian} ${vcpkg}\n")
  endif()
endfunction()

if(LEDGEWORK_USE_EMBREE)
  find_package(embree 4 QUIET CONFIG)
  if(NOT embree_FOUND)
    find_package(embree 3 QUIET CONFIG)
  endif()
endif()
if(embree_FOUND)
  message(STATUS "With Embree ${embree_VERSION}")
  target_link_libraries(deps::optional INTERFACE embree)
  target_compile_definitions(deps::optional INTERFACE
    LEDGEWORK_HAS_EMBREE=1 LEDGEWORK_EMBREE_VERSION=${embree_VERSION_MAJOR})
else()
  ledgework_skip_optional(Embree ${LEDGEWORK_USE_EMBREE} libembree-dev embree)
endif()

if(LEDGEWORK_USE_BULLET)
  find_package(Bullet QUIET MODULE)
endif()
if(BULLET_FOUND)
  message(STATUS "With Bullet")
  target_include_directories(deps::optional INTERFACE ${BULLET_INCLUDE_DIRS})
  target_link_libraries(deps::optional INTERFACE ${BULLET_LIBRARIES})
  target_compile_definitions(deps::optional INTERFACE LEDGEWORK_HAS_BULLET=1)
else()
  ledgework_skip_optional(Bullet ${LEDGEWORK_USE_BULLET} libbullet-dev bullet3)
endif()
