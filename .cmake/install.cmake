include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(config_dir "${CMAKE_INSTALL_DATADIR}/cmake/ledgework")
install(DIRECTORY include/ledgework TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)
install(TARGETS ledgework EXPORT ledgework-targets INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(EXPORT ledgework-targets NAMESPACE ledgework:: DESTINATION "${config_dir}")
write_basic_package_version_file("${PROJECT_BINARY_DIR}/ledgework-config-version.cmake"
  COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
install(FILES .cmake/ledgework-config.cmake "${PROJECT_BINARY_DIR}/ledgework-config-version.cmake"
  DESTINATION "${config_dir}")
