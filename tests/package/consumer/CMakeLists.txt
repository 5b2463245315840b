# A project that uses the library: from a checkout if CHECKOUT names one, and as an installed package otherwise.
cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES CXX)

if(CHECKOUT)
  add_subdirectory("${CHECKOUT}" ledgework)
  get_property(targets DIRECTORY "${CHECKOUT}" PROPERTY BUILDSYSTEM_TARGETS)
  get_property(folders DIRECTORY "${CHECKOUT}" PROPERTY SUBDIRECTORIES)
  if(NOT targets STREQUAL "ledgework" OR folders)
    message(FATAL_ERROR "A dependency should add the library alone, but it added: ${targets} ${folders}")
  endif()
else()
  find_package(ledgework 0.1 REQUIRED)
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE ledgework::ledgework)
